//! Host pixels that several threads share out.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use radixel_plan::{Desc, Layout};

/// A borrowed host image, from which threads take disjoint runs of values.
///
/// Slices cannot express a block of columns, or an input that may also be the output. Bounds are
/// still checked here: callers answer only for not overlapping.
#[derive(Clone, Copy)]
pub struct RawImage<'a> {
    first: *mut u8,
    desc: Desc,
    layout: Layout,
    /// The bits of a row's number that say where it lies. That is all of them, except in a ring.
    row_mask: usize,
    borrow: PhantomData<&'a [u8]>,
}

// SAFETY: the pixels are plain data, reached only through the unsafe methods below.
unsafe impl Sync for RawImage<'_> {}
// SAFETY: as for `Sync`.
unsafe impl Send for RawImage<'_> {}

impl<'a> RawImage<'a> {
    /// The image that `layout` places in `memory`, with its margins. The layout has been validated.
    ///
    /// # Safety
    /// Its pixels and its margins' are valid to read for `'a`. It is writable if they are valid to write.
    pub unsafe fn new(memory: *mut [u8], desc: Desc, layout: Layout) -> Self {
        let (parent, around) = layout.parent(desc);
        assert!(around.end(parent) <= memory.len());
        Self::at(memory.cast::<u8>().wrapping_add(layout.offset), desc, layout)
    }

    /// A writable image at `offset` in `memory`, all of whose frames and rows share `rows` places.
    ///
    /// # Safety
    /// `memory` is valid to read and write for `'a`.
    #[cfg(feature = "native")]
    pub(crate) unsafe fn ring(
        memory: *mut [u8],
        offset: usize,
        desc: Desc,
        pitch: usize,
        rows: usize,
    ) -> Self {
        assert!(
            rows.is_power_of_two()
                && desc.row_bytes() <= pitch
                && offset + rows * pitch <= memory.len()
        );
        let mut layout = Layout::strided(desc, pitch);
        layout.batch_pitch = 0;
        Self {
            row_mask: rows - 1,
            ..Self::at(memory.cast::<u8>().wrapping_add(offset), desc, layout)
        }
    }

    fn assert_is_no_ring(self) {
        assert!(self.row_mask == usize::MAX, "a tile function must reach its pixels by rows");
    }

    #[inline]
    fn at(first: *mut u8, desc: Desc, layout: Layout) -> Self {
        Self { first, desc, layout, row_mask: usize::MAX, borrow: PhantomData }
    }

    /// Whether both start at one address.
    #[inline]
    pub fn is_same_as(self, other: Self) -> bool {
        self.first == other.first
    }

    /// What it holds.
    #[inline]
    pub fn desc(self) -> Desc {
        self.desc
    }

    /// Its pitches and margins.
    #[inline]
    pub fn layout(self) -> Layout {
        self.layout
    }

    /// The bytes from the first pixel to the last. Those between its rows may be another borrow's.
    pub fn span(self) -> *mut [u8] {
        self.assert_is_no_ring();
        std::ptr::slice_from_raw_parts_mut(
            self.first,
            self.layout.end(self.desc) - self.layout.offset,
        )
    }

    /// The image that a readable one was cropped from, and the column and row where it lies in that.
    #[inline]
    pub fn parent(self) -> (Self, [usize; 2]) {
        let ((desc, layout), [left, top, ..]) =
            (self.layout.parent(self.desc), self.layout.margins());
        (
            Self {
                first: self.first.wrapping_sub(self.layout.offset - layout.offset),
                desc,
                layout,
                ..self
            },
            [left, top],
        )
    }

    /// One frame of the batch.
    #[inline]
    pub fn frame(self, index: usize) -> Self {
        assert!(index < self.desc.batch);
        let first = self.first.wrapping_add(index * self.layout.batch_pitch);
        Self { first, desc: self.desc.with_batch(1), ..self }
    }

    /// With its rows and its frames exchanged.
    pub fn resliced(self) -> Self {
        self.assert_is_no_ring();
        let mut layout = self.layout.isolated();
        (layout.row_pitch, layout.batch_pitch) = (layout.batch_pitch, layout.row_pitch);
        Self::at(self.first, self.desc.resliced(), layout)
    }

    /// Some rows, with nothing around them.
    #[inline]
    pub fn rows(self, rows: Range<usize>) -> Self {
        self.assert_is_no_ring();
        assert!(rows.start < rows.end && rows.end <= self.desc.height);
        let first = self.first.wrapping_add(rows.start * self.layout.row_pitch);
        Self::at(first, self.desc.with_size(self.desc.width, rows.len()), self.layout.isolated())
    }

    /// Some values of row `y` of the first frame.
    ///
    /// # Safety
    /// Nothing writes them while the slice lives.
    #[inline]
    pub unsafe fn values<T: Pod>(self, y: usize, range: Range<usize>) -> &'a [T] {
        // SAFETY: `locate` checked bounds and alignment, and the caller rules out writers.
        unsafe { &*self.locate(y, range) }
    }

    /// Some values of row `y` of the first frame, to write.
    ///
    /// # Safety
    /// The image is writable, and nothing else uses them while the slice lives.
    #[inline]
    pub unsafe fn values_mut<T: Pod>(self, y: usize, range: Range<usize>) -> &'a mut [T] {
        // SAFETY: `locate` checked bounds and alignment, and the caller rules out other users.
        unsafe { &mut *self.locate(y, range) }
    }

    /// Prefetches some bytes of row `y` of the first frame, if there is such a row.
    #[inline]
    pub fn prefetch(self, y: usize, bytes: Range<usize>) {
        if y < self.desc.height {
            prefetch(self.locate::<u8>(y, bytes));
        }
    }

    /// Where the same values of every row of the first frame start, and the bytes between rows.
    pub fn columns<T: Pod>(self, range: Range<usize>) -> (*mut T, usize) {
        self.assert_is_no_ring();
        (self.locate::<T>(0, range).cast(), self.layout.row_pitch)
    }

    #[inline]
    fn locate<T: Pod>(self, y: usize, range: Range<usize>) -> *mut [T] {
        let start = self
            .first
            .wrapping_add((y & self.row_mask) * self.layout.row_pitch)
            .cast::<T>()
            .wrapping_add(range.start);
        assert!(
            y < self.desc.height
                && range.end <= self.desc.row_bytes() / size_of::<T>()
                && start.is_aligned()
        );
        std::ptr::slice_from_raw_parts_mut(start, range.len())
    }
}

/// Starts bringing `bytes` into the cache, where the processor would not foresee the need.
#[inline(always)]
#[cfg_attr(not(feature = "native"), allow(unreachable_pub, reason = "`native` exports it"))]
pub fn prefetch(bytes: *const [u8]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..bytes.len()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 has SSE, and a prefetch of any address is harmless.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(bytes.cast::<i8>().wrapping_add(offset)) };
    }
    #[cfg(target_arch = "aarch64")]
    for offset in (0..bytes.len()).step_by(64) {
        let line = bytes.cast::<u8>().wrapping_add(offset);
        // SAFETY: a prefetch of any address is harmless.
        unsafe {
            std::arch::asm!("prfm pldl2keep, [{}]", in(reg) line, options(nostack, readonly, preserves_flags))
        };
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = bytes;
}
