//! Yee's verdict on changed pixels. `compare/perceptual.cl` does the same.

use std::f32::consts::{LN_10, LOG10_E};

use radixel_graph::native::vectorised;

use super::batch::{BATCH, BatchJudge, Change, Column, padded};
use super::colour::transform;
use super::levels::{Both, Levels, WHITE, compress, light};
use crate::compare::perceptual::{FLOOR, MAX_ELEVATION, Sensitivity, TO_XYZ};
use crate::math::elementary::Elementary;
use crate::simd::each;

const BLACK: f32 = 0.0;

impl BatchJudge for Levels<'_> {
    fn judge(&mut self, changes: &[Change], counts: &mut Column<bool>) {
        vectorised(
            #[inline(always)]
            || self.find_visible(changes, counts),
        );
    }
}

impl Levels<'_> {
    #[inline(always)]
    fn find_visible(&self, changes: &[Change], is_visible: &mut Column<bool>) {
        let (len, mut places) = (padded(changes.len()), [0; BATCH]);
        places
            .iter_mut()
            .zip(changes)
            .for_each(|(place, change)| *place = self.place(change.x, change.y));
        // The levels are over white, where opaque white looks like nothing at all.
        let is_translucent =
            |change: &Change| change.pixels.iter().any(|pixel| pixel[3] != self.pair.full);
        let [_, chroma] = self.distances(changes, WHITE);
        let mut over_black = [[0.0; BATCH]; 2];
        if changes.iter().any(is_translucent) {
            over_black = self.distances(changes, BLACK);
            for (i, _) in changes.iter().enumerate().filter(|(_, change)| !is_translucent(change)) {
                over_black[0][i] = 0.0;
            }
        }
        let [mut own, mut surround] = [[[0.0; 2]; BATCH]; 2];
        self.gather(0, &places[..len], &mut own);
        self.gather(self.yee.count - 1, &places[..len], &mut surround);
        let [mut adaptations, mut sizes] = [[0.0; BATCH]; 2];
        for i in 0..len {
            adaptations[i] = (0.5 * (surround[i][0] + surround[i][1])).max(FLOOR);
            // In thresholds.
            let colour = chroma[i].max(over_black[1][i]) * (0.1 * adaptations[i]).min(1.0).powi(2);
            sizes[i] = colour.max(
                (own[i][0] - own[i][1]).abs().max(over_black[0][i]) / threshold_at(adaptations[i]),
            );
        }

        // The other levels matter only between the least elevation and the most.
        let (mut open, mut count) = ([0; BATCH], 0);
        for i in 0..changes.len() {
            is_visible[i] = sizes[i] > MAX_ELEVATION;
            (open[count], places[count], adaptations[count]) = (i, places[i], adaptations[i]);
            count += usize::from((sizes[i] > 1.0) & !is_visible[i]);
        }
        let elevations = self.elevations(&places[..padded(count)], &adaptations);
        for (&i, elevation) in open[..count].iter().zip(elevations) {
            is_visible[i] = sizes[i] > elevation;
        }
    }

    #[inline(always)]
    fn gather(&self, level: usize, places: &[usize], values: &mut Column<Both>) {
        let level = self.level(level);
        values.iter_mut().zip(places).for_each(|(value, &place)| *value = level[place]);
    }

    /// In L*, and squared in a* and b*.
    #[inline(always)]
    fn distances(&self, changes: &[Change], background: f32) -> [Column; 2] {
        let mut lights = [[[0.0; BATCH]; 3]; 2];
        for (i, change) in changes.iter().enumerate().take(BATCH) {
            for (pixel, [red, green, blue]) in change.pixels.into_iter().zip(&mut lights) {
                [red[i], green[i], blue[i]] = light(self.pair, pixel, background);
            }
        }
        let len = padded(changes.len());
        for [x, y, z] in &mut lights {
            for i in 0..len {
                [x[i], y[i], z[i]] =
                    each!(transform(TO_XYZ, [x[i], y[i], z[i]]), |value| compress(value));
            }
        }
        let mut distances = [[0.0; BATCH]; 2];
        for i in 0..len {
            let [dx, dy, dz] = each!([0, 1, 2], |c| lights[0][c][i] - lights[1][c][i]);
            distances[0][i] = 116.0 * dy.abs();
            distances[1][i] = (500.0 * (dx - dy)).powi(2) + (200.0 * (dy - dz)).powi(2);
        }
        distances
    }

    /// By how much the detail around each place raises its threshold.
    #[inline(always)]
    fn elevations(&self, places: &[usize], adaptations: &Column) -> Column {
        let len = places.len().min(BATCH);
        let [mut gains, mut decays, mut weighted, mut totals] = [[0.0; BATCH]; 4];
        for i in 0..len {
            Sensitivity { gain: gains[i], decay: decays[i] } =
                Sensitivity::adapted_to(adaptations[i], power);
        }
        // The three latest levels, in a ring.
        let mut levels = [[[0.0; 2]; BATCH]; 3];
        for level in 0..self.yee.count {
            self.gather(level, places, &mut levels[level % 3]);
            let Some(band) = level.checked_sub(2) else { continue };
            let [frequency, weight] = self.yee.bands[band];
            let [fine, coarse, surround] = each!([0, 1, 2], |n| &levels[(band + n) % 3]);
            for i in 0..len {
                let detail =
                    (fine[i][0] - coarse[i][0]).abs().max((fine[i][1] - coarse[i][1]).abs());
                let contrast = detail / surround[i][0].abs().max(surround[i][1].abs()).max(FLOOR);
                let sensitivity = Sensitivity { gain: gains[i], decay: decays[i] }
                    .at(frequency, f32::exponential);
                weighted[i] += contrast * weight * masking(contrast * sensitivity);
                totals[i] += contrast;
            }
        }
        for i in 0..len {
            weighted[i] = (weighted[i] / totals[i].max(FLOOR)).clamp(1.0, MAX_ELEVATION);
        }
        weighted
    }
}

/// Unlike `powf`, it vectorises.
#[inline(always)]
fn power(base: f32, exponent: f32) -> f32 {
    (base.logarithm() * exponent).exponential()
}

/// The least change that an eye adapted to `luminance` sees (Ward Larson, 1997).
#[inline(always)]
fn threshold_at(luminance: f32) -> f32 {
    let level = luminance.logarithm() * LOG10_E;
    let (base, exponent, offset) = if level < -1.44 {
        (0.405 * level + 1.6, 2.18, 2.86)
    } else {
        (0.249 * level + 0.65, 2.7, 0.72)
    };
    let curved = power(base, exponent) - offset;
    let logarithm = match level {
        ..-3.94 => -2.86,
        -1.44..-0.0184 => level - 0.395,
        1.9.. => level - 1.255,
        _ => curved,
    };
    (logarithm * LN_10).exponential()
}

/// Daly's masking (1993).
#[inline(always)]
fn masking(contrast: f32) -> f32 {
    // A fainter contrast changes nothing, and its powers would be subnormal, which is slow.
    (1.0 + (0.0153 * power((392.498 * contrast).max(1e-3), 0.7)).powi(4)).sqrt().sqrt()
}
