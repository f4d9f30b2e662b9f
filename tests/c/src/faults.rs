//! Every call into OpenCL, failed in turn by `shim.c`.
//!
//! A process loads OpenCL once, so each test runs itself again in a child that has the shim.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{CStr, c_char, c_long};

use opencl_sys::{CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES};
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem};
use radixel::diff::{BuiltIn, Measurement};
use radixel::{Context, Depth, Desc, Device, Dft, Error, Preprocess, Rect};
use radixel_tests::back_ends::{opencl, without_cache};
use radixel_tests::dft::{Case, Type};
use radixel_tests::spread::{assert_passed, this_test_again};

use crate::harness::{BLEND, Caller, FFT, Image};

const LIBRARY: &str = "RADIXEL_OPENCL_LIBRARY";
const IMAGE: Desc = Desc::new(20, 12, 1, Depth::F32).with_batch(2);

/// Whether this is the child. The parent runs it, and sees that it passes.
fn is_under(library: &str) -> bool {
    let path = format!("{}/{library}.so", env!("OUT_DIR"));
    if env::var(LIBRARY).is_ok_and(|loaded| loaded == path) {
        return true;
    }
    if opencl().is_some() {
        // Exported C is linked to OpenCL, and so meets the shim only if that is preloaded.
        assert_passed(
            &this_test_again().envs([(LIBRARY, &path), ("LD_PRELOAD", &path)]).output().unwrap(),
        );
    }
    false
}

struct Shim {
    fail: extern "C" fn(c_long, i32, i32),
    failed: extern "C" fn() -> *const c_char,
    live: extern "C" fn() -> c_long,
    limit_kernels: extern "C" fn(usize),
}

impl Shim {
    fn get() -> Self {
        // SAFETY: the library is preloaded, so it stays mapped, and these are its signatures.
        unsafe {
            let library = libloading::Library::new(env::var_os(LIBRARY).unwrap()).unwrap();
            Self {
                fail: *library.get("shim_fail").unwrap(),
                failed: *library.get("shim_failed").unwrap(),
                live: *library.get("shim_live").unwrap(),
                limit_kernels: *library.get("shim_limit_kernels").unwrap(),
            }
        }
    }

    /// Does `work` with its first call failed, then its second, and so on. After each, `check` gets
    /// the outcome and the call's name, with the driver sound again. Nothing may be left alive.
    fn sweep<T>(
        &self,
        status: i32,
        lasts: bool,
        work: impl Fn() -> T,
        check: impl Fn(T, &str),
    ) -> BTreeSet<String> {
        let (mut calls, before) = (BTreeSet::new(), (self.live)());
        for nth in 1.. {
            (self.fail)(nth, status, lasts.into());
            let (outcome, call) = (work(), (self.failed)());
            if call.is_null() {
                break;
            }
            // SAFETY: it is a string literal of the shim's.
            let call = unsafe { CStr::from_ptr(call) }.to_str().unwrap();
            if !lasts {
                (self.fail)(0, 0, 0);
            }
            check(outcome, call);
            assert_eq!((self.live)(), before, "objects alive after call {nth}, {call}, failed");
            calls.insert(call.to_owned());
        }
        (self.fail)(0, 0, 0);
        calls
    }
}

/// Allocations, builds, launches, strided transfers and a stream.
fn work(cx: &Context) -> Result<(), Error> {
    let image = cx.upload(&[1.0_f32; 480], IMAGE)?;
    let mut spectrum = image.dft(Dft::forward())?;
    let corner = Rect::new(0, 0, 1, 3);
    assert_eq!(spectrum.view().crop(corner)?.download::<f32>()?, [240.0, 0.0, 0.0].repeat(2));
    spectrum.view_mut().crop(corner)?.upload(&[0.0_f32; 6])?;

    let mut stream = cx.compile(Dft::forward(), [IMAGE])?.stream()?;
    stream.input(0)?.fill(2.0_f32);
    stream.submit()?;
    assert_eq!(stream.receive()?.unwrap().output::<f32>(0)?[240], 480.0);
    cx.finish()
}

fn open_and_work(device: &'static Device) -> (Option<Context>, Result<(), Error>) {
    match Context::open_with(device, without_cache()) {
        Ok(cx) => (Some(cx.clone()), work(&cx)),
        Err(error) => (None, Err(error)),
    }
}

#[test]
fn a_failed_call_is_named_and_leaks_nothing_and_the_context_goes_on() {
    if !is_under("shim") {
        return;
    }
    let device = opencl().unwrap().device().unwrap();
    let check = |(cx, outcome): (Option<Context>, Result<(), Error>), call: &str| {
        match outcome {
            Err(error) => assert!(
                error.to_string().contains(&format!("{call} failed with CL_MEM_OBJ")),
                "{error}"
            ),
            // These are made as something is dropped, where there is no one to tell.
            Ok(()) => assert!(
                [
                    "clFinish",
                    "clFlush",
                    "clEnqueueMarkerWithWaitList",
                    "clEnqueueUnmapMemObject",
                    "clWaitForEvents"
                ]
                .contains(&call),
                "{call} went unseen"
            ),
        }
        cx.inspect(|cx| work(cx).unwrap());
    };
    let calls =
        Shim::get().sweep(CL_MEM_OBJECT_ALLOCATION_FAILURE, false, || open_and_work(device), check);
    for call in [
        "clCreateBuffer",
        "clBuildProgram",
        "clEnqueueNDRangeKernel",
        "clEnqueueReadBufferRect",
        "clEnqueueMapBuffer",
    ] {
        assert!(calls.contains(call), "{calls:?}");
    }
}

#[test]
fn a_lost_device_gives_errors_and_leaks_nothing() {
    if !is_under("shim") {
        return;
    }
    let device = opencl().unwrap().device().unwrap();
    let check = |(cx, _): (Option<Context>, _), _: &str| {
        let Some(cx) = cx else { return };
        assert!(work(&cx).unwrap_err().to_string().contains("CL_OUT_OF_RESOURCES"));
    };
    assert!(
        Shim::get().sweep(CL_OUT_OF_RESOURCES, true, || open_and_work(device), check).len() > 15
    );
}

#[test]
fn a_failed_transfer_through_pinned_memory_is_named_and_leaks_nothing() {
    if !is_under("shim") {
        return;
    }
    let device = opencl().unwrap().device().unwrap();
    let desc = Desc::new(2000, 1500, 1, Depth::U8);
    let pixels: Vec<u8> = (0..desc.bytes()).map(|index| (index % 251) as u8).collect();
    let round_trip = |cx: &Context| {
        assert!(cx.upload(&pixels, desc)?.download::<u8>()? == pixels);
        Ok::<_, Error>(())
    };
    let work = || {
        let cx = Context::open_with(device, without_cache().staging(true)).ok()?;
        Some((round_trip(&cx), cx))
    };
    for lasts in [false, true] {
        let calls = Shim::get().sweep(CL_OUT_OF_RESOURCES, lasts, work, |outcome, call| {
            let Some((outcome, cx)) = outcome else { return };
            let message = outcome.unwrap_err().to_string();
            assert!(message.contains("CL_OUT_OF_RESOURCES"), "{call}: {message}");
            assert_eq!(round_trip(&cx).is_err(), lasts, "after {call}");
        });
        for call in ["clEnqueueMapBuffer", "clEnqueueReadBuffer", "clWaitForEvents"] {
            assert!(calls.contains(call), "{calls:?}");
        }
    }
}

#[test]
fn exported_c_returns_the_status_and_leaks_nothing() {
    if !is_under("shim") {
        return;
    }
    let caller = Caller::new(0).unwrap();
    let buffer = caller.buffer(CL_MEM_READ_WRITE, &[0; IMAGE.bytes()]);
    let image = Image { buffer: buffer.get(), offset: 0, row_pitch: 0, frame_pitch: 0 };
    let work = || caller.create(&FFT)?.enqueue_unobserved(&caller.queue, image);
    let check = |outcome: Result<(), String>, call: &str| match outcome {
        Err(words) => assert!(words.contains("an OpenCL call failed"), "{words}"),
        // The device then only goes without doubles or binaries.
        Ok(()) => {
            assert!(["clGetDeviceInfo", "clGetPlatformInfo"].contains(&call), "{call} went unseen")
        }
    };
    assert!(
        Shim::get()
            .sweep(CL_OUT_OF_RESOURCES, false, work, check)
            .contains("clEnqueueNDRangeKernel")
    );
    caller.queue.finish().unwrap();
}

#[test]
fn kernels_that_allow_only_small_groups_are_planned_again() {
    if !is_under("shim") {
        return;
    }
    (Shim::get().limit_kernels)(64);
    Case::new(Type::Forward, 2048, 1).check(&opencl().unwrap());
    let (cx, desc) = (opencl().unwrap(), Desc::new(90, 50, 1, Depth::U8));
    let [black, white] = [0_u8, 255].map(|level| cx.upload(&[level; 4500], desc).unwrap());
    let tally = cx.apply(BuiltIn::EXACT, [&black, &white]).unwrap();
    assert_eq!(Measurement::read(BuiltIn::EXACT, tally[0].view()).unwrap().different_pixels, 4500);
    let batch =
        cx.preprocess(&Preprocess::to(40, 40).depth(Depth::U8), &[(&white).into()]).unwrap();
    assert_eq!(batch.download::<u8>().unwrap(), [255; 1600]);
    let refusal = Caller::new(0).unwrap().create(&BLEND).err().unwrap();
    assert!(refusal.contains("none of the plans"), "{refusal}");
}

#[test]
fn a_missing_symbol_is_named_and_native_code_goes_on() {
    if !is_under("shim_without_fill") {
        return;
    }
    let message = Context::select("opencl").unwrap_err().to_string();
    assert!(message.contains("no clEnqueueFillBuffer: OpenCL 1.2"), "{message}");
    assert_eq!(Context::auto().name(), "native");
    work(&Context::auto()).unwrap();
}
