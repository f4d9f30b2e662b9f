//! Building programs and setting kernel arguments.

use std::ffi::CStr;
use std::ptr::null_mut;

use opencl_sys as cl;

use crate::device::text;
use crate::error::{call, create};
use crate::{Context, Device, Error, Kernel, Memory, Program, Status};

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

/// What a kernel declares for one of its arguments.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// As in the source.
    pub name: String,
    /// Such as `int4` or `uchar*`.
    pub type_name: String,
    /// Whether it is a `__global` or `__constant` pointer.
    pub is_buffer: bool,
    /// Whether what it points to cannot be written.
    pub is_const: bool,
}

impl Kernel {
    /// How many arguments it takes.
    pub fn parameter_count(&self) -> Result<u32, Error> {
        let mut count: cl::cl_uint = 0;
        let (size, place) = (size_of_val(&count), (&raw mut count).cast());
        // SAFETY: `place` has room for `size` bytes.
        unsafe {
            call!(
                self.api,
                clGetKernelInfo(self.raw, cl::CL_KERNEL_NUM_ARGS, size, place, null_mut())
            )
        }
        .map(|()| count)
    }

    /// One of its parameters, if the program was built from source with `-cl-kernel-arg-info`.
    pub fn parameter(&self, index: u32) -> Result<Option<Parameter>, Error> {
        // SAFETY: each caller passes room for `size` bytes, and null or room for the needed size.
        let ask = |query, size, value, needed| unsafe {
            call!(self.api, clGetKernelArgInfo(self.raw, index, query, size, value, needed))
        };
        let (mut space, mut qualifiers): (cl::cl_uint, cl::cl_bitfield) = (0, 0);
        match ask(
            cl::CL_KERNEL_ARG_ADDRESS_QUALIFIER,
            size_of_val(&space),
            (&raw mut space).cast(),
            null_mut(),
        ) {
            Err(error) if error.status() == Some(Status(cl::CL_KERNEL_ARG_INFO_NOT_AVAILABLE)) => {
                return Ok(None);
            }
            asked => asked?,
        }
        ask(
            cl::CL_KERNEL_ARG_TYPE_QUALIFIER,
            size_of_val(&qualifiers),
            (&raw mut qualifiers).cast(),
            null_mut(),
        )?;
        let text_of = |query| text(|size, value, needed| ask(query, size, value, needed));
        let (type_name, is_constant) =
            (text_of(cl::CL_KERNEL_ARG_TYPE_NAME)?, space == cl::CL_KERNEL_ARG_ADDRESS_CONSTANT);
        Ok(Some(Parameter {
            name: text_of(cl::CL_KERNEL_ARG_NAME)?,
            is_buffer: type_name.ends_with('*')
                && (is_constant || space == cl::CL_KERNEL_ARG_ADDRESS_GLOBAL),
            is_const: is_constant
                || qualifiers & cl::cl_bitfield::from(cl::CL_KERNEL_ARG_TYPE_CONST) != 0,
            type_name,
        }))
    }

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
