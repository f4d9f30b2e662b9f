//! `radixel spectrogram`.

mod analysis;
mod plot;
mod samples;

use std::io::{BufWriter, Write};
use std::iter;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use radixel::{Depth, Desc, Mel, SignalWindow, Stft};
use radixel_io::{Format, Values};

use self::analysis::Analysis;
use self::samples::{RawSamples, Samples};
use crate::engine::{self, Engine};
use crate::files::{self, Output, OutputFile, WriteOptions};
use crate::frame::{FileKind, Frame, Origin};

const MAX_LENGTH: u64 = 1 << 24;
/// The power of -200 dB, which silence is given.
const FLOOR: f32 = 1e-20;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A WAV file, each of whose channels is a signal, or raw samples; - is standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// An .npy array, a .csv table, or a picture with axes; - prints the table
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What raw samples are [default: by the extension]
    #[arg(long, ignore_case = true)]
    format: Option<RawSamples>,
    /// Samples a second, such as 2.4e6 [default: a WAV file's, or else frequencies are in cycles a sample]
    #[arg(long, value_name = "HZ")]
    rate: Option<f64>,
    /// The frequency that a capture was tuned to
    #[arg(long, value_name = "HZ", default_value_t = 0.0, conflicts_with = "mel")]
    center: f64,
    /// The samples in each transform
    #[arg(long, value_name = "N", default_value_t = 1024, value_parser = clap::value_parser!(u64).range(2..=MAX_LENGTH))]
    length: u64,
    /// The samples from one transform to the next [default: a quarter of those]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_LENGTH))]
    hop: Option<u64>,
    #[arg(long, ignore_case = true, default_value = "hann")]
    window: Window,
    /// Sum a real signal's bins in so many mel bands
    #[arg(long, value_name = "N")]
    mel: Option<usize>,
    /// Give one spectrum: the mean power over the windows that lie wholly within the signal
    #[arg(long)]
    average: bool,
    /// How far below the highest level a picture reaches
    #[arg(long, value_name = "DB", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    range: u16,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Window {
    Hann,
    Hamming,
    Blackman,
    BlackmanHarris,
    FlatTop,
    #[value(alias = "none")]
    Rectangular,
}

/// What the rows and the columns of a result stand for.
struct Axes {
    signals: usize,
    /// Of each bin or band, rising.
    frequencies: Vec<f64>,
    is_mel: bool,
    /// From one row to the next.
    interval: f64,
    /// Whether those are in Hz and seconds, and not by samples.
    has_rate: bool,
}

pub(crate) fn run(arguments: &Arguments, options: &engine::Options) -> Result<()> {
    let Arguments { input, output, average, .. } = arguments;
    let (name, is_printed) =
        (|| files::name_of(input, "standard input"), files::is_standard_stream(output));
    ensure!(
        is_printed || files::real(input) != files::real(output),
        "{} is the input, and would be overwritten",
        output.display()
    );
    let is_table =
        is_printed || output.extension().is_some_and(|own| own.eq_ignore_ascii_case("csv"));
    let format = (!is_table).then(|| files::format_of(output)).transpose()?;
    ensure!(
        format != Some(Format::Y4m),
        "a spectrogram is an array, a table or a picture, and no video"
    );
    let (samples, engine) =
        (Samples::open(input, arguments.format).with_context(name)?, Engine::new(options, 1)?);
    let (axes, powers) = arguments.analyse(&engine, samples)?;
    let powers = powers.map(|row| row.with_context(name));
    let powers: Box<dyn Iterator<Item = _>> =
        if *average { Box::new(iter::once(mean_of(powers))) } else { Box::new(powers) };

    let Some(format) = format else {
        return write_table(OutputFile::new(output)?, &axes, powers.map(in_decibels), *average);
    };
    let output = Output::file(output, format, &WriteOptions::default())?;
    let file = if format.is_picture() {
        output.write(iter::once(plot::draw(&axes, powers, *average, arguments.range.into())))?
    } else {
        let mut origin = Origin::of(FileKind::Array);
        (origin.axes.frames, origin.axes.rows) = (!average, axes.signals > 1);
        let desc = Desc::new(axes.frequencies.len(), axes.signals, 1, Depth::F32);
        output
            .write(powers.map(|row| Ok(Frame::new(desc, Values::F32(in_decibels(row)?), origin))))?
    };
    file.map_or(Ok(()), OutputFile::commit)
}

impl Arguments {
    /// A full-scale tone has a power of 1.
    fn analyse<'a>(
        &self,
        engine: &'a Engine<'a>,
        samples: Samples,
    ) -> Result<(Axes, impl Iterator<Item = Result<Vec<f32>>> + use<'a>)> {
        let (length, rate, is_complex) =
            (self.length as usize, self.rate.or(samples.rate), samples.parts == 2);
        ensure!(
            rate.is_none_or(|rate| rate > 0.0 && rate.is_finite()),
            "--rate must be a positive number"
        );
        ensure!(self.center.is_finite(), "--center must be a number");
        ensure!(
            self.mel.is_none() || (rate.is_some() && !is_complex),
            "--mel needs a real signal and its --rate"
        );
        ensure!(
            samples.signals as u64 * self.length.max(self.hop.unwrap_or(0)) <= 4 * MAX_LENGTH,
            "--length or --hop is too long for {} channels",
            samples.signals
        );
        let (hop, has_rate, rate) = (
            self.hop.unwrap_or((self.length / 4).max(1)) as usize,
            rate.is_some(),
            rate.unwrap_or(1.0),
        );
        let weights = SignalWindow::from(self.window).weights(length);
        // A real tone is two complex ones of half its amplitude.
        let gain = if is_complex { 1.0 } else { 2.0 } / weights.iter().sum::<f64>();
        let window = Vec::from_iter(weights.iter().map(|weight| weight * gain));
        let (stft, mel) = (
            Stft::new(length).hop(hop).window(&window),
            self.mel.map(|bands| Mel::new(rate, bands)),
        );
        let graph = radixel::Graph::from(
            mel.into_iter().fold(stft.uncentered().spectrogram(), radixel::Spectrogram::mel),
        );
        let bins = graph.outputs(&[Desc::new(length, 1, samples.parts, Depth::F32)])?[0].width;

        let negatives = if is_complex { length / 2 } else { 0 };
        let frequency = |bin: usize| match mel {
            Some(mel) => mel.center(bin),
            None => self.center + (bin as f64 - negatives as f64) * rate / length as f64,
        };
        let (frequencies, is_mel) = ((0..bins).map(frequency).collect(), mel.is_some());
        let axes = Axes {
            signals: samples.signals,
            frequencies,
            is_mel,
            interval: hop as f64 / rate,
            has_rate,
        };
        let arrange = move |mut row: Vec<f32>| {
            for powers in row.chunks_mut(bins) {
                powers.rotate_right(negatives);
                // These have no mirror image.
                let edges = [0].into_iter().chain(length.is_multiple_of(2).then_some(length / 2));
                edges.filter(|_| !is_complex && !is_mel).for_each(|bin| powers[bin] /= 4.0);
            }
            row
        };
        let margin = if self.average { 0 } else { length / 2 };
        Ok((
            axes,
            Analysis::new(engine, graph, [length, hop, margin], samples)
                .map(move |row| row.map(arrange)),
        ))
    }
}

impl From<Window> for SignalWindow {
    fn from(window: Window) -> Self {
        match window {
            Window::Hann => Self::Hann,
            Window::Hamming => Self::Hamming,
            Window::Blackman => Self::Blackman,
            Window::BlackmanHarris => Self::BlackmanHarris,
            Window::FlatTop => Self::FlatTop,
            Window::Rectangular => Self::Rectangular,
        }
    }
}

fn mean_of(rows: impl Iterator<Item = Result<Vec<f32>>>) -> Result<Vec<f32>> {
    let (mut sums, mut count) = (Vec::new(), 0.0);
    for row in rows {
        let row = row?;
        sums.resize(row.len(), 0.0);
        sums.iter_mut().zip(row).for_each(|(sum, power)| *sum += f64::from(power));
        count += 1.0;
    }
    Ok(sums.into_iter().map(|sum: f64| (sum / count) as f32).collect())
}

/// NaN stays.
fn decibels(power: f32) -> f32 {
    10.0 * if power < FLOOR { FLOOR } else { power }.log10()
}

fn in_decibels(row: Result<Vec<f32>>) -> Result<Vec<f32>> {
    Ok(row?.into_iter().map(decibels).collect())
}

/// A line for each time and channel, or for each frequency of an average.
fn write_table(
    mut output: OutputFile,
    axes: &Axes,
    rows: impl Iterator<Item = Result<Vec<f32>>>,
    is_average: bool,
) -> Result<()> {
    output.file.pass_through();
    let (mut text, bins) = (BufWriter::new(&mut output.file), axes.frequencies.len());
    let mut line = |cells: &mut dyn Iterator<Item = String>| {
        writeln!(text, "{}", Vec::from_iter(cells).join(",")).context(output.name.clone())
    };
    let level = |level: &f32| format!("{:.2}", (level * 100.0).round() / 100.0 + 0.0);
    for (time, row) in rows.enumerate() {
        let row = row?;
        if is_average {
            let channels = (0..axes.signals).map(|channel| format!("channel {channel}"));
            line(&mut iter::once("frequency".into()).chain(channels))?;
            for (bin, frequency) in axes.frequencies.iter().enumerate() {
                line(
                    &mut iter::once(frequency.to_string())
                        .chain(row[bin..].iter().step_by(bins).map(level)),
                )?;
            }
            continue;
        }
        if time == 0 {
            line(
                &mut ["time", "channel"]
                    .map(String::from)
                    .into_iter()
                    .chain(axes.frequencies.iter().map(f64::to_string)),
            )?;
        }
        for (channel, levels) in row.chunks(bins).enumerate() {
            let start = [format!("{:.9}", time as f64 * axes.interval), channel.to_string()];
            line(&mut start.into_iter().chain(levels.iter().map(level)))?;
        }
    }
    text.flush().context(output.name.clone())?;
    drop(text);
    output.commit()
}
