//! Running sums along a row.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use radixel_graph::native::WorkType;
use radixel_plan::Depth;

/// Running sums of each channel, on from `carry`.
#[inline(always)]
pub(crate) fn scan<W: WorkType, const CHANNELS: usize>(
    carry: &mut [W; CHANNELS],
    values: &[W],
    sums: &mut [W],
) {
    let mut done = 0;
    if (W::DEPTH, CHANNELS) == (Depth::I32, 1) {
        let last;
        (done, last) = scan_vectors(cast(carry[0]), cast_slice(values), cast_slice_mut(sums));
        carry[0] = cast(last);
    }
    for (pixel, sums) in
        values[done..].as_chunks::<CHANNELS>().0.iter().zip(sums[done..].as_chunks_mut().0)
    {
        *carry = std::array::from_fn(|channel| carry[channel] + pixel[channel]);
        *sums = *carry;
    }
}

/// Returns how many values fill whole vectors, and the last of their sums.
fn scan_vectors(carry: i32, values: &[i32], sums: &mut [i32]) -> (usize, i32) {
    #[inline(always)]
    fn with<S: Simd>(simd: S, mut carry: i32, values: &[i32], sums: &mut [i32]) -> (usize, i32) {
        let lanes = S::i32s::LEN;
        for (values, sums) in values.chunks_exact(lanes).zip(sums.chunks_exact_mut(lanes)) {
            let mut own = S::i32s::from_slice(simd, values);
            own += own.shift_elements_right::<1>(0);
            own += own.shift_elements_right::<2>(0);
            own += own.shift_elements_right::<4>(0);
            own += own.shift_elements_right::<8>(0);
            (own + carry).store_slice(sums);
            carry += own[lanes - 1];
        }
        (values.len() / lanes * lanes, carry)
    }
    dispatch!(Level::new(), simd => with(simd, carry, values, sums))
}
