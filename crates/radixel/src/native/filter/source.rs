//! Reading the rows under a kernel, beyond the edges too, and writing results.

use radixel_codegen::filter::Filtering;

use super::Piece;
use crate::native::RawImage;
use crate::native::work::Work;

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
        let corner = [0, 1].map(|axis| first[axis] as isize - filtering.anchor[axis] as isize);
        let (parent, output) = (parent.frame(piece.frame), output.frame(piece.frame));
        Self { filtering, piece, parent, corner, output }
    }

    /// Values in a row of the piece.
    pub(super) fn len(&self) -> usize {
        self.piece.columns.len() * self.filtering.input.channels
    }

    /// Starts `line` with all that the kernel covers in its `index`th row from the piece's top.
    #[inline(always)]
    pub(super) fn read<W: Work>(&self, index: usize, line: &mut [W]) {
        let Filtering { border, border_value, size, .. } = *self.filtering;
        let (desc, left) = (self.parent.desc(), self.corner[0]);
        let (pixels, channels) = (self.piece.columns.len() + size[0] - 1, desc.channels);
        let y = border.locate(self.corner[1] + index as isize, desc.height);
        // SAFETY: `new`'s caller rules out writers.
        let row = y.map(|y| unsafe { self.parent.values::<u8>(y, 0..desc.row_bytes()) });
        let bytes =
            |x: usize, pixels: usize| x * desc.pixel_bytes()..(x + pixels) * desc.pixel_bytes();

        let place = |x: isize| (x - left).clamp(0, pixels as isize) as usize;
        let inside = if row.is_some() { place(0)..place(desc.width as isize) } else { 0..0 };
        if let Some((y, row)) = y.zip(row).filter(|_| !inside.is_empty()) {
            let bytes = bytes(left.max(0) as usize, inside.len());
            self.parent.prefetch(y + 2, bytes.clone());
            let values = &mut line[inside.start * channels..inside.end * channels];
            W::load(desc.depth, &row[bytes], values);
        }
        for i in (0..inside.start).chain(inside.end..pixels) {
            let pixel = &mut line[i * channels..][..channels];
            match row.zip(border.locate(left + i as isize, desc.width)) {
                Some((row, x)) => W::load(desc.depth, &row[bytes(x, 1)], pixel),
                None => pixel
                    .iter_mut()
                    .zip(border_value)
                    .for_each(|(to, fill)| *to = W::narrowed(fill.into())),
            }
        }
    }

    /// Writes the piece's `index`th row from the start of `results`.
    #[inline(always)]
    pub(super) fn write<W: Work>(&mut self, index: usize, results: &[W]) {
        let (desc, columns) = (self.filtering.output, &self.piece.columns);
        assert!(index < self.piece.rows.len());
        let bytes = columns.start * desc.pixel_bytes()..columns.end * desc.pixel_bytes();
        self.output.prefetch(self.piece.rows.start + index + 1, bytes.clone());
        // SAFETY: it is in the piece, which `new`'s caller gave to this job alone.
        let row = unsafe { self.output.values_mut(self.piece.rows.start + index, bytes) };
        W::store(desc.depth, &results[..self.len()], row);
    }
}
