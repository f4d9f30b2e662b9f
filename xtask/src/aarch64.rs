//! `cargo xtask aarch64`: the native back end's tests on 64-bit ARM, under emulation.

use std::env;
use std::process::Command;

use anyhow::Result;
use xtask::{execute, workspace_root};

use crate::drivers;

const TARGET: &str = "aarch64-unknown-linux-gnu";
/// rustup may be absent or offline, so the compiler comes from conda-forge, which has this one's library for ARM.
const TOOLCHAIN: [&str; 2] = ["rust=1.94.0", "rust-std-aarch64-unknown-linux-gnu=1.94.0"];
/// These start other programs, which the emulator does not follow, or need OpenCL.
const SKIPPED: [&str; 5] =
    ["::opencl", "oclgrind::", "disk_cache::", "runtime::", "the_cache_lets_go"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only the tests whose names hold one of these
    filters: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    drivers::install_packages(&["qemu-user", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"])?;
    let folder = workspace_root().join("target/aarch64");
    let programs = folder.join("toolchain/bin");
    if !programs.join("cargo").exists() {
        let words = ["create", "--quiet", "--yes", "--channel=conda-forge", "--prefix"];
        execute(
            Command::new("micromamba").args(words).arg(folder.join("toolchain")).args(TOOLCHAIN),
        )?;
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let mut cargo = Command::new(programs.join("cargo"));
    cargo
        .current_dir(workspace_root())
        .env("PATH", env::join_paths(env::split_paths(&path).chain([programs.clone()]))?)
        .env("RUSTC", programs.join("rustc"))
        // Unoptimised dependencies take longer to emulate than to optimise.
        .envs([("CARGO_PROFILE_DEV_OPT_LEVEL", "1"), ("CARGO_PROFILE_DEV_DEBUG", "false")])
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc")
        .env(
            "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER",
            "qemu-aarch64 -L /usr/aarch64-linux-gnu",
        )
        .env_remove("RADIXEL_REQUIRE_OPENCL")
        .args([
            "test",
            "--locked",
            "--no-fail-fast",
            "--target",
            TARGET,
            "--lib",
            "--test",
            "suite",
        ])
        .args(["-p", "radixel-tests", "-p", "radixel-ops", "-p", "radixel-graph", "--"])
        .args(SKIPPED.into_iter().flat_map(|name| ["--skip", name]))
        .args(&arguments.filters);
    execute(&mut cargo)
}
