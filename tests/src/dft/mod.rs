//! Transforms to try, and the judge of their results.

mod case;
mod reference;

pub use case::{Case, Placement, Type, relative_error};
