//! What a frame's channels mean, from its file through every stage to the output.

use anyhow::Result;
use radixel::{ColorCode, Convert, CvtColor, Depth, Desc};
use radixel_codegen::cvt_color::Space;

use crate::frame::{Frame, with_values};

/// The default is an array's, whose channels are all alike.
#[derive(Clone, Copy, Default)]
pub(crate) struct Channels {
    /// What the colours are and how they are stored, where that is known.
    pub(crate) space: Option<Space>,
    pub(crate) alpha: Alpha,
    /// The alpha of an opaque pixel. A picture that only changes its depth keeps its own.
    pub(crate) opaque: f64,
    /// Whether the two are the parts of a complex number.
    pub(crate) is_complex: bool,
    /// Whether a colour conversion has made them.
    pub(crate) is_converted: bool,
    /// Whether a picture is to be written with red and blue exchanged.
    pub(crate) swaps_picture: bool,
}

/// What the last channel is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Alpha {
    /// A channel like the others.
    #[default]
    None,
    /// It holds anything, and stands for opaque.
    Padding,
    /// Alpha that is known to be opaque in every pixel.
    Opaque,
    Straight,
    /// Alpha that the colours have been multiplied by.
    Premultiplied,
}

/// The alpha of an opaque pixel, as picture files have it.
pub(crate) fn full_alpha(depth: Depth) -> f64 {
    match depth {
        Depth::U8 => u8::MAX.into(),
        Depth::U16 => u16::MAX.into(),
        _ if depth.is_float() => 1.0,
        _ => 2_f64.powi(8 * depth.bytes() as i32 - 1) - 1.0,
    }
}

/// `colour` for each channel of `image` but the last, and `alpha` for that.
pub(crate) fn per_channel(image: Desc, colour: f64, alpha: f64) -> Vec<f64> {
    [vec![colour; image.channels - 1], vec![alpha]].concat()
}

/// Exchanges red and blue.
pub(crate) fn swap(image: Desc) -> CvtColor {
    CvtColor::new(ColorCode::Rgb2Bgr).channels(image.channels)
}

impl Channels {
    /// Grey or RGB, and perhaps alpha.
    pub(crate) fn of_picture(desc: Desc) -> Self {
        Self {
            space: Some(if desc.channels < 3 { Space::Gray } else { Space::Rgb }),
            alpha: if desc.channels.is_multiple_of(2) { Alpha::Straight } else { Alpha::None },
            opaque: full_alpha(desc.depth),
            ..Self::default()
        }
    }

    /// An array's, which may be complex.
    pub(crate) fn of_array(is_complex: bool) -> Self {
        Self { is_complex, ..Self::default() }
    }

    pub(crate) fn is_blue_first(self) -> bool {
        self.space.is_some_and(|space| space.storage().blue_first)
    }

    /// Whether two bytes hold three colours.
    pub(crate) fn is_packed(self) -> bool {
        self.space.is_some_and(|space| space.storage().green_bits > 0)
    }
}

impl Frame {
    /// Files hold complex numbers only in f32 and f64.
    pub(crate) fn is_complex(&self) -> bool {
        self.channels.is_complex && matches!(self.desc.depth, Depth::F32 | Depth::F64)
    }

    /// Notes an alpha that is opaque throughout, which spares the stages from weighing by it.
    pub(crate) fn noting_opacity(mut self) -> Self {
        let (bytes, channels) = (self.values.bytes(), self.desc.channels);
        let is_opaque = self.channels.alpha == Alpha::Straight
            && match self.desc.depth {
                Depth::U8 => all_end_in(bytes, channels, u8::MAX),
                Depth::U16 => all_end_in(bytemuck::cast_slice(bytes), channels, u16::MAX),
                Depth::F32 => all_end_in(bytemuck::cast_slice(bytes), channels, 1_f32),
                _ => false,
            };
        if is_opaque {
            self.channels.alpha = Alpha::Opaque;
        }
        self
    }

    /// As picture files have it: red first, and alpha over its depth's range.
    pub(crate) fn into_picture(mut self) -> Result<Self> {
        let own = self.channels;
        if own.is_packed() && !own.is_converted {
            let is_565 = own.space == Some(Space::Bgr565);
            return self.apply(if is_565 { ColorCode::Bgr5652Rgb } else { ColorCode::Bgr5552Rgb });
        }
        if self.desc.channels >= 3 && own.is_blue_first() != own.swaps_picture {
            self.exchange_red_and_blue();
        }
        let full = full_alpha(self.desc.depth);
        if own.alpha != Alpha::None && !own.is_packed() && own.opaque != full {
            let scale = per_channel(self.desc, 1.0, full / own.opaque);
            self =
                Self { channels: own, ..self.apply(Convert::to(self.desc.depth).scale(&scale))? };
        }
        Ok(self)
    }

    /// At any depth, where `cvt_color` takes only some.
    pub(crate) fn exchange_red_and_blue(&mut self) {
        let channels = self.desc.channels;
        with_values!(&mut self.values, values => values.chunks_exact_mut(channels).for_each(|pixel| pixel.swap(0, 2)));
    }
}

fn all_end_in<T: PartialEq>(values: &[T], channels: usize, last: T) -> bool {
    values.chunks_exact(channels).all(|pixel| pixel[channels - 1] == last)
}
