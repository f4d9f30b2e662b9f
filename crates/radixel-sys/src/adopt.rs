//! Taking a share in objects that other code has made.

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl_sys as cl;

use crate::error::call;
use crate::query::{Plain, value};
use crate::{Api, Context, Error, Memory, Queue};

/// How a queue was made.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct QueueProperties {
    /// Its `cl_device_id`.
    pub device: *mut c_void,
    /// Whether its commands run one after another.
    pub is_in_order: bool,
    /// Whether its events carry times.
    pub profiling: bool,
}

/// How a memory object was made.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryProperties {
    /// Its `cl_context`.
    pub context: *mut c_void,
    /// Whether it is a buffer, and not an image or a pipe.
    pub is_buffer: bool,
    /// Its size.
    pub bytes: usize,
    /// Whether kernels may read it.
    pub is_readable: bool,
    /// Whether kernels may write it.
    pub is_writable: bool,
    /// Where it lies if it was made with `CL_MEM_USE_HOST_PTR`, and otherwise null.
    pub host: *mut c_void,
}

impl Queue {
    /// Takes a reference of its own to a `cl_command_queue`.
    ///
    /// # Safety
    /// `raw` is null, or a live queue from the library that `api` has loaded.
    pub unsafe fn retain(api: &'static Api, raw: *mut c_void) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the handle, and loaders refuse a null one.
        unsafe { call!(api, clRetainCommandQueue(raw)) }.map(|()| Self { api, raw })
    }

    /// The context that the queue belongs to.
    pub fn context(&self) -> Result<Context, Error> {
        let (api, raw) = (self.api, self.info(cl::CL_QUEUE_CONTEXT)?);
        // SAFETY: the queue keeps its context alive.
        unsafe { call!(api, clRetainContext(raw)) }.map(|()| Context { api, raw })
    }

    /// Asks the driver about the queue.
    pub fn properties(&self) -> Result<QueueProperties, Error> {
        let flags: cl::cl_command_queue_properties = self.info(cl::CL_QUEUE_PROPERTIES)?;
        Ok(QueueProperties {
            device: self.info(cl::CL_QUEUE_DEVICE)?,
            is_in_order: flags & cl::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0,
            profiling: flags & cl::CL_QUEUE_PROFILING_ENABLE != 0,
        })
    }

    fn info<T: Plain>(&self, query: cl::cl_command_queue_info) -> Result<T, Error> {
        // SAFETY: `value` passes room for `size` bytes.
        value(|size, place| unsafe {
            call!(self.api, clGetCommandQueueInfo(self.raw, query, size, place, null_mut()))
        })
    }
}

impl Memory {
    /// Takes a reference of its own to a `cl_mem`.
    ///
    /// # Safety
    /// `raw` is null, or a live memory object from the library that `api` has loaded.
    pub unsafe fn retain(api: &'static Api, raw: *mut c_void) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the handle, and loaders refuse a null one.
        unsafe { call!(api, clRetainMemObject(raw)) }.map(|()| Self::owning(api, raw))
    }

    /// Asks the driver about the memory.
    pub fn properties(&self) -> Result<MemoryProperties, Error> {
        let flags: cl::cl_mem_flags = self.info(cl::CL_MEM_FLAGS)?;
        let lies_on_host = flags & cl::CL_MEM_USE_HOST_PTR != 0;
        Ok(MemoryProperties {
            context: self.info(cl::CL_MEM_CONTEXT)?,
            is_buffer: self.info::<cl::cl_uint>(cl::CL_MEM_TYPE)? == cl::CL_MEM_OBJECT_BUFFER,
            bytes: self.info(cl::CL_MEM_SIZE)?,
            is_readable: flags & cl::CL_MEM_WRITE_ONLY == 0,
            is_writable: flags & cl::CL_MEM_READ_ONLY == 0,
            host: if lies_on_host { self.info(cl::CL_MEM_HOST_PTR)? } else { null_mut() },
        })
    }

    fn info<T: Plain>(&self, query: cl::cl_mem_info) -> Result<T, Error> {
        // SAFETY: `value` passes room for `size` bytes.
        value(|size, place| unsafe {
            call!(self.api, clGetMemObjectInfo(self.raw, query, size, place, null_mut()))
        })
    }
}
