//! Colour conversion: one vectorised loop for each formula and pair of channel counts.

mod channel;
mod hue;

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};
use half::slice::HalfFloatSliceExt;
use radixel_codegen::cvt_color::{ColorConversion, Formula};

use self::channel::{Channel, Number, Pixel};
use super::Operation;
use super::per_pixel::{PerPixel, PixelFunction, SPAN_PIXELS};
use super::simd::vectorised;
use crate::{Depth, Error, f16};

pub(super) fn compile(conversion: ColorConversion) -> Result<Box<dyn Operation>, Error> {
    let ColorConversion { input, output, .. } = conversion;
    Ok(match input.depth {
        Depth::U8 => Box::new(PerPixel::new(Colour::<u8>(conversion, PhantomData), input, output)?),
        Depth::U16 => {
            Box::new(PerPixel::new(Colour::<u16>(conversion, PhantomData), input, output)?)
        }
        Depth::F16 => {
            Box::new(PerPixel::new(AsHalves(Colour(conversion, PhantomData)), input, output)?)
        }
        _ => Box::new(PerPixel::new(Colour::<f32>(conversion, PhantomData), input, output)?),
    })
}

struct Colour<T>(ColorConversion, PhantomData<T>);

impl<T: Channel> PixelFunction for Colour<T> {
    fn workspace_bytes(&self) -> usize {
        0
    }

    fn apply(&self, input: &[u8], output: &mut [u8], _: &mut [u8]) {
        let (input, output, conversion) =
            (cast_slice::<_, T>(input), cast_slice_mut(output), &self.0);
        macro_rules! each_pixel {
            ($(($from:literal, $to:literal))*, $formula:expr) => {
                match (conversion.input.channels, conversion.output.channels) {
                    $(($from, $to) => map::<T, $from, $to>(conversion, input, output, #[inline(always)] $formula),)*
                    counts => unreachable!("no code gives {:?} the channels {counts:?}", conversion.formula),
                }
            };
        }
        let number = T::Number::from_weight;
        let opaque = |[x, y, z]: [T::Number; 3]| [x, y, z, T::FULL];
        match conversion.formula {
            Formula::Unchanged => each_pixel!(
                (1, 2)(1, 3)(1, 4)(2, 3)(2, 4)(3, 2)(3, 3)(3, 4)(4, 2)(4, 3)(4, 4),
                |p| p
            ),
            Formula::ToGrey { weights } => {
                let weights = weights.map(number);
                each_pixel!((2, 1)(3, 1)(4, 1), |p| [weigh(weights, p, 15); 4])
            }
            Formula::ByMatrix { rows } => {
                let [x, y, z] = rows.map(|row| row.map(number));
                each_pixel!((3, 3)(4, 3)(3, 4), |p| opaque([
                    weigh(x, p, 12),
                    weigh(y, p, 12),
                    weigh(z, p, 12)
                ]))
            }
            Formula::ToLumaChroma { weights, colours, gains } => {
                let (weights, gains) = (weights.map(number), gains.map(number));
                each_pixel!((3, 3)(4, 3), |p| {
                    let luma = weigh(weights, p, 14);
                    let chroma = |i: usize| {
                        T::MIDDLE
                            + (gains[i] * (if colours[i] == 0 { p[0] } else { p[2] } - luma))
                                .descale(14)
                    };
                    opaque([luma, chroma(0), chroma(1)])
                })
            }
            Formula::FromLumaChroma { rows } => {
                let [red, green, blue] = rows.map(|row| row.map(number));
                each_pixel!((3, 3)(3, 4), |p| {
                    let colour = |[a, b]: [T::Number; 2]| {
                        p[0] + (a * (p[1] - T::MIDDLE) + b * (p[2] - T::MIDDLE)).descale(14)
                    };
                    opaque([colour(red), colour(green), colour(blue)])
                })
            }
            Formula::Premultiply => {
                each_pixel!((4, 4), |p| by_alpha(p, |value, alpha| (value * alpha + 128) / 255))
            }
            Formula::Unpremultiply => {
                each_pixel!((4, 4), |p| by_alpha(p, |value, alpha| (value * 255 + alpha / 2)
                    .checked_div(alpha)
                    .unwrap_or(0)))
            }
            Formula::ToHsv { turn } if !T::DEPTH.is_float() => {
                each_pixel!((3, 3)(4, 3), |p| opaque(hue::bytes_to_hsv(p, turn)))
            }
            Formula::ToHsv { turn } => {
                each_pixel!((3, 3)(4, 3), |p| opaque(hue::to_hsv::<T>(p, turn)))
            }
            Formula::ToHls { turn } => {
                each_pixel!((3, 3)(4, 3), |p| opaque(hue::to_hls::<T>(p, turn)))
            }
            Formula::FromHsv { turn } => {
                each_pixel!((3, 3)(3, 4), |p| opaque(hue::from_hsv::<T>(p, turn)))
            }
            Formula::FromHls { turn } => {
                each_pixel!((3, 3)(3, 4), |p| opaque(hue::from_hls::<T>(p, turn)))
            }
        }
    }
}

fn map<T: Channel, const FROM: usize, const TO: usize>(
    conversion: &ColorConversion,
    input: &[T],
    output: &mut [T],
    formula: impl Fn(Pixel<T::Number>) -> Pixel<T::Number>,
) {
    let ColorConversion { reader, writer, .. } = *conversion;
    vectorised(
        #[inline(always)]
        move || {
            for (to, from) in
                output.as_chunks_mut::<TO>().0.iter_mut().zip(input.as_chunks::<FROM>().0)
            {
                channel::write(formula(channel::read(from, reader)), FROM == 4, writer, to);
            }
        },
    );
}

#[inline(always)]
fn weigh<N: Number>(weights: [N; 3], p: Pixel<N>, shift: u32) -> N {
    (weights[0] * p[0] + weights[1] * p[1] + weights[2] * p[2]).descale(shift)
}

#[inline(always)]
fn by_alpha<N: Number>(p: Pixel<N>, function: impl Fn(i32, i32) -> i32) -> Pixel<N> {
    let colour = |value: N| N::from_integer(function(value.to_integer(), p[3].to_integer()));
    [colour(p[0]), colour(p[1]), colour(p[2]), p[3]]
}

/// f16 storage around an f32 conversion.
struct AsHalves(Colour<f32>);

impl PixelFunction for AsHalves {
    fn workspace_bytes(&self) -> usize {
        2 * SPAN_PIXELS * size_of::<Pixel<f32>>()
    }

    fn apply(&self, input: &[u8], output: &mut [u8], workspace: &mut [u8]) {
        let (input, output) = (cast_slice::<_, f16>(input), cast_slice_mut::<_, f16>(output));
        let (from, rest) = cast_slice_mut::<_, f32>(workspace).split_at_mut(input.len());
        let to = &mut rest[..output.len()];
        input.convert_to_f32_slice(from);
        self.0.apply(cast_slice(from), cast_slice_mut(to), &mut []);
        output.convert_from_f32_slice(to);
    }
}
