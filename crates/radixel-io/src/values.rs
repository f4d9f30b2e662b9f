//! A frame's values in host memory, at any depth.

use half::f16;
use radixel_plan::{Depth, Desc, Element};

use crate::{Error, Result};

/// Packed values: row after row, with the channels of each pixel together.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is the `Depth` of its name")]
pub enum Values {
    U8(Vec<u8>),
    I8(Vec<i8>),
    U16(Vec<u16>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    F16(Vec<f16>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Evaluates an expression with a name bound to the vector inside a [`Values`], whatever its type.
///
/// ```
/// let values = radixel_io::Values::from(vec![1.5_f32, 2.5]);
/// assert_eq!(radixel_io::with_values!(&values, vector => vector.len()), 2);
/// ```
#[macro_export]
macro_rules! with_values {
    ($values:expr, $name:ident => $body:expr) => {
        match $values {
            $crate::Values::U8($name) => $body,
            $crate::Values::I8($name) => $body,
            $crate::Values::U16($name) => $body,
            $crate::Values::I16($name) => $body,
            $crate::Values::I32($name) => $body,
            $crate::Values::I64($name) => $body,
            $crate::Values::F16($name) => $body,
            $crate::Values::F32($name) => $body,
            $crate::Values::F64($name) => $body,
        }
    };
}

macro_rules! each_depth {
    ($($variant:ident: $element:ty),+) => {
        $(impl From<Vec<$element>> for Values {
            fn from(values: Vec<$element>) -> Self {
                Self::$variant(values)
            }
        })+

        impl Values {
            /// Zeros for such an image, or an error where `vec!` would abort.
            pub fn zeros(desc: Desc) -> Result<Self> {
                desc.validate()?;
                let len = desc.bytes() / desc.depth.bytes();
                match desc.depth {
                    $(Depth::$variant => zeros(len).map(Self::$variant),)+
                    depth => Err(Error::unsupported(format!("{depth} values are not supported"))),
                }
            }

            /// The type of each value.
            pub fn depth(&self) -> Depth {
                match self {
                    $(Self::$variant(_) => Depth::$variant,)+
                }
            }
        }
    };
}
each_depth!(U8: u8, I8: i8, U16: u16, I16: i16, I32: i32, I64: i64, F16: f16, F32: f32, F64: f64);

impl Values {
    /// The values, if `T` is their type.
    pub fn as_slice<T: Element>(&self) -> Option<&[T]> {
        bytemuck::try_cast_slice(self.bytes()).ok().filter(|_| T::DEPTH == self.depth())
    }

    /// The values in this machine's byte order.
    pub fn bytes(&self) -> &[u8] {
        with_values!(self, values => bytemuck::cast_slice(values))
    }

    /// The same, to change.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        with_values!(self, values => bytemuck::cast_slice_mut(values))
    }

    pub(crate) fn swap_bytes(&mut self) {
        let value_bytes = self.depth().bytes();
        swap_bytes(self.bytes_mut(), value_bytes);
    }

    /// Values that were read as i32 or i64, but are unsigned. No depth is, so they become i64.
    pub(crate) fn into_unsigned(self) -> Result<Self> {
        match self {
            Self::I32(bits) => {
                let mut wide = zeros(bits.len())?;
                wide.iter_mut().zip(bits).for_each(|(wide, v)| *wide = v.cast_unsigned().into());
                Ok(Self::I64(wide))
            }
            Self::I64(bits) if bits.iter().any(|&value| value < 0) => Err(Error::unsupported(
                "it holds uint64 values of 2^63 or more, which no depth holds exactly",
            )),
            values => Ok(values),
        }
    }

    /// Takes the values as one plane for each channel of `desc`, and puts each pixel's together.
    pub(crate) fn interleaved(&self, desc: Desc) -> Result<Self> {
        fn interleave<T: Copy>(planes: &[T], pixels: &mut [T], channels: usize) {
            for (channel, plane) in planes.chunks_exact(planes.len() / channels).enumerate() {
                let places = pixels[channel..].iter_mut().step_by(channels);
                places.zip(plane).for_each(|(place, &value)| *place = value);
            }
        }
        let mut pixels = Self::zeros(desc)?;
        with_values!(self, planes => {
            interleave(planes, bytemuck::cast_slice_mut(pixels.bytes_mut()), desc.channels)
        });
        Ok(pixels)
    }
}

pub(crate) fn zeros<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| Error::OutOfMemory(len.saturating_mul(size_of::<T>())))
}

pub(crate) fn swap_bytes(bytes: &mut [u8], value_bytes: usize) {
    // A length that is known when compiling lets the loop be vectorised.
    fn swap<const N: usize>(bytes: &mut [u8]) {
        bytes.as_chunks_mut::<N>().0.iter_mut().for_each(|value| value.reverse());
    }
    match value_bytes {
        2 => swap::<2>(bytes),
        4 => swap::<4>(bytes),
        8 => swap::<8>(bytes),
        _ => {}
    }
}

/// Turns values of this machine's byte order into big-endian ones, or back.
pub(crate) fn swap_if_little_endian(bytes: &mut [u8], depth: Depth) {
    if cfg!(target_endian = "little") {
        swap_bytes(bytes, depth.bytes());
    }
}
