//! Small separable filters of bytes, with 16-bit arithmetic throughout: down the columns, and then along the row.

use bytemuck::{cast_slice, cast_slice_mut};
use radixel_graph::native::{Error, RawImage, Tile, TileFunction, Tiling, WorkType, vectorised};
use radixel_plan::Depth;

use super::finish::Sum;
use crate::border::Border;
use crate::filter::{Arithmetic, Filtering, Taps};
use crate::simd::{prefetch_as_many, with_size};

const MAX_TAPS: usize = 15;
/// Along a row, where the whole sum fits 16 bits.
const MAX_WHOLE_TAPS: usize = 7;
/// A tile's two lines, and the rows under it, stay in the first-level cache.
const TILE_VALUES: usize = 2048;

pub(super) struct ShortTaps {
    filtering: Filtering,
    /// A negative tap wraps around, as its products do.
    row: Vec<u16>,
    column: Vec<u16>,
    /// OpenCV's, for blurs: the taps of each axis add up to 256. Otherwise every sum fits an i16.
    is_fixed_point: bool,
}

impl ShortTaps {
    /// Unless `filtering` is some other filter.
    pub(super) fn new(filtering: &Filtering) -> Option<Self> {
        let Filtering { input, output, scale, delta, border, border_value, size, .. } = *filtering;
        if input.depth != Depth::U8
            || size.iter().any(|&len| len > MAX_TAPS || len % 2 == 0)
            || (border == Border::Constant && border_value != [0.0; 4])
        {
            return None;
        }
        let axes: [&[f64]; 2] = match &filtering.taps {
            Taps::Separable { row, column } => [row, column],
            Taps::Ones => size.map(|len| &[1.0; MAX_TAPS][..len]),
            _ => return None,
        };
        let gains = axes.map(|taps| taps.iter().map(|tap| tap.abs()).sum::<f64>());
        let is_fixed_point = (output.depth, filtering.arithmetic, scale, delta)
            == (Depth::U8, Arithmetic::FloatRoundedDown, 1.0 / 65536.0, 0.5)
            && gains == [256.0; 2]
            && axes.concat().iter().all(|&tap| tap >= 0.0);
        let is_small = matches!(output.depth, Depth::U8 | Depth::I16)
            && filtering.arithmetic == Arithmetic::Float
            && size[0] <= MAX_WHOLE_TAPS
            && 255.0 * gains[0] * gains[1] <= i16::MAX.into();
        let is_whole = axes.concat().iter().all(|tap| tap.fract() == 0.0);
        let [row, column] = axes.map(|taps| taps.iter().map(|&tap| tap as i16 as u16).collect());
        (is_whole && (is_fixed_point || is_small)).then(|| Self {
            filtering: filtering.clone(),
            row,
            column,
            is_fixed_point,
        })
    }

    /// From the sums down the columns.
    fn sum_along(&self, line: &[u16], spare: &mut [u16], results: &mut [u8]) {
        let Filtering { output, scale, delta, .. } = self.filtering;
        let lines: [_; MAX_TAPS] =
            std::array::from_fn(|x| line.get(x * output.channels..).unwrap_or_default());
        if self.is_fixed_point {
            return with_size!(
                self.row.len(),
                [1, 3, 5, 7, 9, 11, 13, 15],
                weigh_fixed_point::<SIZE>(&lines, &self.row, results)
            );
        }
        let is_direct = (output.depth, scale, delta) == (Depth::I16, 1.0, 0.0);
        let len = results.len() / output.depth.bytes();
        let sums = if is_direct { cast_slice_mut(results) } else { &mut spare[..len] };
        with_size!(self.row.len(), [1, 3, 5, 7], weigh::<_, SIZE>(&lines, 0, &self.row, sums));
        if !is_direct {
            vectorised(
                #[inline(always)]
                || {
                    let (sums, finish) = (&mut spare[..len], i16::finisher(&self.filtering));
                    sums.iter_mut().for_each(|sum| *sum = finish(*sum as i16) as u16);
                    i16::store(output.depth, cast_slice(sums), results);
                },
            );
        }
    }

    /// The values under a whole tile's windows, in one row.
    fn line_len(&self) -> usize {
        ((self.tiling().width + self.row.len() - 1) * self.filtering.input.channels)
            .next_multiple_of(32)
    }
}

impl TileFunction for ShortTaps {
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
        let (line, spare) = workspace.split_at_mut(workspace.len() / 2);
        let pixels = tile.columns.len() + self.row.len() - 1;
        let place = |x: isize| (x - left).clamp(0, pixels as isize) as usize;
        let inside = place(0)..place(desc.width as isize);
        let values = inside.start * channels..inside.end * channels;
        // A shift can put the whole tile beyond either edge.
        let start = left.clamp(0, desc.width as isize) as usize * channels;
        prefetch_as_many(&rows[self.column.len() - 1][start..][..values.len()]);
        with_size!(
            self.column.len(),
            [1, 3, 5, 7, 9, 11, 13, 15],
            weigh::<_, SIZE>(&rows, start, &taps, &mut line[values])
        );
        for pixel in (0..inside.start).chain(inside.end..pixels) {
            let x = border.locate(left + pixel as isize, desc.width);
            for channel in 0..channels {
                let weighed = rows.iter().zip(taps).take(self.column.len());
                line[pixel * channels + channel] = x.map_or(0, |x| {
                    let product = |(row, tap): (&&[u8], u16)| {
                        tap.wrapping_mul(row[x * channels + channel].into())
                    };
                    weighed.map(product).fold(0, u16::wrapping_add)
                });
            }
        }

        // SAFETY: this call alone has this tile.
        let results =
            unsafe { outputs[0].frame(tile.frame).values_mut(tile.rows.start, tile.bytes(output)) };
        self.sum_along(line, spare, results);
        Ok(())
    }
}

/// The first `N` of `lines`, each with `len` values from `start` on, and of `taps`.
#[inline(always)]
fn first<'a, T, const N: usize>(
    lines: &[&'a [T]],
    [start, len]: [usize; 2],
    taps: &[u16],
) -> ([&'a [T]; N], [u16; N]) {
    let (mut from, mut weights) = ([&[][..]; N], [0; N]);
    for k in 0..N {
        (from[k], weights[k]) = (&lines[k][start..][..len], taps[k]);
    }
    (from, weights)
}

/// Sums the first `N` lines from value `start` on.
fn weigh<T: Copy + Into<u16>, const N: usize>(
    lines: &[&[T]],
    start: usize,
    taps: &[u16],
    sums: &mut [u16],
) {
    vectorised(
        #[inline(always)]
        move || {
            let (from, weights) = first::<T, N>(lines, [start, sums.len()], taps);
            for i in 0..sums.len() {
                let mut sum = 0_u16;
                for k in 0..N {
                    sum = sum.wrapping_add(weights[k].wrapping_mul(from[k][i].into()));
                }
                sums[i] = sum;
            }
        },
    );
}

/// The sum takes 24 bits. That of the high bytes gives the upper ones, and the wrapped whole sum the rest, exactly.
fn weigh_fixed_point<const N: usize>(lines: &[&[u16]], taps: &[u16], results: &mut [u8]) {
    vectorised(
        #[inline(always)]
        move || {
            let (from, weights) = first::<u16, N>(lines, [0, results.len()], taps);
            for i in 0..results.len() {
                let (mut high, mut whole) = (0_u16, 0_u16);
                for k in 0..N {
                    high = high.wrapping_add((from[k][i] >> 8).wrapping_mul(weights[k]));
                    whole = whole.wrapping_add(from[k][i].wrapping_mul(weights[k]));
                }
                let low = whole.wrapping_sub(high << 8);
                // The half that rounds is 128 in the high sum.
                results[i] = (high.wrapping_add(128).wrapping_add(low >> 8) >> 8) as u8;
            }
        },
    );
}
