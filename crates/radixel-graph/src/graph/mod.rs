//! What gets compiled: operations, and how images pass between them.

mod builder;
mod copy;
mod flat;
mod flatten;
mod literal;
mod operation;
mod package;
mod tasks;

use std::sync::Arc;

use radixel_plan::Desc;

use self::builder::Wired;
use crate::Error;

pub use builder::{GraphBuilder, GraphValue};
pub use flat::{Flat, Node};
pub use literal::Literal;
pub use operation::{BackEnd, Operation, exactly};
pub use package::Package;
pub use tasks::Task;

/// The operations to compile together. Every operation converts into a graph of one node.
///
/// [`then`](Self::then) makes a pipeline, and [`GraphBuilder`] any other shape. A graph can be a
/// node of another. Its results are those of its operations run one by one.
///
/// ```
/// # use radixel_codegen::{ColorCode, Convert, Dft, Graph};
/// # use radixel_plan::{Depth, Desc, Target};
/// let graph = Graph::from(ColorCode::Rgb2Gray).then(Convert::to(Depth::F32)).then(Dft::forward());
/// let explanation = graph.explain(&[Desc::new(640, 480, 3, Depth::U8)], &Target::portable())?;
/// assert_eq!(explanation.launches(), 2);
/// # Ok::<(), radixel_codegen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Graph(Body);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Body {
    Single(Arc<dyn Operation>),
    Chain(Vec<Graph>),
    Wired(Arc<Wired>),
    Named(String, Arc<Graph>),
    Placed(String, Arc<Graph>),
    Using(Package, Arc<Graph>),
    Unfused(Arc<Graph>),
}

impl<T: Operation> From<T> for Graph {
    fn from(operation: T) -> Self {
        Self(Body::Single(Arc::new(operation)))
    }
}

impl Graph {
    /// This graph, with its outputs as the inputs of `next`.
    pub fn then(self, next: impl Into<Self>) -> Self {
        let mut stages = match self.0 {
            Body::Chain(stages) => stages,
            body => vec![Self(body)],
        };
        stages.push(next.into());
        Self(Body::Chain(stages))
    }

    /// The same, under a name that errors and explanations use.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self(Body::Named(name.into(), Arc::new(self)))
    }

    /// The same, with `path` as all that errors say of where it is.
    #[doc(hidden)]
    pub fn placed(self, path: &str) -> Self {
        Self(Body::Placed(path.into(), Arc::new(self)))
    }

    /// The same, with the implementations of `package` in place of the usual ones.
    pub fn using(self, package: &Package) -> Self {
        Self(Body::Using(package.clone(), Arc::new(self)))
    }

    /// The same, with kernels of its own for each node.
    pub fn unfused(self) -> Self {
        Self(Body::Unfused(Arc::new(self)))
    }

    /// Checks the inputs, and describes the outputs that they lead to.
    pub fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(self.flatten(inputs, BackEnd::OpenCl)?.output_descs())
    }
}
