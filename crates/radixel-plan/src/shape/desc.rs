//! What an image is, apart from where it lies.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Depth, Element, ShapeError};

/// The size, channels and depth of an image, or of a batch of like images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Desc {
    /// Pixels in a row.
    pub width: usize,
    /// Rows in a frame.
    pub height: usize,
    /// Interleaved values in a pixel, 1 to 4. A complex number is two.
    pub channels: usize,
    /// The type of each value.
    pub depth: Depth,
    /// Frames, which operations treat one by one.
    pub batch: usize,
}

impl Desc {
    /// The most pixels along an axis, and the most frames: kernels hold coordinates in an `int`.
    pub const MAX_EXTENT: usize = i32::MAX as usize;

    /// Describes one frame. Whatever takes the description checks it.
    pub const fn new(width: usize, height: usize, channels: usize, depth: Depth) -> Self {
        Self { width, height, channels, depth, batch: 1 }
    }

    /// The same description with `batch` frames.
    #[must_use]
    pub const fn with_batch(self, batch: usize) -> Self {
        Self { batch, ..self }
    }

    /// With its rows and its frames exchanged.
    #[must_use]
    #[doc(hidden)]
    pub const fn resliced(self) -> Self {
        Self { height: self.batch, batch: self.height, ..self }
    }

    /// The same description with another width and height.
    #[must_use]
    pub const fn with_size(self, width: usize, height: usize) -> Self {
        Self { width, height, ..self }
    }

    /// The same description with another number of channels.
    #[must_use]
    pub const fn with_channels(self, channels: usize) -> Self {
        Self { channels, ..self }
    }

    /// The same description with another depth.
    #[must_use]
    pub const fn with_depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    /// Checks that such an image can exist: not empty, 1 to 4 channels, and addressable.
    pub fn validate(self) -> Result<(), ShapeError> {
        let extents = [self.width, self.height, self.batch];
        if extents.contains(&0) {
            Err(ShapeError::Empty(self))
        } else if !(1..=4).contains(&self.channels) {
            Err(ShapeError::Channels(self.channels))
        } else if extents.iter().any(|&extent| extent > Self::MAX_EXTENT)
            || self.bytes() > isize::MAX as usize
        {
            Err(ShapeError::TooLarge(self))
        } else {
            Ok(())
        }
    }

    /// Bytes in one pixel. Like the other sizes it saturates, where `validate` would fail.
    pub const fn pixel_bytes(self) -> usize {
        self.channels.saturating_mul(self.depth.bytes())
    }

    /// Bytes in one row, without padding.
    pub const fn row_bytes(self) -> usize {
        self.width.saturating_mul(self.pixel_bytes())
    }

    /// Bytes in all frames, without padding.
    pub const fn bytes(self) -> usize {
        self.row_bytes().saturating_mul(self.height).saturating_mul(self.batch)
    }

    /// How many `T` the packed image holds, or an error if `T` is not its type.
    pub fn len_of<T: Element>(self) -> Result<usize, ShapeError> {
        self.validate()?;
        let complex = size_of::<T>() > T::DEPTH.bytes();
        if T::DEPTH != self.depth || (complex && self.channels != 2) {
            return Err(ShapeError::Element { desc: self, depth: T::DEPTH, complex });
        }
        Ok(self.bytes() / size_of::<T>())
    }

    /// Checks that `values` is exactly this image, packed.
    #[doc(hidden)]
    pub fn check_slice<T: Element>(self, values: &[T]) -> Result<(), ShapeError> {
        let needed = self.len_of::<T>()?;
        if values.len() == needed {
            Ok(())
        } else {
            Err(ShapeError::Length { desc: self, got: values.len(), needed })
        }
    }
}

/// Prints as `1920x1080 u8x3`, with `4 frames of` before it for a batch.
impl fmt::Display for Desc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.batch != 1 {
            write!(f, "{} frames of ", self.batch)?;
        }
        write!(f, "{}x{} {}", self.width, self.height, self.depth)?;
        if self.channels != 1 {
            write!(f, "x{}", self.channels)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use num_complex::Complex;

    use super::*;

    #[test]
    fn impossible_images_are_refused() {
        let check = |desc: Desc, expected: &str| {
            let message = desc.validate().unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        };
        let max = Desc::MAX_EXTENT;
        check(Desc::new(0, 4, 1, Depth::U8), "empty");
        check(Desc::new(4, 4, 1, Depth::U8).with_batch(0), "empty");
        check(Desc::new(4, 4, 5, Depth::U8), "5 channels");
        check(Desc::new(max + 1, 1, 1, Depth::U8), "too large");
        check(Desc::new(max, max, 4, Depth::F64), "too large");
    }

    #[test]
    fn complex_elements_need_two_channels() {
        let desc = Desc::new(4, 3, 2, Depth::F32);
        assert_eq!(desc.len_of::<f32>(), Ok(24));
        assert_eq!(desc.len_of::<Complex<f32>>(), Ok(12));
        assert!(desc.with_channels(1).len_of::<Complex<f32>>().is_err());
        assert!(desc.len_of::<i32>().is_err());
    }
}
