//! `radixel skpdiff`: the comparison of `radixel diff`, with the flags and outputs of Skia's tool.

mod patterns;
mod pictures;
mod records;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use radixel::diff::{BuiltIn, Workspace};

use self::patterns::matches_of;
use self::records::Record;
use crate::diff::comparer::{Comparer, Outcome};
use crate::diff::ignoring::Ignored;
use crate::diff::run::as_png;
use crate::diff::{pairing, text};
use crate::engine::{self, Engine};
use crate::files::{self, OutputFile};
use crate::{batch, console};

const DIFFERS: [(&str, BuiltIn); 2] =
    [("different_pixels", BuiltIn::EXACT), ("perceptual", BuiltIn::PERCEPTUAL)];

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "Exit status: 0 even where pictures differ, and 2 for any error."
)]
pub(crate) struct Arguments {
    /// List the differs
    #[arg(short, long)]
    list: bool,
    /// The differs to use [default: all]
    #[arg(short, long, value_name = "NAME", num_args = 1.., value_parser = DIFFERS.map(|(name, _)| name))]
    differs: Vec<String>,
    /// Compare each picture in a folder with that of its name in another
    #[arg(short, long, num_args = 2, value_names = ["BASELINE", "TEST"], action = clap::ArgAction::Set)]
    folders: Vec<PathBuf>,
    /// Compare what two globs match, in sorted order
    #[arg(short, long, num_args = 2, value_names = ["BASELINE", "TEST"], action = clap::ArgAction::Set)]
    patterns: Vec<String>,
    /// Write the records as JSONP or JSON
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Wrap the JSON as `var SkPDiffRecords = …;`
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_value_t = true, default_missing_value = "true", action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new(), overrides_with = "nojsonp")]
    jsonp: bool,
    /// Write plain JSON
    #[arg(long)]
    nojsonp: bool,
    /// Write the scores as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    pictures: pictures::Folders,
    /// How many pairs to compare at once [default: by the number of cores]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<i16>,
    /// Name the pictures after both files
    #[arg(long)]
    longnames: bool,
}

struct Named {
    common_name: PathBuf,
    paths: [PathBuf; 2],
}

pub(crate) fn run(arguments: &Arguments, options: &engine::Options) -> Result<()> {
    if arguments.list {
        let names: String = DIFFERS.iter().map(|(name, _)| format!("    {name}\n")).collect();
        console::print(&format!("Available Metrics:\n{names}"))?;
    }
    if arguments.folders.is_empty() && arguments.patterns.is_empty() {
        ensure!(arguments.list, "give --folders, --patterns or --list");
        return Ok(());
    }
    let pairs = name_all(arguments.find_pairs()?, arguments.longnames);
    let is_chosen = |(name, _): &(&str, _)| {
        arguments.differs.is_empty() || arguments.differs.iter().any(|own| own == name)
    };
    let (names, metrics): (Vec<_>, Vec<_>) = DIFFERS.into_iter().filter(is_chosen).unzip();
    let comparer = Comparer {
        metrics: &metrics,
        heeds_profiles: false,
        engine: &Engine::new(options, pairs.len())?,
    };
    let mut outputs = arguments.pictures.paths_for(&pairs);
    outputs.extend([&arguments.output, &arguments.csv].into_iter().flatten().cloned());
    files::check_collisions(pairs.iter().flat_map(Named::paths), &outputs)?;
    let open = |path: &Option<PathBuf>| path.as_deref().map(OutputFile::with_folders).transpose();
    let (json, csv) = (open(&arguments.output)?, open(&arguments.csv)?);

    let threads = arguments.threads.and_then(|threads| usize::try_from(threads).ok());
    let results = batch::map_files(
        &pairs,
        threads.map(|threads| threads.clamp(1, pairs.len().max(1))),
        |_, pair, workspace| {
            let mut record = Record::uncompared(pair, &names);
            let result = compare(&comparer, pair, &arguments.pictures, workspace, &mut record);
            (record, result.inspect_err(console::error).is_err())
        },
    )?;
    let failures = results.iter().filter(|(_, has_failed)| *has_failed).count();
    let records: Vec<_> = results.into_iter().map(|(record, _)| record).collect();
    if let Some((pair, _)) = pairs
        .iter()
        .zip(&records)
        .find(|(_, record)| record.is_compared())
        .filter(|_| comparer.engine.wants_times())
    {
        comparer.time(pair.paths())?;
    }
    if json.is_none() && csv.is_none() {
        console::print(&records::csv(&names, &records))?;
    }
    if let Some(file) = json {
        file.commit_bytes(records::json(&records, arguments.jsonp && !arguments.nojsonp)?)?;
    }
    csv.map_or(Ok(()), |file| file.commit_bytes(records::csv(&names, &records)))?;
    ensure!(failures == 0, "{failures} of {} pairs could not be compared", pairs.len());
    Ok(())
}

fn compare(
    comparer: &Comparer<'_>,
    pair: &Named,
    folders: &pictures::Folders,
    workspace: &mut Workspace,
    record: &mut Record,
) -> Result<()> {
    let (shape, outcome) = comparer.compare(pair.paths(), &Ignored::default(), workspace, None)?;
    (record.width, record.height) = (shape.width, shape.height);
    let Outcome::Measured(findings) = outcome else { return Ok(()) };
    record.set_findings(&findings, comparer.metrics);
    if findings.tallies.iter().any(|tally| tally.different > 0) {
        record.set_pictures(folders.draw(comparer, pair, findings.telling_frame, workspace)?);
    }
    Ok(())
}

impl Arguments {
    fn find_pairs(&self) -> Result<Vec<[PathBuf; 2]>> {
        let mut pairs = Vec::new();
        if let [baseline, test] = &self.folders[..] {
            let list = |folder: &Path| {
                ensure!(folder.is_dir(), "{}: there is no such folder", text::of(folder));
                pairing::pictures_in(folder, 1, &[])
            };
            for pair in pairing::pair_up(list(baseline)?, list(test)?) {
                match (pair.baseline, pair.test) {
                    (Some(baseline), Some(test)) => pairs.push([baseline, test]),
                    (Some(alone), _) => console::notice(&format!(
                        "{} has no test file",
                        console::printable(&text::of(&alone))
                    )),
                    _ => {}
                }
            }
        }
        if let [baseline, test] = &self.patterns[..] {
            let (baselines, tests) = (matches_of(baseline)?, matches_of(test)?);
            ensure!(
                baselines.len() == tests.len(),
                "{baseline} matches {} file(s), but {test} matches {}",
                baselines.len(),
                tests.len()
            );
            pairs.extend(baselines.into_iter().zip(tests).map(<[_; 2]>::from));
        }
        ensure!(!pairs.is_empty(), "there are no pairs to compare");
        Ok(pairs)
    }
}

impl Named {
    fn paths(&self) -> [&Path; 2] {
        self.paths.each_ref().map(PathBuf::as_path)
    }
}

/// By what the two names start with, or with `is_long` by both. No two pairs get one name, or their
/// pictures would replace each other.
fn name_all(pairs: Vec<[PathBuf; 2]>, is_long: bool) -> Vec<Named> {
    let mut taken = HashSet::new();
    let name = |paths: [PathBuf; 2]| {
        let [baseline, test] =
            paths.each_ref().map(|path| text::of(path.file_name().unwrap_or_default().as_ref()));
        let shared: String =
            baseline.chars().zip(test.chars()).map_while(|(a, b)| (a == b).then_some(a)).collect();
        let long = format!("{baseline}-vs-{test}").replace('.', "_");
        let short = Some(shared).filter(|shared| !is_long && !shared.is_empty());
        let numbered = (2..).map(|number| format!("{long}-{number}"));
        let mut names = short
            .into_iter()
            .chain([long.clone()])
            .chain(numbered)
            .map(|name| as_png(name.as_ref()));
        let common_name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        Named { common_name, paths }
    };
    pairs.into_iter().map(name).collect()
}
