//! The constants of Lab, Luv and Oklab.

use serde::Serialize;

use super::formula::{RGB_TO_XYZ, XYZ_TO_RGB};
use super::{Formula, Space};

type Matrix = [[f32; 3]; 3];

const WHITE: [f32; 3] = [0.950456, 1.0, 1.088754];
/// 13 times the white point's u′ and v′. Luv in bytes depends on their last bits.
pub(crate) const LUV_WHITE: [f32; 2] = [2.571_912_3, 6.088_448_5];

// Björn Ottosson's matrices, by way of the cone responses L, M and S.
pub(crate) const RGB_TO_LMS: Matrix = [
    [0.412_221_46, 0.536_332_55, 0.051_445_995],
    [0.211_903_5, 0.680_699_5, 0.107_396_96],
    [0.088_302_46, 0.281_718_85, 0.629_978_7],
];
pub(crate) const ROOTS_TO_OKLAB: Matrix = [
    [0.210_454_26, 0.793_617_8, -0.004_072_047],
    [1.977_998_5, -2.428_592_2, 0.450_593_7],
    [0.025_904_037, 0.782_771_77, -0.808_675_77],
];
const OKLAB_TO_ROOTS: Matrix = [
    [1.0, 0.396_337_78, 0.215_803_76],
    [1.0, -0.105_561_346, -0.063_854_17],
    [1.0, -0.089_484_18, -1.291_485_5],
];
const LMS_TO_RGB: Matrix = [
    [4.076_741_7, -3.307_711_6, 0.230_969_94],
    [-1.268_438, 2.609_757_4, -0.341_319_38],
    [-0.004_196_086_4, -0.703_418_6, 1.707_614_7],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PerceptualSpace {
    Lab,
    Luv,
    Oklab,
}

/// One direction of a conversion in floats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Perceptual {
    pub space: PerceptualSpace,
    pub is_srgb: bool,
    /// Between linear RGB and what gets its cube root taken.
    pub light: Matrix,
    /// Between those roots and Oklab.
    pub roots: Matrix,
    /// A stored value is the true one times `scale`, plus `shift`.
    pub scale: [f32; 3],
    pub shift: [f32; 3],
}

impl Perceptual {
    pub(super) fn towards(space: Space, rgb: Space, float: bool) -> Formula {
        let light = match space {
            Space::Lab => std::array::from_fn(|i| RGB_TO_XYZ[i].map(|weight| weight / WHITE[i])),
            Space::Luv => RGB_TO_XYZ,
            _ => RGB_TO_LMS,
        };
        let this = Self::new(space, rgb, float, light, ROOTS_TO_OKLAB);
        match (space, float) {
            (Space::Lab, false) => {
                Formula::BytesToLab { rows: fixed(light), is_srgb: this.is_srgb }
            }
            (Space::Luv, false) if this.is_srgb => bytes_to_luv(),
            _ => Formula::ToPerceptual(this),
        }
    }

    pub(super) fn away_from(space: Space, rgb: Space, float: bool) -> Formula {
        let light = match space {
            Space::Lab => XYZ_TO_RGB.map(|row| std::array::from_fn(|i| row[i] * WHITE[i])),
            Space::Luv => XYZ_TO_RGB,
            _ => LMS_TO_RGB,
        };
        let this = Self::new(space, rgb, float, light, OKLAB_TO_ROOTS);
        let (rows, is_srgb) = (fixed(light), this.is_srgb);
        match (space, float) {
            (Space::Lab, false) => Formula::BytesFromLab { rows, is_srgb },
            (Space::Luv, false) => Formula::BytesFromLuv { rows, is_srgb },
            _ => Formula::FromPerceptual(this),
        }
    }

    fn new(space: Space, rgb: Space, float: bool, light: Matrix, roots: Matrix) -> Self {
        let (space, least, span) = match space {
            Space::Lab => (PerceptualSpace::Lab, [0.0, -128.0, -128.0], [100.0, 255.0, 255.0]),
            Space::Luv => (PerceptualSpace::Luv, LUV_LEAST, LUV_SPAN),
            _ => (PerceptualSpace::Oklab, [0.0, -128.0 / 255.0, -128.0 / 255.0], [1.0; 3]),
        };
        let scale = span.map(|span| if float { 1.0 } else { 255.0 / span });
        let shift = std::array::from_fn(|i| if float { 0.0 } else { -least[i] * scale[i] });
        Self {
            space,
            is_srgb: !matches!(rgb, Space::LBgr | Space::LRgb),
            light,
            roots,
            scale,
            shift,
        }
    }
}

/// What bytes of Luv cover.
const LUV_LEAST: [f32; 3] = [0.0, -134.0, -140.0];
const LUV_SPAN: [f32; 3] = [100.0, 354.0, 262.0];

fn bytes_to_luv() -> Formula {
    let [x, y, z] = RGB_TO_XYZ;
    let total = std::array::from_fn(|i| x[i] + 15.0 * y[i] + 3.0 * z[i]);
    let parts = [[0.0, 1.0], [-LUV_WHITE[0], 52.0], [-LUV_WHITE[1], 117.0]];
    let to_bytes = std::array::from_fn(|i| {
        // OpenCV scales to 256, rounds to 64ths and then truncates.
        let (scale, truncation) = (256.0 / LUV_SPAN[i], 1.0 / 128.0 - 0.5);
        [scale * parts[i][0], scale * parts[i][1], truncation - scale * LUV_LEAST[i]]
    });
    Formula::BytesToLuv { rows: [x, y, total], to_bytes }
}

fn fixed(matrix: Matrix) -> [[i32; 3]; 3] {
    matrix.map(|row| row.map(|weight| (weight * 4096.0).round() as i32))
}
