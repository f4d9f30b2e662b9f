//! Column sums and integrals. Floats are summed in f64.

use std::ops::Range;

use radixel_graph::native::{Error, RawImage, Routine, WorkType, Workers, vectorised};
use radixel_plan::{Depth, Desc};

use super::Summation;
use super::scan::scan;

/// Values that pass through working memory at once.
const SPAN: usize = 1536;
/// Each band of an integral sums the rows above it for itself, so more would gain little.
const MAX_BANDS: usize = 8;
/// Up to so many values in a row, a vector loop takes longer to start than to run.
const NARROW: usize = 24;

pub(crate) fn compile(sum: Summation) -> Result<Box<dyn Routine>, Error> {
    match sum.output.depth {
        Depth::I32 => Sums::<i32>::boxed(sum),
        Depth::I64 => Sums::<i64>::boxed(sum),
        _ => Sums::<f64>::boxed(sum),
    }
}

struct Sums<W> {
    sum: Summation,
    /// In a frame: an integral's bands of rows, or a column sum's strips of columns.
    parts: usize,
    workers: Workers<W>,
}

/// Part `index` of `length` in `parts`.
fn share(length: usize, parts: usize, index: usize) -> Range<usize> {
    let size = length.div_ceil(parts);
    length.min(index * size)..length.min((index + 1) * size)
}

impl<W: WorkType> Sums<W> {
    fn boxed(sum: Summation) -> Result<Box<dyn Routine>, Error> {
        let Desc { width, channels, batch, .. } = sum.input;
        let (columns, threads) =
            (width * channels, radixel_graph::native::threads().div_ceil(batch));
        let (parts, running) = match sum.is_integral {
            true => (threads.min(MAX_BANDS).min(sum.output.bytes() >> 18).max(1), columns),
            false => {
                (columns.div_ceil(SPAN).next_multiple_of(threads).min(columns.div_ceil(64)), SPAN)
            }
        };
        let workers = Workers::new(parts * batch, sum.output.bytes(), SPAN + running)?;
        Ok(Box::new(Self { sum, parts, workers }))
    }

    /// Adds row `y`, from value `first` on, to `running`. `terms` is as long or longer.
    ///
    /// # Safety
    /// Nothing writes those values meanwhile.
    #[inline(always)]
    unsafe fn add_row(
        &self,
        from: RawImage<'_>,
        y: usize,
        first: usize,
        running: &mut [W],
        terms: &mut [W],
    ) {
        let (depth, terms) = (self.sum.input.depth, &mut terms[..running.len()]);
        // SAFETY: the caller rules out writers.
        let bytes = unsafe {
            from.values(y, first * depth.bytes()..(first + running.len()) * depth.bytes())
        };
        W::load(depth, bytes, terms);
        for (sum, &term) in running.iter_mut().zip(&*terms) {
            *sum = *sum + if self.sum.is_squared { term * term } else { term };
        }
    }

    /// # Safety
    /// `to` is writable, and nothing else uses those values meanwhile.
    #[inline(always)]
    unsafe fn write(&self, to: RawImage<'_>, y: usize, first: usize, sums: &[W]) {
        let depth = self.sum.output.depth;
        // SAFETY: the caller rules out other users.
        W::store(depth, sums, unsafe {
            to.values_mut(y, first * depth.bytes()..(first + sums.len()) * depth.bytes())
        });
    }

    /// # Safety
    /// Only this call uses that strip of `to`, and nothing else writes it in `from`.
    #[inline(always)]
    unsafe fn column_sum(
        &self,
        from: RawImage<'_>,
        to: RawImage<'_>,
        strip: usize,
        workspace: &mut [W],
    ) {
        let Desc { width, height, channels, .. } = self.sum.input;
        let columns = share(width * channels, self.parts, strip);
        let (terms, running) = workspace[..SPAN + columns.len()].split_at_mut(SPAN);
        running.fill(W::zeroed());
        for y in 0..height {
            // SAFETY: both keep to the strip, and the first is done with the row before the second starts.
            unsafe {
                self.add_row(from, y, columns.start, running, terms);
                self.write(to, y, columns.start, running);
            }
        }
    }

    /// # Safety
    /// Nothing writes `from`, and only this call uses the rows of `to` that belong to that band.
    #[inline(always)]
    unsafe fn integral<const CHANNELS: usize>(
        &self,
        from: RawImage<'_>,
        to: RawImage<'_>,
        band: usize,
        workspace: &mut [W],
    ) {
        let rows = share(self.sum.output.height, self.parts, band);
        let (sums, running) = workspace.split_at_mut(SPAN);
        running.fill(W::zeroed());
        let Summation { input, output, is_squared, .. } = self.sum;
        if running.len() <= NARROW
            && (input.depth, output.depth, is_squared) == (Depth::U8, Depth::I32, false)
        {
            // SAFETY: the conditions are the same.
            return unsafe { narrow_integral::<CHANNELS>(from, to, rows) };
        }
        for y in 0..rows.end {
            let mut carry = [W::zeroed(); CHANNELS];
            if rows.contains(&y) {
                // SAFETY: the row is this band's.
                unsafe { self.write(to, y, 0, &carry) };
            }
            for (first, running) in (0..).step_by(SPAN).zip(running.chunks_mut(SPAN)) {
                if y > 0 {
                    // SAFETY: nothing writes `from`.
                    unsafe { self.add_row(from, y - 1, first, running, sums) };
                }
                let columns = CHANNELS + first..CHANNELS + first + running.len();
                if rows.contains(&y) && self.sum.output.depth == W::DEPTH {
                    // SAFETY: the row is this band's.
                    scan(&mut carry, running, unsafe { to.values_mut(y, columns) });
                } else if rows.contains(&y) {
                    scan(&mut carry, running, sums);
                    // SAFETY: the row is this band's.
                    unsafe { self.write(to, y, columns.start, &sums[..running.len()]) };
                }
            }
        }
    }
}

/// Those `rows` of the integral of bytes.
///
/// # Safety
/// Nothing writes `from`, and only this call uses those rows of `to`.
unsafe fn narrow_integral<const CHANNELS: usize>(
    from: RawImage<'_>,
    to: RawImage<'_>,
    rows: Range<usize>,
) {
    let (columns, mut running) = (from.desc().row_bytes(), [0_i32; NARROW]);
    for y in 0..rows.end {
        let bytes: &[u8] = match y {
            0 => &[0; NARROW][..columns],
            // SAFETY: nothing writes `from`.
            _ => unsafe { from.values(y - 1, 0..columns) },
        };
        if y < rows.start {
            running.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum += i32::from(byte));
            continue;
        }
        // SAFETY: the row is this call's.
        let (zeros, sums) =
            unsafe { to.values_mut::<i32>(y, 0..columns + CHANNELS) }.split_at_mut(CHANNELS);
        let mut carry = [0; CHANNELS];
        zeros.copy_from_slice(&carry);
        let pixels =
            running.as_chunks_mut::<CHANNELS>().0.iter_mut().zip(bytes.as_chunks::<CHANNELS>().0);
        for ((running, bytes), sums) in pixels.zip(sums.as_chunks_mut().0) {
            for c in 0..CHANNELS {
                running[c] += i32::from(bytes[c]);
                carry[c] += running[c];
            }
            *sums = carry;
        }
    }
}

impl<W: WorkType> Routine for Sums<W> {
    fn runs_in_place(&self) -> bool {
        !self.sum.is_integral
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        self.workers.run(|job, workspace| {
            let (frame, part) = (job / self.parts, job % self.parts);
            let (from, to) = (inputs[0].frame(frame), outputs[0].frame(frame));
            vectorised(
                #[inline(always)]
                // SAFETY: each job has a part of its own, and only a column sum runs in place.
                || unsafe {
                    match (self.sum.is_integral, self.sum.input.channels) {
                        (false, _) => self.column_sum(from, to, part, workspace),
                        (true, 1) => self.integral::<1>(from, to, part, workspace),
                        (true, 2) => self.integral::<2>(from, to, part, workspace),
                        (true, 3) => self.integral::<3>(from, to, part, workspace),
                        (true, _) => self.integral::<4>(from, to, part, workspace),
                    }
                },
            );
        })
    }
}
