//! Host images, as a fallback in Rust is given them.

use radixel_plan::{Desc, Element, Layout, Rect, ShapeError};

/// An input of a [`Custom::native`](super::Custom::native).
#[derive(Clone, Copy, Debug)]
pub struct Pixels<'a> {
    bytes: &'a [u8],
    desc: Desc,
    layout: Layout,
}

/// An output of one.
#[derive(Debug)]
pub struct PixelsMut<'a> {
    bytes: &'a mut [u8],
    desc: Desc,
    layout: Layout,
}

impl<'a> Pixels<'a> {
    /// `bytes` are aligned, and run from the first pixel to the last.
    pub(crate) fn new(bytes: &'a [u8], desc: Desc, layout: Layout) -> Self {
        Self { bytes, desc, layout }
    }

    /// What the image is.
    pub fn desc(&self) -> Desc {
        self.desc
    }

    /// The values of row `y` of a frame, channels interleaved. `T` must match the depth.
    pub fn row<T: Element>(&self, frame: usize, y: usize) -> Result<&'a [T], ShapeError> {
        self.desc.len_of::<T>()?;
        let (desc, layout) = self.layout.frame(self.desc, frame)?;
        let (_, layout) = layout.crop(desc, Rect::new(0, y, desc.width, 1))?;
        Ok(bytemuck::cast_slice(
            &self.bytes[layout.offset - self.layout.offset..][..desc.row_bytes()],
        ))
    }
}

impl<'a> PixelsMut<'a> {
    /// As for [`Pixels::new`].
    pub(crate) fn new(bytes: &'a mut [u8], desc: Desc, layout: Layout) -> Self {
        Self { bytes, desc, layout }
    }

    /// What the image is.
    pub fn desc(&self) -> Desc {
        self.desc
    }

    /// Every row with its frame and its number there. `T` must match the depth.
    pub fn rows<T: Element>(
        &mut self,
    ) -> Result<impl Iterator<Item = (usize, usize, &mut [T])> + Send, ShapeError> {
        let (desc, layout) = (self.desc, self.layout);
        desc.len_of::<T>()?;
        Ok(self.bytes.chunks_mut(layout.batch_pitch).enumerate().flat_map(move |(frame, bytes)| {
            let rows = bytes.chunks_mut(layout.row_pitch).take(desc.height).enumerate();
            rows.map(move |(y, row)| {
                (frame, y, bytemuck::cast_slice_mut(&mut row[..desc.row_bytes()]))
            })
        }))
    }
}
