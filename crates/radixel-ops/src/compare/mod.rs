//! Comparing two images.

mod context;
mod launches;
mod metric;
#[cfg(feature = "native")]
mod native;
mod operation;
mod perceptual;
mod pixel_format;
mod pixelmatch;
mod ssim;
mod strip;
mod tally;

pub use metric::{BuiltIn, Kind};
#[cfg(feature = "native")]
pub use native::to_rgba;
pub use operation::Compare;
use operation::Comparison;
pub use pixel_format::{PixelFormat, Side, deeper, full_scale};
pub use strip::Strip;
use strip::widened;
pub use tally::Tally;

const NAME: &str = "diff";

/// SSIM and PSNR hold floats within ± this, so that their sums stay finite.
const FLOAT_LIMIT: f32 = 1e9;
