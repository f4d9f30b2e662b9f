//! Decoding a page's strips or tiles into its stored samples.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use oxiarc_tiff::decode::{ChunkBuffers, ChunkShape, decode_chunk, place_chunk_in_rect};
use oxiarc_tiff::{
    ChunkGeometry, Codec, CodecContext, CodecRegistry, CompressionMethod as Compression,
    EndianReader, FillOrder, ImageInfo, Leniency, Limits, OutputBudget,
    PhotometricInterpretation as Photometric, PlanarConfiguration, Predictor, Rect, SampleType,
    Warnings,
};
use radixel_plan::Depth;
use rayon::prelude::*;

use super::TiffFile;
use crate::error::ensure;
use crate::frame::check_plausible_bytes;
use crate::values::swap_bytes;
use crate::{Error, Result};

/// A smaller page is decoded on the caller's thread.
const BYTES_WORTH_THREADS: usize = 1 << 20;

/// The depth that has a sample's size, and the one that holds its value.
pub(super) fn depths_of(sample: SampleType) -> Result<(Depth, Depth)> {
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

/// Fills `samples` with all of a pixel's together, or with those of one `plane` of a planar page.
pub(super) fn decode(
    file: &mut TiffFile<'_>,
    info: &ImageInfo,
    plane: Option<u16>,
    samples: &mut [u8],
) -> Result<()> {
    let listed = info.chunks.offsets().len();
    ensure!(
        listed as u64 >= info.chunk_count(),
        Damaged,
        "it lists {listed} of its {} strips or tiles",
        info.chunk_count()
    );
    if is_verbatim(info) {
        return read_verbatim(file, info, samples);
    }
    let (info, leniency) = as_libtiff_decodes(info);
    let ((width, height), len) = (info.chunk_dimensions(), file.reader.len());
    let chunk_bytes = u64::from(width) * u64::from(height);
    check_plausible_bytes(
        chunk_bytes.saturating_mul(info.bits_per_pixel().div_ceil(8).into()),
        len,
        &format!("in tiles of {width}x{height}"),
    )?;
    // A JPEG inside may claim any size. None is much larger than its chunk, at two bytes a sample.
    let scratch = (8 * chunk_bytes * u64::from(info.samples_per_pixel) + (1 << 20)).max(len);
    let limits = Limits::unlimited()
        .with_intermediate_buffer_size(usize::try_from(scratch).unwrap_or(usize::MAX));
    let mut codecs = CodecRegistry::new();
    codecs.register(Arc::new(WebP));
    let planes = plane.map_or(0..info.plane_count(), |plane| plane..plane + 1);
    let count = if plane.is_some() { 1 } else { info.samples_per_pixel };
    let (endian, stream) = (file.reader.endian(), Mutex::new(file.reader.get_mut()));

    // A band of rows is one strip, or one row of tiles, in each plane.
    let decode_band = |buffers: &mut ChunkBuffers, (band, rows): (usize, &mut [u8])| {
        let mut reader =
            EndianReader::new(SharedStream { stream: &stream, position: 0, len }, endian)?;
        let (mut budget, mut warnings) = (OutputBudget::new(u64::MAX), Warnings::new());
        let (top, across) = (band as u32 * height, u64::from(info.chunks_across()));
        let area = Rect::new(0, top, info.width, height.min(info.height - top));
        let firsts = planes
            .clone()
            .map(|plane| u64::from(plane) * info.chunks_per_plane() + band as u64 * across);
        for index in firsts
            .flat_map(|first| first..first + across)
            .filter(|&index| !is_sparse(&info, index as usize))
        {
            let shape = decode_chunk(
                &mut reader,
                &info,
                index,
                &limits,
                leniency,
                &mut budget,
                Some(&codecs),
                &mut warnings,
                buffers,
            )?;
            // Its only warning here is of a last strip that is short.
            if !warnings.as_slice().is_empty() {
                return Err(Error::Truncated);
            }
            let shape = if plane.is_some() { ChunkShape { plane: 0, ..shape } } else { shape };
            place_chunk_in_rect(buffers.native(), &shape, rows, area, count, info.planar)?;
        }
        Ok(())
    };
    let band_bytes = samples.len() / info.height as usize * height.min(info.height) as usize;
    if samples.len() < BYTES_WORTH_THREADS {
        let mut buffers = ChunkBuffers::new();
        return samples
            .chunks_mut(band_bytes)
            .enumerate()
            .try_for_each(|band| decode_band(&mut buffers, band));
    }
    samples.par_chunks_mut(band_bytes).enumerate().try_for_each_init(ChunkBuffers::new, decode_band)
}

/// One thread's place in the file.
struct SharedStream<'s, S> {
    stream: &'s Mutex<S>,
    position: u64,
    len: u64,
}

impl<S: Read + Seek> Read for SharedStream<'_, S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
        stream.seek(SeekFrom::Start(self.position))?;
        stream.read(bytes).inspect(|&count| self.position += count as u64)
    }
}

impl<S> Seek for SharedStream<'_, S> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.len.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}

/// GDAL and tifffile leave out a tile of zeros so.
fn is_sparse(info: &ImageInfo, index: usize) -> bool {
    (info.chunks.offsets()[index], info.chunks.byte_counts()[index]) == (0, 0)
}

fn as_libtiff_decodes(info: &ImageInfo) -> (ImageInfo, Leniency) {
    let mut info = info.clone();
    let has_predictor = matches!(
        info.compression,
        Compression::Lzw
            | Compression::Deflate
            | Compression::AdobeDeflate8
            | Compression::Zstd
            | Compression::Lzma
    );
    if !has_predictor {
        info.predictor = Predictor::None;
    }
    // The stream knows its own subsampling, and the tag often does not.
    if (info.compression, info.photometric) == (Compression::Jpeg, Photometric::YCbCr) {
        info.photometric = Photometric::BlackIsZero;
    }
    // Faxes recover from a bad line, and no two writers agree on the old JPEG.
    let is_forgiving = info.bits_per_pixel() == 1 || info.compression == Compression::OldJpeg;
    (info, if is_forgiving { Leniency::Normal } else { Leniency::Strict })
}

/// Whether the strips are the samples as they are wanted, but for their byte order.
pub(super) fn is_verbatim(info: &ImageInfo) -> bool {
    info.compression == Compression::None
        && matches!(info.chunks, ChunkGeometry::Strips { .. })
        && (info.planar != PlanarConfiguration::Planar || info.samples_per_pixel == 1)
        && matches!(info.uniform_bit_depth(), Some(8 | 16 | 32 | 64))
        && info.fill_order != FillOrder::Lsb2Msb
        && !info.is_subsampled()
}

/// Straight into place, without the decoder's two copies.
fn read_verbatim(file: &mut TiffFile<'_>, info: &ImageInfo, samples: &mut [u8]) -> Result<()> {
    let strip_bytes = samples.len() / info.height as usize * info.chunk_dimensions().1 as usize;
    for (index, strip) in
        samples.chunks_mut(strip_bytes).enumerate().filter(|&(index, _)| !is_sparse(info, index))
    {
        // libtiff does not believe the length of an only strip.
        if info.chunk_count() > 1 && info.chunks.byte_counts()[index] < strip.len() as u64 {
            return Err(Error::Truncated);
        }
        file.reader.read_exact_at(info.chunks.offsets()[index], strip)?;
    }
    if !info.endian.is_native() {
        swap_bytes(samples, info.sample_type()?.byte_width());
    }
    Ok(())
}

/// Each chunk is a whole WebP file.
#[derive(Debug)]
struct WebP;

impl Codec for WebP {
    fn method(&self) -> u16 {
        Compression::Webp.to_u16()
    }

    fn decode_into(
        &self,
        chunk: &[u8],
        samples: &mut [u8],
        page: &CodecContext<'_>,
    ) -> oxiarc_tiff::Result<usize> {
        let mut webp =
            image_webp::WebPDecoder::new(Cursor::new(chunk)).map_err(io::Error::other)?;
        let (stored, wanted) =
            (3 + usize::from(webp.has_alpha()), usize::from(page.samples_per_pixel));
        if webp.dimensions() != (page.width as u32, page.height as u32)
            || stored > wanted
            || samples.len() != page.width * page.height * wanted
        {
            return Ok(0);
        }
        let mut pixels = vec![0; page.width * page.height * stored];
        webp.read_image(&mut pixels).map_err(io::Error::other)?;
        // An opaque chunk has no alpha.
        samples.fill(u8::MAX);
        for (place, pixel) in samples.chunks_exact_mut(wanted).zip(pixels.chunks_exact(stored)) {
            place[..stored].copy_from_slice(pixel);
        }
        Ok(samples.len())
    }
}
