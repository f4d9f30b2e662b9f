//! Output formats, by extension.

use std::path::Path;

use anyhow::{Context, Result, bail};

/// What a PAM header calls 1 to 4 channels.
pub(super) const PAM_TUPLE_TYPES: [&str; 4] = ["GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Npy,
    /// Packed values, with no header.
    Raw,
    Tiff,
    Picture(Picture),
}

/// The formats that hold one frame of unsigned values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picture {
    Png,
    Jpeg,
    Bmp,
    WebP,
    Pgm,
    Ppm,
    Pam,
    /// Whichever of the last three suits the channels.
    Pnm,
}

impl Format {
    pub(crate) fn named(extension: &str) -> Result<Self> {
        Ok(Self::Picture(match extension.to_lowercase().as_str() {
            "npy" => return Ok(Self::Npy),
            "raw" | "yuv" => return Ok(Self::Raw),
            "tif" | "tiff" => return Ok(Self::Tiff),
            "png" => Picture::Png,
            "jpg" | "jpeg" => Picture::Jpeg,
            "bmp" => Picture::Bmp,
            "webp" => Picture::WebP,
            "pgm" => Picture::Pgm,
            "ppm" => Picture::Ppm,
            "pam" => Picture::Pam,
            "pnm" => Picture::Pnm,
            _ => bail!(
                "cannot write .{extension}: choose npy, tif, png, jpg, bmp, webp, pgm, ppm, pam, pnm, raw or yuv"
            ),
        }))
    }

    pub(crate) fn is_picture(self) -> bool {
        matches!(self, Self::Tiff | Self::Picture(_))
    }

    pub(crate) fn of(path: &Path) -> Result<Self> {
        let extension = path
            .extension()
            .context("there is no extension to tell the format: give one, or --ext");
        extension
            .and_then(|extension| Self::named(&extension.to_string_lossy()))
            .with_context(|| super::name_of(path, "standard output"))
    }
}
