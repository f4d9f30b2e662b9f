//! Reads and writes pictures, stacks, arrays and raw video, with what their channels mean and their metadata.
//!
//! ```
//! use radixel_io::{Color, Depth, Desc, Format, Frame, Reader, Resolution, Writer};
//!
//! let mut frame = Frame::new(Desc::new(2, 1, 1, Depth::U16), vec![7_u16, 60_000])?;
//! frame.header.metadata.resolution = Resolution::new(300.0, 300.0, Some("inch"));
//!
//! let mut writer = Writer::in_memory(Format::Tiff)?; // or Writer::create("stack.tif")
//! writer.write(frame.clone())?;
//! writer.write(frame)?;
//! let bytes = writer.finish()?.into_inner();
//!
//! let reader = Reader::from_bytes(&bytes)?; // or Reader::open("stack.tif")
//! assert_eq!(reader.frame_count(), Some(2));
//! for frame in reader {
//!     let frame = frame?;
//!     assert_eq!(frame.header.channels.color, Color::Gray);
//!     assert_eq!(frame.header.metadata.resolution.unwrap().x, 300.0);
//!     assert_eq!(frame.values.as_slice::<u16>(), Some(&[7, 60_000][..]));
//! }
//! # Ok::<(), radixel_io::Error>(())
//! ```
//!
//! An input's format is told by its content. Frames come one at a time, upright, with the values that libtiff,
//! Pillow and OpenCV give. Whatever is left out or changed on the way is named in [`Header::warnings`], or by
//! [`Writer::write`]. `docs/files.md` in radixel's repository has the rules of each format.

mod appearance;
mod channels;
mod error;
mod format;
mod formats;
mod frame;
pub mod fs;
mod input;
mod metadata;
mod orientation;
mod profile;
mod reader;
mod stack;
mod values;
mod writer;

pub use half::f16;
pub use radixel_plan::{Depth, Desc};

pub use self::channels::{Alpha, Channels, Color, full_scale};
pub use self::error::{Error, Result};
pub use self::format::Format;
pub use self::formats::WriteOptions;
#[doc(hidden)]
pub use self::formats::png::{PngRows, RowColors, write_png_rows};
pub use self::formats::raw::{PixelFormat, RawLayout};
pub use self::frame::{ArrayAxes, Frame, Header};
pub use self::metadata::{FrameRate, Metadata, Resolution, Sampling, Video};
pub use self::profile::{ColorProfile, ProfileDifference};
pub use self::reader::{ArrayShape, ReadOptions, Reader};
pub use self::stack::{Convention, Quantity, Stack};
pub use self::values::Values;
pub use self::writer::Writer;
