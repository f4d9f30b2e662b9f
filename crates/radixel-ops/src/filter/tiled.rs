//! A launch of `filter/kernel.cl`.

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, KernelSpec, PlanBuilder, arguments_of, work_type};
use radixel_plan::{Depth, Desc, Target};
use serde::Serialize;

use super::guard::Peaks;
use super::{Arithmetic, Guard, NAME, Pass, Stencil};

const GROUP_WIDTH: usize = 32;
const GROUP_HEIGHT: usize = 4;
/// Values across, and rows, that a work-item makes.
const QUAD: usize = 4;
const ROWS: usize = 8;
/// Larger kernels are taken in chunks, to bound the length of the unrolled code.
const MAX_UNROLLED_TAPS: usize = 81;
const MAX_UNROLLED_SIDE: usize = 25;

#[derive(Clone, Copy)]
pub(super) enum Weights<'a> {
    Full(&'a [f64]),
    Separable(&'a [f64], &'a [f64]),
    Input(Bound),
}

#[derive(Serialize)]
struct Context {
    real: &'static str,
    guard: Option<Guard>,
    rows: usize,
    chunk: [usize; 2],
    skew: usize,
    /// In quads, and in rows.
    tile: [usize; 2],
    tap_count: usize,
    stencil: Stencil,
}

/// The part of a kernel that one tile serves. It must not depend on the target, since it sets the
/// order of the sum.
fn chunk_of([width, height]: [usize; 2]) -> [usize; 2] {
    if width * height <= MAX_UNROLLED_TAPS && width.max(height) <= MAX_UNROLLED_SIDE {
        return [width, height];
    }
    let share = |side: usize, most: usize| side.div_ceil(side.div_ceil(most));
    // Whole quads keep every chunk's tile aligned alike.
    let across = if width <= 16 { width } else { share(width, 16).next_multiple_of(QUAD) };
    [across, share(height, (64 / across).min(MAX_UNROLLED_SIDE - 1))]
}

pub(super) fn launch(
    builder: &mut PlanBuilder,
    pass: Pass<'_>,
    size: [usize; 2],
    weights: Weights<'_>,
    target: &Target,
) -> Result<(), Error> {
    let Desc { width, height, channels, batch, .. } = pass.to.desc;
    let arithmetic = if pass.is_last { pass.filtering.arithmetic } else { Arithmetic::Float };
    let (is_whole, float) = (arithmetic.is_whole(), pass.filtering.arithmetic.float());
    let is_f64 = float == Depth::F64;
    let mut table = |taps: &[f64]| {
        let bytes = match is_whole {
            true => taps.iter().flat_map(|&tap| (tap as i64).to_le_bytes()).collect(),
            false if is_f64 => taps.iter().flat_map(|tap| tap.to_le_bytes()).collect(),
            false => taps.iter().flat_map(|&tap| (tap as f32).to_le_bytes()).collect(),
        };
        vec![builder.table(bytes)]
    };
    let is_separable = matches!(weights, Weights::Separable(..));
    let chunk = if is_separable { size } else { chunk_of(size) };
    let (stencil, taps) = match weights {
        Weights::Separable(row, column) => {
            (Stencil::separable(row, column), table(&[row, column].concat()))
        }
        Weights::Full(taps) if chunk == size => (Stencil::of(taps, size[0]), table(taps)),
        Weights::Full(taps) => (Stencil::dense(chunk), table(taps)),
        Weights::Input(taps) => (Stencil::dense(chunk), arguments_of([taps])),
    };

    let skew = (-pass.anchor[0] * channels as isize).rem_euclid(QUAD as isize) as usize;
    let rows = if is_whole || is_f64 { ROWS / 2 } else { ROWS };
    let tile_of = |group_height: usize| {
        let halo = (skew + (chunk[0] - 1) * channels).div_ceil(QUAD);
        [GROUP_WIDTH + halo, group_height * rows + chunk[1] - 1]
    };
    // A guard's findings are padded to a quad.
    let local_memory = |[quads, rows]: [usize; 2]| {
        (quads * rows + usize::from(pass.peaks.is_some())) * QUAD * float.bytes()
    };
    let fits = |&items: &usize| {
        local_memory(tile_of(items)) <= target.local_memory
            && GROUP_WIDTH * items <= target.max_group_size
    };
    let group_height = [GROUP_HEIGHT, 2].into_iter().find(fits).unwrap_or(1);
    let tile = tile_of(group_height);

    let guard = pass.peaks.map(|peaks| peaks.guard);
    let kind = if guard.is_some() {
        "guarded"
    } else if chunk != size {
        "chunks"
    } else if is_separable {
        "separable"
    } else {
        "taps"
    };
    let tap_count = if is_separable { size[0] + size[1] } else { chunk[0] * chunk[1] };
    let spec = KernelSpec {
        name: NAME,
        label: format!("{kind} {}x{}", chunk[0], chunk[1]),
        template: "filter/kernel.cl",
        context: Context {
            real: work_type(is_f64),
            guard,
            rows,
            chunk,
            skew,
            tile,
            tap_count,
            stencil,
        },
        variants: &[
            ("CHUNKED", chunk != size),
            ("GUARDED", guard.is_some()),
            ("TAPS_INPUT", matches!(weights, Weights::Input(_))),
            ("WHOLE_NUMBERS", is_whole),
            ("ROUNDS_EXACTLY", arithmetic == Arithmetic::Whole),
            ("ROUNDS_DOWN", arithmetic == Arithmetic::FloatRoundedDown),
        ],
        images: [pass.from.desc, pass.to.desc],
        local_memory: local_memory(tile),
        groups: [
            (width * channels).div_ceil(GROUP_WIDTH * QUAD),
            height.div_ceil(group_height * rows),
            batch,
        ],
        group_size: [GROUP_WIDTH, group_height, 1],
    };
    let peaks = pass.peaks.map(Peaks::arguments).unwrap_or_default();
    let arguments =
        [arguments_of([pass.from, pass.to]), taps, peaks, pass.arguments(height, size).into()];
    builder.launch(spec.render_fusing(builder.fusing(pass.from, pass.to))?, arguments.concat());
    Ok(())
}
