//! Steps in the loads and the store of a larger kernel.

use radixel_plan::Argument;
use serde::Serialize;

use super::{Chain, Pixel};
use crate::Error;
use crate::graph::Node;
use crate::plan_builder::{Bound, PlanBuilder};
use crate::render::render;

/// The steps around one larger operation. It is empty if there are none.
#[derive(Clone, Default, Serialize)]
pub struct Fused {
    source: String,
    /// To end the kernel's list with.
    parameters: String,
    /// To end the launch's arguments with.
    #[serde(skip)]
    pub arguments: Vec<Argument>,
    /// Whether any of them needs f64.
    #[serde(skip)]
    pub fp64: bool,
    /// For a program's name.
    #[serde(skip)]
    pub label: String,
}

/// What one launch does with them. Its template knows this as `fused`.
#[derive(Clone, Default, Serialize)]
pub struct Fusing {
    /// Empty unless it calls them.
    #[serde(flatten)]
    pub steps: Fused,
    /// Whether it calls `fused_value_0` and `fused_value_1` in place of reading its inputs.
    pub loads: [bool; 2],
    /// Whether it calls `fused_store` in place of writing its output.
    pub stores: bool,
}

#[derive(Serialize)]
struct End {
    name: String,
    fetch: String,
    #[serde(flatten)]
    pixel: Pixel,
}

#[derive(Serialize)]
struct Context {
    chain: String,
    loads: Vec<End>,
    result: Option<Pixel>,
    store: Option<End>,
    fields: Vec<String>,
}

impl Fused {
    pub(crate) fn in_launch(&self, inputs: &[Bound], output: Option<Bound>) -> Fusing {
        let loads = [0, 1].map(|input| inputs.get(input).is_some_and(|image| image.is_fused));
        let stores = output.is_some_and(|image| image.is_fused);
        let steps = if stores || loads.contains(&true) { self.clone() } else { Self::default() };
        Fusing { steps, loads, stores }
    }
}

impl Chain<'_> {
    pub(crate) fn around(mut self, head: &Node, builder: &mut PlanBuilder) -> Result<Fused, Error> {
        if self.group.steps.is_empty() {
            return Ok(Fused::default());
        }
        let mut loads = Vec::new();
        for (position, &image) in head.inputs.iter().enumerate() {
            if !self.reads.contains(&image) {
                let (name, fetch) =
                    (format!("fused_value_{position}"), self.fetcher(image, false)?);
                loads.push(End { name, fetch, pixel: Pixel::of(self.desc(image)) });
            }
        }
        let stored = Some(self.writes[0]).filter(|image| !head.outputs.contains(image));
        let store = stored.map(|image| {
            Ok::<_, Error>(End {
                name: self.name_of(image),
                fetch: self.fetcher(image, false)?,
                pixel: Pixel::of(self.desc(image)),
            })
        });
        let (store, result) =
            (store.transpose()?, stored.map(|_| Pixel::of(self.desc(head.outputs[0]))));
        let written = self.finish(result, builder)?;
        let context =
            Context { chain: written.source, loads, result, store, fields: written.fields };
        Ok(Fused {
            source: render("fusion/ends.cl", &context, &[])?,
            parameters: written.parameters,
            arguments: written.arguments,
            fp64: written.fp64,
            label: self
                .steps()
                .map(|(_, step)| format!("_{}", step.name))
                .fold("_with".into(), |label: String, step| label + &step),
        })
    }
}
