//! Checking a graph against its inputs, node by node, and undoing its nesting.

use std::any::Any;
use std::sync::Arc;

use radixel_plan::Desc;

use super::builder::{Source, Wired};
use super::copy::CopyImage;
use super::{BackEnd, Body, Flat, Graph, Literal, Node, Operation, Package};
use crate::Error;

const NAME: &str = "graph";

/// What holds for the nodes of a nested graph.
#[derive(Clone)]
struct Scope {
    back_end: BackEnd,
    path: String,
    is_placed: bool,
    name: Option<String>,
    package: Package,
    may_fuse: bool,
}

impl Scope {
    fn within(&self, part: &str) -> Self {
        if self.is_placed {
            return self.clone();
        }
        let path =
            if self.path.is_empty() { part.into() } else { format!("{}, {part}", self.path) };
        Self { path, ..self.clone() }
    }

    fn refuse<T>(&self, problem: String) -> Result<T, Error> {
        Err(Error::Parameter { operation: NAME, problem }.at(&self.path))
    }
}

impl Graph {
    /// Checks every node, and undoes the nesting. Packages are resolved for `back_end`.
    #[doc(hidden)]
    pub fn flatten(&self, inputs: &[Desc], back_end: BackEnd) -> Result<Flat, Error> {
        let mut flat = Flat {
            images: inputs.to_vec(),
            given: inputs.len(),
            inputs: (0..inputs.len()).collect(),
            ..Flat::default()
        };
        let scope = Scope {
            back_end,
            path: String::new(),
            is_placed: false,
            name: None,
            package: Package::new(),
            may_fuse: true,
        };
        for image in flat.add(self, flat.inputs.clone(), &scope)? {
            let is_taken = flat.sources().contains(&image) || flat.outputs.contains(&image);
            let own = if is_taken {
                flat.add(&Self::from(CopyImage).named("copy"), vec![image], &scope)?
            } else {
                vec![image]
            };
            flat.outputs.extend(own);
        }
        Error::check_shapes(NAME, inputs.iter().copied())?;
        if flat.outputs.is_empty() {
            return scope.refuse("it has no outputs".into());
        }
        flat.drop_dead_nodes();
        Ok(flat)
    }
}

impl Flat {
    /// Returns the outputs of `graph`.
    fn add(
        &mut self,
        graph: &Graph,
        inputs: Vec<usize>,
        scope: &Scope,
    ) -> Result<Vec<usize>, Error> {
        match &graph.0 {
            Body::Single(operation) => self.add_operation(operation, inputs, scope),
            Body::Chain(stages) => (1..).zip(stages).try_fold(inputs, |images, (number, stage)| {
                self.add(stage, images, &scope.within(&format!("stage {number}")))
            }),
            Body::Wired(wired) => self.add_wired(wired, &inputs, scope),
            Body::Named(name, graph) => {
                let path = format!("{} `{name}`", scope.path).trim_start().into();
                let name = matches!(graph.0, Body::Single(_)).then(|| name.clone());
                self.add(graph, inputs, &Scope { path, name, ..scope.clone() })
            }
            Body::Placed(path, graph) => self.add(
                graph,
                inputs,
                &Scope { path: path.clone(), is_placed: true, ..scope.clone() },
            ),
            Body::Using(package, _) if !package.is_sound() => {
                scope.refuse("a package implements single operations, and not graphs".into())
            }
            Body::Using(package, graph) => self.add(
                graph,
                inputs,
                &Scope { package: scope.package.clone().with(package), ..scope.clone() },
            ),
            Body::Unfused(graph) => {
                self.add(graph, inputs, &Scope { may_fuse: false, ..scope.clone() })
            }
        }
    }

    fn add_wired(
        &mut self,
        wired: &Wired,
        inputs: &[usize],
        scope: &Scope,
    ) -> Result<Vec<usize>, Error> {
        if inputs.len() != wired.inputs {
            return Err(Error::InputCount {
                operation: NAME,
                got: inputs.len(),
                needs: wired.inputs,
            }
            .at(&scope.path));
        }
        let of_node = |node: usize| scope.within(&format!("node {}", node + 1));
        let images = |sources: &[Source],
                      made: &[Vec<usize>],
                      reader: &Scope|
         -> Result<Vec<_>, Error> {
            let image = |source: &Source| match *source {
                Source::Input(index) => Ok(inputs[index]),
                Source::Output { node, index, count } if made[node].len() == count => {
                    Ok(made[node][index])
                }
                Source::Output { node, count, .. } => of_node(node).refuse(format!(
                    "it has {} output(s), but was added with {count}",
                    made[node].len()
                )),
                Source::Foreign => reader.refuse("it was given a value of another builder".into()),
            };
            sources.iter().map(image).collect()
        };
        let mut made = Vec::new();
        for (number, (graph, sources)) in wired.nodes.iter().enumerate() {
            let own = of_node(number);
            made.push(self.add(graph, images(sources, &made, &own)?, &own)?);
        }
        images(&wired.outputs, &made, scope)
    }

    fn add_operation(
        &mut self,
        operation: &Arc<dyn Operation>,
        inputs: Vec<usize>,
        scope: &Scope,
    ) -> Result<Vec<usize>, Error> {
        let given = self.descs(&inputs);
        let descs = operation.outputs(&given).map_err(|error| error.at(&scope.path))?;
        for implementation in scope.package.implementations(&**operation) {
            let Ok(trial) = implementation.flatten(&given, scope.back_end) else { continue };
            if let Some((got, needed)) =
                trial.output_descs().iter().zip(&descs).find(|(got, needed)| got != needed)
            {
                return scope.refuse(format!(
                    "a package's {} makes {got}, but must make {needed}",
                    operation.name()
                ));
            }
            if trial.outputs.len() != descs.len() {
                return scope.refuse(format!(
                    "a package's {} must have {} output(s)",
                    operation.name(),
                    descs.len()
                ));
            }
            if trial.nodes.iter().all(|node| {
                node.operation.runs_on(BackEnd::Native) || node.operation.runs_on(scope.back_end)
            }) {
                return self.add(
                    implementation,
                    inputs,
                    &Scope { package: Package::new(), name: None, ..scope.clone() },
                );
            }
        }
        let stays_whole = scope.back_end == BackEnd::OpenCl && operation.has_kernel();
        let parts = operation.expand(&given).map_err(|error| error.at(&scope.path))?;
        if let Some(parts) = parts.filter(|_| !stays_whole) {
            // The user wrote one node, so errors name that one.
            return self.add(&parts, inputs, &Scope { is_placed: true, ..scope.clone() });
        }
        let outputs: Vec<_> = (self.images.len()..).take(descs.len()).collect();
        self.images.extend(descs);
        if let Some(literal) = (&**operation as &dyn Any).downcast_ref::<Literal>() {
            self.literals.push((outputs[0], literal.clone()));
            return Ok(outputs);
        }
        self.nodes.push(Node {
            operation: Arc::clone(operation),
            path: scope.path.clone(),
            name: scope.name.clone().unwrap_or_else(|| operation.name().into()),
            may_fuse: scope.may_fuse,
            inputs,
            outputs: outputs.clone(),
        });
        Ok(outputs)
    }

    fn drop_dead_nodes(&mut self) {
        let mut needed = self.outputs.clone();
        self.nodes.reverse();
        self.nodes.retain(|node| {
            let is_alive = node.outputs.iter().any(|image| needed.contains(image));
            needed.extend(node.inputs.iter().filter(|_| is_alive));
            is_alive
        });
        self.nodes.reverse();
        self.literals.retain(|(image, _)| needed.contains(image));
    }
}
