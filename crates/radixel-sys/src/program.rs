//! Building programs and setting kernel arguments.

use std::ffi::CStr;
use std::ptr::null_mut;

use opencl_sys as cl;

use crate::error::{call, create};
use crate::query::{text, value, values};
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

    /// Makes an unbuilt program from a [`Program::binary`].
    ///
    /// # Safety
    /// This driver made `binary` for such a device. Drivers check little, and run what it holds.
    pub unsafe fn program_of_binary(
        &self,
        device: Device,
        binary: &[u8],
    ) -> Result<Program, Error> {
        let (size, mut bytes) = (binary.len(), binary.as_ptr());
        // SAFETY: each list holds the one entry that it claims; the caller vouches for the bytes.
        let raw = unsafe {
            create!(
                self.api,
                clCreateProgramWithBinary(self.raw, 1, &device.raw, &size, &mut bytes, null_mut())
            )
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

    /// What was built for `device`, if its driver gives binaries.
    pub fn binary(&self, device: Device) -> Result<Option<Vec<u8>>, Error> {
        // SAFETY: each caller passes room for `size` bytes, and null or room for the needed size.
        let ask = |query, size, place, needed| unsafe {
            call!(self.api, clGetProgramInfo(self.raw, query, size, place, needed))
        };
        let devices: Vec<cl::cl_device_id> =
            values(|size, place, needed| ask(cl::CL_PROGRAM_DEVICES, size, place, needed))?;
        let sizes: Vec<usize> =
            values(|size, place, needed| ask(cl::CL_PROGRAM_BINARY_SIZES, size, place, needed))?;
        // Every device gets room, since not all drivers skip a null entry as they should.
        let mut binaries: Vec<_> = sizes.into_iter().map(|size| vec![0_u8; size]).collect();
        let mut places: Vec<_> = binaries.iter_mut().map(Vec::as_mut_ptr).collect();
        let size = size_of_val(&places[..]);
        ask(cl::CL_PROGRAM_BINARIES, size, places.as_mut_ptr().cast(), null_mut())?;
        let own = devices.into_iter().zip(binaries).find(|&(id, _)| id == device.raw);
        Ok(own.map(|(_, binary)| binary).filter(|binary| !binary.is_empty()))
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
        let query = cl::CL_KERNEL_NUM_ARGS;
        // SAFETY: `value` passes room for `size` bytes.
        value(|size, place| unsafe {
            call!(self.api, clGetKernelInfo(self.raw, query, size, place, null_mut()))
        })
    }

    /// The most work-items that a group of it may have, which its registers can lower.
    pub fn max_group_size(&self, device: Device) -> Result<usize, Error> {
        let query = cl::CL_KERNEL_WORK_GROUP_SIZE;
        // SAFETY: `value` passes room for `size` bytes.
        value(|size, place| unsafe {
            call!(
                self.api,
                clGetKernelWorkGroupInfo(self.raw, device.raw, query, size, place, null_mut())
            )
        })
    }

    /// One of its parameters, if the program was built from source with `-cl-kernel-arg-info`.
    pub fn parameter(&self, index: u32) -> Result<Option<Parameter>, Error> {
        // SAFETY: each caller passes room for `size` bytes, and null or room for the needed size.
        let ask = |query, size, value, needed| unsafe {
            call!(self.api, clGetKernelArgInfo(self.raw, index, query, size, value, needed))
        };
        let space =
            value(|size, place| ask(cl::CL_KERNEL_ARG_ADDRESS_QUALIFIER, size, place, null_mut()));
        let space: cl::cl_uint = match space {
            Err(error) if error.status() == Some(Status(cl::CL_KERNEL_ARG_INFO_NOT_AVAILABLE)) => {
                return Ok(None);
            }
            asked => asked?,
        };
        let qualifiers: cl::cl_bitfield =
            value(|size, place| ask(cl::CL_KERNEL_ARG_TYPE_QUALIFIER, size, place, null_mut()))?;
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
