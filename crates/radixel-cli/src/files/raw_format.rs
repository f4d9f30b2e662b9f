//! What the values of a raw frame are, by ffmpeg's names and others.

use std::fmt;
use std::str::FromStr;

use radixel::{Depth, Desc};
use radixel_codegen::cvt_color::Space;

use crate::channels::{Alpha, Channels, full_alpha};
use crate::frame::{FileKind, Origin};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RawFormat {
    pub(super) depth: Depth,
    pub(super) channels: usize,
    is_complex: bool,
    /// Whether what would be alpha is unused.
    is_padded: bool,
    /// If the name tells.
    space: Option<Space>,
}

const NAMES: &str = "gray, gray16, grayf32, rgb24, bgr24, rgba, bgra, rgb0, bgr0, rgb48, rgba64, \
                     rgb565, rgb555, nv12, nv21, yuv420p, yv12, p010, yuyv422, uyvy422, yvyu422, cf32, cf64, or a \
                     depth and channels such as f32x3";

impl RawFormat {
    pub(super) fn is_subsampled(self) -> bool {
        self.space.is_some_and(Space::is_subsampled)
    }

    /// Whether its name says what the channels mean.
    pub(crate) fn names_a_space(self) -> bool {
        self.space.is_some()
    }

    pub(crate) fn channels(self) -> Channels {
        let alpha = match self.space {
            _ if self.is_padded => Alpha::Padding,
            Some(Space::Rgba | Space::Bgra | Space::Bgr555) => Alpha::Straight,
            Some(Space::MRgba) => Alpha::Premultiplied,
            _ => Alpha::None,
        };
        Channels {
            space: self.space,
            alpha,
            opaque: full_alpha(self.depth),
            ..Channels::of_array(self.is_complex)
        }
    }

    pub(crate) fn origin(self, frames: usize) -> Origin {
        let kind = if self.names_a_space() { FileKind::Video } else { FileKind::Array };
        Origin { kind, ..Origin::picture(frames) }
    }

    const fn plain(depth: Depth, channels: usize) -> Self {
        Self { depth, channels, is_complex: false, is_padded: false, space: None }
    }

    /// Bytes of that space.
    pub(crate) fn of(space: Space) -> Self {
        Self { space: Some(space), ..Self::plain(Depth::U8, space.channel_counts()[0]) }
    }

    pub(super) fn video(self) -> Option<Space> {
        self.space.filter(|space| space.is_subsampled())
    }

    /// Whether a code that takes `wanted` would misread these frames.
    pub(crate) fn contradicts(self, wanted: Self) -> bool {
        self.video() != wanted.video() || self.is_in_another_order(wanted)
    }

    pub(crate) fn check_against(self, wanted: Self) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.contradicts(wanted),
            "--format is {self}, but the code takes {wanted}"
        );
        Ok(())
    }

    /// Whether both are RGB, stored in different ways.
    pub(crate) fn is_in_another_order(self, wanted: Self) -> bool {
        use Space::{Bgr, Bgr555, Bgr565, Bgra, LBgr, LRgb, Rgb, Rgba};
        let storage = |format: Self| {
            let colours = format.space.filter(|space| {
                matches!(space, Rgb | Bgr | Rgba | Bgra | LRgb | LBgr | Bgr565 | Bgr555)
            });
            colours.map(Space::storage)
        };
        storage(self).zip(storage(wanted)).is_some_and(|(own, theirs)| own != theirs)
    }

    pub(super) fn planes(self, (width, height): (usize, usize)) -> Vec<Desc> {
        let frame = Desc::new(width, height, self.channels, self.depth);
        self.video().map_or_else(|| vec![frame], |space| space.plane_images(frame))
    }

    /// The planes, stacked as OpenCV has them if they can be.
    pub(crate) fn images(self, size @ (width, height): (usize, usize)) -> Vec<Desc> {
        let planes = self.planes(size);
        match planes.len() > 1 && (width % 2, height % 2) == (0, 0) {
            true => vec![planes[0].with_size(width, (height / 2).saturating_mul(3))],
            false => planes,
        }
    }

    /// Such as `f32` or `u16x3`.
    fn spelt_out(name: &str) -> Option<Self> {
        let (depth, channels) = name.split_once('x').unwrap_or((name, "1"));
        let channels = channels.parse().ok().filter(|channels| (1..=4).contains(channels))?;
        Some(Self::plain(depth.parse().ok()?, channels))
    }
}

impl FromStr for RawFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim().to_lowercase();
        let words = |space| Self { depth: Depth::U16, ..Self::of(space) };
        let padded = |space| Self { is_padded: true, ..Self::of(space) };
        let complex = |depth| Self { is_complex: true, ..Self::plain(depth, 2) };
        Ok(match name.strip_suffix("le").unwrap_or(&name) {
            "gray" | "gray8" => Self::of(Space::Gray),
            "gray16" => words(Space::Gray),
            "grayf32" => Self { depth: Depth::F32, ..Self::of(Space::Gray) },
            // ffmpeg names these from the high bits, and OpenCV from the low.
            "rgb565" => Self::of(Space::Bgr565),
            "rgb555" => padded(Space::Bgr555),
            "rgb24" => Self::of(Space::Rgb),
            "bgr24" => Self::of(Space::Bgr),
            "rgba" => Self::of(Space::Rgba),
            "rgb0" => padded(Space::Rgba),
            "bgra" => Self::of(Space::Bgra),
            "bgr0" => padded(Space::Bgra),
            "rgb48" => words(Space::Rgb),
            "bgr48" => words(Space::Bgr),
            "rgba64" => words(Space::Rgba),
            "bgra64" => words(Space::Bgra),
            "nv12" => Self::of(Space::Nv12),
            "nv21" => Self::of(Space::Nv21),
            "i420" | "iyuv" | "yuv420p" => Self::of(Space::I420),
            "yv12" => Self::of(Space::Yv12),
            "p010" => words(Space::Nv12),
            "yuy2" | "yuyv" | "yuyv422" => Self::of(Space::Yuy2),
            "uyvy" | "uyvy422" => Self::of(Space::Uyvy),
            "yvyu" | "yvyu422" => Self::of(Space::Yvyu),
            "yuvj420p" => return Err("give yuv420p with --range full".into()),
            "cf32" => complex(Depth::F32),
            "cf64" => complex(Depth::F64),
            other => Self::spelt_out(other).ok_or_else(|| format!("choose {NAMES}"))?,
        })
    }
}

impl fmt::Display for RawFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.space, self.depth) {
            (Some(Space::Nv12), Depth::U16) => f.write_str("P010"),
            (Some(space), _) => f.write_str(&format!("{space:?}").to_uppercase()),
            (None, depth) => write!(f, "{depth}x{}", self.channels),
        }
    }
}
