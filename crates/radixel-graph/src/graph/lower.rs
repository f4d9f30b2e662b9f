//! From a checked graph to one plan.

use std::collections::HashMap;

use radixel_plan::{Plan, Target};

use super::{Explanation, Flat};
use crate::fusion::{Chain, Edge, Group, Nodes};
use crate::lowering::{Lowering, Schedules};
use crate::plan_builder::{Bound, PlanBuilder};
use crate::{Error, per_pixel};

impl Flat {
    /// Plans the graph, and tells `explanation` of each launch.
    pub fn lower(
        &self,
        target: &Target,
        schedules: Option<&dyn Schedules>,
        explanation: &mut Explanation,
    ) -> Result<Plan, Error> {
        let nodes = self.fusion_nodes()?;
        let mut builder = PlanBuilder::default();
        let mut images: HashMap<_, _> = self
            .inputs
            .iter()
            .map(|&image| (image, builder.input(self.images[image], image < self.given)))
            .collect();
        images
            .extend(self.outputs.iter().map(|&image| (image, builder.output(self.images[image]))));
        for group in nodes.groups() {
            let (reads, writes) = (nodes.reads(&group), nodes.writes(&group));
            for &image in &writes {
                images.entry(image).or_insert_with(|| builder.scratch(self.images[image]));
            }
            let start = builder.mark();
            let main =
                &self.nodes[group.head.unwrap_or_else(|| group.steps[group.steps.len() - 1])];
            let gathers = |&node: &usize| nodes.edge(node, 0) == Edge::Gathered;
            let is_wide = match group.head {
                None => !group.steps.iter().any(gathers),
                Some(_) => group.steps.is_empty() && main.operation.takes_any_size(),
            };
            launch(&nodes, &group, &images, Lowering { builder: &mut builder, target, schedules })
                .and_then(|()| builder.check(start, main.operation.name(), is_wide, target))
                .map_err(|error| error.at(&main.path))?;
            let members = group.members().map(|node| &self.nodes[node]);
            explanation.launched(members, [reads, writes], builder.since(start));
        }
        Ok(builder.finish(target, self.runs_in_place()))
    }

    /// Each group of nodes that is launched together, as a graph of its own.
    pub fn fused_groups(&self) -> Result<Vec<Self>, Error> {
        let nodes = self.fusion_nodes()?;
        let alone = |group: &Group| Self {
            inputs: nodes.reads(group),
            nodes: group.members().map(|node| self.nodes[node].clone()).collect(),
            outputs: nodes.writes(group),
            ..self.clone()
        };
        Ok(nodes.groups().iter().map(alone).collect())
    }

    fn fusion_nodes(&self) -> Result<Nodes<'_>, Error> {
        let mut nodes = Nodes { flat: self, steps: Vec::new(), fusion_points: Vec::new() };
        for node in &self.nodes {
            let inputs = self.descs(&node.inputs);
            let at_node = |error: Error| error.at(&node.path);
            nodes.steps.push(node.operation.step(&inputs).map_err(at_node)?);
            nodes.fusion_points.push(node.operation.fusion_points(&inputs).map_err(at_node)?);
        }
        Ok(nodes)
    }

    /// Whether the output may alias the input. That holds only for a lone operation, so fusing never decides it.
    pub fn runs_in_place(&self) -> bool {
        let ([node], &[input], &[output]) = (&self.nodes[..], &self.inputs[..], &self.outputs[..])
        else {
            return false;
        };
        let desc = self.images[input];
        node.inputs.len() == 1 && desc == self.images[output] && node.operation.runs_in_place(desc)
    }
}

fn launch(
    nodes: &Nodes<'_>,
    group: &Group,
    images: &HashMap<usize, Bound>,
    lowering: Lowering<'_>,
) -> Result<(), Error> {
    let chain = Chain::new(nodes, group, images);
    let Some(head) = group.head else {
        return per_pixel::launch(chain, lowering.builder, lowering.target);
    };
    let node = &nodes.flat.nodes[head];
    // The kernels still take an image where steps stand in for it, and ignore it.
    let stand_in = images[&nodes.writes(group)[0]];
    let bound = |&image: &usize| match images.get(&image) {
        Some(&bound) => bound,
        None => stand_in.fused(nodes.flat.images[image]),
    };
    let builder = &mut *lowering.builder;
    builder.fused = chain.around(node, builder)?;
    builder.inputs = node.inputs.iter().map(bound).collect();
    builder.outputs = node.outputs.iter().map(bound).collect();
    node.operation.launch(&nodes.flat.descs(&node.inputs), lowering)
}
