//! Allocations that fail with an error, where `vec!` would abort.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use smallvec::SmallVec;

use super::error::Error;

pub(super) const CACHE_LINE: usize = 64;

/// As many images as a run has, kept off the heap.
pub type Few<T> = SmallVec<[T; 4]>;

/// `len` zeros.
pub fn zeroed<T: Pod>(len: usize) -> Result<Vec<T>, Error> {
    bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| Error::HostAllocation { bytes: len.saturating_mul(size_of::<T>()) })
}

/// Values that start on a cache line.
///
/// They are cut from a larger block. Asking the allocator for the alignment would make it clear the
/// memory itself, where now the system hands out zero pages as they are touched.
pub struct Aligned<T> {
    block: Vec<u8>,
    used: Range<usize>,
    values: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    /// `len` zeros.
    pub fn zeros(len: usize) -> Result<Self, Error> {
        let bytes = len.saturating_mul(size_of::<T>());
        let block = zeroed::<u8>(bytes.saturating_add(CACHE_LINE))?;
        let start = block.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Ok(Self { block, used: start..start + bytes, values: PhantomData })
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.block[self.used.clone()])
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.block[self.used.clone()])
    }
}
