//! The exported functions, and the OpenCL objects of a C program that calls them.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use opencl3::command_queue::CommandQueue;
use opencl3::event::Event;
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::types::CL_BLOCKING;
use radixel_tests::back_ends::opencl;

pub(crate) type Handle = *mut c_void;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Image {
    pub(crate) buffer: Handle,
    pub(crate) offset: usize,
    pub(crate) row_pitch: usize,
    pub(crate) frame_pitch: usize,
}

type Enqueue = unsafe extern "C" fn(
    Handle,
    Handle,
    *const Image,
    *const Image,
    u32,
    *const Handle,
    *mut Handle,
) -> i32;

pub(crate) struct Exported {
    create: unsafe extern "C" fn(Handle, Handle, *mut Handle, *mut *mut c_char) -> i32,
    enqueue: Enqueue,
    destroy: unsafe extern "C" fn(Handle),
    architecture: unsafe extern "C" fn(Handle) -> *const c_char,
    status_text: unsafe extern "C" fn(i32) -> *const c_char,
}

macro_rules! exported {
    ($($name:ident = $prefix:literal),*) => {$(
        pub(crate) static $name: Exported = {
            unsafe extern "C" {
                #[link_name = concat!($prefix, "_create")]
                fn create(_: Handle, _: Handle, _: *mut Handle, _: *mut *mut c_char) -> i32;
                #[link_name = concat!($prefix, "_enqueue")]
                fn enqueue(_: Handle, _: Handle, _: *const Image, _: *const Image, _: u32, _: *const Handle, _: *mut Handle) -> i32;
                #[link_name = concat!($prefix, "_destroy")]
                fn destroy(_: Handle);
                #[link_name = concat!($prefix, "_architecture")]
                fn architecture(_: Handle) -> *const c_char;
                #[link_name = concat!($prefix, "_status_text")]
                fn status_text(_: i32) -> *const c_char;
            }
            Exported { create, enqueue, destroy, architecture, status_text }
        };
    )*};
}

exported!(FFT = "fft", BLEND = "blend", LONG_ROW = "long_row", BROKEN = "broken", HUGE = "huge");

unsafe extern "C" {
    fn free(memory: *mut c_char);
}

pub(crate) struct Caller {
    pub(crate) queue: CommandQueue,
    pub(crate) context: opencl3::context::Context,
}

pub(crate) struct Plan {
    functions: &'static Exported,
    raw: Handle,
}

impl Caller {
    pub(crate) fn new(queue_properties: u64) -> Option<Self> {
        let device = opencl3::device::Device::new(opencl()?.as_raw()?.device);
        let context = opencl3::context::Context::from_device(&device).unwrap();
        Some(Self {
            queue: CommandQueue::create_default(&context, queue_properties).unwrap(),
            context,
        })
    }

    /// Or else the status in words, and the log.
    pub(crate) fn create(&self, functions: &'static Exported) -> Result<Plan, String> {
        let (mut raw, mut log) = (null_mut(), null_mut());
        // SAFETY: the handles are live, and the log is read before it is freed.
        unsafe {
            let status = (functions.create)(
                self.context.get(),
                self.context.default_device(),
                &mut raw,
                &mut log,
            );
            assert_eq!(status == 0, !raw.is_null());
            let said = if log.is_null() { String::new() } else { text(log) };
            free(log);
            functions.check(status).map(|()| Plan { functions, raw }).map_err(|words| words + &said)
        }
    }

    pub(crate) fn buffer(&self, flags: u64, bytes: &[u8]) -> Buffer<u8> {
        let host = bytes.as_ptr().cast_mut().cast();
        // SAFETY: the driver copies as many bytes as there are.
        unsafe { Buffer::create(&self.context, flags | CL_MEM_COPY_HOST_PTR, bytes.len(), host) }
            .unwrap()
    }

    pub(crate) fn read(&self, buffer: &Buffer<u8>, len: usize, after: &Event) -> Vec<u8> {
        let mut bytes = vec![0; len];
        // SAFETY: the read blocks.
        unsafe {
            self.queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, &mut bytes, &[after.get()])
        }
        .unwrap();
        bytes
    }
}

impl Exported {
    fn check(&self, status: i32) -> Result<(), String> {
        // SAFETY: every status has a static string.
        if status == 0 { Ok(()) } else { Err(unsafe { text((self.status_text)(status)) }) }
    }
}

impl Plan {
    /// The last of `images` is the output.
    pub(crate) fn enqueue(
        &self,
        queue: &CommandQueue,
        images: &[Image],
        after: &[Handle],
    ) -> Result<Event, String> {
        let (mut done, output) = (null_mut(), &images[images.len() - 1]);
        let list = if after.is_empty() { null() } else { after.as_ptr() };
        // SAFETY: the tests give as many images as the plan has, and live handles or null.
        let status = unsafe {
            (self.functions.enqueue)(
                self.raw,
                queue.get(),
                images.as_ptr(),
                output,
                after.len() as u32,
                list,
                &mut done,
            )
        };
        assert_eq!(status == 0, !done.is_null());
        self.functions.check(status).map(|()| Event::new(done))
    }

    /// In place, and with no event for the caller to release.
    pub(crate) fn enqueue_unobserved(
        &self,
        queue: &CommandQueue,
        image: Image,
    ) -> Result<(), String> {
        // SAFETY: the plan has one input and one output, and the handles are live.
        let status = unsafe {
            (self.functions.enqueue)(self.raw, queue.get(), &image, &image, 0, null(), null_mut())
        };
        self.functions.check(status)
    }

    pub(crate) fn architecture(&self) -> String {
        // SAFETY: the plan is live, and the string is static.
        unsafe { text((self.functions.architecture)(self.raw)) }
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        // SAFETY: it is destroyed once.
        unsafe { (self.functions.destroy)(self.raw) }
    }
}

/// # Safety
/// `string` ends in NUL.
unsafe fn text(string: *const c_char) -> String {
    // SAFETY: the caller vouches for it.
    unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned()
}
