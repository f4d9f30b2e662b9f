//! TIFF. `oxiarc-tiff` parses directories and decodes strips and tiles; what they mean is decided here.
//!
//! Its own `Decoder` is not used: that walks the pages in quadratic time, and takes a missing strip for zeros.

mod color;
mod file;
mod imagej;
mod ome;
mod page;
mod pyramid;
mod read;
mod samples;
mod series;
mod shaped;
mod volume;
mod write;

pub(super) use self::color::{CMYK_WARNING, cmyk_to_rgb};
pub(super) use self::file::TiffFile;
pub(super) use self::read::TiffDecoder;
pub(super) use self::write::TiffEncoder;
