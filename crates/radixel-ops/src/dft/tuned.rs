//! Schedules that won a measurement, and which of them suits a pass.

use std::sync::LazyLock;

use radixel_plan::{Depth, Target};
use serde::{Deserialize, Serialize};

use super::search::{is_slow_to_build, is_well_formed};
use super::{Axis, Leg, Load, Pass, Schedule, Store, Tuning};

/// The best schedule measured for one pass. With all that it holds, it is format 1 of [`Tuning`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuned {
    /// Along which neighbouring FFTs lie.
    pub axis: Axis,
    /// Of each FFT.
    pub length: usize,
    /// Of its arithmetic.
    pub depth: Depth,
    /// What the pass reads.
    pub load: Load,
    /// What it writes.
    pub store: Store,
    /// Over all frames.
    pub lines: usize,
    /// Unless the pass is plain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leg: Option<Leg>,
    /// The winner.
    pub schedule: Schedule,
}

impl Tuned {
    /// The entry that says `schedule` won for `pass`.
    pub fn new(pass: &Pass, schedule: Schedule) -> Self {
        let Pass { length, depth, load, store, .. } = *pass;
        let (lines, leg) = (pass.lines * pass.frames, (!pass.is_plain()).then_some(pass.leg));
        Self { axis: pass.lanes(), length, depth, load, store, lines, leg, schedule }
    }

    /// The winners for `target`'s architecture.
    pub fn table(target: &Target) -> &'static [Self] {
        if target.architecture == "nvidia-sm90" { NVIDIA_SM90.passes() } else { &[] }
    }

    /// Whether the two were measured on the same pass.
    pub fn same_pass(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    pub(crate) fn key(&self) -> impl Ord + use<> {
        let Self { axis, length, depth, load, store, lines, leg, .. } = *self;
        (axis, length, depth.bytes(), load, store, lines, leg)
    }

    /// Whether an entry would be used for `pass`. None tells a transposed pass from a plain one.
    pub fn can_be_for(pass: &Pass) -> bool {
        !pass.is_transposed()
    }

    /// Kernels are generated from it, so one that the search would never make is not trusted.
    pub(crate) fn is_sound(&self) -> bool {
        matches!(self.depth, Depth::F32 | Depth::F64)
            && self.lines > 0
            && is_well_formed(&self.schedule, self.length)
    }
}

static NVIDIA_SM90: LazyLock<Tuning> = LazyLock::new(|| {
    // A test checks that the table parses.
    Tuning::from_json(include_str!("../../tuned/nvidia-sm90.json")).unwrap_or_default()
});

/// The winner of the measurement most like `pass`, among those of its axis, length and depth.
/// Those in `own` go before the ones that ship.
pub(crate) fn schedule(pass: &Pass, target: &Target, own: &[Tuned]) -> Option<Schedule> {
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
    if !Tuned::can_be_for(pass) {
        return None;
    }
    let nearest = own.iter().chain(Tuned::table(target)).filter(usable).min_by_key(unlikeness)?;
    let mut schedule = nearest.schedule.clone();
    // Hints suit one size and one access pattern, and can cost more than they gain on another.
    if !matches!(unlikeness(&nearest), (false, false, false, false, ..150)) {
        schedule.hints = super::Hints::default();
    }
    Some(schedule)
}
