//! radixel's operations, one folder each: the value and its checks, its kernels and its native code.
//!
//! Programs get them through `radixel`, and build scripts through `radixel-codegen`. The feature `native` adds
//! their code for the processor.
//!
//! ```
//! use radixel_graph::Graph;
//! use radixel_ops::operations::{ColorCode, Filter};
//! use radixel_plan::{Depth, Desc, Target};
//!
//! let edges = Graph::from(ColorCode::Rgb2Gray).then(Filter::sobel(1, 0, 3));
//! let plan = edges.plan(&[Desc::new(640, 480, 3, Depth::U8)], &Target::portable())?;
//! assert_eq!(plan.launches.len(), 1);
//! # Ok::<(), radixel_graph::Error>(())
//! ```
#![cfg_attr(
    not(feature = "native"),
    allow(
        dead_code,
        unused_imports,
        reason = "the kernels share their definitions with the native code"
    )
)]

mod adaptive_threshold;
mod arithmetic;
mod banded;
mod bilateral;
mod bitwise;
mod blend;
mod border;
mod canny;
mod channels;
pub mod compare;
mod compound;
mod concat;
mod convert;
mod convolve;
mod corners;
mod custom;
pub mod cvt_color;
mod dct;
pub mod dft;
mod distance;
pub mod filter;
mod geometry;
mod histogram;
mod in_range;
mod keys;
mod lut;
mod mask;
mod match_template;
mod math;
mod median;
mod moments;
mod morphology;
mod non_zero;
mod normalize;
mod nvidia;
mod pad;
mod phase_correlate;
mod pointwise;
pub mod preprocess;
mod projection;
mod rank;
mod real_table;
mod reduce;
mod regions;
mod resample;
mod richardson_lucy;
mod rotate;
mod select;
#[cfg(feature = "native")]
mod simd;
mod spectrum;
mod stft;
mod strided;
mod sums;
mod transform;
mod transpose;
mod volume_filter;
mod warp;

/// The operations and the types of their options. `radixel` and `radixel-codegen` export all of these.
pub mod operations {
    pub use crate::adaptive_threshold::AdaptiveThreshold;
    pub use crate::arithmetic::{Arithmetic, Threshold};
    pub use crate::bilateral::Bilateral;
    pub use crate::bitwise::Bitwise;
    pub use crate::blend::{AddWeighted, Blend};
    pub use crate::border::Border;
    pub use crate::canny::Canny;
    pub use crate::channels::{Interleave, Merge, MixChannels, Planar, Split};
    pub use crate::concat::Concat;
    pub use crate::convert::Convert;
    pub use crate::convolve::{Convolve, ConvolveMode};
    pub use crate::corners::{CornerResponse, Peaks};
    pub use crate::custom::{Custom, CustomKernel, KernelArgument, Pixels, PixelsMut};
    pub use crate::cvt_color::{ColorCode, ColorMatrix, ColorRange, CvtColor};
    pub use crate::dct::{Dct, Dst};
    pub use crate::dft::{Dft, Tuning, optimal_dft_size};
    pub use crate::distance::Distance;
    pub use crate::filter::Filter;
    pub use crate::geometry::{Crop, Flip};
    pub use crate::histogram::{
        AutoLevel, BackProject, Bins, Clahe, CompareHist, Equalize, Histogram, Percentiles,
    };
    pub use crate::in_range::InRange;
    pub use crate::lut::{ColorMap, Lut};
    pub use crate::match_template::MatchTemplate;
    pub use crate::math::{CartToPolar, Math, PolarToCart};
    pub use crate::median::Median;
    pub use crate::moments::Moments;
    pub use crate::morphology::{Morphology, StructuringElement};
    pub use crate::non_zero::NonZero;
    pub use crate::normalize::Normalize;
    pub use crate::pad::Pad;
    pub use crate::phase_correlate::{PhaseCorrelate, Window};
    pub use crate::preprocess::{Fit, Placement, Preprocess};
    pub use crate::projection::Project;
    pub use crate::reduce::{Norm, Reduce};
    pub use crate::regions::{Connectivity, FillHoles, Label, MeasureLabels, RemoveSmall};
    pub use crate::resample::{Interpolation, Pyramid, Resize};
    pub use crate::richardson_lucy::RichardsonLucy;
    pub use crate::rotate::Rotate;
    pub use crate::select::Select;
    pub use crate::spectrum::{DivSpectrums, FftShift, Magnitude, MulSpectrums, Phase, Spectrum};
    pub use crate::stft::{Istft, Mel, SignalWindow, Spectrogram, Stft};
    pub use crate::strided::Strided;
    pub use crate::sums::{ColumnSum, Integral};
    pub use crate::transform::Transform;
    pub use crate::transpose::Transpose;
    pub use crate::volume_filter::VolumeFilter;
    pub use crate::warp::{Remap, Undistort, Warp, WarpPolar};
}
