//! Eight integer pixels at a time, in the lanes of a vector.
//!
//! Compilers do not find the shuffles that interleaved bytes need. Each function here returns how
//! many pixels it did, and leaves the rest, or all, to a loop over single pixels.

use std::ops::{Add, Mul, Sub};

use bytemuck::{cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u8x32, u32x8, u64x4};

use super::channel::{Channel, Number, Pixel, Value};
use super::kernel::{Cursor, Kernel};
use crate::cvt_color::Storage;
use crate::simd::{halves, prefetch_ahead, with_shuffles};

const LANES: usize = 8;
/// In half a vector, which is as far as a shuffle of bytes reaches.
const HALF_BYTES: usize = 16;
/// Indices for which the shuffles of both x86 and ARM give zero.
const ZEROS: u32 = 0x8080_8080;

#[derive(Clone, Copy)]
struct Block<S>(S, usize);
#[derive(Clone, Copy)]
struct Lanes<S: Simd>(i32x8<S>);

pub(super) fn fill<T: Channel, const TO: usize>(
    output: &mut [T],
    storage: Storage,
    kernel: impl Kernel<T>,
) -> usize {
    if const { T::DEPTH.is_float() } || storage.green_bits != 0 {
        return 0;
    }
    with_shuffles!(|simd| fill_blocks::<_, T, TO>(simd, output, storage, kernel)).unwrap_or(0)
}

pub(super) fn unpack<T: Channel, const FROM: usize>(
    input: &[T],
    storage: Storage,
    channels: &mut [&mut [T::Number]; 4],
) -> usize {
    if const { T::DEPTH.is_float() } || storage.green_bits != 0 {
        return 0;
    }
    with_shuffles!(|simd| unpack_blocks::<_, T, FROM>(simd, input, storage, channels)).unwrap_or(0)
}

#[inline(always)]
fn fill_blocks<S: Simd, T: Channel, const TO: usize>(
    simd: S,
    output: &mut [T],
    storage: Storage,
    kernel: impl Kernel<T>,
) -> usize {
    let output: &mut [u8] = cast_slice_mut(output);
    // Makes pixels of a half that holds four of each channel in turn.
    let order = order(storage);
    let weave = u8x32::from_fn(simd, |byte| {
        (4 * order[byte % HALF_BYTES % TO] + byte % HALF_BYTES / TO % 4) as u8
    });
    // Three channels are stored with four stray bytes after them, which the next pixels overwrite.
    let (step, stray) = (LANES * TO * size_of::<T>(), if TO == 3 { 4 } else { 0 });
    let blocks = output.len().saturating_sub(stray) / step;
    for block in 0..blocks {
        let [Lanes(x), Lanes(y), Lanes(z), Lanes(w)] = kernel.at(Block(simd, block));
        // Channels that are not stored need not be computed.
        let [x, y, z, w] = [[x; 4], [x, y, x, y], [x, y, z, z], [x, y, z, w]][TO - 1];
        let to = &mut output[block * step..][..step + stray];
        match size_of::<T>() {
            1 => store_bytes::<S, TO>(saturated_bytes([x, y, z, w]), weave, to),
            _ if storage.blue_first => store_words::<S, TO>(simd, [z, y, x, w], to),
            _ => store_words::<S, TO>(simd, [x, y, z, w], to),
        }
    }
    blocks * LANES
}

#[inline(always)]
fn unpack_blocks<S: Simd, T: Channel, const FROM: usize>(
    simd: S,
    input: &[T],
    storage: Storage,
    channels: &mut [&mut [T::Number]; 4],
) -> usize {
    let blocks = input.len() / (LANES * FROM);
    let [x, y, z, w] =
        channels.each_mut().map(|numbers| &mut numbers.as_chunks_mut::<LANES>().0[..blocks]);
    for block in 0..blocks {
        let [a, b, c, d] = Block(simd, block).pixel::<FROM>(input, storage);
        [x[block], y[block], z[block], w[block]] = [cast(*a.0), cast(*b.0), cast(*c.0), cast(*d.0)];
    }
    blocks * LANES
}

#[inline(always)]
fn order(storage: Storage) -> [usize; 4] {
    if storage.blue_first { [2, 1, 0, 3] } else { [0, 1, 2, 3] }
}

/// Each half gets its four values of each channel in turn.
#[inline(always)]
fn saturated_bytes<S: Simd>([x, y, z, w]: [i32x8<S>; 4]) -> u8x32<S> {
    #[cfg(target_arch = "x86_64")]
    if x.simd.level().as_avx2().is_some() {
        use std::arch::x86_64::{_mm256_packs_epi32, _mm256_packus_epi16};
        let (simd, x, y, z, w) = (x.simd, cast(*x), cast(*y), cast(*z), cast(*w));
        // SAFETY: the token shows that there is AVX2, where this is three instructions and the code below ten.
        let packed =
            unsafe { _mm256_packus_epi16(_mm256_packs_epi32(x, y), _mm256_packs_epi32(z, w)) };
        return u8x32::load_array(simd, cast(packed));
    }
    let ((x0, x1), (y0, y1), (z0, z1), (w0, w1)) = (x.split(), y.split(), z.split(), w.split());
    let xy =
        x0.saturating_narrow(y0).combine(x1.saturating_narrow(y1)).max(0).cast_unsigned().split();
    let zw =
        z0.saturating_narrow(w0).combine(z1.saturating_narrow(w1)).max(0).cast_unsigned().split();
    xy.0.saturating_narrow(zw.0).combine(xy.1.saturating_narrow(zw.1))
}

#[inline(always)]
fn store_bytes<S: Simd, const TO: usize>(channels: u8x32<S>, weave: u8x32<S>, to: &mut [u8]) {
    let (low, high) =
        if TO == 1 { channels } else { channels.swizzle_dyn_within_blocks(weave) }.split();
    let len = if TO == 3 { HALF_BYTES } else { 4 * TO };
    to[..len].copy_from_slice(&low.as_slice()[..len]);
    to[4 * TO..].copy_from_slice(&high.as_slice()[..len]);
}

/// Saturates to 16 bits.
#[inline(always)]
fn store_words<S: Simd, const TO: usize>(simd: S, [x, y, z, w]: [i32x8<S>; 4], to: &mut [u8]) {
    const FULL: i32 = u16::MAX as i32;
    let xy = x.max(0).min(FULL) | y.max(0).min(FULL) << 16;
    let zw = z.max(0).min(FULL) | w.max(0).min(FULL) << 16;
    if TO == 1 {
        let (low, high) = xy.split();
        return to.copy_from_slice(low.narrow(high).to_bytes().as_slice());
    } else if TO == 2 {
        return to.copy_from_slice(xy.to_bytes().as_slice());
    }
    let no_alpha =
        u8x32::load_array(simd, cast([[0_u8, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 0, 0, 0, 0]; 2]));
    let (early, late) = xy.interleave(zw);
    for (first, four) in [(0, early.to_bytes()), (2, late.to_bytes())] {
        let (low, high) =
            if TO == 3 { four.swizzle_dyn_within_blocks(no_alpha) } else { four }.split();
        low.store_slice(&mut to[4 * TO * first..][..HALF_BYTES]);
        high.store_slice(&mut to[4 * TO * (first + 1)..][..HALF_BYTES]);
    }
}

/// How to load the values of a block's pixels, which are `bytes` apart and shared by `shared`.
struct Loads {
    /// In each round, where each half is loaded from, and the shuffle to its lanes.
    rounds: usize,
    starts: [[usize; 2]; 4],
    picks: [[u32; LANES]; 4],
}

impl Loads {
    const fn new(bytes: usize, shared: usize, value_bytes: usize) -> Self {
        let block_bytes = LANES / shared * bytes;
        let rounds = block_bytes.div_ceil(2 * HALF_BYTES).next_power_of_two();
        let mut loads = Self { rounds, starts: [[0; 2]; 4], picks: [[ZEROS; LANES]; 4] };
        let mut lane = 0;
        while lane < LANES {
            let (half, round) = (lane / 4, lane % 4 * rounds / 4);
            let wanted = (4 * half + 4 / rounds * round) / shared * bytes;
            let last = block_bytes.saturating_sub(HALF_BYTES);
            let start = if wanted < last { wanted } else { last };
            let byte = (lane / shared * bytes - start) as u32;
            loads.starts[round][half] = start;
            let kept = u32::MAX >> (32 - 8 * value_bytes);
            loads.picks[round][lane] = (0x100 + 0x101 * byte) & kept | ZEROS & !kept;
            lane += 1;
        }
        loads
    }
}

impl<S: Simd, T: Channel> Cursor<T> for Block<S> {
    type Value = Lanes<S>;

    #[inline(always)]
    fn constant(self, number: T::Number) -> Lanes<S> {
        Lanes(i32x8::splat(self.0, number.to_integer()))
    }

    #[inline(always)]
    fn number(self, numbers: &[T::Number]) -> Lanes<S> {
        Lanes(i32x8::load_array(self.0, cast(numbers.as_chunks::<LANES>().0[self.1])))
    }

    #[inline(always)]
    fn sample<const STEP: usize, const SHARED: usize>(
        self,
        values: &[T],
        first: usize,
    ) -> Lanes<S> {
        let (Self(simd, index), groups) = (self, values.as_chunks::<STEP>().0);
        let block: &[[T; STEP]] = match SHARED {
            1 => &groups.as_chunks::<LANES>().0[index],
            _ => &groups.as_chunks::<{ LANES / 2 }>().0[index],
        };
        let bytes: &[u8] = cast_slice(block);
        let Loads { rounds, starts, picks } =
            const { Loads::new(STEP * size_of::<T>(), SHARED, size_of::<T>()) };
        let mut lanes = u32x8::splat(simd, 0);
        for round in 0..rounds {
            let loaded = match bytes.len() {
                4 => u32x8::splat(simd, pod_read_unaligned(bytes)).to_bytes(),
                8 => u64x4::splat(simd, pod_read_unaligned(bytes)).to_bytes(),
                _ => halves(simd, &bytes[starts[round][0]..], &bytes[starts[round][1]..]),
            };
            let pick = u8x32::load_array(simd, cast(picks[round])) + (first * size_of::<T>()) as u8;
            lanes |= loaded.swizzle_dyn_within_blocks(pick).bitcast::<u32x8<S>>();
        }
        Lanes(lanes.cast_signed())
    }

    #[inline(always)]
    fn pixel<const N: usize>(self, values: &[T], storage: Storage) -> Pixel<Lanes<S>> {
        prefetch_ahead(&values.as_chunks::<N>().0.as_chunks::<LANES>().0[self.1]);
        let [red, green, blue, alpha] = if N == 1 { [0; 4] } else { order(storage) };
        [
            self.sample::<N, 1>(values, red),
            self.sample::<N, 1>(values, green),
            self.sample::<N, 1>(values, blue),
            if N == 4 {
                self.sample::<N, 1>(values, alpha)
            } else {
                Cursor::<T>::constant(self, T::FULL)
            },
        ]
    }

    #[inline(always)]
    fn by_column(self, parity: usize, chosen: Lanes<S>, other: Lanes<S>) -> Lanes<S> {
        let parities = i32x8::load_array(self.0, [0, 1, 0, 1, 0, 1, 0, 1]);
        Lanes(parities.simd_eq(parity as i32).select(chosen.0, other.0))
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul);

impl<S: Simd> Value for Lanes<S> {
    #[inline(always)]
    fn at_least(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    fn shifted_down(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }

    #[inline(always)]
    fn if_greater(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(self.0.simd_gt(other.0).select(then.0, otherwise.0))
    }
}
