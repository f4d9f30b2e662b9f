//! Yee's verdict on a changed pixel. `compare/perceptual.cl` does the same.

use std::array::from_fn;
use std::sync::LazyLock;

use radixel_graph::native::vectorised;
use radixel_plan::Depth;

use super::TILE;
use super::colour::{Memo, Triple, dot, transform};
use super::pair::Pair;
use super::pixels::Pixel;
use super::tile::Tile;
use crate::border::Border;
use crate::compare::perceptual::{
    BLUR, BLUR_RADIUS, FLOOR, GAMMA, MAX_ELEVATION, Sensitivity, TO_XYZ, bands, levels,
};
use crate::simd::{each, root};

/// The baseline's lightness, and the test's.
type Both = [f32; 2];

const WHITE: f32 = 255.0;
const BLACK: f32 = 0.0;

static LIGHT_OF_BYTES: LazyLock<[f32; 256]> =
    LazyLock::new(|| from_fn(|byte| light_of(byte as f32)));

/// What depends on an image's size.
pub(super) struct Yee {
    count: usize,
    bands: Vec<[f32; 2]>,
    /// The most that a tile and its margins cover.
    area: usize,
}

/// Ever more blurred copies of the lightness around some pixels.
pub(super) struct Levels<'a> {
    yee: &'a Yee,
    pair: Pair<'a>,
    area: Tile,
    values: &'a [Both],
    memo: Memo,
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
        Levels { yee: self, pair, area, values, memo: Memo::new() }
    }
}

impl Levels<'_> {
    pub(super) fn is_visible(&mut self, x: usize, y: usize, [a, b]: [Pixel; 2]) -> bool {
        let [_, mut chroma] = self.distances([a, b], WHITE);
        // The levels are over white, where opaque white looks like nothing at all.
        let mut over_black = [0.0; 2];
        if a[3] != self.pair.full || b[3] != self.pair.full {
            over_black = self.distances([a, b], BLACK);
            chroma = chroma.max(over_black[1]);
        }
        let Tile { columns, rows } = &self.area;
        let level = |n: usize| {
            self.values[(n * rows.len() + y - rows.start) * columns.len() + x - columns.start]
        };
        let (lightness, surround) = (level(0), level(self.yee.count - 1));
        let adaptation = (0.5 * (surround[0] + surround[1])).max(FLOOR);
        // In thresholds. The other levels matter only between the least elevation and the most.
        let colour = chroma * (0.1 * adaptation).min(1.0).powi(2);
        if colour > MAX_ELEVATION {
            return true;
        }
        let change = colour
            .max((lightness[0] - lightness[1]).abs().max(over_black[0]) / threshold_at(adaptation));
        change > MAX_ELEVATION || change > 1.0 && change > self.elevation(level, adaptation)
    }

    /// In L*, and squared in a* and b*.
    #[inline(always)]
    fn distances(&mut self, [a, b]: [Pixel; 2], background: f32) -> [f32; 2] {
        let (a, b) = (self.roots_of(a, background), self.roots_of(b, background));
        let [dx, dy, dz] = each!([0, 1, 2], |i| a[i] - b[i]);
        [116.0 * dy.abs(), (500.0 * (dx - dy)).powi(2) + (200.0 * (dy - dz)).powi(2)]
    }

    /// X, Y and Z as CIELAB compresses them.
    #[inline(always)]
    fn roots_of(&mut self, pixel: Pixel, background: f32) -> Triple {
        let pair = self.pair;
        let [red, green, blue] = blended(pair.shown(pixel), background);
        self.memo.get([red, green, blue, WHITE], || {
            each!(transform(TO_XYZ, light(pair, pixel, background)), |value| compress(value))
        })
    }

    /// By how much the detail around a pixel raises its threshold.
    fn elevation(&self, level: impl Fn(usize) -> Both, adaptation: f32) -> f32 {
        let sensitivity = Sensitivity::adapted_to(adaptation);
        let (mut weighted, mut total) = (0.0, 0.0_f32);
        for (n, &[frequency, weight]) in self.yee.bands.iter().enumerate() {
            let (fine, coarse, surround) = (level(n), level(n + 1), level(n + 2));
            let detail = (fine[0] - coarse[0]).abs().max((fine[1] - coarse[1]).abs());
            let contrast = detail / surround[0].abs().max(surround[1].abs()).max(FLOOR);
            weighted += contrast * weight * masking(contrast * sensitivity.at(frequency));
            total += contrast;
        }
        (weighted / total.max(FLOOR)).clamp(1.0, MAX_ELEVATION)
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
fn light(pair: Pair<'_>, pixel: Pixel, background: f32) -> Triple {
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
fn compress(value: f32) -> f32 {
    if value >= 0.008856 { root::<3>(value) } else { 7.787 * value + 4.0 / 29.0 }
}

/// The least change that an eye adapted to `luminance` sees (Ward Larson, 1997).
fn threshold_at(luminance: f32) -> f32 {
    10_f32.powf(match luminance.log10() {
        ..-3.94 => -2.86,
        level @ ..-1.44 => (0.405 * level + 1.6).powf(2.18) - 2.86,
        level @ ..-0.0184 => level - 0.395,
        level @ ..1.9 => (0.249 * level + 0.65).powf(2.7) - 0.72,
        level => level - 1.255,
    })
}

/// Daly's masking (1993).
fn masking(contrast: f32) -> f32 {
    (1.0 + (0.0153 * (392.498 * contrast).powf(0.7)).powi(4)).sqrt().sqrt()
}
