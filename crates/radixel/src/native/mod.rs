//! The operations in Rust, for hosts without OpenCL.

mod arithmetic;
mod bordered;
mod compare;
mod convert;
mod convolve;
mod custom;
mod cvt_color;
mod dct;
mod dft;
mod filter;
mod gather;
mod per_pixel;
mod phase_correlate;
mod pool;
mod raw_image;
mod rearrange;
mod resize;
mod roots;
mod sequence;
mod simd;
mod spans;
mod spectrum;
mod sums;
mod transpose;
mod work;
mod workers;

use std::collections::HashMap;

pub(crate) use compare::to_rgba;
use radixel_codegen::graph::{self, Flat, Node};
use radixel_codegen::spectrum::Polar;
pub(crate) use raw_image::RawImage;
pub(crate) use workers::threads;

use self::sequence::{Place, Steps};
use self::work::Work;
use crate::{Depth, Error, Explanation};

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

/// Fills `values` from as many of `depth`.
pub(crate) fn load_values(depth: Depth, bytes: &[u8], values: &mut [f64]) {
    f64::load(depth, bytes, values);
}

/// Rounds and saturates `values` to `depth`.
pub(crate) fn store_values(depth: Depth, values: &[f64], bytes: &mut [u8]) {
    f64::store(depth, values, bytes);
}

/// The nodes run one after another.
pub(crate) fn compile(
    flat: &Flat,
    explanation: &mut Explanation,
) -> Result<Box<dyn Operation>, Error> {
    flat.nodes.iter().for_each(|node| explanation.ran_natively(node));
    let compile = |node: &Node| compile_node(flat, node).map_err(|error| error.at(&node.path));
    if let [node] = &flat.nodes[..]
        && (&node.inputs, &node.outputs) == (&flat.inputs, &flat.outputs)
    {
        return compile(node);
    }
    let made = flat
        .nodes
        .iter()
        .enumerate()
        .flat_map(|(step, node)| node.outputs.iter().map(move |&image| (image, step)));
    let life = |(image, first): (usize, usize)| {
        let last = flat.nodes.iter().rposition(|node| node.inputs.contains(&image));
        (image, (flat.images[image], first..=last.unwrap_or(first)))
    };
    let (between, lives): (Vec<_>, Vec<_>) =
        made.filter(|(image, _)| !flat.outputs.contains(image)).map(life).unzip();
    let mut steps = Steps::default();
    let mut places: HashMap<_, _> = between.into_iter().zip(steps.shared_scratch(&lives)).collect();
    places.extend(flat.inputs.iter().copied().zip((0..).map(Place::Input)));
    places.extend(flat.outputs.iter().copied().zip((0..).map(Place::Output)));
    for node in &flat.nodes {
        let [inputs, outputs] = [&node.inputs, &node.outputs]
            .map(|images| images.iter().map(|image| places[image]).collect());
        steps.push_many(compile(node)?, inputs, outputs);
    }
    steps.finish()
}

fn compile_node(flat: &Flat, node: &Node) -> Result<Box<dyn Operation>, Error> {
    use graph::Operation::*;
    let (inputs, output) = (&flat.descs(&node.inputs), flat.images[node.outputs[0]]);
    match &node.operation {
        Arithmetic(op) => arithmetic::compile(op.resolve(inputs)?),
        Channel(op) => rearrange::channel(inputs[0], op.0),
        ColumnSum(op) => sums::compile(op.resolve(inputs[0])?),
        Compare(op) => compare::compile(op.resolve(inputs)?),
        Convert(op) => convert::compile(op.resolve(inputs[0])?),
        Convolve(op) => convolve::compile(&op.resolve(inputs)?),
        Crop(op) => rearrange::remap(op.resolve(inputs[0])?),
        Custom(op) => custom::compile(op, &node.path),
        CvtColor(op) => cvt_color::compile(op.resolve(inputs)?),
        Dct(op) => dct::compile(&op.resolve(inputs[0])?),
        Dft(op) => dft::compile(op.resolve(inputs[0])?),
        DivSpectrums(op) => spectrum::product(op.resolve(inputs)?),
        FftShift(op) => spectrum::shift(op.resolve(inputs[0])?, inputs[0]),
        Filter(op) => filter::compile(op.resolve(inputs)?),
        Flip(op) => rearrange::remap(op.resolve(inputs[0])?),
        Integral(op) => sums::compile(op.resolve(inputs[0])?),
        Magnitude(_) => spectrum::polar(Polar::Magnitude, inputs[0]),
        Merge(_) => rearrange::merge(inputs.clone(), output),
        MulSpectrums(op) => spectrum::product(op.resolve(inputs)?),
        Phase(_) => spectrum::polar(Polar::Phase, inputs[0]),
        PhaseCorrelate(op) => phase_correlate::compile(&op.resolve(inputs)?),
        Planar(_) => rearrange::planar(inputs[0], output),
        Resize(op) => resize::compile(op.resolve(inputs[0])?),
        Split(_) => unreachable!("a flat graph has its channels"),
        Threshold(op) => arithmetic::compile(op.resolve(inputs)?),
        Transpose(_) => transpose::compile(inputs[0]),
    }
}
