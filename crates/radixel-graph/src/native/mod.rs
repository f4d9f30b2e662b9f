//! Running graphs on the processor, and the parts that an operation makes its [`Routine`] from.

mod compile;
mod error;
mod gather;
mod groups;
mod memory;
mod per_pixel;
mod pool;
mod raw_image;
mod routine;
mod sequence;
mod simd;
mod spans;
mod strips;
mod tiles;
mod work;
mod workers;

pub use compile::compile;
pub use error::Error;
pub use gather::{RowSegment, by_pixels, by_segments};
pub use memory::{Aligned, Few, zeroed};
pub use per_pixel::{PerPixel, PixelFunction, copy};
pub use pool::Pool;
pub use raw_image::RawImage;
pub use routine::{Compilation, Routine};
pub use sequence::{Place, Steps};
pub use simd::{nearest, prefetch, vectorised};
pub use spans::Span;
pub use tiles::{Tile, TileFunction, Tiling, by_tiles};
pub use work::{WorkType, load_values, store_values};
pub use workers::{Workers, threads};
