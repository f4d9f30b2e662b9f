//! Every kind of node, and where each kind's rules are.

use radixel_plan::Desc;

use super::{BackEnd, Body, Graph};
use crate::channels::Channel;
use crate::compare::{self, BuiltIn, Compare};
use crate::cvt_color::Method;
use crate::dft::Launcher;
use crate::fusion::{Openings, Step};
use crate::spectrum::Polar;
use crate::{
    Arithmetic, ColorCode, ColumnSum, Convert, Convolve, Crop, Custom, CvtColor, Dct, Dft,
    DivSpectrums, Error, FftShift, Filter, Flip, Integral, Magnitude, Merge, MulSpectrums, Phase,
    PhaseCorrelate, Planar, Resize, Split, Threshold, Transpose, convolve, cvt_color, filter, sums,
    transpose,
};

macro_rules! operations {
    ($($(#[$attribute:meta])* $kind:ident: $name:literal,)*) => {
        #[doc(hidden)]
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Operation {
            $($kind($kind),)*
        }

        impl Operation {
            fn kind(&self) -> &'static str {
                match self {
                    $(Self::$kind(_) => $name,)*
                }
            }
        }

        $($(#[$attribute])* impl From<$kind> for Graph {
            fn from(operation: $kind) -> Self {
                Self(Body::Single(Operation::$kind(operation)))
            }
        })*
    };
}

operations! {
    Arithmetic: "arithmetic",
    #[doc(hidden)]
    Channel: "split",
    ColumnSum: "column_sum",
    #[doc(hidden)]
    Compare: "diff",
    Convert: "convert",
    Convolve: "convolve",
    Crop: "crop",
    Custom: "custom",
    CvtColor: "cvt_color",
    Dct: "dct",
    Dft: "dft",
    DivSpectrums: "div_spectrums",
    FftShift: "fftshift",
    Filter: "filter",
    Flip: "flip",
    Integral: "integral",
    Magnitude: "magnitude",
    Merge: "merge",
    MulSpectrums: "mul_spectrums",
    Phase: "phase",
    PhaseCorrelate: "phase_correlate",
    Planar: "planar",
    Resize: "resize",
    Split: "split",
    Threshold: "threshold",
    Transpose: "transpose",
}

impl From<ColorCode> for Graph {
    fn from(code: ColorCode) -> Self {
        CvtColor::new(code).into()
    }
}

/// A node that compares two images. `Measurement::read` says what its output holds.
impl From<BuiltIn> for Graph {
    fn from(metric: BuiltIn) -> Self {
        Compare::new(metric).into()
    }
}

impl Operation {
    pub fn name(&self) -> &str {
        match self {
            Self::Arithmetic(op) => op.name(),
            Self::Custom(op) => op.name(),
            _ => self.kind(),
        }
    }

    pub fn runs_on(&self, back_end: BackEnd) -> bool {
        if let Self::Custom(op) = self { op.runs_on(back_end) } else { true }
    }

    fn only(&self, inputs: &[Desc]) -> Result<Desc, Error> {
        exactly(self.kind(), inputs).map(|[input]| input)
    }

    pub(super) fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let only = self.only(inputs);
        Ok(vec![match self {
            Self::Arithmetic(op) => op.resolve(inputs)?.output,
            Self::Channel(_) => only?.with_channels(1),
            Self::ColumnSum(op) => op.output(only?)?,
            Self::Compare(op) => return Ok(op.resolve(inputs)?.outputs()),
            Self::Convert(op) => op.output(only?)?,
            Self::Convolve(op) => op.resolve(inputs)?.result(),
            Self::Crop(op) => op.resolve(only?)?.output,
            Self::Custom(op) => return op.outputs(inputs),
            Self::CvtColor(op) => return op.outputs(inputs),
            Self::Dct(op) => op.output(only?)?,
            Self::Dft(op) => op.output(only?)?,
            Self::DivSpectrums(op) => op.resolve(inputs)?.inputs[0],
            Self::FftShift(op) => op.output(only?)?,
            Self::Filter(op) => op.resolve(inputs)?.output,
            Self::Flip(op) => op.resolve(only?)?.output,
            Self::Integral(op) => op.output(only?)?,
            Self::Magnitude(op) => op.output(only?)?,
            Self::Merge(op) => op.output(inputs)?,
            Self::MulSpectrums(op) => op.resolve(inputs)?.inputs[0],
            Self::Phase(op) => op.output(only?)?,
            Self::PhaseCorrelate(op) => op.resolve(inputs)?.output,
            Self::Planar(op) => op.output(only?)?,
            Self::Resize(op) => op.output(only?)?,
            Self::Split(op) => return op.outputs(only?),
            Self::Threshold(op) => op.resolve(inputs)?.output,
            Self::Transpose(op) => op.output(only?)?,
        }])
    }

    // From here on the inputs have passed `outputs`.

    /// Whether its one output may be the very same image as its one input, on both back ends.
    pub fn runs_in_place(&self, inputs: &[Desc], outputs: &[Desc]) -> bool {
        let can = match self {
            Self::CvtColor(op) => {
                op.resolve(inputs).is_ok_and(|own| matches!(own.method, Method::EachPixel(_)))
            }
            Self::ColumnSum(_)
            | Self::Convert(_)
            | Self::Dct(_)
            | Self::Dft(_)
            | Self::Transpose(_) => true,
            _ => false,
        };
        can && inputs.len() == 1 && inputs == outputs
    }

    /// It as a part of a kernel, if it works pixel by pixel.
    pub(super) fn step(&self, inputs: &[Desc], outputs: &[Desc]) -> Result<Option<Step>, Error> {
        Ok(Some(match self {
            Self::Arithmetic(op) => op.resolve(inputs)?.step(),
            Self::Channel(op) => op.step(),
            Self::Convert(op) => op.resolve(inputs[0])?.step(),
            Self::Crop(op) => op.resolve(inputs[0])?.step(self.kind()),
            Self::Custom(op) => return Ok(op.step(inputs, outputs)),
            Self::CvtColor(op) => cvt_color::step(&op.resolve(inputs)?),
            Self::Flip(op) => op.resolve(inputs[0])?.step(self.kind()),
            Self::Magnitude(_) => Polar::Magnitude.step(inputs[0]),
            Self::Merge(_) => Merge::step(inputs),
            Self::Phase(_) => Polar::Phase.step(inputs[0]),
            Self::Planar(_) => Planar::step(inputs[0]),
            Self::Resize(op) => op.resolve(inputs[0])?.step(),
            Self::Threshold(op) => op.resolve(inputs)?.step(),
            _ => return Ok(None),
        }))
    }

    /// Where its kernels can take steps in.
    pub(super) fn openings(&self, inputs: &[Desc]) -> Result<Openings, Error> {
        Ok(match self {
            Self::ColumnSum(op) => sums::openings(op.resolve(inputs[0])?),
            Self::Compare(op) if op.strip.is_none() => Openings { loads: 2, stores: false },
            Self::Dct(_) | Self::Dft(_) => Openings { loads: 1, stores: true },
            Self::Filter(op) => filter::openings(&op.resolve(inputs)?),
            Self::Integral(op) => sums::openings(op.resolve(inputs[0])?),
            _ => Openings::default(),
        })
    }

    /// Adds its launches, on the builder's inputs and outputs. It is not a step.
    pub(super) fn launch(&self, launcher: &mut Launcher<'_>) -> Result<(), Error> {
        let (builder, target) = (&mut launcher.builder, launcher.target);
        let (from, to) = (builder.inputs[0], builder.outputs[0]);
        let inputs: &Vec<_> = &builder.inputs.iter().map(|image| image.desc).collect();
        match self {
            Self::ColumnSum(op) => sums::launch(op.resolve(from.desc)?, builder, target),
            Self::Compare(op) => compare::launch(&op.resolve(inputs)?, builder, target),
            Self::Convolve(op) => convolve::launch(&op.resolve(inputs)?, launcher),
            Self::Custom(op) => op.launch(builder, target),
            Self::Dct(op) => op.launch(launcher),
            Self::Dft(op) => launcher.transform(&op.resolve(from.desc)?, from, to),
            Self::DivSpectrums(op) => op.resolve(inputs)?.launch(builder, target),
            Self::FftShift(op) => op.launch(builder, target),
            Self::Filter(op) => filter::launch(&op.resolve(inputs)?, launcher),
            Self::Integral(op) => sums::launch(op.resolve(from.desc)?, builder, target),
            Self::MulSpectrums(op) => op.resolve(inputs)?.launch(builder, target),
            Self::PhaseCorrelate(op) => op.resolve(inputs)?.launch(launcher),
            Self::Transpose(_) => transpose::launch(builder, from, to, target),
            _ => unreachable!("{} is a step", self.name()),
        }
    }
}

pub(crate) fn exactly<const N: usize>(
    operation: &'static str,
    inputs: &[Desc],
) -> Result<[Desc; N], Error> {
    inputs.try_into().map_err(|_| Error::InputCount { operation, got: inputs.len(), needs: N })
}
