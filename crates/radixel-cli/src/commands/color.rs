//! `radixel color`.

use anyhow::Result;
use radixel::{ColorCode, ColorMatrix, ColorRange, CvtColor, Depth, Desc, Graph};
use radixel_codegen::cvt_color::Space;

use crate::engine::Work;
use crate::files::{Format, RawFormat};
use crate::frame::{Frame, Shape};
use crate::pipeline::Job;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// OpenCV's name, such as RGB2GRAY, BGR2Lab or YUV2RGB_NV12, in any letter case
    code: ColorCode,
    /// The standard of video, YCrCb or grey [default: bt601]
    #[arg(long, ignore_case = true)]
    matrix: Option<Matrix>,
    /// Their range [default: limited for 4:2:0 and 4:2:2, and otherwise full]
    #[arg(long, ignore_case = true)]
    range: Option<Range>,
    /// 3 or 4 channels of RGB or BGR, whichever the code names
    #[arg(long, value_name = "N")]
    channels: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Matrix {
    Bt601,
    Bt709,
    Bt2020,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Range {
    #[value(alias = "tv")]
    Limited,
    #[value(alias = "pc")]
    Full,
}

impl Arguments {
    fn conversion(&self) -> CvtColor {
        let matrix = self.matrix.map(|matrix| match matrix {
            Matrix::Bt601 => ColorMatrix::Bt601,
            Matrix::Bt709 => ColorMatrix::Bt709,
            Matrix::Bt2020 => ColorMatrix::Bt2020,
        });
        let range = self.range.map(|range| match range {
            Range::Limited => ColorRange::Limited,
            Range::Full => ColorRange::Full,
        });
        let conversion = matrix.into_iter().fold(CvtColor::new(self.code), CvtColor::matrix);
        let conversion = range.into_iter().fold(conversion, CvtColor::range);
        self.channels.into_iter().fold(conversion, CvtColor::channels)
    }
}

fn swap(image: Desc) -> CvtColor {
    CvtColor::new(ColorCode::Rgb2Bgr).channels(image.channels)
}

/// What `code` made, in the order that `format` needs.
pub(super) fn in_true_colours(
    code: ColorCode,
    is_alone: bool,
    result: Frame,
    format: Format,
) -> Result<Frame> {
    use ColorCode::{Bgr2Rgb, Bgra2Rgba, Rgb2Bgr, Rgba2Bgra};
    // True colours from picture to picture would leave such a code nothing to do.
    let must_swap = is_alone
        && result.origin.is_picture
        && matches!(code, Bgr2Rgb | Rgb2Bgr | Bgra2Rgba | Rgba2Bgra);
    if format.is_picture() && code.spaces().1.storage().blue_first != must_swap {
        return result.apply(swap(result.desc));
    }
    Ok(result)
}

impl Job for Arguments {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        let (from, Desc { channels, depth, .. }) = (self.code.spaces().0, frame.desc);
        // BMP and WebP are decoded to RGB even when they are grey.
        if frame.origin.is_picture
            && (from.channel_counts(), channels, depth) == (&[1], 3, Depth::U8)
            && frame.values.bytes().chunks(3).all(|rgb| rgb[0] == rgb[1] && rgb[1] == rgb[2])
        {
            return frame.into_grey();
        }
        if !frame.origin.is_picture || !from.storage().blue_first {
            return Ok(frame);
        }
        // A refusal must name the user's code, and not the swap's.
        self.conversion().outputs(&[frame.desc])?;
        frame.apply(swap(frame.desc))
    }

    fn work(&self, &Shape { desc: input, .. }: &Shape) -> Work {
        let (from, to) = self.code.spaces();
        let is_odd = (input.width | input.height) % 2 == 1;
        let conversion = self.conversion();
        let conversion =
            if to.is_420() && is_odd { conversion.separate_planes() } else { conversion };
        let is_perceptual = |space| matches!(space, Space::Lab | Space::Luv | Space::Oklab);
        let nanoseconds_per_pixel =
            if is_perceptual(from) || is_perceptual(to) { 6.0 } else { 0.7 };
        Work::new(conversion, nanoseconds_per_pixel)
    }

    fn adaptations(&self, input: &Shape) -> Vec<Graph> {
        let is_rgb_picture =
            input.origin.is_picture && input.last_code.is_none() && input.desc.channels >= 3;
        let swaps = is_rgb_picture && self.code.spaces().0.storage().blue_first;
        swaps.then(|| swap(input.desc).into()).into_iter().collect()
    }

    fn color_code(&self) -> Option<ColorCode> {
        Some(self.code)
    }

    fn finish(&self, _: &Shape, result: Frame, format: Format) -> Result<Frame> {
        in_true_colours(self.code, true, result, format)
    }

    fn raw_format(&self) -> Option<RawFormat> {
        Some(RawFormat::of(self.code.spaces().0))
    }
}
