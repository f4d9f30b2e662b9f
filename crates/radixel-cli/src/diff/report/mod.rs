//! `--report`: one page and a folder of pictures, which name each other by relative paths.

mod pictures;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use radixel_io::fs::Temporary;
use serde::Serialize;

pub(crate) use self::pictures::Pictures;
use super::entry::Entry;
use super::text;
use crate::files::OutputFile;

pub(crate) const PAGE: &str = "index.html";
pub(super) const PICTURES: &str = "radixel-pictures";
/// By which a page is known to be an earlier report, and safe to replace.
const SIGNATURE: &str = r#"<meta name="generator" content="radixel">"#;

/// A report in the making. An earlier one stays whole until this is published.
pub(crate) struct Report {
    folder: PathBuf,
    staged: Temporary,
    page: OutputFile,
}

#[derive(Serialize)]
struct Data<'a> {
    title: &'a str,
    passed: bool,
    folder: &'static str,
    pairs: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    entry: &'a Entry,
    details: String,
    frame: usize,
    pictures: &'a Pictures,
}

impl Report {
    pub(crate) fn start(folder: &Path) -> Result<Self> {
        let page = folder.join(PAGE);
        let is_foreign =
            fs::read(&page).is_ok_and(|old| !String::from_utf8_lossy(&old).contains(SIGNATURE));
        ensure!(
            !is_foreign,
            "{} is not a report, and would be overwritten: choose another folder",
            text::of(&page)
        );
        let page = OutputFile::with_folders(&page)?;
        let staged = Temporary::folder_in(folder).with_context(|| text::of(folder))?;
        fs::create_dir(staged.path().join(PICTURES)).with_context(|| text::of(folder))?;
        Ok(Self { folder: folder.into(), staged, page })
    }

    pub(super) fn highlight_path(&self, index: usize) -> PathBuf {
        self.staged_path(&highlight_name(index))
    }

    fn staged_path(&self, name: &str) -> PathBuf {
        self.staged.path().join(PICTURES).join(name)
    }

    pub(crate) fn publish(
        self,
        title: &str,
        entries: &[Entry],
        pictures: &[Pictures],
        passed: bool,
    ) -> Result<()> {
        let row = |(entry, pictures)| Row {
            entry,
            pictures,
            details: Entry::details(entry),
            frame: entry.frame,
        };
        let mut pairs: Vec<_> = entries.iter().zip(pictures).map(row).collect();
        let score = |row: &Row<'_>| row.entry.metrics.first().map_or(0.0, |first| first.score);
        let rank = |row: &Row<'_>| (row.entry.status, !row.entry.has_changes);
        pairs.sort_by(|a, b| rank(a).cmp(&rank(b)).then(score(a).total_cmp(&score(b))));
        let data = serde_json::to_string(&Data { title, passed, folder: PICTURES, pairs })?;
        // The data goes in last, since a file may be named like a placeholder.
        let page = include_str!("page.html")
            .replace("/* STYLE */", include_str!("page.css"))
            .replace(
                "/* SCRIPT */",
                &[include_str!("viewer.js"), include_str!("gestures.js"), include_str!("page.js")]
                    .join("\n"),
            )
            .replace("/* DATA */", &text::script_safe(&data));

        let published = self.folder.join(PICTURES);
        let exchange = || {
            if published.exists() {
                fs::rename(&published, self.staged.path().join("old"))?;
            }
            fs::rename(self.staged.path().join(PICTURES), &published)
        };
        exchange().with_context(|| text::of(&published))?;
        self.page.commit_bytes(page)
    }
}

fn highlight_name(index: usize) -> String {
    format!("{index}-highlight.png")
}
