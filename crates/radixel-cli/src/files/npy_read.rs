//! Reading numpy's `.npy`.

use std::io::{Cursor, Read, Seek};

use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use radixel::{Depth, Desc};

use super::{Frames, Input};
use crate::channels::Channels;
use crate::frame::{FileKind, Frame, Origin, Values, zeros};

/// How the file stores one real value, or one part of a complex one.
#[derive(Clone, Copy)]
struct Stored {
    depth: Depth,
    bytes: usize,
    is_swapped: bool,
    /// A u32 or u64, which becomes an i64.
    is_wide_unsigned: bool,
    is_complex: bool,
}

pub(super) fn frames(mut input: Input, is_stacked: bool) -> Result<Frames> {
    let header = NpyHeader::from_reader(&mut input.stream).context("its .npy header is damaged")?;
    let stored = Stored::new(&header.dtype())?;
    let shape =
        header.shape().iter().map(|&axis| usize::try_from(axis)).collect::<Result<Vec<_>, _>>()?;
    let (frames, frame_shape) = match &shape[..] {
        [frames, frame_shape @ ..] if is_stacked => (*frames, frame_shape),
        _ => (1, &shape[..]),
    };
    ensure!(!shape.contains(&0), "the array is empty: its shape is {shape:?}");
    let desc = describe(frame_shape, stored, is_stacked)
        .with_context(|| format!("its shape is {shape:?}"))?;

    let element_bytes = stored.bytes * if stored.is_complex { 2 } else { 1 };
    let needed = shape.iter().fold(element_bytes, |bytes, &axis| bytes.saturating_mul(axis));
    let present = input.len - input.stream.stream_position()?;
    ensure!(
        present >= needed as u64,
        "it is cut short: shape {shape:?} needs {needed} bytes, and there are {present}"
    );
    ensure!(
        present == needed as u64,
        "{} bytes follow the array; several arrays need a file each",
        present - needed as u64
    );

    if header.order() == Order::Fortran {
        let mut bytes = zeros(needed)?;
        input.stream.read_exact(&mut bytes)?;
        input.stream = Box::new(Cursor::new(to_c_order(&bytes, &shape, element_bytes)?));
    }
    let origin = Origin {
        has_planes: false,
        kind: FileKind::Array,
        is_row: frame_shape.len() == 1,
        is_stacked,
        frames,
    };
    Ok(Box::new((0..frames).map(move |_| {
        let frame = Frame::new(desc, stored.read(&mut input.stream, desc)?, origin);
        Ok(Frame { channels: Channels::of_array(stored.is_complex), ..frame })
    })))
}

fn describe(shape: &[usize], stored: Stored, is_stacked: bool) -> Result<Desc> {
    let hint = if is_stacked { "" } else { "; if the first axis is frames, add --stack" };
    let (height, width, channels) = match *shape {
        [width] => (1, width, 1),
        [height, width] => (height, width, 1),
        [height, width, channels] => (height, width, channels),
        [] => bail!("a frame needs at least one axis"),
        _ => bail!("a frame is (W,), (H, W) or (H, W, C){hint}"),
    };
    ensure!(channels <= 4, "that is {channels} channels, and the most is 4{hint}");
    ensure!(channels == 1 || !stored.is_complex, "a complex frame has no axis of channels{hint}");
    let desc = Desc::new(width, height, if stored.is_complex { 2 } else { channels }, stored.depth);
    desc.validate()?;
    Ok(desc)
}

impl Stored {
    fn new(dtype: &DType) -> Result<Self> {
        let unsupported = || {
            format!("its type, {}, is not an integer or a float of up to 64 bits", dtype.descr())
        };
        let DType::Plain(plain) = dtype else { bail!(unsupported()) };
        let is_complex = plain.type_char() == TypeChar::Complex;
        let bytes = plain.size_field() as usize / if is_complex { 2 } else { 1 };
        let depth = match (plain.type_char(), bytes) {
            (TypeChar::Bool | TypeChar::Uint, 1) => Depth::U8,
            (TypeChar::Uint, 2) => Depth::U16,
            (TypeChar::Int, 1) => Depth::I8,
            (TypeChar::Int, 2) => Depth::I16,
            (TypeChar::Int, 4) => Depth::I32,
            (TypeChar::Int, 8) | (TypeChar::Uint, 4 | 8) => Depth::I64,
            (TypeChar::Float, 2) => Depth::F16,
            (TypeChar::Float | TypeChar::Complex, 4) => Depth::F32,
            (TypeChar::Float | TypeChar::Complex, 8) => Depth::F64,
            _ => bail!(unsupported()),
        };
        let foreign =
            if cfg!(target_endian = "little") { Endianness::Big } else { Endianness::Little };
        let is_wide_unsigned = plain.type_char() == TypeChar::Uint && bytes > 2;
        Ok(Self {
            depth,
            bytes,
            is_swapped: plain.endianness() == foreign,
            is_wide_unsigned,
            is_complex,
        })
    }

    fn read(self, stream: &mut impl Read, desc: Desc) -> Result<Values> {
        let narrow = self.bytes < self.depth.bytes();
        let mut values = Values::zeros(if narrow { desc.with_depth(Depth::I32) } else { desc })?;
        stream.read_exact(values.bytes_mut())?;
        if self.is_swapped {
            values.bytes_mut().chunks_exact_mut(self.bytes).for_each(<[u8]>::reverse);
        }
        match values {
            Values::I32(bits) if narrow => {
                Ok(Values::I64(bits.into_iter().map(|v| v.cast_unsigned().into()).collect()))
            }
            Values::I64(bits) if self.is_wide_unsigned && bits.iter().any(|&v| v < 0) => {
                bail!("it holds uint64 values of 2^63 or more, which no depth holds exactly")
            }
            values => Ok(values),
        }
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
