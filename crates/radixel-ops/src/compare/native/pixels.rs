//! Any format's bytes as RGBA.

use bytemuck::cast_slice;
use radixel_graph::native::{Error, zeroed};
use radixel_plan::{Depth, Element};

use crate::compare::{PixelFormat, Side, full_scale};

/// f32 holds every value of every depth.
pub(super) type Pixel = [f32; 4];

/// With white as 1.
pub fn to_rgba(side: Side, bytes: &[u8]) -> Result<Vec<Pixel>, Error> {
    let mut pixels = zeroed(side.desc.width * side.desc.height)?;
    decode(side, bytes, Depth::F32, &mut pixels);
    Ok(pixels)
}

/// In the values of `depth`, which is at least as deep as the side's own.
#[inline(always)]
pub(super) fn decode(side: Side, bytes: &[u8], depth: Depth, pixels: &mut [Pixel]) {
    match side.desc.depth {
        _ if side.format == PixelFormat::Rgb565 => fill(pixels, bytes, |&bits| from_565(bits)),
        Depth::U8 => spread::<u8>(side, bytes, pixels),
        Depth::U16 => spread::<u16>(side, bytes, pixels),
        _ => spread::<f32>(side, bytes, pixels),
    }
    let values = pixels.as_flattened_mut().iter_mut();
    match (side.desc.depth, depth) {
        (Depth::U8, Depth::U16) => values.for_each(|value| *value *= 257.0),
        (own @ (Depth::U8 | Depth::U16), Depth::F32) => {
            values.for_each(|value| *value /= full_scale(own))
        }
        _ => {}
    }
}

#[inline(always)]
fn spread<T: Element + Into<f32>>(side: Side, bytes: &[u8], pixels: &mut [Pixel]) {
    let (values, opaque): (&[T], _) = (cast_slice(bytes), full_scale(T::DEPTH));
    match side.desc.channels {
        1 if side.format == PixelFormat::Alpha => {
            fill(pixels, values, |&[a]| [0.0, 0.0, 0.0, a.into()])
        }
        1 => fill(pixels, values, |&[v]| [v.into(), v.into(), v.into(), opaque]),
        2 => fill(pixels, values, |&[v, a]| [v.into(), v.into(), v.into(), a.into()]),
        3 => fill(pixels, values, |&[r, g, b]| [r.into(), g.into(), b.into(), opaque]),
        _ => fill(pixels.as_flattened_mut(), values, |&[value]| value.into()),
    }
}

#[inline(always)]
fn fill<T, const N: usize, P>(pixels: &mut [P], values: &[T], decode: impl Fn(&[T; N]) -> P) {
    for (pixel, values) in pixels.iter_mut().zip(values.as_chunks().0) {
        *pixel = decode(values);
    }
}

#[inline(always)]
fn from_565(bytes: [u8; 2]) -> Pixel {
    let field = |shift: u32, width: u32| {
        let value = u16::from_le_bytes(bytes) >> shift & ((1 << width) - 1);
        f32::from(value << (8 - width) | value >> (2 * width - 8))
    };
    [field(11, 5), field(5, 6), field(0, 5), 255.0]
}
