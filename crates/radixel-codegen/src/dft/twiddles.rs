//! Roots of unity, and the table of them that a kernel reads.

use std::f64::consts::FRAC_PI_2;

use num_complex::Complex;
use radixel_plan::Depth;

use super::{Pass, Schedule};

/// `exp(-2πi · power / order)`, exact at every quarter turn.
pub(super) fn root_of_unity(power: usize, order: usize) -> Complex<f64> {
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
pub(super) fn table(pass: &Pass, schedule: &Schedule) -> Vec<u8> {
    // A stage has `(radix - 1) * span` twiddles, so after one spare root each starts at its span.
    let mut roots = vec![Complex::ONE];
    for stage in schedule.stages() {
        for input in 1..stage.radix {
            roots.extend(
                (0..stage.span).map(|i| root_of_unity(input * i, stage.span * stage.radix)),
            );
        }
    }
    if pass.halved {
        roots.extend((0..pass.length).map(|i| root_of_unity(i, 2 * pass.length)));
    }
    let parts = roots.iter().flat_map(|root| [root.re, root.im]);
    match pass.depth {
        Depth::F64 => parts.flat_map(f64::to_le_bytes).collect(),
        _ => parts.flat_map(|part| (part as f32).to_le_bytes()).collect(),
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
