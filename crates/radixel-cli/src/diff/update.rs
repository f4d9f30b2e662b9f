//! `--update`: making the tests the new baselines.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::entry::Status;
use super::pairing::Paired;
use super::text;
use crate::files::{self, OutputFile};

/// Copies a changed or new test to `destination`, or with `prunes` deletes a baseline that has none.
/// `folder` is the tree that it lies in, if any. Returns what was done, if anything.
pub(crate) fn accept(
    pair: &Paired,
    status: Status,
    destination: &Path,
    folder: Option<&Path>,
    prunes: bool,
) -> Result<Option<&'static str>> {
    let deed = match status {
        Status::Different | Status::SizeMismatch => "updated",
        Status::New => "added",
        Status::Missing if prunes => "deleted",
        _ => return Ok(None),
    };
    if let Some(folder) = folder {
        // Other baselines, or other projects, may lead to the same file.
        let real = files::real(destination);
        let is_its_own = real == files::real(folder).join(&pair.name);
        ensure!(
            is_its_own,
            "{} is a link to {}, which is left as it is",
            text::of(destination),
            text::of(&real)
        );
    }
    match &pair.test {
        Some(test) => copy(test, destination)?,
        None => fs::remove_file(destination).with_context(|| text::of(destination))?,
    }
    Ok(Some(deed))
}

pub(super) fn copy(from: &Path, to: &Path) -> Result<()> {
    let (mut source, mut copy) =
        (File::open(from).with_context(|| text::of(from))?, OutputFile::with_folders(to)?);
    io::copy(&mut source, &mut copy.file).with_context(|| text::of(to))?;
    copy.commit()
}
