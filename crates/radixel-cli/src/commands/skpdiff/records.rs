//! skpdiff's JSON and CSV.

use std::path::{Path, PathBuf};

use anyhow::Result;
use radixel::diff::BuiltIn;
use serde::Serialize;

use super::Named;
use crate::diff::comparer::Findings;
use crate::diff::text;

/// The result of a pair that cannot be compared.
const UNCOMPARED: f64 = -1.0;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Record {
    #[serde(skip)]
    key: String,
    common_name: String,
    difference_path: String,
    rgb_diff_path: String,
    white_diff_path: String,
    baseline_path: String,
    test_path: String,
    pub(super) width: usize,
    pub(super) height: usize,
    max_red_diff: u8,
    max_green_diff: u8,
    max_blue_diff: u8,
    diffs: Vec<Diff>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Diff {
    differ_name: &'static str,
    result: f64,
    points_of_interest: u64,
}

#[derive(Serialize)]
struct Document<'a> {
    records: &'a [Record],
}

impl Record {
    pub(super) fn uncompared(pair: &Named, differs: &[&'static str]) -> Self {
        let diff = |&differ_name| Diff { differ_name, result: UNCOMPARED, points_of_interest: 0 };
        Self {
            key: text::of(pair.paths[0].file_name().unwrap_or_default().as_ref()),
            common_name: text::of(&pair.common_name),
            baseline_path: absolute(&pair.paths[0]),
            test_path: absolute(&pair.paths[1]),
            diffs: differs.iter().map(diff).collect(),
            ..Self::default()
        }
    }

    pub(super) fn is_compared(&self) -> bool {
        self.diffs.iter().all(|diff| diff.result != UNCOMPARED)
    }

    pub(super) fn set_findings(&mut self, findings: &Findings, metrics: &[BuiltIn]) {
        for ((diff, tally), &metric) in self.diffs.iter_mut().zip(&findings.tallies).zip(metrics) {
            (diff.result, diff.points_of_interest) = (tally.score(metric), tally.different);
        }
        // Rounded up, so that a change in the low bits of a deeper picture still shows.
        let in_bytes = |largest: f32| {
            (f64::from(largest) * 255.0 / f64::from(findings.white.max(1.0))).ceil() as u8
        };
        [self.max_red_diff, self.max_green_diff, self.max_blue_diff, _] =
            findings.exact.largest.map(in_bytes);
    }

    pub(super) fn set_pictures(&mut self, paths: [Option<PathBuf>; 3]) {
        [self.difference_path, self.rgb_diff_path, self.white_diff_path] =
            paths.map(|path| path.as_deref().map(absolute).unwrap_or_default());
    }
}

fn absolute(path: &Path) -> String {
    text::of(std::path::absolute(path).as_deref().unwrap_or(path))
}

pub(super) fn json(records: &[Record], is_padded: bool) -> Result<String> {
    let json = text::script_safe(&serde_json::to_string_pretty(&Document { records })?);
    Ok(if is_padded { format!("var SkPDiffRecords = {json};\n") } else { json + "\n" })
}

pub(super) fn csv(differs: &[&str], records: &[Record]) -> String {
    let row = |record: &Record| {
        let results = record.diffs.iter().map(|diff| format!(", {}", decimal(diff.result)));
        cell(&record.key) + &results.collect::<String>() + "\n"
    };
    format!("key, {}\n", differs.join(", ")) + &records.iter().map(row).collect::<String>()
}

/// Six places, as skpdiff has, unless they would make a pair that differs look identical.
fn decimal(result: f64) -> String {
    let short = format!("{result:.6}");
    if short == "1.000000" && result < 1.0 { result.to_string() } else { short }
}

/// A spreadsheet would run a cell that starts like a formula, so that gets an apostrophe.
fn cell(name: &str) -> String {
    let is_formula =
        name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r']);
    let text = if is_formula { format!("'{name}") } else { name.into() };
    if text.contains([',', ';', '"', '\t', '\n', '\r']) || text.starts_with(' ') {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
