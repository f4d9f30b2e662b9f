//! Schedules that won a measurement. `radixel-benches` writes the tables.

use std::sync::LazyLock;

use radixel_plan::{Depth, Target};
use serde::{Deserialize, Serialize};

use super::search::is_slow_to_build;
use super::{Axis, Leg, Load, Pass, Schedule, Store};

/// The best schedule measured for one pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuned {
    /// Along which neighbouring FFTs lie.
    pub axis: Axis,
    pub length: usize,
    pub depth: Depth,
    pub load: Load,
    pub store: Store,
    /// Over all frames.
    pub lines: usize,
    /// Unless the pass is plain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leg: Option<Leg>,
    pub schedule: Schedule,
}

impl Tuned {
    pub fn new(pass: &Pass, schedule: Schedule) -> Self {
        let Pass { length, depth, load, store, .. } = *pass;
        let (lines, leg) = (pass.lines * pass.frames, (!pass.is_plain()).then_some(pass.leg));
        Self { axis: pass.lanes(), length, depth, load, store, lines, leg, schedule }
    }

    /// The winners for `target`'s architecture.
    pub fn table(target: &Target) -> &'static [Self] {
        if target.architecture == "nvidia-sm90" { &NVIDIA_SM90 } else { &[] }
    }

    /// Whether the two were measured on the same pass.
    pub fn same_pass(&self, other: &Self) -> bool {
        let key = |t: &Self| (t.axis, t.length, t.depth, t.load, t.store, t.lines, t.leg);
        key(self) == key(other)
    }
}

static NVIDIA_SM90: LazyLock<Vec<Tuned>> = LazyLock::new(|| {
    // A test checks that the table parses.
    serde_json::from_str(include_str!("../../tuned/nvidia-sm90.json")).unwrap_or_default()
});

/// The winner of the measurement most like `pass`, among those of its axis, length and depth.
pub(super) fn schedule(pass: &Pass, target: &Target) -> Option<Schedule> {
    let lines = pass.lines * pass.frames;
    let unlikeness = |tuned: &&Tuned| {
        let size_percent = 100 * (tuned.lines.max(lines) as u128) / tuned.lines.min(lines) as u128;
        let leg = tuned.leg.unwrap_or(Leg::plain(tuned.length));
        (
            leg.role != pass.leg.role,
            leg != pass.leg,
            tuned.load != pass.load,
            tuned.store != pass.store,
            size_percent,
        )
    };
    let usable = |tuned: &&Tuned| {
        (tuned.axis, tuned.depth) == (pass.lanes(), pass.depth)
            && tuned.schedule.fits(pass, target)
            && !is_slow_to_build(&tuned.schedule, pass)
    };
    if pass.is_transposed() {
        return None;
    }
    let nearest = Tuned::table(target).iter().filter(usable).min_by_key(unlikeness)?;
    let mut schedule = nearest.schedule.clone();
    // Hints suit one size and one access pattern, and can cost more than they gain on another.
    if !matches!(unlikeness(&nearest), (false, false, false, false, ..150)) {
        schedule.hints = super::Hints::default();
    }
    Some(schedule)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_parses_and_agrees_with_itself() {
        assert!(!NVIDIA_SM90.is_empty());
        for tuned in NVIDIA_SM90.iter() {
            assert_eq!(tuned.schedule.radices.iter().product::<usize>(), tuned.length);
            assert_eq!(NVIDIA_SM90.iter().filter(|other| tuned.same_pass(other)).count(), 1);
        }
    }
}
