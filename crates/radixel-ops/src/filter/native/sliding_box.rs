//! Box filters of integers. Their sums are exact, so a window can slide: a row comes in and a row goes out.

use bytemuck::cast_slice_mut;
use radixel_graph::native::{Error, RawImage, Tile, TileFunction, Tiling, threads, vectorised};
use radixel_plan::Depth;

use super::SMALL_BOX;
use super::finish::Sum;
use super::source::Rows;
use crate::filter::{Arithmetic, Filtering, Taps};
use crate::simd::with_size;
use crate::sums::scan::scan;

const STRIP_VALUES: usize = 2048;

pub(super) struct SlidingBox {
    filtering: Filtering,
    tiling: Tiling,
}

impl SlidingBox {
    /// Unless `filtering` is some other filter, or a row of its sums could overflow.
    pub(super) fn new(filtering: &Filtering) -> Option<Self> {
        let Filtering { input, size: [across, down], .. } = *filtering;
        let largest: usize = match input.depth {
            Depth::U8 => u8::MAX.into(),
            Depth::U16 | Depth::I16 => u16::MAX.into(),
            _ => return None,
        };
        // Each tile starts by summing a whole window's rows.
        let rows = (2 * down).max(128).max(input.height / (4 * threads()));
        let tiling = Tiling::even(input, (STRIP_VALUES / input.channels).max(4 * across), rows);
        // The bound does not depend on the image, so that its tiles are summed as its whole is.
        let widest = STRIP_VALUES.max(4 * across) + across;
        let suits = filtering.taps == Taps::Ones
            && filtering.arithmetic == Arithmetic::Float
            && across + down > SMALL_BOX
            && i32::try_from(widest.saturating_mul(down + 1).saturating_mul(largest)).is_ok();
        suits.then(|| Self { filtering: filtering.clone(), tiling })
    }

    fn line_len(&self) -> usize {
        ((self.tiling.width + self.filtering.size[0]) * self.filtering.input.channels)
            .next_multiple_of(16)
    }

    #[inline(always)]
    fn filter(&self, mut rows: Rows<'_>, workspace: &mut [i32]) {
        let ([across, down], channels) = (self.filtering.size, self.filtering.input.channels);
        let (len, finish) = (rows.len() + (across - 1) * channels, f32::finisher(&self.filtering));
        let (columns, workspace) = workspace.split_at_mut(self.line_len());
        let (line, prefixes) = workspace.split_at_mut(self.line_len());
        let (columns, line) = (&mut columns[..len], &mut line[..len]);
        columns.fill(0);
        prefixes[..channels].fill(0);
        for index in 0..rows.tile.rows.len() + down - 1 {
            rows.read(index, line);
            columns.iter_mut().zip(&*line).for_each(|(sum, value)| *sum += value);
            let Some(top) = (index + 1).checked_sub(down) else { continue };
            with_size!(
                channels,
                [1, 2, 3, 4],
                scan(&mut [0; SIZE], columns, &mut prefixes[channels..])
            );
            let results: &mut [f32] = cast_slice_mut(line);
            let ends = prefixes.iter().zip(&prefixes[across * channels..][..rows.len()]);
            results
                .iter_mut()
                .zip(ends)
                .for_each(|(result, (before, last))| *result = finish((last - before) as f32));
            rows.write(top, results);
            rows.read(top, line);
            columns.iter_mut().zip(&*line).for_each(|(sum, value)| *sum -= value);
        }
    }
}

impl TileFunction for SlidingBox {
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn cost(&self) -> usize {
        self.filtering.input.bytes().saturating_mul(8)
    }

    fn workspace_bytes(&self) -> usize {
        3 * self.line_len() * size_of::<i32>()
    }

    unsafe fn make(
        &self,
        tile: Tile,
        inputs: &[RawImage<'_>],
        outputs: &[RawImage<'_>],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        // SAFETY: nothing writes the input, and this call alone has this tile.
        let rows = unsafe { Rows::new(&self.filtering, tile, inputs[0], outputs[0]) };
        vectorised(
            #[inline(always)]
            || self.filter(rows, cast_slice_mut(workspace)),
        );
        Ok(())
    }
}
