//! The other formulas. A span's channels are laid side by side, where a compiler vectorises them.

use bytemuck::cast_slice_mut;
use radixel_graph::native::vectorised;
use radixel_plan::Depth;

use super::channel::{Channel, Number, Pixel, descale, each};
use super::kernel::{Cursor, Kernel};
use super::{hue, perceptual, perceptual_bytes as bytes};
use crate::cvt_color::{Formula, PerceptualSpace};

/// A slice for each channel.
pub(super) type ChannelRows<'a, N> = [&'a mut [N]; 4];

#[derive(Clone, Copy)]
pub(super) struct Channels<'a, N>(pub(super) [&'a [N]; 4]);

impl<T: Channel> Kernel<T> for Channels<'_, T::Number> {
    #[inline(always)]
    fn at<C: Cursor<T>>(self, cursor: C) -> Pixel<C::Value> {
        let [x, y, z, w] = self.0;
        [cursor.number(x), cursor.number(y), cursor.number(z), cursor.number(w)]
    }
}

/// Replaces the first three channels.
pub(super) fn apply<T: Channel>(formula: Formula, stage: &mut ChannelRows<'_, T::Number>) {
    macro_rules! each_pixel {
        (|$p:ident| $result:expr) => {
            map(
                stage,
                #[inline(always)]
                move |$p: Pixel<T::Number>| $result,
            )
        };
    }
    // The compiler makes a loop for each space only if it sees a constant.
    macro_rules! in_space {
        ($function:ident, $constants:ident, $($space:ident)*) => {
            match $constants.space {
                $(PerceptualSpace::$space => {
                    each_pixel!(|p| perceptual::$function::<T>(p, PerceptualSpace::$space, $constants))
                })*
            }
        };
    }
    // Constant guards keep out the loops that no code needs.
    let (is_bytes, is_float) = (T::DEPTH == Depth::U8, T::DEPTH == Depth::F32);
    match formula {
        Formula::Unchanged => {}
        Formula::Affine { rows } => each_pixel!(|p| {
            let [x, y, z] = each!([p[0], p[1], p[2]], |number| number.to_float());
            each!(rows, |[a, b, c, d]| Number::from_float(
                a.mul_add(x, b.mul_add(y, c.mul_add(z, d)))
            ))
        }),
        Formula::ToHsv { turn } if is_float => each_pixel!(|p| hue::to_hsv::<T>(p, turn)),
        Formula::ToHls { turn } if is_bytes || is_float => {
            each_pixel!(|p| hue::to_hls::<T>(p, turn))
        }
        Formula::FromHsv { turn } if is_bytes || is_float => {
            each_pixel!(|p| hue::from_hsv::<T>(p, turn))
        }
        Formula::FromHls { turn } if is_bytes || is_float => {
            each_pixel!(|p| hue::from_hls::<T>(p, turn))
        }
        Formula::ToPerceptual(constants) if is_bytes || is_float => {
            in_space!(from_rgb, constants, Lab Luv Oklab)
        }
        Formula::FromPerceptual(constants) if is_bytes || is_float => {
            in_space!(to_rgb, constants, Lab Luv Oklab)
        }
        _ => apply_to_bytes(formula, &mut stage.each_mut().map(|numbers| cast_slice_mut(numbers))),
    }
}

fn apply_to_bytes(formula: Formula, stage: &mut ChannelRows<'_, i32>) {
    let table = formula.table().unwrap_or_default();
    match formula {
        // From 565 and 555.
        Formula::ToGrey { weights } => {
            let [red, green, blue] = weights.map(i32::from_weight);
            map(stage, move |[r, g, b, _]| [descale(red * r + green * g + blue * b, 15); 3]);
        }
        Formula::Premultiply => {
            map(stage, |[r, g, b, a]| each!([r, g, b], |value| (value * a + 128) / 255))
        }
        Formula::Unpremultiply => map(
            stage,
            #[inline(always)]
            |[r, g, b, a]| each!([r, g, b], |value| unpremultiplied(value, a)),
        ),
        Formula::ToHsv { turn } => map(
            stage,
            #[inline(always)]
            move |p| hue::bytes_to_hsv(p, turn),
        ),
        Formula::BytesToLab { rows, .. } => bytes::to_lab(stage, rows, table),
        Formula::BytesFromLab { rows, .. } => bytes::from_lab(stage, rows, table),
        Formula::BytesToLuv { rows, to_bytes } => bytes::to_luv(stage, rows, to_bytes, table),
        Formula::BytesFromLuv { rows, .. } => bytes::from_luv(stage, rows, table),
        _ => unreachable!("no code stages {formula:?}"),
    }
}

pub(super) fn map<N: Number>(
    stage: &mut ChannelRows<'_, N>,
    function: impl Fn(Pixel<N>) -> [N; 3],
) {
    let [x, y, z, w] = stage.each_mut().map(|numbers| &mut **numbers);
    vectorised(
        #[inline(always)]
        move || {
            for (((x, y), z), w) in x.iter_mut().zip(y).zip(z).zip(w) {
                [*x, *y, *z] = function([*x, *y, *z, *w]);
            }
        },
    );
}

/// `(255 · value + alpha / 2) / alpha`, rounded down. The halves keep the float's error harmless.
#[inline(always)]
fn unpremultiplied(value: i32, alpha: i32) -> i32 {
    let quotient = ((value * 255 + alpha / 2) as f32 + 0.5) / alpha as f32;
    if alpha == 0 { 0 } else { i32::from_float(quotient - 0.5) }
}
