//! Making sure that no output replaces an input or another output.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub(crate) fn check_collisions<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: &[PathBuf],
) -> Result<()> {
    if outputs.is_empty() {
        return Ok(());
    }
    let (inputs, mut taken): (HashSet<_>, _) =
        (inputs.into_iter().map(real).collect(), HashSet::new());
    for output in outputs {
        let (real, name) = (real(output), super::name_of(output, "standard output"));
        let is_input = inputs.contains(&real) && !super::is_standard_stream(output);
        ensure!(!is_input, "{name} is an input, and would be overwritten");
        ensure!(taken.insert(real), "two outputs would share {name}");
    }
    Ok(())
}

/// With the links resolved in as much of `path` as exists.
pub(crate) fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve =
        |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolve).unwrap_or(path)
}
