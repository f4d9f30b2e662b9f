//! Moving integer pixels in and out of AVX2's lanes, eight at a time.
//!
//! Compilers vectorise a formula well, but not the shuffles around it. Each function here returns
//! how many pixels it did, and leaves the rest, or all, to a portable loop.

use std::arch::x86_64::*;

use bytemuck::{bytes_of, cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use radixel_codegen::cvt_color::Storage;

use super::channel::{Channel, Number, Pixel};
use super::loops::Series;

const LANES: usize = 8;
const HALF_BYTES: usize = 16;

fn is_available<T: Channel>() -> bool {
    !T::DEPTH.is_float() && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

pub(super) fn map<T: Channel, const FROM: usize, const TO: usize>(
    (reader, writer): (Storage, Storage),
    input: &[T],
    output: &mut [T],
    formula: impl Fn(Pixel<T::Number>) -> Pixel<T::Number>,
) -> usize {
    // Four pixels must fit half a vector, and 565 is left to the compiler.
    if FROM * size_of::<T>() > 4 || FROM == 2 || TO == 2 || !is_available::<T>() {
        return 0;
    }
    // SAFETY: the processor has the features.
    unsafe { map_lanes::<T, FROM, TO>((reader, writer), input, output, formula) }
}

pub(super) fn gather<T: Channel, const SHARED: usize, const TO: usize>(
    writer: Storage,
    first: Series<'_, T, 1>,
    others: [Series<'_, T, SHARED>; 2],
    output: &mut [T],
    formula: impl Fn(Pixel<T::Number>) -> Pixel<T::Number>,
) -> usize {
    if !is_available::<T>() {
        return 0;
    }
    // SAFETY: the processor has the features.
    unsafe { gather_lanes::<T, SHARED, TO>(writer, first, others, output, formula) }
}

#[target_feature(enable = "avx2,fma")]
fn map_lanes<T: Channel, const FROM: usize, const TO: usize>(
    (reader, writer): (Storage, Storage),
    input: &[T],
    output: &mut [T],
    formula: impl Fn(Pixel<T::Number>) -> Pixel<T::Number>,
) -> usize {
    let pixels = Strip::new::<T, 1>(Series { values: input, step: FROM });
    let order = if reader.blue_first { [2, 1, 0, 3] } else { [0, 1, 2, 3] };
    let picks = order.map(|channel| pick::<T, 1>(channel.min(FROM - 1), FROM));
    let read = |block| {
        let bytes = pixels.load(block);
        let lanes = |channel: usize| _mm256_shuffle_epi8(bytes, picks[channel]);
        [lanes(0), lanes(1), lanes(2), if FROM == 4 { lanes(3) } else { opaque::<T>() }]
    };
    each_block::<T, TO>(pixels.blocks(), read, formula, writer, output)
}

#[target_feature(enable = "avx2,fma")]
fn gather_lanes<T: Channel, const SHARED: usize, const TO: usize>(
    writer: Storage,
    first: Series<'_, T, 1>,
    [second, third]: [Series<'_, T, SHARED>; 2],
    output: &mut [T],
    formula: impl Fn(Pixel<T::Number>) -> Pixel<T::Number>,
) -> usize {
    let strips = [Strip::new(first), Strip::new(second), Strip::new(third)];
    let picks = [
        pick::<T, 1>(0, first.step),
        pick::<T, SHARED>(0, second.step),
        pick::<T, SHARED>(0, third.step),
    ];
    let read = |block| {
        let lanes = |i: usize| _mm256_shuffle_epi8(strips[i].load(block), picks[i]);
        [lanes(0), lanes(1), lanes(2), opaque::<T>()]
    };
    let blocks = strips[0].blocks().min(strips[1].blocks()).min(strips[2].blocks());
    each_block::<T, TO>(blocks, read, formula, writer, output)
}

/// Bytes in which four pixels lie `half_step` on from the four before.
#[derive(Clone, Copy)]
struct Strip<'a> {
    bytes: &'a [u8],
    half_step: usize,
}

impl<'a> Strip<'a> {
    fn new<T: Channel, const SHARED: usize>(series: Series<'a, T, SHARED>) -> Self {
        let half_step = LANES / 2 / SHARED * series.step * size_of::<T>();
        Self { bytes: cast_slice(series.values), half_step }
    }

    /// How many can be loaded.
    fn blocks(self) -> usize {
        (self.bytes.len() + self.half_step).saturating_sub(HALF_BYTES) / (2 * self.half_step)
    }

    /// Each half of the vector starts with four pixels.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn load(self, block: usize) -> __m256i {
        let bytes = &self.bytes[2 * block * self.half_step..][..self.half_step + HALF_BYTES];
        let half = |start: usize| pod_read_unaligned(&bytes[start..][..HALF_BYTES]);
        _mm256_set_m128i(half(self.half_step), half(0))
    }
}

/// The shuffle that widens value `first` of each of a half's four pixels into a lane.
fn pick<T, const SHARED: usize>(first: usize, step: usize) -> __m256i {
    let lane = |lane: usize| {
        let byte = ((first + lane % 4 / SHARED * step) * size_of::<T>()) as u32;
        if size_of::<T>() == 1 { 0x8080_8000 | byte } else { 0x8080_0100 + 0x101 * byte }
    };
    cast(std::array::from_fn::<u32, LANES, _>(lane))
}

#[inline(always)]
fn opaque<T: Channel>() -> __m256i {
    cast([T::FULL.to_integer(); LANES])
}

#[inline]
#[target_feature(enable = "avx2,fma")]
fn each_block<T: Channel, const TO: usize>(
    blocks: usize,
    read: impl Fn(usize) -> [__m256i; 4],
    formula: impl Fn(Pixel<T::Number>) -> Pixel<T::Number>,
    writer: Storage,
    output: &mut [T],
) -> usize {
    let order = if writer.blue_first { [2, 1, 0, 3] } else { [0, 1, 2, 3] };
    let weave: __m256i = cast(std::array::from_fn::<u8, 32, _>(|byte| {
        (4 * order[byte % HALF_BYTES % TO] + byte % HALF_BYTES / TO % 4) as u8
    }));
    let blocks = blocks.min(output.len() / (LANES * TO));
    for (block, to) in output.chunks_exact_mut(LANES * TO).take(blocks).enumerate() {
        let mut lanes: [[i32; LANES]; 4] = cast(read(block));
        for lane in 0..LANES {
            let at = |channel: usize| T::Number::from_integer(lanes[channel][lane]);
            let result = formula([at(0), at(1), at(2), at(3)]);
            for (channel, value) in lanes.iter_mut().zip(result) {
                channel[lane] = value.to_integer();
            }
        }
        let [x, y, z, w]: [__m256i; 4] = cast(lanes);
        // Channels that are not stored need not be computed.
        let [y, z, w] = if TO == 1 { [x; 3] } else { [y, z, if TO == 4 { w } else { z }] };
        match size_of::<T>() {
            1 => store_bytes::<TO>([x, y, z, w], weave, cast_slice_mut(to)),
            _ if writer.blue_first => store_words::<TO>([z, y, x, w], cast_slice_mut(to)),
            _ => store_words::<TO>([x, y, z, w], cast_slice_mut(to)),
        }
    }
    blocks * LANES
}

/// Saturates. `weave` makes pixels of a half that holds four of each channel in turn.
#[inline]
#[target_feature(enable = "avx2")]
fn store_bytes<const TO: usize>([x, y, z, w]: [__m256i; 4], weave: __m256i, to: &mut [u8]) {
    let channels = _mm256_packus_epi16(_mm256_packs_epi32(x, y), _mm256_packs_epi32(z, w));
    let halves = if TO == 1 { channels } else { _mm256_shuffle_epi8(channels, weave) };
    let closed_up = match TO {
        1 => _mm256_permutevar8x32_epi32(halves, cast([0, 4, 0, 0, 0, 0, 0, 0])),
        3 => _mm256_permutevar8x32_epi32(halves, cast([0, 1, 2, 4, 5, 6, 0, 0])),
        _ => halves,
    };
    to.copy_from_slice(&bytes_of(&closed_up)[..LANES * TO]);
}

/// Saturates to 16 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn store_words<const TO: usize>([x, y, z, w]: [__m256i; 4], to: &mut [u16]) {
    let (xz, yw) = (_mm256_packus_epi32(x, z), _mm256_packus_epi32(y, w));
    if TO == 1 {
        return to.copy_from_slice(
            &cast::<_, [u16; 16]>(_mm256_permute4x64_epi64::<0b1000>(xz))[..LANES],
        );
    }
    let (xy, zw) = (_mm256_unpacklo_epi16(xz, yw), _mm256_unpackhi_epi16(xz, yw));
    let mut pairs = [_mm256_unpacklo_epi32(xy, zw), _mm256_unpackhi_epi32(xy, zw)];
    if TO == 3 {
        let without_alpha = cast([[0_u8, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 0, 0, 0, 0]; 2]);
        pairs = [
            _mm256_shuffle_epi8(pairs[0], without_alpha),
            _mm256_shuffle_epi8(pairs[1], without_alpha),
        ];
    }
    let [[a, c], [b, d]]: [[[u16; 8]; 2]; 2] = cast(pairs);
    for (to, pair) in to.chunks_exact_mut(2 * TO).zip([a, b, c, d]) {
        to.copy_from_slice(&pair[..2 * TO]);
    }
}
