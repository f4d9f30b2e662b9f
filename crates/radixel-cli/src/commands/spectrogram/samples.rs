//! The samples of a WAV file or of a raw capture, a stretch at a time.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use audioadapter_buffers::direct::InterleavedSlice;
use clap::ValueEnum;
use waveadapter::WavReader;

use crate::{console, files};

/// Little-endian, with I before Q.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum RawSamples {
    /// IQ as floats, as GNU Radio writes it
    #[value(aliases = ["fc32", "cfile"])]
    Cf32,
    /// IQ as signed 16 bits
    #[value(aliases = ["cs16", "sc16"])]
    Ci16,
    /// IQ as unsigned bytes, as rtl_sdr writes it
    Cu8,
    /// IQ as signed bytes, as hackrf_transfer writes it
    #[value(alias = "cs8")]
    Ci8,
    /// One real signal of floats
    F32,
    /// One real signal of signed 16 bits
    #[value(alias = "s16")]
    I16,
}

impl RawSamples {
    fn value_bytes(self) -> usize {
        match self {
            Self::Cf32 | Self::F32 => 4,
            Self::Ci16 | Self::I16 => 2,
            Self::Cu8 | Self::Ci8 => 1,
        }
    }

    /// With full scale as 1.
    fn value_of(self, bytes: &[u8]) -> f32 {
        match self {
            Self::Cf32 | Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            Self::Ci16 | Self::I16 => f32::from(i16::from_le_bytes([bytes[0], bytes[1]])) / 32768.0,
            Self::Cu8 => f32::from(bytes[0]) / 127.5 - 1.0,
            Self::Ci8 => f32::from(bytes[0].cast_signed()) / 128.0,
        }
    }
}

enum Source {
    /// With how many whole samples the file has room for.
    Wav(Box<WavReader<BufReader<File>>>, usize),
    Raw(Box<dyn Read>, RawSamples),
}

pub(super) struct Samples {
    source: Source,
    pub(super) signals: usize,
    /// Of a sample: 2 if it is complex.
    pub(super) parts: usize,
    /// In Hz, if the file says.
    pub(super) rate: Option<f64>,
}

impl Samples {
    /// With no `format`, the extension may name one. Otherwise it is a WAV file.
    pub(super) fn open(path: &Path, format: Option<RawSamples>) -> Result<Self> {
        let by_name = || RawSamples::from_str(path.extension()?.to_str()?, true).ok();
        let is_piped = files::is_standard_stream(path);
        if let Some(format) = format.or_else(by_name) {
            let stream: Box<dyn Read> =
                if is_piped { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
            let parts = if matches!(format, RawSamples::F32 | RawSamples::I16) { 1 } else { 2 };
            return Ok(Self { source: Source::Raw(stream, format), signals: 1, parts, rate: None });
        }
        ensure!(!is_piped, "a pipe takes raw samples: give their --format");
        let wav = WavReader::new(BufReader::new(File::open(path)?))
            .context("it is no sound WAV file; raw samples need --format, such as cf32")?;
        let (signals, rate) =
            (wav.channels(), Some(wav.sample_rate() as f64).filter(|&rate| rate > 0.0));
        if wav.sample_format().is_none() || signals == 0 {
            bail!("its samples are compressed or of an unknown kind: save it as PCM or floats");
        }
        let params = wav.params();
        let bytes = path.metadata()?.len().saturating_sub(params.data_offset);
        let room = bytes as usize / params.frame_bytes();
        ensure!(
            wav.frames() > 0 || room == 0,
            "its header counts no samples, as if the recording was never closed"
        );
        if room < wav.frames() && !params.length_is_unknown() {
            console::notice("the file is shorter than its header says");
        }
        Ok(Self { source: Source::Wav(Box::new(wav), room), signals, parts: 1, rate })
    }

    /// Adds up to `count` samples to each of `signals`, and returns how many. That is fewer only at the end.
    pub(super) fn read(&mut self, count: usize, signals: &mut [Vec<f32>]) -> Result<usize> {
        match &mut self.source {
            Source::Raw(stream, format) => {
                let (mut bytes, size) = (Vec::new(), format.value_bytes() * self.parts);
                stream.take((count * size) as u64).read_to_end(&mut bytes)?;
                let (whole, rest) = bytes.split_at(bytes.len() / size * size);
                if !rest.is_empty() {
                    console::notice("the capture ends within a sample, which is left out");
                }
                signals[0]
                    .extend(whole.chunks(format.value_bytes()).map(|own| format.value_of(own)));
                Ok(whole.len() / size)
            }
            Source::Wav(wav, room) => {
                let count = count.min(*room - wav.position());
                let mut values = vec![0.0; count * self.signals];
                let read = wav.read_into_float(&mut InterleavedSlice::new_mut(
                    &mut values,
                    self.signals,
                    count,
                )?)?;
                for (channel, signal) in signals.iter_mut().enumerate() {
                    signal.extend(values.iter().skip(channel).step_by(self.signals).take(read));
                }
                Ok(read)
            }
        }
    }
}
