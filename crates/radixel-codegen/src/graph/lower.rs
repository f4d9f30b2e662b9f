//! From a checked graph to one plan.

use std::collections::HashMap;

use radixel_plan::{Plan, Target};

use super::{Explanation, Flat, Operation};
use crate::dft::{Choose, Launcher};
use crate::fusion::{Chain, Edge, Group, Nodes};
use crate::plan_builder::Bound;
use crate::{Error, per_pixel};

impl Flat {
    /// Plans the graph, and tells `explanation` of each launch.
    pub fn lower(
        &self,
        target: &Target,
        choose: Choose<'_>,
        explanation: &mut Explanation,
    ) -> Result<Plan, Error> {
        let nodes = self.fusion_nodes()?;
        let mut launcher = Launcher::new(target, choose);
        let builder = &mut launcher.builder;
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
                images.entry(image).or_insert_with(|| launcher.builder.scratch(self.images[image]));
            }
            let start = launcher.builder.mark();
            let main =
                &self.nodes[group.head.unwrap_or_else(|| group.steps[group.steps.len() - 1])];
            let gathers = |&node: &usize| nodes.edge(node, 0) == Edge::Gathered;
            let is_wide = match group.head {
                None => !group.steps.iter().any(gathers),
                Some(_) => group.steps.is_empty() && matches!(main.operation, Operation::Dft(_)),
            };
            launch(&nodes, &group, &images, &mut launcher)
                .and_then(|()| {
                    launcher.builder.check(start, main.operation.name(), is_wide, target)
                })
                .map_err(|error| error.at(&main.path))?;
            let members = group.members().map(|node| &self.nodes[node]);
            explanation.launched(members, [reads, writes], launcher.builder.since(start));
        }
        Ok(launcher.builder.finish(target, self.runs_in_place()))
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
        let mut nodes = Nodes { flat: self, steps: Vec::new(), openings: Vec::new() };
        for node in &self.nodes {
            let [inputs, outputs] = [&node.inputs, &node.outputs].map(|images| self.descs(images));
            let at_node = |error: Error| error.at(&node.path);
            nodes.steps.push(node.operation.step(&inputs, &outputs).map_err(at_node)?);
            nodes.openings.push(node.operation.openings(&inputs).map_err(at_node)?);
        }
        Ok(nodes)
    }

    /// Only a lone operation does, so that fusing never decides it.
    pub fn runs_in_place(&self) -> bool {
        matches!(&self.nodes[..], [node] if node.operation.runs_in_place(&self.descs(&self.inputs), &self.output_descs()))
    }
}

fn launch(
    nodes: &Nodes<'_>,
    group: &Group,
    images: &HashMap<usize, Bound>,
    launcher: &mut Launcher<'_>,
) -> Result<(), Error> {
    let chain = Chain::new(nodes, group, images);
    let Some(head) = group.head else {
        return per_pixel::launch(chain, &mut launcher.builder, launcher.target);
    };
    let node = &nodes.flat.nodes[head];
    // The kernels still take an image where steps stand in for it, and ignore it.
    let stand_in = images[&nodes.writes(group)[0]];
    let bound = |&image: &usize| match images.get(&image) {
        Some(&bound) => bound,
        None => stand_in.fused(nodes.flat.images[image]),
    };
    let fused = chain.around(node, &mut launcher.builder)?;
    launcher.begin(
        node.inputs.iter().map(bound).collect(),
        node.outputs.iter().map(bound).collect(),
        fused,
    );
    node.operation.launch(launcher)
}
