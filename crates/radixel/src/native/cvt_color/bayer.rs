//! Demosaicing.

use std::marker::PhantomData;

use bytemuck::cast_slice_mut;
use radixel_codegen::cvt_color::{ColorConversion, Mosaic};

use super::channel::{Channel, Number, each};
use super::loops::{Series, gather};
use crate::Error;
use crate::native::simd::vectorised;
use crate::native::spans::Spans;
use crate::native::{Operation, RawImage};

/// Three channels of this many pixels stay in the first-level cache.
const SPAN: usize = 2048;

pub(super) struct Demosaic<T> {
    conversion: ColorConversion,
    mosaic: Mosaic,
    spans: Spans,
    depth: PhantomData<T>,
}

impl<T: Channel<Number = i32>> Demosaic<T> {
    pub(super) fn boxed(
        conversion: ColorConversion,
        mosaic: Mosaic,
    ) -> Result<Box<dyn Operation>, Error> {
        let spans = Spans::new(&conversion.operands, SPAN, 3 * SPAN * size_of::<T>())?;
        Ok(Box::new(Self { conversion, mosaic, spans, depth: PhantomData }))
    }

    /// The pixels from column `left` on, each of which has both its neighbours.
    fn inner(
        &self,
        rows: [&[T]; 3],
        (left, y): (usize, usize),
        output: &mut [T],
        workspace: &mut [T],
    ) {
        let Mosaic { red_column, red_row, is_edge_aware } = self.mosaic;
        let channels = self.conversion.operands.outputs[0].channels;
        let (pixels, is_red_row) = (output.len() / channels, y % 2 == red_row);
        let first_green = usize::from(is_red_row == (left % 2 == red_column));
        let [above, level, below] =
            rows.map(|row| [0, 1, 2].map(|dx| &row[left + dx - 1..][..pixels]));
        let window = Window { rows: [above, level, below], first_green, is_edge_aware };
        if channels == 1 {
            let [own, other] = if is_red_row { [4899, 1868] } else { [1868, 4899] };
            let output = &mut output[..pixels];
            return vectorised(
                #[inline(always)]
                move || {
                    for (x, grey) in output.iter_mut().enumerate() {
                        let [a, b, c] = each(window.sums(x), |sum| sum as u32);
                        *grey = T::saturated(
                            ((own * a + 9617 * b + other * c + (1 << 15)) >> 16) as i32,
                        );
                    }
                },
            );
        }
        let (own, rest) = workspace.split_at_mut(pixels);
        let (green, rest) = rest.split_at_mut(pixels);
        let other = &mut rest[..pixels];
        vectorised(
            #[inline(always)]
            || {
                for (x, ((own, green), other)) in
                    own.iter_mut().zip(&mut *green).zip(&mut *other).enumerate()
                {
                    [*own, *green, *other] =
                        each(window.sums(x), |sum| T::saturated(sum.descale(2)));
                }
            },
        );
        let colours = if is_red_row { [&*own, green, other] } else { [&*other, green, own] };
        let [red, green, blue] = colours.map(|values| Series { values, step: 1 });
        let writer = self.conversion.to.storage();
        match channels {
            3 => gather::<T, 1, 3>(writer, red, [green, blue], output, |p| p),
            _ => gather::<T, 1, 4>(writer, red, [green, blue], output, |p| p),
        }
    }
}

/// Three rows, each from the column before, at and after a span's first.
#[derive(Clone, Copy)]
struct Window<'a, T> {
    rows: [[&'a [T]; 3]; 3],
    first_green: usize,
    is_edge_aware: bool,
}

impl<T: Channel<Number = i32>> Window<'_, T> {
    /// Four times the row's own colour, green, and the other rows' colour.
    #[inline(always)]
    fn sums(self, x: usize) -> [i32; 3] {
        let [[nw, n, ne], [w, centre, e], [sw, s, se]] =
            each(self.rows, |row| each(row, |values| values[x].number()));
        let around = match self.is_edge_aware {
            true if (w - e).abs() > (n - s).abs() => 2 * (n + s),
            true => 2 * (w + e),
            false => w + e + n + s,
        };
        match x as u16 % 2 == self.first_green as u16 {
            true => [2 * (w + e), 4 * centre, 2 * (n + s)],
            false => [4 * centre, around, nw + ne + sw + se],
        }
    }
}

impl<T: Channel<Number = i32>> Operation for Demosaic<T> {
    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let operands = &self.conversion.operands;
        let ((width, height), channels) = (operands.size, operands.outputs[0].channels);
        self.spans.run(|span, workspace| {
            // SAFETY: this job alone has this span of the output.
            let mut output = unsafe { span.write::<T>(outputs, operands.output_planes[0]) };
            if width.min(height) < 3 {
                return output.fill(T::zeroed());
            }
            // SAFETY: nothing writes the input.
            let row = |i: usize| unsafe { span.whole_row().read(inputs, operands.input_planes[i]) };
            let (rows, y, workspace) =
                ([0, 1, 2].map(row), span.y.clamp(1, height - 2), cast_slice_mut(workspace));
            // The outermost pixels are what their neighbours are.
            if span.columns.start == 0 {
                let first;
                (first, output) = output.split_at_mut(channels);
                self.inner(rows, (1, y), first, workspace);
            }
            if span.columns.end == width {
                let last;
                (output, last) = output.split_at_mut(output.len() - channels);
                self.inner(rows, (width - 2, y), last, workspace);
            }
            self.inner(rows, (span.columns.start.max(1), y), output, workspace);
        })
    }
}
