//! Where the planes of a raw frame lie.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use radixel::{Desc, Layout};

use super::RawFormat;
use crate::console;

#[derive(clap::Args)]
#[command(next_help_heading = "Raw frames")]
pub(super) struct RawOptions {
    /// Read raw frames of this visible size
    #[arg(long, value_name = "WxH", value_parser = parse_size, conflicts_with = "stack")]
    size: Option<(usize, usize)>,
    /// What they hold, such as nv12, p010, rgb24, gray16, cf32 or f32x3
    #[arg(long, requires = "size")]
    format: Option<RawFormat>,
    /// From one row to the next. Planar chroma has half of it
    #[arg(long, value_name = "BYTES", requires = "size")]
    stride: Option<usize>,
    /// From the start of a 4:2:0 frame to its chroma
    #[arg(long, value_name = "BYTES", requires = "size")]
    plane_offset: Option<usize>,
    /// From one frame to the next, if padding follows the last row
    #[arg(long, value_name = "BYTES", requires = "size")]
    frame_bytes: Option<usize>,
}

#[derive(Clone)]
pub(super) struct RawLayout {
    pub(super) format: RawFormat,
    /// Each plane, and the bytes between its rows.
    planes: Vec<(Desc, usize)>,
    /// Where the planes after the first start.
    chroma_offset: usize,
    pub(super) frame_bytes: usize,
    /// What `frame_bytes` would be, if chroma had padding rows as luma does.
    padded_frame_bytes: usize,
    /// Whether `frame_bytes` may yet turn out to be that.
    is_in_doubt: bool,
}

pub(crate) fn parse_size(text: &str) -> Result<(usize, usize)> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.context("a size looks like 1920x1080")
}

impl RawOptions {
    pub(super) fn settle(&self, implied: Option<RawFormat>) -> Result<Option<RawLayout>> {
        let Some(size) = self.size else { return Ok(None) };
        let format =
            self.format.or(implied).context("raw frames need --format, such as gray or rgb24")?;
        implied.map_or(Ok(()), |implied| format.check_against(implied))?;
        let descs = format.planes(size);
        descs[0].validate().context("--size")?;
        let (luma, chroma_planes) = (descs[0], descs.len() - 1);
        let is_422 = format.video().is_some() && chroma_planes == 0;
        ensure!(!is_422 || size.0 % 2 == 0, "{format} needs an even width, not {}", size.0);
        let at_least = |flag: &str, given: Option<usize>, least: usize, what: &str| {
            let bytes = given.unwrap_or(least);
            ensure!(bytes >= least, "{flag} is {bytes}, but {what} takes {least} bytes");
            Ok(bytes)
        };
        let stride = at_least("--stride", self.stride, luma.row_bytes(), "a row")?;
        let pitch = |desc: &Desc| stride.div_ceil(chroma_planes).max(desc.row_bytes());
        let chroma = descs[1..].iter().map(|desc| (*desc, pitch(desc)));
        let planes: Vec<_> = [(luma, stride)].into_iter().chain(chroma).collect();

        ensure!(
            self.plane_offset.is_none() || chroma_planes > 0,
            "--plane-offset is for 4:2:0, and {format} has one plane"
        );
        let luma_bytes = stride.saturating_mul(luma.height);
        let chroma_offset = at_least("--plane-offset", self.plane_offset, luma_bytes, "luma")?;
        let bytes_with = |luma_rows: usize| {
            let chroma =
                planes[1..].iter().map(|(_, pitch)| pitch.saturating_mul(luma_rows.div_ceil(2)));
            chroma.fold(chroma_offset, usize::saturating_add)
        };
        let frame_bytes =
            at_least("--frame-bytes", self.frame_bytes, bytes_with(luma.height), "a frame")?;
        ensure!(isize::try_from(frame_bytes).is_ok(), "such a frame is too large to address");
        let padded_frame_bytes = bytes_with(chroma_offset / stride);
        let is_in_doubt = self.frame_bytes.is_none() && padded_frame_bytes != frame_bytes;
        Ok(Some(RawLayout {
            format,
            planes,
            chroma_offset,
            frame_bytes,
            padded_frame_bytes,
            is_in_doubt,
        }))
    }
}

impl RawLayout {
    /// Decoders differ in whether they pad chroma with rows as they do luma. A file's length may tell.
    pub(super) fn for_input(&self, len: Option<u64>) -> Result<Self> {
        let (tight, padded) = (self.frame_bytes, self.padded_frame_bytes);
        let fits = |bytes: usize| len.map(|len| len.is_multiple_of(bytes as u64));
        let choice = format!("--frame-bytes {tight}, or {padded} if chroma has padding rows too");
        let frame_bytes = match (fits(tight), fits(padded)) {
            _ if !self.is_in_doubt => tight,
            (Some(true), Some(true)) => bail!("its length fits two layouts: give {choice}"),
            (_, Some(true)) => padded,
            (None, _) => {
                console::notice(&format!("chroma is taken to have no padding rows; give {choice}"));
                tight
            }
            _ => tight,
        };
        Ok(Self { frame_bytes, ..self.clone() })
    }

    pub(super) fn planes(&self) -> impl Iterator<Item = (Desc, Layout)> {
        let (chroma, pitch) = self.planes[self.planes.len() - 1];
        let tight = chroma.height * pitch;
        let padded = (self.padded_frame_bytes - self.chroma_offset) / 2;
        // The second of two chroma planes follows the first's padding rows, if there is room for them.
        let has_room = padded + tight <= self.frame_bytes - self.chroma_offset;
        let offsets =
            [0, self.chroma_offset, self.chroma_offset + if has_room { padded } else { tight }];
        let placed =
            |(&(desc, pitch), offset)| (desc, Layout::strided(desc, pitch).with_offset(offset));
        self.planes.iter().zip(offsets).map(placed)
    }

    /// What a frame is read into.
    pub(super) fn images(&self) -> Vec<Desc> {
        let Desc { width, height, .. } = self.planes[0].0;
        self.format.images((width, height))
    }
}

impl fmt::Display for RawLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Desc { width, height, .. }, format) = (self.planes[0].0, self.format);
        write!(f, "a {width}x{height} {format} frame is {} bytes", self.frame_bytes)
    }
}
