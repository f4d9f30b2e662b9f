//! What the values of a raw frame are, by ffmpeg's names and others.

use std::fmt;
use std::str::FromStr;

use radixel::{Depth, Desc};
use radixel_codegen::cvt_color::Space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RawFormat {
    pub(super) depth: Depth,
    pub(super) channels: usize,
    pub(super) is_complex: bool,
    /// If it is subsampled YUV.
    pub(super) video: Option<Space>,
}

const NAMES: &str = "gray, gray16, grayf32, rgb24, bgr24, rgba, bgra, rgb48, rgba64, rgb565, rgb555, \
                     nv12, nv21, yuv420p, yv12, p010, yuyv422, uyvy422, yvyu422, cf32, cf64, or a \
                     depth and channels such as f32x3";

impl RawFormat {
    const fn plain(depth: Depth, channels: usize) -> Self {
        Self { depth, channels, is_complex: false, video: None }
    }

    /// Bytes of that space.
    pub(crate) fn of(space: Space) -> Self {
        let video = space.is_subsampled().then_some(space);
        Self { video, ..Self::plain(Depth::U8, space.channel_counts()[0]) }
    }

    pub(super) fn planes(self, (width, height): (usize, usize)) -> Vec<Desc> {
        let frame = Desc::new(width, height, self.channels, self.depth);
        self.video.map_or_else(|| vec![frame], |space| space.plane_images(frame))
    }

    /// Such as `f32` or `u16x3`.
    fn spelt_out(name: &str) -> Option<Self> {
        let (depth, channels) = name.split_once('x').unwrap_or((name, "1"));
        let channels = channels.parse().ok().filter(|channels| (1..=4).contains(channels))?;
        Some(Self::plain(serde_json::from_value(depth.into()).ok()?, channels))
    }
}

impl FromStr for RawFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim().to_lowercase();
        let complex = |depth| Self { is_complex: true, ..Self::plain(depth, 2) };
        Ok(match name.strip_suffix("le").unwrap_or(&name) {
            "gray" | "gray8" => Self::plain(Depth::U8, 1),
            "gray16" => Self::plain(Depth::U16, 1),
            "grayf32" => Self::plain(Depth::F32, 1),
            "rgb565" | "rgb555" | "bgr565" | "bgr555" => Self::plain(Depth::U8, 2),
            "rgb24" | "bgr24" => Self::plain(Depth::U8, 3),
            "rgba" | "bgra" | "rgb0" | "bgr0" => Self::plain(Depth::U8, 4),
            "rgb48" | "bgr48" => Self::plain(Depth::U16, 3),
            "rgba64" | "bgra64" => Self::plain(Depth::U16, 4),
            "nv12" => Self::of(Space::Nv12),
            "nv21" => Self::of(Space::Nv21),
            "i420" | "iyuv" | "yuv420p" | "yuvj420p" => Self::of(Space::I420),
            "yv12" => Self::of(Space::Yv12),
            "p010" => Self { depth: Depth::U16, ..Self::of(Space::Nv12) },
            "yuy2" | "yuyv" | "yuyv422" => Self::of(Space::Yuy2),
            "uyvy" | "uyvy422" => Self::of(Space::Uyvy),
            "yvyu" | "yvyu422" => Self::of(Space::Yvyu),
            "cf32" => complex(Depth::F32),
            "cf64" => complex(Depth::F64),
            other => Self::spelt_out(other).ok_or_else(|| format!("choose {NAMES}"))?,
        })
    }
}

impl fmt::Display for RawFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.video, self.depth) {
            (Some(_), Depth::U16) => f.write_str("P010"),
            (Some(space), _) => f.write_str(&format!("{space:?}").to_uppercase()),
            (None, depth) => write!(f, "{depth}x{}", self.channels),
        }
    }
}
