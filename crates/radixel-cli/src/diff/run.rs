//! Judging each pair, and drawing it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use radixel::diff::Workspace;
use radixel_io::Format;

use super::aligned::Aligned;
use super::comparer::{Comparer, Marks, Painter};
use super::entry::{Entry, Status};
use super::gates::Gate;
use super::ignoring::Ignored;
use super::pairing::Paired;
use super::regions::Regions;
use super::report::{Pictures, Report};
use super::row_writer::RowWriter;
use super::settings::Settings;
use super::{highlight, source, text};
use crate::console;
use crate::engine::Engine;
use crate::files;

/// Where `-o` sends diff images.
pub(crate) enum Drawings {
    /// An only pair's, whether it differs or not.
    File(PathBuf, Format),
    /// Those of the pairs that differ.
    Folder(PathBuf),
}

pub(crate) struct Run<'a> {
    pub(crate) engine: &'a Engine<'a>,
    pub(crate) settings: &'a Settings,
    pub(crate) heeds_profiles: bool,
    /// Whether anything will show them.
    pub(crate) finds_regions: bool,
    pub(crate) drawings: Option<Drawings>,
    pub(crate) report: Option<&'a Report>,
}

/// One pair of two files, and what it is held to.
struct Trial<'a> {
    run: &'a Run<'a>,
    index: usize,
    name: &'a Path,
    paths: [&'a Path; 2],
    comparer: Comparer<'a>,
    gates: &'a [Gate],
    ignored: Ignored,
}

impl Run<'_> {
    /// A failure is the pair's own, and is said at once.
    pub(crate) fn judge(
        &self,
        index: usize,
        pair: &Paired,
        workspace: &mut Workspace,
    ) -> (Entry, Pictures) {
        self.try_judge(index, pair, workspace).unwrap_or_else(|error| {
            let message = pair.in_given_names(console::message_of(&error));
            console::say(&format!("error: {}", console::printable(&message)));
            let mut entry = Entry::new(text::of(&pair.name), Status::Error, None);
            entry.error = Some(message);
            (entry, self.report.map(|report| report.keep_readable(index, pair)).unwrap_or_default())
        })
    }

    /// Deletes an earlier run's diff images of the pairs that now have none.
    pub(crate) fn remove_stale_drawings(&self, pairs: &[Paired], entries: &[Entry]) -> Result<()> {
        let Some(Drawings::Folder(folder)) = &self.drawings else { return Ok(()) };
        let undrawn = pairs.iter().zip(entries).filter(|(_, entry)| entry.drawing.is_none());
        let mut stale = undrawn
            .map(|(pair, _)| folder.join(as_png(&pair.name)))
            .filter(|path| highlight::is_diff_image(path));
        stale.try_for_each(|path| fs::remove_file(&path).with_context(|| text::of(&path)))
    }

    /// Prints what `--time` asks for.
    pub(crate) fn time(&self, name: &Path, paths: [&Path; 2]) -> Result<()> {
        let metrics: Vec<_> = self.settings.gates(name).iter().map(|gate| gate.metric).collect();
        Comparer { metrics: &metrics, heeds_profiles: self.heeds_profiles, engine: self.engine }
            .time(paths)
    }

    fn try_judge(
        &self,
        index: usize,
        pair: &Paired,
        workspace: &mut Workspace,
    ) -> Result<(Entry, Pictures)> {
        let name = text::of(&pair.name);
        let (entry, aligned) = match (pair.both(), &pair.test) {
            (Some(paths), _) => {
                let (gates, ignored) =
                    (&self.settings.gates(&pair.name), self.settings.ignored(&pair.name)?);
                let metrics: Vec<_> = gates.iter().map(|gate| gate.metric).collect();
                let comparer = Comparer {
                    metrics: &metrics,
                    heeds_profiles: self.heeds_profiles,
                    engine: self.engine,
                };
                Trial { run: self, index, name: &pair.name, paths, comparer, gates, ignored }
                    .hold(workspace)?
            }
            // A damaged file must not become a baseline.
            (_, Some(test)) => (Entry::new(name, Status::New, Some(source::inspect(test)?)), None),
            // A damaged one may be pruned.
            _ => {
                let shape = pair.baseline.as_deref().and_then(|path| source::inspect(path).ok());
                (Entry::new(name, Status::Missing, shape), None)
            }
        };
        if entry.is_all_ignored() {
            console::notice(&format!(
                "every pixel of {} is ignored, so it cannot fail",
                console::printable(&entry.name)
            ));
        }
        let pictures =
            self.report.map(|report| report.keep_pictures(index, pair, &entry, aligned.as_ref()));
        Ok((entry, pictures.transpose()?.unwrap_or_default()))
    }
}

impl Trial<'_> {
    fn hold(&self, workspace: &mut Workspace) -> Result<(Entry, Option<Aligned>)> {
        // An only image is drawn while its pair is compared. Others wait for the verdict, and cost a
        // second decoding, since most pairs need none.
        let mut writers = Vec::from_iter(self.only_writer()?);
        let mut entry = self.pass(workspace, 0, &mut writers)?;
        let is_mismatch = entry.status == Status::SizeMismatch;
        let is_drawn_again = entry.frame > 0 || is_mismatch;
        if is_drawn_again {
            writers.clear();
            writers.extend(self.only_writer()?);
        } else {
            writers.drain(..).try_for_each(RowWriter::publish)?;
        }
        let drawing = match &self.run.drawings {
            Some(Drawings::File(path, _)) => Some(path.clone()),
            Some(Drawings::Folder(folder)) if entry.status != Status::Match => {
                let path = folder.join(as_png(self.name));
                writers.push(highlight::writer(&path, Format::Png)?);
                Some(path)
            }
            _ => None,
        };
        if let Some(report) = self.run.report.filter(|_| entry.has_changes || is_mismatch) {
            writers.push(highlight::writer(&report.highlight_path(self.index), Format::Png)?);
        }
        let mut aligned = None;
        if !writers.is_empty() || is_drawn_again && self.run.finds_regions {
            if is_mismatch {
                let Some(own) = Aligned::read(self.paths)? else {
                    if drawing.is_some() {
                        console::notice_about(
                            &entry.name,
                            "it has no diff image, since its two shapes do not line up",
                        );
                    }
                    return Ok((entry, None));
                };
                entry.regions = own.draw(&self.comparer, &self.ignored, workspace, &mut writers)?;
                (entry.rows, aligned) = (own.changes(), Some(own));
            } else {
                entry.regions = self.pass(workspace, entry.frame, &mut writers)?.regions;
            }
        }
        writers.into_iter().try_for_each(RowWriter::publish)?;
        entry.drawing = drawing.filter(|path| !files::is_standard_stream(path));
        Ok((entry, aligned))
    }

    fn only_writer(&self) -> Result<Option<RowWriter>> {
        let Some(Drawings::File(path, format)) = &self.run.drawings else { return Ok(None) };
        highlight::writer(path, *format).map(Some)
    }

    /// Compares the files once. It draws `frame` to each of `writers`, and finds its regions.
    fn pass(
        &self,
        workspace: &mut Workspace,
        frame: usize,
        writers: &mut [RowWriter],
    ) -> Result<Entry> {
        let (is_drawn, finds_regions) = (!writers.is_empty(), self.run.finds_regions);
        let (mut counted, mut changed) = (Regions::default(), Regions::default());
        let paint = &mut |marks: &Marks<'_>| {
            highlight::paint(marks, writers);
            if finds_regions {
                counted.add(marks.counted, marks.width);
            }
            if finds_regions && counted.is_empty() {
                changed.add(marks.changed, marks.width);
            }
        };
        let painter = (is_drawn || finds_regions).then_some(Painter {
            frame,
            needs_equal_pairs: is_drawn,
            paint,
        });
        let (shape, outcome) =
            self.comparer.compare(self.paths, &self.ignored, workspace, painter)?;
        let mut entry = Entry::judged(text::of(self.name), shape, &outcome, self.gates);
        if entry.has_changes {
            entry.regions = if counted.is_empty() { changed } else { counted }.finish()?;
        }
        Ok(entry)
    }
}

/// `name`, with `.png` added unless it ends so.
pub(crate) fn as_png(name: &Path) -> PathBuf {
    let mut name = name.as_os_str().to_owned();
    if Format::from_path(&name).ok() != Some(Format::Png) {
        name.push(".png");
    }
    name.into()
}
