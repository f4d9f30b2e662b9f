//! Finding the files that a glob matches. The `glob` crate's own search drops names that are not UTF-8.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

/// In sorted order.
pub(super) fn matches_of(pattern: &str) -> Result<Vec<PathBuf>> {
    let is_literal = |path: &&Path| !path.to_string_lossy().contains(['*', '?', '[']);
    let root = Path::new(pattern).ancestors().skip(1).find(is_literal).unwrap_or(Path::new(""));
    let rest = Path::new(pattern).strip_prefix(root)?;
    let depth = if pattern.contains("**") { usize::MAX } else { rest.components().count() };
    let glob = Pattern::new(&rest.to_string_lossy()).context(pattern.to_owned())?;
    let as_a_shell = MatchOptions {
        require_literal_separator: true,
        require_literal_leading_dot: true,
        case_sensitive: true,
    };

    let (start, mut paths) = (Path::new(".").join(root), Vec::new());
    for entry in WalkDir::new(&start).min_depth(1).max_depth(depth) {
        let path = entry?.into_path();
        let name = path.strip_prefix(&start)?;
        if glob.matches_with(&name.to_string_lossy(), as_a_shell) && !path.is_dir() {
            paths.push(root.join(name));
        }
    }
    paths.sort();
    Ok(paths)
}
