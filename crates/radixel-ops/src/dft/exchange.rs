//! Laying values out in local memory so that work-items seldom meet in one bank.

use radixel_plan::Target;
use serde::Serialize;

use super::schedule::Stage;
use super::{Axis, Load, Pass, Schedule};

/// Local memory serves this many bytes at once, if they all lie in different banks.
const BANK_ROW_BYTES: usize = 128;

/// The layout between two stages, in elements.
///
/// Padding follows each finished transform. A butterfly's values then lie evenly spaced for both
/// stages, so each needs one address and constant offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Exchange {
    padding: usize,
    /// What follows each run along a sheet's outer axis, where the next stage reads across those.
    skew: Option<usize>,
    pub(super) line_pitch: usize,
}

/// The layout with the fewest bank conflicts that fits, between each stage and the next.
pub(super) fn exchanges(pass: &Pass, schedule: &Schedule, target: &Target) -> Vec<Exchange> {
    let stages: Vec<_> = schedule.stages().collect();
    let banks = BANK_ROW_BYTES / schedule.element_bytes(pass);
    // An eighth more is enough to spread any stride, and more could cost a resident group.
    let max_pitch =
        max_line_pitch(pass, schedule, target).min(pass.length + pass.length / 8 + banks);
    let rows_share_banks = pass.lanes() == Axis::Rows && schedule.lines > 1;
    let best = |pair: &[Stage]| {
        let blocks = pass.length / pair[1].span;
        let layouts = (0..banks).flat_map(|padding| {
            let line_gaps = 0..if rows_share_banks { banks } else { 1 };
            line_gaps.map(move |gap| Exchange {
                padding,
                skew: None,
                line_pitch: pass.length + blocks * padding + gap,
            })
        });
        let cost = |layout: &Exchange| {
            (layout.cycles(pass, schedule, pair[0], pair[1]), layout.line_pitch)
        };
        let unpadded = Exchange { padding: 0, skew: None, line_pitch: pass.length };
        layouts.filter(|layout| layout.line_pitch <= max_pitch).min_by_key(cost).unwrap_or(unpadded)
    };
    let mut layouts: Vec<_> = stages.windows(2).map(best).collect();
    if let (Load::Sheet, Some(last), Some(stage)) = (pass.load, layouts.last_mut(), stages.last()) {
        let runs = pass.length / pass.outer;
        let room = (max_line_pitch(pass, schedule, target) - pass.length) / runs;
        let skew = (banks / pass.run_of_bins(stage.radix)).max(1).min(room);
        *last = Exchange { padding: 0, skew: Some(skew), line_pitch: pass.length + runs * skew };
    }
    layouts
}

/// The distance between lines while a real row is untangled. Each line starts in the bank after
/// the previous line's work-items.
pub(super) fn untangle_pitch(pass: &Pass, schedule: &Schedule, target: &Target) -> usize {
    let banks = BANK_ROW_BYTES / schedule.element_bytes(pass);
    let mut pitches = pass.length..=max_line_pitch(pass, schedule, target);
    pitches.find(|pitch| pitch % banks == schedule.items % banks).unwrap_or(pass.length)
}

fn max_line_pitch(pass: &Pass, schedule: &Schedule, target: &Target) -> usize {
    target.local_memory / schedule.element_bytes(pass) / schedule.lines
}

impl Exchange {
    /// Cycles that a group spends writing `from`'s results and reading `to`'s inputs.
    fn cycles(self, pass: &Pass, schedule: &Schedule, from: Stage, to: Stage) -> usize {
        let written = |j: usize| j / from.span * (to.span + self.padding) + j % from.span;
        let read = |j: usize| j + j / to.span * self.padding;
        self.access_cycles(pass, schedule, from, written)
            + self.access_cycles(pass, schedule, to, read)
    }

    /// `first` places a butterfly's first value. Its others meet the same conflicts.
    fn access_cycles(
        self,
        pass: &Pass,
        schedule: &Schedule,
        stage: Stage,
        first: impl Fn(usize) -> usize,
    ) -> usize {
        let banks = BANK_ROW_BYTES / schedule.element_bytes(pass);
        let mut cycles = 0;
        for round in 0..stage.per_item {
            for start in (0..schedule.group_size()).step_by(banks) {
                let mut hits = [0; BANK_ROW_BYTES / size_of::<f32>()];
                for id in start..schedule.group_size().min(start + banks) {
                    let (lane, item) = schedule.lane_and_item(pass.lanes(), id);
                    let butterfly = item + round * schedule.items;
                    let address = match pass.lanes() {
                        Axis::Rows => lane * self.line_pitch + first(butterfly),
                        Axis::Columns => first(butterfly) * schedule.lines + lane,
                    };
                    hits[address % banks] += usize::from(butterfly < stage.butterflies);
                }
                cycles += hits.into_iter().max().unwrap_or(0);
            }
        }
        cycles * stage.radix
    }
}

#[cfg(test)]
mod tests {
    use radixel_plan::{Depth, Desc};

    use super::*;
    use crate::dft::Dft;
    use crate::dft::Hints;

    #[test]
    fn padding_removes_every_conflict_of_a_power_of_two() {
        let passes = Dft::forward()
            .resolve(Desc::new(4096, 4096, 2, Depth::F32))
            .unwrap()
            .passes(&Target::nvidia_sm90());
        for (pass, lines) in passes.iter().zip([1, 4]) {
            let schedule = Schedule {
                radices: vec![16; 3],
                items: 256,
                lines,
                split_exchange: false,
                derive_twiddles: false,
                hints: Hints::default(),
            };
            let stages: Vec<_> = schedule.stages().collect();
            let layouts = exchanges(pass, &schedule, &Target::nvidia_sm90());
            assert_eq!(layouts.iter().map(|layout| layout.padding).collect::<Vec<_>>(), [1, 0]);
            for (layout, pair) in layouts.iter().zip(stages.windows(2)) {
                assert_eq!(layout.cycles(pass, &schedule, pair[0], pair[1]), 2 * 4096 * lines / 16);
            }
        }
    }
}
