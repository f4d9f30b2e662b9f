//! One module for each command.

pub(crate) mod color;
pub(crate) mod devices;
pub(crate) mod dft;
pub(crate) mod spectrum;
