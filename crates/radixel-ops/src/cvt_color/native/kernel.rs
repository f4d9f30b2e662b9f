//! Functions of a pixel that are written once, and run on one pixel or on a vector of them.

use radixel_graph::native::vectorised;

use super::channel::{self, Channel, Pixel, Value};
use super::lanes;
use crate::cvt_color::Storage;

/// A place in a span: one pixel, or a vector of neighbours that starts at an even column.
pub(super) trait Cursor<T: Channel>: Copy {
    type Value: Value;

    fn constant(self, number: T::Number) -> Self::Value;
    /// From a slice with one for each pixel.
    fn number(self, numbers: &[T::Number]) -> Self::Value;
    /// Value `first` of a group of `STEP`, which `SHARED` neighbouring pixels have in common.
    fn sample<const STEP: usize, const SHARED: usize>(
        self,
        values: &[T],
        first: usize,
    ) -> Self::Value;
    fn pixel<const N: usize>(self, values: &[T], storage: Storage) -> Pixel<Self::Value>;
    /// `chosen` in the columns of that parity, and `other` in the rest.
    fn by_column(self, parity: usize, chosen: Self::Value, other: Self::Value) -> Self::Value;
}

/// Makes the output pixels of a span. Its method must be `#[inline(always)]`.
pub(super) trait Kernel<T: Channel>: Copy {
    fn at<C: Cursor<T>>(self, cursor: C) -> Pixel<C::Value>;
}

#[derive(Clone, Copy)]
struct Column(usize);

impl<T: Channel> Cursor<T> for Column {
    type Value = T::Number;

    #[inline(always)]
    fn constant(self, number: T::Number) -> T::Number {
        number
    }

    #[inline(always)]
    fn number(self, numbers: &[T::Number]) -> T::Number {
        numbers[self.0]
    }

    #[inline(always)]
    fn sample<const STEP: usize, const SHARED: usize>(
        self,
        values: &[T],
        first: usize,
    ) -> T::Number {
        values.as_chunks::<STEP>().0[self.0 / SHARED][first % STEP].number()
    }

    #[inline(always)]
    fn pixel<const N: usize>(self, values: &[T], storage: Storage) -> Pixel<T::Number> {
        channel::read(&values.as_chunks::<N>().0[self.0], storage)
    }

    #[inline(always)]
    fn by_column(self, parity: usize, chosen: T::Number, other: T::Number) -> T::Number {
        if self.0 % 2 == parity { chosen } else { other }
    }
}

/// Fills `output` with pixels of `TO` channels.
pub(super) fn fill<T: Channel, const TO: usize>(
    output: &mut [T],
    storage: Storage,
    kernel: impl Kernel<T>,
) {
    let done = lanes::fill::<T, TO>(output, storage, kernel);
    vectorised(
        #[inline(always)]
        move || {
            for (x, to) in (done..).zip(&mut output.as_chunks_mut::<TO>().0[done..]) {
                channel::write(kernel.at(Column(x)), storage, to);
            }
        },
    );
}

/// Spreads pixels of `FROM` channels over a slice for each channel.
pub(super) fn unpack<T: Channel, const FROM: usize>(
    input: &[T],
    storage: Storage,
    channels: &mut [&mut [T::Number]; 4],
) {
    let done = lanes::unpack::<T, FROM>(input, storage, channels);
    let [x, y, z, w] = channels.each_mut().map(|numbers| &mut numbers[done..]);
    vectorised(
        #[inline(always)]
        move || {
            let pixels = &input.as_chunks::<FROM>().0[done..];
            for ((((stored, x), y), z), w) in pixels.iter().zip(x).zip(y).zip(z).zip(w) {
                [*x, *y, *z, *w] = channel::read(stored, storage);
            }
        },
    );
}
