//! The operations on images of bytes that are timed.

use std::fmt;

use anyhow::Result;
use radixel::{ColorCode, Context, Depth, Desc, Graph};

use super::{Data, Expected};

const SIZES: [(usize, usize); 2] = [(3840, 2160), (7680, 4320)];
/// These are also timed on unaligned views.
const MAIN_CODES: [ColorCode; 4] =
    [ColorCode::Rgb2Gray, ColorCode::Rgb2YCrCb, ColorCode::Rgb2Yuv, ColorCode::Yuv2RgbNv12];
const OTHER_CODES: [ColorCode; 14] = {
    use ColorCode::*;
    [
        Rgb2Bgra,
        Rgba2Bgra,
        YCrCb2Rgb,
        Yuv2RgbI420,
        Yuv2RgbYuy2,
        Rgb2YuvI420,
        Rgb2YuvYuy2,
        Rgb2Hsv,
        Hsv2Rgb,
        Rgb2Lab,
        Lab2Rgb,
        Rgb2Luv,
        Rgb2Oklab,
        BayerRggb2Rgb,
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PixelProblem {
    code: ColorCode,
    width: usize,
    height: usize,
    /// Whether the input and the output both start at an odd byte.
    pub(crate) is_unaligned: bool,
}

impl PixelProblem {
    pub(super) fn all() -> Vec<Self> {
        let kinds = [(&MAIN_CODES[..], false), (&MAIN_CODES, true), (&OTHER_CODES, false)];
        let mut all = Vec::new();
        for (width, height) in SIZES {
            for (codes, is_unaligned) in kinds {
                all.extend(codes.iter().map(|&code| Self { code, width, height, is_unaligned }));
            }
        }
        all
    }

    pub(super) fn graph(self) -> Graph {
        self.code.into()
    }

    pub(super) fn input(self) -> Desc {
        let space = self.code.spaces().0;
        let rows = if space.is_420() { self.height * 3 / 2 } else { self.height };
        Desc::new(self.width, rows, space.channel_counts()[0], Depth::U8)
    }

    pub(super) fn data(self) -> Result<Data> {
        let (native, space) = (Context::native(), self.code.spaces().0);
        let noise = |desc: Desc| {
            let mut bytes = vec![0; desc.bytes()];
            fastrand::Rng::with_seed(1).fill(&mut bytes);
            native.upload(&bytes, desc)
        };
        // Libraries differ on luma below black, so video is encoded from colours.
        let encoder =
            ColorCode::ALL.iter().find(|code| space.is_subsampled() && code.spaces().1 == space);
        let input = match encoder {
            Some(&code) => {
                noise(Desc::new(self.width, self.height, 3, Depth::U8))?.cvt_color(code)?
            }
            None => noise(self.input())?,
        };
        let expected = Expected::Bytes(input.cvt_color(self.code)?.download()?);
        Ok(Data { input: input.download()?, expected })
    }
}

/// Such as `color 3840x2160 RGB2GRAY aligned`.
impl fmt::Display for PixelProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { code, width, height, is_unaligned } = self;
        write!(
            f,
            "color {width}x{height} {code} {}",
            if *is_unaligned { "unaligned" } else { "aligned" }
        )
    }
}
