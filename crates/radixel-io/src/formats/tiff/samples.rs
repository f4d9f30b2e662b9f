//! Decoding a page's strips or tiles into its stored samples.

use std::io::Cursor;
use std::sync::Arc;

use oxiarc_tiff::decode::{ChunkBuffers, ChunkShape, decode_chunk, place_chunk};
use oxiarc_tiff::{
    ChunkGeometry, Codec, CodecContext, CodecRegistry, CompressionMethod as Compression, FillOrder,
    ImageInfo, Leniency, Limits, OutputBudget, PhotometricInterpretation as Photometric,
    PlanarConfiguration, Predictor, Warnings,
};

use super::TiffFile;
use crate::error::ensure;
use crate::frame::check_plausible_bytes;
use crate::values::swap_bytes;
use crate::{Error, Result};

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
    let (width, height) = info.chunk_dimensions();
    let chunk_bytes = u64::from(width) * u64::from(height);
    check_plausible_bytes(
        chunk_bytes.saturating_mul(info.bits_per_pixel().div_ceil(8).into()),
        file.reader.len(),
        &format!("in tiles of {width}x{height}"),
    )?;
    let mut codecs = CodecRegistry::new();
    codecs.register(Arc::new(WebP));
    let (limits, mut budget) = (Limits::unlimited(), OutputBudget::new(u64::MAX));
    let (mut buffers, mut warnings) = (ChunkBuffers::new(), Warnings::new());
    let per_plane = info.chunks_per_plane();
    let chunks = plane.map_or(0..info.chunk_count(), |plane| {
        u64::from(plane) * per_plane..u64::from(plane + 1) * per_plane
    });
    for index in chunks.filter(|&index| !is_sparse(&info, index as usize)) {
        let shape = decode_chunk(
            &mut file.reader,
            &info,
            index,
            &limits,
            leniency,
            &mut budget,
            Some(&codecs),
            &mut warnings,
            &mut buffers,
        )?;
        // Its only warning here is of a last strip that is short.
        if !warnings.as_slice().is_empty() {
            return Err(Error::Truncated);
        }
        let (shape, count) = match plane {
            Some(_) => (ChunkShape { plane: 0, ..shape }, 1),
            None => (shape, info.samples_per_pixel),
        };
        place_chunk(
            buffers.native(),
            &shape,
            samples,
            info.width,
            info.height,
            count,
            info.planar,
        )?;
    }
    Ok(())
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
            image_webp::WebPDecoder::new(Cursor::new(chunk)).map_err(std::io::Error::other)?;
        let (stored, wanted) =
            (3 + usize::from(webp.has_alpha()), usize::from(page.samples_per_pixel));
        if webp.dimensions() != (page.width as u32, page.height as u32)
            || stored > wanted
            || samples.len() != page.width * page.height * wanted
        {
            return Ok(0);
        }
        let mut pixels = vec![0; page.width * page.height * stored];
        webp.read_image(&mut pixels).map_err(std::io::Error::other)?;
        // An opaque chunk has no alpha.
        samples.fill(u8::MAX);
        for (place, pixel) in samples.chunks_exact_mut(wanted).zip(pixels.chunks_exact(stored)) {
            place[..stored].copy_from_slice(pixel);
        }
        Ok(samples.len())
    }
}
