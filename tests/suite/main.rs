//! The conformance suite. `docs/testing.md` says how to run it.

mod allocation;
mod color_cases;
mod color_formulas;
mod color_opencv;
mod color_video;
mod convert;
mod convolve;
mod dft_cases;
mod dft_lengths;
mod dft_matrix;
mod dft_opencv;
mod dft_schedules;
mod diff_cases;
mod diff_metrics;
mod diff_queue;
mod errors;
mod filter_cases;
mod filter_matrix;
mod filter_opencv;
mod oclgrind;
mod phase_correlate;
mod runtime;
mod spectra;
mod spectra_peers;
mod sums;
mod transpose;
