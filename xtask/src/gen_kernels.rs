//! `cargo xtask gen-kernels`.

use std::ffi::OsString;

use anyhow::Result;

use crate::{cargo, execute, snapshots, workspace_root};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

pub(crate) fn run(Arguments { words }: &Arguments) -> Result<()> {
    match &words[..] {
        [] => snapshots::refresh_or_check(false),
        [flag] if flag == "--check" => snapshots::refresh_or_check(true),
        [flag, folder] if flag == "--out" => snapshots::copy_to(folder.as_ref()),
        _ => execute(
            cargo()
                .args(["run", "--quiet", "--package", "radixel-cli", "--manifest-path"])
                .arg(workspace_root().join("Cargo.toml"))
                .args(["--", "gen-kernels"])
                .args(words),
        ),
    }
}
