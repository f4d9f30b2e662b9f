//! What the conformance suite stands on: back ends, references and cases.

pub mod back_ends;
pub mod color;
pub mod dft;
pub mod diff;
pub mod filter;
pub mod graphs;
pub mod layouts;
mod operations;
pub mod pairwise;
pub mod plans;
pub mod recording;
pub mod spread;
pub mod values;
pub mod volume;
