//! `--json`.

use anyhow::Result;
use serde::Serialize;

use super::entry::Entry;

#[derive(Serialize)]
struct Document<'a> {
    passed: bool,
    pairs: &'a [Entry],
}

pub(crate) fn render(entries: &[Entry], passed: bool) -> Result<String> {
    Ok(serde_json::to_string_pretty(&Document { passed, pairs: entries })? + "\n")
}
