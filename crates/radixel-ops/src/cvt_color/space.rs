//! What a pixel's channels mean, and how they may be stored.

use radixel_plan::Depth;
use serde::Serialize;

/// One side of a [`ColorCode`](super::ColorCode).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are OpenCV's")]
pub enum Space {
    Bgr,
    Rgb,
    Bgra,
    Rgba,
    /// Linear light, where the others are sRGB.
    LBgr,
    LRgb,
    /// With the colours multiplied by alpha.
    MRgba,
    Gray,
    Bgr565,
    Bgr555,
    Xyz,
    YCrCb,
    Yuv,
    Hsv,
    HsvFull,
    Hls,
    HlsFull,
    Lab,
    Luv,
    Oklab,
    Nv12,
    Nv21,
    I420,
    Yv12,
    Yuy2,
    Uyvy,
    Yvyu,
    /// Bayer patterns, by their top left block.
    Rggb,
    Grbg,
    Bggr,
    Gbrg,
}

/// How a pixel keeps its channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Storage {
    /// Whether the order is BGR.
    pub blue_first: bool,
    /// 5 or 6 if two channels hold one 16-bit word of colours, and otherwise 0.
    pub green_bits: u32,
}

impl Space {
    /// Whether four pixels share their chroma.
    pub fn is_420(self) -> bool {
        matches!(self, Self::Nv12 | Self::Nv21 | Self::I420 | Self::Yv12)
    }

    /// Whether two or four do.
    pub fn is_subsampled(self) -> bool {
        self.is_420() || matches!(self, Self::Yuy2 | Self::Uyvy | Self::Yvyu)
    }

    /// The column and row of red in a Bayer pattern's block.
    pub(super) fn red_site(self) -> Option<(usize, usize)> {
        match self {
            Self::Rggb => Some((0, 0)),
            Self::Grbg => Some((1, 0)),
            Self::Bggr => Some((1, 1)),
            Self::Gbrg => Some((0, 1)),
            _ => None,
        }
    }

    /// The usual one first.
    pub fn channel_counts(self) -> &'static [usize] {
        match self {
            _ if self == Self::Gray || self.is_420() || self.red_site().is_some() => &[1],
            Self::Bgr565 | Self::Bgr555 | Self::Yuy2 | Self::Uyvy | Self::Yvyu => &[2],
            Self::Bgr | Self::Rgb | Self::LBgr | Self::LRgb => &[3, 4],
            Self::Bgra | Self::Rgba | Self::MRgba => &[4, 3],
            _ => &[3],
        }
    }

    pub(super) fn depths(self) -> &'static [Depth] {
        match self {
            _ if self == Self::Nv12 || self.red_site().is_some() => &[Depth::U8, Depth::U16],
            _ if self.is_subsampled() => &[Depth::U8],
            Self::Bgr565 | Self::Bgr555 | Self::MRgba => &[Depth::U8],
            Self::Hsv | Self::HsvFull | Self::Hls | Self::HlsFull => BYTES_AND_FLOATS,
            Self::Lab | Self::Luv | Self::Oklab => BYTES_AND_FLOATS,
            _ => &[Depth::U8, Depth::U16, Depth::F16, Depth::F32],
        }
    }

    /// How a pixel keeps its channels.
    pub fn storage(self) -> Storage {
        let green_bits = match self {
            Self::Bgr565 => 6,
            Self::Bgr555 => 5,
            _ => 0,
        };
        Storage { blue_first: matches!(self, Self::Bgr | Self::Bgra | Self::LBgr), green_bits }
    }
}

const BYTES_AND_FLOATS: &[Depth] = &[Depth::U8, Depth::F16, Depth::F32];
