//! What the values of a raw frame are, by ffmpeg's names and others.

use std::fmt;
use std::str::FromStr;

use radixel_plan::{Depth, Desc};

use crate::{Alpha, Channels, Color, Header};

const NAMES: &str = "gray, gray16, grayf32, rgb24, bgr24, rgba, bgra, rgb0, bgr0, rgb48, rgba64, \
                     rgb565, rgb555, nv12, nv21, yuv420p, yv12, p010, yuyv422, uyvy422, yvyu422, cf32, cf64, or a \
                     depth and channels such as f32x3";

/// What the values of a raw frame are. It parses from ffmpeg's names, such as `nv12` and `rgb24`, and from a
/// depth and channels, such as `f32x3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelFormat {
    /// Of each value, which is little-endian.
    pub depth: Depth,
    /// The values of a pixel, or 1 for the planes of 4:2:0.
    pub channel_count: usize,
    /// What they mean.
    pub channels: Channels,
}

impl PixelFormat {
    /// The header of a frame of this visible size.
    pub fn header(self, size @ (width, height): (usize, usize)) -> Header {
        let mut planes = self.planes(size);
        let mut header = Header::new(planes.remove(0), self.channels);
        match !planes.is_empty() && (width % 2, height % 2) == (0, 0) {
            true => header.desc = header.desc.with_size(width, (height / 2).saturating_mul(3)),
            false => header.chroma = planes,
        }
        header
    }

    pub(super) fn planes(self, (width, height): (usize, usize)) -> Vec<Desc> {
        let first = Desc::new(width, height, self.channel_count, self.depth);
        let chroma = first.with_size(width.div_ceil(2), height.div_ceil(2));
        match self.channels.color {
            Color::Nv12 | Color::Nv21 => vec![first, chroma.with_channels(2)],
            Color::I420 | Color::Yv12 => vec![first, chroma, chroma],
            _ => vec![first],
        }
    }
}

impl FromStr for PixelFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        use Depth::{F32, F64, U8, U16};
        let name = name.trim().to_lowercase();
        let name = name.strip_suffix("le").unwrap_or(&name);
        let (color, channel_count, depth) = match name {
            "gray" | "gray8" => (Color::Gray, 1, U8),
            "gray16" => (Color::Gray, 1, U16),
            "grayf32" => (Color::Gray, 1, F32),
            // ffmpeg names these from the high bits, and OpenCV from the low.
            "rgb565" => (Color::Bgr565, 2, U8),
            "rgb555" => (Color::Bgr555, 2, U8),
            "rgb24" => (Color::Rgb, 3, U8),
            "bgr24" => (Color::Bgr, 3, U8),
            "rgba" | "rgb0" => (Color::Rgb, 4, U8),
            "bgra" | "bgr0" => (Color::Bgr, 4, U8),
            "rgb48" => (Color::Rgb, 3, U16),
            "bgr48" => (Color::Bgr, 3, U16),
            "rgba64" => (Color::Rgb, 4, U16),
            "bgra64" => (Color::Bgr, 4, U16),
            "nv12" => (Color::Nv12, 1, U8),
            "nv21" => (Color::Nv21, 1, U8),
            "i420" | "iyuv" | "yuv420p" => (Color::I420, 1, U8),
            "yv12" => (Color::Yv12, 1, U8),
            "p010" => (Color::Nv12, 1, U16),
            "yuy2" | "yuyv" | "yuyv422" => (Color::Yuy2, 2, U8),
            "uyvy" | "uyvy422" => (Color::Uyvy, 2, U8),
            "yvyu" | "yvyu422" => (Color::Yvyu, 2, U8),
            "yuvj420p" => return Err("give yuv420p with --range full".into()),
            "cf32" => (Color::Complex, 2, F32),
            "cf64" => (Color::Complex, 2, F64),
            _ => {
                let (depth, count) = name.split_once('x').unwrap_or((name, "1"));
                let (Ok(depth), Ok(count @ 1..=4)) = (depth.parse(), count.parse()) else {
                    return Err(format!("choose {NAMES}"));
                };
                (Color::Unspecified, count, depth)
            }
        };
        let alpha = match name {
            "rgb0" | "bgr0" | "rgb555" => Alpha::Padding,
            "rgba" | "bgra" | "rgba64" | "bgra64" => Alpha::Straight,
            _ => Alpha::None,
        };
        Ok(Self { depth, channel_count, channels: Channels::new(color, alpha) })
    }
}

impl fmt::Display for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, channel_count, channels } = *self;
        match (channels.color, depth) {
            (Color::Unspecified | Color::Complex, _) => write!(f, "{depth}x{channel_count}"),
            (Color::Nv12, Depth::U16) => f.write_str("P010"),
            (color, _) => {
                let alpha = if channel_count == 4 { "A" } else { "" };
                write!(f, "{}{alpha}", format!("{color:?}").to_uppercase())
            }
        }
    }
}
