//! Building programs and setting kernel arguments.

use std::ffi::CStr;
use std::ptr::null_mut;

use opencl_sys as cl;

use crate::device::text;
use crate::error::{call, create};
use crate::{Context, Device, Error, Kernel, Memory, Program};

impl Context {
    /// Makes an unbuilt program from OpenCL C.
    pub fn program(&self, source: &CStr) -> Result<Program, Error> {
        let mut text = source.as_ptr();
        // SAFETY: there is one string, and with no lengths given it is read up to its NUL.
        let raw = unsafe {
            create!(self.api, clCreateProgramWithSource(self.raw, 1, &mut text, std::ptr::null()))
        }?;
        Ok(Program { api: self.api, raw })
    }
}

impl Program {
    /// Compiles and links the program. After a failure, [`Program::build_log`] says why.
    pub fn build(&mut self, device: Device, options: &CStr) -> Result<(), Error> {
        let options = options.as_ptr();
        // SAFETY: the device list holds one id, and with no callback the call blocks.
        unsafe {
            call!(self.api, clBuildProgram(self.raw, 1, &device.raw, options, None, null_mut()))
        }
    }

    /// What the compiler said.
    pub fn build_log(&self, device: Device) -> Result<String, Error> {
        let query = cl::CL_PROGRAM_BUILD_LOG;
        // SAFETY: `text` passes room for `size` bytes and for the needed size.
        text(|size, value, needed| unsafe {
            call!(self.api, clGetProgramBuildInfo(self.raw, device.raw, query, size, value, needed))
        })
    }

    /// Makes a kernel of the built program, with no arguments set.
    pub fn kernel(&self, name: &CStr) -> Result<Kernel, Error> {
        // SAFETY: the program is live and the name ends in NUL.
        let raw = unsafe { create!(self.api, clCreateKernel(self.raw, name.as_ptr())) }?;
        Ok(Kernel { api: self.api, raw })
    }
}

impl Kernel {
    /// Sets an argument that is passed by value.
    ///
    /// # Safety
    /// The parameter at `index` is not a pointer, image or sampler: the driver would take the
    /// bytes for a handle.
    pub unsafe fn set_value(&mut self, index: u32, bytes: &[u8]) -> Result<(), Error> {
        let (size, value) = (bytes.len(), bytes.as_ptr().cast());
        // SAFETY: the driver copies `size` plain bytes; `&mut self` excludes other setters.
        unsafe { call!(self.api, clSetKernelArg(self.raw, index, size, value)) }
    }

    /// Sets a `__global` or `__constant` argument. The kernel does not keep `memory` alive.
    ///
    /// # Safety
    /// The parameter at `index` is such a pointer, and not an image or a sampler.
    pub unsafe fn set_memory(&mut self, index: u32, memory: &Memory) -> Result<(), Error> {
        let (size, value) = (size_of::<cl::cl_mem>(), (&raw const memory.raw).cast());
        // SAFETY: `value` points at a live handle; `&mut self` excludes other setters.
        unsafe { call!(self.api, clSetKernelArg(self.raw, index, size, value)) }
    }
}
