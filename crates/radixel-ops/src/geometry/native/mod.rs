//! Moving and resampling pixels on the processor.

pub(super) mod remap;
pub(super) mod resize;
