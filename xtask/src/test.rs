//! `cargo xtask test`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Result, ensure};

use crate::{cargo, drivers, execute, workspace_root};

/// The tests whose names hold these make about half of the builds.
const SECOND_PROCESS: [&str; 3] = ["dft_", "convolve::", "spectra"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Install PoCL, the OpenCL headers, Oclgrind, Chromium and ffmpeg first, or say how to
    #[arg(long)]
    install_drivers: bool,
    /// Also run the exhaustive sweeps
    #[arg(long)]
    exhaustive: bool,
    /// Run only the conformance suite, as on a device with 32 KB of local memory, groups of 256 and no f64
    #[arg(long)]
    small_device: bool,
    /// Run only the tests whose names hold one of these
    filters: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let has_drivers = arguments.install_drivers && drivers::install()?;
    let folder = tempfile::tempdir()?;
    let shim = arguments.small_device.then(|| small_device_shim(folder.path())).transpose()?;
    let tests = || {
        let mut cargo = cargo();
        cargo.current_dir(workspace_root()).env("RADIXEL_REQUIRE_OPENCL", "1");
        // Examples open their contexts as users do, and should not fill the user's own cache.
        cargo.env("RADIXEL_CACHE_MB", "0");
        if has_drivers {
            let tools = ["POCL", "HEADERS", "OCLGRIND", "CHROMIUM", "FFMPEG"];
            cargo.envs(tools.map(|name| (format!("RADIXEL_REQUIRE_{name}"), "1")));
        }
        cargo.args(["test", "--workspace", "--locked", "--no-fail-fast"]);
        if let Some(shim) = &shim {
            cargo.env("RADIXEL_OPENCL_LIBRARY", shim).args(["--test", "suite"]);
        }
        cargo.arg("--").args(arguments.exhaustive.then_some("--include-ignored"));
        cargo
    };
    if !arguments.filters.is_empty() {
        return execute(tests().args(&arguments.filters));
    }
    // PoCL builds one kernel at a time in a process, so two processes take half as long.
    thread::scope(|scope| {
        let aside = scope.spawn(|| tests().args(SECOND_PROCESS).output());
        let others = execute(tests().args(SECOND_PROCESS.iter().flat_map(|name| ["--skip", name])));
        let aside = aside.join().expect("it only waits for a process")?;
        io::stderr().write_all(&aside.stderr)?;
        io::stdout().write_all(&aside.stdout)?;
        ensure!(aside.status.success(), "tests of {} failed", SECOND_PROCESS.join(" or "));
        others
    })
}

fn small_device_shim(folder: &Path) -> Result<PathBuf> {
    let (source, shim) = (workspace_root().join("tests/c/shim.c"), folder.join("small.so"));
    let mut cc = Command::new("cc");
    execute(
        cc.args(["-shared", "-fPIC", "-DSMALL_DEVICE"]).arg(source).args(["-ldl", "-o"]).arg(&shim),
    )?;
    Ok(shim)
}
