//! The `radixel` command, run as users run it.

mod batches;
mod devices;
mod dft;
mod files;
mod sandbox;
mod spectrum;
