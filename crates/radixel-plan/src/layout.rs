//! Where an image's pixels lie in memory.

use std::fmt;

use crate::{Desc, ShapeError};

/// Where an image's pixels lie in a buffer, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Layout {
    /// From the start of the buffer to the first pixel.
    pub offset: usize,
    /// From one row to the next.
    pub row_pitch: usize,
    /// From one frame to the next.
    pub batch_pitch: usize,
}

impl Layout {
    /// No padding anywhere.
    pub const fn packed(desc: Desc) -> Self {
        Self::strided(desc, desc.row_bytes())
    }

    /// Rows `row_pitch` bytes apart, and each frame straight after the last.
    pub const fn strided(desc: Desc, row_pitch: usize) -> Self {
        Self { offset: 0, row_pitch, batch_pitch: row_pitch.saturating_mul(desc.height) }
    }

    /// The same layout with the first pixel at `offset`.
    #[must_use]
    pub const fn with_offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// The same layout with frames `batch_pitch` bytes apart.
    #[must_use]
    pub const fn with_batch_pitch(self, batch_pitch: usize) -> Self {
        Self { batch_pitch, ..self }
    }

    /// One past the last byte of the last pixel. Saturates.
    pub const fn end(self, desc: Desc) -> usize {
        let last_frame = self.batch_pitch.saturating_mul(desc.batch.saturating_sub(1));
        self.offset.saturating_add(last_frame).saturating_add(self.frame_span(desc))
    }

    /// Whether the pixels are one run of bytes.
    pub const fn is_contiguous(self, desc: Desc) -> bool {
        self.end(desc) - self.offset == desc.bytes()
    }

    /// Checks that every pixel has an aligned place of its own in a buffer of `capacity` bytes.
    pub fn validate(self, desc: Desc, capacity: usize) -> Result<(), ShapeError> {
        desc.validate()?;
        let layout = self;
        if self.row_pitch < desc.row_bytes() || self.batch_pitch < self.frame_span(desc) {
            Err(ShapeError::Overlap { desc, layout })
        } else if !(self.offset | self.row_pitch | self.batch_pitch)
            .is_multiple_of(desc.depth.bytes())
        {
            Err(ShapeError::Misaligned { desc, layout })
        } else if self.end(desc) > capacity.min(isize::MAX as usize) {
            Err(ShapeError::OutOfBounds { desc, layout, capacity })
        } else {
            Ok(())
        }
    }

    /// The part of every frame inside `rect`.
    pub fn crop(self, desc: Desc, rect: Rect) -> Result<(Desc, Self), ShapeError> {
        if rect.x.saturating_add(rect.width) > desc.width
            || rect.y.saturating_add(rect.height) > desc.height
        {
            return Err(ShapeError::Crop { desc, rect });
        }
        let cropped = desc.with_size(rect.width, rect.height);
        cropped.validate()?;
        let corner = (rect.y.saturating_mul(self.row_pitch))
            .saturating_add(rect.x.saturating_mul(desc.pixel_bytes()));
        Ok((cropped, self.with_offset(self.offset.saturating_add(corner))))
    }

    /// One frame of a batch.
    pub fn frame(self, desc: Desc, index: usize) -> Result<(Desc, Self), ShapeError> {
        if index >= desc.batch {
            return Err(ShapeError::Frame { desc, index });
        }
        let offset = self.offset.saturating_add(index.saturating_mul(self.batch_pitch));
        Ok((desc.with_batch(1), self.with_offset(offset)))
    }

    const fn frame_span(self, desc: Desc) -> usize {
        let last_row = self.row_pitch.saturating_mul(desc.height.saturating_sub(1));
        last_row.saturating_add(desc.row_bytes())
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { offset, row_pitch, batch_pitch } = self;
        write!(f, "offset {offset}, row pitch {row_pitch}, batch pitch {batch_pitch}")
    }
}

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub x: usize,
    /// The first row.
    pub y: usize,
    /// How many columns.
    pub width: usize,
    /// How many rows.
    pub height: usize,
}

impl Rect {
    /// The rectangle whose top left pixel is (`x`, `y`).
    pub const fn new(x: usize, y: usize, width: usize, height: usize) -> Self {
        Self { x, y, width, height }
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} at ({}, {})", self.width, self.height, self.x, self.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Depth;

    const DESC: Desc = Desc::new(4, 3, 2, Depth::F32);

    #[test]
    fn the_last_row_needs_no_padding() {
        let layout = Layout::strided(DESC, 40);
        assert_eq!(layout.validate(DESC, 112), Ok(()));
        assert!(matches!(layout.validate(DESC, 111), Err(ShapeError::OutOfBounds { .. })));
    }

    #[test]
    fn bad_layouts_are_refused() {
        let fault = |layout: Layout, desc| layout.validate(desc, usize::MAX).unwrap_err();
        let (packed, two) = (Layout::packed(DESC), DESC.with_batch(2));
        assert!(matches!(fault(Layout::strided(DESC, 28), DESC), ShapeError::Overlap { .. }));
        assert!(matches!(fault(packed.with_batch_pitch(92), two), ShapeError::Overlap { .. }));
        assert!(matches!(fault(packed.with_offset(2), DESC), ShapeError::Misaligned { .. }));
        let far = packed.with_offset(usize::MAX - 3);
        assert!(matches!(fault(far, DESC), ShapeError::OutOfBounds { .. }));
    }

    #[test]
    fn crops_stay_inside() {
        let packed = Layout::packed(DESC);
        let (desc, layout) = packed.crop(DESC, Rect::new(1, 2, 3, 1)).unwrap();
        assert_eq!((desc.width, desc.height, layout.offset), (3, 1, 72));
        assert!(packed.crop(DESC, Rect::new(2, 0, 3, 1)).is_err());
        assert!(packed.crop(DESC, Rect::new(usize::MAX, 0, 2, 1)).is_err());
        assert!(packed.crop(DESC, Rect::new(0, 0, 0, 1)).is_err());
    }
}
