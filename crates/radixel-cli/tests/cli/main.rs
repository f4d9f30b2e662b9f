//! The `radixel` command, run as users run it.

mod batches;
mod color;
mod devices;
mod dft;
mod files;
mod raw;
mod sandbox;
mod spectrum;
