//! The chores that write committed files. `cargo xtask` builds this and runs it.

mod api;
mod chart;
mod generated;
mod snapshots;

use std::process::ExitCode;

use anyhow::anyhow;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let word = |index: usize| words.get(index).and_then(|word| word.to_str());
    let check = word(1) == Some("--check");
    xtask::exit_code(match (word(0), words.get(2)) {
        (Some("api"), None) => api::run(check),
        (Some("chart"), None) => chart::run(check),
        (Some("snapshots"), None) => snapshots::refresh_or_check(check),
        (Some("snapshots"), Some(folder)) => snapshots::copy_to(folder.as_ref()),
        _ => Err(anyhow!("this is run by `cargo xtask`")),
    })
}
