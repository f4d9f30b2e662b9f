//! The parts that an operation makes its [`Routine`] for the processor from.

mod error;
mod gather;
mod memory;
mod per_pixel;
mod pool;
mod resliced;
mod routine;
mod sequence;
mod simd;
mod spans;
pub(crate) mod strips;
mod threads;
mod tiles;
mod work;
mod workers;

pub use crate::raw_image::{RawImage, prefetch};
pub use error::Error;
pub use gather::{RowSegment, by_pixels, by_segments};
pub use memory::{Aligned, Few, zeroed};
pub use per_pixel::{PerPixel, PixelFunction, copy};
pub use pool::Pool;
pub use resliced::resliced;
pub use routine::{Compilation, Routine};
pub use sequence::{Place, SequenceBuilder};
pub use simd::{nearest, vectorised};
pub use spans::Span;
pub use threads::{in_pool, set_threads, threads};
pub use tiles::{Tile, TileFunction, Tiling, by_tiles};
pub use work::{WorkType, load_values, store_values};
pub use workers::Workers;
