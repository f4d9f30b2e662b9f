//! Reading the rows under a kernel, beyond the edges too, and writing results.

use radixel_graph::native::{RawImage, WorkType};

use super::Piece;
use crate::border::native as bordered;
use crate::filter::Filtering;

/// One job's images.
pub(super) struct Rows<'a> {
    filtering: &'a Filtering,
    pub(super) piece: Piece,
    /// What a view was cropped from.
    parent: RawImage<'a>,
    /// In it, of the first tap for the piece's first pixel.
    corner: [isize; 2],
    output: RawImage<'a>,
}

impl<'a> Rows<'a> {
    /// # Safety
    /// Nothing writes `input` or its parent, and only this job uses this piece of the writable `output`.
    pub(super) unsafe fn new(
        filtering: &'a Filtering,
        piece: Piece,
        input: RawImage<'a>,
        output: RawImage<'a>,
    ) -> Self {
        let (parent, [left, top]) = input.parent();
        let first = [left + piece.columns.start, top + piece.rows.start];
        let corner = [0, 1].map(|axis| first[axis] as isize - filtering.anchor[axis]);
        let (parent, output) = (parent.frame(piece.frame), output.frame(piece.frame));
        Self { filtering, piece, parent, corner, output }
    }

    /// Values in a row of the piece.
    pub(super) fn len(&self) -> usize {
        self.piece.columns.len() * self.filtering.input.channels
    }

    /// Starts `line` with all that the kernel covers in its `index`th row from the piece's top.
    #[inline(always)]
    pub(super) fn read<W: WorkType>(&self, index: usize, line: &mut [W]) {
        let Filtering { border, border_value, size, .. } = *self.filtering;
        let line =
            &mut line[..(self.piece.columns.len() + size[0] - 1) * self.parent.desc().channels];
        let corner = [self.corner[0], self.corner[1] + index as isize];
        // SAFETY: `new`'s caller rules out writers.
        unsafe { bordered::read(self.parent, corner, (border, border_value), line) }
    }

    /// Writes the piece's `index`th row from the start of `results`.
    #[inline(always)]
    pub(super) fn write<W: WorkType>(&mut self, index: usize, results: &[W]) {
        let (desc, columns) = (self.filtering.output, &self.piece.columns);
        assert!(index < self.piece.rows.len());
        let bytes = columns.start * desc.pixel_bytes()..columns.end * desc.pixel_bytes();
        self.output.prefetch(self.piece.rows.start + index + 1, bytes.clone());
        // SAFETY: it is in the piece, which `new`'s caller gave to this job alone.
        let row = unsafe { self.output.values_mut(self.piece.rows.start + index, bytes) };
        W::store(desc.depth, &results[..self.len()], row);
    }
}
