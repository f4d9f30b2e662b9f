//! The schedules worth trying for a pass, ranked by an estimate of their cost.

use radixel_plan::Target;

use super::{Axis, Hints, Load, Pass, Schedule};

pub(super) const MAX_RADIX: usize = 32;
const MAX_VALUES: usize = 64;
const MAX_GROUP_SIZE: usize = 1024;
const LINE_COUNTS: [usize; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

/// The schedules for `pass` that fit `target`, the most promising first.
pub fn candidates(pass: &Pass, target: &Target) -> Vec<Schedule> {
    let estimate = |schedule| (estimated_cost(&schedule, pass, target), schedule);
    let mut found: Vec<_> = fitting(pass, target).map(estimate).collect();
    found.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    found.into_iter().map(|(_, schedule)| schedule).collect()
}

pub(super) fn best(pass: &Pass, target: &Target) -> Option<Schedule> {
    candidates(pass, target).into_iter().next()
}

pub(super) fn has_candidate(pass: &Pass, target: &Target) -> bool {
    fitting(pass, target).next().is_some()
}

fn fitting(pass: &Pass, target: &Target) -> impl Iterator<Item = Schedule> {
    let mut radix_sets = factorisations(pass.length / pass.outer, MAX_RADIX);
    if pass.outer > 1 {
        let before =
            |outer: Vec<usize>| radix_sets.iter().map(move |inner| [&outer[..], inner].concat());
        radix_sets = factorisations(pass.outer, MAX_RADIX).into_iter().flat_map(before).collect();
    }
    let fewest_stages = radix_sets.iter().map(Vec::len).min().unwrap_or(0);
    radix_sets.retain(|radices| radices.len() <= fewest_stages + 1);

    let shapes = radix_sets.into_iter().flat_map(|radices| {
        item_counts(pass.length, &radices).into_iter().map(move |items| (radices.clone(), items))
    });
    let schedules = shapes.flat_map(|(radices, items)| {
        let groups = LINE_COUNTS.into_iter().flat_map(|lines| [(lines, false), (lines, true)]);
        groups.map(move |(lines, split_exchange)| Schedule {
            radices: radices.clone(),
            items,
            lines,
            split_exchange,
            derive_twiddles: true,
            hints: Hints::default(),
        })
    });
    schedules.filter(|schedule| {
        schedule.group_size() <= MAX_GROUP_SIZE
            && schedule.values() <= MAX_VALUES
            && schedule.fits(pass, target)
    })
}

/// Whether `schedule` is of the kind that the search and its variations make.
pub(super) fn is_well_formed(schedule: &Schedule, length: usize) -> bool {
    let Schedule { radices, items, lines, hints, .. } = schedule;
    let is_radix = |radix| (2..=MAX_RADIX).contains(radix);
    (radices == &[1] || radices.iter().all(is_radix))
        && radices.iter().try_fold(1_usize, |product, &radix| product.checked_mul(radix))
            == Some(length)
        && item_counts(length, radices).contains(items)
        && *items <= MAX_GROUP_SIZE
        && LINE_COUNTS.contains(lines)
        && schedule.group_size() <= MAX_GROUP_SIZE
        && schedule.values() <= MAX_VALUES
        && hints.max_registers.is_none_or(|registers| (1..256).contains(&registers))
        && hints.prefetch_groups.is_none_or(|groups| groups <= 1 << 12)
}

/// The time to build grows with a work-item's values. A long line has several programs, and a
/// chirp's has two FFTs.
pub fn is_slow_to_build(schedule: &Schedule, pass: &Pass) -> bool {
    (pass.parts() > 1 && schedule.values() > 16)
        || (pass.uses_chirp() && schedule.values() > 24 && pass.length > 12288)
}

/// Every way to write `length` as a descending product of radices up to `largest`.
fn factorisations(length: usize, largest: usize) -> Vec<Vec<usize>> {
    let mut found = if length <= largest { vec![vec![length]] } else { Vec::new() };
    for radix in (2..=largest.min(length / 2)).rev().filter(|&radix| length.is_multiple_of(radix)) {
        let rests = factorisations(length / radix, radix);
        found.extend(rests.into_iter().map(|rest| [vec![radix], rest].concat()));
    }
    found
}

/// The numbers of work-items that leave few or none idle in some stage.
fn item_counts(length: usize, radices: &[usize]) -> Vec<usize> {
    let shares = |radix: &usize| [1, 2, 3, 4].map(|per_item| (length / radix).div_ceil(per_item));
    let mut counts: Vec<_> = radices.iter().flat_map(shares).collect();
    counts.sort_unstable();
    counts.dedup();
    counts
}

/// In units of one stage. The weights are rough: they only have to keep clear of bad shapes.
fn estimated_cost(schedule: &Schedule, pass: &Pass, target: &Target) -> f64 {
    let ratio = |a: usize, b: usize| a as f64 / b as f64;
    let doublings_above = |a, b| ratio(a, b).log2().max(0.0);

    let occupied =
        |stage: super::schedule::Stage| ratio(stage.per_item * schedule.items, stage.butterflies);
    let stages: f64 = schedule.stages().map(|stage| 0.5 + 0.5 * occupied(stage)).sum();

    // Fewer values each means more work-items to hide latency with.
    let held_bytes = schedule.values() * pass.value_bytes();
    let registers =
        0.25 * doublings_above(held_bytes, 64) + 1.25 * doublings_above(held_bytes, 128);

    let adjacent = match pass.lanes() {
        _ if pass.load == Load::Sheet => {
            pass.run_of_bins(schedule.radices[schedule.radices.len() - 1])
        }
        Axis::Rows => schedule.items,
        Axis::Columns => schedule.lines,
    };
    let run_bytes =
        adjacent * if pass.is_transposed() { pass.depth.bytes() } else { pass.value_bytes() };
    let scatter = 2.5 * doublings_above(32, run_bytes) + 0.4 * doublings_above(64, run_bytes);

    let size = schedule.group_size();
    let idle_lanes = ratio(size.next_multiple_of(32), size) - 1.0;
    let group = idle_lanes
        + 0.2
            * (doublings_above(if pass.lanes() == Axis::Rows { 32 } else { 128 }, size)
                + doublings_above(size, 256));

    let local_bytes = schedule.unpadded_local_bytes(pass);
    let no_room_to_pad = local_bytes + local_bytes / 8 > target.local_memory;
    let local_memory = 0.3 * doublings_above(local_bytes, 32 << 10)
        + if schedule.split_exchange { 0.6 } else { 0.0 }
        + if no_room_to_pad { 2.0 } else { 0.0 };

    let building = if is_slow_to_build(schedule, pass) { 3.0 } else { 0.0 };

    building + stages + registers + scatter + group + local_memory
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factorisations_are_complete_and_descending() {
        assert_eq!(factorisations(1, 32), [[1]]);
        assert_eq!(factorisations(12, 6), [vec![6, 2], vec![4, 3], vec![3, 2, 2]]);
        assert!(factorisations(37, 32).is_empty());
    }
}
