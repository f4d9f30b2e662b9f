//! `cargo xtask test`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, ensure};
use xtask::{cargo, execute, workspace_root};

use crate::{drivers, python};

/// Parts of tests' names, the slowest first. PoCL builds one kernel at a time in a process, so each
/// share gets its own. The tests in one build many of the same kernels.
const SHARES: [&[&str]; 6] = [
    &["dft_", "convolve::", "spectra", "phase_correlate::"],
    &["graph_", "small_operations::", "properties::", "reduce::"],
    &["filter"],
    &["diff"],
    &["color", "convert::"],
    &["oclgrind::"],
];

/// Examples open their contexts as users do, and should not fill the user's own cache.
pub(crate) const VARIABLES: [(&str, &str); 2] =
    [("RADIXEL_REQUIRE_OPENCL", "1"), ("RADIXEL_CACHE_MB", "0")];

/// PoCL spends two thirds of a build on optimising, and most tests' images are too small to repay that.
const QUICK_BUILDS: [(&str, &str); 2] =
    [("POCL_EXTRA_BUILD_FLAGS", "-cl-opt-disable"), ("POCL_WORK_GROUP_METHOD", "loops")];

/// Unoptimised, this share's long transforms are slow, and overflow PoCL's stacks.
const TRANSFORMS: usize = 0;

pub(crate) fn build_variables(
    optimises: bool,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    QUICK_BUILDS.into_iter().filter(move |_| !optimises)
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Install PoCL, the OpenCL headers, Oclgrind, Chromium, Firefox, ffmpeg and Python's test packages first, or say how to
    #[arg(long)]
    install_drivers: bool,
    /// Also run the exhaustive sweeps
    #[arg(long)]
    exhaustive: bool,
    /// Run only the conformance suite, as on a device with 32 KB of local memory, groups of 256 and no f64
    #[arg(long)]
    small_device: bool,
    /// Run only the Python package's tests
    #[arg(long, conflicts_with = "small_device")]
    python: bool,
    /// Run only the tests whose names hold one of these
    filters: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let has_drivers = arguments.install_drivers && drivers::install()?;
    if arguments.install_drivers || arguments.python {
        python::install_tools()?;
    }
    if arguments.python {
        return python::test(&arguments.filters, arguments.exhaustive);
    }
    let shim = arguments.small_device.then(small_device_shim).transpose()?;
    let tests = |targets: &[&str]| {
        let mut cargo = cargo();
        cargo.current_dir(workspace_root()).envs(VARIABLES);
        cargo
            .args(["test", "--quiet", "--workspace", "--locked", "--no-fail-fast"])
            .args(targets)
            .arg("--");
        if has_drivers {
            let tools = ["POCL", "HEADERS", "OCLGRIND", "CHROMIUM", "FIREFOX", "FFMPEG"];
            cargo.envs(tools.map(|name| (format!("RADIXEL_REQUIRE_{name}"), "1")));
        }
        cargo.envs(shim.iter().map(|shim| ("RADIXEL_OPENCL_LIBRARY", shim)));
        cargo.args(arguments.exhaustive.then_some("--include-ignored"));
        cargo
    };
    let targets: &[_] = if shim.is_some() { &["--test", "suite"] } else { &["--all-targets"] };
    let doctests = || shim.is_none().then(|| tests(&["--doc"]).args(&arguments.filters).status());
    execute(&mut build(targets))?;
    in_shares(|| tests(targets), &arguments.filters, arguments.exhaustive)?;
    ensure!(doctests().transpose()?.is_none_or(|status| status.success()), "doctests failed");
    if shim.is_none() && arguments.filters.is_empty() {
        python::test(&[], arguments.exhaustive)?;
    }
    Ok(())
}

/// Builds tests, and shows its progress.
pub(crate) fn build(targets: &[&str]) -> Command {
    let mut cargo = cargo();
    cargo
        .current_dir(workspace_root())
        .args(["test", "--workspace", "--locked", "--no-run"])
        .args(targets);
    cargo
}

/// Runs `tests` in a process for each core. With `filters`, one will do.
pub(crate) fn in_shares(
    tests: impl Fn() -> Command + Sync,
    filters: &[String],
    optimises_all: bool,
) -> Result<()> {
    if !filters.is_empty() {
        return execute(tests().args(filters));
    }
    // A test that matches several shares runs in the first, and the last share is all the rest.
    let run_share = |index: usize| -> Result<bool> {
        let own = SHARES.get(index).copied().unwrap_or_default();
        let earlier = SHARES[..index].concat().into_iter().flat_map(|name| ["--skip", name]);
        let name = if own.is_empty() { "the others".into() } else { own.join(" ") };
        eprintln!("testing {name}");
        let (start, variables) =
            (std::time::Instant::now(), build_variables(optimises_all || index == TRANSFORMS));
        let output = tests().envs(variables).args(own).args(earlier).output()?;
        let mut stdout = io::stdout().lock();
        writeln!(stdout, "tested {name} in {} s", start.elapsed().as_secs())?;
        io::stderr().write_all(&output.stderr)?;
        stdout
            .write_all(without_empty_runs(&String::from_utf8_lossy(&output.stdout)).as_bytes())?;
        Ok(output.status.success())
    };
    let waiting = Mutex::new([SHARES.len()].into_iter().chain(0..SHARES.len()));
    let next = || waiting.lock().ok()?.next();
    let work = || std::iter::from_fn(next).map(run_share).collect::<Result<Vec<_>>>();
    let passed = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().expect("it only waits for processes"))
            .collect::<Result<Vec<_>>>()
    })?;
    ensure!(!passed.concat().contains(&false), "tests failed");
    Ok(())
}

fn without_empty_runs(report: &str) -> String {
    let is_telling = |line: &&str| {
        !["running 0 tests", ""].contains(&line.trim())
            && !line.starts_with("test result: ok. 0 passed")
    };
    report.split_inclusive('\n').filter(is_telling).collect()
}

fn small_device_shim() -> Result<PathBuf> {
    let (source, shim) = (
        workspace_root().join("tests/c/shim.c"),
        std::env::current_exe()?.with_file_name("small-device.so"),
    );
    let mut cc = Command::new("cc");
    execute(
        cc.args(["-shared", "-fPIC", "-DSMALL_DEVICE"]).arg(source).args(["-ldl", "-o"]).arg(&shim),
    )?;
    Ok(shim)
}
