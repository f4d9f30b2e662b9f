//! One module for each command, or for a few small ones that belong together.

pub(crate) mod bins;
pub(crate) mod color;
pub(crate) mod convolve;
pub(crate) mod dct;
pub(crate) mod devices;
pub(crate) mod dft;
pub(crate) mod diff;
pub(crate) mod filter;
pub(crate) mod gen_kernels;
pub(crate) mod geometry;
pub(crate) mod info;
pub(crate) mod pad;
pub(crate) mod planes;
pub(crate) mod register;
pub(crate) mod run;
pub(crate) mod skpdiff;
pub(crate) mod spectrum;
pub(crate) mod sums;
pub(crate) mod transpose;
pub(crate) mod tune;
pub(crate) mod values;
