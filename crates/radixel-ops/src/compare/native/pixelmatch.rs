//! pixelmatch's verdict on changed pixels. `compare/pixelmatch.cl` does the same arithmetic.

use radixel_graph::native::{nearest, vectorised};

use super::anti_aliasing::AntiAliasing;
use super::batch::{BATCH, BatchJudge, Change, Column, padded};
use super::colour::{Triple, change_over, dot, transform};
use super::pair::{BASELINE, Pair, TEST};
use super::pixels::Pixel;
use crate::compare::pixelmatch::{
    BACKGROUND, CONSTANTS, FIRST_ROOT_STEP, INDEX_HASH, INDEX_PARITIES, ROOT_STEPS, Settings,
    TABLES,
};
use crate::simd::each;

pub(super) struct Pixelmatch<'a> {
    pair: Pair<'a>,
    settings: Settings,
    /// The latest opaque colours that were near enough. A flat area repeats them.
    passed: [Pixel; 2],
    /// Of each side, on their way to Oklab.
    colours: [[Column; 3]; 2],
}

impl BatchJudge for Pixelmatch<'_> {
    #[inline(always)]
    fn passes(&self, pixels: [Pixel; 2]) -> bool {
        bytemuck::bytes_of(&pixels) == bytemuck::bytes_of(&self.passed)
    }

    fn judge(&mut self, changes: &[Change], counts: &mut Column<bool>) {
        let (Settings { is_yiq, limit, includes_aa }, pair) = (self.settings, self.pair);
        let mut distances = [0.0; BATCH];
        if is_yiq {
            changes
                .iter()
                .zip(&mut distances)
                .for_each(|(change, distance)| *distance = self.distance_in_yiq(change));
        } else {
            self.distances_in_oklab(changes, &mut distances);
        }
        for ((change, distance), counts) in changes.iter().zip(distances).zip(counts) {
            if distance > limit {
                let test =
                    AntiAliasing { pair, background: is_yiq.then(|| self.background_at(change)) };
                let holds = |side| test.holds(side, [change.x, change.y]);
                *counts = includes_aa || !(holds(BASELINE) || holds(TEST));
            }
        }
        let is_opaque = |change: &Change| change.pixels.iter().all(|pixel| pixel[3] == pair.full);
        let latest = changes
            .iter()
            .zip(distances)
            .rfind(|&(change, distance)| distance <= limit && is_opaque(change));
        self.passed = latest.map_or(self.passed, |(change, _)| change.pixels);
    }
}

impl<'a> Pixelmatch<'a> {
    pub(super) fn new(pair: Pair<'a>) -> Self {
        let settings = Settings::of(pair.comparison.metric);
        Self { pair, settings, passed: Default::default(), colours: [[[0.0; BATCH]; 3]; 2] }
    }

    /// What shows through a translucent pixel.
    #[inline(always)]
    fn background_at(&self, change: &Change) -> Triple {
        let index = change.y * self.pair.width + change.x;
        let is_light = if self.settings.is_yiq {
            let parity = |i: usize| ((index as u64).wrapping_mul(INDEX_PARITIES[i]) >> 63) as u32;
            [0, parity(0), parity(1)]
        } else {
            each!([31, 30, 29], |bit| (index as u32).wrapping_mul(INDEX_HASH) >> bit & 1)
        };
        each!(is_light, |is_light| BACKGROUND[is_light as usize])
    }

    #[inline(always)]
    fn distance_in_yiq(&self, change: &Change) -> f32 {
        let (a, b) = (self.pair.shown(change.pixels[0]), self.pair.shown(change.pixels[1]));
        let step = each!(change_over(a, b, self.background_at(change)), |c| c * (1.0 / 255.0));
        dot(CONSTANTS.yiq_weights, each!(transform(CONSTANTS.to_yiq, step), |c| c * c))
    }

    fn distances_in_oklab(&mut self, changes: &[Change], distances: &mut Column) {
        for (i, change) in changes.iter().enumerate().take(BATCH) {
            for side in [BASELINE, TEST] {
                let pixel @ [red, green, blue, alpha] = self.pair.shown(change.pixels[side]);
                let mut shown = [red, green, blue];
                if alpha != 255.0 {
                    let background = self.background_at(change);
                    shown = each!([0, 1, 2], |c| (pixel[c] * alpha
                        + background[c] * (255.0 - alpha))
                        * (1.0 / 255.0));
                }
                (0..3).for_each(|c| self.colours[side][c][i] = shown[c]);
            }
        }
        let (len, tables) = (padded(changes.len()), &*TABLES);
        vectorised(
            #[inline(always)]
            || {
                for colours in &mut self.colours {
                    colours.iter_mut().for_each(|column| column[changes.len()..len].fill(255.0));
                    for column in &mut *colours {
                        interpolate(&tables.light, 1.0, column, len);
                    }
                    map(colours, len, |light| transform(CONSTANTS.to_lms, light));
                    for column in &mut *colours {
                        cube_roots(&tables.cube_root, column, len);
                    }
                    map(colours, len, oklab);
                }
                let [a, b] = &self.colours;
                for i in 0..len {
                    let [l, u, v] = each!([0, 1, 2], |c| a[c][i] - b[c][i]);
                    distances[i] = l.abs() + (u * u + v * v).sqrt();
                }
            },
        );
    }
}

#[inline(always)]
fn map([x, y, z]: &mut [Column; 3], len: usize, function: impl Fn(Triple) -> Triple) {
    for i in 0..len {
        [x[i], y[i], z[i]] = function([x[i], y[i], z[i]]);
    }
}

/// With a toe in its lightness.
#[inline(always)]
fn oklab(roots: Triple) -> Triple {
    let ([lightness, a, b], [k1, k2, k3]) = (transform(CONSTANTS.to_oklab, roots), CONSTANTS.toe);
    let (scaled, shifted) = (k3 * lightness, k3 * lightness - k1);
    [0.5 * (shifted + (shifted * shifted + 4.0 * k2 * scaled).sqrt()), a, b]
}

#[inline(always)]
fn cube_roots(table: &[f32], column: &mut Column, len: usize) {
    let is_small = |value: f32| value * (ROOT_STEPS as f32) < FIRST_ROOT_STEP as f32;
    let cones =
        column[..len].iter().fold(false, |any, &value| any | is_small(value)).then_some(*column);
    interpolate(table, ROOT_STEPS as f32, column, len);
    for (root, value) in
        column[..len].iter_mut().zip(cones.iter().flatten()).filter(|(_, value)| is_small(**value))
    {
        *root = value.cbrt();
    }
}

/// Looking up has a loop of its own, since one that does it does not vectorise.
#[inline(always)]
fn interpolate(table: &[f32], steps: f32, column: &mut Column, len: usize) {
    let (mut places, mut ends) = ([0; BATCH], [[0.0; 2]; BATCH]);
    for i in 0..len {
        let place = column[i] * steps;
        (places[i], column[i]) = (nearest(place.floor()) as u32, place - place.floor());
    }
    for (ends, &place) in ends[..len].iter_mut().zip(&places) {
        ends.copy_from_slice(&table[place as usize..place as usize + 2]);
    }
    for (value, [below, above]) in column[..len].iter_mut().zip(&ends) {
        *value = below + (above - below) * *value;
    }
}
