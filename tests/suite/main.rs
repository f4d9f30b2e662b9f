//! The conformance suite. `docs/testing.md` says how to run it.

mod allocation;
mod convert;
mod cvt_color;
mod dft_cases;
mod dft_matrix;
mod dft_opencv;
mod dft_schedules;
mod errors;
mod oclgrind;
mod runtime;
