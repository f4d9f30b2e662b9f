//! Transforming every row.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::Complex;
use radixel_graph::native::{Error, RawImage, Workers};
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

use super::{Real, SIZED_BY_PLAN, direction, prefetch_row};
use crate::dft::{Kind, Spectrum, Transform};

pub(super) struct RowPass<T: Real> {
    transform: Transform,
    fft: RowFft<T>,
    pub(super) workers: Workers<Complex<T>>,
}

enum RowFft<T> {
    Complex(Arc<dyn Fft<T>>),
    FromReal(Arc<dyn RealToComplex<T>>, Spectrum),
    ToReal(Arc<dyn ComplexToReal<T>>, Spectrum),
}

impl<T: Real> RowPass<T> {
    pub(super) fn new(transform: Transform, planner: &mut FftPlanner<T>) -> Result<Self, Error> {
        let Transform { width, height, output, .. } = transform;
        let bins = width / 2 + 1;
        let (fft, workspace_len) = match transform.kind {
            Kind::Forward | Kind::Inverse => {
                let fft = planner.plan_fft(width, direction(transform.kind));
                let scratch = fft.get_inplace_scratch_len().max(fft.get_immutable_scratch_len());
                (RowFft::Complex(fft), scratch)
            }
            Kind::FromReal(spectrum) => {
                let fft = RealFftPlanner::new().plan_fft_forward(width);
                let len = 2 * bins + fft.get_scratch_len();
                (RowFft::FromReal(fft, spectrum), len)
            }
            Kind::ToReal(spectrum) => {
                let fft = RealFftPlanner::new().plan_fft_inverse(width);
                let len = bins + fft.get_scratch_len();
                (RowFft::ToReal(fft, spectrum), len)
            }
        };
        Ok(Self {
            transform,
            fft,
            workers: Workers::new(height * output.batch, output.bytes(), workspace_len)?,
        })
    }

    /// # Safety
    /// `to` is writable and ours alone. `from` is that same image, or one that nothing writes.
    pub(super) unsafe fn run(&self, from: RawImage<'_>, to: RawImage<'_>) -> Result<(), Error> {
        let Transform { height, output, nonzero_rows, scale, .. } = self.transform;
        let in_place = from.is_same_as(to);
        self.workers.run(|job, workspace| {
            let (frame, y) = (job / height, job % height);
            // SAFETY: this job alone has row `y` of this frame.
            let row = unsafe { to.frame(frame).values_mut(y, 0..output.width * output.channels) };
            if y >= nonzero_rows {
                return row.fill(T::zero());
            }
            // SAFETY: it is not the output, so nothing writes it.
            let source =
                (!in_place).then(|| unsafe { from.frame(frame).values(y, 0..self.values_read()) });
            // A transform's first stage is otherwise held up by memory.
            prefetch_row(from.frame(frame), y + 1);
            prefetch_row(to.frame(frame), y + 1);
            match &self.fft {
                RowFft::Complex(fft) => complex_row(&**fft, source, row, workspace),
                RowFft::FromReal(fft, spectrum) => {
                    real_row(&**fft, *spectrum, source, row, workspace)
                }
                RowFft::ToReal(fft, spectrum) => {
                    spectrum_row(&**fft, *spectrum, source, row, workspace)
                }
            }
            if scale != 1.0 {
                let scale = T::narrowed(scale);
                row.iter_mut().for_each(|value| *value = *value * scale);
            }
        })
    }

    fn values_read(&self) -> usize {
        let width = self.transform.width;
        match self.fft {
            RowFft::Complex(_) => 2 * width,
            RowFft::FromReal(..) | RowFft::ToReal(_, Spectrum::Ccs) => width,
            RowFft::ToReal(..) => 2 * (width / 2 + 1),
        }
    }
}

fn real_row<T: Real>(
    fft: &dyn RealToComplex<T>,
    spectrum: Spectrum,
    source: Option<&[T]>,
    row: &mut [T],
    workspace: &mut [Complex<T>],
) {
    let (width, bin_count) = (fft.len(), fft.complex_len());
    let (signal, workspace) = workspace.split_at_mut(bin_count);
    let (bins, scratch) = workspace.split_at_mut(bin_count);
    let signal = &mut cast_slice_mut(signal)[..width];
    signal.copy_from_slice(source.unwrap_or(row));
    let mut transform_into =
        |bins| fft.process_with_scratch(signal, bins, scratch).expect(SIZED_BY_PLAN);
    if spectrum == Spectrum::Ccs {
        transform_into(bins);
        row[0] = bins[0].re;
        row[1..].copy_from_slice(&cast_slice(bins)[2..=width]);
        return;
    }
    let (left, right) = cast_slice_mut(row).split_at_mut(bin_count);
    transform_into(left);
    right.iter_mut().rev().zip(&left[1..]).for_each(|(mirror, bin)| *mirror = bin.conj());
}

/// With no `source`, the row is transformed in place.
fn complex_row<T: Real>(
    fft: &dyn Fft<T>,
    source: Option<&[T]>,
    row: &mut [T],
    scratch: &mut [Complex<T>],
) {
    match source {
        Some(source) => {
            fft.process_immutable_with_scratch(cast_slice(source), cast_slice_mut(row), scratch)
        }
        None => fft.process_with_scratch(cast_slice_mut(row), scratch),
    }
}

fn spectrum_row<T: Real>(
    fft: &dyn ComplexToReal<T>,
    spectrum: Spectrum,
    source: Option<&[T]>,
    row: &mut [T],
    workspace: &mut [Complex<T>],
) {
    let (width, source) = (fft.len(), source.unwrap_or(row));
    let (bins, scratch) = workspace.split_at_mut(fft.complex_len());
    if spectrum == Spectrum::Ccs {
        bins[0].re = source[0];
        cast_slice_mut(bins)[2..=width].copy_from_slice(&source[1..]);
    } else {
        bins.copy_from_slice(cast_slice(source));
    }
    bins[0].im = T::zero();
    if width.is_multiple_of(2) {
        bins[width / 2].im = T::zero();
    }
    fft.process_with_scratch(bins, row, scratch).expect(SIZED_BY_PLAN);
}
