//! Operations that are ready to run.

use std::fmt;
use std::sync::Arc;

use radixel_plan::Target;
use radixel_runtime::LoadedPlan;

use crate::native::{self, RawImage};
use crate::{Context, Desc, Error, Graph, View, ViewMut};

/// An operation made ready for inputs of fixed descriptions, at any layouts.
///
/// Running it builds nothing and allocates nothing. On an OpenCL device it does not block either:
/// runs happen in order, and a download waits for those before it.
#[derive(Clone)]
pub struct Compiled {
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) context: Context,
}

/// What a context caches. It must not hold the context, or neither would ever be dropped.
pub(crate) struct Recipe {
    inputs: Vec<Desc>,
    outputs: Vec<Desc>,
    step: Step,
}

enum Step {
    OpenCl(LoadedPlan),
    Native(Box<dyn native::Operation>),
}

impl Recipe {
    pub(crate) fn native(graph: &Graph, inputs: &[Desc]) -> Result<Self, Error> {
        let outputs = graph.outputs(inputs)?;
        Ok(Self {
            step: Step::Native(native::compile(graph, inputs)?),
            inputs: inputs.to_vec(),
            outputs,
        })
    }

    /// Roughly what a native recipe keeps: a few of its longest lines, and a block, for each thread.
    pub(crate) fn host_bytes(&self) -> usize {
        let Step::Native(_) = self.step else { return 0 };
        let of_image = |desc: &Desc| {
            let line = desc.width.max(desc.height).saturating_mul(desc.pixel_bytes());
            let threads = rayon::current_num_threads();
            line.saturating_add(1 << 18).saturating_mul(threads).min(desc.bytes()).saturating_mul(4)
        };
        self.outputs.iter().map(of_image).max().unwrap_or(0)
    }

    pub(crate) fn opencl(
        graph: &Graph,
        inputs: &[Desc],
        opencl: &radixel_runtime::Context,
        target: &Target,
    ) -> Result<Self, Error> {
        let plan = graph.plan(inputs, target)?;
        // SAFETY: the plan comes unaltered from `radixel-codegen`.
        let step = Step::OpenCl(unsafe { opencl.load(&plan) }?);
        Ok(Self { step, inputs: inputs.to_vec(), outputs: plan.outputs().collect() })
    }
}

impl Compiled {
    /// What the inputs must be.
    pub fn inputs(&self) -> &[Desc] {
        &self.recipe.inputs
    }

    /// What the outputs must be.
    pub fn outputs(&self) -> &[Desc] {
        &self.recipe.outputs
    }

    /// Runs the operation, overwriting every pixel of the outputs.
    pub fn run<const I: usize, const O: usize>(
        &self,
        inputs: [View<'_>; I],
        outputs: [ViewMut<'_>; O],
    ) -> Result<(), Error> {
        check("input", &inputs.each_ref().map(View::desc), self.inputs())?;
        check("output", &outputs.each_ref().map(ViewMut::desc), self.outputs())?;
        match &self.recipe.step {
            Step::OpenCl(plan) => {
                let inputs = all(inputs.map(|view| view.on_device(&self.context)))?;
                let mut outputs = all(outputs.map(|view| view.on_device(&self.context)))?;
                Ok(plan.run(&inputs, &mut outputs)?)
            }
            Step::Native(operation) => {
                let inputs = all(inputs.map(View::on_host))?;
                let outputs = all(outputs.map(ViewMut::on_host))?;
                // SAFETY: the descriptions were checked, and each output came from an exclusive borrow.
                unsafe { operation.run(&inputs, &outputs) }
            }
        }
    }

    /// Runs an operation whose one output has the description of its one input, over that input.
    pub fn run_in_place(&self, image: ViewMut<'_>) -> Result<(), Error> {
        check("input", &[image.desc()], self.inputs())?;
        if self.inputs() != self.outputs() {
            return Err(Error::NotInPlace { input: image.desc(), output: self.outputs()[0] });
        }
        match &self.recipe.step {
            Step::OpenCl(plan) => Ok(plan.run_in_place(image.on_device(&self.context)?)?),
            Step::Native(operation) => {
                let image: RawImage<'_> = image.on_host()?;
                // SAFETY: the description was checked, and the image came from an exclusive borrow.
                unsafe { operation.run(&[image], &[image]) }
            }
        }
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiled")
            .field("context", &self.context)
            .field("inputs", &self.inputs())
            .field("outputs", &self.outputs())
            .finish()
    }
}

fn check(role: &'static str, got: &[Desc], needed: &[Desc]) -> Result<(), Error> {
    if got.len() != needed.len() {
        return Err(Error::ImageCount { role, got: got.len(), needed: needed.len() });
    }
    match (0..got.len()).find(|&index| got[index] != needed[index]) {
        Some(index) => {
            Err(Error::ImageMismatch { role, index, got: got[index], needed: needed[index] })
        }
        None => Ok(()),
    }
}

/// The values, or the first error. Unlike `collect`, it does not allocate.
fn all<T, const N: usize>(results: [Result<T, Error>; N]) -> Result<[T; N], Error> {
    match results.iter().find_map(|result| result.as_ref().err()) {
        Some(error) => Err(error.clone()),
        None => Ok(results.map(|result| result.expect("none of them is an error"))),
    }
}
