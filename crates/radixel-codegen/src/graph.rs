//! What gets compiled.

use radixel_plan::{Desc, Plan, Target};

use crate::compare::{self, Compare};
use crate::{
    ColorCode, ColumnSum, Convert, CvtColor, Dft, Error, Filter, Integral, Transpose, convert,
    cvt_color, dft, filter, sums, transpose,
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

operations!(ColumnSum, Compare, Convert, CvtColor, Dft, Filter, Integral, Transpose);

impl From<ColorCode> for Graph {
    fn from(code: ColorCode) -> Self {
        CvtColor::new(code).into()
    }
}

impl Graph {
    /// Checks the inputs, and describes the outputs that they lead to.
    pub fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let only = |operation| only_input(operation, inputs);
        Ok(vec![match &self.operation {
            Operation::ColumnSum(op) => op.output(only(sums::COLUMN_SUM)?)?,
            Operation::Compare(op) => return Ok(op.resolve(inputs)?.outputs()),
            Operation::Convert(op) => op.output(only(convert::NAME)?)?,
            Operation::CvtColor(op) => return op.outputs(inputs),
            Operation::Dft(op) => op.output(only(dft::NAME)?)?,
            Operation::Filter(op) => op.resolve(inputs)?.output,
            Operation::Integral(op) => op.output(only(sums::INTEGRAL)?)?,
            Operation::Transpose(op) => op.output(only(transpose::NAME)?)?,
        }])
    }

    /// Generates the kernels, tables and launches for these inputs on `target`.
    pub fn plan(&self, inputs: &[Desc], target: &Target) -> Result<Plan, Error> {
        let only = |operation| only_input(operation, inputs);
        match &self.operation {
            Operation::ColumnSum(op) => sums::plan(op.resolve(only(sums::COLUMN_SUM)?)?, target),
            Operation::Compare(op) => compare::plan(&op.resolve(inputs)?, inputs, target),
            Operation::Convert(op) => convert::plan(op.resolve(only(convert::NAME)?)?, target),
            Operation::CvtColor(op) => cvt_color::plan(&op.resolve(inputs)?, target),
            Operation::Dft(op) => dft::plan(&op.resolve(only(dft::NAME)?)?, target),
            Operation::Filter(op) => filter::plan(&op.resolve(inputs)?, target),
            Operation::Integral(op) => sums::plan(op.resolve(only(sums::INTEGRAL)?)?, target),
            Operation::Transpose(op) => op.plan(only(transpose::NAME)?, target),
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
