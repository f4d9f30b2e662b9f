//! Writing a picture as its rows come, on a thread of its own.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use png::{ColorType, Compression, Encoder, Filter};
use radixel::{Depth, Desc};

use crate::files::{self, Draft, Format, Picture};
use crate::frame::{Frame, Origin, Values};
use crate::parallel::NO_THREAD;

const CHUNK_BYTES: usize = 256 << 10;

/// What the bytes of a row are.
#[derive(Clone, Copy)]
pub(crate) enum Samples {
    Rgb,
    Rgba,
    /// Places in this list of colours.
    Indexed(&'static [[u8; 3]]),
}

/// Dropping it leaves no file.
pub(crate) struct RowWriter {
    /// Until the first rows, when the size is known.
    waiting: Option<(Draft, Format, Samples)>,
    running: Option<Result<Encoding>>,
}

type Encoding = (SyncSender<Vec<u8>>, JoinHandle<Result<Draft>>);

impl RowWriter {
    pub(crate) fn new(path: &Path, format: Format, samples: Samples) -> Result<Self> {
        Ok(Self { waiting: Some((Draft::with_folders(path)?, format, samples)), running: None })
    }

    /// Adds rows to a picture of this width and height. A failure shows when it is published.
    pub(crate) fn write(&mut self, size: (usize, usize), rows: Vec<u8>) {
        if let Some((draft, format, samples)) = self.waiting.take() {
            let (send, rows) = sync_channel(2);
            let thread =
                thread::Builder::new().spawn(move || encode(draft, format, samples, size, rows));
            self.running = Some(thread.map(|thread| (send, thread)).context(NO_THREAD));
        }
        if let Some(Ok((send, _))) = &self.running {
            _ = send.send(rows);
        }
    }

    pub(crate) fn publish(mut self) -> Result<()> {
        self.stop().context("the picture has no rows")??.publish()
    }

    fn stop(&mut self) -> Option<Result<Draft>> {
        let thread = self.running.take()?.map(|(_, thread)| thread);
        Some(thread.and_then(|thread| thread.join().map_err(|_| anyhow!("the encoder failed"))?))
    }
}

impl Drop for RowWriter {
    /// The thread holds the draft, which would stay behind if the process ended first.
    fn drop(&mut self) {
        self.stop();
    }
}

fn encode(
    mut draft: Draft,
    format: Format,
    samples: Samples,
    (width, height): (usize, usize),
    rows: Receiver<Vec<u8>>,
) -> Result<Draft> {
    if format == Format::Picture(Picture::Png) {
        let written = encode_png(draft.file(), samples, (width as u32, height as u32), rows);
        return written.with_context(|| draft.name.clone()).map(|()| draft);
    }
    let bytes = rows.into_iter().flatten();
    let (channels, values) = match samples {
        Samples::Rgb => (3, bytes.collect()),
        Samples::Rgba => (4, bytes.collect()),
        Samples::Indexed(colours) => {
            (3, bytes.flat_map(|index| colours[usize::from(index)]).collect::<Vec<_>>())
        }
    };
    let desc = Desc::new(width, height, channels, Depth::U8);
    desc.check_slice(&values)?;
    files::write(
        draft,
        format,
        [Ok(Frame::new(desc, Values::U8(values), Origin::picture(1)))].into_iter(),
    )
}

fn encode_png(
    out: impl Write,
    samples: Samples,
    (width, height): (u32, u32),
    rows: Receiver<Vec<u8>>,
) -> Result<()> {
    let mut encoder = Encoder::new(BufWriter::new(out), width, height);
    encoder.set_compression(Compression::Fastest);
    encoder.set_filter(Filter::Up);
    encoder.set_color(match samples {
        Samples::Rgb => ColorType::Rgb,
        Samples::Rgba => ColorType::Rgba,
        Samples::Indexed(_) => ColorType::Indexed,
    });
    if let Samples::Indexed(colours) = samples {
        encoder.set_palette(colours.as_flattened());
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
    rows.iter().try_for_each(|rows| stream.write_all(&rows))?;
    stream.finish()?;
    Ok(writer.finish()?)
}
