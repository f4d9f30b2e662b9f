//! Subsampled YUV: where its samples lie, and their fixed-point arithmetic.

use radixel_graph::kernel::{Plane, Rows, Sample};
use radixel_plan::{Depth, Desc};
use serde::Serialize;

use super::standard::Standard;
use super::{ColorMatrix, ColorRange, Space};

/// All that OpenCV has, with constants of its own.
const OPENCV: Standard = Standard { matrix: ColorMatrix::Bt601, range: ColorRange::Limited };
/// P010 keeps ten bits at the top of sixteen.
const P010_PADDING: u32 = 6;

/// Each colour is `gain · (max(Y, floor) − black) + row · (U − middle, V − middle)`, rounded and
/// shifted down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Decoder {
    /// Unused bits below each sample.
    pub padding: u32,
    pub floor: i32,
    pub black: i32,
    pub middle: i32,
    pub gain: i32,
    pub rows: [[i32; 2]; 3],
    pub shift: u32,
}

/// Each sample is its row times the colours, rounded and shifted down, plus `black` or `middle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Encoder {
    /// Unused bits below each sample.
    pub padding: u32,
    pub black: i32,
    pub middle: i32,
    pub rows: [[i32; 3]; 3],
    pub shift: u32,
    /// Whether chroma is of the sum of a pair of pixels, and not of the left one.
    pub sums_pairs: bool,
}

fn padding(depth: Depth) -> u32 {
    if depth == Depth::U16 { P010_PADDING } else { 0 }
}

fn fixed(weight: f64, shift: u32) -> i32 {
    (weight * f64::from(1 << shift)).round() as i32
}

impl Decoder {
    pub(super) fn new(standard: Standard, depth: Depth) -> Self {
        let padding = padding(depth);
        let levels = standard.integer_levels(8 * depth.bytes() as u32 - padding);
        let (black, middle) = (levels.black as i32, levels.middle as i32);
        if (standard, depth) == (OPENCV, Depth::U8) {
            let rows = [[0, 1673527], [-409993, -852492], [2116026, 0]];
            return Self { padding, floor: black, black, middle, gain: 1220542, rows, shift: 20 };
        }
        // As many bits as keep the sums inside an i32.
        let shift = if depth == Depth::U16 { 13 } else { 20 };
        let rows = standard.decoding(levels, standard.levels(depth).full);
        let rows = rows.map(|row| row.map(|weight| fixed(weight, shift)));
        let (gain, rows) = (rows[0][0], rows.map(|[_, u, v]| [u, v]));
        Self { padding, floor: 0, black, middle, gain, rows, shift }
    }
}

impl Encoder {
    pub(super) fn new(standard: Standard, depth: Depth, space: Space) -> Self {
        let (padding, sums_pairs) = (padding(depth), !space.is_420());
        let levels = standard.integer_levels(8 * depth.bytes() as u32 - padding);
        let (rows, shift) = match (standard, depth, sums_pairs) {
            (OPENCV, Depth::U8, true) => {
                ([[4211, 8258, 1606], [-1212, -2384, 3596], [3596, -3015, -582]], 14)
            }
            (OPENCV, Depth::U8, false) => {
                let y = [269484, 528482, 102760];
                ([y, [-155188, -305135, 460324], [460324, -385875, -74448]], 20)
            }
            _ => {
                let [y, u, v] = standard.encoding(levels, standard.levels(depth).full);
                let chroma_shift = 20 - u32::from(sums_pairs);
                let rows = [(y, 20), (u, chroma_shift), (v, chroma_shift)];
                (rows.map(|(row, shift)| row.map(|weight| fixed(weight, shift))), 20)
            }
        };
        let (black, middle) = (levels.black as i32, levels.middle as i32);
        Self { padding, black, middle, rows, shift, sums_pairs }
    }
}

/// Where a subsampled space has Y, U and V.
pub(super) fn samples(space: Space) -> [Sample; 3] {
    let places = match space {
        Space::Nv12 => [(0, 0, 1), (1, 0, 2), (1, 1, 2)],
        Space::Nv21 => [(0, 0, 1), (1, 1, 2), (1, 0, 2)],
        Space::I420 => [(0, 0, 1), (1, 0, 1), (2, 0, 1)],
        Space::Yv12 => [(0, 0, 1), (2, 0, 1), (1, 0, 1)],
        Space::Uyvy => [(0, 1, 2), (0, 0, 4), (0, 2, 4)],
        Space::Yvyu => [(0, 0, 2), (0, 3, 4), (0, 1, 4)],
        _ => [(0, 0, 2), (0, 1, 4), (0, 3, 4)],
    };
    places.map(|(plane, first, step)| Sample { plane, first, step })
}

/// The planes of a subsampled space: an image each if `are_apart`, or else stacked in one.
pub(super) fn planes(space: Space, are_apart: bool) -> Vec<Plane> {
    let chroma = |image, channels, stacked| match are_apart {
        true => Plane { image, channels, is_half_width: true, rows: Rows::Halved },
        false => Plane { image: 0, channels, is_half_width: true, rows: stacked },
    };
    match space {
        Space::Nv12 | Space::Nv21 => vec![Plane::whole(1), chroma(1, 2, Rows::Below)],
        Space::I420 | Space::Yv12 => vec![
            Plane::whole(1),
            chroma(1, 1, Rows::InHalves { second: false }),
            chroma(2, 1, Rows::InHalves { second: true }),
        ],
        _ => vec![Plane::whole(2)],
    }
}

impl Space {
    /// A subsampled frame of `frame`'s size and depth, with an image for each plane.
    pub fn plane_images(self, frame: Desc) -> Vec<Desc> {
        let image = |plane: Plane| match plane.is_half_width {
            true => frame.with_size(frame.width.div_ceil(2), frame.height.div_ceil(2)),
            false => frame,
        };
        planes(self, true)
            .into_iter()
            .map(|plane| image(plane).with_channels(plane.channels))
            .collect()
    }
}
