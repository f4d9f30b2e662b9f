//! What one page's tags say that it holds.

use oxiarc_tiff::{
    ChunkGeometry, CompressionMethod, ExtraSamples, ImageInfo,
    PhotometricInterpretation as Photometric, PlanarConfiguration, SampleType, Tag,
};
use radixel_plan::{Depth, Desc};

use super::color::{CMYK_WARNING, Conversion, conversion_of, copy_band};
use super::file::Tags;
use super::volume::Volume;
use super::{TiffFile, samples};
use crate::frame::{check_plausible, depth_of_bits};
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
    pub(super) volume: Option<Volume>,
    conversion: Conversion,
    /// Of the samples' own size.
    stored_depth: Depth,
    /// The samples of the image whose bands are being read.
    decoded: Option<(usize, Values)>,
    /// Those of the slab and plane whose slices are being read.
    slab: Option<((usize, Option<u16>), Values)>,
}

impl Page {
    pub(super) fn new(tags: &mut Tags<'_, '_>) -> Result<Self> {
        let (mut info, is_complex) = tags.image_info()?;
        // The old JPEG is YCbCr whatever it says, as libtiff knows.
        if info.compression == CompressionMethod::OldJpeg && info.samples_per_pixel == 3 {
            info.photometric = Photometric::YCbCr;
        }
        let (count, bits) = (usize::from(info.samples_per_pixel), info.bits_per_sample[0]);
        let (stored_depth, depth) = samples::depths_of(info.sample_type()?)?;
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
        // Only our own files are trusted to mean it.
        let is_ours = tags.text(Tag::Software).is_some_and(|name| name == SOFTWARE);
        let has_alpha = is_ours && info.extra_samples != [ExtraSamples::Unspecified];
        if is_complex
            || desc.channels == 2 && matches!(depth, Depth::F32 | Depth::F64) && !has_alpha
        {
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
            volume: Volume::of(tags, &info)?,
            info,
            header,
            bands,
            orientation: tags.orientation(),
            conversion,
            stored_depth,
            decoded: None,
            slab: None,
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
            let samples = self.decode(file, image, None)?;
            self.conversion.apply(&self.info, samples)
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

    /// The stored samples of one image: all, or those of one plane.
    fn decode(
        &mut self,
        file: &mut TiffFile<'_>,
        image: usize,
        plane: Option<u16>,
    ) -> Result<Values> {
        let Some(volume) = self.volume else {
            let mut moved = None;
            if image > 0 {
                let bytes = self.contiguous_bytes().ok_or(Error::Truncated)?;
                let (ChunkGeometry::Strips { offsets, .. } | ChunkGeometry::Tiles { offsets, .. }) =
                    &mut moved.insert(self.info.clone()).chunks;
                offsets.iter_mut().for_each(|offset| *offset += image as u64 * bytes);
            }
            return self.samples_of(file, moved.as_ref().unwrap_or(&self.info), plane);
        };
        let key = (image / volume.slab_slices, plane);
        let slab = match self.slab.take().filter(|(own, _)| *own == key) {
            Some((_, slab)) => slab,
            None => self.samples_of(file, &volume.slab(&self.info, key.0)?, plane)?,
        };
        let desc = self.samples_desc(&self.info, plane).with_depth(slab.depth());
        let (mut slice, row_bytes) = (Values::zeros(desc)?, desc.bytes() / desc.height);
        for (y, row) in slice.bytes_mut().chunks_exact_mut(row_bytes).enumerate() {
            row.copy_from_slice(
                &slab.bytes()[volume.row_in_slab(&self.info, image, y) * row_bytes..][..row_bytes],
            );
        }
        self.slab = Some((key, slab));
        Ok(slice)
    }

    /// Only its count of values is of use, since a pixel may have more than 4.
    fn samples_desc(&self, info: &ImageInfo, plane: Option<u16>) -> Desc {
        let count = if plane.is_some() { 1 } else { info.samples_per_pixel.into() };
        Desc::new(info.width as usize, info.height as usize, 1, self.stored_depth).with_batch(count)
    }

    fn samples_of(
        &self,
        file: &mut TiffFile<'_>,
        info: &ImageInfo,
        plane: Option<u16>,
    ) -> Result<Values> {
        let desc = self.samples_desc(info, plane);
        check_plausible(desc, file.reader.len())?;
        let mut values = Values::zeros(desc)?;
        samples::decode(file, info, plane, values.bytes_mut())?;
        let is_wide_unsigned = matches!(info.sample_type()?, SampleType::U32 | SampleType::U64);
        if is_wide_unsigned { values.into_unsigned() } else { Ok(values) }
    }
}
