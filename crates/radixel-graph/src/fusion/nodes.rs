//! A graph's nodes, and how each takes its inputs, as fusion on a device sees them.

use radixel_plan::Desc;

use crate::kernel::{FusionPoints, Reads, Step};
use crate::{Access, Error, Flat};

pub(crate) struct Nodes<'a> {
    pub(crate) flat: &'a Flat,
    pub(super) steps: Vec<Option<Step>>,
    pub(super) fusion_points: Vec<FusionPoints>,
    /// For each input of a step that reads whole pixels. Other nodes have none.
    accesses: Vec<Vec<Access>>,
}

/// How a node takes one of its inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    /// At its own place.
    Same,
    /// By coordinates of its choosing.
    Gathered,
    /// Only from memory: whole, as planes, or as one pixel or one frame that serves for all.
    Stored,
}

impl<'a> Nodes<'a> {
    pub(crate) fn of(flat: &'a Flat) -> Result<Self, Error> {
        let (mut steps, mut fusion_points, mut accesses) = (Vec::new(), Vec::new(), Vec::new());
        for node in &flat.nodes {
            let (operation, inputs) = (&node.operation, flat.descs(&node.inputs));
            let at_node = |error: Error| error.at(&node.path);
            let step = operation.step(&inputs).map_err(at_node)?;
            let reads_pixels =
                step.as_ref().is_some_and(|step| matches!(step.reads, Reads::Pixels));
            let own = (0..inputs.len())
                .filter(|_| reads_pixels)
                .map(|input| operation.access(&inputs, input));
            accesses.push(own.collect::<Result<_, _>>().map_err(at_node)?);
            fusion_points.push(operation.fusion_points(&inputs).map_err(at_node)?);
            steps.push(step);
        }
        Ok(Self { flat, steps, fusion_points, accesses })
    }

    /// The pixels that a step works on: their number across, down and in frames.
    pub(super) fn domain(&self, node: usize) -> [usize; 3] {
        let own = &self.flat.nodes[node];
        self.steps[node].as_ref().map_or([0; 3], |step| {
            let image = if step.writes.is_some() { own.inputs[0] } else { own.outputs[0] };
            extent(self.flat.images[image])
        })
    }

    pub(super) fn edge(&self, node: usize, input: usize) -> Edge {
        let (own, domain) =
            (extent(self.flat.images[self.flat.nodes[node].inputs[input]]), self.domain(node));
        match self.accesses[node].get(input) {
            Some(Access::Pixel) if own == domain => Edge::Same,
            Some(access) if access.fetches().is_some() && own[2] == domain[2] => Edge::Gathered,
            None if input < self.fusion_points[node].loads => Edge::Gathered,
            _ => Edge::Stored,
        }
    }

    pub(super) fn fetches(&self, node: usize, input: usize) -> Option<f64> {
        self.accesses[node].get(input)?.fetches()
    }

    /// Whether a step asks for that input's pixels by their coordinates.
    pub(super) fn is_fetched(&self, node: usize, input: usize) -> bool {
        self.accesses[node].get(input).is_some_and(|access| !matches!(access, Access::Pixel))
    }

    /// Whether it does so for any input.
    pub(crate) fn gathers(&self, node: usize) -> bool {
        (0..self.accesses[node].len()).any(|input| self.is_fetched(node, input))
    }

    /// Whether the pixels that it asks for move with its own, as an image's do and a table's do not.
    pub(super) fn roams(&self, node: usize) -> bool {
        self.accesses[node].iter().any(|access| access.fetches().is_some())
    }

    /// The other inputs, whose pixels it is handed.
    pub(super) fn operands(&self, node: usize) -> impl Iterator<Item = usize> {
        let inputs = self.flat.nodes[node].inputs.iter().enumerate();
        inputs.filter(move |&(input, _)| !self.is_fetched(node, input)).map(|(_, &image)| image)
    }
}

fn extent(image: Desc) -> [usize; 3] {
    [image.width, image.height, image.batch]
}
