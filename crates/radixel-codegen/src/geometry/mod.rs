//! Operations that move pixels, or change their number.

mod remap;
mod resize;

pub use remap::{Crop, Flip, Remapping};
pub use resize::{Interpolation, Method, Resize, Resizing, Span};
