//! Writing numpy's `.npy`.

use std::io::{Seek, Write};

use anyhow::{Result, ensure};
use radixel::{Depth, Desc};

use crate::frame::Frame;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// Room for any header of ours, so that it can be written last, when the frames have been counted.
const HEADER_BYTES: usize = 128;

pub(super) fn write(
    out: &mut (impl Write + Seek),
    first: Frame,
    rest: impl Iterator<Item = Frame>,
) -> Result<()> {
    let (desc, origin, is_complex) = (first.desc, first.origin, first.is_complex());
    out.write_all(&[0; HEADER_BYTES])?;
    let mut frames = 0;
    for frame in [first].into_iter().chain(rest) {
        frames += 1;
        ensure!(
            frame.desc == desc,
            "frame {frames} is {} and the first is {desc}; a .tif holds unlike frames",
            frame.desc
        );
        out.write_all(frame.values.bytes())?;
    }
    let has_channel_axis = desc.channels > 1 && !is_complex;
    let axes = [
        (origin.is_stacked || frames > 1, frames),
        (origin.has_planes, desc.batch),
        (!origin.is_row || desc.height > 1 || has_channel_axis || origin.has_planes, desc.height),
        (true, desc.width),
        (has_channel_axis, desc.channels),
    ];
    let shape: String =
        axes.iter().filter(|(is_kept, _)| *is_kept).map(|(_, axis)| format!("{axis}, ")).collect();
    let text = format!(
        "{{'descr': '{}', 'fortran_order': False, 'shape': ({shape})}}",
        type_code(desc, is_complex)
    );
    let text_bytes = HEADER_BYTES - MAGIC.len() - 4;
    out.rewind()?;
    out.write_all(&[MAGIC, &[1, 0], &(text_bytes as u16).to_le_bytes()].concat())?;
    Ok(writeln!(out, "{text:<0$}", text_bytes - 1)?)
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
