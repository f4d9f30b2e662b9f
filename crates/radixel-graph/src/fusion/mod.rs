//! Running several nodes in one kernel.
//!
//! An operation on pixels is a [`Step`]. Steps form [`Group`]s, by themselves or around a larger
//! operation that has [`FusionPoints`] for them, and a [`Chain`] writes a group's source. Each step still
//! rounds to its own depth, so fusing changes no result.

mod chain;
mod contexts;
mod ends;
mod groups;
mod scope;
mod step;

pub(crate) use chain::Chain;
pub use contexts::Pixel;
pub use ends::{Fused, Fusing};
pub(crate) use groups::{Group, Nodes};
pub(crate) use step::Edge;
pub use step::{Parameter, Reads, Step, needs_f64, work_constant, work_scalar, work_type};

/// Where a larger operation's kernels can call steps in place of reaching memory.
#[derive(Clone, Copy, Default)]
pub struct FusionPoints {
    /// How many of its inputs, from the first.
    pub loads: usize,
    /// Whether its output too.
    pub stores: bool,
}
