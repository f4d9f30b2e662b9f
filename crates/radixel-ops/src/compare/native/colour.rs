//! Arithmetic on single colours.

use super::pixels::Pixel;
use crate::simd::each;

pub(super) type Triple = [f32; 3];

#[inline(always)]
pub(super) fn dot(row: Triple, vector: Triple) -> f32 {
    row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2]
}

#[inline(always)]
pub(super) fn transform(matrix: [Triple; 3], vector: Triple) -> Triple {
    [dot(matrix[0], vector), dot(matrix[1], vector), dot(matrix[2], vector)]
}

/// `a` less `b` as they show over `background`, times 255. For bytes it is exact.
#[inline(always)]
pub(super) fn change_over(a: Pixel, b: Pixel, background: Triple) -> Triple {
    each!([0, 1, 2], |c| a[c] * a[3] - b[c] * b[3] - background[c] * (a[3] - b[3]))
}
