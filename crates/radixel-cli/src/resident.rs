//! A compiled operation with its device images, kept from one frame to the next.

use std::time::{Duration, Instant};

use anyhow::Result;
use radixel::{Compiled, Context, Desc, Graph, Image, Stream, Tiled};
use radixel_io::with_values;
use radixel_plan::Target;

use crate::frame::Frame;
use crate::workload::{Operand, Workload};

/// Of a frame and its result. A stream pins four times as much.
const MAX_STREAMED_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Explain {
    Text,
    /// For Graphviz
    Dot,
}

enum Program {
    Whole(Compiled),
    Tiled(Tiled),
}

pub(crate) struct Resident {
    graph: Graph,
    program: Program,
    /// The inputs and then the operands.
    descs: Vec<Desc>,
    pub(crate) context: Context,
    /// The native back end and tiles have none: they work on the frames themselves.
    inputs: Vec<Image>,
    outputs: Vec<Image>,
    operands: Vec<Image>,
    /// Once it has been asked for.
    stream: Option<Option<Stream>>,
}

impl Resident {
    pub(crate) fn new(
        work: &Workload,
        inputs: &[Desc],
        context: &Context,
    ) -> Result<Self, radixel::Error> {
        // A picture may be as large as the inputs. A spectrum is made by the back end that reads it.
        let home = if context.may_need_tiles(inputs) { &Context::native() } else { context };
        let operands = work.operands.iter().map(|operand| match operand.preparation {
            Some(_) => prepared(operand, context),
            None => prepared(operand, home),
        });
        let operands: Vec<_> = operands.collect::<Result<_, _>>()?;
        let descs: Vec<_> =
            inputs.iter().copied().chain(operands.iter().map(Image::desc)).collect();
        let (graph, outputs) = (work.graph.clone(), work.graph.outputs(&descs)?);
        let is_large = context.may_need_tiles(&[&descs[..], &outputs].concat());
        let program = match is_large {
            true => Program::Tiled(context.compile_tiled(graph.clone(), &descs)?),
            false => Program::Whole(context.compile(graph.clone(), &descs)?),
        };
        let images = |descs: &[Desc]| match context.device() {
            Some(_) if !is_large => descs.iter().map(|&desc| context.zeros(desc)).collect(),
            _ => Ok(Vec::new()),
        };
        let (inputs, outputs) = (images(inputs)?, images(&outputs)?);
        context.finish()?;
        Ok(Self {
            graph,
            program,
            descs,
            context: context.clone(),
            inputs,
            operands,
            outputs,
            stream: None,
        })
    }

    /// There is one on a device, unless it would upload the operands with every frame, or finds no memory.
    pub(crate) fn stream(&mut self) -> Option<&mut Stream> {
        let Program::Whole(compiled) = &self.program else { return None };
        let bytes: usize =
            self.inputs.iter().chain(&self.outputs).map(|image| image.desc().bytes()).sum();
        let suits = (1..=MAX_STREAMED_BYTES).contains(&bytes) && self.operands.is_empty();
        self.stream.get_or_insert_with(|| suits.then(|| compiled.stream().ok()).flatten()).as_mut()
    }

    pub(crate) fn is_for(&self, graph: &Graph, inputs: &[Desc]) -> bool {
        self.graph == *graph && self.descs[..self.descs.len() - self.operands.len()] == *inputs
    }

    pub(crate) fn outputs(&self) -> &[Desc] {
        match &self.program {
            Program::Whole(compiled) => compiled.outputs(),
            Program::Tiled(tiled) => tiled.outputs(),
        }
    }

    /// Natively, the text also says what a device would do.
    pub(crate) fn explanation(&self, form: Explain) -> String {
        let (own, bands) = match &self.program {
            Program::Whole(compiled) => (compiled.explain(), 1),
            Program::Tiled(tiled) => (tiled.explain(), tiled.bands()),
        };
        let (name, target) = (self.context.name(), Target::portable_f64());
        let elsewhere =
            self.context.device().is_none().then(|| self.graph.explain(&self.descs, &target).ok());
        match (form, elsewhere.flatten()) {
            (Explain::Dot, _) => own.to_graphviz(),
            (Explain::Text, None) if bands > 1 => {
                format!("On {name}, for each of {bands} bands:\n{own}")
            }
            (Explain::Text, None) => format!("On {name}:\n{own}"),
            (Explain::Text, Some(fused)) => {
                format!("On native:\n{own}\nOn an OpenCL device it would be:\n{fused}")
            }
        }
    }

    pub(crate) fn upload(&mut self, input: &Frame) -> Result<()> {
        for (image, (_, values)) in self.inputs.iter_mut().zip(input.planes()) {
            with_values!(values, values => image.view_mut().upload(values))?;
        }
        Ok(())
    }

    pub(crate) fn run(&mut self, input: &Frame, output: &mut Frame) -> Result<()> {
        let Self { program, inputs, outputs, operands, .. } = self;
        let operands = operands.iter().map(Image::view);
        Ok(match program {
            Program::Tiled(tiled) => {
                tiled.run(input.views()?.into_iter().chain(operands), output.views_mut()?)
            }
            Program::Whole(compiled) if inputs.is_empty() => {
                compiled.run(input.views()?.into_iter().chain(operands), output.views_mut()?)
            }
            Program::Whole(compiled) => compiled.run(
                inputs.iter().map(Image::view).chain(operands),
                outputs.iter_mut().map(Image::view_mut),
            ),
        }?)
    }

    pub(crate) fn download(&self, output: &mut Frame) -> Result<()> {
        for (image, (_, values)) in self.outputs.iter().zip(output.planes_mut()) {
            with_values!(values, values => image.view().download_into(values))?;
        }
        Ok(())
    }

    /// The median of several rounds of back-to-back runs, each closed by one wait.
    pub(crate) fn time_runs(&mut self, input: &Frame, output: &mut Frame) -> Result<Duration> {
        const ROUNDS: usize = 5;
        const ROUND_TIME: Duration = Duration::from_millis(20);
        let mut round = |runs: u32| {
            let all = timed(|| {
                (0..runs).try_for_each(|_| self.run(input, output))?;
                Ok(self.context.finish()?)
            });
            all.map(|all| all / runs)
        };
        let runs = (ROUND_TIME.div_duration_f64(round(1)?) as u32).clamp(1, 30);
        let mut rounds = (0..ROUNDS).map(|_| round(runs)).collect::<Result<Vec<_>>>()?;
        rounds.sort();
        Ok(rounds[ROUNDS / 2])
    }
}

pub(crate) fn prepared(
    Operand { frame, preparation }: &Operand,
    context: &Context,
) -> Result<Image, radixel::Error> {
    let given = with_values!(&frame.values, values => context.upload(values, frame.desc))?;
    let Some(graph) = preparation else { return Ok(given) };
    given.apply(graph.clone())
}

pub(crate) fn timed(action: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    action().map(|()| start.elapsed())
}
