//! `--report`: one page and a folder of pictures, which name each other by relative paths.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use radixel::{Convert, Depth};
use radixel_io::Format;
use radixel_io::fs::Temporary;
use serde::Serialize;

use super::entry::{Entry, Status};
use super::pairing::Paired;
use super::{source, text};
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

/// A pair's files within the folder of pictures. They are numbered, so no name needs escaping.
#[derive(Default, Serialize)]
pub(crate) struct Pictures {
    baseline: Option<String>,
    test: Option<String>,
    highlight: Option<String>,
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

    /// Identical pairs get none, or a report would be as large as both trees.
    pub(super) fn keep_pictures(
        &self,
        index: usize,
        pair: &Paired,
        entry: &Entry,
    ) -> Result<Pictures> {
        let Some(shape) =
            entry.shape.filter(|_| entry.status != Status::Match || entry.has_changes)
        else {
            return Ok(Pictures::default());
        };
        let frame = (shape.frames > 1).then_some(entry.frame);
        let keep = |path: &Option<PathBuf>, role| {
            path.as_ref().map(|path| self.keep(path, frame, &format!("{index}-{role}"))).transpose()
        };
        Ok(Pictures {
            baseline: keep(&pair.baseline, "baseline")?,
            test: keep(&pair.test, "test")?,
            highlight: entry.has_changes.then(|| highlight_name(index)),
        })
    }

    /// Copies a file that browsers show, and makes a PNG of any other, or of one frame.
    fn keep(&self, path: &Path, frame: Option<usize>, stem: &str) -> Result<String> {
        use Format::{Bmp, Gif, Jpeg, Png, WebP};
        if let (Some(format @ (Bmp | Gif | Jpeg | Png | WebP)), None) =
            (Format::detect_file(path), frame)
        {
            let name = format!("{stem}.{}", format.to_string().to_lowercase());
            super::update::copy(path, &self.staged_path(&name))?;
            return Ok(name);
        }
        let (mut pixels, name) =
            (source::frame_of(path, frame.unwrap_or(0))?, format!("{stem}.png"));
        if pixels.desc.depth.is_float() {
            pixels =
                pixels.apply(Convert::to(Depth::U8).scale(255.0))?.described_by(pixels.shape());
            pixels.channels.set_maximum(None, Depth::U8);
        }
        // These would only be warned of.
        (pixels.metadata.resolution, pixels.metadata.unread) = Default::default();
        OutputFile::new(&self.staged_path(&name))?
            .write_frames(Png, [pixels.into_file(Png)])?
            .commit()?;
        Ok(name)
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
                concat!(include_str!("viewer.js"), "\n", include_str!("page.js")),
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
