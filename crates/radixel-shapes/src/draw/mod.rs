//! Drawing on a slice. However far a shape reaches, it costs only its corners and what the canvas shows.

mod areas;
mod lines;
mod round;
mod strokes;
mod text;

use std::any::TypeId;
use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

pub use self::round::Ellipse;
pub use self::text::{Font, TextSize};
use crate::{Error, Point, check_size, height_of};

/// As in OpenCV, whose pixels follow from this precision.
const FRACTION_BITS: u8 = 16;
const ONE: i64 = 1 << FRACTION_BITS;

/// A position in pixels times [`ONE`].
type Fixed = [i64; 2];
type Pixel = [i64; 2];

fn nearest(fixed: i64) -> i64 {
    (fixed + ONE / 2) >> FRACTION_BITS
}

/// How a thin line steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineType {
    /// Only along rows and columns.
    FourConnected,
    /// Diagonally too.
    #[default]
    EightConnected,
    /// With soft edges on a canvas of `u8`, which are not OpenCV's to the level. On any other it is the default.
    Antialiased,
}

/// How a [`Pen`] draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// Of lines and outlines, in pixels.
    pub thickness: u16,
    /// Of lines, and of the edges of what is filled.
    pub line_type: LineType,
    /// The bits of each coordinate and radius that are a fraction, up to 16.
    pub shift: u8,
}

impl Default for Style {
    fn default() -> Self {
        Self { thickness: 1, line_type: LineType::default(), shift: 0 }
    }
}

/// Pixels to draw on, with their channels interleaved.
#[derive(Debug)]
pub struct Canvas<'a, T> {
    values: &'a mut [T],
    size: [usize; 2],
    channels: usize,
    stride: usize,
}

impl<'a, T: Pod> Canvas<'a, T> {
    /// With no gaps between its rows.
    pub fn new(values: &'a mut [T], width: usize, channels: usize) -> Result<Self, Error> {
        let height = height_of(values.len(), width, channels)?;
        Self::with_stride(values, [width, height], channels, width * channels)
    }

    /// Of a width and a height, with each row `stride` values after the one before.
    pub fn with_stride(
        values: &'a mut [T],
        size: [usize; 2],
        channels: usize,
        stride: usize,
    ) -> Result<Self, Error> {
        check_size(size)?;
        let [width, height] = size;
        let row = width.saturating_mul(channels);
        if row == 0
            || height == 0
            || stride < row
            || (height - 1).saturating_mul(stride).saturating_add(row) > values.len()
        {
            return Err(Error(format!(
                "{} values with a stride of {stride} are no canvas of {width}x{height} with {channels} channel(s)",
                values.len()
            )));
        }
        Ok(Self { values, size, channels, stride })
    }

    /// `color` has a value for each channel.
    pub fn pen<'p>(&'p mut self, color: &'p [T], mut style: Style) -> Result<Pen<'p>, Error> {
        if color.len() != self.channels {
            return Err(Error(format!(
                "a colour needs {} value(s), and not {}",
                self.channels,
                color.len()
            )));
        }
        if style.shift > FRACTION_BITS {
            return Err(Error(format!(
                "a shift is at most {FRACTION_BITS}, and not {}",
                style.shift
            )));
        }
        let blends = TypeId::of::<T>() == TypeId::of::<u8>();
        if !blends && style.line_type == LineType::Antialiased {
            style.line_type = LineType::EightConnected;
        }
        Ok(Pen {
            bytes: cast_slice_mut(self.values),
            size: self.size.map(|side| side as i64),
            stride: self.stride.saturating_mul(size_of::<T>()),
            ink: cast_slice(color),
            blends,
            style,
        })
    }
}

/// Draws on one [`Canvas`] in one colour, on the pixels that OpenCV would. What lies beyond the canvas is left out.
#[derive(Debug)]
pub struct Pen<'a> {
    bytes: &'a mut [u8],
    size: Pixel,
    stride: usize,
    ink: &'a [u8],
    blends: bool,
    style: Style,
}

impl Pen<'_> {
    fn fixed(&self, point: Point) -> Fixed {
        point.map(|own| i64::from(own) << (FRACTION_BITS - self.style.shift))
    }

    fn all_fixed(&self, points: &[Point]) -> Vec<Fixed> {
        points.iter().map(|&point| self.fixed(point)).collect()
    }

    fn is_antialiased(&self) -> bool {
        self.style.line_type == LineType::Antialiased
    }

    fn shows(&self, [x, y]: Pixel) -> bool {
        (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y)
    }

    fn shown_rows(&self, rows: Range<i64>) -> Range<i64> {
        rows.start.max(0)..rows.end.min(self.size[1])
    }

    /// Those of a row from `first` to `last` that the canvas has.
    fn span(&mut self, y: i64, first: i64, last: i64) -> &mut [u8] {
        let (first, end) = (first.max(0), self.size[0].min(last + 1));
        if first >= end || !self.shows([first, y]) {
            return &mut [];
        }
        let size = self.ink.len();
        &mut self.bytes[y as usize * self.stride..][first as usize * size..end as usize * size]
    }

    fn paint_span(&mut self, y: i64, first: i64, last: i64) {
        let ink = self.ink;
        match (ink, self.span(y, first, last)) {
            (&[value], span) => span.fill(value),
            (&[a, b, c], span) => span.as_chunks_mut().0.fill([a, b, c]),
            (&[a, b, c, d], span) => span.as_chunks_mut().0.fill([a, b, c, d]),
            (_, span) => {
                span.chunks_exact_mut(ink.len()).for_each(|pixel| pixel.copy_from_slice(ink))
            }
        }
    }

    #[inline]
    fn paint(&mut self, [x, y]: Pixel) {
        if self.shows([x, y]) {
            let start = y as usize * self.stride + x as usize * self.ink.len();
            match self.ink {
                &[value] => self.bytes[start] = value,
                &[a, b, c] => self.bytes[start..start + 3].copy_from_slice(&[a, b, c]),
                ink => self.bytes[start..start + ink.len()].copy_from_slice(ink),
            }
        }
    }

    /// `coverage` is from 0 to 1.
    fn blend(&mut self, [x, y]: Pixel, coverage: f32) {
        let (ink, coverage) = (self.ink, if self.blends { coverage } else { coverage.round() });
        for (value, &ink) in self.span(y, x, x).iter_mut().zip(ink) {
            *value =
                (f32::from(*value) + (f32::from(ink) - f32::from(*value)) * coverage + 0.5) as u8;
        }
    }
}
