//! Where the planes of a raw frame lie.

use radixel_plan::{Desc, Layout};

use super::PixelFormat;
use crate::error::ensure;
use crate::{Error, Result};

/// The size and padding of raw frames. What is not given is packed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RawLayout {
    /// The visible width and height.
    pub size: (usize, usize),
    /// What the values are.
    pub format: PixelFormat,
    /// Bytes from one row to the next. Chroma in two planes has half of it.
    pub stride: Option<usize>,
    /// Bytes from the start of a 4:2:0 frame to its chroma.
    pub plane_offset: Option<usize>,
    /// Bytes from one frame to the next.
    pub frame_bytes: Option<usize>,
}

/// A [`RawLayout`] that has been checked against an input.
pub(super) struct Placement {
    pub(super) planes: Vec<(Desc, Layout)>,
    pub(super) frame_bytes: usize,
    pub(super) warning: Option<String>,
}

impl RawLayout {
    /// Without padding.
    pub fn new(size: (usize, usize), format: PixelFormat) -> Self {
        Self { size, format, stride: None, plane_offset: None, frame_bytes: None }
    }

    /// Fails if no input could have this layout.
    pub fn validate(&self) -> Result<()> {
        self.place(None).map(drop)
    }

    /// `len` is the input's, if it is known.
    pub(super) fn place(&self, len: Option<u64>) -> Result<Placement> {
        let (format, descs) = (self.format, self.format.planes(self.size));
        let (luma, chroma) = (descs[0], &descs[1..]);
        luma.validate().map_err(|error| wrong("size", error.to_string()))?;
        let is_422 = format.channels.color.is_subsampled() && chroma.is_empty();
        if is_422 && luma.width % 2 == 1 {
            return Err(wrong("size", format!("{format} needs an even width, not {}", luma.width)));
        }
        if self.plane_offset.is_some() && chroma.is_empty() {
            return Err(wrong("plane_offset", format!("{format} has one plane")));
        }
        let stride = at_least("stride", self.stride, luma.row_bytes(), "a row")?;
        let luma_bytes = stride.saturating_mul(luma.height);
        let chroma_offset = at_least("plane_offset", self.plane_offset, luma_bytes, "luma")?;
        let chroma_pitch =
            chroma.first().map_or(0, |desc| stride.div_ceil(chroma.len()).max(desc.row_bytes()));

        // Decoders differ in whether they pad chroma with rows as they do luma.
        let [tight_plane, padded_plane] = [luma.height, chroma_offset / stride]
            .map(|rows| chroma_pitch.saturating_mul(rows.div_ceil(2)));
        let [tight, padded] = [tight_plane, padded_plane]
            .map(|plane| chroma_offset.saturating_add(plane.saturating_mul(chroma.len())));
        let least = at_least("frame_bytes", self.frame_bytes, tight, "a frame")?;
        ensure!(
            isize::try_from(least.max(padded)).is_ok(),
            Unsupported,
            "such a frame is too large to address"
        );
        let fits = |bytes: usize| len.map(|len| len.is_multiple_of(bytes as u64));
        let choice =
            format!("a frame is {tight} bytes, or {padded} if chroma has padding rows too");
        let (frame_bytes, warning) = match (fits(tight), fits(padded)) {
            _ if self.frame_bytes.is_some() || tight == padded => (least, None),
            (Some(true), Some(true)) => {
                return Err(wrong("frame_bytes", format!("its length fits two layouts: {choice}")));
            }
            (_, Some(true)) => (padded, None),
            (None, _) => {
                (tight, Some(format!("chroma is taken to have no padding rows: {choice}")))
            }
            _ => (tight, None),
        };

        // The second of two chroma planes follows the first's padding rows, if there is room for them.
        let has_room = padded_plane + tight_plane <= frame_bytes - chroma_offset;
        let second_offset = chroma_offset + if has_room { padded_plane } else { tight_plane };
        let places = [(stride, 0), (chroma_pitch, chroma_offset), (chroma_pitch, second_offset)];
        let place =
            |(&desc, (pitch, offset))| (desc, Layout::strided(desc, pitch).with_offset(offset));
        Ok(Placement {
            planes: descs.iter().zip(places).map(place).collect(),
            frame_bytes,
            warning,
        })
    }
}

fn wrong(option: &'static str, problem: String) -> Error {
    Error::Option { problem, option }
}

fn at_least(option: &'static str, given: Option<usize>, least: usize, what: &str) -> Result<usize> {
    match given.unwrap_or(least) {
        bytes if bytes < least => {
            Err(wrong(option, format!("{what} takes {least} bytes, not {bytes}")))
        }
        bytes => Ok(bytes),
    }
}
