//! Writing a picture as its rows come, on a thread of its own.

use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use radixel::{Depth, Desc};
use radixel_io::{Format, Frame, RowColors, write_png_rows};

use crate::console::NO_THREAD;
use crate::files::OutputFile;

/// Dropping it leaves no file.
pub(crate) struct RowWriter {
    /// Until the first rows, when the size is known.
    waiting: Option<(OutputFile, Format, RowColors<'static>)>,
    running: Option<Result<Encoding>>,
}

type Encoding = (SyncSender<Vec<u8>>, JoinHandle<Result<OutputFile>>);

impl RowWriter {
    pub(crate) fn new(path: &Path, format: Format, colors: RowColors<'static>) -> Result<Self> {
        Ok(Self { waiting: Some((OutputFile::with_folders(path)?, format, colors)), running: None })
    }

    /// Adds rows to a picture of this width and height. A failure shows when it is published.
    pub(crate) fn write(&mut self, size: (usize, usize), rows: Vec<u8>) {
        if let Some((output, format, colors)) = self.waiting.take() {
            let (send, rows) = sync_channel(2);
            let thread =
                thread::Builder::new().spawn(move || encode(output, format, colors, size, rows));
            self.running = Some(thread.map(|thread| (send, thread)).context(NO_THREAD));
        }
        if let Some(Ok((send, _))) = &self.running {
            _ = send.send(rows);
        }
    }

    pub(crate) fn publish(mut self) -> Result<()> {
        self.stop().context("the picture has no rows")??.commit()
    }

    fn stop(&mut self) -> Option<Result<OutputFile>> {
        let thread = self.running.take()?.map(|(_, thread)| thread);
        Some(thread.and_then(|thread| thread.join().map_err(|_| anyhow!("the encoder failed"))?))
    }
}

impl Drop for RowWriter {
    /// The thread holds the unfinished file, which would stay behind if the process ended first.
    fn drop(&mut self) {
        self.stop();
    }
}

fn encode(
    mut output: OutputFile,
    format: Format,
    colors: RowColors<'_>,
    (width, height): (usize, usize),
    rows: Receiver<Vec<u8>>,
) -> Result<OutputFile> {
    if format == Format::Png {
        let written = write_png_rows(&mut output.file, (width as u32, height as u32), colors, rows);
        return written.with_context(|| output.name.clone()).map(|()| output);
    }
    let bytes = rows.into_iter().flatten();
    let (channels, values): (_, Vec<_>) = match colors {
        RowColors::Rgb => (3, bytes.collect()),
        RowColors::Rgba => (4, bytes.collect()),
        RowColors::Indexed(palette) => {
            (3, bytes.flat_map(|index| palette[usize::from(index)]).collect())
        }
    };
    output.write_frames(
        format,
        [Ok(Frame::new(Desc::new(width, height, channels, Depth::U8), values)?)],
    )
}
