//! Ever more blurred copies of two images' lightness, which Yee's metric reads.

use std::array::from_fn;
use std::sync::LazyLock;

use radixel_graph::native::vectorised;
use radixel_plan::Depth;

use super::TILE;
use super::colour::{Triple, dot};
use super::pair::Pair;
use super::pixels::Pixel;
use super::tile::Tile;
use crate::border::Border;
use crate::compare::perceptual::{BLUR, BLUR_RADIUS, GAMMA, TO_XYZ, bands, levels};
use crate::simd::{each, root};

/// The baseline's lightness, and the test's.
pub(super) type Both = [f32; 2];

pub(super) const WHITE: f32 = 255.0;

static LIGHT_OF_BYTES: LazyLock<[f32; 256]> =
    LazyLock::new(|| from_fn(|byte| light_of(byte as f32)));

/// What depends on an image's size.
pub(super) struct Yee {
    pub(super) count: usize,
    pub(super) bands: Vec<[f32; 2]>,
    /// The most that a tile and its margins cover.
    area: usize,
}

/// The levels around some pixels.
pub(super) struct Levels<'a> {
    pub(super) yee: &'a Yee,
    pub(super) pair: Pair<'a>,
    area: Tile,
    values: &'a [Both],
}

impl Yee {
    pub(super) fn new(width: usize, height: usize) -> Self {
        let count = levels(width, height);
        let margins = 2 * BLUR_RADIUS * (count - 1);
        let area = width.min(TILE.0 + margins) * height.min(TILE.1 + margins);
        Self { count, bands: bands(width, height), area }
    }

    /// The levels, and room for one that is blurred only along its rows.
    pub(super) fn workspace(&self) -> usize {
        2 * self.area * (self.count + 1)
    }

    /// Levels that are right within `part`.
    pub(super) fn levels<'a>(
        &'a self,
        pair: Pair<'a>,
        part: &Tile,
        workspace: &'a mut [f32],
    ) -> Levels<'a> {
        let area = part.widened(BLUR_RADIUS * (self.count - 1), pair);
        let (width, len) = (area.columns.len(), area.columns.len() * area.rows.len());
        let (across, values) = workspace.as_chunks_mut().0.split_at_mut(len);
        vectorised(
            #[inline(always)]
            || {
                for (y, row) in area.rows.clone().zip(values.chunks_exact_mut(width)) {
                    load_lightness(pair, area.columns.start, y, row);
                }
                for level in 1..self.count {
                    let (before, after) = values.split_at_mut(level * len);
                    blur(&before[(level - 1) * len..], across, &mut after[..len], width);
                }
            },
        );
        Levels { yee: self, pair, area, values }
    }
}

impl Levels<'_> {
    /// Each level, from the image's own on.
    pub(super) fn level(&self, n: usize) -> &[Both] {
        let len = self.area.rows.len() * self.area.columns.len();
        &self.values[n * len..][..len]
    }

    /// Where in a level a pixel of the image is.
    pub(super) fn place(&self, x: usize, y: usize) -> usize {
        let Tile { columns, rows } = &self.area;
        (y - rows.start) * columns.len() + x - columns.start
    }
}

#[inline(always)]
fn load_lightness(pair: Pair<'_>, left: usize, y: usize, row: &mut [Both]) {
    const RUN: usize = 64;
    let (mut baseline, mut test) = ([[0.0; 4]; RUN], [[0.0; 4]; RUN]);
    for (x, run) in (left..).step_by(RUN).zip(row.chunks_mut(RUN)) {
        pair.read_heeded(x, y, [&mut baseline[..run.len()], &mut test[..run.len()]]);
        for ((both, &a), &b) in run.iter_mut().zip(&baseline).zip(&test) {
            *both = [dot(TO_XYZ[1], light(pair, a, WHITE)), dot(TO_XYZ[1], light(pair, b, WHITE))];
        }
    }
    for value in row.as_flattened_mut() {
        *value = 116.0 * compress(*value) - 16.0;
    }
}

/// Mirrors at every edge. Where that is not the image's own, the error stays in the margin.
#[inline(always)]
fn blur(from: &[Both], across: &mut [Both], to: &mut [Both], width: usize) {
    let mirror = |place: usize, length: usize| {
        Border::Reflect101.locate(place as isize - BLUR_RADIUS as isize, length).unwrap_or_default()
    };
    for (from, to) in from.chunks_exact(width).zip(across.chunks_exact_mut(width)) {
        if width > 2 * BLUR_RADIUS {
            weigh(from_fn(|tap| &from[tap..]), &mut to[BLUR_RADIUS..width - BLUR_RADIUS]);
        }
        for x in (0..BLUR_RADIUS).chain(width - BLUR_RADIUS..width) {
            weigh(from_fn(|tap| &from[mirror(x + tap, width)..]), &mut to[x..=x]);
        }
    }
    let height = to.len() / width;
    for (y, to) in to.chunks_exact_mut(width).enumerate() {
        weigh(from_fn(|tap| &across[mirror(y + tap, height) * width..]), to);
    }
}

#[inline(always)]
fn weigh(taps: [&[Both]; 2 * BLUR_RADIUS + 1], to: &mut [Both]) {
    let to = to.as_flattened_mut();
    let [a, b, c, d, e] = taps.map(|tap| &tap.as_flattened()[..to.len()]);
    for (i, to) in to.iter_mut().enumerate() {
        *to = BLUR[2].mul_add(a[i] + e[i], BLUR[1].mul_add(b[i] + d[i], BLUR[0] * c[i]));
    }
}

#[inline(always)]
pub(super) fn light(pair: Pair<'_>, pixel: Pixel, background: f32) -> Triple {
    if pair.comparison.depth == Depth::U8 && (pixel[3] == 255.0 || pixel[3] == 0.0) {
        let table = &*LIGHT_OF_BYTES;
        return each!([0, 1, 2], |c| table
            [usize::from(if pixel[3] == 0.0 { background } else { pixel[c] } as u8)]);
    }
    each!(blended(pair.shown(pixel), background), |shown| light_of(shown))
}

#[inline(always)]
fn blended(shown: Pixel, background: f32) -> Triple {
    let transparency = (255.0 - shown[3]) * (1.0 / 255.0);
    each!([0, 1, 2], |c| (shown[c] + (background - shown[c]) * transparency).max(0.0))
}

fn light_of(shown: f32) -> f32 {
    (shown / 255.0).powf(GAMMA)
}

#[inline(always)]
pub(super) fn compress(value: f32) -> f32 {
    if value >= 0.008856 { root::<3>(value) } else { 7.787 * value + 4.0 / 29.0 }
}
