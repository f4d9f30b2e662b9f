//! What gets compiled.

use radixel_plan::{Desc, Plan, Target};

use crate::compare::{self, Compare};
use crate::dft::{Choose, Launcher};
use crate::spectrum::Polar;
use crate::{
    ColorCode, ColumnSum, Convert, Convolve, CvtColor, Dct, Dft, DivSpectrums, Error, FftShift,
    Filter, Integral, Magnitude, MulSpectrums, Phase, PhaseCorrelate, Transpose, convert, convolve,
    cvt_color, dct, dft, filter, sums, transpose,
};

/// The operations to compile together. Every operation converts into a graph of one node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    operation: Operation,
}

macro_rules! operations {
    ($($name:ident),*) => {
        #[doc(hidden)]
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Operation {
            $($name($name),)*
        }

        $(impl From<$name> for Graph {
            fn from(operation: $name) -> Self {
                Self { operation: Operation::$name(operation) }
            }
        })*
    };
}

operations!(
    ColumnSum,
    Compare,
    Convert,
    Convolve,
    CvtColor,
    Dct,
    Dft,
    DivSpectrums,
    FftShift,
    Filter,
    Integral,
    Magnitude,
    MulSpectrums,
    Phase,
    PhaseCorrelate,
    Transpose
);

impl From<ColorCode> for Graph {
    fn from(code: ColorCode) -> Self {
        CvtColor::new(code).into()
    }
}

impl Graph {
    /// Checks the inputs, and describes the outputs that they lead to.
    pub fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let only = |operation| exactly(operation, inputs).map(|[input]| input);
        Ok(vec![match &self.operation {
            Operation::ColumnSum(op) => op.output(only(sums::COLUMN_SUM)?)?,
            Operation::Compare(op) => return Ok(op.resolve(inputs)?.outputs()),
            Operation::Convert(op) => op.output(only(convert::NAME)?)?,
            Operation::Convolve(op) => op.resolve(inputs)?.result(),
            Operation::CvtColor(op) => return op.outputs(inputs),
            Operation::Dct(op) => op.output(only(dct::NAME)?)?,
            Operation::Dft(op) => op.output(only(dft::NAME)?)?,
            Operation::DivSpectrums(op) => op.resolve(inputs)?.inputs[0],
            Operation::FftShift(op) => op.output(only(FftShift::NAME)?)?,
            Operation::Filter(op) => op.resolve(inputs)?.output,
            Operation::Integral(op) => op.output(only(sums::INTEGRAL)?)?,
            Operation::Magnitude(op) => op.output(only(Polar::Magnitude.name())?)?,
            Operation::MulSpectrums(op) => op.resolve(inputs)?.inputs[0],
            Operation::Phase(op) => op.output(only(Polar::Phase.name())?)?,
            Operation::PhaseCorrelate(op) => op.resolve(inputs)?.output,
            Operation::Transpose(op) => op.output(only(transpose::NAME)?)?,
        }])
    }

    /// Generates the kernels, tables and launches for these inputs on `target`.
    pub fn plan(&self, inputs: &[Desc], target: &Target) -> Result<Plan, Error> {
        self.plan_with(inputs, target, &mut |_, schedule| schedule)
    }

    /// The same, with a say in each FFT's schedule.
    #[doc(hidden)]
    pub fn plan_with(
        &self,
        inputs: &[Desc],
        target: &Target,
        choose: Choose<'_>,
    ) -> Result<Plan, Error> {
        let only = |operation| exactly(operation, inputs).map(|[input]| input);
        let launcher = Launcher::new(target, choose);
        let polar = |part: Polar| part.plan(only(part.name())?, target);
        match &self.operation {
            Operation::ColumnSum(op) => sums::plan(op.resolve(only(sums::COLUMN_SUM)?)?, target),
            Operation::Compare(op) => compare::plan(&op.resolve(inputs)?, inputs, target),
            Operation::Convert(op) => convert::plan(op.resolve(only(convert::NAME)?)?, target),
            Operation::Convolve(op) => convolve::plan(&op.resolve(inputs)?, launcher),
            Operation::CvtColor(op) => cvt_color::plan(&op.resolve(inputs)?, target),
            Operation::Dct(op) => op.plan(only(dct::NAME)?, launcher),
            Operation::Dft(op) => dft::plan(&op.resolve(only(dft::NAME)?)?, launcher),
            Operation::DivSpectrums(op) => op.resolve(inputs)?.plan(target),
            Operation::FftShift(op) => op.plan(only(FftShift::NAME)?, target),
            Operation::Filter(op) => {
                let filtering = op.resolve(inputs)?;
                match filtering.by_fft() {
                    Some(convolution) => convolve::plan(&convolution, launcher),
                    None => filter::plan(&filtering, target),
                }
            }
            Operation::Integral(op) => sums::plan(op.resolve(only(sums::INTEGRAL)?)?, target),
            Operation::Magnitude(_) => polar(Polar::Magnitude),
            Operation::MulSpectrums(op) => op.resolve(inputs)?.plan(target),
            Operation::Phase(_) => polar(Polar::Phase),
            Operation::PhaseCorrelate(op) => op.resolve(inputs)?.plan(launcher),
            Operation::Transpose(op) => op.plan(only(transpose::NAME)?, target),
        }
    }

    #[doc(hidden)]
    pub fn operation(&self) -> &Operation {
        &self.operation
    }
}

pub(crate) fn exactly<const N: usize>(
    operation: &'static str,
    inputs: &[Desc],
) -> Result<[Desc; N], Error> {
    inputs.try_into().map_err(|_| Error::InputCount { operation, got: inputs.len(), needs: N })
}
