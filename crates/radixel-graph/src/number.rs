//! Floats in operations, which are keys of a cache.

use std::fmt;

use radixel_plan::Desc;

use crate::Error;

/// An f64 that is compared and hashed by its bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Number(u64);

impl Number {
    /// With the bits of `value`.
    pub const fn new(value: f64) -> Self {
        Self(value.to_bits())
    }

    /// One for each of `values`.
    pub fn all<T: Copy + Into<f64>>(values: &[T]) -> Vec<Self> {
        values.iter().map(|&value| value.into().into()).collect()
    }

    /// One of `given` for each channel of `input`, if there is one for all or one for each.
    pub fn per_channel(
        given: &[Self],
        what: &str,
        operation: &'static str,
        input: Desc,
    ) -> Result<[f64; 4], Error> {
        if given.is_empty() || (given.len() != 1 && given.len() != input.channels) {
            let needs = format!("a channel for each of its {} {what}", given.len());
            return Err(Error::Input { operation, got: input, needs });
        }
        Ok(std::array::from_fn(|channel| given[channel % given.len()].get()))
    }

    /// The value.
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// One value for every channel, or one for each. It is made from an `f64`, an array or a slice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PerChannel(Vec<Number>);

impl From<PerChannel> for Vec<Number> {
    fn from(values: PerChannel) -> Self {
        values.0
    }
}

impl From<f64> for PerChannel {
    fn from(value: f64) -> Self {
        [value].into()
    }
}

impl<const N: usize> From<[f64; N]> for PerChannel {
    fn from(values: [f64; N]) -> Self {
        Self(Number::all(&values))
    }
}

impl<T: AsRef<[f64]> + ?Sized> From<&T> for PerChannel {
    fn from(values: &T) -> Self {
        Self(Number::all(values.as_ref()))
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self::new(value)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
