//! The operations in Rust, for hosts without OpenCL.

mod bordered;
mod compare;
mod convert;
mod convolve;
mod cvt_color;
mod dct;
mod dft;
mod filter;
mod gather;
mod per_pixel;
mod phase_correlate;
mod pool;
mod raw_image;
mod roots;
mod sequence;
mod simd;
mod spans;
mod spectrum;
mod sums;
mod transpose;
mod work;
mod workers;

pub(crate) use compare::to_rgba;
use radixel_codegen::Operation as Node;
use radixel_codegen::spectrum::Polar;
pub(crate) use raw_image::RawImage;

use crate::{Desc, Error, Graph};

/// An operation compiled for inputs of fixed descriptions.
pub(crate) trait Operation: Send + Sync {
    /// Whether an only output may be the very same image as an only input.
    fn runs_in_place(&self) -> bool {
        false
    }

    /// The memory that it keeps, where that does not follow from the size of its output.
    fn workspace_bytes(&self) -> usize {
        0
    }

    /// # Safety
    /// 1. The images have the descriptions that the operation was compiled for.
    /// 2. The outputs are writable, and nothing else uses their pixels until this returns, except
    ///    as [`Self::runs_in_place`] allows.
    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error>;
}

/// `inputs` must have passed [`Graph::outputs`].
pub(crate) fn compile(graph: &Graph, inputs: &[Desc]) -> Result<Box<dyn Operation>, Error> {
    match graph.operation() {
        Node::ColumnSum(op) => sums::compile(op.resolve(inputs[0])?),
        Node::Compare(op) => compare::compile(op.resolve(inputs)?),
        Node::Convert(op) => convert::compile(op.resolve(inputs[0])?),
        Node::Convolve(op) => convolve::compile(&op.resolve(inputs)?),
        Node::CvtColor(op) => cvt_color::compile(op.resolve(inputs)?),
        Node::Dct(op) => dct::compile(&op.resolve(inputs[0])?),
        Node::Dft(op) => dft::compile(op.resolve(inputs[0])?),
        Node::DivSpectrums(op) => spectrum::product(op.resolve(inputs)?),
        Node::FftShift(op) => spectrum::shift(op.resolve(inputs[0])?, inputs[0]),
        Node::Filter(op) => filter::compile(op.resolve(inputs)?),
        Node::Integral(op) => sums::compile(op.resolve(inputs[0])?),
        Node::Magnitude(_) => spectrum::polar(Polar::Magnitude, inputs[0]),
        Node::MulSpectrums(op) => spectrum::product(op.resolve(inputs)?),
        Node::Phase(_) => spectrum::polar(Polar::Phase, inputs[0]),
        Node::PhaseCorrelate(op) => phase_correlate::compile(&op.resolve(inputs)?),
        Node::Transpose(_) => transpose::compile(inputs[0]),
    }
}
