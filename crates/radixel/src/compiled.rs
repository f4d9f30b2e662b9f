//! Operations that are ready to run.

use std::fmt;
use std::sync::Arc;

use radixel_graph::native::Few;
use radixel_graph::{BackEnd, Task};

use crate::memory::Memory;
use crate::program::{Placement, Program};
use crate::recipe::Recipe;
use crate::{Context, Desc, Error, Explanation, Graph, View, ViewMut, copies};

/// An operation or a graph made ready for inputs of fixed descriptions, at any layouts.
///
/// Running it builds nothing and allocates nothing. On an OpenCL device it does not block either,
/// unless a node runs natively: runs happen in order, and a download waits for those before it.
#[derive(Clone)]
pub struct Compiled {
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) context: Context,
}

impl Context {
    /// Makes an operation ready for inputs of these descriptions. The latest results are cached.
    pub fn compile(
        &self,
        graph: impl Into<Graph>,
        inputs: impl AsRef<[Desc]>,
    ) -> Result<Compiled, Error> {
        let recipe = self.recipe((graph.into(), inputs.as_ref().to_vec()))?;
        Ok(Compiled { recipe, context: self.clone() })
    }

    /// The working memory that an operation would keep here, beside its inputs and outputs.
    ///
    /// On a device nothing is built or allocated to find out. Its operations share one arena, as
    /// large as the largest needs, and each has tables of its own, which this counts too.
    pub fn scratch_bytes(
        &self,
        graph: impl Into<Graph>,
        inputs: impl AsRef<[Desc]>,
    ) -> Result<usize, Error> {
        let (graph, inputs) = (graph.into(), inputs.as_ref());
        let Some(planner) = self.planner() else {
            return Ok(Program::new(&graph, inputs, Placement::Native)?.workspace_bytes());
        };
        let (flat, tasks) = Placement::Device(&planner).tasks(&graph, inputs)?;
        let copies = copies::needed_on(BackEnd::OpenCl, &flat, &tasks).into_iter();
        let mut bytes =
            copies.map(|image| flat.images[image].bytes()).fold(0, usize::saturating_add);
        for task in &tasks {
            if let Task::Run(BackEnd::OpenCl, part) = task {
                bytes = bytes.saturating_add(
                    planner.plan(part, &mut Explanation::of(part))?.scratch_bytes(),
                );
            }
        }
        Ok(bytes)
    }

    /// As [`compile`](Self::compile), past the cache: for what will not be asked for again, or is cached by the caller.
    #[doc(hidden)]
    pub fn compile_uncached(&self, graph: &Graph, inputs: &[Desc]) -> Result<Compiled, Error> {
        Ok(Compiled { recipe: Arc::new(self.prepare(graph, inputs)?), context: self.clone() })
    }
}

impl Compiled {
    /// What the inputs must be.
    pub fn inputs(&self) -> &[Desc] {
        &self.recipe.program.inputs
    }

    /// What the outputs must be.
    pub fn outputs(&self) -> &[Desc] {
        &self.recipe.program.outputs
    }

    /// Roughly the host memory that it keeps.
    #[doc(hidden)]
    pub fn host_bytes(&self) -> usize {
        self.recipe.host_bytes()
    }

    /// What a run launches and transfers, and what is fused.
    pub fn explain(&self) -> &Explanation {
        &self.recipe.program.explanation
    }

    /// Runs the operation, overwriting every pixel of the outputs.
    pub fn run<'i, 'o>(
        &self,
        inputs: impl IntoIterator<Item = View<'i>>,
        outputs: impl IntoIterator<Item = ViewMut<'o>>,
    ) -> Result<(), Error> {
        let (inputs, mut outputs) = (Few::from_iter(inputs), Few::from_iter(outputs));
        let written = outputs.iter_mut().map(|view| view.reborrow().into_view());
        let program = self.program_for(inputs.iter().copied().chain(written))?;
        let inputs: Few<_> = inputs.iter().map(|view| view.region).collect();
        program.run(&inputs, &mut outputs.into_iter().map(|view| view.region).collect::<Few<_>>())
    }

    /// Runs an operation whose one output has the description of its one input, over that input.
    pub fn run_in_place(&self, mut image: ViewMut<'_>) -> Result<(), Error> {
        self.program_for([image.reborrow().into_view()])?.run_in_place(image.region)
    }

    /// Checks whose the images are. A device's context keeps one on the host if the device had no room for it.
    fn program_for<'v>(
        &self,
        views: impl IntoIterator<Item = View<'v>>,
    ) -> Result<&Program, Error> {
        let mut is_spilled = false;
        for view in views {
            match (view.region.memory, self.context.opencl()) {
                (Memory::Host(_), None) => {}
                (Memory::Host(_), Some(_)) if view.context.is(&self.context) => is_spilled = true,
                (Memory::Device(buffer), Some(opencl)) if buffer.context() == opencl => {}
                _ => return Err(Error::ForeignImage),
            }
        }
        if is_spilled { self.recipe.natively() } else { Ok(&self.recipe.program) }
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
