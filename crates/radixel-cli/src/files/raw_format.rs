//! What raw frames hold, as `--format` or a colour code says it.

use std::fmt;
use std::str::FromStr;

use radixel::{Depth, Desc};
use radixel_io::PixelFormat;
use radixel_ops::cvt_color::Space;

use crate::channels::{Channels, color_of};
use crate::frame::FileKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RawFormat {
    pub(super) pixels: PixelFormat,
    /// If the name tells. A colour code knows more spaces than files do.
    pub(crate) space: Option<Space>,
}

impl RawFormat {
    /// Bytes of that space.
    pub(crate) fn of(space: Space) -> Self {
        let alpha = match space {
            Space::Rgba | Space::Bgra | Space::Bgr555 => radixel_io::Alpha::Straight,
            Space::MRgba => radixel_io::Alpha::Premultiplied,
            _ => radixel_io::Alpha::None,
        };
        let channels = radixel_io::Channels::new(color_of(space), alpha);
        let pixels =
            PixelFormat { depth: Depth::U8, channel_count: space.channel_counts()[0], channels };
        Self { pixels, space: Some(space) }
    }

    pub(super) fn is_subsampled(self) -> bool {
        self.video().is_some()
    }

    pub(crate) fn channels(self) -> Channels {
        Channels {
            space: self.space,
            ..Channels::from_file(self.pixels.channels, self.pixels.depth)
        }
    }

    pub(crate) fn kind(self) -> FileKind {
        if self.space.is_some() { FileKind::Video } else { FileKind::Array }
    }

    fn video(self) -> Option<Space> {
        self.space.filter(|space| space.is_subsampled())
    }

    /// Whether a code that takes `wanted` would misread these frames.
    pub(crate) fn contradicts(self, wanted: Self) -> bool {
        self.video() != wanted.video() || self.is_in_another_order(wanted)
    }

    pub(crate) fn check_against(self, wanted: Self) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.contradicts(wanted),
            "the frames are {self}, but the code takes {wanted}"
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

    /// The planes, stacked as OpenCV has them if they can be.
    pub(crate) fn images(self, size: (usize, usize)) -> Vec<Desc> {
        let header = self.pixels.header(size);
        [vec![header.desc], header.chroma].concat()
    }
}

impl FromStr for RawFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let pixels: PixelFormat = name.parse()?;
        Ok(Self { pixels, space: Channels::from_file(pixels.channels, pixels.depth).space })
    }
}

impl fmt::Display for RawFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.space {
            Some(space) if self.pixels.depth == Depth::U8 => {
                f.write_str(&format!("{space:?}").to_uppercase())
            }
            _ => self.pixels.fmt(f),
        }
    }
}
