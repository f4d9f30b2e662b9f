//! The search for one pass's fastest schedule.
//!
//! It times whole transforms, since a pass also decides what the next one finds in the cache.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use radixel_codegen::dft::{self, Axis, Hints, Pass, ReadHint, Schedule, Tuned};
use radixel_plan::{Desc, Layout};
use radixel_runtime::{Buffer, Context, LoadedPlan, View};

use crate::Selection;
use crate::problem::{Author, Problem, placed};
use crate::timing::round_us;
use crate::tune::read_table;
use crate::turns::Turns;

/// How many of the fastest schedules each later step of the search starts from.
const LEADERS: usize = 3;
/// A hint must gain this much, to be told from noise.
const HINT_HANDICAP: f64 = 1.003;
const SHORT_BYTES: usize = 20 << 20;
/// In one compute unit of NVIDIA's GPUs.
const REGISTERS: usize = 65536;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    pass: usize,
    #[arg(long)]
    shapes: usize,
    #[arg(long)]
    table: PathBuf,
    #[arg(long)]
    turns: PathBuf,
}

struct Search {
    cx: Context,
    problem: Problem,
    result: Desc,
    index: usize,
    /// For all passes. Only the one at `index` is varied.
    schedules: Vec<Schedule>,
    input: Buffer,
    output: Buffer,
    turns: Turns,
    /// The fastest first.
    trials: Vec<Trial>,
}

struct Trial {
    schedule: Schedule,
    plan: LoadedPlan,
    us: f64,
}

/// Prints the winner as JSON, and every timing to standard error.
pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let problem = arguments.selection.problems()?[0];
    let turns = Turns::open(&arguments.turns)?;
    let (result, data) = (problem.graph().outputs(&problem.inputs())?[0], problem.data()?);
    let cx = radixel::Context::select(&arguments.selection.device)?
        .opencl()
        .context("tuning needs OpenCL")?
        .clone();
    let (passes, mut schedules): (Vec<_>, Vec<_>) =
        problem.passes(cx.target())?.into_iter().unzip();
    let table = read_table(&arguments.table)?;
    for (pass, schedule) in passes.iter().zip(&mut schedules) {
        let wanted = Tuned::new(pass, schedule.clone());
        if let Some(entry) = table.iter().find(|entry| entry.same_pass(&wanted)) {
            *schedule = entry.schedule.clone();
        }
    }
    let mut search = Search {
        schedules,
        input: cx.upload(&data.input)?,
        output: cx.zeros(result.bytes())?,
        turns,
        trials: Vec::new(),
        index: arguments.pass,
        cx,
        problem,
        result,
    };
    let pass = passes[arguments.pass];
    search.explore(&pass, arguments.shapes)?;
    let winner = search.trials.remove(0);
    data.check(bytemuck::cast_slice(&search.result_of(&winner.plan)?), Author::Radixel)
        .context(format!("{:?}", winner.schedule))?;
    println!("{}", serde_json::to_string(&Tuned::new(&pass, winner.schedule))?);
    Ok(())
}

impl Search {
    fn explore(&mut self, pass: &Pass, shapes: usize) -> Result<()> {
        let mut candidates = dft::candidates(pass, self.cx.target());
        candidates.retain(|schedule| !dft::is_slow_to_build(schedule, pass));
        let same_shape = |a: &Schedule, b: &Schedule| {
            a.items == b.items && sorted(&a.radices) == sorted(&b.radices)
        };

        let mut starts = vec![self.schedules[self.index].clone()];
        for candidate in &candidates {
            if starts.len() <= shapes
                && !starts[1..].iter().any(|start| same_shape(start, candidate))
            {
                starts.push(candidate.clone());
            }
        }
        self.try_all(starts)?;
        if shapes > 0 {
            self.vary(LEADERS, |leader| {
                candidates.iter().filter(|c| same_shape(c, leader)).take(4).cloned().collect()
            })?;
            self.vary(LEADERS - 1, reorderings)?;
        }
        self.vary(LEADERS, |leader| {
            vec![Schedule { derive_twiddles: !leader.derive_twiddles, ..leader.clone() }]
        })?;
        if self.cx.target().inline_ptx {
            self.vary(LEADERS - 1, register_caps)?;
            let compute_units = self.cx.device().compute_units() as usize;
            // Twice, so that hints can combine.
            for _ in 0..2 {
                self.vary(1, |leader| cache_hints(leader, pass, compute_units))?;
            }
        }
        self.trials.truncate(LEADERS + 1);
        self.time(0, 10)
    }

    fn vary(
        &mut self,
        leaders: usize,
        variations: impl Fn(&Schedule) -> Vec<Schedule>,
    ) -> Result<()> {
        let schedules =
            self.trials.iter().take(leaders).flat_map(|leader| variations(&leader.schedule));
        self.try_all(schedules.collect())
    }

    fn try_all(&mut self, schedules: Vec<Schedule>) -> Result<()> {
        let first_new = self.trials.len();
        for schedule in schedules {
            if self.trials.iter().all(|trial| trial.schedule != schedule) {
                // Only a transform so short that launching it takes much of its time needs idle cores.
                let _building =
                    (self.input.bytes() < SHORT_BYTES).then(|| self.turns.shared()).transpose()?;
                self.schedules[self.index] = schedule.clone();
                let mut chosen = self.schedules.iter().cloned();
                let choose = &mut |_: &Pass, usual| chosen.next().unwrap_or(usual);
                let plan = self.problem.graph().plan_with(
                    &self.problem.inputs(),
                    self.cx.target(),
                    choose,
                )?;
                // SAFETY: the plan comes unaltered from `radixel-codegen`.
                let plan = unsafe { self.cx.load(&plan) }?;
                self.trials.push(Trial { schedule, plan, us: f64::INFINITY });
            }
        }
        // The leaders run again beside the newcomers, so that both meet the same conditions.
        self.trials[..first_new].rotate_left(LEADERS.min(first_new));
        self.time(first_new.saturating_sub(LEADERS), 3)
    }

    /// Times the trials from `first` on, by their best rounds.
    fn time(&mut self, first: usize, rounds: usize) -> Result<()> {
        let (inputs, to) = (views(&self.input, self.problem)?, self.result);
        let mut outputs = [self.output.view_mut(to, Layout::packed(to))?];
        let calls = ((400 << 20) / to.bytes()).clamp(6, 30);
        self.trials[first..].iter_mut().for_each(|trial| trial.us = f64::INFINITY);
        let alone = self.turns.exclusive()?;
        for _ in 0..rounds {
            for trial in &mut self.trials[first..] {
                // A schedule that needs too many registers fails to launch, and so never wins.
                let us = round_us(
                    calls,
                    || Ok(trial.plan.run(&inputs, &mut outputs)?),
                    || Ok(self.cx.finish()?),
                );
                trial.us = trial.us.min(us.unwrap_or(f64::INFINITY));
            }
        }
        drop(alone);
        for Trial { schedule, us, .. } in &self.trials[first..] {
            let line = format!(
                "{}|{}|{rounds}|{us:.2}|{}\n",
                self.problem,
                self.index,
                serde_json::to_string(schedule)?
            );
            std::io::stderr().write_all(line.as_bytes())?;
        }
        self.trials.sort_by(|a, b| a.score().total_cmp(&b.score()));
        Ok(())
    }

    fn result_of(&self, plan: &LoadedPlan) -> Result<Vec<f32>> {
        let to = self.result;
        let (mut output, mut result) = (self.cx.zeros(to.bytes())?, vec![0.0; to.len_of::<f32>()?]);
        plan.run(
            &views(&self.input, self.problem)?,
            &mut [output.view_mut(to, Layout::packed(to))?],
        )?;
        output.view(to, Layout::packed(to))?.read(bytemuck::cast_slice_mut(&mut result))?;
        Ok(result)
    }
}

impl Trial {
    fn score(&self) -> f64 {
        let Hints { max_registers, read, stream_writes, prefetch_groups } = self.schedule.hints;
        let hints =
            [max_registers.is_some(), read.is_some(), stream_writes, prefetch_groups.is_some()];
        hints.into_iter().filter(|&used| used).fold(self.us, |us, _| us * HINT_HANDICAP)
    }
}

fn views(inputs: &Buffer, problem: Problem) -> Result<Vec<View<'_>>> {
    placed(&problem.inputs(), 0).map(|(desc, layout)| Ok(inputs.view(desc, layout)?)).collect()
}

fn sorted(radices: &[usize]) -> Vec<usize> {
    let mut radices = radices.to_vec();
    radices.sort_unstable();
    radices
}

/// The rotations of the stages, forwards and backwards: for three stages, every order.
fn reorderings(schedule: &Schedule) -> Vec<Schedule> {
    let mut found = Vec::new();
    let mut radices = schedule.radices.clone();
    for _ in 0..2 {
        for _ in 0..radices.len() {
            radices.rotate_left(1);
            found.push(Schedule { radices: radices.clone(), ..schedule.clone() });
        }
        radices.reverse();
    }
    found
}

/// The tightest few caps that leave room for the values, each of which fits one more group.
fn register_caps(schedule: &Schedule) -> Vec<Schedule> {
    let work_items = schedule.group_size().next_multiple_of(32);
    let mut caps: Vec<_> =
        (1..=2048 / work_items).map(|groups| REGISTERS / (groups * work_items) / 8 * 8).collect();
    caps.retain(|&cap| (2 * schedule.values() + 8..256).contains(&cap));
    caps.dedup();
    let capped = |cap| Schedule {
        hints: Hints { max_registers: Some(cap), ..schedule.hints },
        ..schedule.clone()
    };
    caps.into_iter().rev().take(3).map(capped).collect()
}

fn cache_hints(schedule: &Schedule, pass: &Pass, compute_units: usize) -> Vec<Schedule> {
    let hints = schedule.hints;
    let mut found = vec![Hints { stream_writes: !hints.stream_writes, ..hints }];
    found.extend(
        [None, Some(ReadHint::Stream), Some(ReadHint::WholeLine)]
            .map(|read| Hints { read, ..hints }),
    );
    if pass.axis == Axis::Columns {
        let distances = [1, 2, 3, 4].map(|quarters| Some(compute_units * quarters / 4));
        found.extend(distances.map(|prefetch_groups| Hints { prefetch_groups, ..hints }));
    }
    found.into_iter().map(|hints| Schedule { hints, ..schedule.clone() }).collect()
}
