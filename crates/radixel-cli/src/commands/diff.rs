//! `radixel diff`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use radixel_io::Format;

use crate::diff::entry::{Entry, Status};
use crate::diff::pairing::{self, Paired, Pairing};
use crate::diff::report::{self, Pictures, Report};
use crate::diff::run::{Drawings, Run, as_png};
use crate::diff::settings::{self, Settings};
use crate::diff::{json, junit, markdown, summary, text, update};
use crate::engine::{self, Engine};
use crate::files::{self, OutputFile};
use crate::{batch, console};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if every pair matches, 1 if any does not, 2 for any error.")]
pub(crate) struct Arguments {
    /// The picture as it should be, or a folder of them
    baseline: PathBuf,
    /// The picture to check, or a folder of them
    test: PathBuf,
    #[command(flatten)]
    settings: settings::Options,
    /// Compare the values alone, though the colour profiles show them differently
    #[arg(long)]
    ignore_profiles: bool,
    /// Let a picture pass that has no baseline
    #[arg(long)]
    allow_new: bool,
    /// Let a baseline pass that has no picture
    #[arg(long)]
    allow_missing: bool,
    /// Draw the changes into this file, or for folders into this folder
    #[arg(short, long, value_name = "DIFF")]
    output: Option<PathBuf>,
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
    /// Write a page that shows the changes, as FOLDER/index.html
    #[arg(long, value_name = "FOLDER")]
    report: Option<PathBuf>,
    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a summary for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Copy changed and new pictures from TEST over BASELINE
    #[arg(long)]
    update: bool,
    /// With --update, also delete the baselines that have no picture
    #[arg(long, requires = "update")]
    prune: bool,
}

/// Returns whether the run passed.
pub(crate) fn run(arguments: &Arguments, options: &engine::Options) -> Result<bool> {
    let mut settings = arguments.settings.read()?;
    let pairing = arguments.find_pairs(&mut settings)?;
    let engine = Engine::new(options, pairing.pairs.len())?;
    let drawings = arguments.drawings(pairing.is_of_folders)?;
    let open = |path: &Option<PathBuf>| path.as_deref().map(OutputFile::with_folders).transpose();
    let (junit_file, markdown_file) = (open(&arguments.junit)?, open(&arguments.markdown)?);
    let report = arguments.report.as_deref().map(Report::start).transpose()?;

    let run = Run {
        engine: &engine,
        settings: &settings,
        heeds_profiles: !arguments.ignore_profiles,
        finds_regions: arguments.json || report.is_some(),
        drawings,
        report: report.as_ref(),
    };
    let judged = batch::map_files(&pairing.pairs, None, |index, pair, workspace| {
        run.judge(index, pair, workspace)
    })?;
    let (mut entries, pictures): (Vec<_>, Vec<_>) = judged.into_iter().unzip();
    let measured = pairing.pairs.iter().zip(&entries).find(|(_, entry)| !entry.metrics.is_empty());
    if let Some((pair, _)) = measured.filter(|_| engine.wants_times())
        && let Some(paths) = pair.both()
    {
        run.time(&pair.name, paths)?;
    }
    run.remove_stale_drawings(&pairing.pairs, &entries)?;
    settings.note_stray_rectangles(&pairing.pairs, &entries);

    let passed = entries.iter().all(|entry| arguments.lets_pass(entry));
    if let Some(report) = report {
        let title =
            format!("{} against {}", text::of(&arguments.test), text::of(&arguments.baseline));
        report.publish(&title, &entries, &pictures, passed)?;
    }
    if !arguments.json {
        arguments.tell(&summary::render(&entries, pairing.is_of_folders))?;
    }
    let failed_updates =
        if arguments.update { arguments.accept(&pairing, &mut entries)? } else { 0 };
    let is_accepted =
        |entry: &Entry| entry.error.is_none() && (arguments.update || arguments.lets_pass(entry));
    if let Some(file) = junit_file {
        let links = arguments.pictures_to_link(&pairing, &entries, &pictures);
        file.commit_bytes(junit::render(&entries, &links, is_accepted)?)?;
    }
    if let Some(file) = markdown_file {
        file.commit_bytes(markdown::render(&entries, entries.iter().all(is_accepted)))?;
    }
    if arguments.json {
        print(&json::render(&entries, passed)?)?;
    }

    let errors = entries.iter().filter(|entry| entry.status == Status::Error).count();
    ensure!(errors == 0 || pairing.is_of_folders, console::AlreadySaid);
    ensure!(errors == 0, "{errors} of {} pairs could not be compared", entries.len());
    ensure!(failed_updates == 0, "{failed_updates} baseline(s) could not be updated");
    Ok(passed || arguments.update)
}

impl Arguments {
    fn outputs(&self) -> Vec<&Path> {
        [&self.output, &self.junit, &self.markdown, &self.report]
            .into_iter()
            .filter_map(Option::as_deref)
            .collect()
    }

    fn inputs<'a>(&'a self, pairing: &'a Pairing) -> impl Iterator<Item = &'a Path> {
        let named = [&self.baseline, &self.test].map(PathBuf::as_path);
        named.into_iter().chain(pairing.pairs.iter().flat_map(Paired::files))
    }

    /// For each pair: its diff image if one was drawn, and otherwise a file of its own.
    fn pictures_to_link(
        &self,
        pairing: &Pairing,
        entries: &[Entry],
        pictures: &[Pictures],
    ) -> Vec<Option<PathBuf>> {
        let link = |((pair, entry), pictures): ((&Paired, &Entry), &Pictures)| {
            let in_report = || pictures.highlight_in(self.report.as_ref()?);
            entry
                .drawing
                .clone()
                .or_else(in_report)
                .or_else(|| pair.lasting_file().map(PathBuf::from))
        };
        pairing.pairs.iter().zip(entries).zip(pictures).map(link).collect()
    }

    /// Every file that may be written, but for the report's pictures.
    fn output_files(&self, pairing: &Pairing) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.outputs().into_iter().map(PathBuf::from).collect();
        if let Some(folder) =
            self.output.as_ref().filter(|path| pairing.is_of_folders || files::names_folder(path))
        {
            paths.extend(pairing.pairs.iter().map(|pair| folder.join(as_png(&pair.name))));
        }
        // The report's folder may also be that of the diff images.
        if let Some(folder) = &self.report {
            paths.retain(|path| path != folder);
            paths.extend([folder.clone(), folder.join(report::PAGE)]);
        }
        paths
    }

    /// Those that `settings` choose.
    fn find_pairs(&self, settings: &mut Settings) -> Result<Pairing> {
        let streams =
            self.outputs().into_iter().filter(|path| files::is_standard_stream(path)).count();
        ensure!(streams + usize::from(self.json) <= 1, "only one output can go to standard output");
        let left_out: Vec<_> = self.outputs().into_iter().chain(settings.mask_paths()).collect();
        let mut pairing =
            pairing::find(&self.baseline, &self.test, &left_out, self.update || self.allow_new)?;
        let (baseline, test) = (text::of(&self.baseline), text::of(&self.test));
        ensure!(!pairing.pairs.is_empty(), "there are no pictures in {baseline} or {test}");
        let has_tests = pairing.pairs.iter().any(|pair| pair.test.is_some());
        ensure!(
            has_tests || !self.prune,
            "{test} has no pictures, so --prune would delete every baseline"
        );
        let is_piped = files::is_standard_stream(&self.baseline)
            || self.baseline.exists() && !self.baseline.is_file() && !pairing.is_of_folders;
        ensure!(
            !(self.update && is_piped),
            "--update needs a baseline that is a file, and {baseline} is not"
        );

        settings.meet(&pairing.pairs)?;
        files::check_collisions(
            self.inputs(&pairing).chain(settings.files()),
            &self.output_files(&pairing),
        )?;
        pairing.pairs.retain(|pair| settings.chooses(&pair.name));
        ensure!(!pairing.pairs.is_empty(), "--only and --exclude leave no pair");
        if pairing.is_of_folders && !has_tests {
            console::notice(&format!("{test} has no pictures, so nothing is compared"));
        }
        Ok(pairing)
    }

    fn drawings(&self, is_of_folders: bool) -> Result<Option<Drawings>> {
        let Some(path) = self.output.clone() else { return Ok(None) };
        let is_stream = files::is_standard_stream(&path);
        if is_of_folders || files::names_folder(&path) {
            let names_picture = !files::names_folder(&path) && files::format_of(&path).is_ok();
            ensure!(
                !is_stream && !names_picture,
                "two folders need a folder for their diff images: end `-o {}` with /",
                text::of(&path)
            );
            return Ok(Some(Drawings::Folder(path)));
        }
        let format = if is_stream {
            Format::Png
        } else {
            files::format_of(&path).ok().with_context(|| {
                format!(
                    "{}: name a picture, such as diff.png, or end with / for a folder",
                    text::of(&path)
                )
            })?
        };
        Ok(Some(Drawings::File(path, format)))
    }

    fn lets_pass(&self, entry: &Entry) -> bool {
        match entry.status {
            Status::New => self.allow_new,
            Status::Missing => self.allow_missing,
            status => status == Status::Match,
        }
    }

    /// Does `--update`, and returns how many baselines it failed on.
    fn accept(&self, pairing: &Pairing, entries: &mut [Entry]) -> Result<usize> {
        let (mut failures, mut done) = (0, String::new());
        // What could not be read may be just what the missing baselines belong to.
        let prunes = self.prune && entries.iter().all(|entry| entry.status != Status::Error);
        if self.prune && !prunes {
            console::notice("nothing is pruned while there are errors");
        }
        for (pair, entry) in pairing.pairs.iter().zip(entries) {
            let (destination, folder) = match pairing.is_of_folders {
                true => (self.baseline.join(&pair.name), Some(self.baseline.as_path())),
                false => (self.baseline.clone(), None),
            };
            match update::accept(pair, entry.status, &destination, folder, prunes) {
                Ok(None) => {}
                Ok(Some(deed)) => {
                    entry.updated = true;
                    done += &format!("{deed} {}\n", console::printable(&text::of(&destination)));
                }
                Err(error) => {
                    console::error(&error);
                    entry.error = Some(console::message_of(&error));
                    failures += 1;
                }
            }
        }
        self.tell(&done).map(|()| failures)
    }

    /// Prints lines for a person, on standard error if standard output is taken.
    fn tell(&self, lines: &str) -> Result<()> {
        if self.json || self.outputs().into_iter().any(files::is_standard_stream) {
            lines.lines().for_each(console::say);
            return Ok(());
        }
        print(lines)
    }
}

/// A reader that has seen enough, as `head` has, must not change the verdict.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("standard output"),
    }
}
