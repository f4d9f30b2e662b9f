//! Checking and timing one graph under other schedules.
//!
//! It times whole runs, since a pass also decides what the next one finds in the cache. The host's clock would see only the
//! launches of a short run, so that is timed by the device's.

use std::time::{Duration, Instant};

use radixel_ops::dft::{Schedule, plan_with};
use radixel_plan::Target;
use radixel_runtime::LoadedPlan;

use crate::{Context, ContextOptions, Convert, Depth, Desc, Device, Error, Graph, Image};

/// A round is about this long, unless one run is longer.
const ROUND_TIME: Duration = Duration::from_millis(2);
const MOST_RUNS: u32 = 200;
const SHORT_RUN: Duration = Duration::from_micros(20);
/// How many times further from the reference than the first schedules a candidate may be.
const ERROR_ALLOWANCE: f64 = 4.0;
/// Beyond this a graph is too ill-conditioned to tell a wrong schedule from a right one.
const WORST_ERROR: f64 = 1e-2;

pub(super) struct Bench<'a> {
    /// One of its own, so that the losers reach no cache that outlives the search.
    context: Context,
    opencl: radixel_runtime::Context,
    pub(super) target: &'a Target,
    graph: &'a Graph,
    inputs: Vec<Image>,
    outputs: Vec<Image>,
    /// Of each output: its values, and the relative error that is allowed.
    expected: Vec<(Vec<f64>, f64)>,
    runs_in_a_round: u32,
    is_short: bool,
    pub(super) tried: usize,
    pub(super) rejected: usize,
}

impl<'a> Bench<'a> {
    /// With the plan of `schedules`, which sets the standard.
    pub(super) fn new(
        device: &'static Device,
        target: &'a Target,
        graph: &'a Graph,
        descs: &[Desc],
        schedules: &[Schedule],
    ) -> Result<(Self, LoadedPlan), Error> {
        let (mut bench, first) = Self::with_clock(device, target, graph, descs, schedules, false)?;
        if bench.time(&[&first], 2)?[0] > SHORT_RUN {
            return Ok((bench, first));
        }
        Self::with_clock(device, target, graph, descs, schedules, true)
    }

    fn with_clock(
        device: &'static Device,
        target: &'a Target,
        graph: &'a Graph,
        descs: &[Desc],
        schedules: &[Schedule],
        is_short: bool,
    ) -> Result<(Self, LoadedPlan), Error> {
        let options = ContextOptions::default().cache_folder(None).profiling(is_short);
        let opencl = radixel_runtime::Context::with_options(device, options)?;
        let context = Context::with_target(opencl.clone(), target.clone());
        let on_host = each((0..).zip(descs), |(seed, &desc)| noise(desc, seed))?;
        let mut bench = Self {
            inputs: each(&on_host, |image| context.upload_view(image))?,
            outputs: each(graph.outputs(descs)?, |desc| context.zeros(desc))?,
            context,
            opencl,
            target,
            graph,
            expected: Vec::new(),
            runs_in_a_round: 1,
            is_short,
            tried: 0,
            rejected: 0,
        };
        let first = bench.load(schedules)?;
        let found = bench.results(&first)?;
        // A custom node may have no native form. The first schedules are then the reference.
        let reference = native_results(graph, &on_host).unwrap_or_else(|_| found.clone());
        for ((reference, found), output) in reference.into_iter().zip(found).zip(&bench.outputs) {
            let error = relative_error(&found, &reference);
            if error > WORST_ERROR {
                let problem = format!(
                    "the back ends differ by {error:.1e} on noise, so no candidate could be checked"
                );
                return Err(Error::Tuning { problem });
            }
            let rounding = match output.desc().depth {
                Depth::F64 => 1e-15,
                Depth::F32 => 5e-7,
                _ => 5e-4,
            };
            bench.expected.push((reference, ERROR_ALLOWANCE * error.max(rounding)));
        }
        let one_run = bench.time(&[&first], 2)?[0];
        bench.runs_in_a_round = (ROUND_TIME.div_duration_f64(one_run) as u32).clamp(1, MOST_RUNS);
        Ok((bench, first))
    }

    pub(super) fn compute_units(&self) -> usize {
        self.opencl.device().compute_units() as usize
    }

    /// With a schedule for each pass.
    pub(super) fn load(&self, schedules: &[Schedule]) -> Result<LoadedPlan, Error> {
        let (descs, mut schedules) =
            (self.inputs.iter().map(Image::desc).collect::<Vec<_>>(), schedules.iter().cloned());
        let choose = &mut |_: &_, usual| schedules.next().unwrap_or(usual);
        let plan = plan_with(self.graph, &descs, self.target, choose)?;
        // SAFETY: the plan comes unaltered from `radixel-graph`, and whoever made a custom node
        // vouched for it.
        Ok(unsafe { self.opencl.load(&plan) }?)
    }

    /// A plan that has built, run and given the right result. One that needs too many registers,
    /// for example, fails to launch.
    pub(super) fn candidate(&mut self, schedules: &[Schedule]) -> Option<LoadedPlan> {
        let plan = self.load(schedules).ok().filter(|plan| self.is_right(plan));
        self.tried += 1;
        self.rejected += usize::from(plan.is_none());
        plan
    }

    fn is_right(&mut self, plan: &LoadedPlan) -> bool {
        self.results(plan).is_ok_and(|results| {
            let mut pairs = results.iter().zip(&self.expected);
            pairs.all(|(found, (reference, allowed))| relative_error(found, reference) <= *allowed)
        })
    }

    /// One run's time with each of `plans`, by its best round. They take turns, so that all meet
    /// the same conditions.
    pub(super) fn time(
        &mut self,
        plans: &[&LoadedPlan],
        rounds: usize,
    ) -> Result<Vec<Duration>, Error> {
        let mut best = vec![Duration::MAX; plans.len()];
        for _ in 0..rounds {
            for (plan, best) in plans.iter().zip(&mut best) {
                *best = (self.run(plan, self.runs_in_a_round)? / self.runs_in_a_round).min(*best);
            }
        }
        Ok(best)
    }

    fn run(&mut self, plan: &LoadedPlan, runs: u32) -> Result<Duration, Error> {
        let inputs = each(&self.inputs, |image| image.view().region.on_device())?;
        let mut outputs = each(&mut self.outputs, |image| image.view_mut().region.on_device())?;
        if self.is_short {
            let events = each(0..runs, |_| Ok(plan.run_with_events(&inputs, &mut outputs)?))?;
            return events.iter().flatten().map(|event| Ok(event.duration()?)).sum();
        }
        let start = Instant::now();
        (0..runs).try_for_each(|_| plan.run(&inputs, &mut outputs))?;
        self.context.finish().map(|()| start.elapsed())
    }

    fn results(&mut self, plan: &LoadedPlan) -> Result<Vec<Vec<f64>>, Error> {
        // An earlier candidate's results must not pass for this one's.
        for output in &mut self.outputs {
            *output = self.context.zeros(output.desc())?;
        }
        self.run(plan, 1)?;
        each(&self.outputs, |output| widened(&Context::native().upload_view(output)?))
    }
}

fn each<A, B>(
    items: impl IntoIterator<Item = A>,
    function: impl FnMut(A) -> Result<B, Error>,
) -> Result<Vec<B>, Error> {
    items.into_iter().map(function).collect()
}

/// On the native back end.
fn noise(desc: Desc, seed: u64) -> Result<Image, Error> {
    let (floats, mut random) = (desc.with_depth(Depth::F32), fastrand::Rng::with_seed(seed));
    let mut values = radixel_graph::native::zeroed::<f32>(floats.len_of::<f32>()?)?;
    values.fill_with(|| 2.0 * random.f32() - 1.0);
    let scale = if desc.depth.is_float() { 1.0 } else { 127.0 };
    Context::native().upload(&values, floats)?.convert(Convert::to(desc.depth).scale(scale))
}

fn native_results(graph: &Graph, inputs: &[Image]) -> Result<Vec<Vec<f64>>, Error> {
    let native = Context::native();
    let compiled =
        native.compile_uncached(graph, &inputs.iter().map(Image::desc).collect::<Vec<_>>())?;
    let mut outputs = each(compiled.outputs(), |&desc| native.zeros(desc))?;
    compiled.run(inputs.iter().map(Image::view), outputs.iter_mut().map(Image::view_mut))?;
    each(&outputs, widened)
}

fn widened(image: &Image) -> Result<Vec<f64>, Error> {
    image.convert(Convert::to(Depth::F64))?.download()
}

/// In the L2 norm, over the reference's finite values. Infinite if `found` has no number there.
fn relative_error(found: &[f64], reference: &[f64]) -> f64 {
    let pairs = found.iter().zip(reference).filter(|(_, reference)| reference.is_finite());
    let (error, size) =
        pairs.fold((0.0, f64::MIN_POSITIVE), |(error, size), (found, reference)| {
            (error + (found - reference).powi(2), size + reference.powi(2))
        });
    if error.is_nan() { f64::INFINITY } else { (error / size).sqrt() }
}
