//! Luma and chroma as ITU-R BT.601, BT.709 and BT.2020 define them.

use radixel_plan::Depth;

/// The weights of red, green and blue in luma.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorMatrix {
    /// Standard-definition video and JPEG, and all that OpenCV has.
    Bt601,
    /// High-definition video.
    Bt709,
    /// Ultra-high-definition video, with non-constant luminance.
    Bt2020,
}

/// The values that luma and chroma take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorRange {
    /// In bytes, luma runs from 16 to 235 and chroma from 16 to 240.
    Limited,
    /// Both take every value.
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Standard {
    pub(super) matrix: ColorMatrix,
    pub(super) range: ColorRange,
}

/// Stored values.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    pub(super) full: f64,
    pub(super) black: f64,
    /// Zero chroma.
    pub(super) middle: f64,
    luma_span: f64,
    chroma_span: f64,
}

impl Standard {
    /// Floats have the levels of bytes over 255, but for zero chroma, which is a half.
    pub(super) fn levels(self, depth: Depth) -> Levels {
        match depth.is_float() {
            true => self.scaled_levels(1.0, 1.0 / 255.0, 0.5),
            false => self.integer_levels(8 * depth.bytes() as u32),
        }
    }

    pub(super) fn integer_levels(self, bits: u32) -> Levels {
        let count = f64::from(1 << bits);
        self.scaled_levels(count - 1.0, count / 256.0, count / 2.0)
    }

    /// `step` is what one level of a byte becomes.
    fn scaled_levels(self, full: f64, step: f64, middle: f64) -> Levels {
        let [black, luma_span, chroma_span] = match self.range {
            ColorRange::Limited => [16.0, 219.0, 224.0].map(|levels| levels * step),
            ColorRange::Full => [0.0, full, full],
        };
        Levels { full, black, middle, luma_span, chroma_span }
    }

    fn weights(self) -> [f64; 3] {
        let (red, blue) = match self.matrix {
            ColorMatrix::Bt601 => (0.299, 0.114),
            ColorMatrix::Bt709 => (0.2126, 0.0722),
            ColorMatrix::Bt2020 => (0.2627, 0.0593),
        };
        [red, 1.0 - red - blue, blue]
    }

    /// Rows that give Y, U and V, less their zeros, from colours that reach `white`.
    pub(super) fn encoding(self, levels: Levels, white: f64) -> [[f64; 3]; 3] {
        let [red, green, blue] = self.weights();
        let scaled = |row: [f64; 3], span: f64| row.map(|weight| weight * span / white);
        [
            scaled([red, green, blue], levels.luma_span),
            scaled([-red, -green, 1.0 - blue], levels.chroma_span / (2.0 - 2.0 * blue)),
            scaled([1.0 - red, -green, -blue], levels.chroma_span / (2.0 - 2.0 * red)),
        ]
    }

    /// The inverse of [`Self::encoding`].
    pub(super) fn decoding(self, levels: Levels, white: f64) -> [[f64; 3]; 3] {
        let [red, green, blue] = self.weights();
        let y = white / levels.luma_span;
        let [u, v] = [blue, red].map(|weight| (2.0 - 2.0 * weight) * white / levels.chroma_span);
        [[y, 0.0, v], [y, -u * blue / green, -v * red / green], [y, u, 0.0]]
    }
}
