//! What the template `dft/kernel.cl` is told about a pass and its schedule.

use radixel_graph::Error;
use radixel_graph::kernel::{Fusing, Kernel, ValueType, render, work_type};
use radixel_plan::{Depth, Desc, Program, Requirements, Target};
use serde::Serialize;

use super::butterfly::Butterfly;
use super::exchange::{self, Exchange};
use super::leg::{Leg, WORK_ALIGNMENT};
use super::pass::Place;
use super::schedule::Stage;
use super::{Axis, Hints, Load, Pass, ReadHint, Schedule, Store, twiddles, variants};

#[derive(Serialize)]
struct Context {
    kernel: &'static str,
    summary: String,
    columns: bool,
    /// Whether loads and stores see lines as columns.
    across: bool,
    halved: bool,
    /// Whether neighbouring work-items take neighbouring FFTs.
    lanes_adjacent: bool,
    /// The name of the signal's extent across the lines.
    breadth: &'static str,
    real: &'static str,
    fp64: bool,
    /// Fused steps can need f64 where the transform does not.
    is_f64: bool,
    ptx: Ptx,
    length: usize,
    outer: usize,
    width: usize,
    real_rows: bool,
    items: usize,
    lines: usize,
    values: usize,
    local_values: usize,
    untangle_pitch: usize,
    caps_registers: bool,
    source: End,
    sink: End,
    prefetch: Option<Prefetch>,
    butterflies: Vec<Butterfly>,
    stages: Vec<Stage>,
    distinct_stages: Vec<Stage>,
    /// There is none between a kernel's two FFTs.
    exchanges: Vec<Option<Exchange>>,
    stages_in_fft: usize,
    is_plain: bool,
    leg: Leg,
    parts: usize,
    reads_signal: bool,
    writes_signal: bool,
    fine_roots: usize,
    work_alignment: usize,
    fused: Fusing,
}

/// How inline PTX names a real value's type and register.
#[derive(Serialize)]
struct Ptx {
    r#type: String,
    register: &'static str,
}

/// How the kernel reaches its input or its output.
#[derive(Serialize)]
struct End {
    access: Access,
    channels: usize,
    #[serde(flatten)]
    value: ValueType,
    is_work: bool,
    /// For PTX's `ld` or `st`, if aligned pairs go through those.
    qualifiers: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Access {
    Values,
    /// Two values at a time where the layout allows.
    Pairs,
    AlignedPairs,
    /// As if they were never aligned, which is half the code to build.
    LoosePairs,
}

/// A run of `sharers` groups divides the prefetching of a later run's columns between them.
#[derive(Serialize)]
struct Prefetch {
    groups_ahead: usize,
    sharers: usize,
    sector_pairs: usize,
    sectors_in_row: usize,
    /// Sectors for each work-item.
    steps: usize,
}

pub(super) fn generate(
    pass: &Pass,
    schedule: &Schedule,
    images: [Desc; 2],
    fused: Fusing,
    target: &Target,
) -> Result<Kernel, Error> {
    let hints = if target.inline_ptx { schedule.hints } else { Hints::default() };
    let context = Context::new(pass, schedule, hints, images, fused, target);
    let variants = variants::of(pass, schedule, images[0].depth);
    let mut options = String::from("-cl-std=CL1.2");
    if let Some(registers) = hints.max_registers {
        options += &format!(" -cl-nv-maxrregcount={registers}");
    }
    let source = render("dft/kernel.cl", &context, &variants)?;
    Ok(Kernel {
        program: Program {
            name: variants::program_name(pass, context.kernel, images, &variants)
                + &context.fused.steps.label,
            source,
            options,
        },
        name: context.kernel.into(),
        requirements: Requirements {
            local_memory: context.local_values * schedule.element_bytes(pass),
            group_size: schedule.group_size(),
            fp64: context.fp64,
            inline_ptx: target.inline_ptx,
        },
        groups: [(pass.lines * pass.parts()).div_ceil(schedule.lines), pass.frames, 1],
        group_size: [schedule.group_size(), 1, 1],
        trailing: context.fused.steps.arguments,
    })
}

impl Context {
    fn new(
        pass: &Pass,
        schedule: &Schedule,
        hints: Hints,
        [from, to]: [Desc; 2],
        fused: Fusing,
        target: &Target,
    ) -> Self {
        let (columns, fp64) = (pass.axis == Axis::Columns, pass.depth == Depth::F64);
        let mut stages: Vec<_> = schedule.stages().collect();
        let mut distinct_stages = stages.clone();
        distinct_stages.sort_by_key(|stage| stage.radix);
        distinct_stages.dedup_by_key(|stage| stage.radix);

        let reversed = schedule.reversed();
        let exchanges_of =
            |schedule| exchange::exchanges(pass, schedule, target).into_iter().map(Some);
        let mut exchanges: Vec<_> = exchanges_of(schedule).collect();
        if pass.is_fused() {
            stages.extend(reversed.stages());
            exchanges.extend([None].into_iter().chain(exchanges_of(&reversed)));
        }
        let untangle_pitch = if pass.untangles_output() {
            exchange::untangle_pitch(pass, schedule, target)
        } else {
            0
        };
        let line_pitch =
            exchanges.iter().flatten().map(|e| e.line_pitch).fold(untangle_pitch, usize::max);

        let real_pairs = pass.runs_down() || (pass.halved && !columns && !pass.cosine);
        let access = |place, packed, real, is_fused| match place {
            Place::Scratch | Place::Work(_) => Access::AlignedPairs,
            _ if packed || (real && !real_pairs) => Access::Values,
            _ if is_fused || (pass.uses_chirp() && pass.parts() > 1) => Access::LoosePairs,
            _ => Access::Pairs,
        };
        let loads_values = matches!(pass.load, Load::Ccs | Load::Cosine | Load::Tile);
        let stores_values = matches!(pass.store, Store::Ccs | Store::Cosine | Store::Tile);
        let radices: Vec<_> = schedule.radices.iter().map(usize::to_string).collect();
        Self {
            kernel: if columns { "fft_multi_radix_cols" } else { "fft_multi_radix_rows" },
            summary: format!(
                "{} {} FFT of each {}: length {} = {}.",
                if pass.inverse { "Inverse" } else { "Forward" },
                pass.depth,
                match (columns, pass.parts() > 1) {
                    (true, false) => "column",
                    (false, false) => "row",
                    (true, true) => "part of a column",
                    (false, true) => "part of a row",
                },
                pass.length,
                radices.join(" x "),
            ),
            columns,
            across: pass.runs_down(),
            halved: pass.halved,
            lanes_adjacent: pass.lanes() == Axis::Columns,
            breadth: if pass.runs_down() { "width" } else { "height" },
            real: work_type(fp64),
            fp64: fp64 || fused.steps.fp64,
            is_f64: fp64,
            ptx: Ptx { r#type: pass.depth.to_string(), register: if fp64 { "d" } else { "f" } },
            length: pass.leg.signal,
            outer: pass.outer,
            width: pass.signal_length(),
            real_rows: !pass.runs_down() && pass.is_real(),
            items: schedule.items,
            lines: schedule.lines,
            values: schedule.values(),
            local_values: line_pitch * schedule.lines,
            untangle_pitch,
            caps_registers: hints.max_registers.is_some(),
            source: End {
                access: access(pass.from, loads_values, pass.load == Load::Real, fused.loads[0]),
                channels: from.channels,
                value: ValueType::of(from.depth),
                is_work: matches!(pass.from, Place::Work(_)),
                qualifiers: target.inline_ptx.then_some(match hints.read {
                    None => "global",
                    Some(ReadHint::Stream) => "global.cs",
                    Some(ReadHint::WholeLine) => "global.L2::128B",
                }),
            },
            sink: End {
                access: access(pass.to, stores_values, pass.store == Store::Real, fused.stores),
                channels: to.channels,
                value: ValueType::of(to.depth),
                is_work: matches!(pass.to, Place::Work(_)),
                qualifiers: hints.stream_writes.then_some("global.cs"),
            },
            prefetch: hints
                .prefetch_groups
                .filter(|_| from.depth == pass.depth && !fused.loads[0])
                .and_then(|ahead| Prefetch::new(pass, schedule, ahead)),
            butterflies: distinct_stages.iter().map(|stage| Butterfly::new(stage.radix)).collect(),
            stages,
            distinct_stages,
            exchanges,
            stages_in_fft: schedule.radices.len(),
            is_plain: pass.is_plain(),
            leg: pass.leg,
            parts: pass.parts(),
            reads_signal: pass.reads_signal(),
            writes_signal: pass.writes_signal(),
            fine_roots: twiddles::fine_roots(pass),
            work_alignment: WORK_ALIGNMENT,
            fused,
        }
    }
}

impl Prefetch {
    const SECTOR_BYTES: usize = 32;
    /// Memory delivers long runs faster than short ones.
    const RUN_BYTES: usize = 512;

    fn new(pass: &Pass, schedule: &Schedule, groups_ahead: usize) -> Option<Self> {
        let sharers = Self::RUN_BYTES / (schedule.lines * pass.value_bytes());
        let sectors_in_row = Self::RUN_BYTES / Self::SECTOR_BYTES;
        let is_whole_line =
            pass.parts() == 1 && !pass.uses_chirp() && pass.is_fused() == (pass.load == Load::Band);
        let reads_pairs =
            matches!(pass.load, Load::Complex | Load::Strands | Load::Real | Load::Band);
        (pass.runs_down() && is_whole_line && reads_pairs && sharers > 0).then(|| Self {
            groups_ahead: groups_ahead.next_multiple_of(sharers),
            sharers,
            sector_pairs: Self::SECTOR_BYTES / pass.value_bytes(),
            sectors_in_row,
            steps: (pass.length * sectors_in_row).div_ceil(sharers * schedule.group_size()),
        })
    }
}
