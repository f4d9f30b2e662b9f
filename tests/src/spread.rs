//! A test's work on several threads, or in another process.

use std::ops::Range;
use std::process::{Command, Output};
use std::{env, thread};

/// Most of a seeded case's time goes into building its kernels.
pub fn on_every_core(seeds: Range<u64>, check: impl Fn(u64) + Sync) {
    let threads = thread::available_parallelism().unwrap().get();
    thread::scope(|scope| {
        for first in 0..threads {
            let (own, check) = (seeds.clone().skip(first).step_by(threads), &check);
            scope.spawn(move || own.for_each(check));
        }
    });
}

/// The running test once more. It takes the best device that it sees: some loaders cut
/// `OCL_ICD_FILENAMES` up in place, which hides drivers from a child.
pub fn this_test_again() -> Command {
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", thread::current().name().unwrap()]);
    child.env_remove("RADIXEL_TEST_DEVICE").env("RADIXEL_CACHE_MB", "0");
    child
}

/// Of what [`this_test_again`] gave.
#[track_caller]
pub fn assert_passed(output: &Output) {
    let [report, errors] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success() && report.contains("ok. 1 passed"), "{report}{errors}");
}
