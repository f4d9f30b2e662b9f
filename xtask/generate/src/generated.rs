//! Committed files that a chore writes.

use std::fs;

use anyhow::{Result, bail};
use xtask::workspace_root;

/// Makes the workspace's file at `path` hold `text`. With `check` it fails instead, and shows the difference.
pub(crate) fn keep(path: &str, text: &str, check: bool) -> Result<()> {
    let file = workspace_root().join(path);
    let held = fs::read_to_string(&file).unwrap_or_default();
    if held == text {
        return Ok(());
    }
    if check {
        let changes = similar::TextDiff::from_lines(&held[..], text);
        bail!(
            "{path} is stale; if this change is meant, run the chore without --check\n{}",
            changes.unified_diff().context_radius(0)
        );
    }
    eprintln!("wrote {path}");
    file.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(file, text)?)
}
