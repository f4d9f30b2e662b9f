//! What gets compiled.

use radixel_plan::{Desc, Plan, Target};

use crate::{Dft, Error, dft};

/// The operations to compile together. Every operation converts into a graph of one node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    operation: Operation,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Dft(Dft),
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
            Operation::Dft(op) => Ok(vec![op.output(only_input(dft::NAME, inputs)?)?]),
        }
    }

    /// Generates the kernels, tables and launches for these inputs on `target`.
    pub fn plan(&self, inputs: &[Desc], target: &Target) -> Result<Plan, Error> {
        match &self.operation {
            Operation::Dft(op) => dft::plan(&op.resolve(only_input(dft::NAME, inputs)?)?, target),
        }
    }

    #[doc(hidden)]
    pub fn operation(&self) -> &Operation {
        &self.operation
    }
}

fn only_input(operation: &'static str, inputs: &[Desc]) -> Result<Desc, Error> {
    match inputs {
        [input] => Ok(*input),
        _ => Err(Error::InputCount { operation, got: inputs.len(), needs: 1 }),
    }
}
