//! `--markdown`: a summary for a pull request.

use super::entry::Entry;
use super::summary::totals;
use crate::console::printable;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_TABLE_BYTES: usize = 50_000;
const MAX_ROWS: usize = 100;

/// `has_passed` is what the exit status will say.
pub(crate) fn render(entries: &[Entry], has_passed: bool) -> String {
    let verdict = if has_passed { "passed" } else { "failed" };
    let mut page = format!("### radixel diff {verdict}\n\n{}\n", totals(entries));
    let mut listed: Vec<_> = entries.iter().filter(|entry| entry.is_of_note()).collect();
    listed.sort_by_key(|entry| entry.status);
    if !listed.is_empty() {
        page += "\n| status | name | details |\n|---|---|---|\n";
    }
    for (index, entry) in listed.iter().enumerate() {
        let status =
            format!("{}{}", entry.status.name(), if entry.updated { ", updated" } else { "" });
        let row = format!("| {status} | {} | {} |\n", code(&entry.name), code(&entry.details()));
        if index == MAX_ROWS || page.len() + row.len() > MAX_TABLE_BYTES {
            return format!("{page}\nAnd {} more.\n", listed.len() - index);
        }
        page += &row;
    }
    page
}

/// Nothing in it is markup, a link or a mention, and it cannot end its cell.
fn code(text: &str) -> String {
    let is_plain = |c: char| !c.is_ascii_punctuation() || "/-,.%()".contains(c);
    let escape = |c: char| if is_plain(c) { c.into() } else { format!("&#{};", u32::from(c)) };
    format!(
        "<code>{}</code>",
        printable(text).chars().map(escape).collect::<String>().replace("www.", "www&#46;")
    )
}
