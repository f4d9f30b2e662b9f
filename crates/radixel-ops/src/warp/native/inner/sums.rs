//! Interpolating eight pixels at a time, all in registers. The roundings are those of the sums at a border.
//!
//! A row of taps is read as whole words, from which each value is shifted out.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u8x32, u32x4, u32x8, u64x4};
use radixel_graph::native::WorkType;
use radixel_plan::Depth;

use super::InnerBlock;
use crate::simd::{rounded, with_shuffles};
use crate::warp::native::Warper;
use crate::warp::native::taps::Source;

/// The bytes that are read at once, of a row of taps that has so many.
pub(super) const fn load_bytes(row_bytes: usize) -> usize {
    if row_bytes > 8 { 16 } else { row_bytes.next_multiple_of(4) }
}

/// # Safety
/// At each offset the source has a pixel of `BYTES`.
pub(super) unsafe fn copy_nearest<const BYTES: usize>(
    _: &Warper,
    source: &Source<'_>,
    block: &InnerBlock,
    results: &mut [u8],
) {
    let (first, eights) = (source.first, results.as_chunks_mut::<BYTES>().0.as_chunks_mut::<8>().0);
    for (pixels, offsets) in eights.iter_mut().zip(block.offsets.as_chunks::<8>().0) {
        for (pixel, &offset) in pixels.iter_mut().zip(offsets) {
            // SAFETY: the caller vouches for the place, and the maker of `source` rules out writers.
            *pixel = unsafe { first.wrapping_add(offset as usize).cast::<[u8; BYTES]>().read() };
        }
    }
}

/// # Safety
/// At each offset the source has `TAPS` rows of as many pixels, filled up to a multiple of their [`load_bytes`].
pub(super) unsafe fn interpolate<const BYTES: usize, const CHANNELS: usize, const TAPS: usize>(
    warper: &Warper,
    source: &Source<'_>,
    block: &InnerBlock,
    results: &mut [u8],
) {
    // SAFETY: the conditions are the same.
    with_shuffles!(|simd| unsafe {
        interpolate_with::<_, BYTES, CHANNELS, TAPS>(simd, warper, source, block, results)
    });
}

/// # Safety
/// As for [`interpolate`].
#[inline(always)]
unsafe fn interpolate_with<
    S: Simd,
    const BYTES: usize,
    const CHANNELS: usize,
    const TAPS: usize,
>(
    simd: S,
    warper: &Warper,
    source: &Source<'_>,
    block: &InnerBlock,
    results: &mut [u8],
) {
    let [across, down] = block.fractions.each_ref().map(|fractions| fractions.as_chunks::<8>().0);
    let bias = if warper.sampled.rounds_up { 1.0 / 2048.0 } else { 0.0 };
    let at_once = load_bytes(TAPS * CHANNELS * BYTES);
    let groups =
        results.chunks_exact_mut(8 * CHANNELS * BYTES).zip(block.offsets.as_chunks::<8>().0);
    for ((results, offsets), (&across, &down)) in groups.zip(across.iter().zip(down)) {
        let across = weights::<S, TAPS>(warper, f32x8::load_array(simd, across));
        let down = weights::<S, TAPS>(warper, f32x8::load_array(simd, down));
        let mut sums = [f32x8::splat(simd, 0.0); CHANNELS];
        for v in 0..TAPS {
            let (mut row, mut latest) = (sums, [u32x8::splat(simd, 0); 4]);
            for u in 0..TAPS {
                for (c, sum) in row.iter_mut().enumerate() {
                    let byte = (u * CHANNELS + c) * BYTES;
                    if byte.is_multiple_of(at_once) {
                        let first = source.first.wrapping_add(v * source.pitch + byte);
                        // SAFETY: the caller vouches for the places, and the maker of `source` rules out writers.
                        latest = unsafe { words(simd, first, offsets, at_once) };
                    }
                    *sum = add(
                        *sum,
                        u,
                        value::<S, BYTES>(latest[byte % at_once / 4], byte % 4),
                        &across,
                    );
                }
            }
            for (sum, row) in sums.iter_mut().zip(row) {
                *sum = add(*sum, v, row, &down);
            }
        }
        store::<S, BYTES, CHANNELS>(sums, bias, results);
    }
}

/// A vector for each word of the 4, 8 or 16 `bytes` at the `offsets`. Plain loads outrun a processor's own gather.
///
/// # Safety
/// Those bytes are valid to read.
#[inline(always)]
unsafe fn words<S: Simd>(
    simd: S,
    first: *const u8,
    offsets: &[u32; 8],
    bytes: usize,
) -> [u32x8<S>; 4] {
    macro_rules! read {
        ($($pixel:literal)*) => {
            // SAFETY: the caller vouches for the bytes.
            unsafe { [$(std::ptr::read_unaligned(first.wrapping_add(offsets[$pixel] as usize).cast())),*] }
        };
    }
    match bytes {
        4 => [u32x8::load_array(simd, read!(0 1 2 3 4 5 6 7)); 4],
        8 => {
            let early = u64x4::load_array(simd, read!(0 1 4 5)).bitcast();
            let late = u64x4::load_array(simd, read!(2 3 6 7)).bitcast();
            let [low, high] = unzip_halves(early, late);
            [low, high, low, high]
        }
        _ => {
            let pixels: [[u32; 4]; 8] = read!(0 1 2 3 4 5 6 7);
            let mut pairs = [u32x8::splat(simd, 0); 4];
            for (i, pair) in pairs.iter_mut().enumerate() {
                *pair = u32x4::load_array(simd, pixels[i])
                    .combine(u32x4::load_array(simd, pixels[i + 4]));
            }
            let (early, late) =
                (unzip_halves(pairs[0], pairs[1]), unzip_halves(pairs[2], pairs[3]));
            let (even, odd) = (unzip_halves(early[0], late[0]), unzip_halves(early[1], late[1]));
            [even[0], odd[0], even[1], odd[1]]
        }
    }
}

/// The even words of both and then the odd ones, within each half.
#[inline(always)]
fn unzip_halves<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> [u32x8<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if a.simd.level().as_avx2().is_some() {
        use std::arch::x86_64::_mm256_shuffle_ps;
        let (simd, a, b) = (a.simd, bytemuck::cast(*a), bytemuck::cast(*b));
        // SAFETY: the token shows that there is AVX2, where each is one instruction.
        let both = unsafe {
            [_mm256_shuffle_ps::<0b10_00_10_00>(a, b), _mm256_shuffle_ps::<0b11_01_11_01>(a, b)]
        };
        return both.map(|words| u32x8::load_array(simd, bytemuck::cast(words)));
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    let (low, high) = (a_low.deinterleave(b_low), a_high.deinterleave(b_high));
    [low.0.combine(high.0), low.1.combine(high.1)]
}

/// A bilinear warp has only its fraction.
#[inline(always)]
fn weights<S: Simd, const TAPS: usize>(warper: &Warper, t: f32x8<S>) -> [f32x8<S>; TAPS] {
    let mut weights = [t; TAPS];
    if TAPS == 4 {
        let one = f32x8::splat(t.simd, 1.0);
        let (u, square) = (one - t, t * t);
        let (first, last) = (t * (u * u) * -0.75, square * u * -0.75);
        let second = square.mul_add_precise(t.mul_add_precise(1.25, -2.25), one);
        weights.copy_from_slice(&[first, second, one - first - second - last, last]);
    } else if TAPS == 8 {
        let offsets = rounded(t * size_of_val(&warper.lanczos) as f32).cast_unsigned();
        for (half, weights) in weights.chunks_exact_mut(4).enumerate() {
            let first = warper.lanczos.as_flattened()[4 * half..].as_ptr().cast();
            // SAFETY: a fraction is a whole number of steps below 1, so each offset is that of a row of the table.
            let gathered = unsafe { words(t.simd, first, &offsets, 16) };
            for (weight, bits) in weights.iter_mut().zip(gathered) {
                *weight = bits.bitcast();
            }
        }
    }
    weights
}

#[inline(always)]
fn value<S: Simd, const BYTES: usize>(words: u32x8<S>, byte: usize) -> f32x8<S> {
    match BYTES {
        4 => words.bitcast(),
        _ => (words >> (8 * byte as u32) & if BYTES == 1 { 0xFF } else { 0xFFFF })
            .cast_signed()
            .to_float(),
    }
}

#[inline(always)]
fn add<S: Simd, const TAPS: usize>(
    sum: f32x8<S>,
    tap: usize,
    value: f32x8<S>,
    weights: &[f32x8<S>; TAPS],
) -> f32x8<S> {
    match (TAPS, tap) {
        (2, 0) => value,
        (2, _) => weights[0].mul_add_precise(value - sum, sum),
        (_, 0) => value * weights[0],
        _ => value.mul_add_precise(weights[tap], sum),
    }
}

#[inline(always)]
fn store<S: Simd, const BYTES: usize, const CHANNELS: usize>(
    sums: [f32x8<S>; CHANNELS],
    bias: f32,
    results: &mut [u8],
) {
    if BYTES == 1 {
        let mut pixels = i32x8::splat(sums[0].simd, 0);
        for (c, sum) in sums.into_iter().enumerate() {
            pixels |= rounded(sum + bias).max(0).min(255) << (8 * c as u32);
        }
        return store_bytes::<S, CHANNELS>(pixels.cast_unsigned(), results);
    }
    let pixels: [[f32; CHANNELS]; 8] = std::array::from_fn(|i| std::array::from_fn(|c| sums[c][i]));
    f32::store(if BYTES == 2 { Depth::U16 } else { Depth::F32 }, pixels.as_flattened(), results);
}

/// Each word starts with a pixel.
#[inline(always)]
fn store_bytes<S: Simd, const CHANNELS: usize>(pixels: u32x8<S>, results: &mut [u8]) {
    let order = u8x32::load_array(pixels.simd, const { from_each_word(CHANNELS) });
    results.copy_from_slice(&pixels.to_bytes().swizzle_dyn(order).as_slice()[..8 * CHANNELS]);
}

/// The shuffle that brings the first `count` bytes of each word to the start of a vector.
const fn from_each_word(count: usize) -> [u8; 32] {
    let (mut sources, mut i) = ([0; 32], 0);
    while i < 32 {
        sources[i] = if i < 8 * count { i / count * 4 + i % count } else { i } as u8;
        i += 1;
    }
    sources
}
