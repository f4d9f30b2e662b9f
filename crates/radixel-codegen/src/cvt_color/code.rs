//! OpenCV's names for colour conversions.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// What a pixel's channels mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Space {
    Bgr,
    Rgb,
    Bgra,
    Rgba,
    /// With the colours multiplied by alpha.
    MRgba,
    Gray,
    Bgr565,
    Bgr555,
    Xyz,
    YCrCb,
    Yuv,
    Hsv,
    HsvFull,
    Hls,
    HlsFull,
}

macro_rules! codes {
    ($($code:ident $name:literal $from:ident $to:ident,)*) => {
        /// A colour conversion, by OpenCV's name for it.
        ///
        /// It parses from that name in any letter case, with or without `COLOR_` and underscores.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ColorCode {
            $(#[doc = concat!("`COLOR_", $name, "`")] $code,)*
        }

        impl ColorCode {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$code,)*];

            fn entry(self) -> (&'static str, Space, Space) {
                match self {
                    $(Self::$code => ($name, Space::$from, Space::$to),)*
                }
            }
        }
    };
}

codes! {
    Bgr2Bgra "BGR2BGRA" Bgr Bgra,
    Rgb2Rgba "RGB2RGBA" Rgb Rgba,
    Bgra2Bgr "BGRA2BGR" Bgra Bgr,
    Rgba2Rgb "RGBA2RGB" Rgba Rgb,
    Bgr2Rgba "BGR2RGBA" Bgr Rgba,
    Rgb2Bgra "RGB2BGRA" Rgb Bgra,
    Bgra2Rgb "BGRA2RGB" Bgra Rgb,
    Rgba2Bgr "RGBA2BGR" Rgba Bgr,
    Bgr2Rgb "BGR2RGB" Bgr Rgb,
    Rgb2Bgr "RGB2BGR" Rgb Bgr,
    Bgra2Rgba "BGRA2RGBA" Bgra Rgba,
    Rgba2Bgra "RGBA2BGRA" Rgba Bgra,
    Bgr2Gray "BGR2GRAY" Bgr Gray,
    Rgb2Gray "RGB2GRAY" Rgb Gray,
    Gray2Bgr "GRAY2BGR" Gray Bgr,
    Gray2Rgb "GRAY2RGB" Gray Rgb,
    Gray2Bgra "GRAY2BGRA" Gray Bgra,
    Gray2Rgba "GRAY2RGBA" Gray Rgba,
    Bgra2Gray "BGRA2GRAY" Bgra Gray,
    Rgba2Gray "RGBA2GRAY" Rgba Gray,
    Bgr2Bgr565 "BGR2BGR565" Bgr Bgr565,
    Rgb2Bgr565 "RGB2BGR565" Rgb Bgr565,
    Bgr5652Bgr "BGR5652BGR" Bgr565 Bgr,
    Bgr5652Rgb "BGR5652RGB" Bgr565 Rgb,
    Bgra2Bgr565 "BGRA2BGR565" Bgra Bgr565,
    Rgba2Bgr565 "RGBA2BGR565" Rgba Bgr565,
    Bgr5652Bgra "BGR5652BGRA" Bgr565 Bgra,
    Bgr5652Rgba "BGR5652RGBA" Bgr565 Rgba,
    Gray2Bgr565 "GRAY2BGR565" Gray Bgr565,
    Bgr5652Gray "BGR5652GRAY" Bgr565 Gray,
    Bgr2Bgr555 "BGR2BGR555" Bgr Bgr555,
    Rgb2Bgr555 "RGB2BGR555" Rgb Bgr555,
    Bgr5552Bgr "BGR5552BGR" Bgr555 Bgr,
    Bgr5552Rgb "BGR5552RGB" Bgr555 Rgb,
    Bgra2Bgr555 "BGRA2BGR555" Bgra Bgr555,
    Rgba2Bgr555 "RGBA2BGR555" Rgba Bgr555,
    Bgr5552Bgra "BGR5552BGRA" Bgr555 Bgra,
    Bgr5552Rgba "BGR5552RGBA" Bgr555 Rgba,
    Gray2Bgr555 "GRAY2BGR555" Gray Bgr555,
    Bgr5552Gray "BGR5552GRAY" Bgr555 Gray,
    Bgr2Xyz "BGR2XYZ" Bgr Xyz,
    Rgb2Xyz "RGB2XYZ" Rgb Xyz,
    Xyz2Bgr "XYZ2BGR" Xyz Bgr,
    Xyz2Rgb "XYZ2RGB" Xyz Rgb,
    Bgr2YCrCb "BGR2YCrCb" Bgr YCrCb,
    Rgb2YCrCb "RGB2YCrCb" Rgb YCrCb,
    YCrCb2Bgr "YCrCb2BGR" YCrCb Bgr,
    YCrCb2Rgb "YCrCb2RGB" YCrCb Rgb,
    Bgr2Hsv "BGR2HSV" Bgr Hsv,
    Rgb2Hsv "RGB2HSV" Rgb Hsv,
    Bgr2Hls "BGR2HLS" Bgr Hls,
    Rgb2Hls "RGB2HLS" Rgb Hls,
    Hsv2Bgr "HSV2BGR" Hsv Bgr,
    Hsv2Rgb "HSV2RGB" Hsv Rgb,
    Hls2Bgr "HLS2BGR" Hls Bgr,
    Hls2Rgb "HLS2RGB" Hls Rgb,
    Bgr2HsvFull "BGR2HSV_FULL" Bgr HsvFull,
    Rgb2HsvFull "RGB2HSV_FULL" Rgb HsvFull,
    Bgr2HlsFull "BGR2HLS_FULL" Bgr HlsFull,
    Rgb2HlsFull "RGB2HLS_FULL" Rgb HlsFull,
    Hsv2BgrFull "HSV2BGR_FULL" HsvFull Bgr,
    Hsv2RgbFull "HSV2RGB_FULL" HsvFull Rgb,
    Hls2BgrFull "HLS2BGR_FULL" HlsFull Bgr,
    Hls2RgbFull "HLS2RGB_FULL" HlsFull Rgb,
    Bgr2Yuv "BGR2YUV" Bgr Yuv,
    Rgb2Yuv "RGB2YUV" Rgb Yuv,
    Yuv2Bgr "YUV2BGR" Yuv Bgr,
    Yuv2Rgb "YUV2RGB" Yuv Rgb,
    Rgba2MRgba "RGBA2mRGBA" Rgba MRgba,
    MRgba2Rgba "mRGBA2RGBA" MRgba Rgba,
}

impl ColorCode {
    pub(super) fn spaces(self) -> (Space, Space) {
        let (_, from, to) = self.entry();
        (from, to)
    }
}

impl fmt::Display for ColorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.entry().0)
    }
}

impl FromStr for ColorCode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let plain = |name: &str| name.to_lowercase().replace('_', "");
        let wanted = plain(name.trim());
        let wanted = wanted.strip_prefix("color").unwrap_or(&wanted);
        let distance = |code: &Self| strsim::damerau_levenshtein(wanted, &plain(code.entry().0));
        let mut codes = Self::ALL.to_vec();
        codes.sort_by_cached_key(distance);
        if distance(&codes[0]) == 0 {
            return Ok(codes[0]);
        }
        let nearest: Vec<_> = codes[..3].iter().map(Self::to_string).collect();
        Err(Error::UnknownName {
            what: "colour code",
            name: name.into(),
            nearest: nearest.join(", "),
        })
    }
}
