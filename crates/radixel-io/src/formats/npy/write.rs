//! Writing an array.

use radixel_plan::{Depth, Desc};

use super::shape;
use crate::formats::{Encoder, Output, check_like_first};
use crate::{Color, Frame, Header, Result};

const MAGIC_AND_VERSION: &[u8] = b"\x93NUMPY\x01\x00";
/// Room for any header of ours, so that it can be written last, when the frames have been counted.
const HEADER_BYTES: usize = 128;

#[derive(Default)]
pub(in crate::formats) struct NpyEncoder {
    first: Option<Header>,
}

impl Encoder for NpyEncoder {
    fn write(&mut self, output: &mut Output<'_>, frame: Frame, index: usize) -> Result<()> {
        check_like_first(&mut self.first, &frame.header, index)?;
        if index == 0 {
            output.stream.write_all(&[0; HEADER_BYTES])?;
        }
        Ok(output.stream.write_all(frame.values.bytes())?)
    }

    fn finish(&mut self, output: &mut Output<'_>, frames: usize) -> Result<()> {
        let Some(first) = &self.first else { return Ok(()) };
        // numpy has complex numbers only in these.
        let is_complex = first.channels.color == Color::Complex
            && matches!(first.desc.depth, Depth::F32 | Depth::F64);
        let shape: String = shape::of_frames(first, frames, is_complex)
            .iter()
            .map(|len| format!("{len}, "))
            .collect();
        let text = format!(
            "{{'descr': '{}', 'fortran_order': False, 'shape': ({shape})}}",
            type_code(first.desc, is_complex)
        );
        let text_bytes = HEADER_BYTES - MAGIC_AND_VERSION.len() - 2;
        output.stream.rewind()?;
        output
            .stream
            .write_all(&[MAGIC_AND_VERSION, &(text_bytes as u16).to_le_bytes()].concat())?;
        Ok(writeln!(output.stream, "{text:<0$}", text_bytes - 1)?)
    }
}

fn type_code(desc: Desc, is_complex: bool) -> String {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    match desc.depth {
        _ if is_complex => format!("{order}c{}", desc.pixel_bytes()),
        Depth::U8 => "|u1".into(),
        Depth::I8 => "|i1".into(),
        Depth::U16 => format!("{order}u2"),
        depth => format!("{order}{}{}", if depth.is_float() { 'f' } else { 'i' }, depth.bytes()),
    }
}
