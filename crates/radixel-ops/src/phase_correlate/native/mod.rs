//! A phase correlation's own nodes on the processor.

pub(super) mod summit;
mod taper;

use std::f64::consts::TAU;

use num_complex::Complex;
use radixel_graph::native::{
    Compilation, Place, SequenceBuilder, by_pixels, by_segments, vectorised,
};
use radixel_plan::{Depth, Desc};

use super::parts::{Part, surface_of};
use super::{DAMPING, POINTS, RESPONSE_MARGIN, SAMPLES, UPSAMPLING};

const MIDDLE: usize = POINTS / 2;
/// Columns whose sums for every row of the fine grid stay in the first-level cache.
const BLOCK: usize = 128;

/// A last row starts with the sum of the weights.
type Grid = [[f64; POINTS]; POINTS + 1];

pub(super) fn compile(part: Part, inputs: &[Desc], output: Desc) -> Compilation {
    match part {
        Part::Taper { window, is_volume } => {
            taper::compile(window, is_volume, [inputs[0], inputs[1]], output)
        }
        Part::Level => level(output, inputs[0]),
        Part::CrossPower { window, firsts } => {
            cross_power(output, firsts, window.lowest_frequency())
        }
        Part::Refine { is_odd } => refine(output, inputs[0], surface_of(inputs[0], is_odd)),
    }
}

fn refine(output: Desc, bins: Desc, surface: Desc) -> Compilation {
    let (mut sequence, cross_power, whole) =
        (SequenceBuilder::default(), Place::Input(0), Place::Input(1));
    let waves = bins.with_size(POINTS, bins.height);
    let grids =
        surface.with_size((POINTS + 1) * POINTS, bins.width.div_ceil(BLOCK)).with_depth(Depth::F64);
    let (down, mut results) = (sequence.then(waves_down(waves)?, &[whole], waves)?, Vec::new());
    for weighting in [upsample::<false>, upsample::<true>] {
        let fine = sequence.then(weighting(grids, surface)?, &[cross_power, whole, down], grids)?;
        results.push(sequence.then(
            finish(output, grids.height, surface)?,
            &[fine, whole],
            output,
        )?);
    }
    sequence.push(choose(output)?, &results, Place::Output(0));
    sequence.finish()
}

fn wide(bin: &Complex<f32>) -> Complex<f64> {
    Complex::new(bin.re.into(), bin.im.into())
}

fn level(level: Desc, bins: Desc) -> Compilation {
    by_pixels(level, move |segment, level: &mut [f32]| {
        let place = |i: usize, side: usize| (2 * i + 1) * side / (2 * SAMPLES);
        let bin =
            |i| segment.row(0, place(i / SAMPLES, bins.height))[place(i % SAMPLES, bins.width)];
        let logarithms = (0..SAMPLES * SAMPLES).map(|i| wide(&bin(i)).norm_sqr().log2() / 2.0);
        let (sum, count) = logarithms
            .filter(|value| value.is_finite())
            .fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
        level[0] = (sum / f64::from(count.max(1))).exp2() as f32;
    })
}

fn cross_power(bins: Desc, firsts: usize, lowest: usize) -> Compilation {
    by_pixels(bins, move |segment, results: &mut [Complex<f32>]| {
        let (is_volume, frame) = (firsts == 0, segment.frame);
        let pair = [(0, if firsts == 1 { 0 } else { frame }), (1, firsts + frame)];
        let [a, b] = pair.map(|(input, frame)| {
            segment.row_of_frame(input, frame, segment.y)[segment.columns.clone()].iter().map(wide)
        });
        let levels = pair.map(|(input, frame)| {
            f64::from(
                segment.row_of_frame::<f32>(2 + input, if is_volume { 0 } else { frame }, 0)[0],
            )
        });
        let damping = f64::from(DAMPING) * levels[0] * levels[1];
        vectorised(
            #[inline(always)]
            || {
                for (result, product) in results.iter_mut().zip(a.zip(b).map(|(a, b)| b * a.conj()))
                {
                    let size = product.norm_sqr().sqrt();
                    let weighted = if size < f64::INFINITY {
                        product * (size / (size * size + damping * damping))
                    } else {
                        Complex::ZERO
                    };
                    *result = Complex::new(weighted.re as f32, weighted.im as f32);
                }
            },
        );
        let down = segment.y.min(bins.height - segment.y);
        let deep = if is_volume { frame.min(bins.batch - frame) } else { 0 };
        if segment.columns.start == 0 && down.max(deep) < lowest {
            results.iter_mut().take(lowest).for_each(|result| *result = Complex::ZERO);
        }
        if is_volume {
            let is_too_fine = 8 * down > 3 * bins.height || 8 * deep > 3 * bins.batch;
            let end = if is_too_fine { 0 } else { 3 * (bins.width - 1) / 4 + 1 };
            let beyond = results.iter_mut().skip(end.saturating_sub(segment.columns.start));
            beyond.for_each(|result| *result = Complex::ZERO);
        }
    })
}

/// The wave of `frequency` cycles in `length`, at each point of the fine grid around `centre`.
fn waves(frequency: f64, centre: f64, length: usize) -> [Complex<f64>; POINTS] {
    let turns = frequency / length as f64;
    let step = Complex::cis(TAU * turns / UPSAMPLING as f64);
    let mut wave =
        Complex::cis(TAU * (turns * (centre - (MIDDLE + 1) as f64 / UPSAMPLING as f64)).fract());
    std::array::from_fn(|_| {
        wave *= step;
        wave
    })
}

fn waves_down(table: Desc) -> Compilation {
    by_pixels(table, move |segment, results: &mut [Complex<f32>]| {
        let (y, height) = (segment.y, table.height);
        let waves = waves(signed(y as f64, height), segment.row::<i32>(0, 0)[1].into(), height);
        // The highest frequency is as much negative as positive.
        let narrow = |wave: Complex<f64>| {
            Complex::new(wave.re as f32, if 2 * y == height { 0.0 } else { wave.im as f32 })
        };
        results.copy_from_slice(&waves.map(narrow));
    })
}

/// Each block of columns' share of the fine grid.
fn upsample<const IS_GENTLE: bool>(grids: Desc, surface: Desc) -> Compilation {
    by_segments(
        grids,
        grids.width,
        [surface.bytes(), POINTS],
        move |segment, grid: &mut [Grid], sums: &mut [[Complex<f32>; BLOCK]]| {
            let columns = segment.y * BLOCK..(surface.width / 2 + 1).min((segment.y + 1) * BLOCK);
            sums.fill([Complex::ZERO; BLOCK]);
            let (mut sizes, mut weighted) = ([0.0_f32; BLOCK], [Complex::ZERO; BLOCK]);
            for y in 0..surface.height {
                let (bins, down) = (
                    &segment.row::<Complex<f32>>(0, y)[columns.clone()],
                    segment.row::<Complex<f32>>(2, y),
                );
                vectorised(
                    #[inline(always)]
                    || {
                        for ((size, weighted), bin) in sizes.iter_mut().zip(&mut weighted).zip(bins)
                        {
                            let steep = bin.norm_sqr().sqrt();
                            let gain = if IS_GENTLE { gentle_over_steep(steep) } else { 1.0 };
                            (*size, *weighted) = (*size + steep * gain, bin * gain);
                        }
                        let bins = &weighted[..bins.len()];
                        for (sums, wave) in sums.iter_mut().zip(down) {
                            sums.iter_mut().zip(bins).for_each(|(sum, bin)| *sum += bin * wave);
                        }
                    },
                );
            }
            grid[0] = Grid::default();
            for (i, k) in columns.enumerate() {
                // Every bin but the edges stands for its mirror image too.
                let weight = if k == 0 || 2 * k == surface.width { 1.0 } else { 2.0 };
                grid[0][POINTS][0] += weight * f64::from(sizes[i]);
                let across = waves(k as f64, segment.row::<i32>(1, 0)[0].into(), surface.width);
                for (points, sums) in grid[0].iter_mut().zip(&*sums) {
                    let sum = weight * wide(&sums[i]);
                    points
                        .iter_mut()
                        .zip(across)
                        .for_each(|(point, wave)| *point += (sum * wave).re);
                }
            }
        },
    )
}

#[inline(always)]
fn gentle_over_steep(steep: f32) -> f32 {
    if steep > 0.0 { (steep + (steep * (1.0 - steep).max(0.0)).sqrt()).recip() } else { 0.0 }
}

/// Between the results under the steep weighting and the gentle one.
fn choose(output: Desc) -> Compilation {
    by_pixels(output, |segment, result: &mut [f32]| {
        let [steep, gentle] = [0, 1].map(|input| segment.row::<f32>(input, 0));
        result.copy_from_slice(if gentle[2] >= steep[2] - RESPONSE_MARGIN {
            gentle
        } else {
            steep
        });
    })
}

fn finish(output: Desc, shares: usize, Desc { width, height, .. }: Desc) -> Compilation {
    by_pixels(output, move |segment, result: &mut [f32]| {
        let at = |u: usize, v: usize| {
            (0..shares).map(|y| segment.row::<Grid>(0, y)[0][v][u]).sum::<f64>()
        };
        let points =
            (0..POINTS * POINTS).map(|i| (i % POINTS, i / POINTS)).map(|(u, v)| (at(u, v), u, v));
        let distance = |&(_, u, v): &(f64, usize, usize)| MIDDLE.abs_diff(u) + MIDDLE.abs_diff(v);
        let by_height = |a: &(f64, _, _), b: &(f64, _, _)| {
            (b.0 + 0.0).total_cmp(&(a.0 + 0.0)).then(distance(a).cmp(&distance(b)))
        };
        let (top, u, v) = points.min_by(by_height).unwrap_or_default();
        // Where a parabola through the top and its neighbours peaks, and how much higher that is.
        let vertex = |point: usize, line: &dyn Fn(usize) -> f64| {
            let inner =
                (1..POINTS - 1).contains(&point).then(|| (line(point - 1), line(point + 1)));
            let (before, after) = inner.unwrap_or((top, top));
            let bend = (top - before) + (top - after);
            let offset = if bend > 0.0 { (after - before) / (2.0 * bend) } else { 0.0 };
            (
                (point as f64 + offset - MIDDLE as f64) / UPSAMPLING as f64,
                offset * (after - before) / 4.0,
            )
        };
        let ((across, rise), (down, more)) = (vertex(u, &|u| at(u, v)), vertex(v, &|v| at(u, v)));
        let [x, y] = segment.row::<[i32; 2]>(1, 0)[0].map(f64::from);
        let most = at(0, POINTS);
        let response = if most > 0.0 { ((top + rise + more) / most).clamp(0.0, 1.0) } else { 0.0 };
        result.copy_from_slice(
            &[signed(x, width) + across, signed(y, height) + down, response]
                .map(|value| value as f32),
        );
    })
}

/// The second half of a period stands for negative values.
fn signed(place: f64, period: usize) -> f64 {
    if 2.0 * place > period as f64 { place - period as f64 } else { place }
}
