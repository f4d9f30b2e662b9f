//! A pair of unequal sizes, drawn with its rows aligned.

use std::path::Path;

use anyhow::Result;
use radixel::diff::Workspace;

use super::alignment::{Passage, RowChange, align};
use super::comparer::{Comparer, Marks, Painter};
use super::highlight::{self, Unpaired, brightness, each_pixel};
use super::ignoring::Ignored;
use super::regions::{Region, Regions};
use super::row_writer::RowWriter;
use super::source::{Shape, frame_of};
use crate::frame::Frame;

/// How many times the pixels of both their diff image may have.
const MAX_GROWTH: usize = 16;

/// The first frames of both files. The picture that they make has the rows of both, and the greater width.
pub(super) struct Aligned {
    frames: [Frame; 2],
    passages: Vec<Passage>,
    /// That both have.
    shared_width: usize,
    pub(super) size: (usize, usize),
}

impl Aligned {
    /// There is none if the first frames are of one size, or too unlike to draw together.
    pub(super) fn read(paths: [&Path; 2]) -> Result<Option<Self>> {
        let frames = [frame_of(paths[0], 0)?, frame_of(paths[1], 0)?];
        let [a, b] = frames.each_ref().map(|frame| frame.desc);
        if (a.width, a.height) == (b.width, b.height) {
            return Ok(None);
        }
        let shared_width = a.width.min(b.width);
        let passages = align(frames.each_ref(), shared_width);
        let size = (a.width.max(b.width), passages.iter().map(|passage| passage.height).sum());
        // A wide picture beside a tall one would make a picture far larger than both.
        let is_modest =
            size.0.saturating_mul(size.1) <= MAX_GROWTH * (a.width * a.height + b.width * b.height);
        Ok(is_modest.then_some(Self { frames, passages, shared_width, size }))
    }

    /// Whether some row has no partner, so that the others lie lower than in their file.
    pub(super) fn has_gaps(&self) -> bool {
        self.rows().any(|both| both.contains(&None))
    }

    /// Draws the diff image to each of `writers`, and gives its regions. Paired rows are judged by the metrics.
    pub(super) fn draw(
        &self,
        comparer: &Comparer<'_>,
        ignored: &Ignored,
        workspace: &mut Workspace,
        writers: &mut [RowWriter],
    ) -> Result<Vec<Region>> {
        let paired = self.compare_paired_rows(comparer, ignored, workspace)?;
        let (mut paired, mut regions) = (paired.chunks(self.shared_width), Regions::default());
        for both in self.rows() {
            let mut row = vec![highlight::BLANK; self.size.0];
            let first = if both.contains(&None) { 0 } else { self.shared_width };
            row[..first].copy_from_slice(if first > 0 {
                paired.next().unwrap_or_default()
            } else {
                &[]
            });
            for ((frame, y), kind) in
                self.frames.iter().zip(both).zip([Unpaired::Removed, Unpaired::Inserted])
            {
                let Some(y) = y else { continue };
                let own = &mut row[first..frame.desc.width];
                brightness(
                    frame.desc,
                    &row_of(frame, y)[first * frame.desc.pixel_bytes()..],
                    u8::MAX,
                    own,
                );
                own.iter_mut().for_each(|level| *level = kind.index(*level));
            }
            regions.add(
                &Vec::from_iter(row.iter().map(|&index| u8::from(highlight::counts(index)))),
                self.size.0,
            );
            writers.iter_mut().for_each(|writer| writer.write(self.size, row.clone()));
        }
        regions.finish()
    }

    /// Writes one side as RGBA, transparent where it has no row.
    pub(super) fn write_side(&self, side: usize, mut writer: RowWriter) -> Result<()> {
        let frame = &self.frames[side];
        for both in self.rows() {
            let mut pixels = vec![[0; 4]; frame.desc.width];
            if let Some(y) = both[side] {
                each_pixel(frame.desc, row_of(frame, y), &mut pixels, |pixel| pixel);
            }
            writer.write((frame.desc.width, self.size.1), pixels.into_flattened());
        }
        writer.publish()
    }

    pub(super) fn changes(&self) -> Vec<Passage> {
        self.passages.iter().copied().filter(|passage| passage.change != RowChange::Equal).collect()
    }

    fn rows(&self) -> impl Iterator<Item = [Option<usize>; 2]> {
        self.passages.iter().flat_map(|passage| passage.rows())
    }

    /// The diff image of the rows that both have, as if there were no others.
    fn compare_paired_rows(
        &self,
        comparer: &Comparer<'_>,
        ignored: &Ignored,
        workspace: &mut Workspace,
    ) -> Result<Vec<u8>> {
        let rows: (Vec<_>, Vec<_>) =
            self.rows().filter_map(|[baseline, test]| baseline.zip(test)).unzip();
        let mut indices = Vec::new();
        if rows.0.is_empty() {
            return Ok(indices);
        }
        let of_rows = |frame: &Frame, rows: &[usize]| {
            let mut part =
                Frame::zeros(frame.desc.with_size(self.shared_width, rows.len()), frame.origin)?;
            for (to, &y) in part.values.bytes_mut().chunks_mut(part.desc.row_bytes()).zip(rows) {
                to.copy_from_slice(&row_of(frame, y)[..to.len()]);
            }
            anyhow::Ok(part.described_by(frame.shape()))
        };
        let [baseline, test] = &self.frames;
        let shape = Shape { width: baseline.desc.width, height: baseline.desc.height, frames: 1 };
        let ignored = ignored.in_rows(shape, &rows.0, self.shared_width);
        let paint = &mut |marks: &Marks<'_>| indices = highlight::indices(marks);
        let painter = Painter { frame: 0, needs_equal_pairs: true, paint };
        comparer.compare_frames(
            [of_rows(baseline, &rows.0)?, of_rows(test, &rows.1)?],
            &ignored,
            workspace,
            Some(painter),
        )?;
        Ok(indices)
    }
}

fn row_of(frame: &Frame, y: usize) -> &[u8] {
    &frame.values.bytes()[y * frame.desc.row_bytes()..][..frame.desc.row_bytes()]
}
