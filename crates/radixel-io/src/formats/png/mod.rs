//! PNG, whole or in rows.

mod chunks;
mod read;
mod rows;
mod write;

pub(super) use self::read::PngDecoder;
pub use self::rows::PngRows;
pub(super) use self::write::write;
pub use self::write::{RowColors, write_png_rows};
