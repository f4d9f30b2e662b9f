//! Choosing pairs by their names.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use glob::{MatchOptions, Pattern};

use super::text;

/// A glob. With no `/` it stands for a file or a folder at any depth, and a folder stands for all that is in it.
#[derive(Clone)]
pub(crate) struct NamePattern {
    glob: Pattern,
    is_anchored: bool,
}

impl NamePattern {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let path = text::of(Path::new(text));
        let glob = path.trim_start_matches("./").trim_matches('/');
        ensure!(!glob.is_empty(), "give a name or a pattern, such as checkout/*.png");
        let is_anchored = path.trim_end_matches('/').contains('/');
        Ok(Self { glob: Pattern::new(glob).with_context(|| format!("`{text}`"))?, is_anchored })
    }

    pub(crate) fn matches(&self, name: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        name.ancestors()
            .filter_map(
                |path| if self.is_anchored { Some(path) } else { path.file_name().map(Path::new) },
            )
            .any(|part| {
                let part = text::of(part);
                // A name such as `[id].png` stands for itself too.
                part == self.glob.as_str() || self.glob.matches_with(&part, options)
            })
    }

    pub(crate) fn as_str(&self) -> &str {
        self.glob.as_str()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_read_as_git_reads_one() {
        let matches =
            |pattern| NamePattern::parse(pattern).unwrap().matches(Path::new("shop/cart/[id].png"));
        let chosen = [
            "*.png",
            "cart",
            "cart/",
            "./shop",
            "shop/*",
            "shop/**/*.png",
            "**/cart/*",
            "[id].png",
        ];
        assert_eq!(chosen.map(matches), [true; 8]);
        assert_eq!(["shop/*.png", "cart/*", "./cart", "car", "*.jpg"].map(matches), [false; 5]);
    }
}
