//! The launch of `per_pixel/kernel.cl` for a group of steps.
//!
//! Sizes are arguments, so images of every size share one program.

use radixel_plan::{Desc, Target};
use serde::Serialize;

use super::Chain;
use super::nodes::Edge;
use crate::Error;
use crate::kernel::{KernelSpec, PlanBuilder, Plane, Reads, Sample, Step, ValueType, int4};

const WORD_BYTES: usize = 4;
pub(super) const VECTOR_BYTES: usize = 16;
/// A longer run takes too many registers.
const LONG_RUN_BYTES: usize = 64;
/// In pixels, for a flip or a crop that has a kernel to itself.
const MOVED_RUN: usize = 8;
const GROUP_SIZE: usize = 256;
pub(super) const GROUP_WIDTH: usize = 32;

#[derive(Serialize)]
struct Context<'a> {
    run: usize,
    chain: String,
    parameters: String,
    fields: Vec<String>,
    #[serde(flatten)]
    body: &'a Body,
    has_small_inputs: bool,
    has_large_inputs: bool,
    most_words: usize,
}

/// What a work-item does.
#[derive(Default, Serialize)]
struct Body {
    inputs: Vec<Run>,
    scalars: Vec<Scalar>,
    calls: Vec<Call>,
    outputs: Vec<Run>,
}

/// An array that holds a run of one plane.
#[derive(Clone, Serialize)]
struct Run {
    name: String,
    image: String,
    is_shared: bool,
    #[serde(flatten)]
    plane: Plane,
    is_half_height: bool,
    #[serde(flatten)]
    value: ValueType,
    #[serde(skip)]
    bytes: usize,
    /// These follow once the run's length is known.
    values: usize,
    words: usize,
    /// The widest type that divides it.
    vector: &'static str,
    vector_words: usize,
}

#[derive(Serialize)]
struct Scalar {
    name: String,
    fetch: String,
    channels: usize,
    #[serde(flatten)]
    value: ValueType,
}

#[derive(Serialize)]
struct Call {
    kind: &'static str,
    #[serde(skip)]
    roams: bool,
    function: String,
    parameters: String,
    operands: Vec<Operand>,
    results: Vec<Run>,
}

/// Pixel `i` is at `first + i * step` in the array, or at half of `i`.
#[derive(Default, Serialize)]
struct Operand {
    name: String,
    image: String,
    first: usize,
    step: usize,
    is_halved: bool,
}

pub(crate) fn launch(
    mut chain: Chain<'_>,
    builder: &mut PlanBuilder,
    target: &Target,
) -> Result<(), Error> {
    let steps: Vec<_> = chain.steps().collect();
    let mut body = Body::default();
    for &(node, step) in
        steps.iter().filter(|&&(node, _)| is_needed_as_a_run(&chain, node)).collect::<Vec<_>>()
    {
        body.add(&mut chain, node, step)?;
    }
    let only_moves = matches!(steps[..], [(_, step)] if step.keeps_neighbours);
    let run = body.run_length(only_moves);
    let results = body.calls.iter_mut().flat_map(|call| &mut call.results);
    body.inputs
        .iter_mut()
        .chain(&mut body.outputs)
        .chain(results)
        .for_each(|array| array.measure(run));

    let group_width = GROUP_WIDTH.min(target.max_group_size);
    let tile_row: usize = body
        .outputs
        .iter()
        .map(|plane| group_width * plane.words * WORD_BYTES + VECTOR_BYTES)
        .sum();
    let group_height = (GROUP_SIZE.min(target.max_group_size) / group_width)
        .min(target.local_memory / tile_row)
        .max(1);

    let [width, height, frames] = chain.nodes.domain(steps[steps.len() - 1].0);
    let written = chain.finish(None, builder)?;
    let (name, label) = chain.title();
    let spec = KernelSpec {
        name,
        label,
        template: "per_pixel/kernel.cl",
        context: Context {
            run,
            chain: written.source,
            parameters: written.parameters,
            fields: written.fields,
            body: &body,
            has_small_inputs: body.inputs.iter().any(|plane| plane.bytes < WORD_BYTES),
            has_large_inputs: body.inputs.iter().any(|plane| plane.bytes >= WORD_BYTES),
            most_words: body.inputs.iter().map(|plane| plane.words).max().unwrap_or(0),
        },
        variants: if steps.len() == 1 { &steps[0].1.variants } else { &[] },
        images: [chain.reads[0], chain.writes[0]].map(|image| chain.desc(image)),
        local_memory: tile_row * group_height,
        groups: [width.div_ceil(run * group_width), height.div_ceil(group_height), frames],
        group_size: [group_width, group_height, 1],
    };
    builder.launch(
        spec.render_with_f64(written.fp64)?,
        [vec![int4([width, height, 0, 0])], written.arguments].concat(),
    );
    Ok(())
}

/// Any other step is only reached by coordinates.
fn is_needed_as_a_run(chain: &Chain<'_>, node: usize) -> bool {
    let (nodes, image) = (chain.nodes, chain.nodes.flat.nodes[node].outputs[0]);
    let takes_run = |(reader, input)| {
        nodes.edge(reader, input) == Edge::Same && is_needed_as_a_run(chain, reader)
    };
    chain.writes.contains(&image) || nodes.flat.uses(image).any(takes_run)
}

impl Body {
    fn add(&mut self, chain: &mut Chain<'_>, node: usize, step: &Step) -> Result<(), Error> {
        let (own, (function, parameters)) =
            (&chain.nodes.flat.nodes[node], chain.call(node, step)?);
        let mut plane = |plane: Plane| self.input(chain, own.inputs[plane.image], plane, false);
        let (kind, operands) = match &step.reads {
            Reads::Rows(planes) => ("rows", planes.iter().copied().map(plane).collect()),
            Reads::Samples(planes, samples) => {
                let operand = |(index, sample): (usize, &Sample)| Operand {
                    first: sample.first,
                    step: sample.step,
                    is_halved: index > 0,
                    ..plane(planes[sample.plane])
                };
                ("pixels", samples.iter().enumerate().map(operand).collect())
            }
            Reads::Pixels => {
                let kind = match step.writes {
                    Some(_) => "planes",
                    None if chain.nodes.gathers(node) => "gather",
                    None => "pixels",
                };
                let operands =
                    chain.nodes.operands(node).map(|image| self.pixels(chain, image, node));
                (kind, operands.collect::<Result<_, _>>()?)
            }
        };
        let whole = vec![Plane::whole(chain.desc(own.outputs[0]).channels)];
        let mut results = Vec::new();
        for (index, &plane) in step.writes.as_ref().unwrap_or(&whole).iter().enumerate() {
            let image = own.outputs[plane.image];
            results.push(Run::new(chain.name_of(image), index, chain.desc(image), plane));
            self.outputs.extend(results.last().filter(|_| chain.writes.contains(&image)).cloned());
        }
        self.calls.push(Call {
            kind,
            roams: chain.nodes.roams(node),
            function,
            parameters,
            operands,
            results,
        });
        Ok(())
    }

    fn pixels(
        &mut self,
        chain: &mut Chain<'_>,
        image: usize,
        node: usize,
    ) -> Result<Operand, Error> {
        let desc @ Desc { channels, .. } = chain.desc(image);
        let is_shared = chain.is_shared(image, node);
        if !chain.reads.contains(&image) {
            return Ok(Operand {
                name: chain.name_of(image),
                step: channels,
                ..Operand::default()
            });
        }
        if !chain.is_scalar(image, node) {
            return Ok(self.input(chain, image, Plane::whole(channels), is_shared));
        }
        let name = format!("{}_pixel", chain.name_of(image));
        if self.scalars.iter().all(|scalar| scalar.name != name) {
            let (fetch, value) = (chain.fetcher(image, is_shared)?, ValueType::of(desc.depth));
            self.scalars.push(Scalar { name: name.clone(), fetch, channels, value });
        }
        Ok(Operand { name, ..Operand::default() })
    }

    /// Loads a plane, unless that has been done.
    fn input(&mut self, chain: &Chain<'_>, image: usize, plane: Plane, is_shared: bool) -> Operand {
        let (name, plane) = (chain.name_of(image), Plane { image: 0, ..plane });
        let siblings = self.inputs.iter().filter(|run| run.image == name);
        let index = siblings.clone().position(|run| run.plane == plane).unwrap_or(siblings.count());
        let run = Run { is_shared, ..Run::new(name.clone(), index, chain.desc(image), plane) };
        let operand = Operand {
            name: run.name.clone(),
            image: name,
            step: plane.channels,
            ..Operand::default()
        };
        if self.inputs.iter().all(|known| known.name != run.name) {
            self.inputs.push(run);
        }
        operand
    }

    /// The pixels that a work-item takes: whole words in every plane, and whole vectors if it can.
    fn run_length(&self, only_moves: bool) -> usize {
        let bytes = |run: usize| {
            self.inputs
                .iter()
                .chain(&self.outputs)
                .map(move |array| array.plane.values_in(run) * array.bytes)
        };
        let is_whole = |run, unit| bytes(run).all(|bytes| bytes % unit == 0);
        let gathers = self.calls.iter().any(|call| call.roams);
        let takes_pairs =
            self.calls.iter().any(|call| call.kind != "gather" && call.kind != "pixels")
                || self.inputs.iter().any(|run| run.plane.is_half_width);
        let suits = |&run: &usize| {
            // Neighbours that gather should read neighbours, and each pixel is much work unless it is only moved.
            let is_long = gathers && (!only_moves || run >= MOVED_RUN)
                || bytes(2 * run).any(|bytes| bytes > LONG_RUN_BYTES);
            (run > 1 || !takes_pairs)
                && (is_whole(run, VECTOR_BYTES) || is_whole(run, WORD_BYTES) && is_long)
        };
        [1, 2, 4, 8].into_iter().find(suits).unwrap_or(16)
    }
}

impl Run {
    fn new(image: String, index: usize, desc: Desc, plane: Plane) -> Self {
        Self {
            name: if index == 0 { image.clone() } else { format!("{image}_{index}") },
            image,
            is_shared: false,
            plane,
            is_half_height: plane.is_half_height(),
            value: ValueType::of(desc.depth),
            bytes: desc.depth.bytes(),
            values: 0,
            words: 0,
            vector: "",
            vector_words: 0,
        }
    }

    fn measure(&mut self, run: usize) {
        self.values = self.plane.values_in(run);
        self.words = self.values * self.bytes / WORD_BYTES;
        (self.vector, self.vector_words) = match self.words % 4 {
            0 => ("uint4", 4),
            2 => ("uint2", 2),
            _ => ("uint", 1),
        };
    }
}
