//! Borrowed pixels.

use std::fmt;
use std::ops::Deref;

use radixel_graph::native::{Aligned, RawImage, zeroed};
use radixel_runtime::Buffer;

use crate::context::NATIVE;
use crate::{Context, Desc, Element, Error, Layout, Rect, ShapeError};

/// An image to read: all or part of an [`Image`](crate::Image), or of the caller's own slice.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) memory: Memory<'a>,
    pub(crate) desc: Desc,
    /// Valid for `desc` and `memory`.
    pub(crate) layout: Layout,
    pub(crate) context: &'a Context,
}

/// An image to write. It borrows exclusively, so an output can never overlap an input.
pub struct ViewMut<'a> {
    pub(crate) memory: MemoryMut<'a>,
    pub(crate) desc: Desc,
    /// Valid for `desc` and `memory`.
    pub(crate) layout: Layout,
    pub(crate) context: &'a Context,
}

/// Host bytes are aligned for the view's depth.
#[derive(Clone, Copy)]
pub(crate) enum Memory<'a> {
    Host(&'a [u8]),
    Device(&'a Buffer),
}

pub(crate) enum MemoryMut<'a> {
    Host(&'a mut [u8]),
    Device(&'a mut Buffer),
}

impl<'a> View<'a> {
    /// Sees packed `values` as an image for the native back end, with no copy.
    pub fn packed<T: Element>(values: &'a [T], desc: Desc) -> Result<Self, Error> {
        desc.check_slice(values)?;
        Self::from_slice(values, desc, Layout::packed(desc))
    }

    /// The same at any layout.
    pub fn from_slice<T: Element>(
        values: &'a [T],
        desc: Desc,
        layout: Layout,
    ) -> Result<Self, Error> {
        check_host_image(values, desc, layout)?;
        Ok(Self {
            memory: Memory::Host(bytemuck::cast_slice(values)),
            desc,
            layout,
            context: &NATIVE,
        })
    }

    /// What the image is.
    pub fn desc(&self) -> Desc {
        self.desc
    }

    /// The part of every frame inside `rect`. A filter still reads the pixels around it.
    pub fn crop(self, rect: Rect) -> Result<Self, Error> {
        let (desc, layout) = self.layout.crop(self.desc, rect)?;
        Ok(Self { desc, layout, ..self })
    }

    /// The same pixels as an image of their own, whose edges are where a filter's border starts.
    #[must_use]
    pub fn isolated(self) -> Self {
        Self { layout: self.layout.isolated(), ..self }
    }

    /// One frame of a batch.
    pub fn frame(self, index: usize) -> Result<Self, Error> {
        let (desc, layout) = self.layout.frame(self.desc, index)?;
        Ok(Self { desc, layout, ..self })
    }

    /// The pixels, packed, once the runs that write them have finished. `T` must match the depth.
    pub fn download<T: Element>(&self) -> Result<Vec<T>, Error> {
        let mut values = zeroed(self.desc.len_of::<T>()?)?;
        self.download_into(&mut values)?;
        Ok(values)
    }

    /// Like [`View::download`], into a slice of just the right length.
    pub fn download_into<T: Element>(&self, values: &mut [T]) -> Result<(), Error> {
        self.desc.check_slice(values)?;
        self.read_bytes(bytemuck::cast_slice_mut(values))
    }

    /// The pixels on the host, packed and aligned for their depth. They are copied only if need be.
    pub(crate) fn packed_bytes(&self) -> Result<Box<dyn Deref<Target = [u8]> + 'a>, Error> {
        if let Memory::Host(bytes) = self.memory
            && self.layout.is_contiguous(self.desc)
        {
            return Ok(Box::new(&bytes[self.layout.offset..][..self.desc.bytes()]));
        }
        let mut copy = Aligned::zeros(self.desc.bytes())?;
        self.read_bytes(&mut copy)?;
        Ok(Box::new(copy))
    }

    pub(crate) fn read_bytes(&self, packed: &mut [u8]) -> Result<(), Error> {
        match self.memory {
            Memory::Device(buffer) => buffer.view(self.desc, self.layout)?.read(packed)?,
            Memory::Host(bytes) => {
                let rows = packed.chunks_exact_mut(self.desc.row_bytes());
                for (row, start) in rows.zip(row_starts(self.desc, self.layout)) {
                    row.copy_from_slice(&bytes[start..][..row.len()]);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn is_on_host(&self) -> bool {
        matches!(self.memory, Memory::Host(_))
    }

    pub(crate) fn on_device(self, context: &Context) -> Result<radixel_runtime::View<'a>, Error> {
        match self.memory {
            Memory::Device(buffer) if Some(buffer.context()) == context.opencl() => {
                Ok(buffer.view(self.desc, self.layout)?)
            }
            _ => Err(Error::ForeignImage),
        }
    }

    pub(crate) fn on_host(self) -> Result<RawImage<'a>, Error> {
        match self.memory {
            Memory::Host(bytes) => Ok(RawImage::readable(bytes, self.desc, self.layout)),
            Memory::Device(_) => Err(Error::ForeignImage),
        }
    }
}

impl<'a> ViewMut<'a> {
    /// Sees packed `values` as an image for the native back end to write, with no copy.
    pub fn packed<T: Element>(values: &'a mut [T], desc: Desc) -> Result<Self, Error> {
        desc.check_slice(values)?;
        Self::from_slice(values, desc, Layout::packed(desc))
    }

    /// The same image, for a shorter time.
    pub fn reborrow(&mut self) -> ViewMut<'_> {
        let memory = match &mut self.memory {
            MemoryMut::Host(bytes) => MemoryMut::Host(bytes),
            MemoryMut::Device(buffer) => MemoryMut::Device(buffer),
        };
        ViewMut { memory, desc: self.desc, layout: self.layout, context: self.context }
    }

    /// As [`packed`](Self::packed), at any layout.
    pub fn from_slice<T: Element>(
        values: &'a mut [T],
        desc: Desc,
        layout: Layout,
    ) -> Result<Self, Error> {
        check_host_image(values, desc, layout)?;
        Ok(Self {
            memory: MemoryMut::Host(bytemuck::cast_slice_mut(values)),
            desc,
            layout,
            context: &NATIVE,
        })
    }

    /// What the image is.
    pub fn desc(&self) -> Desc {
        self.desc
    }

    /// The part of every frame inside `rect`.
    pub fn crop(self, rect: Rect) -> Result<Self, Error> {
        let (desc, layout) = self.layout.crop(self.desc, rect)?;
        Ok(Self { desc, layout, ..self })
    }

    /// One frame of a batch.
    pub fn frame(self, index: usize) -> Result<Self, Error> {
        let (desc, layout) = self.layout.frame(self.desc, index)?;
        Ok(Self { desc, layout, ..self })
    }

    /// Overwrites the pixels with `values`: packed rows, channels interleaved.
    pub fn upload<T: Element>(&mut self, values: &[T]) -> Result<(), Error> {
        self.desc.check_slice(values)?;
        self.write_bytes(bytemuck::cast_slice(values))
    }

    pub(crate) fn is_on_host(&self) -> bool {
        matches!(self.memory, MemoryMut::Host(_))
    }

    pub(crate) fn into_view(self) -> View<'a> {
        let memory = match self.memory {
            MemoryMut::Host(bytes) => Memory::Host(bytes),
            MemoryMut::Device(buffer) => Memory::Device(buffer),
        };
        View { memory, desc: self.desc, layout: self.layout, context: self.context }
    }

    pub(crate) fn write_bytes(&mut self, packed: &[u8]) -> Result<(), Error> {
        match &mut self.memory {
            MemoryMut::Device(buffer) => buffer.view_mut(self.desc, self.layout)?.write(packed)?,
            MemoryMut::Host(bytes) => {
                let rows = packed.chunks_exact(self.desc.row_bytes());
                for (row, start) in rows.zip(row_starts(self.desc, self.layout)) {
                    bytes[start..][..row.len()].copy_from_slice(row);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn on_device(
        self,
        context: &Context,
    ) -> Result<radixel_runtime::ViewMut<'a>, Error> {
        match self.memory {
            MemoryMut::Device(buffer) if Some(buffer.context()) == context.opencl() => {
                Ok(buffer.view_mut(self.desc, self.layout)?)
            }
            _ => Err(Error::ForeignImage),
        }
    }

    pub(crate) fn on_host(self) -> Result<RawImage<'a>, Error> {
        match self.memory {
            MemoryMut::Host(bytes) => Ok(RawImage::writable(bytes, self.desc, self.layout)),
            MemoryMut::Device(_) => Err(Error::ForeignImage),
        }
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "View({} on {}, {})", self.desc, self.context.name(), self.layout)
    }
}

impl fmt::Debug for ViewMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ViewMut({} on {}, {})", self.desc, self.context.name(), self.layout)
    }
}

fn check_host_image<T: Element>(
    values: &[T],
    desc: Desc,
    layout: Layout,
) -> Result<(), ShapeError> {
    desc.len_of::<T>()?;
    layout.validate(desc, size_of_val(values))
}

fn row_starts(desc: Desc, layout: Layout) -> impl Iterator<Item = usize> {
    let frames = (0..desc.batch).map(move |frame| layout.offset + frame * layout.batch_pitch);
    frames.flat_map(move |frame| (0..desc.height).map(move |y| frame + y * layout.row_pitch))
}
