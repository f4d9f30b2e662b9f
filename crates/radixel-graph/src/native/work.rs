//! The types that spans of values are worked on in, whatever their depth in memory.

use std::ops::{Add, Mul};

use bytemuck::{cast_slice, cast_slice_mut};
use half::f16;
use half::slice::HalfFloatSliceExt;
use radixel_plan::{Depth, Element};

/// Fills `values` from as many of `depth`.
pub fn load_values(depth: Depth, bytes: &[u8], values: &mut [f64]) {
    f64::load(depth, bytes, values);
}

/// Rounds and saturates `values` to `depth`.
pub fn store_values(depth: Depth, values: &[f64], bytes: &mut [u8]) {
    f64::store(depth, values, bytes);
}

/// A type that arithmetic is done in.
pub trait WorkType: Element + Add<Output = Self> + Mul<Output = Self> {
    /// The nearest to `value`.
    fn narrowed(value: f64) -> Self;
    /// `self · scale + offset`, rounded once.
    fn scaled(self, scale: Self, offset: Self) -> Self;
    /// `sum + self · weight`, rounded twice.
    fn weighed(self, weight: Self, sum: Self) -> Self;
    /// Fills `values` from as many of `depth`.
    fn load(depth: Depth, bytes: &[u8], values: &mut [Self]);
    /// Rounds half to even and saturates, and makes NaN an integer's 0.
    fn store(depth: Depth, values: &[Self], bytes: &mut [u8]);

    /// The values of `depth` in `bytes`: themselves if they are of this type, and otherwise loaded into `spare`.
    #[inline(always)]
    fn view<'a>(depth: Depth, bytes: &'a [u8], spare: &'a mut [Self]) -> &'a [Self] {
        if depth == Self::DEPTH {
            return cast_slice(bytes);
        }
        let values = &mut spare[..bytes.len() / depth.bytes()];
        Self::load(depth, bytes, values);
        values
    }

    /// Has `make` fill `bytes` with values of `depth`: directly if they are of this type, and otherwise by way of `spare`.
    #[inline(always)]
    fn fill(depth: Depth, bytes: &mut [u8], spare: &mut [Self], make: impl FnOnce(&mut [Self])) {
        let (is_direct, spare) = (depth == Self::DEPTH, &mut spare[..bytes.len() / depth.bytes()]);
        make(if is_direct { cast_slice_mut(bytes) } else { spare });
        if !is_direct {
            Self::store(depth, spare, bytes);
        }
    }
}

#[inline(always)]
fn map<A: Copy, B>(from: &[A], to: &mut [B], function: impl Fn(A) -> B) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = function(from);
    }
}

/// Adding this to a small float rounds it half to even, and leaves the integer in the low bits.
/// Rust's own saturating casts do not vectorise.
macro_rules! rounder {
    ($work:ty) => {
        (3_u64 << (<$work>::MANTISSA_DIGITS - 2)) as $work
    };
}

macro_rules! to_small_integer {
    ($work:ty, $integer:ty) => {
        |value: $work| {
            let clamped = if value.is_nan() {
                0.0
            } else {
                value.clamp(<$integer>::MIN.into(), <$integer>::MAX.into())
            };
            (clamped + rounder!($work)).to_bits() as $integer
        }
    };
}

macro_rules! float_work {
    ($work:ty, $from_halves:expr, $to_halves:expr) => {
        impl WorkType for $work {
            #[inline(always)]
            fn narrowed(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn scaled(self, scale: Self, offset: Self) -> Self {
                self.mul_add(scale, offset)
            }

            #[inline(always)]
            fn weighed(self, weight: Self, sum: Self) -> Self {
                sum + self * weight
            }

            #[inline(always)]
            fn load(depth: Depth, bytes: &[u8], values: &mut [Self]) {
                match depth {
                    Depth::U8 => map(bytes, values, Self::from),
                    Depth::I8 => map(cast_slice::<_, i8>(bytes), values, Self::from),
                    Depth::U16 => map(cast_slice::<_, u16>(bytes), values, Self::from),
                    Depth::I16 => map(cast_slice::<_, i16>(bytes), values, Self::from),
                    Depth::I32 => map(cast_slice(bytes), values, |value: i32| value as Self),
                    Depth::I64 => map(cast_slice(bytes), values, |value: i64| value as Self),
                    Depth::F16 => $from_halves(cast_slice::<_, f16>(bytes), values),
                    Depth::F32 => map(cast_slice::<_, f32>(bytes), values, Self::from),
                    _ => map(cast_slice(bytes), values, Self::narrowed),
                }
            }

            #[inline(always)]
            fn store(depth: Depth, values: &[Self], bytes: &mut [u8]) {
                #[cfg(target_arch = "x86_64")]
                let (values, bytes) = avx2::store(depth, values, bytes);
                match depth {
                    Depth::U8 => map(values, bytes, to_small_integer!($work, u8)),
                    Depth::I8 => map(values, cast_slice_mut(bytes), to_small_integer!($work, i8)),
                    Depth::U16 => map(values, cast_slice_mut(bytes), to_small_integer!($work, u16)),
                    Depth::I16 => map(values, cast_slice_mut(bytes), to_small_integer!($work, i16)),
                    Depth::I32 => {
                        map(values, cast_slice_mut(bytes), |value| value.round_ties_even() as i32)
                    }
                    Depth::I64 => {
                        map(values, cast_slice_mut(bytes), |value| value.round_ties_even() as i64)
                    }
                    Depth::F16 => $to_halves(cast_slice_mut::<_, f16>(bytes), values),
                    Depth::F32 => map(values, cast_slice_mut(bytes), |value| value as f32),
                    _ => map(values, cast_slice_mut(bytes), f64::from),
                }
            }
        }
    };
}

float_work!(f32, <[f16]>::convert_to_f32_slice, <[f16]>::convert_from_f32_slice);
// An f64 becomes f16 by way of f32, as on a device.
float_work!(f64, <[f16]>::convert_to_f64_slice, |halves, values| map(
    values,
    halves,
    |value: f64| { f16::from_f32(value as f32) }
));

/// These take only integer depths that they hold.
macro_rules! integer_work {
    ($($work:ty),*) => {$(
        impl WorkType for $work {
            #[inline(always)]
            fn narrowed(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn scaled(self, scale: Self, offset: Self) -> Self {
                // What lies past the end of a span is of no use, and may be anything.
                self.wrapping_mul(scale).wrapping_add(offset)
            }

            #[inline(always)]
            fn weighed(self, weight: Self, sum: Self) -> Self {
                self.scaled(weight, sum)
            }

            #[inline(always)]
            fn load(depth: Depth, bytes: &[u8], values: &mut [Self]) {
                match depth {
                    Depth::U8 => map(bytes, values, Self::from),
                    Depth::I8 => map(cast_slice::<_, i8>(bytes), values, Self::from),
                    Depth::U16 => map(cast_slice(bytes), values, |value: u16| value as Self),
                    Depth::I16 => map(cast_slice::<_, i16>(bytes), values, Self::from),
                    Depth::I32 => map(cast_slice(bytes), values, |value: i32| value as Self),
                    _ => values.copy_from_slice(cast_slice(bytes)),
                }
            }

            #[inline(always)]
            fn store(depth: Depth, values: &[Self], bytes: &mut [u8]) {
                #[cfg(target_arch = "x86_64")]
                let (values, bytes) = avx2::store(depth, values, bytes);
                macro_rules! saturate {
                    ($to:ty) => {{
                        let [least, most] = [<$to>::MIN, <$to>::MAX].map(|end| Self::narrowed(end.into()));
                        map(values, cast_slice_mut(bytes), |value| value.clamp(least, most) as $to)
                    }};
                }
                match depth {
                    _ if depth == <Self as Element>::DEPTH => bytes.copy_from_slice(cast_slice(values)),
                    Depth::U8 => saturate!(u8),
                    Depth::I8 => saturate!(i8),
                    Depth::U16 => saturate!(u16),
                    Depth::I16 => saturate!(i16),
                    _ => saturate!(i32),
                }
            }
        }
    )*};
}

integer_work!(i16, i32, i64);

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_slice};

    use radixel_plan::{Depth, Element};

    /// Turns f32 or i32 to bytes in half the instructions that a compiler finds. Returns what is left to do.
    #[inline(always)]
    pub(super) fn store<'a, 'b, W: Element>(
        depth: Depth,
        values: &'a [W],
        bytes: &'b mut [u8],
    ) -> (&'a [W], &'b mut [u8]) {
        if !matches!((W::DEPTH, depth), (Depth::F32 | Depth::I32, Depth::U8))
            || !is_x86_feature_detected!("avx2")
        {
            return (values, bytes);
        }
        let (blocks, rest) = values.as_chunks::<32>();
        let (packed, unfilled) = bytes.as_chunks_mut();
        // SAFETY: the processor has AVX2.
        unsafe { pack::<W>(cast_slice(blocks), packed) };
        (rest, unfilled)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn pack<W: Element>(blocks: &[[[u32; 8]; 4]], packed: &mut [[u8; 32]]) {
        // NaN passes through `min`, and becomes the least integer.
        let round = |values| match W::DEPTH {
            Depth::F32 => _mm256_cvtps_epi32(_mm256_min_ps(_mm256_set1_ps(255.0), cast(values))),
            _ => cast(values),
        };
        for (&[a, b, c, d], to) in blocks.iter().zip(packed) {
            let words =
                [_mm256_packs_epi32(round(a), round(b)), _mm256_packs_epi32(round(c), round(d))];
            let shuffled = _mm256_packus_epi16(words[0], words[1]);
            *to = cast(_mm256_permutevar8x32_epi32(shuffled, cast([0, 4, 1, 5, 2, 6, 3, 7])));
        }
    }
}
