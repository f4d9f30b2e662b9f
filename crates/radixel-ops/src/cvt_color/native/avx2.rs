//! Eight integer pixels at a time, in AVX2's lanes.
//!
//! Compilers do not find the shuffles that interleaved bytes need. Each function here returns how
//! many pixels it did, and leaves the rest, or all, to a portable loop.

use std::arch::x86_64::*;
use std::ops::{Add, Mul, Sub};

use bytemuck::{bytes_of, cast, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::channel::{Channel, Number, Pixel, Value};
use super::kernel::{Cursor, Kernel};
use crate::cvt_color::Storage;

const LANES: usize = 8;
/// In half a vector, which is as far as a shuffle of bytes reaches.
const HALF_BYTES: usize = 16;

/// Only `fill_blocks` and `unpack_blocks` make these two, so where one exists there is AVX2.
#[derive(Clone, Copy)]
struct Block(usize);
#[derive(Clone, Copy)]
struct Lanes(__m256i);

/// Calls an intrinsic, where a `Block` or `Lanes` is at hand.
macro_rules! avx2 {
    ($call:expr) => {{
        // SAFETY: either type shows that the processor has AVX2.
        unsafe { $call }
    }};
}

fn suits<T: Channel>(storage: Storage) -> bool {
    !T::DEPTH.is_float() && storage.green_bits == 0 && is_x86_feature_detected!("avx2")
}

pub(super) fn fill<T: Channel, const TO: usize>(
    output: &mut [T],
    storage: Storage,
    kernel: impl Kernel<T>,
) -> usize {
    // SAFETY: `suits` has found AVX2.
    if suits::<T>(storage) { unsafe { fill_blocks::<T, TO>(output, storage, kernel) } } else { 0 }
}

pub(super) fn unpack<T: Channel, const FROM: usize>(
    input: &[T],
    storage: Storage,
    channels: &mut [&mut [T::Number]; 4],
) -> usize {
    if !suits::<T>(storage) {
        return 0;
    }
    // SAFETY: `suits` has found AVX2.
    unsafe { unpack_blocks::<T, FROM>(input, storage, channels) }
}

#[target_feature(enable = "avx2")]
fn fill_blocks<T: Channel, const TO: usize>(
    output: &mut [T],
    storage: Storage,
    kernel: impl Kernel<T>,
) -> usize {
    let output: &mut [u8] = cast_slice_mut(output);
    // Makes pixels of a half that holds four of each channel in turn.
    let order = order(storage);
    let weave: __m256i = cast(std::array::from_fn::<u8, 32, _>(|byte| {
        (4 * order[byte % HALF_BYTES % TO] + byte % HALF_BYTES / TO % 4) as u8
    }));
    // Three channels are stored with four stray bytes after them, which the next pixels overwrite.
    let (step, stray) = (LANES * TO * size_of::<T>(), if TO == 3 { 4 } else { 0 });
    let blocks = output.len().saturating_sub(stray) / step;
    for block in 0..blocks {
        let [Lanes(x), Lanes(y), Lanes(z), Lanes(w)] = kernel.at(Block(block));
        // Channels that are not stored need not be computed.
        let [x, y, z, w] = [[x; 4], [x, y, x, y], [x, y, z, z], [x, y, z, w]][TO - 1];
        let to = &mut output[block * step..][..step + stray];
        match size_of::<T>() {
            1 => store_bytes::<TO>([x, y, z, w], weave, to),
            _ if storage.blue_first => store_words::<TO>([z, y, x, w], to),
            _ => store_words::<TO>([x, y, z, w], to),
        }
    }
    blocks * LANES
}

#[target_feature(enable = "avx2")]
fn unpack_blocks<T: Channel, const FROM: usize>(
    input: &[T],
    storage: Storage,
    channels: &mut [&mut [T::Number]; 4],
) -> usize {
    let blocks = input.len() / (LANES * FROM);
    let [x, y, z, w] =
        channels.each_mut().map(|numbers| &mut numbers.as_chunks_mut::<LANES>().0[..blocks]);
    for block in 0..blocks {
        let [a, b, c, d] = Block(block).pixel::<FROM>(input, storage);
        [x[block], y[block], z[block], w[block]] = [cast(a.0), cast(b.0), cast(c.0), cast(d.0)];
    }
    blocks * LANES
}

#[inline(always)]
fn order(storage: Storage) -> [usize; 4] {
    if storage.blue_first { [2, 1, 0, 3] } else { [0, 1, 2, 3] }
}

/// Saturates.
#[inline]
#[target_feature(enable = "avx2")]
fn store_bytes<const TO: usize>([x, y, z, w]: [__m256i; 4], weave: __m256i, to: &mut [u8]) {
    let channels = _mm256_packus_epi16(_mm256_packs_epi32(x, y), _mm256_packs_epi32(z, w));
    let halves = if TO == 1 { channels } else { _mm256_shuffle_epi8(channels, weave) };
    let (halves, len) =
        (cast::<_, [__m128i; 2]>(halves), if TO == 3 { HALF_BYTES } else { 4 * TO });
    to[..len].copy_from_slice(&bytes_of(&halves[0])[..len]);
    to[4 * TO..].copy_from_slice(&bytes_of(&halves[1])[..len]);
}

/// Saturates to 16 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn store_words<const TO: usize>([x, y, z, w]: [__m256i; 4], to: &mut [u8]) {
    let (xz, yw) = (_mm256_packus_epi32(x, z), _mm256_packus_epi32(y, w));
    let (xy, zw) = (_mm256_unpacklo_epi16(xz, yw), _mm256_unpackhi_epi16(xz, yw));
    match TO {
        1 => to.copy_from_slice(&bytes_of(&_mm256_permute4x64_epi64::<0b1000>(xz))[..HALF_BYTES]),
        2 => to.copy_from_slice(bytes_of(&xy)),
        _ => {
            let no_alpha = cast([[0_u8, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 0, 0, 0, 0]; 2]);
            let kept = |pair| if TO == 3 { _mm256_shuffle_epi8(pair, no_alpha) } else { pair };
            let pairs = [kept(_mm256_unpacklo_epi32(xy, zw)), kept(_mm256_unpackhi_epi32(xy, zw))];
            let [a, c, b, d]: [__m128i; 4] = cast(pairs);
            for (i, pair) in [a, b, c, d].iter().enumerate() {
                to[4 * TO * i..][..HALF_BYTES].copy_from_slice(bytes_of(pair));
            }
        }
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
        let mut loads = Self { rounds, starts: [[0; 2]; 4], picks: [[0x8080_8080; LANES]; 4] };
        let mut lane = 0;
        while lane < LANES {
            let (half, round) = (lane / 4, lane % 4 * rounds / 4);
            let wanted = (4 * half + 4 / rounds * round) / shared * bytes;
            let last = block_bytes.saturating_sub(HALF_BYTES);
            let start = if wanted < last { wanted } else { last };
            let byte = (lane / shared * bytes - start) as u32;
            loads.starts[round][half] = start;
            loads.picks[round][lane] =
                if value_bytes == 1 { 0x8080_8000 + byte } else { 0x8080_0100 + 0x101 * byte };
            lane += 1;
        }
        loads
    }
}

impl<T: Channel> Cursor<T> for Block {
    type Value = Lanes;

    #[inline(always)]
    fn constant(self, number: T::Number) -> Lanes {
        Lanes(avx2!(_mm256_set1_epi32(number.to_integer())))
    }

    #[inline(always)]
    fn number(self, numbers: &[T::Number]) -> Lanes {
        Lanes(cast(numbers.as_chunks::<LANES>().0[self.0]))
    }

    #[inline(always)]
    fn sample<const STEP: usize, const SHARED: usize>(self, values: &[T], first: usize) -> Lanes {
        let groups = values.as_chunks::<STEP>().0;
        let block: &[[T; STEP]] = match SHARED {
            1 => &groups.as_chunks::<LANES>().0[self.0],
            _ => &groups.as_chunks::<{ LANES / 2 }>().0[self.0],
        };
        let bytes: &[u8] = cast_slice(block);
        let Loads { rounds, starts, picks } =
            const { Loads::new(STEP * size_of::<T>(), SHARED, size_of::<T>()) };
        let onward = avx2!(_mm256_set1_epi8((first * size_of::<T>()) as i8));
        let mut lanes = avx2!(_mm256_setzero_si256());
        for round in 0..rounds {
            let half = |start: usize| pod_read_unaligned(&bytes[start..][..HALF_BYTES]);
            let loaded = match bytes.len() {
                4 => avx2!(_mm256_set1_epi32(pod_read_unaligned(bytes))),
                8 => avx2!(_mm256_set1_epi64x(pod_read_unaligned(bytes))),
                _ => avx2!(_mm256_set_m128i(half(starts[round][1]), half(starts[round][0]))),
            };
            let pick = avx2!(_mm256_add_epi8(cast(picks[round]), onward));
            lanes = avx2!(_mm256_or_si256(lanes, _mm256_shuffle_epi8(loaded, pick)));
        }
        Lanes(lanes)
    }

    #[inline(always)]
    fn pixel<const N: usize>(self, values: &[T], storage: Storage) -> Pixel<Lanes> {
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
    fn by_column(self, parity: usize, chosen: Lanes, other: Lanes) -> Lanes {
        let mask = avx2!(_mm256_set1_epi64x(0xFFFF_FFFF << (32 * parity)));
        Lanes(avx2!(_mm256_blendv_epi8(other.0, chosen.0, mask)))
    }
}

macro_rules! lane_by_lane {
    ($($method:ident $intrinsic:ident)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self(avx2!($intrinsic(self.0, other.0)))
        }
    )*};
}

impl Add for Lanes {
    type Output = Self;
    lane_by_lane!(add _mm256_add_epi32);
}

impl Sub for Lanes {
    type Output = Self;
    lane_by_lane!(sub _mm256_sub_epi32);
}

impl Mul for Lanes {
    type Output = Self;
    lane_by_lane!(mul _mm256_mullo_epi32);
}

impl Value for Lanes {
    lane_by_lane!(at_least _mm256_max_epi32);

    #[inline(always)]
    fn shifted_down(self, bits: u32) -> Self {
        Self(avx2!(_mm256_srav_epi32(self.0, _mm256_set1_epi32(bits as i32))))
    }

    #[inline(always)]
    fn if_greater(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(avx2!(_mm256_blendv_epi8(otherwise.0, then.0, _mm256_cmpgt_epi32(self.0, other.0))))
    }
}
