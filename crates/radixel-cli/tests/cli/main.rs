//! The `radixel` command, run as users run it.

mod batches;
mod color;
mod devices;
mod dft;
mod files;
mod filter;
mod raw;
mod sandbox;
mod spectrum;
mod sums;
