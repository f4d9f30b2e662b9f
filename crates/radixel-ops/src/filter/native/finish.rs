//! The types that a filter sums in, and how each scales and rounds.

use radixel_graph::native::{WorkType, nearest};

use crate::filter::{Arithmetic, Filtering};

pub(super) trait Sum: WorkType {
    /// What turns a sum into the value to store. For `WholeThenFloat` that is the bits of an f64.
    fn finisher(filtering: &Filtering) -> impl Fn(Self) -> Self + Copy;
}

/// The scale and the delta.
fn in_f32(filtering: &Filtering) -> [f32; 2] {
    [filtering.scale as f32, filtering.delta as f32]
}

impl Sum for f32 {
    #[inline(always)]
    fn finisher(filtering: &Filtering) -> impl Fn(Self) -> Self + Copy {
        let ([scale, delta], arithmetic) = (in_f32(filtering), filtering.arithmetic);
        move |sum| match arithmetic {
            Arithmetic::FloatRoundedDown => sum.mul_add(scale, delta).floor(),
            _ => sum.mul_add(scale, delta),
        }
    }
}

impl Sum for f64 {
    #[inline(always)]
    fn finisher(filtering: &Filtering) -> impl Fn(Self) -> Self + Copy {
        let Filtering { scale, delta, .. } = *filtering;
        move |sum| sum.mul_add(scale, delta)
    }
}

/// For small whole sums, which an f32 would hold exactly too, at half the speed.
impl Sum for i16 {
    #[inline(always)]
    fn finisher(filtering: &Filtering) -> impl Fn(Self) -> Self + Copy {
        let [scale, delta] = in_f32(filtering);
        let is_plain = (scale, delta) == (1.0, 0.0);
        move |sum| match is_plain {
            true => sum,
            false => nearest(f32::from(sum).mul_add(scale, delta).clamp(-32768.0, 32767.0)) as Self,
        }
    }
}

impl Sum for i64 {
    #[inline(always)]
    fn finisher(filtering: &Filtering) -> impl Fn(Self) -> Self + Copy {
        // Twice the sum has a bit for the half even where the scale is 1.
        let (shift, delta) =
            (1 + (filtering.scale.recip() as u64).max(1).ilog2(), filtering.delta as Self);
        let ([scale, offset], arithmetic) = (in_f32(filtering), filtering.arithmetic);
        move |sum| {
            if arithmetic == Arithmetic::WholeThenFloat {
                return f64::from((sum as f32).mul_add(scale, offset)).to_bits() as Self;
            }
            let twice = sum.scaled(2, delta << shift);
            twice.wrapping_add((1 << (shift - 1)) - 1 + (twice >> shift & 1)) >> shift
        }
    }
}
