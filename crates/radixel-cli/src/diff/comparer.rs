//! Comparing two files as they are decoded.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::thread;

use anyhow::Result;
use radixel::diff::{BuiltIn, Operands, Pair, Workspace};
use radixel::{Context, Desc};
use radixel_io::PngRows;
use radixel_ops::compare::{Compare, Strip, Tally, deeper, full_scale};

use super::appearance::{self, ProfileCheck};
use super::ignoring::Ignored;
use super::source::{self, InStrips, Piece, STRIP_BYTES, Shape, Source};
use crate::engine::Engine;
use crate::frame::Frame;
use crate::workload::Workload;

/// Each strip costs a device a few launches and a wait.
const DEVICE_STRIP_BYTES: usize = 16 << 20;
/// A strip is at least this many times as tall as the margin that it repeats on each side.
const ROWS_PER_REACH: usize = 12;

pub(crate) struct Comparer<'a> {
    pub(crate) metrics: &'a [BuiltIn],
    pub(crate) heeds_profiles: bool,
    pub(crate) engine: &'a Engine<'a>,
}

pub(crate) enum Outcome {
    Measured(Findings),
    /// The baseline's shape and the test's.
    Mismatch([Shape; 2]),
}

#[derive(Default)]
pub(crate) struct Findings {
    /// Of every change, whatever the metrics make of it.
    pub(crate) exact: Tally,
    /// One for each metric.
    pub(crate) tallies: Vec<Tally>,
    /// The value of white, in which the largest differences are given.
    pub(crate) white: f32,
    /// The first frame with a pixel that counts, or else with any change.
    pub(crate) telling_frame: usize,
    /// The names of the baseline's colour profile and the test's, if they show the values differently.
    pub(crate) profiles: Option<[String; 2]>,
}

/// What was found in the judged rows of a strip. Masks are 255 where they hold, or for `ignored` nonzero.
pub(crate) struct Marks<'a> {
    pub(crate) width: usize,
    /// Of the whole frame.
    pub(crate) height: usize,
    /// The description of each side, and its bytes.
    pub(crate) sides: [(Desc, &'a [u8]); 2],
    pub(crate) changed: &'a [u8],
    /// By any counting metric. Without one, every change.
    pub(crate) counted: &'a [u8],
    pub(crate) ignored: Option<&'a [u8]>,
}

/// Is shown the marks of one frame, from the top down.
pub(crate) struct Painter<'a> {
    pub(crate) frame: usize,
    /// Otherwise it may be shown nothing of two files that are the same.
    pub(crate) needs_equal_pairs: bool,
    pub(crate) paint: &'a mut dyn FnMut(&Marks<'_>),
}

/// The tallies of a strip, and its masks if they were wanted.
struct Measured {
    exact: Tally,
    tallies: Vec<Tally>,
    changed: Option<Vec<u8>>,
    counted: Option<Vec<u8>>,
    ignored: Option<Vec<u8>>,
}

impl Comparer<'_> {
    /// Also gives the baseline's shape.
    pub(crate) fn compare(
        &self,
        paths: [&Path; 2],
        ignored: &Ignored,
        workspace: &mut Workspace,
        mut painter: Option<Painter<'_>>,
    ) -> Result<(Shape, Outcome)> {
        let mut findings =
            Findings { tallies: vec![Tally::default(); self.metrics.len()], ..Findings::default() };
        // Most pairs in CI are one file twice, and decoding is most of the work.
        let is_drawn = painter.as_ref().is_some_and(|painter| painter.needs_equal_pairs);
        if !is_drawn && ignored.is_nothing() && are_same_bytes(paths).unwrap_or(false) {
            let shape = source::inspect(paths[0])?;
            findings.exact.compared = shape.pixels();
            return Ok((shape, Outcome::Measured(findings)));
        }
        let [first, second] = self.in_strips(paths)?;
        let is_exact_only = self.is_exact_only();
        // RGB would round and clip some changes away.
        let keeps_coding = is_exact_only && first.is_none() && appearance::are_coded_alike(paths);
        thread::scope(|scope| {
            let mut sources = [
                Source::start(scope, paths[0], first, keeps_coding)?,
                Source::start(scope, paths[1], second, keeps_coding)?,
            ];
            let (mut unequal_frames, mut profiles) = (None, ProfileCheck::default());
            while let (Some(mut baseline), Some(mut test)) =
                (sources[0].next()?, sources[1].next()?)
            {
                if baseline.shape() != test.shape() {
                    unequal_frames = Some([baseline.shape(), test.shape()]);
                    break;
                }
                let painter = painter.as_mut().filter(|painter| painter.frame == baseline.frame);
                appearance::reconcile([&mut baseline.pixels, &mut test.pixels], is_exact_only);
                if self.heeds_profiles {
                    profiles.add([&baseline.pixels, &test.pixels]);
                }
                let found =
                    self.measure_and_paint([&baseline, &test], ignored, workspace, painter)?;
                findings.add(&found, baseline.frame, self.metrics);
                findings.white =
                    full_scale(deeper(baseline.pixels.desc.depth, test.pixels.desc.depth));
                sources[0].recycle(baseline);
                sources[1].recycle(test);
            }
            findings.profiles = profiles.found;
            let [baseline, test] = sources.map(Source::finish);
            let shapes @ [baseline, test] = [baseline?, test?];
            Ok((
                baseline,
                match unequal_frames {
                    _ if baseline != test => Outcome::Mismatch(shapes),
                    Some(later) => {
                        Outcome::Mismatch(later.map(|shape| Shape { frames: test.frames, ..shape }))
                    }
                    None => Outcome::Measured(findings),
                },
            ))
        })
    }

    /// The same for two frames that are in memory.
    pub(crate) fn compare_frames(
        &self,
        frames: [Frame; 2],
        ignored: &Ignored,
        workspace: &mut Workspace,
        mut painter: Option<Painter<'_>>,
    ) -> Result<(Shape, Outcome)> {
        let [mut baseline, mut test] = frames.map(|pixels| Piece {
            frame: 0,
            strip: Strip::whole(pixels.desc.height),
            pixels,
        });
        let shapes @ [shape, other] = [baseline.shape(), test.shape()];
        if shape != other {
            return Ok((shape, Outcome::Mismatch(shapes)));
        }
        appearance::reconcile([&mut baseline.pixels, &mut test.pixels], self.is_exact_only());
        let Measured { exact, tallies, .. } =
            self.measure_and_paint([&baseline, &test], ignored, workspace, painter.as_mut())?;
        Ok((shape, Outcome::Measured(Findings { exact, tallies, ..Findings::default() })))
    }

    /// Prints what `--time` asks for: the first metric, on the first frames whole.
    pub(crate) fn time(&self, paths: [&Path; 2]) -> Result<()> {
        let both = Frame {
            chroma: vec![source::frame_of(paths[1], 0)?],
            ..source::frame_of(paths[0], 0)?
        };
        let work = Workload::new(Compare::new(self.metrics[0]), self.cost());
        self.engine.run(work, &both, &mut None).map(drop)
    }

    /// Roughly a core's nanoseconds for a pixel, where a fifth of them have changed. The other
    /// metrics take less natively than an upload does.
    fn cost(&self) -> f64 {
        let costs = [(BuiltIn::SSIM, 8.0), (BuiltIn::PERCEPTUAL, 40.0)];
        let is_asked =
            |metric: &BuiltIn| self.metrics.iter().any(|own| own.name() == metric.name());
        costs.iter().filter_map(|(metric, cost)| is_asked(metric).then_some(cost)).sum()
    }

    fn context(&self, first: Desc) -> Result<Context> {
        self.engine.context(self.cost(), first, 1)
    }

    /// Both files in the same strips, or neither.
    fn in_strips(&self, paths: [&Path; 2]) -> Result<[Option<InStrips>; 2]> {
        let [Some(baseline), Some(test)] = paths.map(PngRows::open) else {
            return Ok([None, None]);
        };
        let (desc @ Desc { width, height, .. }, other) =
            (baseline.header().desc, test.header().desc);
        let bytes = self.context(desc)?.device().map_or(STRIP_BYTES, |_| DEVICE_STRIP_BYTES);
        let reach =
            self.metrics.iter().map(|metric| metric.reach(width, height)).max().unwrap_or(0);
        let rows =
            bytes.div_ceil(desc.row_bytes().max(other.row_bytes())).max(ROWS_PER_REACH * reach);
        Ok([baseline, test].map(|png| {
            let strips = Strip::all(png.header().desc.height, rows, reach).collect();
            Some((png, strips))
        }))
    }

    fn is_exact_only(&self) -> bool {
        self.metrics.iter().all(|metric| metric.kind() == BuiltIn::EXACT.kind())
    }

    fn measure_and_paint(
        &self,
        [baseline, test]: [&Piece; 2],
        ignored: &Ignored,
        workspace: &mut Workspace,
        painter: Option<&mut Painter<'_>>,
    ) -> Result<Measured> {
        let (strip, width) = (&baseline.strip, baseline.pixels.desc.width);
        let mut measure = |[first, second]: [&Frame; 2]| {
            let pair = Pair::new(first.views()?[0], second.views()?[0]).strip(strip.clone());
            let pair = ignored.apply(pair, baseline.shape(), &strip.held)?;
            let context = self.context(first.desc.with_size(width, strip.height))?;
            self.engine.with_fallback(&context, |context| {
                workspace.with(context, &pair, |operands| self.tally(operands, painter.is_some()))
            })
        };
        let frames = [&baseline.pixels, &test.pixels];
        let bands = if self.is_exact_only() { None } else { appearance::split_bands(frames)? };
        let shown = bands.as_ref().map_or(frames, |[colours, _]| colours.each_ref());
        let mut found = measure(shown)?;
        if let Some([_, band]) = &bands {
            found.add_band(measure(band.each_ref())?);
        }
        if let (Some(painter), Some(changed)) = (painter, &found.changed) {
            (painter.paint)(&Marks {
                width,
                height: strip.height,
                sides: shown.map(|frame| (frame.desc, judged_rows(frame.values.bytes(), strip))),
                changed,
                counted: found.counted.as_ref().unwrap_or(changed),
                ignored: found.ignored.as_ref().map(|mask| judged_rows(mask, strip)),
            });
        }
        Ok(found)
    }

    fn tally(
        &self,
        operands: &Operands<'_>,
        wants_masks: bool,
    ) -> Result<Measured, radixel::Error> {
        let (exact, changed) = operands.tally(BuiltIn::EXACT, wants_masks)?;
        let is_exact = |metric: &BuiltIn| metric.kind() == BuiltIn::EXACT.kind();
        let counts_less = wants_masks && !self.metrics.iter().any(is_exact);
        let ignored =
            operands.ignored().filter(|_| wants_masks).map(|mask| mask.download()).transpose()?;
        let mut found = Measured { exact, tallies: Vec::new(), changed, counted: None, ignored };
        for metric in self.metrics {
            // No metric counts a pixel that has not changed.
            if is_exact(metric) || metric.is_counting() && exact.different == 0 {
                found.tallies.push(exact);
                continue;
            }
            let (tally, mask) = operands.tally(*metric, counts_less && metric.is_counting())?;
            found.tallies.push(tally);
            found.counted = union([found.counted, mask]);
        }
        Ok(found)
    }
}

impl Measured {
    /// The metrics count the band's pixels as they would another frame's.
    fn add_band(&mut self, mut band: Self) {
        band.exact.compared = 0;
        self.exact = self.exact.merge(band.exact);
        self.tallies.iter_mut().zip(band.tallies).for_each(|(all, more)| *all = all.merge(more));
        self.changed = union([self.changed.take(), band.changed]);
        self.counted = union([self.counted.take(), band.counted]);
    }
}

fn union(masks: [Option<Vec<u8>>; 2]) -> Option<Vec<u8>> {
    masks.into_iter().flatten().reduce(|mut all, more| {
        all.iter_mut().zip(more).for_each(|(all, more)| *all |= more);
        all
    })
}

impl Findings {
    fn add(&mut self, found: &Measured, frame: usize, metrics: &[BuiltIn]) {
        let severity = |this: &Self| {
            let counts =
                |(metric, tally): (&BuiltIn, &Tally)| metric.is_counting() && tally.different > 0;
            (metrics.iter().zip(&this.tallies).any(counts), this.exact.different > 0)
        };
        let before = severity(self);
        self.exact = self.exact.merge(found.exact);
        self.tallies.iter_mut().zip(&found.tallies).for_each(|(all, &more)| *all = all.merge(more));
        if severity(self) > before {
            self.telling_frame = frame;
        }
    }
}

fn judged_rows<'a>(held: &'a [u8], strip: &Strip) -> &'a [u8] {
    let row = held.len() / strip.held.len();
    &held[(strip.judged.start - strip.held.start) * row..][..strip.judged.len() * row]
}

fn are_same_bytes(paths: [&Path; 2]) -> io::Result<bool> {
    const BLOCK: usize = 64 << 10;
    let (first, mut second) = (File::open(paths[0])?, File::open(paths[1])?);
    if first.metadata()?.len() != second.metadata()?.len() {
        return Ok(false);
    }
    let (mut first, mut block) = (BufReader::with_capacity(BLOCK, first), vec![0; BLOCK]);
    loop {
        let ours = first.fill_buf()?;
        let theirs = &mut block[..ours.len()];
        second.read_exact(theirs)?;
        if ours.is_empty() || ours != theirs {
            return Ok(ours.is_empty());
        }
        first.consume(theirs.len());
    }
}
