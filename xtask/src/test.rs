//! `cargo xtask test`.

use anyhow::Result;

use crate::{cargo, drivers, execute, workspace_root};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Install PoCL, the OpenCL headers, Oclgrind, Chromium and ffmpeg first, or say how to
    #[arg(long)]
    install_drivers: bool,
    /// Also run the exhaustive sweeps
    #[arg(long)]
    exhaustive: bool,
    /// Run only the tests whose names hold one of these
    filters: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let mut cargo = cargo();
    cargo.current_dir(workspace_root()).env("RADIXEL_REQUIRE_OPENCL", "1");
    // Examples open their contexts as users do, and should not fill the user's own cache.
    cargo.env("RADIXEL_CACHE_MB", "0");
    if arguments.install_drivers && drivers::install()? {
        cargo.envs(
            ["POCL", "HEADERS", "OCLGRIND", "CHROMIUM", "FFMPEG"]
                .map(|name| (format!("RADIXEL_REQUIRE_{name}"), "1")),
        );
    }
    cargo
        .args(["test", "--workspace", "--locked", "--no-fail-fast", "--"])
        .args(&arguments.filters);
    if arguments.exhaustive {
        cargo.arg("--include-ignored");
    }
    execute(&mut cargo)
}
