//! The rectangles that threads take.

use std::ops::Range;

use radixel_plan::Rect;

use super::pair::Pair;
use super::scan::scan;
use crate::compare::widened;

#[derive(Clone)]
pub(super) struct Tile {
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
}

impl Tile {
    pub(super) fn split(&self, (width, height): (usize, usize)) -> Vec<Self> {
        let pieces = |range: &Range<usize>, length: usize| {
            let end = range.end;
            range.clone().step_by(length).map(move |start| start..end.min(start + length))
        };
        let in_band = |rows: Range<usize>| {
            pieces(&self.columns, width).map(move |columns| Self { columns, rows: rows.clone() })
        };
        pieces(&self.rows, height).flat_map(in_band).collect()
    }

    /// With `reach` more pixels on each side, where the image has them.
    pub(super) fn widened(&self, reach: usize, pair: Pair<'_>) -> Self {
        Self {
            columns: widened(&self.columns, reach, pair.width),
            rows: widened(&self.rows, reach, pair.height),
        }
    }

    pub(super) fn within(&self, other: &Self) -> Self {
        let common = |a: &Range<usize>, b: &Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        Self {
            columns: common(&self.columns, &other.columns),
            rows: common(&self.rows, &other.rows),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.columns.is_empty() || self.rows.is_empty()
    }

    /// The least part that holds every change. Costly metrics need look no further.
    pub(super) fn changed_part(&self, pair: Pair<'_>) -> Option<Self> {
        scan(pair, self, &mut [], |_, _, _| true).bounds.map(Self::from)
    }
}

impl From<Rect> for Tile {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { columns: x..x + width, rows: y..y + height }
    }
}
