//! Lab, Luv and Oklab in floats.

use super::channel::{Channel, Number, Pixel, each, unit};
use crate::cvt_color::{LUV_WHITE, Perceptual, PerceptualSpace};
use crate::simd::root;

/// Below this light, Lab's root is a straight line.
const KNEE: f32 = 216.0 / 24389.0;
const LIGHTNESS_SLOPE: f32 = 24389.0 / 27.0;

#[inline(always)]
pub(super) fn from_rgb<T: Channel>(
    p: Pixel<T::Number>,
    space: PerceptualSpace,
    constants: Perceptual,
) -> [T::Number; 3] {
    let Perceptual { is_srgb, light, roots, scale, shift, .. } = constants;
    let is_oklab = space == PerceptualSpace::Oklab;
    let rgb = each!(unit::<T>(p), |value| if is_oklab { value } else { clipped(value, 1.0) });
    let light @ [x, y, z] =
        mix(light, if is_srgb { each!(rgb, |value| decode_srgb(value)) } else { rgb });
    let values = if is_oklab {
        mix(roots, each!(light, |light| root::<3>(light.abs()).copysign(light)))
    } else {
        let (fy, lightness) = (compress(y), lightness_of(y));
        if space == PerceptualSpace::Lab {
            [lightness, 500.0 * (compress(x) - fy), 200.0 * (fy - compress(z))]
        } else {
            let share = 52.0 / (x + 15.0 * y + 3.0 * z).max(f32::EPSILON);
            each!([1.0, x * share - LUV_WHITE[0], 2.25 * y * share - LUV_WHITE[1]], |part| {
                lightness * part
            })
        }
    };
    each!([0, 1, 2], |i| Number::from_float(values[i] * scale[i] + shift[i]))
}

#[inline(always)]
pub(super) fn lightness_of(y: f32) -> f32 {
    if y > KNEE { root::<3>(y).mul_add(116.0, -16.0) } else { y * LIGHTNESS_SLOPE }
}

#[inline(always)]
pub(super) fn to_rgb<T: Channel>(
    p: Pixel<T::Number>,
    space: PerceptualSpace,
    constants: Perceptual,
) -> [T::Number; 3] {
    let Perceptual { is_srgb, light, roots, scale, shift, .. } = constants;
    let values @ [lightness, a, b] =
        each!([0, 1, 2], |i| (p[i].to_float() - shift[i]) * scale[i].recip());
    let fy = (lightness + 16.0) * (1.0 / 116.0);
    let y = if lightness > 8.0 { fy * fy * fy } else { lightness * LIGHTNESS_SLOPE.recip() };
    let (mixed, most) = match space {
        PerceptualSpace::Oklab => {
            (each!(mix(roots, values), |root| root * root * root), f32::INFINITY)
        }
        PerceptualSpace::Lab => {
            ([expand(fy + a * (1.0 / 500.0)), y, expand(fy - b * (1.0 / 200.0))], 1.0)
        }
        PerceptualSpace::Luv => {
            let (u, v) = (3.0 * (a + lightness * LUV_WHITE[0]), b + lightness * LUV_WHITE[1]);
            let per_v = if v.abs() > 1e-12 { 0.25 / v } else { 0.0 };
            ([y * (3.0 * u * per_v), y, y * ((156.0 * lightness - u) * per_v - 5.0)], 1.0)
        }
    };
    let rgb = each!(mix(light, mixed), |value| clipped(value, most));
    let rgb = if is_srgb { each!(rgb, |light| encode_srgb(light)) } else { rgb };
    each!(rgb, |value| Number::from_float(value * T::FULL.to_float()))
}

/// NaN becomes 0.
#[inline(always)]
fn clipped(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}

#[inline(always)]
fn mix(rows: [[f32; 3]; 3], [x, y, z]: [f32; 3]) -> [f32; 3] {
    each!(rows, |[a, b, c]| a.mul_add(x, b.mul_add(y, c * z)))
}

#[inline(always)]
fn compress(light: f32) -> f32 {
    if light > KNEE { root::<3>(light) } else { light.mul_add(841.0 / 108.0, 16.0 / 116.0) }
}

#[inline(always)]
fn expand(root: f32) -> f32 {
    if root > 6.0 / 29.0 { root * root * root } else { (root - 16.0 / 116.0) * (108.0 / 841.0) }
}

/// The power 2.4 is a square times its fifth root.
#[inline(always)]
fn decode_srgb(value: f32) -> f32 {
    let square = ((value + 0.055) * (1.0 / 1.055)).powi(2);
    if value > 0.04045 { square * root::<5>(square) } else { value * (1.0 / 12.92) }
}

/// The power 1 / 2.4 is a cube root times its fourth root.
#[inline(always)]
fn encode_srgb(light: f32) -> f32 {
    let root = root::<3>(light);
    if light > 0.0031308 { 1.055 * root * root.sqrt().sqrt() - 0.055 } else { light * 12.92 }
}
