//! Plans as a header and a source file of C.

use radixel_graph::kernel::{intern, render};
use radixel_plan::{
    Argument, Constant, Launch, Layout, Plan, PlanFile, Program, ScratchBuffers, Slot, probe,
};
use serde::Serialize;

use super::literals::{c_bytes, c_lines, c_string, for_a_comment};
use super::{Interface, is_identifier};
use crate::Error;

/// What OpenCL promises that one buffer can hold.
const LARGEST_BUFFER: usize = 128 << 20;

/// C99 that needs nothing but OpenCL 1.2. The header documents it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CFiles {
    /// The text of `PREFIX.h`.
    pub header: String,
    /// The text of `PREFIX.c`, which includes the header by that name.
    pub source: String,
}

impl CFiles {
    /// Adds a paragraph of any text to the top of the header, such as what the plans do.
    #[must_use]
    pub fn with_note(mut self, note: &str) -> Self {
        let first_line_end = self.header.find('\n').unwrap_or(0);
        self.header.insert_str(first_line_end, &format!("\n *\n * {}", for_a_comment(note)));
        self
    }
}

/// `file` as C whose every name starts with `prefix`, so that several link together.
pub fn c(file: &PlanFile, prefix: &str) -> Result<CFiles, Error> {
    if !is_identifier(prefix) || prefix.eq_ignore_ascii_case("cl") {
        let problem = format!(
            "the prefix `{prefix}` must be a letter and then letters, digits or _, and not OpenCL's own"
        );
        return Err(Error::Parameter { operation: "export", problem });
    }
    let (plans, mut arrays) = (file.plans(), Arrays::default());
    let variants = plans.iter().map(|plan| Variant::of(plan, &mut arrays)).collect();
    let own_bytes = |plan: &Plan| {
        let sizes = plan.scratch_buffers(LARGEST_BUFFER).sizes;
        sizes.into_iter().fold(plan.table_bytes(), usize::saturating_add)
    };
    let export = Export {
        interface: Interface::of(file),
        prefix,
        upper: prefix.to_uppercase(),
        scratch_bytes: plans.iter().map(own_bytes).max().unwrap_or(0),
        in_place: plans.iter().all(|plan| plan.in_place),
        buffer_alignment: Layout::BUFFER_ALIGNMENT,
        probe_source: c_lines(&probe::program(0).source),
        probe_group_size: probe::GROUP_SIZE,
        plans: variants,
        sources: arrays.sources.iter().map(|source| c_lines(source)).collect(),
        blobs: arrays.blobs.iter().map(|bytes| c_bytes(bytes)).collect(),
    };
    Ok(CFiles {
        header: render("export/plan.h", &export, &[])?,
        source: render("export/plan.c", &export, &[])?,
    })
}

#[derive(Serialize)]
struct Export<'a> {
    #[serde(flatten)]
    interface: Interface,
    prefix: &'a str,
    upper: String,
    scratch_bytes: usize,
    in_place: bool,
    buffer_alignment: usize,
    probe_source: Vec<String>,
    probe_group_size: usize,
    plans: Vec<Variant>,
    sources: Vec<Vec<String>>,
    blobs: Vec<String>,
}

/// What plans refer to by number, so that each is printed once.
#[derive(Default)]
struct Arrays {
    sources: Vec<String>,
    /// Tables, binaries and constants.
    blobs: Vec<Vec<u8>>,
}

/// One plan. Its strings are literals of C.
#[derive(Serialize)]
struct Variant {
    architecture: String,
    is_portable: bool,
    local_memory: usize,
    group_size: usize,
    fp64: bool,
    inline_ptx: bool,
    probe_options: String,
    scratch_sizes: Vec<usize>,
    /// The name, the number of the source and the options of each.
    programs: Vec<(String, usize, String)>,
    /// The numbers of their blobs, as are those of `binaries`.
    tables: Vec<usize>,
    binaries: Vec<(String, Vec<usize>)>,
    launches: Vec<Call>,
}

#[derive(Serialize)]
struct Call {
    program: usize,
    kernel: String,
    dimensions: usize,
    global_size: [usize; 3],
    group_size: [usize; 3],
    arguments: Vec<Source>,
}

/// Where an argument comes from. Images are numbered through the inputs and on through the outputs.
#[derive(Serialize)]
#[serde(tag = "kind", content = "number", rename_all = "SCREAMING_SNAKE_CASE")]
enum Source {
    ImageBuffer(usize),
    ImageLayout(usize),
    Table(usize),
    Scratch(usize),
    Value(usize),
}

impl Arrays {
    fn blob(&mut self, bytes: &[u8]) -> usize {
        intern(&mut self.blobs, bytes.into())
    }
}

impl Variant {
    fn of(plan: &Plan, arrays: &mut Arrays) -> Self {
        let text = |text: &str| c_string(text.as_bytes());
        let program = |Program { name, source, options }: &Program| {
            let source = intern(&mut arrays.sources, source.clone());
            (text(name), source, text(options))
        };
        let programs = plan.programs.iter().map(program).collect();
        let tables = plan.slots.iter().filter_map(|slot| match slot {
            Slot::Table(bytes) => Some(arrays.blob(bytes)),
            _ => None,
        });
        let tables = tables.collect();
        let binaries = plan.binaries.iter().map(|built| {
            (text(&built.driver), built.programs.iter().map(|bytes| arrays.blob(bytes)).collect())
        });
        let binaries = binaries.collect();
        let scratch = plan.scratch_buffers(LARGEST_BUFFER);
        let call = |launch: &Launch| Call {
            program: launch.program,
            kernel: text(&launch.kernel),
            dimensions: launch.global_size.iter().rposition(|&size| size != 1).unwrap_or(0) + 1,
            global_size: launch.global_size,
            group_size: launch.group_size,
            arguments: launch
                .arguments
                .iter()
                .map(|&a| Source::of(a, plan, &scratch, arrays))
                .collect(),
        };
        Self {
            architecture: text(plan.architecture()),
            is_portable: plan.is_portable(),
            local_memory: plan.requirements.local_memory,
            group_size: plan.requirements.group_size,
            fp64: plan.requirements.fp64,
            inline_ptx: plan.requirements.inline_ptx,
            probe_options: text(&probe::program(plan.requirements.local_memory).options),
            scratch_sizes: scratch.sizes.clone(),
            programs,
            tables,
            binaries,
            launches: plan.launches.iter().map(call).collect(),
        }
    }
}

impl Source {
    fn of(argument: Argument, plan: &Plan, scratch: &ScratchBuffers, arrays: &mut Arrays) -> Self {
        let number = |slot: usize| {
            let kind = std::mem::discriminant(&plan.slots[slot]);
            let like = plan.slots[..slot].iter().filter(|s| std::mem::discriminant(*s) == kind);
            let is_output = matches!(plan.slots[slot], Slot::Output(_));
            like.count() + if is_output { plan.inputs().count() } else { 0 }
        };
        let mut value = |constant: Constant| Self::Value(arrays.blob(constant.bytes()));
        match argument {
            Argument::Buffer(slot) => match (&plan.slots[slot], scratch.places[slot]) {
                (_, Some((buffer, _))) => Self::Scratch(buffer),
                (Slot::Table(_), _) => Self::Table(number(slot)),
                _ => Self::ImageBuffer(number(slot)),
            },
            Argument::Layout(slot) => match scratch.places[slot] {
                Some((_, layout)) => value(Constant::of_layout(layout)),
                None => Self::ImageLayout(number(slot)),
            },
            // In C an image is never part of a larger one.
            Argument::Margins(_) => value(Constant::Int4([0; 4])),
            Argument::Constant(constant) => value(constant),
        }
    }
}
