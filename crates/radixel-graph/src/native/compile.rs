//! From a checked graph to one routine.

use std::collections::HashMap;

use super::groups::{Group, groups};
use super::{Compilation, Place, Steps};
use crate::{Explanation, Flat};

/// Fuses the nodes into groups, which run one after another, and tells `explanation` of each.
pub fn compile(flat: &Flat, explanation: &mut Explanation) -> Compilation {
    let mut groups = groups(flat)?;
    for group in &groups {
        explanation
            .ran_natively(&group.nodes, [group.inputs.clone(), group.root().outputs.clone()]);
    }
    if let [group] = &groups[..]
        && group.root().path.is_empty()
        && (&group.inputs, &group.root().outputs) == (&flat.inputs, &flat.outputs)
    {
        return Ok(groups.remove(0).routine);
    }
    let made = groups
        .iter()
        .enumerate()
        .flat_map(|(step, group)| group.root().outputs.iter().map(move |&image| (image, step)));
    let life = |(image, first): (usize, usize)| {
        let last = groups.iter().rposition(|group| group.inputs.contains(&image));
        (image, (flat.images[image], first..=last.unwrap_or(first)))
    };
    let (between, lives): (Vec<_>, Vec<_>) =
        made.filter(|(image, _)| !flat.outputs.contains(image)).map(life).unzip();
    let mut steps = Steps::default();
    let mut places: HashMap<_, _> = between.into_iter().zip(steps.shared_scratch(&lives)).collect();
    places.extend(flat.inputs.iter().copied().zip((0..).map(Place::Input)));
    places.extend(flat.outputs.iter().copied().zip((0..).map(Place::Output)));
    for group in groups {
        let (root, Group { inputs, routine, .. }) = (group.root(), group);
        let images = [&inputs, &root.outputs]
            .map(|images| images.iter().map(|image| places[image]).collect());
        steps.push_node(routine, images, &root.path);
    }
    steps.finish()
}
