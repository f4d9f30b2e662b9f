//! Owned OpenCL objects, and the calls that make or query the simple ones.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU64, Ordering};

use opencl_sys as cl;

use crate::error::{call, create};
use crate::query::value;
use crate::{Api, Device, Error};

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident($raw:ident, $release:ident $(, $field:ident)?);)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name {
            pub(crate) api: &'static Api,
            pub(crate) raw: cl::$raw,
            $($field: u64,)?
        }

        // SAFETY: OpenCL 1.1 and later make every call thread-safe except `clSetKernelArg`, which
        // is reached only through `&mut Kernel`.
        unsafe impl Send for $name {}
        // SAFETY: as for `Send`.
        unsafe impl Sync for $name {}

        impl $name {
            /// The handle, which this value still owns.
            pub fn as_raw(&self) -> *mut c_void {
                self.raw
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                // SAFETY: this value owns one reference, and gives it up once. A failure leaves
                // nothing to do, so the status is ignored.
                unsafe { (self.api.$release)(self.raw) };
            }
        }
    )*};
}

handles! {
    /// A `cl_context`.
    Context(cl_context, clReleaseContext);
    /// A `cl_command_queue`.
    Queue(cl_command_queue, clReleaseCommandQueue);
    /// A `cl_mem` buffer.
    Memory(cl_mem, clReleaseMemObject, serial);
    /// A `cl_program`.
    Program(cl_program, clReleaseProgram);
    /// A `cl_kernel`.
    Kernel(cl_kernel, clReleaseKernel);
    /// A `cl_event`.
    Event(cl_event, clReleaseEvent);
}

impl Context {
    /// Makes a context over `device`.
    pub fn new(device: Device) -> Result<Self, Error> {
        let Device { api, platform, raw } = device;
        let properties = [cl::CL_CONTEXT_PLATFORM, platform as cl::cl_context_properties, 0];
        // SAFETY: the property list ends in 0, and the device list holds the one id it claims.
        let raw = unsafe {
            create!(api, clCreateContext(properties.as_ptr(), 1, &raw, None, null_mut()))
        }?;
        Ok(Self { api, raw })
    }

    /// Makes an in-order queue, whose events carry times if `profiling` is set.
    pub fn queue(&self, device: Device, profiling: bool) -> Result<Queue, Error> {
        let properties = if profiling { cl::CL_QUEUE_PROFILING_ENABLE } else { 0 };
        // SAFETY: both handles are live, and the driver checks that they belong together.
        let raw =
            unsafe { create!(self.api, clCreateCommandQueue(self.raw, device.raw, properties)) }?;
        Ok(Queue { api: self.api, raw })
    }

    /// Makes a device buffer with undefined contents. Drivers may put off allocating it.
    pub fn buffer(&self, bytes: usize) -> Result<Memory, Error> {
        self.buffer_with(cl::CL_MEM_READ_WRITE, bytes)
    }

    /// Makes a buffer in host memory that the device reaches directly.
    pub fn pinned_buffer(&self, bytes: usize) -> Result<Memory, Error> {
        self.buffer_with(cl::CL_MEM_READ_WRITE | cl::CL_MEM_ALLOC_HOST_PTR, bytes)
    }

    fn buffer_with(&self, flags: cl::cl_mem_flags, bytes: usize) -> Result<Memory, Error> {
        // SAFETY: neither set of flags reads the host pointer, so it may be null.
        let raw = unsafe { create!(self.api, clCreateBuffer(self.raw, flags, bytes, null_mut())) }?;
        Ok(Memory::owning(self.api, raw))
    }
}

impl Memory {
    pub(crate) fn owning(api: &'static Api, raw: cl::cl_mem) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self { api, raw, serial: MADE.fetch_add(1, Ordering::Relaxed) }
    }

    /// A number that no other buffer of this process ever has. Drivers reuse handles.
    pub fn serial(&self) -> u64 {
        self.serial
    }
}

impl Event {
    /// Blocks until the command has finished.
    pub fn wait(&self) -> Result<(), Error> {
        // SAFETY: the list holds the one live event that it claims.
        unsafe { call!(self.api, clWaitForEvents(1, &self.raw)) }
    }

    /// Whether the command has ended, well or badly. A failed [`wait`](Self::wait) does not tell.
    pub fn has_ended(&self) -> Result<bool, Error> {
        let query = cl::CL_EVENT_COMMAND_EXECUTION_STATUS;
        // SAFETY: `value` passes room for `size` bytes.
        let status = value(|size, place| unsafe {
            call!(self.api, clGetEventInfo(self.raw, query, size, place, null_mut()))
        });
        status.map(|status: cl::cl_int| status <= cl::CL_COMPLETE)
    }

    /// When a finished command of a profiling queue started and ended, in device nanoseconds.
    pub fn times(&self) -> Result<(u64, u64), Error> {
        let time = |query| {
            // SAFETY: `value` passes room for `size` bytes.
            value(|size, place| unsafe {
                call!(self.api, clGetEventProfilingInfo(self.raw, query, size, place, null_mut()))
            })
        };
        Ok((time(cl::CL_PROFILING_COMMAND_START)?, time(cl::CL_PROFILING_COMMAND_END)?))
    }
}
