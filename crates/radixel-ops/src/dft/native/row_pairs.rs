//! The row pass of a real transform in two dimensions, which takes two rows as one complex row.
//!
//! Parting them again costs only additions, and writes each bin straight to its place. Transforms
//! by rows cannot do this, since one row's size or NaN would spoil the other.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::Complex;
use radixel_graph::native::{Error, RawImage, Workers, vectorised};
use rustfft::{Fft, FftPlanner};

use super::{Real, direction, position_of_bin, prefetch_row, values_of_bins};
use crate::dft::{Kind, Spectrum, Transform};

/// Forward, it writes the output's layout. Inverse, it reads the CCS rows that the columns left.
pub(super) struct RowPairPass<T: Real> {
    transform: Transform,
    fft: Arc<dyn Fft<T>>,
    pub(super) workers: Workers<Complex<T>>,
}

impl<T: Real> RowPairPass<T> {
    pub(super) fn new(transform: Transform, planner: &mut FftPlanner<T>) -> Result<Self, Error> {
        let Transform { width, height, output, kind, .. } = transform;
        let fft = planner.plan_fft(width, direction(kind));
        let workspace_len = 2 * width + fft.get_inplace_scratch_len();
        let workers =
            Workers::new(height.div_ceil(2) * output.batch, output.bytes(), workspace_len)?;
        Ok(Self { transform, fft, workers })
    }

    /// # Safety
    /// `to` is writable and ours alone. `from` is that same image, or one that nothing writes.
    pub(super) unsafe fn run(&self, from: RawImage<'_>, to: RawImage<'_>) -> Result<(), Error> {
        let Transform { width, height, output, nonzero_rows, kind, scale, .. } = self.transform;
        let (pairs, row_len, scale) =
            (height.div_ceil(2), output.width * output.channels, T::narrowed(scale));
        self.workers.run(|job, workspace| {
            let (from, to, top) = (from.frame(job / pairs), to.frame(job / pairs), job % pairs * 2);
            let (line, workspace) = workspace.split_at_mut(width);
            let (scratch, spare) = workspace.split_at_mut(self.fft.get_inplace_scratch_len());
            // It stands in for a second row that is missing or counts as zero.
            let spare: &mut [T] = cast_slice_mut(spare);
            // SAFETY: this job alone has these two rows, and it has read them before it writes them.
            let read = |y| unsafe { from.values::<T>(y, 0..width) };
            // SAFETY: as for `read`.
            let write = |y| unsafe { to.values_mut::<T>(y, 0..row_len) };
            let has_second = top + 1 < nonzero_rows;
            if top < nonzero_rows {
                if !has_second {
                    spare.fill(T::zero());
                }
                let rows = [read(top), if has_second { read(top + 1) } else { &spare[..width] }];
                match kind {
                    Kind::FromReal(_) => vectorised(
                        #[inline(always)]
                        || interleave(rows, line),
                    ),
                    _ => vectorised(
                        #[inline(always)]
                        || join_spectra(rows, line),
                    ),
                }
                // They arrive during the transform.
                for y in top..top + 2 {
                    prefetch_row(to, y);
                    prefetch_row(from, y + 2);
                }
                self.fft.process_with_scratch(line, scratch);
                let rows = [write(top), if has_second { write(top + 1) } else { spare }];
                match kind {
                    Kind::FromReal(format) => vectorised(
                        #[inline(always)]
                        || part_spectra(line, scale, format, rows),
                    ),
                    _ => vectorised(
                        #[inline(always)]
                        || deinterleave(line, scale, rows),
                    ),
                }
            }
            (top.max(nonzero_rows)..height.min(top + 2)).for_each(|y| write(y).fill(T::zero()));
        })
    }
}

#[inline(always)]
fn interleave<T: Real>([a, b]: [&[T]; 2], line: &mut [Complex<T>]) {
    for (value, (&a, &b)) in line.iter_mut().zip(a.iter().zip(b)) {
        *value = Complex::new(a, b);
    }
}

#[inline(always)]
fn deinterleave<T: Real>(line: &[Complex<T>], scale: T, [a, b]: [&mut [T]; 2]) {
    for (value, (a, b)) in line.iter().zip(a.iter_mut().zip(b)) {
        (*a, *b) = (value.re * scale, value.im * scale);
    }
}

/// From the spectrum of `a + i·b` to the left halves of the spectra of `a` and `b`.
#[inline(always)]
fn part_spectra<T: Real>(line: &[Complex<T>], scale: T, format: Spectrum, [a, b]: [&mut [T]; 2]) {
    let (width, half_scale) = (line.len(), scale * T::narrowed(0.5));
    for k in super::edge_bins(width) {
        let at = position_of_bin(format, k);
        (a[at], b[at]) = (line[k].re * scale, line[k].im * scale);
    }
    let inner = values_of_bins(format, &(1..width.div_ceil(2)));
    let (a, b): (&mut [Complex<T>], &mut [Complex<T>]) =
        (cast_slice_mut(&mut a[inner.clone()]), cast_slice_mut(&mut b[inner]));
    for ((a, b), (bin, mirror)) in a.iter_mut().zip(b).zip(line[1..].iter().zip(line.iter().rev()))
    {
        *a = Complex::new(bin.re + mirror.re, bin.im - mirror.im) * half_scale;
        *b = Complex::new(bin.im + mirror.im, mirror.re - bin.re) * half_scale;
    }
}

/// From the CCS-packed spectra of `a` and `b` to the whole spectrum of `a + i·b`.
#[inline(always)]
fn join_spectra<T: Real>([a, b]: [&[T]; 2], line: &mut [Complex<T>]) {
    let width = line.len();
    for k in super::edge_bins(width) {
        let at = position_of_bin(Spectrum::Ccs, k);
        line[k] = Complex::new(a[at], b[at]);
    }
    let inner = values_of_bins(Spectrum::Ccs, &(1..width.div_ceil(2)));
    let (a, b): (&[Complex<T>], &[Complex<T>]) =
        (cast_slice(&a[inner.clone()]), cast_slice(&b[inner]));
    let (left, right) = line[1..].split_at_mut(a.len());
    for ((a, b), (bin, mirror)) in a.iter().zip(b).zip(left.iter_mut().zip(right.iter_mut().rev()))
    {
        *bin = Complex::new(a.re - b.im, a.im + b.re);
        *mirror = Complex::new(a.re + b.im, b.re - a.im);
    }
}
