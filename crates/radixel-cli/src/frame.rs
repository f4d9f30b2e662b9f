//! One image in host memory, at any depth.

use anyhow::{Result, anyhow, bail};
use radixel::{Depth, Desc, f16};

pub(crate) struct Frame {
    pub(crate) desc: Desc,
    pub(crate) values: Values,
    /// Whether the two channels are the parts of a complex number.
    pub(crate) is_complex: bool,
    pub(crate) origin: Origin,
}

/// What an input file said about a frame. Outputs mirror it.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// Whether the channels are grey or RGB, and perhaps alpha. An array's mean nothing.
    pub(crate) is_picture: bool,
    /// Whether it was an array of one axis.
    pub(crate) is_row: bool,
    /// Whether the file is a series of frames, if only of one.
    pub(crate) is_stacked: bool,
    /// Frames in the file, as far as is known before reading them.
    pub(crate) frames: usize,
}

impl Origin {
    pub(crate) fn picture(frames: usize) -> Self {
        Self { is_picture: true, is_row: false, is_stacked: frames > 1, frames }
    }
}

pub(crate) enum Values {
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
macro_rules! with_values {
    ($values:expr, $name:ident => $body:expr) => {
        match $values {
            $crate::frame::Values::U8($name) => $body,
            $crate::frame::Values::I8($name) => $body,
            $crate::frame::Values::U16($name) => $body,
            $crate::frame::Values::I16($name) => $body,
            $crate::frame::Values::I32($name) => $body,
            $crate::frame::Values::I64($name) => $body,
            $crate::frame::Values::F16($name) => $body,
            $crate::frame::Values::F32($name) => $body,
            $crate::frame::Values::F64($name) => $body,
        }
    };
}
pub(crate) use with_values;

impl Values {
    pub(crate) fn zeros(desc: Desc) -> Result<Self> {
        desc.validate()?;
        let len = desc.bytes() / desc.depth.bytes();
        Ok(match desc.depth {
            Depth::U8 => Self::U8(zeros(len)?),
            Depth::I8 => Self::I8(zeros(len)?),
            Depth::U16 => Self::U16(zeros(len)?),
            Depth::I16 => Self::I16(zeros(len)?),
            Depth::I32 => Self::I32(zeros(len)?),
            Depth::I64 => Self::I64(zeros(len)?),
            Depth::F16 => Self::F16(zeros(len)?),
            Depth::F32 => Self::F32(zeros(len)?),
            Depth::F64 => Self::F64(zeros(len)?),
            depth => bail!("{depth} values are not supported"),
        })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        with_values!(self, values => bytemuck::cast_slice(values))
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        with_values!(self, values => bytemuck::cast_slice_mut(values))
    }
}

/// Zeros, or an error where `vec!` would abort.
pub(crate) fn zeros<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| anyhow!("cannot allocate {} bytes", len.saturating_mul(size_of::<T>())))
}

impl Frame {
    pub(crate) fn zeros(desc: Desc, origin: Origin) -> Result<Self> {
        Ok(Self { desc, values: Values::zeros(desc)?, is_complex: false, origin })
    }

    /// The frame itself if it is f32 or f64, and otherwise as f32.
    pub(crate) fn into_float(self) -> Self {
        let values = match self.values {
            Values::F32(_) | Values::F64(_) => return self,
            Values::U8(values) => values.into_iter().map(f32::from).collect(),
            Values::I8(values) => values.into_iter().map(f32::from).collect(),
            Values::U16(values) => values.into_iter().map(f32::from).collect(),
            Values::I16(values) => values.into_iter().map(f32::from).collect(),
            Values::F16(values) => values.into_iter().map(f32::from).collect(),
            Values::I32(values) => values.into_iter().map(|value| value as f32).collect(),
            Values::I64(values) => values.into_iter().map(|value| value as f32).collect(),
        };
        Self { desc: self.desc.with_depth(Depth::F32), values: Values::F32(values), ..self }
    }

    /// One channel: an RGB frame's brightness as OpenCV reckons it, with any alpha dropped.
    pub(crate) fn into_grey(self) -> Self {
        fn each_pixel<T: Copy>(
            values: &[T],
            channels: usize,
            grey: impl Fn([T; 3]) -> T,
        ) -> Vec<T> {
            let pixels = values.chunks_exact(channels);
            pixels.map(|p| if channels < 3 { p[0] } else { grey([p[0], p[1], p[2]]) }).collect()
        }
        let fixed = |[r, g, b]: [u32; 3]| (9798 * r + 19235 * g + 3735 * b + (1 << 14)) >> 15;
        let float = |[r, g, b]: [f64; 3]| 0.299 * r + 0.587 * g + 0.114 * b;
        let channels = self.desc.channels;
        let values = match &self.values {
            _ if channels == 1 => return self,
            Values::U8(v) => Values::U8(each_pixel(v, channels, |p| fixed(p.map(u32::from)) as u8)),
            Values::U16(v) => {
                Values::U16(each_pixel(v, channels, |p| fixed(p.map(u32::from)) as u16))
            }
            Values::F32(v) => {
                Values::F32(each_pixel(v, channels, |p| float(p.map(f64::from)) as f32))
            }
            Values::F64(v) => Values::F64(each_pixel(v, channels, float)),
            _ => return self.into_float().into_grey(),
        };
        Self { desc: self.desc.with_channels(1), values, ..self }
    }
}
