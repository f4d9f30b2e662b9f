//! Comparing two images.

mod context;
mod launches;
mod metric;
mod operation;
pub mod perceptual;
mod pixel_format;
pub mod pixelmatch;
pub mod ssim;
mod strip;
mod tally;

pub(crate) use launches::launch;
pub use metric::{BuiltIn, Kind};
pub use operation::{Compare, Comparison};
pub use pixel_format::{PixelFormat, Side, deeper, full_scale};
pub use strip::{Strip, widened};
pub use tally::Tally;

const NAME: &str = "diff";

/// SSIM and PSNR hold floats within ± this, so that their sums stay finite.
pub const FLOAT_LIMIT: f32 = 1e9;
