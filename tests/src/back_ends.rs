//! The contexts that tests run on, and saying so when one is missing.

use std::io::Write;
use std::sync::LazyLock;

use radixel::{Context, ContextOptions, Device};
use radixel_plan::Target;

/// The OpenCL device that `RADIXEL_TEST_DEVICE` names, or else the best one. With no device, the
/// test is skipped.
pub fn opencl() -> Option<Context> {
    static CONTEXT: LazyLock<Option<Context>> = LazyLock::new(|| {
        let device = match std::env::var("RADIXEL_TEST_DEVICE") {
            Ok(wanted) => Context::select(&wanted).unwrap().device().expect("an OpenCL device"),
            Err(_) => Device::best()?,
        };
        let context = Context::open_with(device, without_cache()).unwrap();
        say(&format!("OpenCL tests run on {}", context.name()));
        Some(context)
    });
    if CONTEXT.is_none() {
        skip("there is no OpenCL device", Some("RADIXEL_REQUIRE_OPENCL"));
    }
    CONTEXT.clone()
}

/// The same device in a new context, which has built nothing.
pub fn fresh_opencl() -> Option<Context> {
    Some(Context::open_with(opencl()?.device()?, without_cache()).unwrap())
}

/// So that no test depends on what the user has built or tuned.
pub fn without_cache() -> ContextOptions {
    ContextOptions::default().cache_folder(None)
}

/// The OpenCL device, running the plans of `target`. Skips if the device is smaller than that.
pub fn opencl_as(mut target: Target) -> Option<Context> {
    let opencl = opencl()?.opencl()?.clone();
    let real = opencl.target();
    if target.local_memory > real.local_memory || target.max_group_size > real.max_group_size {
        skip(&format!("the device is smaller than {}", target.architecture), None);
        return None;
    }
    target.inline_ptx &= real.inline_ptx;
    target.fp64 &= real.fp64;
    Some(Context::with_target(opencl, target))
}

/// Whether the cases in f64 can run. If not, it says that they are skipped.
pub fn has_f64(cx: &Context) -> bool {
    let has_f64 = cx.device().is_none_or(|device| device.has_fp64());
    if !has_f64 {
        skip("its cases in f64, which the device lacks", None);
    }
    has_f64
}

/// Reports that this test is skipped, or fails it if the variable `forbidden_by` is set.
pub fn skip(reason: &str, forbidden_by: Option<&str>) {
    if let Some(variable) = forbidden_by.filter(|variable| std::env::var_os(variable).is_some()) {
        panic!("{reason}, and {variable} is set");
    }
    say(&format!("skipped {}: {reason}", std::thread::current().name().unwrap_or("a test")));
}

/// Unlike `eprintln!`, this is not captured by the test harness.
fn say(line: &str) {
    std::io::stderr().write_all(format!("{line}\n").as_bytes()).unwrap();
}

/// Makes two tests of each function of a context: `name::native` and `name::opencl`.
#[macro_export]
macro_rules! on_both_back_ends {
    ($($(#[$attribute:meta])* $name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            $(#[$attribute])*
            fn native() {
                super::$name(&radixel::Context::native());
            }

            #[test]
            $(#[$attribute])*
            fn opencl() {
                if let Some(cx) = $crate::back_ends::opencl() {
                    super::$name(&cx);
                }
            }
        }
    )*};
}
