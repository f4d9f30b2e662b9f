//! Reading an array.

use std::io::{Cursor, Read, Seek};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use radixel_plan::Depth;

use super::shape;
use crate::error::ensure;
use crate::formats::Decoder;
use crate::input::{Input, Seekable};
use crate::values::zeros;
use crate::{ArrayShape, Color, Error, Frame, Header, Result, Values};

pub(in crate::formats) struct NpyDecoder<'a> {
    stream: Box<dyn Seekable + 'a>,
    stored: Stored,
    header: Header,
    is_planar: bool,
    frames: usize,
    frames_read: usize,
}

/// How the file stores one real value, or one part of a complex one.
#[derive(Clone, Copy)]
struct Stored {
    /// Of the same size.
    depth: Depth,
    is_swapped: bool,
    /// A u32 or u64, which becomes an i64.
    is_wide_unsigned: bool,
    is_complex: bool,
}

impl<'a> NpyDecoder<'a> {
    pub(in crate::formats) fn new(input: Input<'a>, reading: ArrayShape) -> Result<Self> {
        let (mut stream, len) = input.into_seekable()?;
        let npy = NpyHeader::from_reader(&mut stream)
            .map_err(|error| Error::damaged(format!("its .npy header: {error}")))?;
        let stored = Stored::new(&npy.dtype())?;
        let shape: Vec<_> =
            npy.shape().iter().map(|&len| usize::try_from(len).unwrap_or(usize::MAX)).collect();
        let depth = if stored.is_wide_unsigned { Depth::I64 } else { stored.depth };
        let (frames, header) = shape::frames_of(&shape, reading, depth, stored.is_complex)?;

        let element_bytes = stored.depth.bytes() * if stored.is_complex { 2 } else { 1 };
        let needed = shape.iter().fold(element_bytes, |bytes, &len| bytes.saturating_mul(len));
        let present = len - stream.stream_position()?;
        let excess = present.checked_sub(needed as u64).ok_or(Error::Truncated)?;
        ensure!(
            excess == 0,
            Unsupported,
            "{excess} bytes follow the array; several arrays need a file each"
        );
        if npy.order() == Order::Fortran {
            let mut bytes = zeros(needed)?;
            stream.read_exact(&mut bytes)?;
            stream = Box::new(Cursor::new(to_c_order(&bytes, &shape, element_bytes)?));
        }
        let is_planar = reading == ArrayShape::Planar && header.channels.color != Color::Complex;
        Ok(Self { stream, stored, header, is_planar, frames, frames_read: 0 })
    }

    fn next_header(&mut self) -> Option<Header> {
        self.frames_read += 1;
        (self.frames_read <= self.frames).then(|| self.header.clone())
    }
}

impl Decoder for NpyDecoder<'_> {
    fn read(&mut self) -> Result<Option<Frame>> {
        let Some(header) = self.next_header() else { return Ok(None) };
        let mut values = Values::zeros(header.desc.with_depth(self.stored.depth))?;
        self.stream.read_exact(values.bytes_mut())?;
        if self.stored.is_swapped {
            values.swap_bytes();
        }
        if self.stored.is_wide_unsigned {
            values = values.into_unsigned()?;
        }
        if self.is_planar {
            values = values.interleaved(header.desc)?;
        }
        Ok(Some(Frame::with_header(header, values)))
    }

    fn skip(&mut self) -> Result<Option<Header>> {
        self.stream.seek_relative(self.header.desc.with_depth(self.stored.depth).bytes() as i64)?;
        Ok(self.next_header())
    }

    fn frame_count(&self) -> Option<usize> {
        Some(self.frames)
    }
}

impl Stored {
    fn new(dtype: &DType) -> Result<Self> {
        let unsupported = || {
            Error::unsupported(format!(
                "its type, {}, is not an integer or a float of up to 64 bits",
                dtype.descr()
            ))
        };
        let DType::Plain(plain) = dtype else { return Err(unsupported()) };
        let is_complex = plain.type_char() == TypeChar::Complex;
        let bytes = plain.size_field() as usize / if is_complex { 2 } else { 1 };
        let depth = match (plain.type_char(), bytes) {
            (TypeChar::Bool | TypeChar::Uint, 1) => Depth::U8,
            (TypeChar::Uint, 2) => Depth::U16,
            (TypeChar::Int, 1) => Depth::I8,
            (TypeChar::Int, 2) => Depth::I16,
            (TypeChar::Int | TypeChar::Uint, 4) => Depth::I32,
            (TypeChar::Int | TypeChar::Uint, 8) => Depth::I64,
            (TypeChar::Float, 2) => Depth::F16,
            (TypeChar::Float | TypeChar::Complex, 4) => Depth::F32,
            (TypeChar::Float | TypeChar::Complex, 8) => Depth::F64,
            _ => return Err(unsupported()),
        };
        let foreign =
            if cfg!(target_endian = "little") { Endianness::Big } else { Endianness::Little };
        let is_wide_unsigned = plain.type_char() == TypeChar::Uint && bytes > 2;
        Ok(Self { depth, is_swapped: plain.endianness() == foreign, is_wide_unsigned, is_complex })
    }
}

/// Reorders an array whose first axis runs fastest into one whose last does.
fn to_c_order(fortran: &[u8], shape: &[usize], element_bytes: usize) -> Result<Vec<u8>> {
    let mut reordered = zeros(fortran.len())?;
    for (mut c_index, element) in reordered.chunks_exact_mut(element_bytes).enumerate() {
        let mut fortran_index = 0;
        for &axis in shape.iter().rev() {
            fortran_index = fortran_index * axis + c_index % axis;
            c_index /= axis;
        }
        element.copy_from_slice(&fortran[fortran_index * element_bytes..][..element_bytes]);
    }
    Ok(reordered)
}
