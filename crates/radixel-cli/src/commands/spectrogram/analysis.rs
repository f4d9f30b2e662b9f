//! From samples to the power at each time, in stretches of bounded size.

use anyhow::{Result, ensure};
use radixel::{Depth, Desc, Graph};
use radixel_io::Values;

use super::samples::Samples;
use crate::engine::Engine;
use crate::frame::{FileKind, Frame, Origin};
use crate::resident::Resident;
use crate::workload::Workload;

/// The values that one run transforms.
const STRETCH: usize = 1 << 20;

/// Yields each time's powers: those of one signal after another's.
pub(super) struct Analysis<'a> {
    engine: &'a Engine<'a>,
    /// An uncentred spectrogram, and its length and hop.
    graph: Graph,
    length: usize,
    hop: usize,
    /// The zeros on each side.
    margin: usize,
    samples: Samples,
    /// Of each signal, from the next window's start.
    pending: Vec<Vec<f32>>,
    samples_read: u64,
    has_ended: bool,
    ready: std::vec::IntoIter<Vec<f32>>,
    resident: Option<Resident>,
}

impl<'a> Analysis<'a> {
    pub(super) fn new(
        engine: &'a Engine<'a>,
        graph: Graph,
        [length, hop, margin]: [usize; 3],
        samples: Samples,
    ) -> Self {
        let pending = vec![vec![0.0; margin * samples.parts]; samples.signals];
        let ready = Vec::new().into_iter();
        Self {
            engine,
            graph,
            length,
            hop,
            margin,
            samples,
            pending,
            samples_read: 0,
            has_ended: false,
            ready,
            resident: None,
        }
    }

    fn pending_samples(&self) -> usize {
        self.pending[0].len() / self.samples.parts
    }

    fn read_up_to(&mut self, wanted: usize) -> Result<()> {
        let missing = wanted.saturating_sub(self.pending_samples());
        if self.has_ended || missing == 0 {
            return Ok(());
        }
        let read = self.samples.read(missing, &mut self.pending)?;
        self.samples_read += read as u64;
        self.has_ended = read < missing;
        if self.has_ended {
            ensure!(self.samples_read > 0, "it holds no samples");
            ensure!(
                self.margin > 0 || self.samples_read >= self.length as u64,
                "it has {} samples, and one transform takes {}: give a smaller --length",
                self.samples_read,
                self.length
            );
            let padded = (self.pending_samples() + self.margin) * self.samples.parts;
            self.pending.iter_mut().for_each(|signal| signal.resize(padded, 0.0));
        }
        Ok(())
    }

    /// The rows of the next stretch. There are none at the end.
    fn stretch(&mut self) -> Result<Vec<Vec<f32>>> {
        let (Samples { signals, parts, .. }, Self { length, hop, .. }) = (&self.samples, &*self);
        let (signals, parts, length, hop) = (*signals, *parts, *length, *hop);
        let most = (STRETCH / (signals * length.max(hop))).max(1);
        self.read_up_to((most - 1) * hop + length.max(hop))?;
        let Some(slack) = self.pending_samples().checked_sub(length) else { return Ok(Vec::new()) };
        let times = most.min(slack / hop + 1);

        let desc = Desc::new((times - 1) * hop + length, 1, parts, Depth::F32).with_batch(signals);
        let values = self.pending.iter().flat_map(|signal| &signal[..desc.width * parts]);
        let input =
            Frame::new(desc, Values::F32(values.copied().collect()), Origin::of(FileKind::Array));
        let work = Workload::new(self.graph.clone(), 2.0 * length as f64 / hop as f64);
        let powers = self.engine.run(work, &input, &mut self.resident)?;
        for signal in &mut self.pending {
            signal.drain(..signal.len().min(times * hop * parts));
        }
        let rows: Vec<&[f32]> =
            bytemuck::cast_slice(powers.values.bytes()).chunks(powers.desc.width).collect();
        Ok((0..times)
            .map(|time| Vec::from_iter(rows[time..].iter().step_by(times).copied()).concat())
            .collect())
    }
}

impl Iterator for Analysis<'_> {
    type Item = Result<Vec<f32>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.len() == 0 {
            match self.stretch() {
                Ok(rows) => self.ready = rows.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.next().map(Ok)
    }
}
