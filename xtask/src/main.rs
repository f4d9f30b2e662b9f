//! The project's chores: `cargo xtask --help` lists them.

mod api;
mod chart;
mod drivers;
mod gen_kernels;
mod generated;
mod outside;
mod snapshots;
mod test;

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "radixel's chores")]
enum Chore {
    /// List the public surface in api/: the crates, the command line and the C header
    Api(Check),
    /// Draw the README's chart from the tables of docs/performance.md
    Chart(Check),
    /// As `radixel gen-kernels`. Alone it refreshes the snapshots, and with just --check it checks them
    GenKernels(gen_kernels::Arguments),
    /// Install the command line and build the embedding example, as users do, outside the workspace
    Outside,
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
    let result = match Chore::parse() {
        Chore::Api(Check { check }) => api::run(check),
        Chore::Chart(Check { check }) => chart::run(check),
        Chore::GenKernels(arguments) => gen_kernels::run(&arguments),
        Chore::Outside => outside::run(),
        Chore::Test(arguments) => test::run(&arguments),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// Runs `command` to its end, and fails if it does.
fn execute(command: &mut Command) -> Result<()> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` ended with {status}");
    Ok(())
}

/// Runs `command` to its end, and returns its standard output.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
