//! The codes that make one stored pixel from another: a loop for each formula and channel counts.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};
use half::slice::HalfFloatSliceExt;
use radixel_codegen::cvt_color::{ColorConversion, Formula, Storage};

use super::channel::{Channel, Number, Pixel, each};
use super::loops::map;
use super::{LONG_SPAN, hue, perceptual, perceptual_bytes as bytes};
use crate::native::Operation;
use crate::native::per_pixel::{PerPixel, PixelFunction};
use crate::{Depth, Error, f16};

pub(super) fn compile(
    conversion: &ColorConversion,
    formula: Formula,
) -> Result<Box<dyn Operation>, Error> {
    let (input, output) = (conversion.operands.inputs[0], conversion.operands.outputs[0]);
    match input.depth {
        Depth::U8 => PerPixel::boxed(Colour::<u8>::new(conversion, formula), input, output),
        Depth::U16 => PerPixel::boxed(Colour::<u16>::new(conversion, formula), input, output),
        Depth::F16 => PerPixel::boxed(AsHalves(Colour::new(conversion, formula)), input, output),
        _ => PerPixel::boxed(Colour::<f32>::new(conversion, formula), input, output),
    }
}

struct Colour<T> {
    formula: Formula,
    /// The input's, and the output's.
    channels: (usize, usize),
    storage: (Storage, Storage),
    depth: PhantomData<T>,
}

impl<T> Colour<T> {
    fn new(conversion: &ColorConversion, formula: Formula) -> Self {
        let ColorConversion { from, to, operands, .. } = conversion;
        let channels = (operands.inputs[0].channels, operands.outputs[0].channels);
        Self { formula, channels, storage: (from.storage(), to.storage()), depth: PhantomData }
    }
}

impl<T: Channel> PixelFunction for Colour<T> {
    const SPAN: usize = LONG_SPAN;

    fn apply(&self, input: &[u8], output: &mut [u8], _: &mut [u8]) {
        let (input, output) = (cast_slice::<_, T>(input), cast_slice_mut(output));
        macro_rules! each_pixel {
            ($(($from:literal, $to:literal))*, $formula:expr) => {
                match self.channels {
                    $(($from, $to) => map::<T, $from, $to>(self.storage, input, output, #[inline(always)] $formula),)*
                    counts => unreachable!("no code gives {:?} the channels {counts:?}", self.formula),
                }
            };
        }
        // Constant guards keep out the loops that no code needs.
        let (is_bytes, is_float) = (T::DEPTH == Depth::U8, T::DEPTH == Depth::F32);
        let table = self.formula.table().unwrap_or_default();
        let number = T::Number::from_weight;
        let opaque = |[x, y, z]: [T::Number; 3]| [x, y, z, T::FULL];
        let integers = |p: Pixel<T::Number>| each([p[0], p[1], p[2]], Number::to_integer);
        let in_integers = |values: [i32; 3]| opaque(each(values, Number::from_integer));
        match self.formula {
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
            Formula::Affine { rows } => {
                each_pixel!((3, 1)(4, 1)(3, 3)(4, 3)(3, 4), |p| {
                    let [x, y, z] = each([p[0], p[1], p[2]], Number::to_float);
                    let sum = |[a, b, c, d]: [f32; 4]| a.mul_add(x, b.mul_add(y, c.mul_add(z, d)));
                    opaque(each(each(rows, sum), Number::from_float))
                })
            }
            Formula::Premultiply if is_bytes => {
                each_pixel!((4, 4), |p| by_alpha(p, |value, alpha| (value * alpha + 128) / 255))
            }
            Formula::Unpremultiply if is_bytes => {
                each_pixel!((4, 4), |p| by_alpha(p, unpremultiplied))
            }
            Formula::ToHsv { turn } if is_bytes => {
                each_pixel!((3, 3)(4, 3), |p| opaque(hue::bytes_to_hsv(p, turn)))
            }
            Formula::ToHsv { turn } if is_float => {
                each_pixel!((3, 3)(4, 3), |p| opaque(hue::to_hsv::<T>(p, turn)))
            }
            Formula::ToHls { turn } if is_bytes || is_float => {
                each_pixel!((3, 3)(4, 3), |p| opaque(hue::to_hls::<T>(p, turn)))
            }
            Formula::FromHsv { turn } if is_bytes || is_float => {
                each_pixel!((3, 3)(3, 4), |p| opaque(hue::from_hsv::<T>(p, turn)))
            }
            Formula::FromHls { turn } if is_bytes || is_float => {
                each_pixel!((3, 3)(3, 4), |p| opaque(hue::from_hls::<T>(p, turn)))
            }
            Formula::ToPerceptual(constants) if is_bytes || is_float => {
                each_pixel!((3, 3)(4, 3), |p| opaque(perceptual::from_rgb::<T>(p, &constants)))
            }
            Formula::FromPerceptual(constants) if is_bytes || is_float => {
                each_pixel!((3, 3)(3, 4), |p| opaque(perceptual::to_rgb::<T>(p, &constants)))
            }
            Formula::BytesToLab { rows, .. } if is_bytes => {
                each_pixel!((3, 3)(4, 3), |p| in_integers(bytes::to_lab(integers(p), rows, table)))
            }
            Formula::BytesFromLab { rows, .. } if is_bytes => {
                each_pixel!((3, 3)(3, 4), |p| in_integers(bytes::from_lab(
                    integers(p),
                    rows,
                    table
                )))
            }
            Formula::BytesToLuv if is_bytes => {
                each_pixel!((3, 3)(4, 3), |p| in_integers(bytes::to_luv(integers(p), table)))
            }
            Formula::BytesFromLuv { rows, .. } if is_bytes => {
                each_pixel!((3, 3)(3, 4), |p| in_integers(bytes::from_luv(
                    integers(p),
                    rows,
                    table
                )))
            }
            formula => unreachable!("no code has {formula:?} at {}", T::DEPTH),
        }
    }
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

/// `(255 · value + alpha / 2) / alpha`, rounded down. The halves keep the float's error harmless.
#[inline(always)]
fn unpremultiplied(value: i32, alpha: i32) -> i32 {
    let quotient = ((value * 255 + alpha / 2) as f32 + 0.5) / alpha as f32;
    if alpha == 0 { 0 } else { i32::from_float(quotient - 0.5) }
}

/// f16 storage around an f32 conversion.
struct AsHalves(Colour<f32>);

impl PixelFunction for AsHalves {
    fn workspace_bytes(&self) -> usize {
        2 * Self::SPAN * size_of::<Pixel<f32>>()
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
