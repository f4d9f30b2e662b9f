//! The project's chores: `cargo xtask --help` lists them.

mod aarch64;
mod drivers;
mod other_drivers;
mod outside;
mod python;
mod test;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use xtask::{built, execute, exit_code};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "radixel's chores")]
enum Chore {
    /// Run the native back end's tests for 64-bit ARM, under qemu-user
    Aarch64(aarch64::Arguments),
    /// List the public surface in api/: the crates, the command line and the C header
    Api(Check),
    /// Draw the README's chart from the tables of docs/performance.md
    Chart(Check),
    /// As `radixel gen-kernels`. Alone it refreshes the snapshots, and with just --check it checks them
    #[command(disable_help_flag = true)]
    GenKernels {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<OsString>,
    },
    /// Fetch Intel's and Mesa's OpenCL for the processor, and run the conformance suite on each
    OtherDrivers(other_drivers::Arguments),
    /// Install the command line and build the embedding example, as users do, outside the workspace
    Outside {
        /// Install the Python package in their place, from its folder and from git
        #[arg(long)]
        python: bool,
    },
    /// Run the tests, with a missing OpenCL device counted as a failure
    Test(test::Arguments),
}

#[derive(clap::Args)]
struct Check {
    /// Write nothing, and fail if that leaves a file stale
    #[arg(long)]
    check: bool,
}

fn main() -> ExitCode {
    let flag = |check: bool| Vec::from_iter(check.then(|| "--check".into()));
    exit_code(match Chore::parse() {
        Chore::Aarch64(arguments) => aarch64::run(&arguments),
        Chore::Api(Check { check }) => generate("api", &flag(check)),
        Chore::Chart(Check { check }) => generate("chart", &flag(check)),
        Chore::GenKernels { words } => gen_kernels(&words),
        Chore::OtherDrivers(arguments) => other_drivers::run(&arguments),
        Chore::Outside { python } => outside::run(python),
        Chore::Test(arguments) => test::run(&arguments),
    })
}

fn generate(what: &str, words: &[OsString]) -> Result<()> {
    execute(built("bin", "xtask-generate")?.arg(what).args(words))
}

fn gen_kernels(words: &[OsString]) -> Result<()> {
    match words {
        [] => generate("snapshots", words),
        [flag] if flag == "--check" => generate("snapshots", words),
        [flag, _] if flag == "--out" => generate("snapshots", words),
        _ => execute(built("bin", "radixel")?.arg("gen-kernels").args(words)),
    }
}
