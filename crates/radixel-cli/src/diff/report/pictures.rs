//! The pictures that a report keeps of each pair.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use radixel::{Convert, Depth};
use radixel_io::{Format, PngRows, RowColors};
use serde::Serialize;

use super::{PICTURES, Report, highlight_name};
use crate::diff::aligned::Aligned;
use crate::diff::entry::{Entry, Status};
use crate::diff::pairing::Paired;
use crate::diff::row_writer::RowWriter;
use crate::diff::source::{self, Shape};
use crate::diff::update;
use crate::files::OutputFile;

const ROLES: [&str; 2] = ["baseline", "test"];

#[derive(Default, Serialize)]
pub(crate) struct Pictures {
    baseline: Option<Picture>,
    test: Option<Picture>,
    highlight: Option<Picture>,
}

#[derive(Serialize)]
struct Picture {
    /// Within the folder of pictures. They are numbered, so no name needs escaping.
    file: String,
    width: usize,
    height: usize,
}

impl Pictures {
    /// Where the diff image lies in the report of that `folder`.
    pub(crate) fn highlight_in(&self, folder: &Path) -> Option<PathBuf> {
        Some(folder.join(PICTURES).join(&self.highlight.as_ref()?.file))
    }
}

impl Report {
    /// Identical pairs get none, or a report would be as large as both trees.
    pub(in crate::diff) fn keep_pictures(
        &self,
        index: usize,
        pair: &Paired,
        entry: &Entry,
        aligned: Option<&Aligned>,
    ) -> Result<Pictures> {
        let Some(shape) =
            entry.shape.filter(|_| entry.status != Status::Match || entry.has_changes)
        else {
            return Ok(Pictures::default());
        };
        let keep = |side: usize, path: &Path| {
            let (stem, shape) = (
                format!("{index}-{}", ROLES[side]),
                entry.test_size.filter(|_| side == 1).unwrap_or(shape),
            );
            let Some(aligned) = aligned.filter(|aligned| aligned.has_gaps()) else {
                return self.keep(path, shape, entry.frame, &stem);
            };
            let file = format!("{stem}.png");
            aligned.write_side(
                side,
                RowWriter::new(&self.staged_path(&file), Format::Png, RowColors::Rgba)?,
            )?;
            Ok(Picture { file, width: shape.width, height: aligned.size.1 })
        };
        let drawn = aligned
            .map(|aligned| aligned.size)
            .or(entry.has_changes.then_some((shape.width, shape.height)));
        Ok(Pictures {
            baseline: pair.baseline.as_deref().map(|path| keep(0, path)).transpose()?,
            test: pair.test.as_deref().map(|path| keep(1, path)).transpose()?,
            highlight: drawn.map(|(width, height)| Picture {
                file: highlight_name(index),
                width,
                height,
            }),
        })
    }

    /// Of a pair with an error, whichever side can be read.
    pub(in crate::diff) fn keep_readable(&self, index: usize, pair: &Paired) -> Pictures {
        let [baseline, test] = [(0, &pair.baseline), (1, &pair.test)].map(|(side, path)| {
            let path = path.as_deref()?;
            self.keep(path, source::inspect(path).ok()?, 0, &format!("{index}-{}", ROLES[side]))
                .ok()
        });
        Pictures { baseline, test, highlight: None }
    }

    /// Copies a file that browsers show as it was compared, and makes a PNG of any other, or of one frame.
    fn keep(
        &self,
        path: &Path,
        Shape { width, height, frames }: Shape,
        frame: usize,
        stem: &str,
    ) -> Result<Picture> {
        if let Some(format) = Format::detect_file(path)
            .filter(|&format| frames == 1 && is_shown_upright(path, format))
        {
            let file = format!("{stem}.{}", format.to_string().to_lowercase());
            update::copy(path, &self.staged_path(&file))?;
            return Ok(Picture { file, width, height });
        }
        let (mut pixels, file) = (source::frame_of(path, frame)?, format!("{stem}.png"));
        if pixels.desc.depth.is_float() {
            pixels =
                pixels.apply(Convert::to(Depth::U8).scale(255.0))?.described_by(pixels.shape());
            pixels.channels.set_maximum(None, Depth::U8);
        }
        // These would only be warned of.
        (pixels.metadata.resolution, pixels.metadata.unread) = Default::default();
        let (width, height) = (pixels.desc.width, pixels.desc.height);
        OutputFile::new(&self.staged_path(&file))?
            .write_frames(Format::Png, [pixels.into_file(Format::Png)])?
            .commit()?;
        Ok(Picture { file, width, height })
    }
}

/// Browsers follow the Exif orientation only of a JPEG.
fn is_shown_upright(path: &Path, format: Format) -> bool {
    const WEBP_HAS_EXIF: u8 = 0x08;
    let mut header = [0; 21];
    match format {
        Format::Bmp | Format::Gif | Format::Jpeg => true,
        Format::Png => PngRows::open(path).is_some(),
        Format::WebP => {
            File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
                && !(header[12..16] == *b"VP8X" && header[20] & WEBP_HAS_EXIF != 0)
        }
        _ => false,
    }
}
