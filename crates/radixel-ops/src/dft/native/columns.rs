//! Transforming every column, a cache-sized block of them at a time.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::Complex;
use radixel_graph::native::{Error, RawImage, Workers};
use radixel_plan::Depth;
use rustfft::{Fft, FftDirection, FftPlanner};

use super::lane_columns::LaneColumns;
use super::{Real, block, direction, edge_bins, position_of_bin, values_of_bins};
use crate::dft::{Kind, Spectrum, Transform};

pub(super) struct ColumnPass<T: Real> {
    transform: Transform,
    fft: Arc<dyn Fft<T>>,
    /// It takes the blocks, where it can.
    lanes: Option<LaneColumns>,
    /// How the rows that are read, and those that are written, hold their bins.
    formats: (Spectrum, Spectrum),
    /// The work on one frame.
    jobs: Vec<Job>,
    /// From one column to the next in the workspace.
    pitch: usize,
    /// Only where no row pass does the scaling.
    scale: Option<T>,
    pub(super) workers: Workers<Complex<T>>,
}

enum Job {
    /// Neighbouring complex columns.
    Block(Range<usize>),
    /// Bin 0 or `width / 2` of a real signal's rows, which is a real column.
    Edge(usize),
}

impl<T: Real> ColumnPass<T> {
    pub(super) fn new(transform: Transform, planner: &mut FftPlanner<T>) -> Result<Self, Error> {
        Self::scaling(transform, 1.0, planner)
    }

    fn scaling(
        transform: Transform,
        scale: f64,
        planner: &mut FftPlanner<T>,
    ) -> Result<Self, Error> {
        let Transform { width, height, kind, output, .. } = transform;
        let fft = planner.plan_fft(height, direction(kind));
        let edges = edge_bins(width);
        let (formats, columns, edges) = match kind {
            Kind::Forward | Kind::Inverse => {
                ((Spectrum::Half, Spectrum::Half), 0..width, Vec::new())
            }
            Kind::FromReal(spectrum) => {
                ((spectrum, spectrum), 1..width.div_ceil(2), edges.collect())
            }
            Kind::ToReal(spectrum) => {
                ((spectrum, Spectrum::Ccs), 1..width.div_ceil(2), edges.collect())
            }
        };
        let is_inverse = direction(kind) == FftDirection::Inverse;
        let lanes = (T::DEPTH == Depth::F32)
            .then(|| LaneColumns::new([columns.len(), height], is_inverse, scale as f32))
            .flatten();
        let (block_width, pitch) = block::shape::<T>(width, height);
        let (block_width, block_len) = match &lanes {
            Some(lanes) => (lanes.block_width, lanes.workspace_len() / 2),
            None => (block_width, block_width * pitch),
        };
        let blocks = columns
            .clone()
            .step_by(block_width)
            .map(|k| Job::Block(k..columns.end.min(k + block_width)));
        let jobs: Vec<_> = blocks.chain(edges.into_iter().map(Job::Edge)).collect();
        let workspace_len = fft.get_inplace_scratch_len() + block_len;
        let workers = Workers::new(jobs.len() * output.batch, output.bytes(), workspace_len)?;
        let scale = (scale != 1.0).then(|| T::narrowed(scale));
        Ok(Self { transform, fft, lanes, formats, jobs, pitch, scale, workers })
    }

    /// Of a complex transform that has no other pass.
    pub(super) fn alone(transform: Transform, planner: &mut FftPlanner<T>) -> Result<Self, Error> {
        let upright = Transform { width: transform.height, height: transform.width, ..transform };
        Self::scaling(upright, transform.scale, planner)
    }

    /// # Safety
    /// `to` is writable and ours alone. `from` is that same image, or one that nothing writes.
    pub(super) unsafe fn run(&self, from: RawImage<'_>, to: RawImage<'_>) -> Result<(), Error> {
        self.workers.run(|number, workspace| {
            let frame = number / self.jobs.len();
            let (from, to) = (from.frame(frame), to.frame(frame));
            let (lines, scratch) =
                workspace.split_at_mut(workspace.len() - self.fft.get_inplace_scratch_len());
            let height = self.transform.height;
            match &self.jobs[number % self.jobs.len()] {
                // SAFETY: this job alone has these columns of this frame.
                Job::Block(columns) => unsafe {
                    let [read, written] = [self.formats.0, self.formats.1]
                        .map(|format| values_of_bins(format, columns));
                    if let Some(lanes) = &self.lanes {
                        return lanes.run([from, to], [read, written], cast_slice_mut(lines));
                    }
                    block::gather(from, read, lines, self.pitch);
                    for line in lines.chunks_mut(self.pitch).take(columns.len()) {
                        self.fft.process_with_scratch(&mut line[..height], scratch);
                        if let Some(scale) = self.scale {
                            line.iter_mut().for_each(|bin| *bin = *bin * scale);
                        }
                    }
                    block::scatter(to, written, lines, self.pitch);
                },
                // SAFETY: this job alone has this column of this frame.
                &Job::Edge(k) => unsafe {
                    let line = &mut lines[..height];
                    self.read_edge(from, k, line);
                    self.fft.process_with_scratch(line, scratch);
                    self.write_edge(line, to, k);
                },
            }
        })
    }

    /// # Safety
    /// Nothing writes this column meanwhile.
    unsafe fn read_edge(&self, from: RawImage<'_>, k: usize, line: &mut [Complex<T>]) {
        let (x, height) = (position_of_bin(self.formats.0, k), line.len());
        // SAFETY: the caller rules out writers.
        let value = |x: usize, y| unsafe { from.values::<T>(y, x..x + 1) }[0];
        for (y, bin) in line.iter_mut().enumerate() {
            *bin = match self.transform.kind {
                Kind::ToReal(Spectrum::Ccs) => {
                    let upper = y.min(height - y);
                    let re = value(x, position_of_bin(Spectrum::Ccs, upper));
                    let im = if upper == 0 || 2 * upper == height {
                        T::zero()
                    } else {
                        value(x, 2 * upper)
                    };
                    Complex::new(re, if y == upper { im } else { -im })
                }
                Kind::ToReal(_) if self.transform.reads_half_a_column() && 2 * y > height => {
                    Complex::new(value(x, height - y), -value(x + 1, height - y))
                }
                Kind::ToReal(_) => Complex::new(value(x, y), value(x + 1, y)),
                _ => Complex::new(value(x, y), T::zero()),
            };
        }
    }

    /// # Safety
    /// `to` is writable, and nothing else uses this column meanwhile.
    unsafe fn write_edge(&self, line: &[Complex<T>], to: RawImage<'_>, k: usize) {
        let x = position_of_bin(self.formats.1, k);
        let put = |y, values: &[T]| {
            // SAFETY: the caller lends us this column, and the slice is gone at once.
            unsafe { to.values_mut(y, x..x + values.len()) }.copy_from_slice(values)
        };
        let parts: &[T] = cast_slice(line);
        for (y, bin) in line.iter().enumerate() {
            match self.transform.kind {
                Kind::ToReal(_) => put(y, &[bin.re]),
                Kind::FromReal(Spectrum::Ccs) => put(y, &[parts[if y == 0 { 0 } else { y + 1 }]]),
                _ => put(y, &[bin.re, bin.im]),
            }
        }
    }
}
