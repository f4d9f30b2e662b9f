//! The `radixel` command, run as users run it.

mod batches;
mod channels;
mod color;
mod convolve;
mod devices;
mod dft;
mod diff;
mod diff_files;
mod diff_folders;
mod diff_report;
mod drivers;
mod files;
mod filter;
mod gen_kernels;
mod interruptions;
mod pictures;
mod raw;
mod run;
mod sandbox;
mod skpdiff;
mod spectrum;
mod sums;
mod tune;
