//! Colour spaces by their definitions, in f64. Colours run from 0 to 1.

use radixel::{ColorMatrix, ColorRange};

/// Three channels.
pub type Triple = [f64; 3];

const WHITE: Triple = [0.950456, 1.0, 1.088754];

fn mix(rows: [Triple; 3], v: Triple) -> Triple {
    rows.map(|row| row[0] * v[0] + row[1] * v[1] + row[2] * v[2])
}

/// Linear light from sRGB.
pub fn linear(rgb: Triple) -> Triple {
    rgb.map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
}

fn xyz(linear: Triple) -> Triple {
    let rows = [
        [0.412453, 0.357580, 0.180423],
        [0.212671, 0.715160, 0.072169],
        [0.019334, 0.119193, 0.950227],
    ];
    mix(rows, linear)
}

/// CIE L\*a\*b\* from linear light.
pub fn lab(linear: Triple) -> Triple {
    let f =
        |t: f64| if t > 216.0 / 24389.0 { t.cbrt() } else { (24389.0 / 27.0 * t + 16.0) / 116.0 };
    let [x, y, z] = [0, 1, 2].map(|i| f(xyz(linear)[i] / WHITE[i]));
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

/// CIE L\*u\*v\* from linear light.
pub fn luv(linear: Triple) -> Triple {
    let chromaticity = |[x, y, z]: Triple| {
        [4.0 * x, 9.0 * y].map(|part| part / (x + 15.0 * y + 3.0 * z).max(1e-30))
    };
    let (own, white, l) = (chromaticity(xyz(linear)), chromaticity(WHITE), lab(linear)[0]);
    [l, 13.0 * l * (own[0] - white[0]), 13.0 * l * (own[1] - white[1])]
}

/// Björn Ottosson's Oklab from linear light.
pub fn oklab(linear: Triple) -> Triple {
    let to_cones = [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ];
    let from_roots = [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ];
    mix(from_roots, mix(to_cones, linear).map(f64::cbrt))
}

/// Hue in degrees, saturation and value.
pub fn hsv(rgb @ [r, g, b]: Triple) -> Triple {
    let most = rgb.into_iter().fold(0.0, f64::max);
    let spread = most - rgb.into_iter().fold(1.0, f64::min);
    let sixths = match most {
        _ if spread == 0.0 => return [0.0, 0.0, most],
        _ if most == r => (g - b) / spread,
        _ if most == g => (b - r) / spread + 2.0,
        _ => (r - g) / spread + 4.0,
    };
    [60.0 * sixths.rem_euclid(6.0), spread / most, most]
}

/// Hue in degrees, lightness and saturation.
pub fn hls(rgb: Triple) -> Triple {
    let [hue, saturation, value] = hsv(rgb);
    let lightness = value * (1.0 - saturation / 2.0);
    [
        hue,
        lightness,
        if saturation == 0.0 { 0.0 } else { (value - lightness) / lightness.min(1.0 - lightness) },
    ]
}

/// Y′CbCr as an ITU-R recommendation quantises it, before rounding.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the recommendations' own terms")]
pub struct YCbCr {
    pub matrix: ColorMatrix,
    pub range: ColorRange,
    pub bits: i32,
}

impl YCbCr {
    /// Every matrix and range.
    pub fn all(bits: i32) -> impl Iterator<Item = Self> {
        let matrices = [ColorMatrix::Bt601, ColorMatrix::Bt709, ColorMatrix::Bt2020].into_iter();
        matrices.flat_map(move |matrix| {
            [ColorRange::Limited, ColorRange::Full].map(|range| Self { matrix, range, bits })
        })
    }

    fn red_and_blue(self) -> (f64, f64) {
        match self.matrix {
            ColorMatrix::Bt601 => (0.299, 0.114),
            ColorMatrix::Bt709 => (0.2126, 0.0722),
            _ => (0.2627, 0.0593),
        }
    }

    /// Each channel's span and zero.
    fn quantisers(self) -> [(f64, f64); 3] {
        let (step, count) = (2_f64.powi(self.bits - 8), 2_f64.powi(self.bits));
        match self.range {
            ColorRange::Limited => [(219.0, 16.0), (224.0, 128.0), (224.0, 128.0)]
                .map(|(span, zero)| (span * step, zero * step)),
            _ => [0.0, count / 2.0, count / 2.0].map(|zero| (count - 1.0, zero)),
        }
    }

    /// Y, Cb and Cr from colours.
    pub fn encode(self, [r, g, b]: Triple) -> Triple {
        let (kr, kb) = self.red_and_blue();
        let y = kr * r + (1.0 - kr - kb) * g + kb * b;
        let analogue = [y, (b - y) / (2.0 * (1.0 - kb)), (r - y) / (2.0 * (1.0 - kr))];
        [0, 1, 2].map(|i| analogue[i] * self.quantisers()[i].0 + self.quantisers()[i].1)
    }

    /// Colours from Y, Cb and Cr, which may lie outside 0 to 1.
    pub fn decode(self, levels: Triple) -> Triple {
        let (kr, kb) = self.red_and_blue();
        let [y, cb, cr] =
            [0, 1, 2].map(|i| (levels[i] - self.quantisers()[i].1) / self.quantisers()[i].0);
        let (r, b) = (y + 2.0 * (1.0 - kr) * cr, y + 2.0 * (1.0 - kb) * cb);
        [r, (y - kr * r - kb * b) / (1.0 - kr - kb), b]
    }
}
