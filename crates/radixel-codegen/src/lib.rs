//! Turns operations into OpenCL [`Plan`]s. It needs no driver and no device.
//!
//! | type | is |
//! |---|---|
//! | [`CvtColor`], [`Dft`], [`Convolve`], [`Filter`] and the rest | operations: plain values that say what to compute |
//! | [`Graph`] | what gets planned; every operation converts into one |
//! | [`Custom`], [`Package`] | your own operations, and other implementations of any |
//! | [`export`] | plans as Rust or C, for a program to embed |
//! | [`Tuning`] | schedules that were measured on a device |
//!
//! ```
//! use radixel_codegen::{Depth, Desc, Dft, Graph, Target};
//!
//! let image = Desc::new(1920, 1080, 1, Depth::F32);
//! let plan = Graph::from(Dft::forward()).plan(&[image], &Target::portable())?;
//! for (name, source) in plan.sources() {
//!     println!("// {name}.cl\n{source}");
//! }
//! # assert_eq!(plan.sources().count(), 2);
//! # Ok::<(), radixel_codegen::Error>(())
//! ```
//!
//! Hidden items serve radixel's own crates, and may change in any release.

#[doc(hidden)]
pub mod arithmetic;
#[doc(hidden)]
pub mod channels;
#[doc(hidden)]
pub mod compare;
#[doc(hidden)]
pub mod convert;
#[doc(hidden)]
pub mod convolve;
#[doc(hidden)]
pub mod custom;
#[doc(hidden)]
pub mod cvt_color;
#[doc(hidden)]
pub mod dct;
#[doc(hidden)]
pub mod dft;
mod draft;
mod error;
pub mod export;
#[doc(hidden)]
pub mod filter;
mod fusion;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod graph;
#[doc(hidden)]
pub mod lifetimes;
mod number;
#[doc(hidden)]
pub mod per_pixel;
#[doc(hidden)]
pub mod phase_correlate;
mod plan_builder;
mod render;
#[doc(hidden)]
pub mod spectrum;
#[doc(hidden)]
pub mod sums;
mod transpose;
mod tuning;

#[doc(inline)]
pub use arithmetic::{Arithmetic, Threshold};
#[doc(inline)]
pub use channels::{Merge, Planar, Split};
#[doc(inline)]
pub use compare::{BuiltIn, PixelFormat};
#[doc(inline)]
pub use convert::Convert;
#[doc(inline)]
pub use convolve::{Convolve, ConvolveMode};
#[doc(inline)]
pub use custom::{Custom, CustomKernel, KernelArgument, Pixels, PixelsMut};
#[doc(inline)]
pub use cvt_color::{ColorCode, ColorMatrix, ColorRange, CvtColor};
#[doc(inline)]
pub use dct::Dct;
#[doc(inline)]
pub use dft::{Dft, optimal_dft_size};
pub use error::Error;
#[doc(inline)]
pub use filter::{Border, Filter};
#[doc(inline)]
pub use geometry::{Crop, Flip, Interpolation, Resize};
#[doc(inline)]
pub use graph::{Explanation, Graph, GraphBuilder, GraphValue, Package};
pub use number::PerChannel;
#[doc(inline)]
pub use phase_correlate::{PhaseCorrelate, Window};
pub use radixel_plan::{Depth, Desc, Plan, PlanFile, Rect, Target};
#[doc(inline)]
pub use spectrum::{DivSpectrums, FftShift, Magnitude, MulSpectrums, Phase};
#[doc(inline)]
pub use sums::{ColumnSum, Integral};
pub use transpose::Transpose;
pub use tuning::Tuning;
