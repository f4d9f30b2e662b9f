//! The neighbours of a schedule, which a tuner tries once that has proved fast.

use super::{Axis, Hints, Pass, ReadHint, Schedule};

/// In one compute unit of NVIDIA's GPUs.
const REGISTERS: usize = 65536;

/// Whether the two have the same stages in any order, and share a line among as many work-items.
pub fn are_of_one_shape(a: &Schedule, b: &Schedule) -> bool {
    let sorted = |schedule: &Schedule| {
        let mut radices = schedule.radices.clone();
        radices.sort_unstable();
        radices
    };
    a.items == b.items && sorted(a) == sorted(b)
}

/// With twiddles read where they were derived, or the reverse.
pub fn other_twiddles(schedule: &Schedule) -> Vec<Schedule> {
    vec![Schedule { derive_twiddles: !schedule.derive_twiddles, ..schedule.clone() }]
}

/// The rotations of the stages, forwards and backwards: for three stages, every order.
pub fn reorderings(schedule: &Schedule) -> Vec<Schedule> {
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
pub fn register_caps(schedule: &Schedule) -> Vec<Schedule> {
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

/// With other hints for its reads and writes.
pub fn cache_hints(schedule: &Schedule, pass: &Pass, compute_units: usize) -> Vec<Schedule> {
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
