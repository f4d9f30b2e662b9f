//! Comparing a tall image a few rows at a time.

use std::ops::Range;

/// Rows of an image, which is all of it that a comparison is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Strip {
    /// Of the whole image.
    pub height: usize,
    /// The rows that are in memory.
    pub held: Range<usize>,
    /// Those of them that are tallied. The others serve as their neighbours.
    pub judged: Range<usize>,
}

impl Strip {
    /// All rows of an image.
    pub fn whole(height: usize) -> Self {
        Self::around(0..height, 0, height)
    }

    /// Strips that judge every row once, `rows` at a time, and hold `reach` more on each side.
    pub fn all(height: usize, rows: usize, reach: usize) -> impl Iterator<Item = Self> + Clone {
        Self::whole(height).split(rows, reach)
    }

    pub(super) fn split(
        &self,
        rows: usize,
        reach: usize,
    ) -> impl Iterator<Item = Self> + Clone + use<> {
        let (height, end) = (self.height, self.judged.end);
        let tops = self.judged.clone().step_by(rows);
        tops.map(move |top| Self::around(top..end.min(top.saturating_add(rows)), reach, height))
    }

    fn around(judged: Range<usize>, reach: usize, height: usize) -> Self {
        Self { height, held: widened(&judged, reach, height), judged }
    }

    /// Whether it lies in its image, and holds the rows within `reach` of those that it judges.
    pub(super) fn covers(&self, reach: usize) -> bool {
        let Self { height, held, judged } = self;
        let needed = widened(judged, reach, *height);
        !judged.is_empty()
            && judged.end.max(held.end) <= *height
            && held.start <= needed.start
            && needed.end <= held.end
    }
}

/// `range` and `reach` more on each side, within an axis of `length`.
pub(crate) fn widened(range: &Range<usize>, reach: usize, length: usize) -> Range<usize> {
    range.start.saturating_sub(reach)..length.min(range.end.saturating_add(reach))
}
