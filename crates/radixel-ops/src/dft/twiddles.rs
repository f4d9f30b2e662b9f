//! Roots of unity, and the table of them that a kernel reads.

use std::f64::consts::FRAC_PI_2;

use num_complex::Complex;
use radixel_plan::Depth;

use super::{Load, Pass, Schedule};

/// `exp(-2πi · power / order)`, exact at every quarter turn.
pub(crate) fn root_of_unity(power: usize, order: usize) -> Complex<f64> {
    // Only the remainder from the nearest quarter turn goes through `sin_cos`, so that rounding the
    // angle costs next to nothing.
    let quarters = 4 * (power % order);
    let nearest = (quarters + order / 2) / order;
    let remainder = quarters as f64 - (nearest * order) as f64;
    let (sin, cos) = (FRAC_PI_2 * remainder / order as f64).sin_cos();
    match nearest % 4 {
        0 => Complex::new(cos, -sin),
        1 => Complex::new(-sin, -cos),
        2 => Complex::new(-cos, sin),
        _ => Complex::new(sin, cos),
    }
}

/// Each stage's twiddles, laid out so that neighbouring work-items read neighbours, and then, from
/// the line's length on, the rotations that untangle a real row.
/// A kernel with two FFTs has the second one's twiddles there.
pub(super) fn table(pass: &Pass, schedule: &Schedule) -> Vec<u8> {
    if pass.outer > 1 {
        return bytes_of(&of_folded(pass, schedule), pass.depth);
    }
    let mut roots = of_stages(schedule);
    if pass.halved {
        roots.extend((0..pass.length).map(|i| root_of_unity(i, 2 * pass.length)));
    } else if pass.is_fused() {
        roots.extend(of_stages(&schedule.reversed()));
    }
    bytes_of(&roots, pass.depth)
}

/// Those of the outer axis and of the inner one. Strands then have the roots between the two parts of a column's FFT.
fn of_folded(pass: &Pass, schedule: &Schedule) -> Vec<Complex<f64>> {
    let (outer, inner) = schedule
        .radices
        .split_at(schedule.stages().take_while(|own| own.span < pass.outer).count());
    let of_axis =
        |radices: &[usize]| of_stages(&Schedule { radices: radices.into(), ..schedule.clone() });
    let (sheets, rows) = (pass.length / pass.outer, pass.lines / pass.breadth);
    let height = if pass.load == Load::Strands { sheets * rows } else { 0 };
    [
        of_axis(outer),
        of_axis(inner),
        (0..height).map(|power| root_of_unity(power, height)).collect(),
    ]
    .concat()
}

fn of_stages(schedule: &Schedule) -> Vec<Complex<f64>> {
    // A stage has `(radix - 1) * span` twiddles, so after one spare root each starts at its span.
    let mut roots = vec![Complex::ONE];
    for stage in schedule.stages() {
        for input in 1..stage.radix {
            roots.extend(
                (0..stage.span).map(|i| root_of_unity(input * i, stage.span * stage.radix)),
            );
        }
    }
    roots
}

/// How many of the roots between two launches are fine ones.
pub(super) fn fine_roots(pass: &Pass) -> usize {
    (pass.leg.span * pass.length).isqrt().next_power_of_two()
}

/// The fine roots, and then the coarse ones. Any twiddle between two launches is one of each.
pub(super) fn between_launches(pass: &Pass) -> Vec<u8> {
    let (order, fine) = (pass.leg.span * pass.length, fine_roots(pass));
    let powers = (0..fine).chain((0..order).step_by(fine));
    bytes_of(&powers.map(|power| root_of_unity(power, order)).collect::<Vec<_>>(), pass.depth)
}

pub(crate) fn bytes_of(values: &[Complex<f64>], depth: Depth) -> Vec<u8> {
    let narrow =
        |value: &Complex<f64>| [value.re, value.im].map(|part| (part as f32).to_le_bytes());
    match depth {
        Depth::F64 => {
            let pairs: Vec<_> =
                values.iter().map(|value| [value.re, value.im].map(f64::to_le_bytes)).collect();
            pairs.into_flattened().into_flattened()
        }
        _ => values.iter().map(narrow).collect::<Vec<_>>().into_flattened().into_flattened(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_are_exact_at_quarter_turns_and_right_between() {
        assert_eq!(root_of_unity(1024, 4096), Complex::new(0.0, -1.0));
        assert_eq!(root_of_unity(9, 6), Complex::new(-1.0, 0.0));
        for power in 0..35 {
            let plain = Complex::cis(-std::f64::consts::TAU * power as f64 / 35.0);
            assert!((root_of_unity(power, 35) - plain).norm() < 2e-15);
        }
    }
}
