//! What a file says about its frames, beside their values.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::{ColorProfile, Stack};

/// What a file says about a frame. A [`Writer`](crate::Writer) keeps as much of it as its format holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Metadata {
    /// `None` means sRGB.
    pub color_profile: Option<ColorProfile>,
    /// How large a pixel is.
    pub resolution: Option<Resolution>,
    /// How the frames of a microscope's stack are ordered and spaced.
    pub stack: Option<Arc<Stack>>,
    /// Of a video, or of this frame of an animation.
    pub frame_rate: Option<FrameRate>,
    /// How a Y4M file stores its frames.
    pub video: Option<Video>,
    /// The names of other metadata in the file that says what its values mean, and that no output keeps.
    pub unread: Vec<&'static str>,
}

/// Pixels for each unit of length.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolution {
    /// Along a row.
    pub x: f64,
    /// Down a column.
    pub y: f64,
    /// Such as `inch`, `cm` or `µm`, as the file spells it. Without one, only the ratio of `x` to `y` counts.
    pub unit: Option<String>,
}

impl Resolution {
    /// `None` for values that say nothing, as many files have them: zero, or 1 by 1 without a unit.
    pub fn new(x: f64, y: f64, unit: Option<&str>) -> Option<Self> {
        let is_sound = [x, y].iter().all(|value| value.is_normal() && *value > 0.0);
        (is_sound && (x, y, unit) != (1.0, 1.0, None)).then(|| Self {
            x,
            y,
            unit: unit.map(Into::into),
        })
    }

    /// `x` and `y` in another unit, if both units are known lengths.
    pub fn per(&self, unit: &str) -> Option<[f64; 2]> {
        let factor = metres_in(unit)? / metres_in(self.unit.as_deref()?)?;
        Some([self.x * factor, self.y * factor])
    }

    /// A pixel's width and height, as small whole numbers.
    pub(crate) fn pixel_aspect(&self) -> [u32; 2] {
        nearest_fraction(self.y / self.x, u16::MAX.into())
    }
}

pub(crate) fn metres_in(unit: &str) -> Option<f64> {
    Some(match unit.trim() {
        "km" => 1e3,
        "m" | "meter" | "metre" => 1.0,
        "in" | "inch" | "inches" => 0.0254,
        "cm" => 1e-2,
        "mm" => 1e-3,
        "\u{b5}m" | "\u{3bc}m" | "um" | "micron" | "microns" | "micrometer" => 1e-6,
        "nm" => 1e-9,
        "\u{c5}" | "\u{212b}" => 1e-10,
        "pm" => 1e-12,
        _ => return None,
    })
}

/// The numerator and denominator, neither above `limit`, by continued fractions.
pub(crate) fn nearest_fraction(value: f64, limit: u32) -> [u32; 2] {
    let limit = f64::from(limit);
    let value = value.clamp(limit.recip(), limit);
    let (mut earlier, mut best, mut rest) = ([1.0, 0.0], [value.floor(), 1.0], value.fract());
    while (best[0] / best[1] - value).abs() > 1e-14 * value {
        let term = rest.recip().floor();
        let next = [0, 1].map(|i| term * best[i] + earlier[i]);
        if !next.iter().all(|&part| part <= limit) {
            break;
        }
        (earlier, best, rest) = (best, next, rest.recip().fract());
    }
    best.map(|part| (part as u32).max(1))
}

/// So many frames in so many seconds. It parses from `25`, `29.97` or `30000/1001`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRate {
    frames: u32,
    seconds: u32,
}

impl FrameRate {
    /// `None` if either is zero.
    pub fn new(frames: u32, seconds: u32) -> Option<Self> {
        Self::per_second(f64::from(frames) / f64::from(seconds))
    }

    pub(crate) fn per_second(rate: f64) -> Option<Self> {
        (rate.is_normal() && rate > 0.0).then(|| {
            let [frames, seconds] = nearest_fraction(rate, i32::MAX.cast_unsigned());
            Self { frames, seconds }
        })
    }

    /// The frames and the seconds, in lowest terms.
    pub fn fraction(self) -> [u32; 2] {
        [self.frames, self.seconds]
    }
}

impl FromStr for FrameRate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (frames, seconds) = text.split_once(['/', ':']).unwrap_or((text, "1"));
        let number = |text: &str| text.trim().parse::<f64>().ok();
        let rate = || Self::per_second(number(frames)? / number(seconds)?);
        rate().ok_or("a rate looks like 25, 29.97 or 30000/1001")
    }
}

impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.frames, self.seconds)
    }
}

/// How a Y4M file stores its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Video {
    /// Of its chroma.
    pub sampling: Sampling,
    /// Whether black is 0 and white the largest value, and not 16 and 235 or their like.
    pub is_full_range: bool,
    /// For interlaced video, `t` or `b` for the field that comes first, `m` for mixed or `?`.
    pub interlacing: Option<char>,
}

/// Which pixels share their chroma, and where it is sited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// None do.
    #[default]
    C444,
    /// Two along a row.
    C422,
    /// Four along a row.
    C411,
    /// Two by two, with chroma at their centre.
    C420,
    /// Two by two, with chroma at their left.
    C420Mpeg2,
    /// Two by two, with chroma at their top left.
    C420PalDv,
}

impl Sampling {
    /// The columns and rows that share a value.
    pub fn block(self) -> (usize, usize) {
        match self {
            Self::C444 => (1, 1),
            Self::C422 => (2, 1),
            Self::C411 => (4, 1),
            Self::C420 | Self::C420Mpeg2 | Self::C420PalDv => (2, 2),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_come_back_in_lowest_terms() {
        for [above, below] in [[300, 1], [30000, 1001], [1, 3], [3_076_923, 1_000_000], [1, 65535]]
        {
            let value = f64::from(above) / f64::from(below);
            assert_eq!(nearest_fraction(value, u32::MAX), [above, below]);
        }
        assert_eq!(nearest_fraction(std::f64::consts::PI, 400), [355, 113]);
        assert_eq!(nearest_fraction(1e30, 9), [9, 1]);
        assert_eq!("29.97".parse::<FrameRate>().unwrap().fraction(), [2997, 100]);
        assert!(["0", "1/0", "-5", "fast"].iter().all(|text| text.parse::<FrameRate>().is_err()));
    }
}
