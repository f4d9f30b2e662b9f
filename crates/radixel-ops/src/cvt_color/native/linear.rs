//! The conversions that are sums of products: in fixed point for integers, as OpenCV's are.

use super::channel::{Channel, Number, Pixel, Value, each};
use super::kernel::{Cursor, Kernel};
use crate::cvt_color::Storage;

/// A function of a stored pixel. Its method must be `#[inline(always)]`.
pub(super) trait Linear<T: Channel>: Copy {
    fn apply<C: Cursor<T>>(self, cursor: C, p: Pixel<C::Value>) -> Pixel<C::Value>;
}

#[derive(Clone, Copy)]
pub(super) struct EachPixel<'a, T, F, const FROM: usize> {
    pub(super) input: &'a [T],
    pub(super) storage: Storage,
    pub(super) formula: F,
}

impl<T: Channel, F: Linear<T>, const FROM: usize> Kernel<T> for EachPixel<'_, T, F, FROM> {
    #[inline(always)]
    fn at<C: Cursor<T>>(self, cursor: C) -> Pixel<C::Value> {
        self.formula.apply(cursor, cursor.pixel::<FROM>(self.input, self.storage))
    }
}

/// The weighted sum, rounded and shifted down if it is in fixed point, plus `offset`.
#[inline(always)]
pub(super) fn weigh<T: Channel, C: Cursor<T>, const N: usize>(
    cursor: C,
    weights: [T::Number; N],
    terms: [C::Value; N],
    shift: u32,
    offset: T::Number,
) -> C::Value {
    let mut sum = cursor.constant(offset.scaled_to_round(shift));
    for i in 0..N {
        sum = sum + cursor.constant(weights[i]) * terms[i];
    }
    sum.shifted_down(shift)
}

#[derive(Clone, Copy)]
pub(super) struct Unchanged;

impl<T: Channel> Linear<T> for Unchanged {
    #[inline(always)]
    fn apply<C: Cursor<T>>(self, _: C, p: Pixel<C::Value>) -> Pixel<C::Value> {
        p
    }
}

#[derive(Clone, Copy)]
pub(super) struct ByMatrix<N> {
    pub(super) rows: [[N; 3]; 3],
    pub(super) shift: u32,
}

impl<T: Channel> Linear<T> for ByMatrix<T::Number> {
    #[inline(always)]
    fn apply<C: Cursor<T>>(self, cursor: C, [x, y, z, _]: Pixel<C::Value>) -> Pixel<C::Value> {
        let [x, y, z] = each!(self.rows, |row| weigh(cursor, row, [x, y, z], self.shift, T::ZERO));
        [x, y, z, cursor.constant(T::FULL)]
    }
}

/// Chroma of the first colour, then of the third.
#[derive(Clone, Copy)]
pub(super) struct ToLumaChroma<N> {
    pub(super) weights: [N; 3],
    pub(super) gains: [N; 2],
}

impl<T: Channel> Linear<T> for ToLumaChroma<T::Number> {
    #[inline(always)]
    fn apply<C: Cursor<T>>(self, cursor: C, [x, y, z, alpha]: Pixel<C::Value>) -> Pixel<C::Value> {
        let luma = weigh(cursor, self.weights, [x, y, z], 14, T::ZERO);
        let first = weigh(cursor, [self.gains[0]], [x - luma], 14, T::MIDDLE);
        [luma, first, weigh(cursor, [self.gains[1]], [z - luma], 14, T::MIDDLE), alpha]
    }
}

#[derive(Clone, Copy)]
pub(super) struct FromLumaChroma<N> {
    pub(super) rows: [[N; 2]; 3],
}

impl<T: Channel> Linear<T> for FromLumaChroma<T::Number> {
    #[inline(always)]
    fn apply<C: Cursor<T>>(
        self,
        cursor: C,
        [luma, a, b, alpha]: Pixel<C::Value>,
    ) -> Pixel<C::Value> {
        let chroma = [a - cursor.constant(T::MIDDLE), b - cursor.constant(T::MIDDLE)];
        let [red, green, blue] =
            each!(self.rows, |row| luma + weigh(cursor, row, chroma, 14, T::ZERO));
        [red, green, blue, alpha]
    }
}
