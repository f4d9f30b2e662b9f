//! Between a pixel as it is stored and the numbers that formulas work on.

use std::ops::{Add, Mul, Sub};

use bytemuck::Pod;
use radixel_graph::native::nearest;
use radixel_plan::Element;

use crate::cvt_color::Storage;

/// Three channels, red first if they are colours, and alpha.
pub(super) type Pixel<N> = [N; 4];

pub(super) use crate::simd::each;

/// A [`Number`], or a vector of them.
pub(super) trait Value:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn at_least(self, other: Self) -> Self;
    /// Undoes the scale of fixed-point weights. Floats have none.
    fn shifted_down(self, bits: u32) -> Self;
    fn if_greater(self, other: Self, then: Self, otherwise: Self) -> Self;
}

/// `i32` in fixed point, or `f32`.
pub(super) trait Number: Value + Pod {
    fn from_weight(weight: f32) -> Self;
    /// What to add to a sum so that it is rounded when shifted down, and greater by `self`.
    fn scaled_to_round(self, shift: u32) -> Self;
    fn from_integer(value: i32) -> Self;
    fn to_integer(self) -> i32;
    /// An integer is the nearest, if that is below 2^22.
    fn from_float(value: f32) -> Self;
    fn to_float(self) -> f32;
}

/// Shifts down, rounding.
#[inline(always)]
pub(super) fn descale(sum: i32, shift: u32) -> i32 {
    (sum + 0.scaled_to_round(shift)) >> shift
}

impl Value for i32 {
    fn at_least(self, other: Self) -> Self {
        self.max(other)
    }
    fn shifted_down(self, bits: u32) -> Self {
        self >> bits
    }
    fn if_greater(self, other: Self, then: Self, otherwise: Self) -> Self {
        if self > other { then } else { otherwise }
    }
}

impl Value for f32 {
    fn at_least(self, other: Self) -> Self {
        self.max(other)
    }
    fn shifted_down(self, _: u32) -> Self {
        self
    }
    fn if_greater(self, other: Self, then: Self, otherwise: Self) -> Self {
        if self > other { then } else { otherwise }
    }
}

impl Number for i32 {
    fn from_weight(weight: f32) -> Self {
        weight as Self
    }
    fn scaled_to_round(self, shift: u32) -> Self {
        (2 * self + 1) << (shift - 1)
    }
    fn from_integer(value: i32) -> Self {
        value
    }
    fn to_integer(self) -> i32 {
        self
    }
    fn from_float(value: f32) -> Self {
        nearest(value)
    }
    fn to_float(self) -> f32 {
        self as f32
    }
}

impl Number for f32 {
    fn from_weight(weight: f32) -> Self {
        weight
    }
    fn scaled_to_round(self, _: u32) -> Self {
        self
    }
    fn from_integer(value: i32) -> Self {
        value as Self
    }
    fn to_integer(self) -> i32 {
        self as i32
    }
    fn from_float(value: f32) -> Self {
        value
    }
    fn to_float(self) -> f32 {
        self
    }
}

pub(super) trait Channel: Element {
    type Number: Number;
    const ZERO: Self::Number;
    /// White, and opaque.
    const FULL: Self::Number;
    /// Zero chroma.
    const MIDDLE: Self::Number;
    fn number(self) -> Self::Number;
    fn saturated(number: Self::Number) -> Self;
}

macro_rules! integer_channels {
    ($($channel:ty),*) => {$(
        impl Channel for $channel {
            type Number = i32;
            const ZERO: i32 = 0;
            const FULL: i32 = Self::MAX as i32;
            const MIDDLE: i32 = Self::FULL / 2 + 1;
            fn number(self) -> i32 {
                self.into()
            }
            fn saturated(number: i32) -> Self {
                number.clamp(0, Self::FULL) as Self
            }
        }
    )*};
}

integer_channels!(u8, u16);

impl Channel for f32 {
    type Number = f32;
    const ZERO: f32 = 0.0;
    const FULL: f32 = 1.0;
    const MIDDLE: f32 = 0.5;
    fn number(self) -> f32 {
        self
    }
    fn saturated(number: f32) -> Self {
        number
    }
}

/// The three channels, from 0 to 1.
#[inline(always)]
pub(super) fn unit<T: Channel>(p: Pixel<T::Number>) -> [f32; 3] {
    each!([p[0], p[1], p[2]], |value| value.to_float() * T::FULL.to_float().recip())
}

#[inline(always)]
pub(super) fn read<T: Channel, const N: usize>(
    stored: &[T; N],
    storage: Storage,
) -> Pixel<T::Number> {
    let at = |channel: usize| stored.get(channel).map_or(T::FULL, |&value| value.number());
    match N {
        1 => [at(0), at(0), at(0), T::FULL],
        2 => {
            let (word, green_bits) =
                (at(0).to_integer() | at(1).to_integer() << 8, storage.green_bits);
            let alpha = if green_bits == 5 && word >> 15 == 0 { 0 } else { 255 };
            let byte = |bits: i32| T::Number::from_integer(bits & 0xFF);
            [
                byte(word >> (5 + green_bits) << 3),
                byte(word >> 5 << (8 - green_bits)),
                byte(word << 3),
                byte(alpha),
            ]
        }
        _ if storage.blue_first => [at(2), at(1), at(0), at(3)],
        _ => [at(0), at(1), at(2), at(3)],
    }
}

#[inline(always)]
pub(super) fn write<T: Channel, const N: usize>(
    p: Pixel<T::Number>,
    storage: Storage,
    stored: &mut [T; N],
) {
    let channels = match N {
        2 if storage.green_bits != 0 => {
            let ([red, green, blue, alpha], green_bits) =
                (p.map(Number::to_integer), storage.green_bits);
            let alpha = i32::from(green_bits == 5 && alpha != 0);
            let word = blue >> 3
                | green >> (8 - green_bits) << 5
                | red >> 3 << (5 + green_bits)
                | alpha << 15;
            [word & 0xFF, word >> 8, 0, 0].map(Number::from_integer)
        }
        3 | 4 if storage.blue_first => [p[2], p[1], p[0], p[3]],
        _ => p,
    };
    stored.iter_mut().zip(channels).for_each(|(value, number)| *value = T::saturated(number));
}
