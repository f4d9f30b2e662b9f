//! Sharing out the rows of an operation's frames, in spans of pixels.

use std::ops::Range;

use bytemuck::Pod;

use super::RawImage;
use super::error::Error;
use super::workers::Workers;
use crate::per_pixel::{Operands, Plane};

/// The rows of an operation's frames, cut into jobs.
pub struct Spans {
    size: (usize, usize),
    longest: usize,
    workers: Workers<u8>,
}

/// Part of one row of one frame.
pub struct Span {
    size: (usize, usize),
    frame: usize,
    /// The row.
    pub y: usize,
    /// The pixels in it.
    pub columns: Range<usize>,
}

impl Spans {
    /// Spans start at multiples of `longest` pixels. Each gets working memory that is aligned for
    /// any depth.
    pub fn new(operands: &Operands, longest: usize, workspace_bytes: usize) -> Result<Self, Error> {
        let (size, input, output) = (operands.size, operands.inputs[0], operands.outputs[0]);
        let spans = size.0.div_ceil(longest) * size.1 * input.batch;
        let workers = Workers::new(spans, input.bytes().max(output.bytes()), workspace_bytes)?;
        Ok(Self { size, longest, workers })
    }

    /// Calls `work` once for each span.
    pub fn run(&self, work: impl Fn(Span, &mut [u8]) + Sync) -> Result<(), Error> {
        let (size @ (width, height), longest) = (self.size, self.longest);
        let spans_in_row = width.div_ceil(longest);
        self.workers.run(|job, workspace| {
            let (row, left) = (job / spans_in_row, job % spans_in_row * longest);
            let columns = left..width.min(left + longest);
            work(Span { size, frame: row / height, y: row % height, columns }, workspace);
        })
    }
}

impl Span {
    /// The same row from one end to the other.
    #[inline]
    pub fn whole_row(&self) -> Self {
        Self { columns: 0..self.size.0, ..*self }
    }

    /// Its values in one plane.
    ///
    /// # Safety
    /// Nothing writes these values while the slice lives.
    pub unsafe fn read<'a, T: Pod>(&self, images: &[RawImage<'a>], plane: Plane) -> &'a [T] {
        let (row, values) = plane.locate(self.size, self.y, &self.columns);
        // SAFETY: the caller rules out writers.
        unsafe { images[plane.image].frame(self.frame).values(row, values) }
    }

    /// Empty in the lower of two rows that share their values, so no two spans get the same ones.
    ///
    /// # Safety
    /// The images are writable, and only this span uses these values while the slice lives.
    pub unsafe fn write<'a, T: Pod>(&self, images: &[RawImage<'a>], plane: Plane) -> &'a mut [T] {
        if plane.is_half_height() && self.y % 2 == 1 {
            return &mut [];
        }
        let (row, values) = plane.locate(self.size, self.y, &self.columns);
        // SAFETY: the caller rules out other users.
        unsafe { images[plane.image].frame(self.frame).values_mut(row, values) }
    }
}
