//! Reading the rows under a kernel, beyond the edges too, and writing results.

use radixel_graph::native::{RawImage, Tile, WorkType};

use crate::border::native as bordered;
use crate::filter::Filtering;

/// One job's images.
pub(super) struct Rows<'a> {
    filtering: &'a Filtering,
    pub(super) tile: Tile,
    /// What a view was cropped from.
    parent: RawImage<'a>,
    /// In it, of the first tap for the tile's first pixel.
    corner: [isize; 2],
    output: RawImage<'a>,
}

impl<'a> Rows<'a> {
    /// # Safety
    /// Nothing writes `input` or its parent, and only this job uses this tile of the writable `output`.
    pub(super) unsafe fn new(
        filtering: &'a Filtering,
        tile: Tile,
        input: RawImage<'a>,
        output: RawImage<'a>,
    ) -> Self {
        let (parent, [left, top]) = input.parent();
        let first = [left + tile.columns.start, top + tile.rows.start];
        let corner = [0, 1].map(|axis| first[axis] as isize - filtering.anchor[axis]);
        let (parent, output) = (parent.frame(tile.frame), output.frame(tile.frame));
        Self { filtering, tile, parent, corner, output }
    }

    /// Values in a row of the tile.
    pub(super) fn len(&self) -> usize {
        self.tile.columns.len() * self.filtering.input.channels
    }

    /// Starts `line` with all that the kernel covers in its `index`th row from the tile's top.
    #[inline(always)]
    pub(super) fn read<W: WorkType>(&self, index: usize, line: &mut [W]) {
        let Filtering { border, border_value, size, .. } = *self.filtering;
        let line =
            &mut line[..(self.tile.columns.len() + size[0] - 1) * self.parent.desc().channels];
        let corner = [self.corner[0], self.corner[1] + index as isize];
        // SAFETY: `new`'s caller rules out writers.
        unsafe { bordered::read(self.parent, corner, (border, border_value), line) }
    }

    /// Writes the tile's `index`th row from the start of `results`.
    #[inline(always)]
    pub(super) fn write<W: WorkType>(&mut self, index: usize, results: &[W]) {
        let desc = self.filtering.output;
        assert!(index < self.tile.rows.len());
        let bytes = self.tile.bytes(desc);
        self.output.prefetch(self.tile.rows.start + index + 1, bytes.clone());
        // SAFETY: it is in the tile, which `new`'s caller gave to this job alone.
        let row = unsafe { self.output.values_mut(self.tile.rows.start + index, bytes) };
        W::store(desc.depth, &results[..self.len()], row);
    }
}
