//! Changing an image's depth, by way of a span of floats.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use half::slice::HalfFloatSliceExt;
use radixel_codegen::convert::Conversion;

use super::Operation;
use super::per_pixel::{PerPixel, PixelFunction};
use super::simd::vectorised;
use crate::{Depth, Error, f16};

pub(super) fn compile(conversion: Conversion) -> Result<Box<dyn Operation>, Error> {
    let Conversion { input, output, scaling, scales_in_f64 } = conversion;
    let f32_holds_the_input = input.depth.bytes() < 4 || input.depth == Depth::F32;
    let needs_f64 = if scaling.is_some() { scales_in_f64 } else { !f32_holds_the_input };
    match scaling {
        None if input == output => PerPixel::boxed(Unchanged, input, output),
        _ if needs_f64 => PerPixel::boxed(Through::<f64>::new(conversion), input, output),
        _ => PerPixel::boxed(Through::<f32>::new(conversion), input, output),
    }
}

struct Unchanged;

impl PixelFunction for Unchanged {
    fn apply(&self, input: &[u8], output: &mut [u8], _: &mut [u8]) {
        output.copy_from_slice(input);
    }
}

struct Through<W> {
    conversion: Conversion,
    /// A scale and an offset for each value of a span, or none at all.
    scales: Vec<W>,
    offsets: Vec<W>,
}

impl<W: Work> Through<W> {
    fn new(conversion: Conversion) -> Self {
        let channels = conversion.input.channels;
        let spread = |values: [f64; 4]| {
            (0..Self::SPAN * channels).map(|i| W::narrowed(values[i % channels])).collect()
        };
        let (scales, offsets) = conversion
            .scaling
            .map(|(scale, offset)| (spread(scale), spread(offset)))
            .unwrap_or_default();
        Self { conversion, scales, offsets }
    }
}

impl<W: Work> PixelFunction for Through<W> {
    fn workspace_bytes(&self) -> usize {
        Self::SPAN * self.conversion.input.channels * size_of::<W>()
    }

    fn apply(&self, input: &[u8], output: &mut [u8], workspace: &mut [u8]) {
        let (from, to) = (self.conversion.input.depth, self.conversion.output.depth);
        let values: &mut [W] = &mut cast_slice_mut(workspace)[..input.len() / from.bytes()];
        vectorised(
            #[inline(always)]
            || {
                W::load(from, input, values);
                for (value, (&scale, &offset)) in
                    values.iter_mut().zip(self.scales.iter().zip(&self.offsets))
                {
                    *value = value.scaled(scale, offset);
                }
                W::store(to, values, output);
            },
        );
    }
}

/// A float that values pass through.
trait Work: Pod + Send + Sync {
    fn narrowed(value: f64) -> Self;
    fn scaled(self, scale: Self, offset: Self) -> Self;
    fn load(depth: Depth, bytes: &[u8], values: &mut [Self]);
    fn store(depth: Depth, values: &[Self], bytes: &mut [u8]);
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

macro_rules! work {
    ($work:ty, $from_halves:expr, $to_halves:expr) => {
        impl Work for $work {
            fn narrowed(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn scaled(self, scale: Self, offset: Self) -> Self {
                self.mul_add(scale, offset)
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

work!(f32, <[f16]>::convert_to_f32_slice, <[f16]>::convert_from_f32_slice);
// An f64 becomes f16 by way of f32, as on a device.
work!(f64, <[f16]>::convert_to_f64_slice, |halves, values| map(values, halves, |value: f64| {
    f16::from_f32(value as f32)
}));
