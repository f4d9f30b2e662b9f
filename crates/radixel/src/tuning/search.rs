//! The search for one pass's fastest schedule: shapes first, and then the neighbours of the best.

use std::time::{Duration, Instant};

use radixel_ops::dft::variations::{
    are_of_one_shape, cache_hints, other_twiddles, register_caps, reorderings,
};
use radixel_ops::dft::{self, Hints, Pass, Schedule};
use radixel_runtime::LoadedPlan;

use super::bench::Bench;
use crate::Error;

pub(super) const FINAL_ROUNDS: usize = 15;
const ROUNDS: usize = 3;
const SHAPES: usize = 16;
/// How many of the fastest schedules are kept for the next step to start from.
const LEADERS: usize = 3;
/// A hint must gain this much, to be told from noise.
const HINT_HANDICAP: f64 = 1.003;
/// And a schedule this much, to replace the one in use.
const MARGIN: f64 = 1.01;

struct Search<'a, 'b> {
    bench: &'a mut Bench<'b>,
    /// For all passes. Only those in `varied` change.
    schedules: Vec<Schedule>,
    varied: &'a [usize],
    start: Instant,
    budget: Duration,
    seen: Vec<Schedule>,
    /// The fastest first.
    leaders: Vec<(Schedule, LoadedPlan)>,
}

/// For the passes numbered `varied`, which are all like `pass`. One other schedule is always tried.
pub(super) fn fastest(
    bench: &mut Bench<'_>,
    pass: &Pass,
    varied: &[usize],
    schedules: &[Schedule],
    budget: Duration,
) -> Result<Schedule, Error> {
    let in_use = schedules[varied[0]].clone();
    let mut search = Search {
        leaders: vec![(in_use.clone(), bench.load(schedules)?)],
        seen: vec![in_use.clone()],
        schedules: schedules.to_vec(),
        start: Instant::now(),
        bench,
        varied,
        budget,
    };
    search.explore(pass)?;
    search.rank(FINAL_ROUNDS)?;
    let (best, plan) = search.leaders.swap_remove(0);
    let times = bench.time(&[&bench.load(schedules)?, &plan], FINAL_ROUNDS)?;
    Ok(if times[0].div_duration_f64(times[1]) > MARGIN { best } else { in_use })
}

impl Search<'_, '_> {
    /// Each step ends at its own fraction of the budget, so that a short search has every kind.
    fn explore(&mut self, pass: &Pass) -> Result<(), Error> {
        let mut candidates = dft::candidates(pass, self.bench.target);
        candidates.retain(|schedule| !dft::is_slow_to_build(schedule, pass));
        let mut shapes = Vec::<Schedule>::new();
        for candidate in &candidates {
            if shapes.len() < SHAPES
                && !shapes.iter().any(|shape| are_of_one_shape(shape, candidate))
            {
                shapes.push(candidate.clone());
            }
        }
        let (takes_hints, compute_units) =
            (self.bench.target.inline_ptx, self.bench.compute_units());
        let scale = if takes_hints { 0.7 } else { 1.0 };
        self.try_until(0.45 * scale, shapes)?;
        self.vary(0.7 * scale, LEADERS, |leader| {
            candidates.iter().filter(|c| are_of_one_shape(c, leader)).take(4).cloned().collect()
        })?;
        self.vary(0.9 * scale, LEADERS - 1, reorderings)?;
        self.vary(scale, LEADERS, other_twiddles)?;
        if takes_hints {
            self.vary(0.8, LEADERS - 1, register_caps)?;
            // Twice, so that hints can combine.
            for end in [0.9, 1.0] {
                self.vary(end, 1, |leader| cache_hints(leader, pass, compute_units))?;
            }
        }
        Ok(())
    }

    fn vary(
        &mut self,
        end: f64,
        leaders: usize,
        variations: impl Fn(&Schedule) -> Vec<Schedule>,
    ) -> Result<(), Error> {
        let leaders = self.leaders.iter().take(leaders);
        self.try_until(end, leaders.flat_map(|(leader, _)| variations(leader)).collect())
    }

    fn try_until(&mut self, end: f64, schedules: Vec<Schedule>) -> Result<(), Error> {
        let before = self.leaders.len();
        for schedule in schedules {
            let is_late = self.start.elapsed().as_secs_f64() > end * self.budget.as_secs_f64();
            if (is_late && self.seen.len() > 1) || self.seen.contains(&schedule) {
                continue;
            }
            self.seen.push(schedule.clone());
            self.varied.iter().for_each(|&index| self.schedules[index] = schedule.clone());
            self.leaders.extend(self.bench.candidate(&self.schedules).map(|plan| (schedule, plan)));
        }
        if self.leaders.len() > before { self.rank(ROUNDS) } else { Ok(()) }
    }

    fn rank(&mut self, rounds: usize) -> Result<(), Error> {
        let plans: Vec<_> = self.leaders.iter().map(|(_, plan)| plan).collect();
        let mut timed: Vec<_> =
            self.bench.time(&plans, rounds)?.into_iter().zip(self.leaders.drain(..)).collect();
        timed.sort_by_key(|(time, (schedule, _))| time.mul_f64(handicap(schedule.hints)));
        self.leaders.extend(timed.into_iter().take(LEADERS).map(|(_, leader)| leader));
        Ok(())
    }
}

fn handicap(Hints { max_registers, read, stream_writes, prefetch_groups }: Hints) -> f64 {
    let hints = [max_registers.is_some(), read.is_some(), stream_writes, prefetch_groups.is_some()];
    HINT_HANDICAP.powi(hints.into_iter().map(i32::from).sum())
}
