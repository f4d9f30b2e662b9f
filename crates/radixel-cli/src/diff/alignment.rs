//! Matching the rows of two pictures, as a text diff matches lines.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use similar::{Algorithm, DiffOp};

use super::highlight::each_pixel;
use crate::frame::Frame;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RowChange {
    Equal,
    Changed,
    Removed,
    Inserted,
}

/// Neighbouring rows that have fared alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Passage {
    pub(crate) change: RowChange,
    /// Where it starts in each picture, or would start.
    pub(crate) baseline_y: usize,
    pub(crate) test_y: usize,
    /// Where it starts in the diff image, which has the rows of both.
    pub(crate) y: usize,
    pub(crate) height: usize,
}

impl Passage {
    /// The row of the baseline, and that of the test, for each of its own.
    pub(super) fn rows(self) -> impl Iterator<Item = [Option<usize>; 2]> {
        (0..self.height).map(move |i| {
            [(self.baseline_y, RowChange::Inserted), (self.test_y, RowChange::Removed)]
                .map(|(first, absent)| (self.change != absent).then_some(first + i))
        })
    }
}

/// By the first `width` pixels of each row.
pub(super) fn align(frames: [&Frame; 2], width: usize) -> Vec<Passage> {
    let are_alike = frames[0].desc.with_size(1, 1) == frames[1].desc.with_size(1, 1);
    let [baseline, test] = frames.map(|Frame { desc, values, .. }| {
        let mut shown = vec![[0; 4]; width];
        let hash = |row: &[u8]| {
            let mut hasher = DefaultHasher::new();
            if are_alike {
                row[..width * desc.pixel_bytes()].hash(&mut hasher);
            } else {
                each_pixel(*desc, row, &mut shown, |pixel| pixel);
                shown.as_flattened().hash(&mut hasher);
            }
            hasher.finish()
        };
        values.bytes().chunks(desc.row_bytes()).map(hash).collect::<Vec<_>>()
    });
    passages(&baseline, &test)
}

fn passages(baseline: &[u64], test: &[u64]) -> Vec<Passage> {
    let (mut all, mut next) = (Vec::new(), [0; 3]);
    for step in similar::capture_diff_slices(Algorithm::Myers, baseline, test) {
        let (old, new) = (step.old_range().len(), step.new_range().len());
        let paired = if matches!(step, DiffOp::Equal { .. }) {
            RowChange::Equal
        } else {
            RowChange::Changed
        };
        let parts = [
            (paired, old.min(new)),
            (RowChange::Removed, old.saturating_sub(new)),
            (RowChange::Inserted, new.saturating_sub(old)),
        ];
        for (change, height) in parts.into_iter().filter(|&(_, height)| height > 0) {
            let [baseline_y, test_y, y] = next;
            all.push(Passage { change, baseline_y, test_y, y, height });
            let unless = |absent| if change == absent { 0 } else { height };
            next = [
                baseline_y + unless(RowChange::Inserted),
                test_y + unless(RowChange::Removed),
                y + height,
            ];
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_both_is_in_one_passage_and_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let sides =
                [(); 2].map(|()| Vec::from_iter((0..random.usize(1..40)).map(|_| random.u64(..4))));
            let all = passages(&sides[0], &sides[1]);
            for (side, rows) in sides.iter().enumerate() {
                assert!(
                    all.iter()
                        .flat_map(|passage| passage.rows())
                        .filter_map(|both| both[side])
                        .eq(0..rows.len())
                );
            }
            let mut equal = all
                .iter()
                .filter(|passage| passage.change == RowChange::Equal)
                .flat_map(|passage| passage.rows());
            assert!(equal.all(|[a, b]| sides[0][a.unwrap()] == sides[1][b.unwrap()]));
        }
    }
}
