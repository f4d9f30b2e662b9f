//! Running any operation in which each segment of an output row is made from whatever it reads.

use std::ops::Range;

use bytemuck::{Pod, cast_slice_mut};
use radixel_plan::Desc;

use super::error::Error;
use super::workers::Workers;
use super::{RawImage, Routine};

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

    /// The bytes of some pixels in a row of that.
    #[inline]
    pub fn pixels(&self, input: usize, y: usize, columns: Range<usize>) -> &'a [u8] {
        let pixel = self.inputs[input].desc().pixel_bytes();
        &self.row(input, y)[columns.start * pixel..columns.end * pixel]
    }

    /// A whole row.
    pub fn row<T: Pod>(&self, input: usize, y: usize) -> &'a [T] {
        let frame = self.frame(input);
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
) -> Result<Box<dyn Routine>, Error> {
    let jobs = output.width.div_ceil(width) * output.height * output.batch;
    let workers = Workers::new(jobs, bytes_touched, workspace_len)?;
    let make = move |segment: RowSegment<'_>, bytes: &mut [u8], workspace: &mut [W]| {
        make(segment, cast_slice_mut(bytes), workspace);
    };
    Ok(Box::new(Gather { output, width, workers, make }))
}

/// The same for light work that needs no memory of its own.
pub fn by_pixels<T: Pod>(
    output: Desc,
    make: impl Fn(RowSegment<'_>, &mut [T]) + Send + Sync + 'static,
) -> Result<Box<dyn Routine>, Error> {
    by_segments(output, 1 << 14, [output.bytes(), 0], move |segment, values, _: &mut [u8]| {
        make(segment, values)
    })
}

struct Gather<W, F> {
    output: Desc,
    width: usize,
    workers: Workers<W>,
    make: F,
}

impl<W: Pod + Send, F: Fn(RowSegment<'_>, &mut [u8], &mut [W]) + Send + Sync> Routine
    for Gather<W, F>
{
    fn workspace_bytes(&self) -> usize {
        self.workers.bytes()
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let (Desc { width, height, .. }, pixel) = (self.output, self.output.pixel_bytes());
        let in_row = width.div_ceil(self.width);
        self.workers.run(|job, workspace| {
            let (frame, y, left) =
                (job / in_row / height, job / in_row % height, job % in_row * self.width);
            let columns = left..width.min(left + self.width);
            // SAFETY: this job alone has this segment.
            let bytes = unsafe {
                outputs[0].frame(frame).values_mut(y, columns.start * pixel..columns.end * pixel)
            };
            (self.make)(RowSegment { y, columns, frame, inputs }, bytes, workspace);
        })
    }
}
