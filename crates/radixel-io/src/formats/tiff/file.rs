//! A TIFF's directories and their tags.

use std::collections::HashSet;

use oxiarc_tiff::{
    Directory, EndianReader, Entry, FormatError, Header, ImageInfo, Leniency, Limits, Tag,
    TiffError, UnsupportedError, Value, ValueSource, Warnings,
};

use crate::error::ensure;
use crate::frame::check_plausible_bytes;
use crate::input::Seekable;
use crate::orientation::Orientation;
use crate::{Error, Format, Resolution, Result};

pub(in crate::formats) struct TiffFile<'a> {
    pub(super) reader: EndianReader<Box<dyn Seekable + 'a>>,
    header: Header,
}

/// One directory, whose values are read when they are asked for. A damaged one counts as missing.
pub(in crate::formats) struct Tags<'f, 'a> {
    file: &'f mut TiffFile<'a>,
    directory: Directory,
    /// What stands in for the file's own values.
    corrections: Vec<(Tag, Value)>,
}

impl<'a> TiffFile<'a> {
    pub(in crate::formats) fn new(mut stream: Box<dyn Seekable + 'a>) -> Result<Self> {
        let header = Header::read_from(&mut stream)?;
        Ok(Self { reader: EndianReader::new(stream, header.endian)?, header })
    }

    pub(in crate::formats) fn first_directory(&self) -> u64 {
        self.header.first_ifd
    }

    pub(in crate::formats) fn tags_at(&mut self, offset: u64) -> Result<Tags<'_, 'a>> {
        let (variant, limits) = (self.header.variant, Limits::default());
        let directory =
            Directory::read(&mut self.reader, offset, variant, &limits, &mut Warnings::new())?;
        Ok(Tags { file: self, directory, corrections: Vec::new() })
    }

    /// Also a few bytes later, since some programs leave those unused.
    pub(super) fn has_header_at(&mut self, offset: u64) -> bool {
        let mut bytes = [0; 32];
        self.reader.range_in_bounds(offset, bytes.len() as u64)
            && self.reader.read_exact_at(offset, &mut bytes).is_ok()
            && bytes.windows(4).any(|start| Format::detect(start) == Some(Format::Tiff))
    }

    /// What `visit` makes of each directory of the chain. One that leads back ends it, as in libtiff.
    pub(super) fn each_directory<T>(
        &mut self,
        mut visit: impl FnMut(&mut Tags<'_, 'a>) -> T,
    ) -> Result<Vec<T>> {
        let (mut results, mut seen) = (Vec::new(), HashSet::from([0]));
        let mut offset = self.first_directory();
        while seen.insert(offset) {
            let mut tags = self.tags_at(offset)?;
            offset = tags.directory.next_ifd().map_or(0, |next| next.get());
            results.push(visit(&mut tags));
        }
        Ok(results)
    }
}

impl Tags<'_, '_> {
    pub(super) fn offset(&self) -> u64 {
        self.directory.offset()
    }

    /// Where the last of its table, its values and its pixels ends.
    pub(super) fn end(&mut self) -> u64 {
        let Header { variant, endian, .. } = self.file.header;
        let table = variant.count_size()
            + self.directory.len() * variant.entry_size()
            + variant.offset_size();
        let values = self
            .directory
            .iter()
            .filter_map(|(_, entry)| entry.offset(endian).ok()?.zip(entry.value_bytes().ok()));
        let mut parts: Vec<_> = values.chain([(self.offset(), table as u64)]).collect();
        for [offsets, counts] in
            [[Tag::StripOffsets, Tag::StripByteCounts], [Tag::TileOffsets, Tag::TileByteCounts]]
        {
            parts.extend(self.numbers(offsets).into_iter().zip(self.numbers(counts)));
        }
        parts.iter().map(|(start, len)| start.saturating_add(*len)).max().unwrap_or(0)
    }

    /// How many values a tag has.
    pub(super) fn count(&self, tag: u16) -> Option<u64> {
        self.directory.get_raw(tag).map(|entry| entry.count)
    }

    /// Whether a tag is there, but its values lie beyond the file's end.
    pub(super) fn is_damaged(&self, tag: Tag) -> bool {
        let (reader, endian) = (&self.file.reader, self.file.header.endian);
        self.directory.get(tag).is_some_and(|entry| {
            match (entry.offset(endian), entry.value_bytes()) {
                (Ok(offset), Ok(len)) => {
                    offset.is_some_and(|offset| !reader.range_in_bounds(offset, len))
                }
                _ => true,
            }
        })
    }

    pub(super) fn value(&mut self, tag: Tag) -> Option<Value> {
        let entry = *self.directory.get(tag)?;
        self.load(&entry).ok()
    }

    pub(super) fn number(&mut self, tag: Tag) -> Option<u64> {
        self.value(tag)?.first_u64()
    }

    pub(super) fn numbers(&mut self, tag: Tag) -> Vec<u64> {
        self.value(tag).and_then(|value| value.as_u64_vec()).unwrap_or_default()
    }

    pub(super) fn bytes(&mut self, tag: Tag) -> Option<Vec<u8>> {
        Some(self.value(tag)?.to_bytes(self.file.header.endian).ok()?.0)
    }

    /// ImageJ writes Latin-1, and the others UTF-8.
    pub(super) fn text(&mut self, tag: Tag) -> Option<String> {
        let text = String::from_utf8(self.bytes(tag)?)
            .unwrap_or_else(|latin| latin.as_bytes().iter().copied().map(char::from).collect());
        Some(text.trim_end_matches('\0').into())
    }

    pub(in crate::formats) fn orientation(&mut self) -> Orientation {
        Orientation::from_tag(self.number(Tag::Orientation).unwrap_or(1))
    }

    /// Pixels for each unit, whatever that is.
    pub(super) fn density(&mut self) -> Option<[f64; 2]> {
        let [x, y] = [Tag::XResolution, Tag::YResolution]
            .map(|tag| self.value(tag)?.as_f64_vec()?.first().copied());
        Some([x?, y.or(x)?])
    }

    pub(in crate::formats) fn resolution(&mut self) -> Option<Resolution> {
        let [x, y] = self.density()?;
        match self.number(Tag::ResolutionUnit) {
            Some(2) | None => Resolution::new(x, y, Some("inch")),
            Some(3) => Resolution::new(x, y, Some("cm")),
            _ => Resolution::new(x, y, None),
        }
    }

    /// How the samples are stored, and whether they were complex. Each complex one is given as two.
    pub(super) fn image_info(&mut self) -> Result<(ImageInfo, bool)> {
        if [Tag::BitsPerSample, Tag::SampleFormat].into_iter().any(|tag| self.is_damaged(tag)) {
            return Err(Error::Truncated);
        }
        let mut bits: Vec<_> =
            self.numbers(Tag::BitsPerSample).iter().map(|&bits| bits as u16).collect();
        let mut samples =
            self.number(Tag::SamplesPerPixel).unwrap_or(bits.len().max(1) as u64) as u16;
        // libtiff takes a list that is too long or too short.
        bits.resize(samples.into(), bits.first().copied().unwrap_or(1));
        ensure!(
            bits.iter().all(|&own| own == bits[0]),
            Unsupported,
            "its samples differ in their number of bits"
        );
        let [width, height] =
            [Tag::ImageWidth, Tag::ImageLength].map(|tag| self.number(tag).unwrap_or(0));
        let bytes = width.saturating_mul(height).saturating_mul(samples.into());
        check_plausible_bytes(
            bytes,
            self.file.reader.len(),
            &format!("{width}x{height} with {samples} sample(s)"),
        )?;
        let complex =
            self.number(Tag::SampleFormat).filter(|format| matches!(format, 5 | 6) && samples == 1);
        if let Some(format) = complex {
            (samples, bits) = (2, vec![bits[0] / 2; 2]);
            self.correct(Tag::SampleFormat, vec![format as u16 - 3]);
            self.correct(Tag::PlanarConfiguration, vec![1]);
        }
        self.correct(Tag::SamplesPerPixel, vec![samples]);
        self.correct(Tag::BitsPerSample, bits);

        let (directory, len, endian) =
            (self.directory.clone(), self.file.reader.len(), self.file.header.endian);
        let mut limits = Limits::unlimited();
        // Each strip or tile needs room for its offset.
        limits.max_chunks = len;
        let info = ImageInfo::from_directory(
            &directory,
            self,
            &limits,
            Leniency::Normal,
            &mut Warnings::new(),
            len,
            endian,
        )?;
        Ok((info, complex.is_some()))
    }

    fn correct(&mut self, tag: Tag, values: Vec<u16>) {
        self.directory.insert(Entry::new(tag.to_u16(), 3, 1, [0; 8], self.file.header.variant));
        self.corrections.push((tag, Value::Short(values)));
    }
}

impl ValueSource for Tags<'_, '_> {
    fn load(&mut self, entry: &Entry) -> oxiarc_tiff::Result<Value> {
        let endian = self.file.header.endian;
        if let Some((_, value)) = self.corrections.iter().find(|(tag, _)| *tag == entry.tag()) {
            return Ok(value.clone());
        }
        if let Some(value) = entry.inline_value(endian)? {
            return Ok(value);
        }
        let bytes = self.read_raw(entry.offset(endian)?.unwrap_or(0), entry.value_bytes()?)?;
        let bytes = bytes.ok_or(std::io::Error::from(std::io::ErrorKind::UnexpectedEof))?;
        Ok(Value::decode(entry.ty_raw, entry.count as usize, &bytes, endian))
    }

    fn read_raw(&mut self, offset: u64, len: u64) -> oxiarc_tiff::Result<Option<Vec<u8>>> {
        if !self.file.reader.range_in_bounds(offset, len) {
            return Ok(None);
        }
        let mut bytes = vec![0; len as usize];
        self.file.reader.read_exact_at(offset, &mut bytes).map(|()| Some(bytes))
    }
}

impl From<TiffError> for Error {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::Io(error) => error.into(),
            TiffError::Format(
                FormatError::ChunkOffsetOutOfBounds { .. }
                | FormatError::IfdTruncated { .. }
                | FormatError::HeaderTooShort { .. },
            ) => Self::Truncated,
            TiffError::Format(fault) => Self::damaged(fault),
            TiffError::Unsupported(UnsupportedError::Compression(method)) => {
                let name = oxiarc_tiff::CompressionMethod::from_u16(method);
                Self::unsupported(format!(
                    "its compression, {name}, cannot be read: save it with LZW or Deflate"
                ))
            }
            TiffError::Unsupported(feature) => Self::unsupported(feature),
            fault => Self::damaged(fault),
        }
    }
}
