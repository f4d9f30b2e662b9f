//! OpenCL statuses as errors.

use std::fmt;

use opencl_sys as cl;

/// Why OpenCL could not be loaded, or which call failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant and fields")]
pub enum Error {
    /// Holds the library's name, and what the system said.
    #[error("the OpenCL library {0}")]
    NoLibrary(String),
    #[error("the OpenCL library has no {0}: OpenCL 1.2 or later is needed")]
    MissingSymbol(&'static str),
    #[error("{call} failed with {status}")]
    #[non_exhaustive]
    Call { call: &'static str, status: Status },
}

impl Error {
    /// The status that the driver returned, if it was reached.
    pub fn status(&self) -> Option<Status> {
        match self {
            Self::Call { status, .. } => Some(*status),
            _ => None,
        }
    }
}

/// An OpenCL status code. It prints with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub i32);

macro_rules! status_names {
    ($status:expr; $($name:ident)*) => {
        match $status {
            $(cl::$name => Some(stringify!($name)),)*
            _ => None,
        }
    };
}

impl Status {
    /// Whether a program has no kernel of the name asked for.
    pub fn is_unknown_kernel(self) -> bool {
        self.0 == opencl_sys::CL_INVALID_KERNEL_NAME
    }

    /// Whether memory ran out, on the device or the host.
    pub fn is_out_of_memory(self) -> bool {
        matches!(
            self.0,
            cl::CL_MEM_OBJECT_ALLOCATION_FAILURE
                | cl::CL_OUT_OF_HOST_MEMORY
                | cl::CL_INVALID_BUFFER_SIZE
        )
    }

    fn name(self) -> Option<&'static str> {
        status_names! { self.0;
            CL_DEVICE_NOT_FOUND CL_DEVICE_NOT_AVAILABLE CL_COMPILER_NOT_AVAILABLE
            CL_MEM_OBJECT_ALLOCATION_FAILURE CL_OUT_OF_RESOURCES CL_OUT_OF_HOST_MEMORY
            CL_PROFILING_INFO_NOT_AVAILABLE CL_MEM_COPY_OVERLAP CL_BUILD_PROGRAM_FAILURE
            CL_MAP_FAILURE CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST CL_INVALID_VALUE
            CL_INVALID_PLATFORM CL_INVALID_DEVICE CL_INVALID_CONTEXT CL_INVALID_QUEUE_PROPERTIES
            CL_INVALID_COMMAND_QUEUE CL_INVALID_MEM_OBJECT CL_INVALID_BINARY
            CL_INVALID_BUILD_OPTIONS CL_INVALID_PROGRAM CL_INVALID_PROGRAM_EXECUTABLE
            CL_INVALID_KERNEL_NAME CL_INVALID_KERNEL CL_INVALID_ARG_INDEX CL_INVALID_ARG_VALUE
            CL_INVALID_ARG_SIZE CL_INVALID_KERNEL_ARGS CL_INVALID_WORK_DIMENSION
            CL_INVALID_WORK_GROUP_SIZE CL_INVALID_WORK_ITEM_SIZE CL_INVALID_EVENT_WAIT_LIST
            CL_INVALID_EVENT CL_INVALID_OPERATION CL_INVALID_BUFFER_SIZE
            CL_INVALID_GLOBAL_WORK_SIZE CL_PLATFORM_NOT_FOUND_KHR
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name().unwrap_or("an unknown status"), self.0)
    }
}

pub(crate) fn check(call: &'static str, status: cl::cl_int) -> Result<(), Error> {
    match status {
        cl::CL_SUCCESS => Ok(()),
        _ => Err(Error::Call { call, status: Status(status) }),
    }
}

/// Calls a function that returns its status. The caller supplies the `unsafe` block.
macro_rules! call {
    ($api:expr, $name:ident($($argument:expr),* $(,)?)) => {
        $crate::error::check(stringify!($name), ($api.$name)($($argument),*))
    };
}

/// Calls a function that returns an object and takes a place for its status last.
macro_rules! create {
    ($api:expr, $name:ident($($argument:expr),* $(,)?)) => {{
        let mut status = opencl_sys::CL_SUCCESS;
        let object = ($api.$name)($($argument,)* &mut status);
        $crate::error::check(stringify!($name), status).map(|()| object)
    }};
}

pub(crate) use {call, create};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_names_its_call_and_status() {
        let message = check("clFinish", -5).unwrap_err().to_string();
        assert_eq!(message, "clFinish failed with CL_OUT_OF_RESOURCES (-5)");
        assert_eq!(Status(-9999).to_string(), "an unknown status (-9999)");
    }
}
