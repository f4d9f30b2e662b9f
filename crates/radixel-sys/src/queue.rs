//! Commands.

use std::ffi::c_void;
use std::ptr::{NonNull, null, null_mut};

use opencl_sys as cl;

use crate::error::{call, create};
use crate::{Error, Event, Kernel, Memory, Queue};

/// Rows of a buffer that are packed on the host.
///
/// NVIDIA's driver refuses several rows unless the buffer also holds the last one's padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// Bytes from the start of the buffer to the first row.
    pub offset: usize,
    /// Bytes in each row.
    pub row_bytes: usize,
    /// Bytes from one row to the next in the buffer.
    pub row_pitch: usize,
    /// How many rows.
    pub rows: usize,
}

impl Region {
    /// `bytes` bytes in a row, from `offset`.
    pub const fn contiguous(offset: usize, bytes: usize) -> Self {
        Self { offset, row_bytes: bytes, row_pitch: bytes, rows: 1 }
    }

    /// Bytes on the host. Saturates.
    pub const fn bytes(self) -> usize {
        self.row_bytes.saturating_mul(self.rows)
    }

    /// Whether there are no gaps between the rows.
    pub const fn is_contiguous(self) -> bool {
        self.rows <= 1 || self.row_pitch == self.row_bytes
    }
}

/// NVIDIA's driver loses the context on a fill that reaches 2^31 patterns from the buffer's start,
/// however short it is. So the rest of a buffer is copied from this much.
const MOST_FILLED: usize = 1 << 30;

/// Reads and writes take the same arguments, in a plain form and a rectangular one.
macro_rules! transfer {
    ($queue:expr, $plain:ident, $rect:ident, $blocks:expr, $memory:expr, $region:expr, $host:expr) => {{
        let (Queue { api, raw }, memory, host) = ($queue, $memory.raw, $host.cast::<c_void>());
        let (Region { offset, row_bytes, row_pitch, rows }, mut event) = ($region, null_mut());
        let enqueued = if $region.is_contiguous() {
            let bytes = $region.bytes();
            call!(api, $plain(*raw, memory, $blocks, offset, bytes, host, 0, null(), &mut event))
        } else {
            let pitch = row_pitch.max(1);
            let (origin, zero) = ([offset % pitch, offset / pitch, 0], [0; 3]);
            let extent = [row_bytes, rows, 1];
            call!(
                api,
                $rect(
                    *raw,
                    memory,
                    $blocks,
                    origin.as_ptr(),
                    zero.as_ptr(),
                    extent.as_ptr(),
                    row_pitch,
                    0,
                    row_bytes,
                    0,
                    host,
                    0,
                    null(),
                    &mut event,
                )
            )
        };
        enqueued.map(|()| Event { api, raw: event })
    }};
}

impl Queue {
    /// Copies a region of `memory` to the start of `host`. It blocks, since a wait that failed
    /// would leave the driver with `host`.
    ///
    /// # Safety
    /// No other queue writes the region meanwhile.
    ///
    /// # Panics
    /// If `host` is shorter than the region.
    pub unsafe fn read(
        &self,
        memory: &Memory,
        region: Region,
        host: &mut [u8],
    ) -> Result<(), Error> {
        let host = host[..region.bytes()].as_mut_ptr();
        // SAFETY: `host` has room, and the driver checks the buffer's bounds.
        unsafe { self.enqueue_read(cl::CL_TRUE, memory, region, host) }.map(drop)
    }

    /// Copies the start of `host` to a region of `memory`, and blocks.
    ///
    /// # Safety
    /// No other queue uses the region meanwhile.
    ///
    /// # Panics
    /// If `host` is shorter than the region.
    pub unsafe fn write(&self, memory: &Memory, region: Region, host: &[u8]) -> Result<(), Error> {
        let host = host[..region.bytes()].as_ptr();
        // A blocking write need only have taken the bytes. Its event says that they have arrived.
        // SAFETY: `host` holds the region, and the driver checks the buffer's bounds.
        unsafe { self.enqueue_write(cl::CL_TRUE, memory, region, host) }?.wait()
    }

    /// Starts copying a region of `memory` to `host`.
    ///
    /// # Safety
    /// 1. `host` has room for it, and is left alone until the event [has ended](Event::has_ended).
    /// 2. No other queue writes the region meanwhile.
    pub unsafe fn start_read(
        &self,
        memory: &Memory,
        region: Region,
        host: *mut u8,
    ) -> Result<Event, Error> {
        // SAFETY: the caller vouches for the host side, and the driver checks the buffer's bounds.
        unsafe { self.enqueue_read(cl::CL_FALSE, memory, region, host) }
    }

    /// Starts copying from `host` to a region of `memory`.
    ///
    /// # Safety
    /// 1. `host` holds its bytes, and they stay unchanged until the event [has ended](Event::has_ended).
    /// 2. No other queue uses the region meanwhile.
    pub unsafe fn start_write(
        &self,
        memory: &Memory,
        region: Region,
        host: *const u8,
    ) -> Result<Event, Error> {
        // SAFETY: the caller vouches for the host side, and the driver checks the buffer's bounds.
        unsafe { self.enqueue_write(cl::CL_FALSE, memory, region, host) }
    }

    unsafe fn enqueue_read(
        &self,
        blocks: cl::cl_bool,
        from: &Memory,
        region: Region,
        to: *mut u8,
    ) -> Result<Event, Error> {
        // SAFETY: the caller keeps the conditions of `start_read`.
        unsafe {
            transfer!(self, clEnqueueReadBuffer, clEnqueueReadBufferRect, blocks, from, region, to)
        }
    }

    unsafe fn enqueue_write(
        &self,
        blocks: cl::cl_bool,
        to: &Memory,
        region: Region,
        from: *const u8,
    ) -> Result<Event, Error> {
        // SAFETY: the caller keeps the conditions of `start_write`.
        unsafe {
            transfer!(
                self,
                clEnqueueWriteBuffer,
                clEnqueueWriteBufferRect,
                blocks,
                to,
                region,
                from
            )
        }
    }

    /// Starts zeroing the first `bytes` of `memory`. The queue must run its commands in order.
    ///
    /// # Safety
    /// No other queue uses those bytes meanwhile.
    pub unsafe fn zero(&self, memory: &Memory, bytes: usize) -> Result<(), Error> {
        let (pattern, filled) = ([0_u8; 4], bytes.min(MOST_FILLED));
        // The pattern must divide the size, and drivers fill faster with a wide one.
        let width = if filled.is_multiple_of(pattern.len()) { pattern.len() } else { 1 };
        // SAFETY: the driver copies the pattern before it returns, and checks the bounds.
        unsafe {
            call!(
                self.api,
                clEnqueueFillBuffer(
                    self.raw,
                    memory.raw,
                    pattern.as_ptr().cast(),
                    width,
                    0,
                    filled,
                    0,
                    null(),
                    null_mut(),
                )
            )
        }?;
        (filled..bytes).step_by(MOST_FILLED).try_for_each(|offset| {
            // SAFETY: the caller vouches for all of these bytes.
            unsafe { self.copy_to_offset(memory, memory, offset, filled.min(bytes - offset)) }
        })
    }

    /// Starts copying the first `bytes` of `from` to `to`.
    ///
    /// # Safety
    /// No other queue writes `from` or uses `to` meanwhile.
    pub unsafe fn copy(&self, from: &Memory, to: &Memory, bytes: usize) -> Result<(), Error> {
        // SAFETY: the conditions are the same.
        unsafe { self.copy_to_offset(from, to, 0, bytes) }
    }

    unsafe fn copy_to_offset(
        &self,
        from: &Memory,
        to: &Memory,
        offset: usize,
        bytes: usize,
    ) -> Result<(), Error> {
        let (queue, from, to) = (self.raw, from.raw, to.raw);
        // SAFETY: both handles are live, and the driver checks bounds and overlap.
        unsafe {
            call!(
                self.api,
                clEnqueueCopyBuffer(queue, from, to, 0, offset, bytes, 0, null(), null_mut())
            )
        }
    }

    /// Maps the first `bytes` of `memory` for reading and writing, and waits for that.
    pub fn map(&self, memory: &Memory, bytes: usize) -> Result<NonNull<u8>, Error> {
        let flags = cl::CL_MAP_READ | cl::CL_MAP_WRITE;
        // SAFETY: both handles are live, and the driver checks the bounds.
        let mapped = unsafe {
            create!(
                self.api,
                clEnqueueMapBuffer(
                    self.raw,
                    memory.raw,
                    cl::CL_TRUE,
                    flags,
                    0,
                    bytes,
                    0,
                    null(),
                    null_mut(),
                )
            )
        }?;
        NonNull::new(mapped.cast()).ok_or(Error::Call {
            call: "clEnqueueMapBuffer",
            status: crate::Status(cl::CL_MAP_FAILURE),
        })
    }

    /// Starts undoing a [`Queue::map`].
    ///
    /// # Safety
    /// `mapped` came from mapping `memory`, and is not used again.
    pub unsafe fn unmap(&self, memory: &Memory, mapped: NonNull<u8>) -> Result<(), Error> {
        let mapped = mapped.as_ptr().cast();
        // SAFETY: the caller vouches for the pointer.
        unsafe {
            call!(
                self.api,
                clEnqueueUnmapMemObject(self.raw, memory.raw, mapped, 0, null(), null_mut())
            )
        }
    }

    /// Starts a kernel, with an event if `want_event` is set.
    ///
    /// # Safety
    /// 1. Every argument is set, and each buffer among them is still alive.
    /// 2. With these arguments and sizes the kernel stays inside its buffers and has no data race,
    ///    with itself or with another queue.
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        global_size: [usize; 3],
        group_size: [usize; 3],
        want_event: bool,
    ) -> Result<Option<Event>, Error> {
        let mut event = null_mut();
        let event_place = if want_event { &raw mut event } else { null_mut() };
        let (global, group) = (global_size.as_ptr(), group_size.as_ptr());
        let dimensions = global_size.iter().rposition(|&size| size != 1).map_or(1, |last| last + 1);
        // SAFETY: both size arrays have at least `dimensions` entries; the caller vouches for the rest.
        unsafe {
            call!(
                self.api,
                clEnqueueNDRangeKernel(
                    self.raw,
                    kernel.raw,
                    dimensions as cl::cl_uint,
                    null(),
                    global,
                    group,
                    0,
                    null(),
                    event_place,
                )
            )
        }?;
        Ok(want_event.then(|| Event { api: self.api, raw: event }))
    }

    /// An event that completes when everything enqueued so far has. The queue is flushed.
    pub fn marker(&self) -> Result<Event, Error> {
        let mut event = null_mut();
        // SAFETY: the wait list is empty, and `event` has room for the result.
        unsafe { call!(self.api, clEnqueueMarkerWithWaitList(self.raw, 0, null(), &mut event)) }?;
        let event = Event { api: self.api, raw: event };
        self.flush()?;
        Ok(event)
    }

    /// Makes everything enqueued from now on wait for `event`, whose own queue must have been flushed.
    pub fn wait_for(&self, event: &Event) -> Result<(), Error> {
        // SAFETY: the wait list holds the one live event that it claims.
        unsafe {
            call!(self.api, clEnqueueBarrierWithWaitList(self.raw, 1, &event.raw, null_mut()))
        }
    }

    /// Hands everything enqueued so far to the device.
    pub fn flush(&self) -> Result<(), Error> {
        // SAFETY: the queue is live.
        unsafe { call!(self.api, clFlush(self.raw)) }
    }

    /// Blocks until everything enqueued so far has finished.
    pub fn finish(&self) -> Result<(), Error> {
        // After a flush, rusticl 22.3 returns from `clFinish` at once. Its markers are right.
        let waited = self.marker().and_then(|marker| marker.wait());
        // SAFETY: the queue is live.
        waited.and(unsafe { call!(self.api, clFinish(self.raw)) })
    }
}
