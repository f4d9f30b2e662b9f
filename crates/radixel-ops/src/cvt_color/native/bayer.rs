//! Demosaicing.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};
use radixel_graph::native::{Error, RawImage, Routine, Span, Tile, TileFunction, Tiling, by_tiles};

use super::bayer_bytes;
use super::channel::{Channel, Pixel, Value, each};
use super::kernel::{Cursor, Kernel, fill};
use super::linear::weigh;
use crate::cvt_color::{ColorConversion, Mosaic, Storage};

pub(super) struct Demosaic<T> {
    conversion: ColorConversion,
    mosaic: Mosaic,
    depth: PhantomData<T>,
}

impl<T: Channel<Number = i32>> Demosaic<T> {
    pub(super) fn boxed(
        conversion: ColorConversion,
        mosaic: Mosaic,
    ) -> Result<Box<dyn Routine>, Error> {
        by_tiles(Box::new(Self { conversion, mosaic, depth: PhantomData }))
    }

    /// The pixels from column `left` on, each of which has both its neighbours.
    fn inner(&self, rows: [&[T]; 3], (left, y): (usize, usize), output: &mut [T]) {
        let Mosaic { red_column, red_row, is_edge_aware } = self.mosaic;
        let channels = self.conversion.operands.outputs[0].channels;
        let (pixels, is_red_row) = (output.len() / channels, y % 2 == red_row);
        let first_green = usize::from(is_red_row == (left % 2 == red_column));
        let rows = rows.map(|row| [0, 1, 2].map(|dx| &row[left + dx - 1..][..pixels]));
        // The kernels give the row's own colour first.
        let blue_first = self.conversion.to.storage().blue_first == is_red_row;
        let storage = Storage { blue_first, green_bits: 0 };
        let mut done = 0;
        if size_of::<T>() == 1 && channels > 1 && !is_edge_aware && pixels > 1 {
            let fill = [bayer_bytes::fill::<3>, bayer_bytes::fill::<4>][channels - 3];
            done = fill(
                rows.map(|row| row.map(cast_slice)),
                first_green,
                blue_first,
                cast_slice_mut(output),
            );
        }
        let window =
            Window { rows: rows.map(|row| row.map(|values| &values[done..])), first_green };
        let output = &mut output[done * channels..];
        match (channels, is_edge_aware) {
            (1, _) => fill::<T, 1>(
                output,
                storage,
                ToGrey(window, if is_red_row { [4899, 1868] } else { [1868, 4899] }),
            ),
            (_, false) => [fill::<T, 3>, fill::<T, 4>][channels - 3](
                output,
                storage,
                ToColours::<T, false>(window),
            ),
            (_, true) => [fill::<T, 3>, fill::<T, 4>][channels - 3](
                output,
                storage,
                ToColours::<T, true>(window),
            ),
        }
    }
}

/// Three rows, each from the column before, at and after a span's first.
#[derive(Clone, Copy)]
struct Window<'a, T> {
    rows: [[&'a [T]; 3]; 3],
    first_green: usize,
}

impl<T: Channel<Number = i32>> Window<'_, T> {
    /// Four times the row's own colour, green, and the other rows' colour.
    #[inline(always)]
    fn sums<C: Cursor<T>>(self, cursor: C, is_edge_aware: bool) -> [C::Value; 3] {
        let [[nw, n, ne], [w, centre, e], [sw, s, se]] =
            each!(self.rows, |row| each!(row, |values| cursor.sample::<1, 1>(values, 0)));
        let (across, upright, two) = (w + e, n + s, cursor.constant(2));
        let around = match is_edge_aware {
            true => {
                two * (w - e).at_least(e - w).if_greater((n - s).at_least(s - n), upright, across)
            }
            false => across + upright,
        };
        let own = centre * cursor.constant(4);
        let choices = [(two * across, own), (own, around), (two * upright, nw + ne + sw + se)];
        each!(choices, |(at_green, elsewhere)| cursor.by_column(
            self.first_green,
            at_green,
            elsewhere
        ))
    }
}

#[derive(Clone, Copy)]
struct ToColours<'a, T, const IS_EDGE_AWARE: bool>(Window<'a, T>);

impl<T: Channel<Number = i32>, const IS_EDGE_AWARE: bool> Kernel<T>
    for ToColours<'_, T, IS_EDGE_AWARE>
{
    #[inline(always)]
    fn at<C: Cursor<T>>(self, cursor: C) -> Pixel<C::Value> {
        let sums = self.0.sums(cursor, IS_EDGE_AWARE);
        let [own, green, other] = each!(sums, |sum| (sum + cursor.constant(2)).shifted_down(2));
        [own, green, other, cursor.constant(T::FULL)]
    }
}

/// With the weights of the row's own colour and of the other.
#[derive(Clone, Copy)]
struct ToGrey<'a, T>(Window<'a, T>, [i32; 2]);

impl<T: Channel<Number = i32>> Kernel<T> for ToGrey<'_, T> {
    #[inline(always)]
    fn at<C: Cursor<T>>(self, cursor: C) -> Pixel<C::Value> {
        // The weights add up to a quarter, so taking the middle out keeps the sum within an i32.
        let sums = each!(self.0.sums(cursor, false), |sum| sum - cursor.constant(4 * T::MIDDLE));
        let grey = weigh(cursor, [self.1[0], 9617, self.1[1]], sums, 16, 0);
        [grey + cursor.constant(T::MIDDLE); 4]
    }
}

impl<T: Channel<Number = i32>> TileFunction for Demosaic<T> {
    fn tiling(&self) -> Tiling {
        self.conversion.tiling()
    }

    fn cost(&self) -> usize {
        self.conversion.cost()
    }

    unsafe fn make(
        &self,
        tile: Tile,
        inputs: &[RawImage<'_>],
        outputs: &[RawImage<'_>],
        _: &mut [u8],
    ) -> Result<(), Error> {
        let operands = &self.conversion.operands;
        let ((width, height), channels) = (operands.size, operands.outputs[0].channels);
        let span = Span::new(operands.size, tile);
        // SAFETY: this call alone has this span of the output.
        let mut output = unsafe { span.write::<T>(outputs, operands.output_planes[0]) };
        if width.min(height) < 3 {
            output.fill(T::zeroed());
            return Ok(());
        }
        // SAFETY: nothing writes the input.
        let row = |i: usize| unsafe { span.whole_row().read(inputs, operands.input_planes[i]) };
        let (rows, y) = ([0, 1, 2].map(row), span.y.clamp(1, height - 2));
        // The outermost pixels are what their neighbours are.
        if span.columns.start == 0 {
            let first;
            (first, output) = output.split_at_mut(channels);
            self.inner(rows, (1, y), first);
        }
        if span.columns.end == width {
            let last;
            (output, last) = output.split_at_mut(output.len() - channels);
            self.inner(rows, (width - 2, y), last);
        }
        self.inner(rows, (span.columns.start.max(1), y), output);
        Ok(())
    }
}
