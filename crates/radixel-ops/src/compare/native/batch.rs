//! Changed pixels, gathered so that a costly metric can judge many at once.

use radixel_plan::Rect;

use super::pair::Pair;
use super::pixels::Pixel;
use super::scan::{distance, scan};
use super::tile::Tile;
use crate::compare::Tally;

/// The most changes in a batch.
pub(super) const BATCH: usize = 128;

/// A value for each change of a batch.
pub(super) type Column<T = f32> = [T; BATCH];

#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub(super) x: usize,
    pub(super) y: usize,
    /// The baseline's, and the test's.
    pub(super) pixels: [Pixel; 2],
}

pub(super) trait BatchJudge {
    /// Whether such a change is known not to count, wherever it is.
    fn passes(&self, _pixels: [Pixel; 2]) -> bool {
        false
    }

    /// Says of each change whether it counts.
    fn judge(&mut self, changes: &[Change], counts: &mut Column<bool>);
}

/// As [`scan`] does for a metric that judges one pixel at a time.
pub(super) fn scan_in_batches(
    pair: Pair<'_>,
    tile: &Tile,
    mask: &mut [&mut [u8]],
    mut judge: impl BatchJudge,
) -> Tally {
    let (mut changes, mut len, mut counted) = ([Change::default(); BATCH], 0, Tally::default());
    let mut settle = |judge: &mut dyn BatchJudge, changes: &[Change]| {
        let mut counts = [false; BATCH];
        judge.judge(changes, &mut counts);
        for (&Change { x, y, pixels: [a, b] }, _) in
            changes.iter().zip(counts).filter(|&(_, counts)| counts)
        {
            let own = Rect::new(x, y, 1, 1);
            counted.different += 1;
            counted.bounds = Some(counted.bounds.map_or(own, |bounds| bounds.union(own)));
            counted.largest = std::array::from_fn(|c| counted.largest[c].max(distance(a[c], b[c])));
            if let Some(row) = mask.get_mut(y - tile.rows.start) {
                row[x - tile.columns.start] = u8::MAX;
            }
        }
    };
    let scanned = scan(
        pair,
        tile,
        &mut [],
        #[inline(always)]
        |x, y, pixels| {
            changes[len] = Change { x, y, pixels };
            len += usize::from(!judge.passes(pixels));
            if len == BATCH {
                settle(&mut judge, &changes);
                len = 0;
            }
            false
        },
    );
    if len > 0 {
        settle(&mut judge, &changes[..len]);
    }
    scanned.merge(counted)
}

/// How many values of a column to compute for so many changes, in whole vectors. The others are left from earlier ones.
#[inline(always)]
pub(super) fn padded(changes: usize) -> usize {
    changes.next_multiple_of(16).min(BATCH)
}
