//! Image and signal operations with OpenCV's results, on any OpenCL device or natively.
//!
//! | type | is |
//! |---|---|
//! | [`Context`] | where work runs: an OpenCL [`Device`], or the native back end |
//! | [`Desc`] | what an image is: size, channels, [`Depth`] and batch |
//! | [`Image`] | pixels that a context owns |
//! | [`View`], [`ViewMut`] | borrowed pixels, with any strides |
//! | [`CvtColor`], [`Dft`], [`Convolve`], [`Filter`] and the rest | operations: plain values that say what to compute |
//! | [`Graph`], [`GraphBuilder`] | several operations, to compile and fuse together |
//! | [`Custom`], [`Package`] | your own operations, and other implementations of any |
//! | [`Compiled`] | an operation or a graph made ready for inputs of one description |
//! | [`Stream`] | frames from the host through a compiled graph |
//! | [`Preprocess`], [`Cutout`] | pictures and boxes of any sizes as one batch for a neural network |
//! | [`geometry`] | the matrices that a [`Warp`] takes, from angles or from points |
//! | [`diff`] | comparing images with their baselines |
//!
//! The features `image` and `ndarray` add `TryFrom` between those crates' arrays and a [`View`].
//!
//! ```
//! use radixel::{Context, Depth, Desc, Dft};
//!
//! let cx = Context::auto();
//! let signal = cx.upload(&[1.0_f32, 2.0, 3.0, 4.0], Desc::new(4, 1, 1, Depth::F32))?;
//!
//! // In one line. The plan is cached in the context.
//! let spectrum = signal.dft(Dft::forward().half_spectrum())?;
//! assert_eq!(spectrum.download::<f32>()?, [10.0, 0.0, -2.0, 2.0, -2.0, 0.0]);
//!
//! // Or compile once, and run many times with no allocation.
//! let inverse = cx.compile(Dft::inverse().half_spectrum().scaled(), [spectrum.desc()])?;
//! let mut restored = cx.zeros(inverse.outputs()[0])?;
//! inverse.run([spectrum.view()], [restored.view_mut()])?;
//! assert_eq!(restored.download::<f32>()?, [1.0, 2.0, 3.0, 4.0]);
//! # Ok::<(), radixel::Error>(())
//! ```

mod compiled;
mod context;
mod copies;
mod cuda;
pub mod diff;
mod error;
mod fallback;
pub mod geometry;
mod image;
mod interop;
mod lists;
mod memory;
mod operations;
mod planner;
mod preprocess;
mod program;
mod recipe;
mod registration;
mod select;
mod self_check;
mod sharing;
mod stream;
mod tiled;
mod tuning;
mod tuning_store;
mod variable;
mod view;

pub use compiled::Compiled;
pub use context::Context;
pub use cuda::CudaImage;
pub use error::Error;
pub use half::f16;
pub use image::Image;
pub use lists::{Object, Spot};
pub use num_complex::Complex;
pub use preprocess::Cutout;
pub use radixel_graph::native::{set_threads, threads};
pub use radixel_graph::{
    Error as OperationError, Explanation, Graph, GraphBuilder, GraphValue, Halo, Package,
    PerChannel,
};
pub use radixel_ops::operations::*;
pub use radixel_plan::{
    Depth, Desc, Element, FileError, Layout, Plan, PlanFile, Rect, ShapeError, Target,
};
pub use radixel_runtime::{ContextOptions, Device, DeviceKind, Error as DeviceError, RawHandles};
pub use registration::Registration;
pub use stream::{Received, Stream};
pub use tiled::Tiled;
pub use tuning::TuningReport;
pub use variable::Variable;
pub use view::{View, ViewMut};

/// Locks `mutex`. No lock here guards state that a panic could leave half-changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct ReadmeExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/diff.md")]
struct DiffExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/convolve.md")]
struct ConvolveExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/volumes.md")]
struct VolumeExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/signals.md")]
struct SignalExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/geometry.md")]
struct GeometryExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/morphology.md")]
struct MorphologyExamples;

#[cfg(all(doctest, feature = "image"))]
#[doc = include_str!("../../../docs/objects.md")]
struct ObjectsExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/features.md")]
struct FeaturesExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/statistics.md")]
struct StatisticsExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/graphs.md")]
struct GraphExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/scale.md")]
struct ScaleExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct EmbeddingExamples;
