//! Applying a function of a pixel to a span.

use radixel_codegen::cvt_color::Storage;

#[cfg(target_arch = "x86_64")]
use super::avx2;
use super::channel::{self, Channel, Pixel};
use crate::native::simd::vectorised;

/// One channel of a span. `SHARED` neighbouring pixels have the same value.
#[derive(Clone, Copy)]
pub(super) struct Series<'a, T, const SHARED: usize> {
    pub(super) values: &'a [T],
    pub(super) step: usize,
}

impl<T: Channel, const SHARED: usize> Series<'_, T, SHARED> {
    #[inline(always)]
    fn at(self, pixel: usize) -> T::Number {
        self.values[pixel / SHARED * self.step].number()
    }
}

/// From stored pixels of `FROM` channels to ones of `TO`.
pub(super) fn map<T: Channel, const FROM: usize, const TO: usize>(
    (reader, writer): (Storage, Storage),
    input: &[T],
    output: &mut [T],
    formula: impl Fn(Pixel<T::Number>) -> Pixel<T::Number> + Copy,
) {
    #[cfg(target_arch = "x86_64")]
    let (input, output) = {
        let done = avx2::map::<T, FROM, TO>((reader, writer), input, output, formula);
        (&input[done * FROM..], &mut output[done * TO..])
    };
    vectorised(
        #[inline(always)]
        move || {
            let (input, output) = (input.as_chunks::<FROM>().0, output.as_chunks_mut::<TO>().0);
            for (to, from) in output.iter_mut().zip(input) {
                channel::write(formula(channel::read(from, reader)), FROM == 4, writer, to);
            }
        },
    );
}

/// From three channels that lie apart to stored pixels of `TO`.
pub(super) fn gather<T: Channel, const SHARED: usize, const TO: usize>(
    writer: Storage,
    first: Series<'_, T, 1>,
    others: [Series<'_, T, SHARED>; 2],
    output: &mut [T],
    formula: impl Fn(Pixel<T::Number>) -> Pixel<T::Number> + Copy,
) {
    #[cfg(target_arch = "x86_64")]
    let done = avx2::gather::<T, SHARED, TO>(writer, first, others, output, formula);
    #[cfg(not(target_arch = "x86_64"))]
    let done = 0;
    for (x, to) in output.as_chunks_mut::<TO>().0.iter_mut().enumerate().skip(done) {
        let pixel = [first.at(x), others[0].at(x), others[1].at(x), T::FULL];
        channel::write(formula(pixel), false, writer, to);
    }
}
