//! A file's frames through one graph. On a device, all after the first pass through a [`Stream`].

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;

use anyhow::{Context as _, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use radixel::{Desc, Stream};
use radixel_io::with_values;
use rayon::prelude::*;

use crate::engine::Engine;
use crate::frame::{Frame, Shape};
use crate::job::Job;
use crate::resident::Resident;

/// One core copies more slowly than a GPU takes the bytes.
const PIECE_BYTES: usize = 1 << 20;

/// The result of each frame, in order. A frame that cannot be read comes after the results of those before it.
pub(crate) struct Results<'a, J> {
    job: &'a J,
    engine: &'a Engine<'a>,
    frames: Receiver<Result<Frame>>,
    /// It has been taken from `frames`, and waits for the stream.
    next: Option<Result<Frame>>,
    resident: Option<Resident>,
    /// What the frames in the stream become.
    pending: VecDeque<Shape>,
}

impl<'a, J: Job> Results<'a, J> {
    pub(crate) fn new(job: &'a J, engine: &'a Engine<'a>, frames: Receiver<Result<Frame>>) -> Self {
        Self { job, engine, frames, next: None, resident: None, pending: VecDeque::new() }
    }

    /// Says whether the stream took the frame.
    fn submit(&mut self, frame: &Frame) -> Result<bool> {
        let Some(resident) = &mut self.resident else { return Ok(false) };
        if resident.stream().is_none_or(|stream| stream.is_full()) {
            return Ok(false);
        }
        let (work, shape) = self.engine.work_for(self.job, frame)?;
        let is_same = resident.is_for(&work.graph, &frame.descs());
        let Some(stream) = resident.stream().filter(|_| is_same) else { return Ok(false) };
        for (index, (_, values)) in frame.planes().enumerate() {
            with_values!(values, values => fill(stream, index, values))?;
        }
        stream.submit()?;
        self.pending.push_back(shape);
        Ok(true)
    }

    fn receive(&mut self, shape: Shape) -> Result<Frame> {
        const LOST: &str = "the stream has lost a frame";
        let resident = self.resident.as_mut().context(LOST)?;
        let descs: Vec<Desc> = resident.outputs().into();
        let mut frame = Frame::of_planes(&descs, shape.origin)?;
        let received = resident.stream().context(LOST)?.receive()?.context(LOST)?;
        for (index, (_, values)) in frame.planes_mut().enumerate() {
            with_values!(values, values => copy(received.output_bytes(index)?, cast_slice_mut(values)));
        }
        Ok(frame.described_by(shape))
    }
}

impl<J: Job> Iterator for Results<'_, J> {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Self::Item> {
        // No result waits for a frame that has yet to come, since a pipe's other end may be waiting for it.
        while let Some(frame) = self.next.take().or_else(|| match self.pending.is_empty() {
            true => self.frames.recv().ok(),
            false => self.frames.try_recv().ok(),
        }) {
            match frame.and_then(|frame| Ok((!self.submit(&frame)?).then_some(frame))).transpose() {
                None => {}
                Some(frame) if self.pending.is_empty() => {
                    return Some(frame.and_then(|frame| {
                        self.engine.run_job(self.job, &frame, &mut self.resident)
                    }));
                }
                waiting => {
                    self.next = waiting;
                    break;
                }
            }
        }
        self.pending.pop_front().map(|shape| self.receive(shape))
    }
}

fn fill<T: radixel::Element>(stream: &mut Stream, index: usize, values: &[T]) -> Result<()> {
    copy(cast_slice(values), cast_slice_mut(stream.input::<T>(index)?));
    Ok(())
}

fn copy(from: &[u8], to: &mut [u8]) {
    if radixel_graph::native::threads() == 1 {
        return to.copy_from_slice(from);
    }
    to.par_chunks_mut(PIECE_BYTES)
        .zip(from.par_chunks(PIECE_BYTES))
        .for_each(|(to, from)| to.copy_from_slice(from));
}
