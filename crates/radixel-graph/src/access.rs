//! Which rows of an input an operation reads.

use std::ops::Range;

/// The rows of an input's frame that one row of the same frame of the result needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    /// Those within so many rows of its own, as far as the image goes. For an operation on single pixels that is 0.
    Window(usize),
    /// Those listed for it. From one row to the next, neither end of the range moves up.
    Mapped(Vec<Range<usize>>),
    /// Any rows of any frame.
    Whole,
}

impl Access {
    /// Only the row of the same number.
    pub const SAME_ROW: Self = Self::Window(0);

    /// What some `rows`, at least one, need of an input of that `height`.
    pub fn rows_for(&self, rows: &Range<usize>, height: usize) -> Range<usize> {
        match *self {
            Self::Window(radius) => {
                rows.start.saturating_sub(radius)..rows.end.saturating_add(radius).min(height)
            }
            Self::Mapped(ref each) => each[rows.start].start..each[rows.end - 1].end,
            Self::Whole => 0..height,
        }
    }
}
