//! Resampling on the processor, with the sums in the same order as on a device.
//!
//! A tile keeps the sums of its latest input rows in a ring, and weighs those into each result row.

mod across;
mod down;
mod shuffles;

use bytemuck::{cast_slice, cast_slice_mut};
use radixel_graph::native::{
    Compilation, Error, RawImage, Tile, TileFunction, Tiling, WorkType, by_pixels, by_segments,
    by_tiles,
};
use radixel_plan::{Depth, Desc};

use self::across::Across;
use self::down::{blend_bytes, finish, weigh};
use super::taps::{Resampling, Sum};
use crate::simd::with_size;

/// The values in a row of a tile. Long rows stream from memory best, though their ring is then in the second-level cache.
const TILE_VALUES: usize = 1 << 14;
/// Rows are weighed this many at a time.
const ROWS_AT_ONCE: usize = 5;
const MAX_RING_ROWS: usize = 32;

pub(super) fn compile(resampling: Resampling) -> Compilation {
    match (resampling.sum, resampling.work(true)) {
        (Sum::Nearest, _) => nearest(resampling),
        (Sum::Whole { shift: 2 }, _) if resampling.input.depth == Depth::U8 => {
            halve(resampling.output())
        }
        (Sum::Whole { shift }, Depth::I64) => {
            Resampler::boxed(resampling, move |sum: i64| (sum + (1 << (shift - 1))) >> shift)
        }
        (Sum::Whole { shift }, _) => Resampler::boxed(resampling, move |sum: i32| {
            sum.wrapping_add(1 << (shift - 1)) >> shift
        }),
        (Sum::LinearBytes, _) => Resampler::boxed(resampling, |sum: i32| sum),
        (Sum::Real { finish, .. }, Depth::F64) => {
            let [scale, bias] = finish.unwrap_or_default().map(f64::from);
            Resampler::boxed(resampling, move |sum: f64| sum * scale + bias)
        }
        (Sum::Real { finish, .. }, _) => {
            let [scale, bias] = finish.unwrap_or_default();
            Resampler::boxed(resampling, move |sum: f32| sum * scale + bias)
        }
    }
}

fn nearest(resampling: Resampling) -> Compilation {
    let (output, Resampling { across, down, .. }) = (resampling.output(), resampling);
    let columns: Vec<_> = (0..output.width).map(|x| across.source(x, 0) as u32).collect();
    by_pixels(output, move |segment, pixels: &mut [u8]| {
        let row: &[u8] = segment.row(0, down.source(segment.y, 0));
        with_size!(output.pixel_bytes(), {
            let (row, pixels) = (row.as_chunks::<SIZE>().0, pixels.as_chunks_mut().0);
            pixels
                .iter_mut()
                .zip(&columns[segment.columns])
                .for_each(|(to, &x)| *to = row[x as usize]);
        });
    })
}

/// The mean of each two by two bytes, which is the most common resize of all.
fn halve(output: Desc) -> Compilation {
    by_segments(
        output,
        1 << 14,
        [4 * output.bytes(), 0],
        move |segment, results: &mut [u8], _: &mut [u8]| {
            let rows = [0, 1].map(|y| {
                segment.pixels(
                    0,
                    2 * segment.y + y,
                    2 * segment.columns.start..2 * segment.columns.end,
                )
            });
            let channels = output.channels;
            let done = shuffles::halve(rows, channels, results);
            let pairs = rows[0][2 * done..]
                .chunks_exact(2 * channels)
                .zip(rows[1][2 * done..].chunks_exact(2 * channels));
            for (pixel, (upper, lower)) in results[done..].chunks_exact_mut(channels).zip(pairs) {
                for (c, mean) in pixel.iter_mut().enumerate() {
                    let four = [upper[c], upper[channels + c], lower[c], lower[channels + c]];
                    *mean = ((four.into_iter().map(u16::from).sum::<u16>() + 2) >> 2) as u8;
                }
            }
        },
    )
}

struct Resampler<W, F> {
    resampling: Resampling,
    tiling: Tiling,
    across: Across<W>,
    ring_rows: usize,
    /// Turns a sum into its result, unless there is nothing to do but round it.
    finish: Option<F>,
}

impl<W: WorkType + PartialEq, F: Fn(W) -> W + Copy + Send + Sync + 'static> Resampler<W, F> {
    fn boxed(resampling: Resampling, finish: F) -> Compilation {
        let (down, output) = (&resampling.down, resampling.output());
        let shares_rows = down.overlap() > 1.25 && down.count <= MAX_RING_ROWS;
        // Each tile sums the rows that it shares with the one above again.
        let height = if shares_rows { (8.0 * down.overlap()).min(256.0) as usize } else { 1 };
        let tiling = Tiling::even(output, TILE_VALUES / output.channels, height);
        by_tiles(Box::new(Self {
            tiling,
            across: Across::new(&resampling, tiling.width),
            ring_rows: if shares_rows {
                down.count.next_power_of_two()
            } else {
                down.count.min(ROWS_AT_ONCE).next_power_of_two()
            },
            finish: (!matches!(resampling.sum, Sum::Real { finish: None, .. })).then_some(finish),
            resampling,
        }))
    }

    /// With room for whole vectors, and a whole number of cache lines.
    fn row_len(&self) -> usize {
        (self.tiling.width * self.resampling.input.channels + 8).next_multiple_of(16)
    }
}

impl<W: WorkType + PartialEq, F: Fn(W) -> W + Copy + Send + Sync + 'static> TileFunction
    for Resampler<W, F>
{
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn cost(&self) -> usize {
        self.resampling.input.bytes().max(self.tiling.domain.bytes())
    }

    fn workspace_bytes(&self) -> usize {
        size_of::<W>() * ((self.ring_rows + 1) * self.row_len() + self.across.spare_len())
    }

    unsafe fn make(
        &self,
        tile: Tile,
        inputs: &[RawImage<'_>],
        outputs: &[RawImage<'_>],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        let (Resampling { input, down, sum, .. }, row_len) = (&self.resampling, self.row_len());
        let (ring, workspace) =
            cast_slice_mut::<_, W>(workspace).split_at_mut(self.ring_rows * row_len);
        let (sums, spare) = workspace.split_at_mut(row_len);
        let (own_sums, mut held) =
            (&mut sums[..tile.columns.len() * input.channels], [usize::MAX; MAX_RING_ROWS]);
        let (is_bottom_up, skips_zeros) =
            (matches!(sum, Sum::Real { is_bottom_up: true, .. }), self.resampling.is_ragged);
        for y in tile.rows.clone() {
            // SAFETY: this call alone has this tile.
            let results = unsafe {
                outputs[0].frame(tile.frame).values_mut(y, tile.bytes(self.tiling.domain))
            };
            let (weights, is_direct) = (down.weights_of(y), input.depth == W::DEPTH);
            let (sums, results) = if is_direct {
                (cast_slice_mut(results), &mut [][..])
            } else {
                (&mut *own_sums, results)
            };
            let mut is_first = true;
            for first in (0..down.count).step_by(ROWS_AT_ONCE) {
                let (mut starts, mut factors, mut count) =
                    ([0; ROWS_AT_ONCE], [W::narrowed(0.0); ROWS_AT_ONCE], 0);
                let taps = (first..down.count.min(first + ROWS_AT_ONCE))
                    .map(|tap| if is_bottom_up { down.count - 1 - tap } else { tap });
                for tap in taps.filter(|&tap| !skips_zeros || weights[tap] != 0.0) {
                    let row = down.source(y, tap);
                    let slot = row & (self.ring_rows - 1);
                    if std::mem::replace(&mut held[slot], row) != row {
                        // SAFETY: a resampling does not run in place, so nothing writes its input.
                        let bytes = unsafe {
                            inputs[0].frame(tile.frame).values(row, 0..input.row_bytes())
                        };
                        self.across.sum(
                            &self.resampling,
                            bytes,
                            tile.columns.clone(),
                            &mut ring[slot * row_len..][..row_len],
                            spare,
                        );
                    }
                    (starts[count], factors[count], count) =
                        (slot * row_len, W::narrowed(weights[tap]), count + 1);
                }
                let rows = starts.map(|start| &ring[start..][..row_len]);
                match count {
                    _ if *sum == Sum::LinearBytes => {
                        blend_bytes([rows[0], rows[1]].map(cast_slice), weights, results)
                    }
                    0 => {}
                    _ => with_size!(
                        count,
                        [1, 2, 3, 4, 5],
                        weigh::<W, SIZE>(sums, rows, factors, is_first)
                    ),
                }
                is_first &= count == 0;
            }
            if is_first {
                sums.fill(W::narrowed(0.0));
            }
            if *sum != Sum::LinearBytes {
                finish(self.finish, sums, input.depth, results);
            }
        }
        Ok(())
    }
}
