//! What an image's channels mean to a comparison.

use radixel_graph::Error;
use radixel_plan::{Depth, Desc};
use serde::Serialize;

/// How an image's values make red, green, blue and alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PixelFormat {
    /// One to four channels are grey, grey with alpha, RGB and RGBA, in u8, u16 or f32.
    #[default]
    Plain,
    /// The one channel is the alpha of black, as in Skia's A8.
    Alpha,
    /// Five bits of red, six of green and five of blue, from the top of one u16 or of two
    /// little-endian bytes.
    Rgb565,
}

/// One image of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    /// RGB565 is described as two bytes.
    pub desc: Desc,
    /// What its channels mean.
    pub format: PixelFormat,
}

impl Side {
    /// Checks that `desc` suits `format`.
    pub fn new(desc: Desc, format: PixelFormat) -> Result<Self, Error> {
        desc.validate().map_err(|problem| Error::Shape { operation: super::NAME, problem })?;
        let needs = match (format, desc.depth, desc.channels) {
            _ if desc.batch != 1 => "one frame",
            (PixelFormat::Rgb565, Depth::U8, 2) | (PixelFormat::Rgb565, Depth::U16, 1) => {
                return Ok(Self { desc: desc.with_depth(Depth::U8).with_channels(2), format });
            }
            (PixelFormat::Rgb565, ..) => "u16 or u8x2 for RGB565",
            (PixelFormat::Alpha, _, 2..) => "one channel for alpha",
            (_, Depth::U8 | Depth::U16 | Depth::F32, _) => return Ok(Self { desc, format }),
            _ => "u8, u16 or f32 values",
        };
        Err(Error::Input { operation: super::NAME, got: desc, needs: needs.into() })
    }

    pub(crate) fn has_colour(self) -> bool {
        self.format == PixelFormat::Rgb565 || self.desc.channels >= 3
    }

    pub(crate) fn has_alpha(self) -> bool {
        match self.format {
            PixelFormat::Plain => matches!(self.desc.channels, 2 | 4),
            format => format == PixelFormat::Alpha,
        }
    }
}

/// The depth at which two images are compared.
pub fn deeper(a: Depth, b: Depth) -> Depth {
    std::cmp::max_by_key(a, b, |depth| depth.bytes())
}

/// The value of white, and of an opaque alpha.
pub fn full_scale(depth: Depth) -> f32 {
    match depth {
        Depth::U8 => 255.0,
        Depth::U16 => 65535.0,
        _ => 1.0,
    }
}
