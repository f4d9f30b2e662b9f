//! What the conformance suite stands on: back ends, references and cases.

pub mod back_ends;
pub mod dft;
pub mod pairwise;
pub mod per_pixel;
