//! Writing a TIFF of any depth, one uncompressed page for each frame.
//!
//! The pixels come first, in one run, as ImageJ needs them. The directories follow, when it is known how many
//! frames there are and whether their offsets need BigTIFF.

use oxiarc_tiff::{DirectoryWriter, Endian, EndianWriter, Rational, Tag, Value, Variant};
use radixel_plan::{Depth, Desc};

use super::page::SOFTWARE;
use super::series;
use crate::formats::{Encoder, Output, still};
use crate::metadata::nearest_fraction;
use crate::{Alpha, Channels, Color, Frame, Header, Resolution, Result};

/// Room for either kind of header.
const FIRST_PIXEL: u64 = 16;
/// More than a directory takes, without its description and profile.
const DIRECTORY_BYTES: u64 = 512;

#[derive(Default)]
pub(in crate::formats) struct TiffEncoder {
    runs: Vec<Run>,
}

/// Pages in a row that have the same tags.
struct Run {
    header: Header,
    icc: Option<Vec<u8>>,
    pages: usize,
}

impl Encoder for TiffEncoder {
    fn write(&mut self, output: &mut Output<'_>, mut frame: Frame, index: usize) -> Result<()> {
        if frame.header.channels.color != Color::Complex {
            still::check_is_picture(&frame, output.format)?;
        }
        frame.put_red_first();
        frame.fill_padding();
        if frame.header.desc.channels > 2 {
            frame.make_black_zero();
        }
        still::warn_of_maximum(output, &frame);
        // Other programs would see alpha up to a maximum as transparent.
        if frame.has_alpha() || frame.exceeds_maximum() {
            frame.forget_maximum();
        }
        if index == 0 {
            output.stream.write_all(&[0; FIRST_PIXEL as usize])?;
        }
        output.stream.write_all(frame.values.bytes())?;

        let header = frame.header;
        let is_alike = |run: &&mut Run| {
            let (own, new) = (&run.header.metadata, &header.metadata);
            (run.header.desc, run.header.channels) == (header.desc, header.channels)
                && (&own.color_profile, &own.resolution) == (&new.color_profile, &new.resolution)
        };
        match self.runs.last_mut().filter(is_alike) {
            Some(run) => run.pages += 1,
            None => {
                let icc = still::icc_for(output, &header, header.desc.channels < 3);
                self.runs.push(Run { header, icc, pages: 1 });
            }
        }
        Ok(())
    }

    fn finish(&mut self, output: &mut Output<'_>, frames: usize) -> Result<()> {
        let first = &self.runs[0].header;
        let are_alike = self.runs.iter().all(|run| run.header.desc == first.desc);
        let (mut description, stack_resolution) = series::describe(first, frames, are_alike);
        let has_description = description.is_some();
        let run_bytes = |run: &Run| {
            let page = run.header.desc.bytes() + run.icc.as_ref().map_or(0, Vec::len);
            run.pages as u64 * (page as u64 + DIRECTORY_BYTES)
        };
        let bytes = self.runs.iter().map(run_bytes).sum::<u64>()
            + description.as_ref().map_or(0, |text| text.len() as u64);
        let variant = if bytes > u32::MAX.into() { Variant::Big } else { Variant::Classic };

        let mut writer = EndianWriter::new(&mut *output.stream, Endian::native())?;
        let mut header = oxiarc_tiff::Header { endian: Endian::native(), variant, first_ifd: 0 };
        let (mut pixels, mut link) = (FIRST_PIXEL, None);
        for run in &self.runs {
            let resolution =
                if has_description { &stack_resolution } else { &run.header.metadata.resolution };
            let mut tags = tags_of(run, resolution.as_ref());
            let number = |value: u64| {
                if variant.is_big() {
                    Value::Long8(vec![value])
                } else {
                    Value::Long(vec![value as u32])
                }
            };
            tags.set(Tag::StripByteCounts, number(run.header.desc.bytes() as u64));
            for _ in 0..run.pages {
                match description.take() {
                    Some(text) => tags.set(Tag::ImageDescription, Value::Ascii(text)),
                    None => tags.remove(Tag::ImageDescription),
                }
                tags.set(Tag::StripOffsets, number(pixels));
                pixels += run.header.desc.bytes() as u64;
                let written = tags.write(&mut writer, variant)?;
                match link.replace(written.next_field) {
                    Some(field) => {
                        writer.patch_offset_at(field, written.offset, variant.is_big())?
                    }
                    None => header.first_ifd = written.offset,
                }
            }
        }
        let (start, len) = header.to_bytes();
        output.stream.rewind()?;
        Ok(output.stream.write_all(&start[..len])?)
    }
}

fn tags_of(Run { header, icc, .. }: &Run, resolution: Option<&Resolution>) -> DirectoryWriter {
    let Desc { width, height, channels: count, depth, .. } = header.desc;
    let Channels { color, alpha, maximum, white_is_zero } = header.channels;
    let mut tags = DirectoryWriter::new();
    for (tag, len) in
        [(Tag::ImageWidth, width), (Tag::ImageLength, height), (Tag::RowsPerStrip, height)]
    {
        tags.set(tag, Value::Long(vec![len as u32]));
    }
    let mut set = |tag, value: u16, count| tags.set(tag, Value::Short(vec![value; count]));
    set(Tag::Compression, 1, 1);
    set(Tag::SamplesPerPixel, count as u16, 1);
    set(Tag::BitsPerSample, 8 * depth.bytes() as u16, count);
    set(Tag::PhotometricInterpretation, if count > 2 { 2 } else { u16::from(!white_is_zero) }, 1);
    let sample_format = match depth {
        Depth::U8 | Depth::U16 => 1,
        _ if depth.is_float() => 3,
        _ => 2,
    };
    set(Tag::SampleFormat, sample_format, count);
    maximum.into_iter().for_each(|maximum| set(Tag::MaxSampleValue, maximum, count));
    if count.is_multiple_of(2) {
        let extra = match alpha {
            Alpha::Premultiplied => 1,
            Alpha::None if color != Color::Unspecified || count == 2 && depth.is_float() => 0,
            _ => 2,
        };
        set(Tag::ExtraSamples, extra, 1);
    }
    if let Some(resolution) = resolution {
        let (unit, density) = match (resolution.unit.as_deref(), resolution.per("cm")) {
            (Some("inch"), _) => (2, [resolution.x, resolution.y]),
            (_, Some(per_cm)) => (3, per_cm),
            _ => (1, [resolution.x, resolution.y]),
        };
        set(Tag::ResolutionUnit, unit, 1);
        for (tag, pixels) in [Tag::XResolution, Tag::YResolution].into_iter().zip(density) {
            let [num, den] = nearest_fraction(pixels, u32::MAX);
            tags.set(tag, Value::Rational(vec![Rational { num, den }]));
        }
    }
    icc.iter().for_each(|icc| tags.set(Tag::InterColorProfile, Value::Undefined(icc.clone())));
    tags.set(Tag::Software, Value::Ascii(SOFTWARE.into()));
    tags
}
