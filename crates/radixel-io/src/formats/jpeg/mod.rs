//! JPEG, with libjpeg-turbo's values.

mod markers;
mod read;
mod write;

pub(super) use self::read::JpegDecoder;
pub(super) use self::write::write;
