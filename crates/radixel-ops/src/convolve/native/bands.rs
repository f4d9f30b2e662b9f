//! A convolution's columns: there, times the kernel's spectrum, and back, while a block is in the cache.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::cast_slice;
use num_complex::Complex;
use radixel_graph::native::{Aligned, Error, RawImage, Routine, Workers, vectorised};
use radixel_plan::{Desc, Layout};
use rustfft::{Fft, FftPlanner};

use crate::convolve::{Convolution, Tiling};
use crate::dft::native::{Real, block};

pub(super) struct Bands<T: Real> {
    across: Tiling,
    down: Tiling,
    spectrum: Desc,
    /// Unless it is the second input.
    constant: Option<Aligned<Complex<T>>>,
    strips: usize,
    stored_rows: usize,
    first_band: isize,
    forward: Arc<dyn Fft<T>>,
    /// The kernel's own columns only go forward.
    inverse: Option<Arc<dyn Fft<T>>>,
    block_width: usize,
    pitch: usize,
    workers: Workers<Complex<T>>,
}

impl<T: Real> Bands<T> {
    pub(super) fn of_image(
        convolution: &Convolution,
        constant: Option<Aligned<Complex<T>>>,
    ) -> Result<Box<dyn Routine>, Error> {
        let Convolution { down, deep, input, .. } = *convolution;
        let (bands, stored_rows, first_band) = match deep {
            Some(deep) => (Self::new(convolution, deep, down.period, 1)?, input.batch, 0),
            None => {
                let bands = Self::new(convolution, down, convolution.strips(), input.batch)?;
                (bands, convolution.rows().len(), convolution.first_band())
            }
        };
        let inverse = Some(FftPlanner::new().plan_fft_inverse(bands.down.period));
        Ok(Box::new(Self { constant, inverse, stored_rows, first_band, ..bands }))
    }

    pub(super) fn of_kernel(convolution: &Convolution) -> Result<Box<dyn Routine>, Error> {
        let (mut down, strips) = match convolution.deep {
            Some(deep) => (deep, convolution.down.period),
            None => (convolution.down, convolution.kernel.channels),
        };
        (down.count, down.step, down.extents.output) = (1, down.period, down.period);
        Ok(Box::new(Self::new(convolution, down, strips, 1)?))
    }

    fn new(
        convolution: &Convolution,
        down: Tiling,
        strips: usize,
        frames: usize,
    ) -> Result<Self, Error> {
        let (across, forward) =
            (convolution.across, FftPlanner::new().plan_fft_forward(down.period));
        let (block_width, pitch) = match down.period {
            1 => (across.bins(), 0),
            height => block::shape::<T>(across.bins(), height),
        };
        let jobs = across.bins().div_ceil(block_width) * strips * down.count * frames;
        let bytes = (jobs * block_width * down.period).saturating_mul(size_of::<Complex<T>>());
        let workers =
            Workers::new(jobs, bytes, 2 * block_width * pitch + forward.get_inplace_scratch_len())?;
        Ok(Self {
            across,
            down,
            spectrum: convolution.spectrum(),
            constant: None,
            strips,
            stored_rows: down.period,
            first_band: 0,
            forward,
            inverse: None,
            block_width,
            pitch,
            workers,
        })
    }

    /// The stored rows that a band covers, and where in the band they start.
    fn rows_of(&self, band: usize) -> (Range<usize>, usize) {
        let top = self.first_band + (band * self.down.step) as isize;
        let stored = |y: isize| y.clamp(0, self.stored_rows as isize) as usize;
        (stored(top)..stored(top + self.down.period as isize), (-top).max(0) as usize)
    }
}

impl<T: Real> Routine for Bands<T> {
    fn runs_in_place(&self) -> bool {
        self.down.count == 1
    }

    fn workspace_bytes(&self) -> usize {
        self.workers.bytes() + self.constant.as_ref().map_or(0, |_| self.spectrum.bytes())
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let Self { across, down, block_width, pitch, .. } = *self;
        let packed = Layout::packed(self.spectrum);
        let constant = self.constant.as_deref().map(|bins| {
            let bytes = std::ptr::from_ref::<[u8]>(cast_slice(bins)).cast_mut();
            // SAFETY: the bins are borrowed from `self`, and are only read.
            unsafe { RawImage::new(bytes, self.spectrum, packed) }
        });
        let product = self.inverse.as_ref().zip(constant.or(inputs.get(1).copied()));
        let blocks = across.bins().div_ceil(block_width);
        self.workers.run(|job, workspace| {
            let (left, strip, band) = (
                job % blocks * block_width,
                job / blocks % self.strips,
                job / blocks / self.strips,
            );
            let (frame, band) = (band / down.count, band % down.count);
            let width = block_width.min(across.bins() - left);
            let values = |column: usize| 2 * column..2 * (column + width);
            let column = strip * across.pitch() + left;
            let (own, of_kernel) = (values(column), values(column % self.spectrum.width));
            let ((rows, skipped), top) = (self.rows_of(band), band * down.step);
            let from = inputs[0].frame(frame).rows(rows.clone());
            let to = outputs[0].frame(frame).rows(top..down.extents.output.min(top + down.step));

            if down.period == 1 {
                // SAFETY: this job alone has these bins, and nothing writes the spectrum.
                return unsafe {
                    multiply_row::<T>(
                        from,
                        to,
                        own,
                        product.map(|(_, spectrum)| (spectrum, of_kernel)),
                    )
                };
            }
            let (lines, workspace) = workspace.split_at_mut(block_width * pitch);
            let (filters, scratch) = workspace.split_at_mut(block_width * pitch);
            // SAFETY: only this job can write these columns, and it does so afterwards.
            unsafe { block::gather(from, own.clone(), &mut lines[skipped..], pitch) };
            if let Some((_, spectrum)) = product {
                // SAFETY: nothing writes the spectrum.
                unsafe { block::gather(spectrum, of_kernel, filters, pitch) };
            }
            for (line, filter) in lines.chunks_mut(pitch).zip(filters.chunks(pitch)).take(width) {
                let line = &mut line[..down.period];
                line[..skipped].fill(Complex::from(T::zero()));
                line[skipped + rows.len()..].fill(Complex::from(T::zero()));
                self.forward.process_with_scratch(line, scratch);
                if let Some((inverse, _)) = product {
                    multiply(line, filter);
                    inverse.process_with_scratch(line, scratch);
                }
            }
            // SAFETY: this job alone has these columns of these rows.
            unsafe { block::scatter(to, own, lines, pitch) };
        })
    }
}

/// A band of one row needs no transform.
///
/// # Safety
/// `to` is writable, nothing else uses its `values` meanwhile, and nothing else writes what is read.
unsafe fn multiply_row<T: Real>(
    from: RawImage<'_>,
    to: RawImage<'_>,
    values: Range<usize>,
    filter: Option<(RawImage<'_>, Range<usize>)>,
) {
    // SAFETY: the caller's promise covers each slice, and the input is only read if it is not the output.
    unsafe {
        let bins = to.values_mut::<T>(0, values.clone());
        if !from.is_same_as(to) {
            bins.copy_from_slice(from.values(0, values));
        }
        if let Some((spectrum, values)) = filter {
            multiply::<T>(
                bytemuck::cast_slice_mut(bins),
                cast_slice(spectrum.values::<T>(0, values)),
            );
        }
    }
}

fn multiply<T: Real>(bins: &mut [Complex<T>], filter: &[Complex<T>]) {
    vectorised(
        #[inline(always)]
        || bins.iter_mut().zip(filter).for_each(|(bin, &by)| *bin = *bin * by),
    );
}
