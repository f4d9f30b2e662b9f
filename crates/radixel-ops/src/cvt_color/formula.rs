//! The arithmetic between two colour spaces, with OpenCV's constants.

use radixel_plan::Depth;
use serde::Serialize;

use super::perceptual::Perceptual;
use super::standard::Standard;
use super::{Space, tables};

/// What becomes of three channels and alpha. Colours are in the order red, green, blue.
///
/// For integer depths, weights are whole numbers: the sum is rounded, and shifted down by 15 bits
/// for grey, 12 for a matrix and 14 for luma and chroma.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Formula {
    Unchanged,
    ToGrey {
        weights: [f32; 3],
    },
    ByMatrix {
        rows: [[f32; 3]; 3],
    },
    /// Each chroma is a gain times the difference between one of the colours and luma.
    ToLumaChroma {
        weights: [f32; 3],
        colours: [usize; 2],
        gains: [f32; 2],
    },
    /// Each colour is luma plus its row times the two chromas.
    FromLumaChroma {
        rows: [[f32; 2]; 3],
    },
    /// Each row is three weights and a constant, applied in f32 at every depth.
    Affine {
        rows: [[f32; 4]; 3],
    },
    Premultiply,
    Unpremultiply,
    /// `turn` is the hue of a full circle.
    ToHsv {
        turn: i32,
    },
    FromHsv {
        turn: i32,
    },
    ToHls {
        turn: i32,
    },
    FromHls {
        turn: i32,
    },
    ToPerceptual(Perceptual),
    FromPerceptual(Perceptual),
    /// These four read a table.
    BytesToLab {
        rows: [[i32; 3]; 3],
        is_srgb: bool,
    },
    BytesFromLab {
        rows: [[i32; 3]; 3],
        is_srgb: bool,
    },
    BytesToLuv {
        /// From light to X, Y and the total that u′ and v′ are shares of.
        rows: [[f32; 3]; 3],
        /// For each byte: the weight of L, that of L, L X / total or L Y / total, and a constant.
        to_bytes: [[f32; 3]; 3],
    },
    BytesFromLuv {
        rows: [[i32; 3]; 3],
        is_srgb: bool,
    },
}

const LUMA: [f32; 3] = [0.299, 0.587, 0.114];
pub(super) const RGB_TO_XYZ: [[f32; 3]; 3] = [
    [0.412453, 0.357580, 0.180423],
    [0.212671, 0.715160, 0.072169],
    [0.019334, 0.119193, 0.950227],
];
pub(super) const XYZ_TO_RGB: [[f32; 3]; 3] = [
    [3.240479, -1.53715, -0.498535],
    [-0.969256, 1.875991, 0.041556],
    [0.055648, -0.204043, 1.057311],
];

impl Formula {
    /// OpenCV's formula.
    pub(super) fn new(from: Space, to: Space, depth: Depth) -> Self {
        let float = depth.is_float();
        let fixed = |bits: u32| {
            move |weight: f32| if float { weight } else { (weight * (1 << bits) as f32).round() }
        };
        let matrix =
            |rows: [[f32; 3]; 3]| Self::ByMatrix { rows: rows.map(|row| row.map(fixed(12))) };
        let to_chroma = |colours, gains: [f32; 2]| Self::ToLumaChroma {
            weights: LUMA.map(fixed(14)),
            colours,
            gains: gains.map(fixed(14)),
        };
        let from_chroma =
            |rows: [[f32; 2]; 3]| Self::FromLumaChroma { rows: rows.map(|row| row.map(fixed(14))) };
        // OpenCV's full circle of bytes is 256 one way and 255 the other.
        let turn = |bytes| if float { 360 } else { bytes };
        match (from, to) {
            // Blue is rounded down, so that the weights sum to one.
            (_, Space::Gray) => {
                Self::ToGrey { weights: if float { LUMA } else { [9798.0, 19235.0, 3735.0] } }
            }
            (_, Space::Xyz) => matrix(RGB_TO_XYZ),
            (Space::Xyz, _) => matrix(XYZ_TO_RGB),
            (_, Space::YCrCb) => to_chroma([0, 2], [0.713, 0.564]),
            (Space::YCrCb, _) => from_chroma([[1.403, 0.0], [-0.714, -0.344], [0.0, 1.773]]),
            (_, Space::Yuv) => to_chroma([2, 0], [0.492, 0.877]),
            (Space::Yuv, _) => from_chroma([[0.0, 1.140], [-0.395, -0.581], [2.032, 0.0]]),
            (_, Space::MRgba) => Self::Premultiply,
            (Space::MRgba, _) => Self::Unpremultiply,
            (_, Space::Hsv) => Self::ToHsv { turn: turn(180) },
            (_, Space::HsvFull) => Self::ToHsv { turn: turn(256) },
            (Space::Hsv, _) => Self::FromHsv { turn: turn(180) },
            (Space::HsvFull, _) => Self::FromHsv { turn: turn(255) },
            (_, Space::Hls) => Self::ToHls { turn: turn(180) },
            (_, Space::HlsFull) => Self::ToHls { turn: turn(256) },
            (Space::Hls, _) => Self::FromHls { turn: turn(180) },
            (Space::HlsFull, _) => Self::FromHls { turn: turn(255) },
            (_, Space::Lab | Space::Luv | Space::Oklab) => Perceptual::towards(to, from, float),
            (Space::Lab | Space::Luv | Space::Oklab, _) => Perceptual::away_from(from, to, float),
            _ => Self::Unchanged,
        }
    }

    /// A standard's formula, to grey or YCrCb or from YCrCb.
    pub(super) fn by_standard(from: Space, standard: Standard, depth: Depth) -> Self {
        let levels = standard.levels(depth);
        let [black, middle] = [levels.black, levels.middle];
        let rows = if from == Space::YCrCb {
            let row = |[y, u, v]: [f64; 3]| [y, v, u, -(y * black + (u + v) * middle)];
            standard.decoding(levels, levels.full).map(row)
        } else {
            let [y, u, v] = standard.encoding(levels, levels.full);
            [(y, black), (v, middle), (u, middle)].map(|([r, g, b], zero)| [r, g, b, zero])
        };
        Self::Affine { rows: rows.map(|row| row.map(|weight| weight as f32)) }
    }

    /// What the formula looks up, if anything.
    pub(crate) fn table(self) -> Option<&'static [u16]> {
        match self {
            Self::BytesToLab { is_srgb, .. } => Some(tables::to_lab(is_srgb)),
            Self::BytesToLuv { .. } => Some(tables::to_luv()),
            Self::BytesFromLab { is_srgb, .. } | Self::BytesFromLuv { is_srgb, .. } => {
                Some(tables::from_lightness(is_srgb))
            }
            _ => None,
        }
    }
}
