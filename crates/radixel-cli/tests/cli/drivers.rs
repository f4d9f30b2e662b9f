//! Drivers that radixel has not met, as `tests/c/odd_driver.c` plays one, and `devices --check`.
#![cfg(target_os = "linux")]

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;

use crate::pictures::dotted;
use crate::sandbox::{Sandbox, expect_status, has_opencl, has_pocl, skip};

/// Every count is lost, as Mesa 25 lost them.
const NO_COUNTS: [(&str, &str); 2] = [("FIND", "a.counts + b.counts"), ("PUT", "a.counts")];

/// A sandbox whose commands have the driver, and a disk cache.
struct Odd(Sandbox, &'static PathBuf);

impl Odd {
    fn new() -> Option<Self> {
        static DRIVER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
            let driver = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("odd_driver.so");
            let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/c/odd_driver.c");
            let words = [
                "-shared",
                "-fPIC",
                source,
                "-Wl,--no-as-needed",
                "-l:libOpenCL.so.1",
                "-ldl",
                "-o",
            ];
            Command::new("cc")
                .args(words)
                .arg(&driver)
                .output()
                .ok()?
                .status
                .success()
                .then_some(driver)
        });
        if DRIVER.is_none() {
            skip("there is no C compiler, or no OpenCL headers", "RADIXEL_REQUIRE_HEADERS");
        }
        let this = Self(Sandbox::new(), DRIVER.as_ref().filter(|_| has_opencl())?);
        this.0.write("a.png", dotted(60, 50, 0));
        this.0.write("b.png", dotted(60, 50, 40));
        Some(this)
    }

    fn run(&self, arguments: &str, faults: &[(&str, &str)]) -> Output {
        let mut command = self.0.command(arguments);
        command
            .env("RADIXEL_OPENCL_LIBRARY", self.1)
            .env_remove("RADIXEL_CACHE_MB")
            .env_remove("RADIXEL_CHECK_KERNELS");
        command
            .envs(faults.iter().map(|(name, value)| (format!("ODD_DRIVER_{name}"), value)))
            .output()
            .unwrap()
    }
}

#[test]
fn a_wrong_kernel_is_named_and_its_verdict_is_kept() {
    let Some(odd) = Odd::new() else { return };
    for is_first in [true, false] {
        let faults = [&NO_COUNTS[..], &[("LOG", "1")]].concat();
        let said = expect_status(odd.run("diff a.png b.png --device gpu", &faults), 2);
        assert!(
            ["compare_pixels_exact", " odd,", "wrong results"]
                .iter()
                .all(|word| said.contains(word)),
            "{said}"
        );
        assert_eq!(said.contains("launch of"), is_first, "{said}");
    }
    let launches = || {
        expect_status(odd.run("transpose a.png -o out.png --device gpu", &[("LOG", "1")]), 0)
            .matches("launch of")
            .count()
    };
    // The check tries two sizes, each with aligned and with misaligned rows.
    assert_eq!([launches(), launches()], [2 * 2 + 1, 1]);
}

#[test]
fn a_crash_is_remembered_and_a_kill_is_not() {
    let Some(odd) = Odd::new() else { return };
    for (job, signal) in
        [("transpose", libc::SIGSEGV), ("integral", libc::SIGABRT), ("column-sum", libc::SIGKILL)]
    {
        let (arguments, number) =
            (format!("{job} a.png -o out.npy --device gpu"), signal.to_string());
        let run = || odd.run(&arguments, &[("FIND", "__kernel"), ("SIGNAL", &number)]);
        assert_eq!(run().status.signal(), Some(signal));
        match signal {
            libc::SIGKILL => assert_eq!(run().status.signal(), Some(signal)),
            _ => assert!(
                expect_status(run(), 2).contains("crashed the driver in an earlier process")
            ),
        }
    }
    assert_eq!(odd.0.list("."), ["a.png", "b.png", "cache"]);
}

#[test]
fn auto_falls_back_and_says_why() {
    let Some(odd) = Odd::new() else { return };
    // `auto` prices every tap, though zeros cost nothing, and so starts the GPU on any machine.
    let cores = std::thread::available_parallelism().unwrap().get();
    let mut taps = vec![0.0_f32; 101 * 101];
    (taps[5100], taps[5101], taps[5201]) = (1.0, 1e-9, 2e-9);
    odd.0.write_npy("taps.npy", "<f4", &[101, 101], &taps);
    let frames: Vec<u8> = (0..cores * 1600 * 1600).map(|i| (i % 251) as u8).collect();
    odd.0.write("in.raw", &frames);
    for (faults, reason) in [
        (&[("MAX_ALLOC", "100000")][..], "there is room for 100000"),
        (&[("FIND", "__kernel"), ("PUT", "no_such_type __kernel")], "does not build"),
        (&[("FIND", "sums[i] = 0;"), ("PUT", "sums[i] = 2;")], "wrong results"),
    ] {
        let arguments = "filter in.raw --size 1600x1600 --format gray --kernel taps.npy -o out.raw";
        let said = expect_status(odd.run(arguments, faults), 0);
        assert!(said.contains("note: running on native: ") && said.contains(reason), "{said}");
        assert!(odd.0.read("out.raw") == frames);
    }
}

#[test]
fn an_image_beyond_the_device_runs_in_bands_or_the_node_is_named() {
    let Some(odd) = Odd::new() else { return };
    let frame: Vec<u8> = (0..500 * 400_u64).map(|i| (i * i % 251) as u8).collect();
    odd.0.write("in.raw", &frame);
    let run = |command: &str, device: &str, status| {
        let files = format!("in.raw --size 500x400 --format gray -o {device}.raw");
        let arguments = format!("{command} {files} --device {device}");
        expect_status(odd.run(&arguments, &[("MAX_ALLOC", "60000")]), status)
    };
    run("median 3", "gpu", 0);
    run("median 3", "native", 0);
    assert!(odd.0.read("gpu.raw") == odd.0.read("native.raw"));
    let said = run("transpose", "gpu", 2);
    assert!(said.contains("transpose cannot run by tiles"), "{said}");
}

#[test]
fn the_check_tells_each_family_and_outlives_a_crash() {
    let Some(odd) = Odd::new() else { return };
    let row = |faults, status| {
        let output = odd.run("devices --check --family exact", faults);
        let table = String::from_utf8(output.stdout.clone()).unwrap();
        expect_status(output, status);
        assert!(table.contains("driver odd") && table.contains("| exact "), "{table}");
        table
    };
    assert!(row(&[], 0).contains("| ok "));
    assert!(row(&NO_COUNTS, 1).contains("| failed "));

    let output = odd.run("devices --check --json", &[("FIND", "__kernel"), ("SIGNAL", "11")]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    expect_status(output, 1);
    let families = report["families"].as_array().unwrap();
    assert!(
        families.len() > 20 && families.iter().all(|row| row["result"] == "crashed"),
        "{report}"
    );
}

#[test]
fn groups_of_32_are_enough() {
    if !has_pocl() {
        return;
    }
    for family in ["ssim", "register", "filter-box"] {
        let mut command = Sandbox::new()
            .command(&format!("devices --check --json --family {family} --device portable"));
        let output =
            command.current_dir(".").env("POCL_MAX_WORK_GROUP_SIZE", "32").output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["families"][0]["result"], "ok", "{report}");
    }
}
