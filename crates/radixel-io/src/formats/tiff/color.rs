//! Making grey or RGB of a page's samples, with the arithmetic of libtiff and Pillow.

use oxiarc_tiff::{CompressionMethod, ImageInfo, PhotometricInterpretation as Photometric};
use radixel_plan::Depth;

use crate::{Values, with_values};

pub(in crate::formats) const CMYK_WARNING: &str =
    "CMYK is taken as RGB, without its colour profile";

/// What is done to a page's samples. Those after its colours are kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Conversion {
    None,
    /// Up to 8 bits are spread over 0 to 255, and white at zero is turned round.
    Spread {
        is_inverted: bool,
    },
    Palette,
    Cmyk,
    YCbCr,
    Lab,
}

impl Conversion {
    pub(super) fn apply(self, info: &ImageInfo, samples: Values) -> Values {
        let count = usize::from(info.samples_per_pixel);
        match (self, samples) {
            (Self::Spread { is_inverted }, Values::U8(mut samples)) => {
                let (largest, flip) =
                    ((1_u32 << info.bits_per_sample[0]) - 1, if is_inverted { u8::MAX } else { 0 });
                let levels: [u8; 256] =
                    std::array::from_fn(|level| (level as u32 * 255 / largest) as u8);
                samples.iter_mut().for_each(|sample| *sample = levels[usize::from(*sample)]);
                samples.iter_mut().step_by(count).for_each(|gray| *gray ^= flip);
                samples.into()
            }
            (Self::Palette, Values::U8(indices)) => look_up(info, &indices).into(),
            (Self::Palette, Values::U16(indices)) => look_up(info, &indices).into(),
            (Self::Cmyk, Values::U8(inks)) => cmyk_to_rgb(&inks, count).into(),
            (Self::Cmyk, Values::U16(inks)) => cmyk_to_rgb(&inks, count).into(),
            (Self::YCbCr, Values::U8(mut samples)) => {
                ycbcr_to_rgb(info, &mut samples);
                samples.into()
            }
            (Self::Lab, Values::U8(samples)) => lab_to_rgb(info, samples).into(),
            (Self::Lab, Values::U16(samples)) => lab_to_rgb(info, samples).into(),
            (_, samples) => samples,
        }
    }
}

/// Also gives how many of a pixel's samples are colours.
pub(super) fn conversion_of(
    info: &ImageInfo,
    depth: Depth,
    ink_set: Option<u64>,
    warnings: &mut Vec<String>,
) -> (Conversion, usize) {
    let (count, bits) = (usize::from(info.samples_per_pixel), info.bits_per_sample[0]);
    let is_unsigned = matches!(depth, Depth::U8 | Depth::U16);
    let is_inverted = info.photometric == Photometric::WhiteIsZero;
    let spread = match depth == Depth::U8 && (bits < 8 || is_inverted) {
        true => Conversion::Spread { is_inverted },
        false => Conversion::None,
    };
    match info.photometric {
        Photometric::WhiteIsZero | Photometric::BlackIsZero | Photometric::TransparencyMask => {
            (spread, 1)
        }
        Photometric::Rgb => (spread, 3),
        Photometric::Palette if is_unsigned && info.color_map.is_some() => (Conversion::Palette, 1),
        Photometric::Separated
            if is_unsigned && bits % 8 == 0 && count >= 4 && ink_set != Some(2) =>
        {
            (Conversion::Cmyk, 4)
        }
        Photometric::YCbCr if count == 1 => (spread, 1),
        Photometric::YCbCr if (depth, bits) == (Depth::U8, 8) && count >= 3 => {
            (Conversion::YCbCr, 3)
        }
        Photometric::CieLab | Photometric::IccLab
            if is_unsigned && bits % 8 == 0 && (3..=4).contains(&count) =>
        {
            warnings.push("L*a*b* is taken as sRGB".into());
            (Conversion::Lab, 3)
        }
        other => {
            warnings.push(format!("its colours are {other}, and are kept as they are stored"));
            (Conversion::None, count)
        }
    }
}

/// One of the `count` samples of each pixel.
pub(super) fn copy_band(samples: &Values, band: usize, count: usize, plane: &mut Values) {
    with_values!(samples, samples => {
        let places = bytemuck::cast_slice_mut(plane.bytes_mut()).iter_mut();
        places.zip(samples[band..].iter().step_by(count)).for_each(|(place, &value)| *place = value);
    });
}

fn look_up<T: Copy + Into<u32>>(info: &ImageInfo, indices: &[T]) -> Vec<u8> {
    let map = info.color_map.as_deref().unwrap_or_default();
    // Some old programs wrote bytes where 16 bits belong.
    let shift = if map.iter().all(|&value| value < 256) { 0 } else { 8 };
    let (entries, largest) = (map.len() / 3, (1 << info.bits_per_sample[0]) - 1);
    let color_of = |index: usize| [0, 1, 2].map(|c| (map[c * entries + index] >> shift) as u8);
    let colors: Vec<_> = (0..entries).map(color_of).collect();
    let count = usize::from(info.samples_per_pixel);
    let mut pixels = Vec::with_capacity(indices.len() / count * (count + 2));
    for pixel in indices.chunks_exact(count) {
        pixels.extend(colors.get(pixel[0].into() as usize).unwrap_or(&[0; 3]));
        pixels.extend(pixel[1..].iter().map(|&alpha| (alpha.into() * 255 / largest) as u8));
    }
    pixels
}

/// Each pixel has `count` samples, of which the first four are inks.
pub(in crate::formats) fn cmyk_to_rgb<T: Copy + Default + Into<u32> + TryFrom<u32>>(
    samples: &[T],
    count: usize,
) -> Vec<T> {
    let full = u32::MAX >> (32 - 8 * size_of::<T>());
    let mut pixels = Vec::with_capacity(samples.len() / count * (count - 1));
    for pixel in samples.chunks_exact(count) {
        let light = |ink: &T| ((full - (*ink).into()) * (full - pixel[3].into()) + full / 2) / full;
        pixels.extend(pixel[..3].iter().map(|ink| T::try_from(light(ink)).unwrap_or_default()));
        pixels.extend(&pixel[4..]);
    }
    pixels
}

/// In fixed point of 16 bits. libtiff leaves a JPEG's to libjpeg, which knows neither of the page's tags.
fn ycbcr_to_rgb(info: &ImageInfo, samples: &mut [u8]) {
    const HALF: i32 = 1 << 15;
    let is_jpeg = info.compression == CompressionMethod::Jpeg;
    let [red, green, blue] = info.ycbcr_coefficients.map(|weight| weight as f32);
    let (to_red, to_blue) = (2.0 - 2.0 * red, 2.0 - 2.0 * blue);
    let weights = match is_jpeg {
        true => [1.402, 0.71414, 0.34414, 1.772],
        false => [to_red, red * to_red / green, blue * to_blue / green, to_blue],
    };
    let [cr_red, cr_green, cb_green, cb_blue] =
        weights.map(|weight| (weight.clamp(0.0, 2.0) * 65536.0 + 0.5) as i32);
    let reference = match info.reference_black_white.filter(|_| !is_jpeg) {
        Some(levels) => levels.map(|level| level.as_f64().unwrap_or(0.0) as f32),
        None => [0.0, 255.0, 128.0, 255.0, 128.0, 255.0],
    };
    let [luma, cb, cr] = [(0, 255.0), (2, 127.0), (4, 127.0)].map(|(at, range)| {
        let (black, white) = (reference[at], reference[at + 1]);
        let span = if white == black { 1.0 } else { white - black };
        std::array::from_fn::<_, 256, _>(|code| {
            ((code as f32 - black.trunc()) * range / span).clamp(-4096.0, 4096.0) as i32
        })
    });
    for pixel in samples.chunks_exact_mut(info.samples_per_pixel.into()) {
        let (y, cb, cr) =
            (luma[usize::from(pixel[0])], cb[usize::from(pixel[1])], cr[usize::from(pixel[2])]);
        let offsets = [cr_red * cr, -cb_green * cb - cr_green * cr, cb_blue * cb];
        pixel[..3].copy_from_slice(
            &offsets.map(|offset| (y + ((offset + HALF) >> 16)).clamp(0, 255) as u8),
        );
    }
}

/// The file's white is D50, which becomes sRGB's.
fn lab_to_rgb<T: Copy + Default + Into<f32> + TryFrom<u32>>(
    info: &ImageInfo,
    mut samples: Vec<T>,
) -> Vec<T> {
    const D50: [f32; 3] = [0.9642, 1.0, 0.8249];
    const XYZ_TO_RGB: [[f32; 3]; 3] = [
        [3.133_856, -1.616_867, -0.490_615],
        [-0.978_768, 1.916_142, 0.033_454],
        [0.071_945, -0.228_991, 1.405_243],
    ];
    let full = (u32::MAX >> (32 - 8 * size_of::<T>())) as f32;
    // The ICC's a* and b* are offset by half the range, and the others are signed.
    let middle = if info.photometric == Photometric::IccLab { 0.0 } else { 128.0 };
    let opponent = |sample: T| (sample.into() * 256.0 / (full + 1.0) + middle) % 256.0 - 128.0;
    let cube = |f: f32| if f > 6.0 / 29.0 { f * f * f } else { (f - 4.0 / 29.0) * 108.0 / 841.0 };
    for pixel in samples.chunks_exact_mut(info.samples_per_pixel.into()) {
        let y = (100.0 * pixel[0].into() / full + 16.0) / 116.0;
        let relative =
            [y + opponent(pixel[1]) / 500.0, y, y - opponent(pixel[2]) / 200.0].map(cube);
        for (value, weights) in pixel.iter_mut().zip(XYZ_TO_RGB) {
            let light =
                (0..3).map(|i| weights[i] * D50[i] * relative[i]).sum::<f32>().clamp(0.0, 1.0);
            let level = if light > 0.003_130_8 {
                1.055 * light.powf(1.0 / 2.4) - 0.055
            } else {
                12.92 * light
            };
            *value = T::try_from((level * full + 0.5) as u32).unwrap_or_default();
        }
    }
    samples
}
