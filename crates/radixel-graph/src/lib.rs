//! Graphs of image operations: their checks, their fusion, and their plans or native runs.
//!
//! This crate names no operation. Each implements [`Operation`], with the parts in [`kernel`] for OpenCL and, under the
//! feature `native`, those in `native` for the processor. radixel's own are in `radixel-ops`.
//!
//! ```
//! use radixel_codegen::{Convert, Flip};
//! use radixel_graph::Graph;
//! use radixel_plan::{Depth, Desc, Target};
//!
//! let graph = Graph::from(Flip::vertical()).then(Convert::to(Depth::F32));
//! let explanation = graph.explain(&[Desc::new(640, 480, 3, Depth::U8)], &Target::portable())?;
//! assert_eq!(explanation.launches(), 1);
//! # Ok::<(), radixel_graph::Error>(())
//! ```

mod access;
mod copy;
mod error;
mod fusion;
mod graph;
mod kernel_spec;
mod lifetimes;
mod lowering;
#[cfg(feature = "native")]
pub mod native;
mod number;
mod operation;
mod per_pixel;
mod plan_builder;
mod render;
mod trial;

pub use access::Access;
pub use error::Error;
pub use graph::{Explanation, Flat, Graph, GraphBuilder, GraphValue, Node, Package, Segment};
pub use number::{Number, PerChannel};
pub use operation::{BackEnd, Operation, exactly};
pub use trial::{Tolerance, TrialInput};

/// What an [`Operation`] makes its OpenCL from: a [`Step`](kernel::Step) that fuses, or kernels of its own.
pub mod kernel {
    pub use crate::fusion::{
        Fused, Fusing, FusionPoints, Parameter, Pixel, Reads, Step, needs_f64, work_constant,
        work_scalar, work_type,
    };
    pub use crate::kernel_spec::{Kernel, KernelSpec};
    pub use crate::lowering::{Lowering, Schedules};
    pub use crate::per_pixel::{Operands, Plane, Rows, Sample};
    pub use crate::plan_builder::{
        Bound, PlanBuilder, arguments_of, image_arguments, int4, intern, real4, signed_int4,
    };
    pub use crate::render::{ValueType, render};
}
