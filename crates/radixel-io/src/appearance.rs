//! Changing how a picture's values are stored, and keeping how it looks.

use half::f16;

use crate::{Alpha, Color, Frame, Values, full_scale, with_values};

/// A value of any depth, seen as a float.
trait Level: Copy {
    fn get(self) -> f64;
    /// Rounded and saturated.
    fn nearest(level: f64) -> Self;
}

macro_rules! impl_level {
    ($($element:ty: $half:expr),+) => {$(
        impl Level for $element {
            fn get(self) -> f64 {
                self as f64
            }

            fn nearest(level: f64) -> Self {
                (level + f64::copysign($half, level)) as Self
            }
        }
    )+};
}
impl_level!(u8: 0.5, i8: 0.5, u16: 0.5, i16: 0.5, i32: 0.5, i64: 0.5, f32: 0.0, f64: 0.0);

impl Level for f16 {
    fn get(self) -> f64 {
        self.to_f64()
    }

    fn nearest(level: f64) -> Self {
        Self::from_f64(level)
    }
}

impl Frame {
    /// Stores it as most programs expect a picture: red first, black at zero, white at the depth's
    /// [`full_scale`], and alpha straight. Video and packed colours are left as they are.
    pub fn standardize(&mut self) {
        self.stretch_to_full_scale();
        self.put_red_first();
        self.fill_padding();
        self.unpremultiply();
        self.make_black_zero();
    }

    /// Scales the values so that [`Channels::maximum`](crate::Channels::maximum) becomes the depth's largest.
    pub fn stretch_to_full_scale(&mut self) {
        if self.is_picture() && self.header.channels.maximum.is_some() {
            let gain = full_scale(self.values.depth()) / self.white();
            self.map(|level, _| level * gain, |alpha| alpha * gain);
            self.header.channels.maximum = None;
        }
    }

    /// For a format that has no maximum: the colours keep their values, and alpha its opacity.
    pub(crate) fn forget_maximum(&mut self) {
        let gain = full_scale(self.values.depth()) / self.white();
        if self.header.channels.maximum.take().is_some() && self.has_alpha() {
            self.map(|level, _| level, |alpha| alpha * gain);
        }
    }

    pub(crate) fn drop_opaque_alpha(&mut self) {
        let (channels, opaque) = (self.header.desc.channels, self.white());
        let is_opaque = self.has_alpha()
            && self.is_picture()
            && with_values!(&self.values, values => {
                values.chunks_exact(channels).all(|pixel| pixel[channels - 1].get() == opaque)
            });
        if is_opaque {
            with_values!(&mut self.values, values => {
                *values = values.chunks_exact(channels).flat_map(|pixel| &pixel[..channels - 1]).copied().collect()
            });
            (self.header.desc, self.header.channels.alpha) =
                (self.header.desc.with_channels(channels - 1), Alpha::None);
        }
    }

    pub(crate) fn exceeds_maximum(&self) -> bool {
        let maximum = self.white();
        self.header.channels.maximum.is_some()
            && with_values!(&self.values, values => values.iter().any(|value| value.get() > maximum))
    }

    pub(crate) fn clamp_to_maximum(&mut self) {
        let maximum = self.white();
        self.map(|level, _| level.min(maximum), |alpha| alpha.min(maximum));
    }

    pub(crate) fn put_red_first(&mut self) {
        let channels = self.header.desc.channels;
        if self.header.channels.color == Color::Bgr && channels >= 3 {
            with_values!(&mut self.values, values => {
                values.chunks_exact_mut(channels).for_each(|pixel| pixel.swap(0, 2))
            });
            self.header.channels.color = Color::Rgb;
        }
    }

    pub(crate) fn fill_padding(&mut self) {
        if self.is_picture() && self.header.channels.alpha == Alpha::Padding {
            let opaque = self.white();
            self.map(|level, _| level, |_| opaque);
            self.header.channels.alpha = Alpha::Straight;
        }
    }

    pub(crate) fn unpremultiply(&mut self) {
        if self.header.channels.alpha == Alpha::Premultiplied {
            let opaque = self.white();
            self.map(
                |level, alpha| if alpha > 0.0 { level * opaque / alpha } else { 0.0 },
                |alpha| alpha,
            );
            self.header.channels.alpha = Alpha::Straight;
        }
    }

    pub(crate) fn make_black_zero(&mut self) {
        if std::mem::take(&mut self.header.channels.white_is_zero) {
            // Signed integers run from their least value to their largest.
            let is_signed = matches!(
                self.values,
                Values::I8(_) | Values::I16(_) | Values::I32(_) | Values::I64(_)
            );
            let sum = if is_signed { -1.0 } else { self.white() };
            self.map(|level, _| sum - level, |alpha| alpha);
        }
    }

    /// Whether each pixel has a value for each of its colours, and they are grey or RGB.
    pub(crate) fn is_picture(&self) -> bool {
        matches!(
            self.header.channels.color,
            Color::Unspecified | Color::Gray | Color::Rgb | Color::Bgr
        )
    }

    pub(crate) fn white(&self) -> f64 {
        self.header.channels.maximum.map_or(full_scale(self.values.depth()), f64::from)
    }

    /// Shows `visit` each value and its index.
    pub(crate) fn for_each_level(&self, mut visit: impl FnMut(usize, f64)) {
        with_values!(&self.values, values => {
            values.iter().enumerate().for_each(|(index, value)| visit(index, value.get()))
        });
    }

    pub(crate) fn has_alpha(&self) -> bool {
        self.header.channels.alpha != Alpha::None && self.header.desc.channels.is_multiple_of(2)
    }

    /// Changes each colour, which is given its pixel's alpha too, and each alpha.
    fn map(&mut self, colour: impl Fn(f64, f64) -> f64, alpha: impl Fn(f64) -> f64) {
        let (channels, opaque) = (self.header.desc.channels, self.white());
        let colours = channels - usize::from(self.has_alpha());
        with_values!(&mut self.values, values => for pixel in values.chunks_exact_mut(channels) {
            let (colours, rest) = pixel.split_at_mut(colours);
            let opacity = rest.first().map_or(opaque, |value| value.get());
            colours.iter_mut().for_each(|value| *value = Level::nearest(colour(value.get(), opacity)));
            rest.iter_mut().for_each(|value| *value = Level::nearest(alpha(opacity)));
        });
    }
}
