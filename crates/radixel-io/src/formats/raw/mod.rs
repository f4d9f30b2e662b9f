//! Frames with no header.

mod layout;
mod pixel_format;
mod read;

pub use self::layout::RawLayout;
pub use self::pixel_format::PixelFormat;
pub(super) use self::read::RawDecoder;
use super::{Encoder, Output, check_like_first};
use crate::{Frame, Header, Result};

/// Writes frames packed, plane after plane.
#[derive(Default)]
pub(super) struct RawEncoder {
    first: Option<Header>,
}

impl Encoder for RawEncoder {
    fn write(&mut self, output: &mut Output<'_>, frame: Frame, index: usize) -> Result<()> {
        check_like_first(&mut self.first, &frame.header, index)?;
        Ok(frame.planes().try_for_each(|(_, values)| output.stream.write_all(values.bytes()))?)
    }
}
