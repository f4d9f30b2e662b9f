//! Running commands, for the project's chores.

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

/// The Cargo that runs the chore.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// The folder of the workspace's manifest.
pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// Runs `command` to its end, and fails if it does.
pub fn execute(command: &mut Command) -> Result<()> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` ended with {status}");
    Ok(())
}

/// Runs `command` to its end, and returns its standard output.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Builds one `target` with the whole workspace's features, as the tests do, and gives its command.
pub fn built(kind: &str, target: &str) -> Result<Command> {
    let build = ["build", "--quiet", "--locked", "--workspace", &format!("--{kind}"), target];
    execute(cargo().current_dir(workspace_root()).args(build))?;
    let folder = if kind == "example" { "examples" } else { "." };
    Ok(Command::new(std::env::current_exe()?.with_file_name(folder).join(target)))
}

/// Reports a failure.
pub fn exit_code(result: Result<()>) -> ExitCode {
    result
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
