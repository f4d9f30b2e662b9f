//! Working on another library's OpenCL objects. `share_with_opencl3` shows the usual way.

use std::ptr::null_mut;
use std::thread;
use std::time::Duration;

use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue};
use opencl3::event::{CL_COMPLETE, Event, create_user_event, set_user_event_status};
use opencl3::memory::{Buffer, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, ClMem};
use radixel::{Context, Depth, Desc, Dft, Error, Layout};
use radixel_tests::back_ends::{opencl, without_cache};

const LINE: Desc = Desc::new(8, 1, 2, Depth::F32);

struct Theirs {
    queue: CommandQueue,
    context: opencl3::context::Context,
}

impl Theirs {
    fn new(queue_properties: u64) -> Option<Self> {
        let device = opencl3::device::Device::new(opencl()?.as_raw()?.device);
        let context = opencl3::context::Context::from_device(&device).unwrap();
        Some(Self {
            queue: CommandQueue::create_default(&context, queue_properties).unwrap(),
            context,
        })
    }

    fn adopted(&self) -> Result<Context, Error> {
        // SAFETY: the queue is live.
        unsafe { Context::from_raw_queue(self.queue.get(), without_cache()) }
    }

    /// With room for two lines.
    fn buffer(&self, flags: u64) -> Buffer<f32> {
        // SAFETY: no flag asks for a host pointer.
        unsafe { Buffer::create(&self.context, flags, 32, null_mut()) }.unwrap()
    }
}

#[test]
fn a_download_waits_for_their_work_and_what_is_adopted_outlives_its_maker() {
    let Some(theirs) = Theirs::new(0) else { return };
    let (cx, mut buffer) = (theirs.adopted().unwrap(), theirs.buffer(CL_MEM_READ_WRITE));
    assert_eq!(cx.as_raw().unwrap().context, theirs.context.get());
    let gate = Event::new(create_user_event(theirs.context.get()).unwrap());
    // SAFETY: the buffer is live, and is filled on the context's queue before anything reads it.
    let image = unsafe {
        theirs.queue.enqueue_fill_buffer(&mut buffer, &[3.0], 0, 128, &[gate.get()]).unwrap();
        cx.adopt(buffer.get(), LINE).unwrap()
    };
    assert_eq!(image.as_raw(), Some(buffer.get()));
    thread::scope(|scope| {
        let download = scope.spawn(|| image.download::<f32>().unwrap());
        // Time for a download that does not wait to go wrong.
        thread::sleep(Duration::from_millis(50));
        set_user_event_status(gate.get(), CL_COMPLETE).unwrap();
        assert_eq!(download.join().unwrap(), [3.0; 16]);
    });
    drop((buffer, gate, theirs));
    let second = image.view_as(LINE, Layout::packed(LINE).with_offset(64)).unwrap();
    assert_eq!(
        second.dft(Dft::forward()).unwrap().download::<f32>().unwrap()[..3],
        [24.0, 24.0, 0.0]
    );
}

#[test]
fn what_cannot_be_shared_is_refused() {
    let Some(theirs) = Theirs::new(0) else { return };
    let cx = theirs.adopted().unwrap();
    let adopt = |buffer: Buffer<f32>, desc| {
        // SAFETY: the buffer is live, and is never read.
        unsafe { cx.adopt(buffer.get(), desc) }
    };
    let says = |error: Error, words| assert!(error.to_string().contains(words), "{error}");
    let unordered = Theirs::new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE).unwrap();
    says(unordered.adopted().unwrap_err(), "out of order");
    says(adopt(unordered.buffer(CL_MEM_READ_WRITE), LINE).unwrap_err(), "another cl_context");
    says(adopt(theirs.buffer(CL_MEM_WRITE_ONLY), LINE).unwrap_err(), "write-only");
    says(
        adopt(theirs.buffer(CL_MEM_READ_WRITE), LINE.with_batch(3)).unwrap_err(),
        "does not fit in 128 bytes",
    );
    let mut read_only = adopt(theirs.buffer(CL_MEM_READ_ONLY), LINE).unwrap();
    let dft = cx.compile(Dft::forward(), [LINE]).unwrap();
    says(dft.run_in_place(read_only.view_mut()).unwrap_err(), "read-only");
    assert_eq!(Context::native().as_raw(), None);
}
