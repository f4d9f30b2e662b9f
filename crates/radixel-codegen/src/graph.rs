//! What gets compiled.

use radixel_plan::{Desc, Plan, Target};

use crate::{ColorCode, Convert, CvtColor, Dft, Error, convert, cvt_color, dft};

/// The operations to compile together. Every operation converts into a graph of one node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    operation: Operation,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Convert(Convert),
    CvtColor(CvtColor),
    Dft(Dft),
}

impl From<CvtColor> for Graph {
    fn from(conversion: CvtColor) -> Self {
        Self { operation: Operation::CvtColor(conversion) }
    }
}

impl From<ColorCode> for Graph {
    fn from(code: ColorCode) -> Self {
        CvtColor::new(code).into()
    }
}

impl From<Convert> for Graph {
    fn from(convert: Convert) -> Self {
        Self { operation: Operation::Convert(convert) }
    }
}

impl From<Dft> for Graph {
    fn from(dft: Dft) -> Self {
        Self { operation: Operation::Dft(dft) }
    }
}

impl Graph {
    /// Checks the inputs, and describes the outputs that they lead to.
    pub fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        match &self.operation {
            Operation::Convert(op) => Ok(vec![op.output(only_input(convert::NAME, inputs)?)?]),
            Operation::CvtColor(op) => op.outputs(inputs),
            Operation::Dft(op) => Ok(vec![op.output(only_input(dft::NAME, inputs)?)?]),
        }
    }

    /// Generates the kernels, tables and launches for these inputs on `target`.
    pub fn plan(&self, inputs: &[Desc], target: &Target) -> Result<Plan, Error> {
        match &self.operation {
            Operation::Convert(op) => {
                convert::plan(op.resolve(only_input(convert::NAME, inputs)?)?, target)
            }
            Operation::CvtColor(op) => cvt_color::plan(&op.resolve(inputs)?, target),
            Operation::Dft(op) => dft::plan(&op.resolve(only_input(dft::NAME, inputs)?)?, target),
        }
    }

    #[doc(hidden)]
    pub fn operation(&self) -> &Operation {
        &self.operation
    }
}

pub(crate) fn only_input(operation: &'static str, inputs: &[Desc]) -> Result<Desc, Error> {
    match inputs {
        [input] => Ok(*input),
        _ => Err(Error::InputCount { operation, got: inputs.len(), needs: 1 }),
    }
}
