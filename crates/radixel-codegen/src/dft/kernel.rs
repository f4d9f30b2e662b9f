//! What the template `dft/kernel.cl` is told about a pass and its schedule.

use radixel_plan::{Depth, Program, Requirements, Target};
use serde::Serialize;

use super::butterfly::Butterfly;
use super::exchange::{self, Exchange};
use super::leg::{Leg, Role, WORK_ALIGNMENT};
use super::pass::Place;
use super::schedule::Stage;
use super::{Axis, Hints, Load, Pass, ReadHint, Schedule, Store, twiddles};
use crate::Error;
use crate::plan_builder::Kernel;
use crate::render::render;

#[derive(Serialize)]
struct Context {
    kernel: &'static str,
    summary: String,
    columns: bool,
    /// Whether neighbouring work-items take neighbouring FFTs.
    lanes_adjacent: bool,
    /// The name of the signal's extent across the lines.
    breadth: &'static str,
    real: &'static str,
    fp64: bool,
    ptx: Ptx,
    length: usize,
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

pub(super) fn generate(pass: &Pass, schedule: &Schedule, target: &Target) -> Result<Kernel, Error> {
    let hints = if target.inline_ptx { schedule.hints } else { Hints::default() };
    let context = Context::new(pass, schedule, hints, target);
    let variants = variants(pass, schedule);
    let mut options = String::from("-cl-std=CL1.2");
    if let Some(registers) = hints.max_registers {
        options += &format!(" -cl-nv-maxrregcount={registers}");
    }
    let source = render("dft/kernel.cl", &context, &variants)?;
    Ok(Kernel {
        program: Program { name: program_name(pass, context.kernel, &variants), source, options },
        name: context.kernel,
        requirements: Requirements {
            local_memory: context.local_values * schedule.element_bytes(pass),
            group_size: schedule.group_size(),
            fp64: context.fp64,
            inline_ptx: target.inline_ptx,
        },
        groups: [(pass.lines * pass.parts()).div_ceil(schedule.lines), pass.frames, 1],
        group_size: [schedule.group_size(), 1, 1],
    })
}

fn variants(pass: &Pass, schedule: &Schedule) -> Vec<(&'static str, bool)> {
    let pairs_columns = pass.axis == Axis::Columns && is_real(pass);
    vec![
        ("DEPTH_5", pass.depth == Depth::F32),
        ("DEPTH_6", pass.depth == Depth::F64),
        ("INVERSE", pass.inverse),
        ("ROWS", pass.rows_only && is_real(pass)),
        ("COMPLEX_INPUT", pass.load == Load::Complex),
        ("REAL_INPUT", pass.load == Load::Real),
        ("PAIRED_COLUMNS_INPUT", pass.load == Load::PairedColumns),
        ("UPPER_ROWS_INPUT", pass.load == Load::UpperRows),
        ("CCS_INPUT", pass.load == Load::Ccs),
        ("HALF_SPECTRUM_INPUT", pass.load == Load::HalfSpectrum),
        ("COMPLEX_OUTPUT", pass.store == Store::Complex),
        ("REAL_OUTPUT", pass.store == Store::Real),
        ("CCS_OUTPUT", pass.store == Store::Ccs),
        ("HALF_SPECTRUM_OUTPUT", pass.store == Store::HalfSpectrum),
        ("FULL_SPECTRUM_OUTPUT", pass.store == Store::FullSpectrum),
        ("SINGLE_COLUMN", pass.reads_half_a_column && pass.axis == Axis::Rows),
        ("ODD_WIDTH", pairs_columns && pass.breadth % 2 == 1),
        ("NONZERO_INPUT_ROWS", pass.zeroes_input_rows),
        ("NONZERO_OUTPUT_ROWS", pass.zeroes_output_rows),
        ("UNTANGLE_INPUT", pass.halved && pass.inverse),
        ("UNTANGLE_OUTPUT", pass.untangles_output()),
        ("CHIRP", pass.leg.role != Role::Direct),
        ("FILTER", pass.uses_filter()),
        ("FUSED", pass.leg.role == Role::Both),
        ("SPLIT_EXCHANGE", schedule.split_exchange),
        ("DERIVED_TWIDDLES", schedule.derive_twiddles),
    ]
}

/// Such as `fft_multi_radix_rows_1920_f32_real_input_ccs_output`.
fn program_name(pass: &Pass, kernel: &str, variants: &[(&str, bool)]) -> String {
    let tells_apart = |name: &str| {
        !["DEPTH", "COMPLEX", "UNTANGLE", "SPLIT", "DERIVED"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    let mut name = format!("{kernel}_{}_{}", signal_length(pass), pass.depth);
    for (variant, _) in variants.iter().filter(|&&(variant, holds)| holds && tells_apart(variant)) {
        name.extend(["_", &variant.to_lowercase()]);
    }
    if pass.parts() > 1 {
        let fft = if pass.leg.role == Role::Second { "_second" } else { "" };
        name += &format!("{fft}_span_{}", pass.leg.span);
    }
    name
}

fn is_real(pass: &Pass) -> bool {
    (pass.load, pass.store) != (Load::Complex, Store::Complex)
}

fn signal_length(pass: &Pass) -> usize {
    if pass.halved { 2 * pass.length } else { pass.leg.signal }
}

impl Context {
    fn new(pass: &Pass, schedule: &Schedule, hints: Hints, target: &Target) -> Self {
        let (columns, fp64) = (pass.axis == Axis::Columns, pass.depth == Depth::F64);
        let mut stages: Vec<_> = schedule.stages().collect();
        let mut distinct_stages = stages.clone();
        distinct_stages.sort_by_key(|stage| stage.radix);
        distinct_stages.dedup_by_key(|stage| stage.radix);

        let reversed = schedule.reversed();
        let exchanges_of =
            |schedule| exchange::exchanges(pass, schedule, target).into_iter().map(Some);
        let mut exchanges: Vec<_> = exchanges_of(schedule).collect();
        if pass.leg.role == Role::Both {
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

        let access = |place, packed, real| match place {
            Place::Scratch | Place::Work(_) => Access::AlignedPairs,
            _ if packed || (real && !columns && !pass.halved) => Access::Values,
            _ => Access::Pairs,
        };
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
            lanes_adjacent: pass.lanes() == Axis::Columns,
            breadth: if columns { "width" } else { "height" },
            real: if fp64 { "double" } else { "float" },
            fp64,
            ptx: Ptx { r#type: pass.depth.to_string(), register: if fp64 { "d" } else { "f" } },
            length: pass.leg.signal,
            width: signal_length(pass),
            real_rows: !columns && is_real(pass),
            items: schedule.items,
            lines: schedule.lines,
            values: schedule.values(),
            local_values: line_pitch * schedule.lines,
            untangle_pitch,
            caps_registers: hints.max_registers.is_some(),
            source: End {
                access: access(pass.from, pass.load == Load::Ccs, pass.load == Load::Real),
                is_work: matches!(pass.from, Place::Work(_)),
                qualifiers: target.inline_ptx.then_some(match hints.read {
                    None => "global",
                    Some(ReadHint::Stream) => "global.cs",
                    Some(ReadHint::WholeLine) => "global.L2::128B",
                }),
            },
            sink: End {
                access: access(pass.to, pass.store == Store::Ccs, pass.store == Store::Real),
                is_work: matches!(pass.to, Place::Work(_)),
                qualifiers: hints.stream_writes.then_some("global.cs"),
            },
            prefetch: hints.prefetch_groups.and_then(|ahead| Prefetch::new(pass, schedule, ahead)),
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
        let reads_pairs = matches!(pass.load, Load::Complex | Load::Real);
        (pass.axis == Axis::Columns && pass.is_plain() && reads_pairs && sharers > 0).then(|| {
            Self {
                groups_ahead: groups_ahead.next_multiple_of(sharers),
                sharers,
                sector_pairs: Self::SECTOR_BYTES / pass.value_bytes(),
                sectors_in_row,
                steps: (pass.length * sectors_in_row).div_ceil(sharers * schedule.group_size()),
            }
        })
    }
}
