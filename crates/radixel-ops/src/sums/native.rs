//! Column sums and integrals. Floats are summed in f64.

use std::ops::Range;

use radixel_graph::native::{Error, RawImage, Routine, WorkType, Workers, vectorised};
use radixel_plan::{Depth, Desc};

use super::Summation;

#[cfg(target_arch = "x86_64")]
use bytemuck::{cast, cast_slice, cast_slice_mut};

/// Values that pass through working memory at once.
const SPAN: usize = 1536;
/// Each band of an integral sums the rows above it for itself, so more would gain little.
const MAX_BANDS: usize = 8;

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

/// Running sums of each channel, on from `carry`.
#[inline(always)]
fn scan<W: WorkType, const CHANNELS: usize>(
    carry: &mut [W; CHANNELS],
    values: &[W],
    sums: &mut [W],
) {
    #[cfg(target_arch = "x86_64")]
    let (values, sums) = match (W::DEPTH, CHANNELS) {
        (Depth::I32, 1) if is_x86_feature_detected!("avx2") => {
            let done = values.len() / 8 * 8;
            let (blocks, sum_blocks) =
                (cast_slice(&values[..done]), cast_slice_mut(&mut sums[..done]));
            // SAFETY: the processor has AVX2.
            carry[0] = cast(unsafe { scan_blocks(cast(carry[0]), blocks, sum_blocks) });
            (&values[done..], &mut sums[done..])
        }
        _ => (values, sums),
    };
    for (pixel, sums) in values.as_chunks::<CHANNELS>().0.iter().zip(sums.as_chunks_mut().0) {
        *carry = std::array::from_fn(|channel| carry[channel] + pixel[channel]);
        *sums = *carry;
    }
}

/// Returns the last sum.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn scan_blocks(carry: i32, values: &[[i32; 8]], sums: &mut [[i32; 8]]) -> i32 {
    use std::arch::x86_64::*;
    let mut carry = _mm256_set1_epi32(carry);
    for (&values, sums) in values.iter().zip(sums) {
        let pairs = _mm256_add_epi32(cast(values), _mm256_slli_si256::<4>(cast(values)));
        let halves = _mm256_add_epi32(pairs, _mm256_slli_si256::<8>(pairs));
        let totals = _mm256_shuffle_epi32::<0xFF>(halves);
        let whole = _mm256_add_epi32(halves, _mm256_permute2x128_si256::<0x08>(totals, totals));
        *sums = cast(_mm256_add_epi32(whole, carry));
        carry = _mm256_add_epi32(carry, _mm256_permutevar8x32_epi32(whole, _mm256_set1_epi32(7)));
    }
    _mm256_cvtsi256_si32(carry)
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
