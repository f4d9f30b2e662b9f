//! Small blurs of bytes in OpenCV's fixed point, with 16-bit arithmetic throughout.
//!
//! The taps of each axis add up to 256, so a sum down a column fits 16 bits. The sum along the row would not, so
//! it is taken of the high and of the low bytes apart. The result is exactly that of the whole sum.

use bytemuck::cast_slice_mut;
use radixel_graph::native::{Error, RawImage, Tile, TileFunction, Tiling, vectorised};
use radixel_plan::Depth;

use crate::border::Border;
use crate::filter::{Arithmetic, Filtering, Taps};
use crate::simd::with_size;

const MAX_TAPS: usize = 15;
/// A tile's two lines, and the rows under it, stay in the first-level cache.
const TILE_VALUES: usize = 2048;

pub(super) struct ByteBlur {
    filtering: Filtering,
    row: Vec<u16>,
    column: Vec<u16>,
}

impl ByteBlur {
    /// Unless `filtering` is some other filter.
    pub(super) fn new(filtering: &Filtering) -> Option<Self> {
        let Filtering { input, output, scale, delta, border, border_value, .. } = *filtering;
        let Taps::Separable { row, column } = &filtering.taps else { return None };
        let in_fixed_point = |taps: &[f64]| {
            let suits = taps.len() <= MAX_TAPS
                && taps.len() % 2 == 1
                && taps.iter().all(|&tap| tap >= 0.0 && tap.fract() == 0.0)
                && taps.iter().sum::<f64>() == 256.0;
            suits.then(|| taps.iter().map(|&tap| tap as u16).collect())
        };
        let (row, column) = (in_fixed_point(row)?, in_fixed_point(column)?);
        let suits = (input.depth, output.depth) == (Depth::U8, Depth::U8)
            && (filtering.arithmetic, scale, delta)
                == (Arithmetic::FloatRoundedDown, 1.0 / 65536.0, 0.5)
            && (border != Border::Constant || border_value == [0.0; 4]);
        suits.then(|| Self { filtering: filtering.clone(), row, column })
    }

    /// The values under a whole tile's windows, in one row.
    fn line_len(&self) -> usize {
        ((self.tiling().width + self.row.len() - 1) * self.filtering.input.channels)
            .next_multiple_of(32)
    }
}

impl TileFunction for ByteBlur {
    fn tiling(&self) -> Tiling {
        Tiling::even(self.filtering.input, TILE_VALUES / self.filtering.input.channels, 1)
    }

    fn cost(&self) -> usize {
        self.filtering.input.bytes().saturating_mul(4)
    }

    fn workspace_bytes(&self) -> usize {
        2 * self.line_len() * size_of::<u16>()
    }

    unsafe fn make(
        &self,
        tile: Tile,
        inputs: &[RawImage<'_>],
        outputs: &[RawImage<'_>],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        let Filtering { anchor, border, output, .. } = self.filtering;
        let (parent, [left, top]) = inputs[0].parent();
        let (source, desc, channels) = (parent.frame(tile.frame), parent.desc(), output.channels);
        let [left, top] = [
            (left + tile.columns.start) as isize - anchor[0],
            (top + tile.rows.start) as isize - anchor[1],
        ];

        // A row beyond a constant border is any other row with a tap of zero.
        let (mut rows, mut taps) = ([&[][..]; MAX_TAPS], [0; MAX_TAPS]);
        for (index, &tap) in self.column.iter().enumerate() {
            let y = border.locate(top + index as isize, desc.height);
            // SAFETY: nothing writes the input or its parent.
            rows[index] = unsafe { source.values(y.unwrap_or(0), 0..desc.row_bytes()) };
            taps[index] = y.map_or(0, |_| tap);
        }

        let workspace: &mut [u16] = cast_slice_mut(workspace);
        let (high, low) = workspace.split_at_mut(workspace.len() / 2);
        let pixels = tile.columns.len() + self.row.len() - 1;
        let place = |x: isize| (x - left).clamp(0, pixels as isize) as usize;
        let inside = place(0)..place(desc.width as isize);
        let (values, start) =
            (inside.start * channels..inside.end * channels, left.max(0) as usize * channels);
        let lines = (&mut high[values.clone()], &mut low[values]);
        with_size!(
            self.column.len(),
            [1, 3, 5, 7, 9, 11, 13, 15],
            vectorised(
                #[inline(always)]
                || sum_down::<SIZE>(&rows, start, &taps, lines.0, lines.1)
            )
        );
        for pixel in (0..inside.start).chain(inside.end..pixels) {
            let x = border.locate(left + pixel as isize, desc.width);
            for channel in 0..channels {
                let weighed = rows.iter().zip(taps).take(self.column.len());
                let sum: u16 = x.map_or(0, |x| {
                    weighed.map(|(row, tap)| u16::from(row[x * channels + channel]) * tap).sum()
                });
                (high[pixel * channels + channel], low[pixel * channels + channel]) =
                    (sum >> 8, sum & 255);
            }
        }

        // SAFETY: this call alone has this tile.
        let results =
            unsafe { outputs[0].frame(tile.frame).values_mut(tile.rows.start, tile.bytes(output)) };
        with_size!(
            self.row.len(),
            [1, 3, 5, 7, 9, 11, 13, 15],
            vectorised(
                #[inline(always)]
                || sum_along::<SIZE>(high, low, channels, &self.row, results)
            )
        );
        Ok(())
    }
}

/// Sums the first `N` rows from value `start` on.
#[inline(always)]
fn sum_down<const N: usize>(
    rows: &[&[u8]],
    start: usize,
    taps: &[u16],
    high: &mut [u16],
    low: &mut [u16],
) {
    let len = high.len();
    let (mut from, mut weights, low) = ([&[][..]; N], [0; N], &mut low[..len]);
    for k in 0..N {
        (from[k], weights[k]) = (&rows[k][start..][..len], taps[k]);
    }
    for i in 0..len {
        let mut sum = 0_u16;
        for k in 0..N {
            sum = sum.wrapping_add(u16::from(from[k][i]).wrapping_mul(weights[k]));
        }
        (high[i], low[i]) = (sum >> 8, sum & 255);
    }
}

#[inline(always)]
fn sum_along<const N: usize>(
    high: &[u16],
    low: &[u16],
    channels: usize,
    taps: &[u16],
    results: &mut [u8],
) {
    let len = results.len();
    let (mut highs, mut lows, mut weights) = ([high; N], [low; N], [0; N]);
    for k in 0..N {
        (highs[k], lows[k], weights[k]) =
            (&high[k * channels..][..len], &low[k * channels..][..len], taps[k]);
    }
    for i in 0..len {
        // The half that rounds is 128 in the high sum.
        let (mut high, mut low) = (128_u16, 0_u16);
        for k in 0..N {
            high = high.wrapping_add(highs[k][i].wrapping_mul(weights[k]));
            low = low.wrapping_add(lows[k][i].wrapping_mul(weights[k]));
        }
        results[i] = (high.wrapping_add(low >> 8) >> 8) as u8;
    }
}
