//! Netpbm's formats and PFM. A file may hold several pictures, one after another.

use std::io::{BufRead, Read};

use radixel_plan::{Depth, Desc};

use super::{Decoder, Output, still};
use crate::error::ensure;
use crate::frame::check_plausible;
use crate::input::Input;
use crate::values::swap_if_little_endian;
use crate::{Error, Format, Frame, Header, Result, full_scale};

/// What a PAM header calls 1 to 4 channels.
const TUPLE_TYPES: [&str; 4] = ["GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"];

pub(super) struct PnmDecoder<'a> {
    input: Input<'a>,
    format: Format,
}

impl<'a> PnmDecoder<'a> {
    pub(super) fn new(input: Input<'a>, format: Format) -> Self {
        Self { input, format }
    }

    fn skip_spaces(&mut self) -> Result<()> {
        while self.input.fill_buf()?.first().is_some_and(u8::is_ascii_whitespace) {
            self.input.consume(1);
        }
        Ok(())
    }

    /// `image` stretches values over their depth's range. It is shown a header that claims that whole
    /// range, so that a 10-bit camera's values stay its own, as in OpenCV. A bitmap stays 0 and 255.
    fn read_integers(&mut self, len: u64) -> Result<Frame> {
        use image::codecs::pnm::PnmDecoder;
        let decoder = PnmDecoder::new(&mut self.input)?;
        let (desc, maximum) = (still::describe(&decoder), decoder.header().maximal_sample());
        if maximum == 1 {
            return still::decode(decoder, len);
        }
        let (values, header) = decoder.into_inner();
        let largest = full_scale(desc.depth) as u16;
        let claim = header_text(header.subtype().magic_constant()[1], desc, largest);
        let mut frame = still::decode(PnmDecoder::new(claim.as_bytes().chain(values))?, len)?;
        frame.header.channels.maximum = u16::try_from(maximum).ok().filter(|&own| own != largest);
        // Such a maximum says nothing about white.
        if frame.exceeds_maximum() {
            frame.header.channels.maximum = None;
        }
        Ok(frame)
    }

    /// The sign of the scale gives the byte order, and the bottom row comes first.
    fn read_floats(&mut self, len: u64) -> Result<Frame> {
        let mut word = || {
            self.skip_spaces()?;
            let bytes = (&mut self.input).bytes().take(32);
            let bytes = bytes.take_while(|byte| !byte.as_ref().is_ok_and(u8::is_ascii_whitespace));
            Ok::<_, Error>(
                String::from_utf8_lossy(&bytes.collect::<Result<Vec<_>, _>>()?).into_owned(),
            )
        };
        let (kind, width, height, scale) =
            (word()?, word()?.parse(), word()?.parse(), word()?.parse::<f32>());
        let ("PF" | "Pf", Ok(width), Ok(height), Ok(scale)) = (kind.as_str(), width, height, scale)
        else {
            return Err(Error::damaged("a PFM header needs a width, a height and a scale"));
        };
        let desc = Desc::new(width, height, if kind == "PF" { 3 } else { 1 }, Depth::F32);
        check_plausible(desc, len)?;
        let mut frame = Frame::zeros(Header::of_picture(desc))?;
        let mut rows = frame.values.bytes_mut().chunks_exact_mut(desc.row_bytes()).rev();
        rows.try_for_each(|row| self.input.read_exact(row))?;
        if (scale < 0.0) != cfg!(target_endian = "little") {
            frame.values.swap_bytes();
        }
        Ok(frame)
    }
}

impl Decoder for PnmDecoder<'_> {
    fn read(&mut self) -> Result<Option<Frame>> {
        self.skip_spaces()?;
        let Some(&first) = self.input.fill_buf()?.first() else { return Ok(None) };
        ensure!(first == b'P', Damaged, "more follows a picture than its header allows for");
        let len = self.input.len().unwrap_or(u64::MAX);
        if self.format == Format::Pfm { self.read_floats(len) } else { self.read_integers(len) }
            .map(Some)
    }
}

/// `kind` is the digit after the `P`.
fn header_text(kind: u8, Desc { width, height, channels, .. }: Desc, maximum: u16) -> String {
    match kind {
        b'7' => format!(
            "P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {channels}\nMAXVAL {maximum}\nTUPLTYPE {}\nENDHDR\n",
            TUPLE_TYPES[channels - 1]
        ),
        _ => format!("P{}\n{width} {height}\n{maximum}\n", char::from(kind)),
    }
}

/// `image` cannot write 16-bit PGM or PPM, or any other maximum.
pub(super) fn write(output: &mut Output<'_>, mut frame: Frame) -> Result<()> {
    let desc = frame.header.desc;
    // The maximum says how many bytes a value has.
    if frame
        .header
        .channels
        .maximum
        .is_some_and(|maximum| (maximum > 255) != (desc.depth == Depth::U16) || maximum < 2)
    {
        frame.forget_maximum();
    }
    let maximum = frame.white() as u16;
    if frame.exceeds_maximum() {
        output.warn(format!("values above the picture's maximum, {maximum}, are cut to that"));
        frame.clamp_to_maximum();
    }
    if frame.header.metadata.color_profile.is_some() {
        output.cannot_hold("the colour profile");
    }
    if frame.header.metadata.resolution.is_some() {
        output.cannot_hold("the resolution");
    }
    let copies = if output.format == Format::Ppm { 3 / desc.channels } else { 1 };
    let kind = match desc.channels * copies {
        1 if output.format != Format::Pam => b'5',
        3 if output.format != Format::Pam => b'6',
        _ => b'7',
    };
    output.stream.write_all(header_text(kind, desc, maximum).as_bytes())?;
    let bytes = frame.values.bytes_mut();
    swap_if_little_endian(bytes, desc.depth);
    if copies == 1 {
        return Ok(output.stream.write_all(bytes)?);
    }
    for row in bytes.chunks(desc.row_bytes()) {
        let rgb = row.chunks(desc.depth.bytes()).flat_map(|value| [value; 3]).flatten();
        output.stream.write_all(&rgb.copied().collect::<Vec<_>>())?;
    }
    Ok(())
}
