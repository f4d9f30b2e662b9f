//! `--update`: making the tests the new baselines.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

use super::entry::Status;
use super::pairing::Paired;
use super::text;
use crate::files::Draft;

/// Copies a changed or new test to `destination`, or with `prunes` deletes a baseline that has none.
/// Returns what was done, if anything.
pub(crate) fn accept(
    pair: &Paired,
    status: Status,
    destination: &Path,
    prunes: bool,
) -> Result<Option<&'static str>> {
    match (status, &pair.test) {
        (Status::Different | Status::SizeMismatch, Some(test)) => {
            copy(test, destination).map(|()| Some("updated"))
        }
        (Status::New, Some(test)) => copy(test, destination).map(|()| Some("added")),
        (Status::Missing, _) if prunes => fs::remove_file(destination)
            .with_context(|| text::of(destination))
            .map(|()| Some("deleted")),
        _ => Ok(None),
    }
}

pub(super) fn copy(from: &Path, to: &Path) -> Result<()> {
    let (mut source, mut draft) =
        (File::open(from).with_context(|| text::of(from))?, Draft::with_folders(to)?);
    io::copy(&mut source, draft.file()).with_context(|| text::of(to))?;
    draft.publish()
}
