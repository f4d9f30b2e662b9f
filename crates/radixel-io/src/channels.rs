//! What a frame's channels mean.

use radixel_plan::{Depth, Desc};

/// What a frame's channels mean. The default is an array's, whose channels are all alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Channels {
    /// What the colours are, and how they are stored.
    pub color: Color,
    /// What a channel after the colours is.
    pub alpha: Alpha,
    /// The value of white and of opaque, if that is not the depth's [`full_scale`]: 1023 for 10 bits in a u16.
    pub maximum: Option<u16>,
    /// Whether zero is white, and the largest value black.
    pub white_is_zero: bool,
}

/// What the colours are, and how they are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Color {
    /// The file does not say. A picture takes such channels as grey or RGB, and alpha.
    #[default]
    Unspecified,
    /// A real and an imaginary part.
    Complex,
    /// One channel.
    Gray,
    /// Red, green and blue.
    Rgb,
    /// Blue, green and red.
    Bgr,
    /// Two bytes that hold 5, 6 and 5 bits, with blue in the lowest.
    Bgr565,
    /// Two bytes that hold 5 bits of each colour, with blue in the lowest.
    Bgr555,
    /// Luma and both chroma values for every pixel, in OpenCV's order.
    YCrCb,
    /// 4:2:0: a plane of luma, and one of Cb and Cr in turn.
    Nv12,
    /// The same, with Cr first.
    Nv21,
    /// 4:2:0: planes of luma, Cb and Cr.
    I420,
    /// The same, with Cr first.
    Yv12,
    /// 4:2:2 in two channels: Y, Cb, Y, Cr.
    Yuy2,
    /// 4:2:2 in two channels: Cb, Y, Cr, Y.
    Uyvy,
    /// 4:2:2 in two channels: Y, Cr, Y, Cb.
    Yvyu,
}

/// What the last channel is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alpha {
    /// A colour or a band of data, and no alpha.
    #[default]
    None,
    /// It holds anything, and stands for opaque.
    Padding,
    /// Alpha that the colours are independent of.
    Straight,
    /// Alpha that the colours have been multiplied by.
    Premultiplied,
}

/// White, and the alpha of an opaque pixel: 1 for floats, and otherwise the largest value.
pub fn full_scale(depth: Depth) -> f64 {
    match depth {
        Depth::U8 => u8::MAX.into(),
        Depth::U16 => u16::MAX.into(),
        _ if depth.is_float() => 1.0,
        _ => 2_f64.powi(8 * depth.bytes() as i32 - 1) - 1.0,
    }
}

impl Channels {
    /// Over the depth's whole range, with black at zero.
    pub const fn new(color: Color, alpha: Alpha) -> Self {
        Self { color, alpha, maximum: None, white_is_zero: false }
    }

    /// Grey or RGB, and straight alpha if there is a channel more.
    pub fn of_picture(desc: Desc) -> Self {
        Self::new(
            if desc.channels < 3 { Color::Gray } else { Color::Rgb },
            if desc.channels.is_multiple_of(2) { Alpha::Straight } else { Alpha::None },
        )
    }
}

impl Color {
    /// Whether it has one or two planes of chroma, at half the width and half the height.
    pub fn is_420(self) -> bool {
        matches!(self, Self::Nv12 | Self::Nv21 | Self::I420 | Self::Yv12)
    }

    /// Whether pixels share their chroma.
    pub fn is_subsampled(self) -> bool {
        self.is_420() || matches!(self, Self::Yuy2 | Self::Uyvy | Self::Yvyu)
    }
}
