//! Operations that are ready to run.

use std::fmt;
use std::sync::Arc;

use radixel_graph::BackEnd;
use radixel_graph::native::{self, Few, RawImage};
use radixel_runtime::LoadedPlan;

use crate::mixed::Mixed;
use crate::planner::Planner;
use crate::{Context, Desc, Error, Explanation, Graph, View, ViewMut, fallback};

/// An operation or a graph made ready for inputs of fixed descriptions, at any layouts.
///
/// Running it builds nothing and allocates nothing. On an OpenCL device it does not block either,
/// unless a node runs natively: runs happen in order, and a download waits for those before it.
#[derive(Clone)]
pub struct Compiled {
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) context: Context,
}

/// What a context caches. It must not hold the context, or neither would ever be dropped.
pub(crate) struct Recipe {
    graph: Graph,
    inputs: Vec<Desc>,
    outputs: Vec<Desc>,
    runs_in_place: bool,
    explanation: Explanation,
    step: Step,
}

enum Step {
    OpenCl(LoadedPlan),
    Native(Box<dyn native::Routine>),
    Mixed(Mixed),
    /// The native back end stands in for the device.
    Fallback,
}

impl Recipe {
    pub(crate) fn native(graph: &Graph, inputs: &[Desc]) -> Result<Self, Error> {
        let flat = graph.flatten(inputs, BackEnd::Native)?;
        let mut explanation = Explanation::of(&flat);
        let operation = native::compile(&flat, &mut explanation)?;
        let runs_in_place = flat.runs_in_place() && operation.runs_in_place();
        Ok(Self {
            graph: graph.clone(),
            step: Step::Native(operation),
            inputs: inputs.to_vec(),
            outputs: flat.output_descs(),
            runs_in_place,
            explanation,
        })
    }

    pub(crate) fn opencl(
        graph: &Graph,
        inputs: &[Desc],
        planner: &Planner<'_>,
    ) -> Result<Self, Error> {
        let flat = graph.flatten(inputs, BackEnd::OpenCl)?;
        let mut explanation = Explanation::of(&flat);
        let step = if flat.nodes.iter().all(|node| node.operation.runs_on(BackEnd::OpenCl)) {
            Step::OpenCl(planner.load(&flat, &mut explanation)?)
        } else {
            Step::Mixed(Mixed::new(&flat, planner, &mut explanation)?)
        };
        Ok(Self {
            graph: graph.clone(),
            step,
            inputs: inputs.to_vec(),
            outputs: flat.output_descs(),
            runs_in_place: flat.runs_in_place(),
            explanation,
        })
    }

    pub(crate) fn fallback(graph: &Graph, inputs: &[Desc]) -> Result<Self, Error> {
        let (native, flat) = (
            Context::native().compile(graph.clone(), inputs)?,
            graph.flatten(inputs, BackEnd::Native)?,
        );
        let mut explanation = Explanation::of(&flat);
        flat.inputs.iter().for_each(|&image| explanation.downloaded(image));
        explanation.append(&native.recipe.explanation);
        flat.outputs.iter().for_each(|&image| explanation.uploaded(image));
        Ok(Self {
            graph: graph.clone(),
            step: Step::Fallback,
            inputs: inputs.to_vec(),
            outputs: flat.output_descs(),
            runs_in_place: native.recipe.runs_in_place,
            explanation,
        })
    }

    pub(crate) fn is_fallback(&self) -> bool {
        matches!(self.step, Step::Fallback)
    }

    pub(crate) fn workspace_bytes(&self) -> usize {
        match &self.step {
            Step::OpenCl(_) | Step::Fallback => 0,
            Step::Native(operation) => operation.workspace_bytes(),
            Step::Mixed(mixed) => mixed.host_bytes(),
        }
    }

    /// Roughly what it keeps on the host: natively, a few of its longest lines and a block for each thread.
    pub(crate) fn host_bytes(&self) -> usize {
        let of_image = |desc: &Desc| {
            let line = desc.width.max(desc.height).saturating_mul(desc.pixel_bytes());
            let threads = native::threads();
            line.saturating_add(1 << 18).saturating_mul(threads).min(desc.bytes()).saturating_mul(4)
        };
        let outputs = self.outputs.iter().filter(|_| matches!(self.step, Step::Native(_)));
        outputs.map(of_image).fold(self.workspace_bytes(), usize::max)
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

    /// What a run launches and transfers, and what is fused.
    pub fn explain(&self) -> &Explanation {
        &self.recipe.explanation
    }

    /// Runs the operation, overwriting every pixel of the outputs.
    pub fn run<'i, 'o>(
        &self,
        inputs: impl IntoIterator<Item = View<'i>>,
        outputs: impl IntoIterator<Item = ViewMut<'o>>,
    ) -> Result<(), Error> {
        let (inputs, outputs) = (Few::from_iter(inputs), Few::from_iter(outputs));
        check("input", &inputs.iter().map(View::desc).collect::<Few<_>>(), self.inputs())?;
        check("output", &outputs.iter().map(ViewMut::desc).collect::<Few<_>>(), self.outputs())?;
        let is_spilled = inputs.iter().any(|view| self.is_spilled(view.is_on_host(), view.context))
            || outputs.iter().any(|view| self.is_spilled(view.is_on_host(), view.context));
        match if is_spilled { &Step::Fallback } else { &self.recipe.step } {
            Step::Fallback => {
                self.check_owners(inputs.iter().map(|view| view.context))?;
                self.check_owners(outputs.iter().map(|view| view.context))?;
                fallback::run(&self.natively()?, inputs, outputs)
            }
            Step::OpenCl(plan) => {
                let inputs = each(inputs, |view| view.on_device(&self.context))?;
                let mut outputs = each(outputs, |view| view.on_device(&self.context))?;
                Ok(plan.run(&inputs, &mut outputs)?)
            }
            Step::Mixed(mixed) => {
                let inputs = each(inputs, |view| view.on_device(&self.context))?;
                mixed.run(&inputs, &mut each(outputs, |view| view.on_device(&self.context))?)
            }
            Step::Native(operation) => {
                let (inputs, outputs) =
                    (each(inputs, View::on_host)?, each(outputs, ViewMut::on_host)?);
                // SAFETY: the descriptions were checked, and each output came from an exclusive borrow.
                Ok(unsafe { operation.run(&inputs, &outputs) }?)
            }
        }
    }

    /// Runs an operation whose one output has the description of its one input, over that input.
    pub fn run_in_place(&self, image: ViewMut<'_>) -> Result<(), Error> {
        check("input", &[image.desc()], self.inputs())?;
        if self.inputs() != self.outputs() {
            return Err(Error::NotInPlace { input: image.desc(), output: self.outputs()[0] });
        }
        if !self.recipe.runs_in_place {
            return Err(Error::ReadsNeighbours);
        }
        let is_spilled = self.is_spilled(image.is_on_host(), image.context);
        match if is_spilled { &Step::Fallback } else { &self.recipe.step } {
            Step::Fallback => {
                self.check_owners([image.context].into_iter())?;
                fallback::run_in_place(&self.natively()?, image)
            }
            Step::OpenCl(plan) => Ok(plan.run_in_place(image.on_device(&self.context)?)?),
            Step::Mixed(_) => Err(Error::ReadsNeighbours),
            Step::Native(operation) => {
                let image: RawImage<'_> = image.on_host()?;
                // SAFETY: the operation runs in place, the description was checked, and the image
                // came from an exclusive borrow.
                Ok(unsafe { operation.run(&[image], &[image]) }?)
            }
        }
    }

    /// Whether an image of this device's context lies on the host, since the device had no room for it.
    fn is_spilled(&self, is_on_host: bool, owner: &Context) -> bool {
        is_on_host && owner.device().is_some() && owner.is(&self.context)
    }

    fn check_owners<'c>(&self, mut owners: impl Iterator<Item = &'c Context>) -> Result<(), Error> {
        owners.all(|owner| owner.is(&self.context)).then_some(()).ok_or(Error::ForeignImage)
    }

    fn natively(&self) -> Result<Self, Error> {
        Context::native().compile(self.recipe.graph.clone(), self.inputs())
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

fn each<A, B>(items: Few<A>, function: impl Fn(A) -> Result<B, Error>) -> Result<Few<B>, Error> {
    items.into_iter().map(function).collect()
}
