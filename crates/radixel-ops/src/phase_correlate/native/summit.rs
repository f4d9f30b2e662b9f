//! The top of a volume's correlation. `phase_correlate/summit.cl` does the same.

use std::array::from_fn;
use std::f64::consts::PI;

use radixel_graph::native::{Compilation, by_pixels};
use radixel_plan::Desc;

use super::signed;
use crate::phase_correlate::volume::{GRIDS, REACH};

const SIDE: usize = 2 * REACH + 1;
const MIDDLE: usize = 13;
/// From a point of a grid to its neighbour along each axis.
const STRIDES: [usize; 3] = [1, 3, 9];

/// A sinc under a Hann window.
fn weight(distance: f64) -> f64 {
    let (angle, radius) = (PI * distance, REACH as f64 - 0.5);
    let sinc = if distance == 0.0 { 1.0 } else { angle.sin() / angle };
    if distance.abs() < radius { sinc * (0.5 * angle / radius).cos().powi(2) } else { 0.0 }
}

pub(in crate::phase_correlate) fn compile(volume: Desc, output: Desc) -> Compilation {
    by_pixels(output, move |segment, result: &mut [f32]| {
        let height = |z| segment.row_of_frame::<f32>(1, z, 0)[0];
        let z =
            (0..volume.batch).fold(0, |best, z| if height(z) > height(best) { z } else { best });
        let [x, y] = segment.row_of_frame::<[u32; 2]>(2, z, 0)[0].map(|own| own as usize);
        let sides = [volume.width, volume.height, volume.batch];
        let peak: [_; 3] = from_fn(|axis| [x, y, z][axis] % sides[axis]);
        let around =
            |axis: usize, i: usize| (peak[axis] + REACH * sides[axis] + i - REACH) % sides[axis];
        let value_at = |point: [f64; 3]| {
            let weights: [[f64; SIDE]; 3] =
                point.map(|own| from_fn(|i| weight(i as f64 - REACH as f64 - own)));
            let along_row = |row: usize| {
                let values =
                    segment.row_of_frame::<f32>(0, around(2, row / SIDE), around(1, row % SIDE));
                let sum: f64 =
                    (0..SIDE).map(|i| weights[0][i] * f64::from(values[around(0, i)])).sum();
                sum * weights[1][row % SIDE] * weights[2][row / SIDE]
            };
            (0..SIDE * SIDE).map(along_row).sum::<f64>()
        };

        let (mut centre, mut spacing, mut grid) = ([0.0; 3], 1.0, [0.0; 27]);
        for number in 1..=GRIDS {
            spacing /= 2.0;
            // Along an axis that has no frequency left, only the interpolation's own ripple would count.
            let step = |index: usize, axis: usize| {
                if sides[axis] < 3 { 0.0 } else { (index / STRIDES[axis] % 3) as f64 - 1.0 }
            };
            let point = |index: usize| from_fn(|axis| centre[axis] + spacing * step(index, axis));
            grid = from_fn(|index| value_at(point(index)));
            if number < GRIDS {
                centre = point(
                    (0..27).fold(MIDDLE, |best, i| if grid[i] > grid[best] { i } else { best }),
                );
            }
        }
        for (axis, stride) in STRIDES.into_iter().enumerate() {
            let [before, top, after] = [MIDDLE - stride, MIDDLE, MIDDLE + stride].map(|i| grid[i]);
            let bend = (top - before) + (top - after);
            let offset =
                if bend > 0.0 { ((after - before) / (2.0 * bend)).clamp(-1.0, 1.0) } else { 0.0 };
            result[axis] =
                (signed(peak[axis] as f64, sides[axis]) + centre[axis] + spacing * offset) as f32;
        }
        // Every column of bins but the first stands for its mirror image too.
        let columns = segment.row::<f32>(3, 0);
        let most =
            2.0 * columns.iter().copied().map(f64::from).sum::<f64>() - f64::from(columns[0]);
        result[3] = if most > 0.0 { (grid[MIDDLE] / most).clamp(0.0, 1.0) as f32 } else { 0.0 };
    })
}
