//! Holding new kernels against the native code, on drivers that radixel has not been tested with.
//!
//! Each group of fused nodes is tried by itself, so that a failure names its kernels.

mod agreement;
mod samples;
mod trial;

use radixel_graph::Flat;
use radixel_plan::Program;

use self::trial::Trial;
use crate::{Desc, Error, Plan};

/// It has tiles that touch no edge and rows that end in part of a vector, and it is a valid 4:2:0 frame.
const TRIAL_SIZE: (usize, usize) = (330, 78);
/// Most windows reach past both of its edges, which takes other branches.
const TINY_SIZE: (usize, usize) = (6, 4);
/// A trial on this much data takes about as long as a build.
const BYTES_PER_BUILD: usize = 32 << 20;

type Planning<'a> = dyn Fn(&Flat) -> Result<Plan, Error> + 'a;

/// Tries every program of `plan` that has no verdict. `plan_of` made it from `flat`.
pub(crate) fn check(
    opencl: &radixel_runtime::Context,
    flat: &Flat,
    plan: &Plan,
    plan_of: &Planning<'_>,
) -> Result<(), Error> {
    let mut unchecked = opencl.unchecked_programs(plan);
    if unchecked.is_empty() {
        return Ok(());
    }
    let checker = Checker { opencl, plan_of, plan };
    // The whole graph comes last, in case a group is planned differently by itself.
    for group in flat.fused_groups()?.iter().chain([flat]).filter(|group| !group.has_custom_nodes())
    {
        if unchecked.is_empty() {
            break;
        }
        let own = checker.plan_of(group)?;
        while unchecked.iter().any(|program| own.programs.contains(program)) {
            let trial = checker.cheapest_trial(group, &own, &unchecked)?;
            let tried: Vec<_> = unchecked.extract_if(.., |program| trial.runs(program)).collect();
            let mut verdict = trial.verdict(&checker, &tried)?;
            if verdict.is_ok()
                && let Some(tiny) = checker.tiny_trial(group, &tried)
            {
                verdict = tiny.verdict(&checker, &tried)?;
            }
            opencl.record_verdict(&tried, verdict)?;
        }
    }
    Ok(())
}

struct Checker<'a> {
    opencl: &'a radixel_runtime::Context,
    plan_of: &'a Planning<'a>,
    /// The one to check, whose programs have been built.
    plan: &'a Plan,
}

impl Checker<'_> {
    fn plan_of(&self, flat: &Flat) -> Result<Plan, Error> {
        (self.plan_of)(flat)
    }

    /// Of those that run any of `unchecked`. Most programs serve every size, but an FFT's has one length.
    fn cheapest_trial(
        &self,
        group: &Flat,
        own: &Plan,
        unchecked: &[&Program],
    ) -> Result<Trial, Error> {
        // A trial must not win by being tiny: its verdict stands for every size.
        let data_cost = |flat: &Flat| {
            let images =
                flat.inputs.iter().chain(&flat.outputs).map(|&image| flat.images[image].bytes());
            images.fold(0, usize::saturating_add).max(BYTES_PER_BUILD / 8)
        };
        let mut candidates: Vec<_> = trial_inputs(&group.descs(&group.inputs))
            .filter_map(|inputs| group.with_inputs(&inputs).ok())
            .collect();
        candidates.sort_by_key(data_cost);
        let (mut least, mut best) = (data_cost(group).saturating_add(1), None);
        for flat in candidates {
            if data_cost(&flat) >= least {
                break;
            }
            let Ok(plan) = self.plan_of(&flat) else { continue };
            let builds =
                plan.programs.iter().filter(|new| !self.plan.programs.contains(new)).count();
            let cost = data_cost(&flat).saturating_add(builds * BYTES_PER_BUILD);
            if cost < least && unchecked.iter().any(|program| plan.programs.contains(program)) {
                (least, best) = (cost, Some((flat, plan)));
            }
        }
        let smaller = best.and_then(|(flat, plan)| Trial::new(self, flat, plan).ok());
        smaller.map_or_else(|| Trial::new(self, group.clone(), own.clone()), Ok)
    }

    /// Only if it runs nothing but `programs`, so that it needs no build and blames no others.
    fn tiny_trial(&self, group: &Flat, programs: &[&Program]) -> Option<Trial> {
        let inputs = resized(&group.descs(&group.inputs), TINY_SIZE, 1)?;
        let flat = group.with_inputs(&inputs).ok()?;
        let plan = self.plan_of(&flat).ok()?;
        let is_covered = plan.programs.iter().all(|program| programs.contains(&program));
        is_covered.then(|| Trial::new(self, flat, plan).ok())?
    }
}

/// Other sizes for `inputs`, the most telling first.
fn trial_inputs(inputs: &[Desc]) -> impl Iterator<Item = Vec<Desc>> {
    let (width, height) = TRIAL_SIZE;
    let sizes = inputs.first().into_iter().flat_map(move |main| {
        [
            (width, height, 2),
            (main.width, height, 1),
            (width, main.height, 1),
            (main.width, main.height.min(6), 1),
            (main.width, main.height, 1),
        ]
    });
    sizes.filter_map(|(width, height, frames)| resized(inputs, (width, height), frames))
}

/// Taps and scalars keep their own size.
fn resized(inputs: &[Desc], (width, height): (usize, usize), frames: usize) -> Option<Vec<Desc>> {
    let main = inputs.first()?;
    let resize = |input: &Desc| {
        // Chroma planes are half the size.
        let is_main_over = |&divisor: &usize| {
            input.width == main.width.div_ceil(divisor)
                && input.height == main.height.div_ceil(divisor)
        };
        let divisor = [1, 2].into_iter().find(is_main_over);
        let image =
            divisor.map_or(*input, |by| input.with_size(width.div_ceil(by), height.div_ceil(by)));
        image.with_batch(input.batch.min(frames))
    };
    Some(inputs.iter().map(resize).collect())
}
