//! The verdicts, for a person to read.

use super::entry::{Entry, Status};
use crate::console::printable;

/// A line for each pair of note, and the totals. Errors have gone to standard error already.
pub(crate) fn render(entries: &[Entry], is_of_folders: bool) -> String {
    let is_listed =
        |entry: &&Entry| entry.status != Status::Error && (entry.is_of_note() || !is_of_folders);
    let line = |entry: &Entry| {
        printable(&format!("{}: {}: {}", entry.status.name(), entry.name, entry.details()))
    };
    let lines =
        entries.iter().filter(is_listed).map(line).chain(is_of_folders.then(|| totals(entries)));
    lines.map(|line| line + "\n").collect()
}

pub(super) fn totals(entries: &[Entry]) -> String {
    let total = |&status: &Status| {
        let count = entries.iter().filter(|entry| entry.status == status).count();
        (count > 0).then(|| format!("{count} {}", status.name()))
    };
    let totals: Vec<_> = Status::ALL.iter().rev().filter_map(total).collect();
    format!("{} pair(s): {}", entries.len(), totals.join(", "))
}
