//! Operations that move pixels, or change their number.

#[cfg(feature = "native")]
mod native;
mod remap;
mod resize;

use remap::Remapping;
pub use remap::{Crop, Flip};
pub use resize::{Interpolation, Resize};
use resize::{Method, Resizing, Span};
