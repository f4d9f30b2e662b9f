//! A compiled operation with its device images, kept from one frame to the next.

use std::time::{Duration, Instant};

use anyhow::Result;
use radixel::{Compiled, Context, Desc, Graph, Image};

use crate::frame::{Frame, with_values};

pub(crate) struct Resident {
    graph: Graph,
    compiled: Compiled,
    pub(crate) context: Context,
    /// The native back end has none: it works on the frames themselves.
    inputs: Vec<Image>,
    outputs: Vec<Image>,
}

impl Resident {
    pub(crate) fn new(graph: Graph, compiled: Compiled, context: Context) -> Result<Self> {
        let images = |descs: &[Desc]| match context.device() {
            Some(_) => descs.iter().map(|&desc| context.zeros(desc)).collect(),
            None => Ok(Vec::new()),
        };
        let (inputs, outputs) = (images(compiled.inputs())?, images(compiled.outputs())?);
        context.finish()?;
        Ok(Self { graph, compiled, context, inputs, outputs })
    }

    pub(crate) fn is_for(&self, graph: &Graph, inputs: &[Desc]) -> bool {
        self.graph == *graph && self.compiled.inputs() == inputs
    }

    pub(crate) fn outputs(&self) -> &[Desc] {
        self.compiled.outputs()
    }

    pub(crate) fn upload(&mut self, input: &Frame) -> Result<()> {
        for (image, (_, values)) in self.inputs.iter_mut().zip(input.planes()) {
            with_values!(values, values => image.view_mut().upload(values))?;
        }
        Ok(())
    }

    pub(crate) fn run(&mut self, input: &Frame, output: &mut Frame) -> Result<()> {
        let Self { compiled, inputs, outputs, .. } = self;
        Ok(match inputs.is_empty() {
            true => compiled.run(input.views()?, output.views_mut()?),
            false => compiled
                .run(inputs.iter().map(Image::view), outputs.iter_mut().map(Image::view_mut)),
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

pub(crate) fn timed(action: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    action().map(|()| start.elapsed())
}
