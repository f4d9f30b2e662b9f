//! Short-time Fourier transforms. On a device the framing and the power are steps in the one kernel of the FFT.

mod framing;
mod mel;
mod overlap_add;
mod power;
mod window;

use radixel_graph::kernel::needs_f64;
use radixel_graph::{Error, Graph, Number, exactly};
use radixel_plan::{Depth, Desc};

use self::framing::Framing;
pub use self::mel::Mel;
use self::overlap_add::OverlapAdd;
use self::power::Power;
pub use self::window::SignalWindow;
use crate::border::Border;
use crate::compound::compound;
use crate::dft::{Dft, check_length};
use crate::math::Math;
use crate::pad::Pad;
use crate::strided::Strided;

const NAME: &str = "stft";

/// The short-time Fourier transform, as librosa's `stft`.
///
/// Each row of the input is a signal, at any depth: real in one channel, or complex in two. It gives a frame with a row
/// for each time, which holds `length / 2 + 1` complex bins, or all of them for a complex signal.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Stft};
/// # let cx = Context::auto();
/// let signal = cx.upload(&[1.0_f32; 64], Desc::new(64, 1, 1, Depth::F32))?;
/// let stft = Stft::new(16).hop(4);
/// let bins = signal.apply(stft.clone())?;
/// assert_eq!(bins.desc(), Desc::new(9, 17, 2, Depth::F32));
/// assert!((bins.apply(stft.inverse())?.download::<f32>()?[63] - 1.0).abs() < 1e-5);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Stft {
    length: usize,
    hop: Option<usize>,
    window: Option<Vec<Number>>,
    /// What lies beyond the signal, if the windows are centred.
    border: Option<Border>,
}

/// The signals of an [`Stft`], as librosa's `istft`. Each frame gives a frame of one row.
///
/// With as many bins as the transform is long, and more than two, a signal is complex.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Istft {
    stft: Stft,
    samples: Option<usize>,
}

/// The power in each bin of an [`Stft`], or in each band of a [`Mel`] scale, as librosa's `melspectrogram`.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Mel, Stft};
/// # let cx = Context::auto();
/// let two_signals = cx.zeros(Desc::new(16_000, 2, 1, Depth::I16))?;
/// let bands = two_signals.apply(Stft::new(400).hop(160).spectrogram().mel(Mel::new(16e3, 80)))?;
/// assert_eq!(bands.desc(), Desc::new(80, 101, 1, Depth::F32).with_batch(2));
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Spectrogram {
    stft: Stft,
    exponent: Number,
    mel: Option<Mel>,
}

impl Stft {
    /// With transforms of that length, under a Hann window. The windows are centred on their times, with zeros
    /// beyond the signal.
    pub fn new(length: usize) -> Self {
        Self { length, hop: None, window: None, border: Some(Border::Constant) }
    }

    /// The samples from one time to the next. The default is a quarter of the window.
    pub fn hop(self, samples: usize) -> Self {
        Self { hop: Some(samples), ..self }
    }

    /// Such as a [`SignalWindow`] gives. One that is shorter than the transform has zeros on both sides.
    pub fn window(self, weights: &[f64]) -> Self {
        Self { window: Some(Number::all(weights)), ..self }
    }

    /// What lies beyond the signal. librosa's `reflect` is [`Border::Reflect101`].
    pub fn border(self, border: Border) -> Self {
        Self { border: Some(border), ..self }
    }

    /// Each window starts at its time, and lies wholly within the signal.
    pub fn uncentered(self) -> Self {
        Self { border: None, ..self }
    }

    /// The way back.
    pub fn inverse(self) -> Istft {
        Istft { stft: self, samples: None }
    }

    /// The power of its bins.
    pub fn spectrogram(self) -> Spectrogram {
        Spectrogram { stft: self, exponent: 2.0.into(), mel: None }
    }

    fn title(&self) -> &'static str {
        NAME
    }

    fn framing(&self) -> Result<Framing, Error> {
        let refuse = |problem: String| Err(Error::Parameter { operation: NAME, problem });
        let (length, weights) = (self.length, self.window.as_ref().map_or(self.length, Vec::len));
        check_length(NAME, length)?;
        if !(1..=length).contains(&weights) {
            return refuse(format!("a window of {weights} does not fit a transform of {length}"));
        }
        let hop = self.hop.unwrap_or((weights / 4).max(1));
        if !(1..=1 << 30).contains(&hop) {
            return refuse(format!("the hop must be from 1 to 2^30, and not {hop}"));
        }
        let hann = || Number::all(&SignalWindow::Hann.weights(length));
        let mut window = vec![Number::from(0.0); (length - weights) / 2];
        window.extend(self.window.clone().unwrap_or_else(hann));
        window.resize(length, 0.0.into());
        let margin = if self.border.is_some() { length / 2 } else { 0 };
        Ok(Framing { window, hop, margin, border: self.border.unwrap_or(Border::Constant) })
    }

    fn graph(&self, inputs: &[Desc]) -> Result<Graph, Error> {
        let ([input], mut framing) = (exactly(NAME, inputs)?, self.framing()?);
        Error::check_shapes(NAME, [input])?;
        let mut stages: Vec<Graph> = Vec::new();
        if input.height > 1 {
            let signals = input.with_size(input.width, 1).with_batch(input.height * input.batch);
            stages
                .push(Strided::new(0, [(input.bytes() / input.depth.bytes(), 1)], signals).into());
        }
        if !framing.makes_border(input.width) {
            let border = std::mem::replace(&mut framing.border, Border::Constant);
            let margin = std::mem::take(&mut framing.margin);
            stages.push(Pad::by(0, 0, margin, margin).border(border).into());
        }
        let fft = Dft::forward().rows();
        let fft = if input.channels == 1 { fft.half_spectrum() } else { fft };
        Ok(stages.into_iter().rfold(Graph::from(framing).then(fft), |rest, stage| stage.then(rest)))
    }
}

impl Istft {
    /// The length of each signal. By default it ends at the last time if the windows are centred, and otherwise
    /// with the last window.
    pub fn samples(self, samples: usize) -> Self {
        Self { samples: Some(samples), ..self }
    }

    fn title(&self) -> &'static str {
        "istft"
    }

    fn graph(&self, inputs: &[Desc]) -> Result<Graph, Error> {
        let ([bins], framing) = (exactly(NAME, inputs)?, self.stft.framing()?);
        let (length, fft) = (self.stft.length, Dft::inverse().rows().scaled());
        let fft = match (bins.channels, bins.depth) {
            (2, Depth::F32 | Depth::F64) if bins.width == length / 2 + 1 => {
                fft.half_spectrum().width(length)
            }
            (2, Depth::F32 | Depth::F64) if bins.width == length => fft,
            _ => {
                let needs =
                    format!("rows of {} or {length} complex bins, of f32 or f64", length / 2 + 1);
                return Err(Error::Input { operation: self.title(), got: bins, needs });
            }
        };
        let covered =
            framing.hop.saturating_mul(bins.height.saturating_sub(1)).saturating_add(length);
        let samples = self.samples.unwrap_or(covered - 2 * framing.margin);
        Ok(Graph::from(fft).then(OverlapAdd { framing, samples }))
    }
}

impl Spectrogram {
    /// The power of each bin's magnitude. The default is 2.
    pub fn power(self, power: f64) -> Self {
        Self { exponent: power.into(), ..self }
    }

    /// Sums the bins of a real signal in bands.
    pub fn mel(self, mel: Mel) -> Self {
        Self { mel: Some(mel), ..self }
    }

    fn title(&self) -> &'static str {
        "spectrogram"
    }

    fn graph(&self, inputs: &[Desc]) -> Result<Graph, Error> {
        let mut graph = self.stft.graph(inputs)?.then(Power);
        match self.exponent.get() {
            2.0 => {}
            1.0 => graph = graph.then(Math::sqrt()),
            exponent => graph = graph.then(Math::pow(exponent / 2.0)),
        }
        let Some(mel) = self.mel else { return Ok(graph) };
        if inputs[0].channels != 1 {
            let needs = "a real signal, for mel bands".into();
            return Err(Error::Input { operation: self.title(), got: inputs[0], needs });
        }
        Ok(graph.then(mel.bands(self.stft.length)?))
    }
}

compound!(Stft);
compound!(Istft);
compound!(Spectrogram);

fn depth_for(signal: Desc) -> Depth {
    if needs_f64(signal.depth) { Depth::F64 } else { Depth::F32 }
}
