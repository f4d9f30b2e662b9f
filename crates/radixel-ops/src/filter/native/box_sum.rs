//! Large box filters. Nothing is subtracted, so no error builds up and a NaN stays within its boxes.
//!
//! A tile is as tall as the box, so each window down a column is a suffix of the tile's rows and
//! a prefix of the next's. Along a row, sums of 1, 2, 4 and so on pixels make up the box's width.

use radixel_graph::native::{Error, RawImage, Routine, Tiling, Workers, vectorised};

use super::finish::Sum;
use super::source::Rows;
use crate::filter::Filtering;

const STRIP_VALUES: usize = 1024;

pub(super) struct BoxSum<W> {
    filtering: Filtering,
    tiling: Tiling,
    line_len: usize,
    workers: Workers<W>,
}

impl<W: Sum> BoxSum<W> {
    pub(super) fn boxed(filtering: Filtering) -> Result<Box<dyn Routine>, Error> {
        let (input, [across, down]) = (filtering.input, filtering.size);
        let tiling = Tiling::even(input, (STRIP_VALUES / input.channels).max(4 * across), down);
        let line_len = ((tiling.width + across - 1) * input.channels).next_multiple_of(16);
        let workers = Workers::new(
            tiling.count(),
            input.bytes().saturating_mul(8),
            line_len.saturating_mul(down.min(input.height) + 3),
        )?;
        Ok(Box::new(Self { filtering, tiling, line_len, workers }))
    }

    #[inline(always)]
    fn filter(&self, mut rows: Rows<'_>, workspace: &mut [W]) {
        let (len, down, outputs) = (self.line_len, self.filtering.size[1], rows.tile.rows.len());
        let (line, workspace) = workspace.split_at_mut(len);
        let (running, workspace) = workspace.split_at_mut(len);
        let (results, suffixes) = workspace.split_at_mut(len);
        running.fill(W::zeroed());
        for index in (0..down).rev() {
            rows.read(index, line);
            add(running, line);
            if index < outputs {
                suffixes[index * len..][..len].copy_from_slice(running);
            }
        }
        running.fill(W::zeroed());
        for (index, window) in suffixes.chunks_exact_mut(len).take(outputs).enumerate() {
            if index > 0 {
                rows.read(down + index - 1, line);
                add(running, line);
                add(window, running);
            }
            self.sum_along(&mut results[..rows.len()], window, line);
            rows.write(index, results);
        }
    }

    /// Overwrites both `sums` and `spare`.
    #[inline(always)]
    fn sum_along<'a>(&self, results: &mut [W], mut sums: &'a mut [W], mut spare: &'a mut [W]) {
        let (across, channels) = (self.filtering.size[0], self.filtering.input.channels);
        results.fill(W::zeroed());
        for width in (0..=across.ilog2()).map(|bit| 1 << bit) {
            if across & width != 0 {
                add(results, &sums[across % width * channels..]);
            }
            if 2 * width <= across {
                for (to, (a, b)) in spare.iter_mut().zip(sums.iter().zip(&sums[width * channels..]))
                {
                    *to = *a + *b;
                }
                (sums, spare) = (spare, sums);
            }
        }
        let finish = W::finisher(&self.filtering);
        results.iter_mut().for_each(|result| *result = finish(*result));
    }
}

#[inline(always)]
fn add<W: Sum>(sums: &mut [W], values: &[W]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum = *sum + *value;
    }
}

impl<W: Sum> Routine for BoxSum<W> {
    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        self.workers.run(|job, workspace| {
            // SAFETY: the input is borrowed to read, and each job has a tile of its own.
            let rows =
                unsafe { Rows::new(&self.filtering, self.tiling.tile(job), inputs[0], outputs[0]) };
            vectorised(
                #[inline(always)]
                || self.filter(rows, workspace),
            );
        })
    }
}
