//! What one page's tags say that it holds.

use oxiarc_tiff::{
    ChunkGeometry, CompressionMethod, ExtraSamples, ImageInfo,
    PhotometricInterpretation as Photometric, PlanarConfiguration, SampleType, Tag,
};
use radixel_plan::{Depth, Desc};

use super::color::{CMYK_WARNING, Conversion, copy_band};
use super::file::Tags;
use super::{TiffFile, samples};
use crate::error::ensure;
use crate::frame::{check_plausible_bytes, depth_of_bits};
use crate::orientation::Orientation;
use crate::{Alpha, Channels, Color, ColorProfile, Error, Frame, Header, Result, Values};

/// The program's name in the files that it writes.
pub(super) const SOFTWARE: &str = "radixel";
/// Tags that say what the values mean, and that are not kept.
const UNREAD: [(u16, &str); 3] = [
    (34735, "GeoTIFF's coordinates"),
    (42113, "GDAL's values for no data"),
    (50839, "ImageJ's labels, colours and overlays"),
];

pub(super) struct Page {
    pub(super) info: ImageInfo,
    /// Of each of its frames, before that is turned upright.
    pub(super) header: Header,
    /// How many frames its samples become.
    pub(super) bands: usize,
    pub(super) orientation: Orientation,
    conversion: Conversion,
    /// Of the samples' own size.
    stored_depth: Depth,
    /// The samples of the image whose bands are being read.
    decoded: Option<(usize, Values)>,
}

impl Page {
    pub(super) fn new(tags: &mut Tags<'_, '_>) -> Result<Self> {
        let (mut info, is_complex) = tags.image_info()?;
        // The old JPEG is YCbCr whatever it says, as libtiff knows.
        if info.compression == CompressionMethod::OldJpeg && info.samples_per_pixel == 3 {
            info.photometric = Photometric::YCbCr;
        }
        let (count, bits) = (usize::from(info.samples_per_pixel), info.bits_per_sample[0]);
        let (stored_depth, depth) = depths_of(info.sample_type()?)?;
        let mut warnings = Vec::new();
        let (conversion, colors) =
            conversion_of(&info, stored_depth, tags.number(Tag::InkSet), &mut warnings);
        let channels = match conversion {
            Conversion::Palette => count + 2,
            Conversion::Cmyk => count - 1,
            _ => count,
        };
        let (conversion, bands) =
            if channels > 4 { (Conversion::None, count) } else { (conversion, 1) };
        match conversion {
            _ if bands > 1 => warnings = vec![format!("its {bands} bands are taken as frames")],
            Conversion::Cmyk => warnings.push(CMYK_WARNING.into()),
            _ => {}
        }
        for tag in [Tag::ImageDescription, Tag::InterColorProfile, Tag::XResolution] {
            warnings.extend(
                tags.is_damaged(tag)
                    .then(|| format!("its {} is damaged, and is left out", tag.name())),
            );
        }
        let depth = if conversion == Conversion::Palette { Depth::U8 } else { depth };
        let desc = Desc::new(
            info.width as usize,
            info.height as usize,
            if bands > 1 { 1 } else { channels },
            depth,
        );
        desc.validate()?;

        let mut header = Header { warnings, ..Header::of_picture(desc) };
        // Two float channels are how a spectrum is written; grey with alpha is all but unknown in floats.
        if is_complex || desc.channels == 2 && matches!(depth, Depth::F32 | Depth::F64) {
            header.channels = Channels::new(Color::Complex, Alpha::None);
        } else if header.channels.alpha != Alpha::None {
            header.channels.alpha = match info.extra_samples.last() {
                Some(ExtraSamples::AssociatedAlpha) => Alpha::Premultiplied,
                Some(ExtraSamples::Unspecified) => Alpha::None,
                None if count != colors + 1 => Alpha::None,
                _ => Alpha::Straight,
            };
        }
        if conversion == Conversion::None {
            header.channels.white_is_zero = info.photometric == Photometric::WhiteIsZero;
            if matches!(depth, Depth::U8 | Depth::U16) {
                // To other programs this tag is only a statistic.
                let is_ours = tags.text(Tag::Software).is_some_and(|name| name == SOFTWARE);
                let stated =
                    tags.number(Tag::MaxSampleValue).filter(|&maximum| is_ours && maximum > 0);
                header.channels.maximum =
                    stated.map(|maximum| maximum as u16).or(depth_of_bits(bits.into()).1);
            }
        }
        header.metadata.color_profile =
            tags.bytes(Tag::InterColorProfile).as_deref().and_then(ColorProfile::embedded);
        header.metadata.resolution = tags.resolution();
        header.metadata.unread =
            UNREAD.iter().filter_map(|&(tag, name)| tags.count(tag).and(Some(name))).collect();
        Ok(Self {
            info,
            header,
            bands,
            orientation: tags.orientation(),
            conversion,
            stored_depth,
            decoded: None,
        })
    }

    /// The bytes of one image, if the page is a single run of them that others may follow.
    pub(super) fn contiguous_bytes(&self) -> Option<u64> {
        let (offsets, counts) = (self.info.chunks.offsets(), self.info.chunks.byte_counts());
        let is_one_run = offsets
            .windows(2)
            .zip(counts)
            .all(|(pair, &count)| pair[0].checked_add(count) == Some(pair[1]));
        let is_listed = offsets.len() as u64 == self.info.chunk_count();
        let bytes = (0..self.info.chunk_count()).map(|index| {
            self.info
                .chunk_packed_len(index, &oxiarc_tiff::Limits::unlimited())
                .ok()
                .map(|len| len as u64)
        });
        (self.info.compression == CompressionMethod::None && is_one_run && is_listed)
            .then(|| bytes.sum())?
    }

    /// One band of the image that follows `image` others after the page's own.
    pub(super) fn read(
        &mut self,
        file: &mut TiffFile<'_>,
        image: usize,
        band: usize,
    ) -> Result<Frame> {
        let values = if self.bands == 1 {
            self.conversion.apply(&self.info, self.decode(file, image, None)?)
        } else if self.info.planar == PlanarConfiguration::Planar {
            self.decode(file, image, Some(band as u16))?
        } else {
            let samples = match self.decoded.take().filter(|(own, _)| *own == image) {
                Some((_, samples)) => samples,
                None => self.decode(file, image, None)?,
            };
            let mut plane = Values::zeros(self.header.desc)?;
            copy_band(&samples, band, self.bands, &mut plane);
            self.decoded = Some((image, samples));
            plane
        };
        Ok(Frame::with_header(self.header.clone(), values))
    }

    fn decode(&self, file: &mut TiffFile<'_>, image: usize, plane: Option<u16>) -> Result<Values> {
        let Desc { width, height, .. } = self.header.desc;
        let count = if plane.is_some() { 1 } else { self.info.samples_per_pixel.into() };
        let all = Desc::new(width, height, 1, self.stored_depth).with_batch(count);
        all.validate()?;
        check_plausible_bytes(all.bytes() as u64, file.reader.len(), &self.header.desc)?;
        let (mut values, mut moved) = (Values::zeros(all)?, None);
        if image > 0 {
            let bytes = self.contiguous_bytes().ok_or(Error::Truncated)?;
            let (ChunkGeometry::Strips { offsets, .. } | ChunkGeometry::Tiles { offsets, .. }) =
                &mut moved.insert(self.info.clone()).chunks;
            offsets.iter_mut().for_each(|offset| *offset += image as u64 * bytes);
        }
        samples::decode(file, moved.as_ref().unwrap_or(&self.info), plane, values.bytes_mut())?;
        let is_wide_unsigned =
            matches!(self.info.sample_type()?, SampleType::U32 | SampleType::U64);
        if is_wide_unsigned { values.into_unsigned() } else { Ok(values) }
    }
}

/// The depth that has a sample's size, and the one that holds its value.
fn depths_of(sample: SampleType) -> Result<(Depth, Depth)> {
    let depth = match sample {
        SampleType::U32 => return Ok((Depth::I32, Depth::I64)),
        SampleType::U64 | SampleType::I64 => Depth::I64,
        SampleType::U8 => Depth::U8,
        SampleType::U16 => Depth::U16,
        SampleType::I8 => Depth::I8,
        SampleType::I16 => Depth::I16,
        SampleType::I32 => Depth::I32,
        SampleType::F16 => Depth::F16,
        SampleType::F32 => Depth::F32,
        other => {
            ensure!(
                other == SampleType::F64,
                Unsupported,
                "its samples are {other:?}, which cannot be read"
            );
            Depth::F64
        }
    };
    Ok((depth, depth))
}

/// Also gives how many of a pixel's samples are colours.
fn conversion_of(
    info: &ImageInfo,
    depth: Depth,
    ink_set: Option<u64>,
    warnings: &mut Vec<String>,
) -> (Conversion, usize) {
    let (count, bits) = (usize::from(info.samples_per_pixel), info.bits_per_sample[0]);
    let is_unsigned = matches!(depth, Depth::U8 | Depth::U16);
    let is_inverted = info.photometric == Photometric::WhiteIsZero;
    let spread = match depth == Depth::U8 && (bits < 8 || is_inverted) {
        true => Conversion::Spread { is_inverted },
        false => Conversion::None,
    };
    match info.photometric {
        Photometric::WhiteIsZero | Photometric::BlackIsZero | Photometric::TransparencyMask => {
            (spread, 1)
        }
        Photometric::Rgb => (spread, 3),
        Photometric::Palette if is_unsigned && info.color_map.is_some() => (Conversion::Palette, 1),
        Photometric::Separated
            if is_unsigned && bits % 8 == 0 && count >= 4 && ink_set != Some(2) =>
        {
            (Conversion::Cmyk, 4)
        }
        Photometric::YCbCr if count == 1 => (spread, 1),
        Photometric::YCbCr if (depth, bits) == (Depth::U8, 8) && count >= 3 => {
            (Conversion::YCbCr, 3)
        }
        other => {
            warnings.push(format!("its colours are {other}, and are kept as they are stored"));
            (Conversion::None, count)
        }
    }
}
