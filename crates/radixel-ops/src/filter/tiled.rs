//! A launch of `filter/kernel.cl`.

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, KernelSpec, PlanBuilder, arguments_of, work_type};
use radixel_plan::{Depth, Desc, Target};
use serde::Serialize;

use super::dot_products::{DotProducts, Spacing};
use super::guard::Peaks;
use super::{Arithmetic, Guard, NAME, Pass, Stencil};
use crate::nvidia;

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
    /// With these the tile holds bytes.
    dots: Option<DotProducts>,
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
    let skew = (-pass.anchor[0] * channels as isize).rem_euclid(QUAD as isize) as usize;
    let suits_dots = nvidia::has_dot_products(target)
        && pass.from.desc.depth == Depth::U8
        && !(is_whole || is_f64)
        && chunk == size;
    let spacing = Spacing { skew, channels };
    let dots = match weights {
        Weights::Separable(row, column) if suits_dots => {
            DotProducts::separable(row, column, spacing)
        }
        Weights::Full(taps) if suits_dots => DotProducts::full(taps, size[0], spacing),
        _ => None,
    };
    let tap_count = match &dots {
        Some(dots) => dots.table.len(),
        None if is_separable => size[0] + size[1],
        None => chunk[0] * chunk[1],
    };
    let (stencil, taps) = match (&dots, weights) {
        (Some(DotProducts { stencil, table, .. }), _) => {
            (stencil.clone(), vec![builder.table(table.concat())])
        }
        (_, Weights::Separable(row, column)) => {
            (Stencil::separable(row, column), table(&[row, column].concat()))
        }
        (_, Weights::Full(taps)) if chunk == size => (Stencil::of(taps, size[0]), table(taps)),
        (_, Weights::Full(taps)) => (Stencil::dense(chunk), table(taps)),
        (_, Weights::Input(taps)) => (Stencil::dense(chunk), arguments_of([taps])),
    };

    let (rows, value_bytes) = match dots {
        // Channels spread the taps over more words, so the halo's rows cost more.
        Some(_) => (if channels > 1 { 2 * ROWS } else { ROWS }, 1),
        None if is_whole || is_f64 => (ROWS / 2, float.bytes()),
        None => (ROWS, float.bytes()),
    };
    let tile_of = |group_height: usize| {
        let halo = (skew + (chunk[0] - 1) * channels).div_ceil(QUAD);
        [GROUP_WIDTH + halo, group_height * rows + chunk[1] - 1]
    };
    // A guard's findings are padded to a quad.
    let local_memory = |[quads, rows]: [usize; 2]| {
        (quads * rows + usize::from(pass.peaks.is_some())) * QUAD * value_bytes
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
    } else if dots.is_some() {
        "dots"
    } else if is_separable {
        "separable"
    } else {
        "taps"
    };
    let has_ptx = dots.is_some() && target.inline_ptx;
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
            dots,
        },
        variants: &[
            ("CHUNKED", chunk != size),
            ("INLINE_PTX", has_ptx),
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
    let mut kernel = spec.render_fusing(builder.fusing(pass.from, pass.to))?;
    kernel.requirements.inline_ptx = has_ptx;
    builder.launch(kernel, arguments.concat());
    Ok(())
}
