//! Pixels that a context owns.

use std::fmt;

use bytemuck::Zeroable;
use radixel_runtime::Buffer;

use crate::view::{Memory, MemoryMut};
use crate::{Context, Desc, Element, Error, Layout, View, ViewMut};

/// An image, or a batch of them, packed in a context's memory.
pub struct Image {
    storage: Storage,
    desc: Desc,
    context: Context,
}

enum Storage {
    Host(Box<[Word]>),
    Device(Buffer),
}

/// Aligned for every depth.
type Word = u64;
const CACHE_LINE: usize = 64;

impl Context {
    /// An image of zeros.
    pub fn zeros(&self, desc: Desc) -> Result<Image, Error> {
        desc.validate()?;
        let storage = match self.opencl() {
            Some(opencl) => Storage::Device(opencl.zeros(desc.bytes())?),
            None => Storage::Host(
                zeroed((desc.bytes() + CACHE_LINE).div_ceil(size_of::<Word>()))?.into(),
            ),
        };
        Ok(Image { storage, desc, context: self.clone() })
    }

    /// An image that holds a copy of `values`: packed rows, channels interleaved.
    pub fn upload<T: Element>(&self, values: &[T], desc: Desc) -> Result<Image, Error> {
        desc.check_slice(values)?;
        if let Some(opencl) = self.opencl() {
            let storage = Storage::Device(opencl.upload(bytemuck::cast_slice(values))?);
            return Ok(Image { storage, desc, context: self.clone() });
        }
        let mut image = self.zeros(desc)?;
        image.view_mut().upload(values)?;
        Ok(image)
    }
}

impl Image {
    /// What the image is.
    pub fn desc(&self) -> Desc {
        self.desc
    }

    /// The context that owns the image.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Borrows the image to read.
    pub fn view(&self) -> View<'_> {
        self.unchecked_view(self.desc, Layout::packed(self.desc))
    }

    /// Borrows the image to write.
    pub fn view_mut(&mut self) -> ViewMut<'_> {
        self.unchecked_view_mut(self.desc, Layout::packed(self.desc))
    }

    /// Sees the image's bytes as another image, such as a frame with padded rows.
    pub fn view_as(&self, desc: Desc, layout: Layout) -> Result<View<'_>, Error> {
        layout.validate(desc, self.desc.bytes())?;
        Ok(self.unchecked_view(desc, layout))
    }

    /// Sees the image's bytes as another image, to write.
    pub fn view_mut_as(&mut self, desc: Desc, layout: Layout) -> Result<ViewMut<'_>, Error> {
        layout.validate(desc, self.desc.bytes())?;
        Ok(self.unchecked_view_mut(desc, layout))
    }

    /// The pixels, once the runs that write them have finished. `T` must match the depth.
    pub fn download<T: Element>(&self) -> Result<Vec<T>, Error> {
        self.view().download()
    }

    fn unchecked_view(&self, desc: Desc, layout: Layout) -> View<'_> {
        let memory = match &self.storage {
            Storage::Host(words) => Memory::Host(bytemuck::cast_slice(&words[line_start(words)..])),
            Storage::Device(buffer) => Memory::Device(buffer),
        };
        View { memory, desc, layout, context: &self.context }
    }

    fn unchecked_view_mut(&mut self, desc: Desc, layout: Layout) -> ViewMut<'_> {
        let memory = match &mut self.storage {
            Storage::Host(words) => {
                let start = line_start(words);
                MemoryMut::Host(bytemuck::cast_slice_mut(&mut words[start..]))
            }
            Storage::Device(buffer) => MemoryMut::Device(buffer),
        };
        ViewMut { memory, desc, layout, context: &self.context }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} on {})", self.desc, self.context.name())
    }
}

/// Host pixels start on a cache line. Asking the allocator for that alignment would make it clear
/// the memory itself, where now the system hands out zero pages as they are touched.
fn line_start(words: &[Word]) -> usize {
    words.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<Word>()
}

/// Zeros, or an error where `vec!` would abort.
pub(crate) fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>, Error> {
    bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| Error::HostAllocation { bytes: len.saturating_mul(size_of::<T>()) })
}
