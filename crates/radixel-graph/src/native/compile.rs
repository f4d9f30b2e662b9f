//! From a checked graph to one routine.

use std::collections::HashMap;

use super::{Error, Place, Routine, Steps};
use crate::{Explanation, Flat, Node};

/// The nodes as one routine, in which they run one after another.
pub fn compile(flat: &Flat, explanation: &mut Explanation) -> Result<Box<dyn Routine>, Error> {
    flat.nodes.iter().for_each(|node| explanation.ran_natively(node));
    let compile = |node: &Node| {
        node.operation.native(&flat.descs(&node.inputs)).map_err(|error| error.at(&node.path))
    };
    if let [node] = &flat.nodes[..]
        && node.path.is_empty()
        && (&node.inputs, &node.outputs) == (&flat.inputs, &flat.outputs)
    {
        return compile(node);
    }
    let made = flat
        .nodes
        .iter()
        .enumerate()
        .flat_map(|(step, node)| node.outputs.iter().map(move |&image| (image, step)));
    let life = |(image, first): (usize, usize)| {
        let last = flat.nodes.iter().rposition(|node| node.inputs.contains(&image));
        (image, (flat.images[image], first..=last.unwrap_or(first)))
    };
    let (between, lives): (Vec<_>, Vec<_>) =
        made.filter(|(image, _)| !flat.outputs.contains(image)).map(life).unzip();
    let mut steps = Steps::default();
    let mut places: HashMap<_, _> = between.into_iter().zip(steps.shared_scratch(&lives)).collect();
    places.extend(flat.inputs.iter().copied().zip((0..).map(Place::Input)));
    places.extend(flat.outputs.iter().copied().zip((0..).map(Place::Output)));
    for node in &flat.nodes {
        let [inputs, outputs] = [&node.inputs, &node.outputs]
            .map(|images| images.iter().map(|image| places[image]).collect());
        steps.push_node(compile(node)?, [inputs, outputs], &node.path);
    }
    steps.finish()
}
