//! Running any operation in which each segment of an output row is made from whatever it reads.

use std::ops::Range;

use bytemuck::{Pod, cast_slice_mut};
use radixel_plan::Desc;

use super::{Compilation, Error, RawImage, Tile, TileFunction, Tiling, by_tiles};

/// Which pixels to make, and what to make them from.
pub struct RowSegment<'a> {
    /// The row of the output.
    pub y: usize,
    /// The pixels in it.
    pub columns: Range<usize>,
    /// The frame of the output.
    pub frame: usize,
    inputs: &'a [RawImage<'a>],
}

impl<'a> RowSegment<'a> {
    /// This segment's frame of an input, or its only one. Nothing writes it.
    #[inline]
    pub fn frame(&self, input: usize) -> RawImage<'a> {
        let image = self.inputs[input];
        image.frame(self.frame % image.desc().batch)
    }

    /// Every frame of an input that is read [whole](crate::Access::Whole). Nothing writes it.
    #[inline]
    pub fn whole(&self, input: usize) -> RawImage<'a> {
        self.inputs[input]
    }

    /// The bytes of some pixels in a row of this segment's frame.
    #[inline]
    pub fn pixels(&self, input: usize, y: usize, columns: Range<usize>) -> &'a [u8] {
        let pixel = self.inputs[input].desc().pixel_bytes();
        &self.row(input, y)[columns.start * pixel..columns.end * pixel]
    }

    /// A whole row.
    pub fn row<T: Pod>(&self, input: usize, y: usize) -> &'a [T] {
        self.row_of_frame(input, self.frame % self.inputs[input].desc().batch, y)
    }

    /// A whole row of any frame, of an input that is read [whole](crate::Access::Whole).
    #[inline]
    pub fn row_of_frame<T: Pod>(&self, input: usize, frame: usize, y: usize) -> &'a [T] {
        let frame = self.inputs[input].frame(frame);
        // SAFETY: this operation does not run in place, so nothing writes its inputs.
        unsafe { frame.values(y, 0..frame.desc().row_bytes() / size_of::<T>()) }
    }
}

/// `make` is given segments of `width` pixels, their values to write, and `workspace_len` to work in.
pub fn by_segments<T: Pod, W: Pod + Send>(
    output: Desc,
    width: usize,
    [bytes_touched, workspace_len]: [usize; 2],
    make: impl Fn(RowSegment<'_>, &mut [T], &mut [W]) + Send + Sync + 'static,
) -> Compilation {
    let make = move |segment: RowSegment<'_>, bytes: &mut [u8], workspace: &mut [u8]| {
        make(segment, cast_slice_mut(bytes), cast_slice_mut(workspace));
    };
    let workspace_bytes = workspace_len.saturating_mul(size_of::<W>());
    by_tiles(Box::new(Gather {
        tiling: Tiling::spans(output, width),
        cost: bytes_touched,
        workspace_bytes,
        make,
    }))
}

/// The same for light work that needs no memory of its own.
pub fn by_pixels<T: Pod>(
    output: Desc,
    make: impl Fn(RowSegment<'_>, &mut [T]) + Send + Sync + 'static,
) -> Compilation {
    by_segments(output, 1 << 14, [output.bytes(), 0], move |segment, values, _: &mut [u8]| {
        make(segment, values)
    })
}

struct Gather<F> {
    tiling: Tiling,
    cost: usize,
    workspace_bytes: usize,
    make: F,
}

impl<F: Fn(RowSegment<'_>, &mut [u8], &mut [u8]) + Send + Sync> TileFunction for Gather<F> {
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn cost(&self) -> usize {
        self.cost
    }

    fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }

    unsafe fn make(
        &self,
        tile: Tile,
        inputs: &[RawImage<'_>],
        outputs: &[RawImage<'_>],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        let (frame, y) = (tile.frame, tile.rows.start);
        // SAFETY: this call alone has this segment.
        let bytes =
            unsafe { outputs[0].frame(frame).values_mut(y, tile.bytes(self.tiling.domain)) };
        (self.make)(RowSegment { y, columns: tile.columns, frame, inputs }, bytes, workspace);
        Ok(())
    }
}
