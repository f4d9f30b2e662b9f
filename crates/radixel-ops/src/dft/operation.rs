//! What a transform computes: OpenCV's flags, and what they come to for one input.

use radixel_graph::kernel::{FusionPoints, Lowering};
use radixel_graph::{Error, Operation, exactly};
use radixel_plan::{Depth, Desc};

use super::{Launcher, Wiring, folded};
use super::{NAME, check_length};

/// The discrete Fourier transform, with the meaning of OpenCV's `dft`.
///
/// The input is f16, f32 or f64; f16 is computed in f32. One channel is real and two are complex.
///
/// | input | direction | output |
/// |---|---|---|
/// | real | forward | CCS-packed, or as [`complex_output`](Self::complex_output) or [`half_spectrum`](Self::half_spectrum) asks |
/// | CCS-packed | inverse | real |
/// | complex | forward | complex |
/// | complex | inverse | complex, or real with [`real_output`](Self::real_output) or [`half_spectrum`](Self::half_spectrum) |
///
/// ```
/// # use radixel::{Context, Depth, Desc, Dft};
/// # let cx = Context::auto();
/// let signal = cx.upload(&[1.0_f32, 2.0, 3.0, 4.0], Desc::new(4, 1, 1, Depth::F32))?;
/// let packed = signal.dft(Dft::forward())?;
/// assert_eq!(packed.download::<f32>()?, [10.0, -2.0, 2.0, -2.0]);
/// assert_eq!(packed.dft(Dft::inverse().scaled())?.download::<f32>()?, [1.0, 2.0, 3.0, 4.0]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Dft {
    inverse: bool,
    rows: bool,
    columns: bool,
    frames: bool,
    volume: bool,
    scale: bool,
    complex_output: bool,
    real_output: bool,
    half_spectrum: bool,
    width: Option<usize>,
    height: Option<usize>,
    batch: Option<usize>,
    nonzero_rows: usize,
}

impl Dft {
    /// The forward transform in two dimensions, unscaled.
    pub fn forward() -> Self {
        Self::default()
    }

    /// The inverse transform in two dimensions, unscaled.
    pub fn inverse() -> Self {
        Self { inverse: true, ..Self::default() }
    }

    /// Transforms each row by itself.
    pub fn rows(self) -> Self {
        Self { rows: true, ..self }
    }

    /// Transforms each column by itself. Everything that holds across a row with
    /// [`rows`](Self::rows) then holds down a column.
    pub fn columns(self) -> Self {
        Self { columns: true, ..self }
    }

    /// Transforms each pixel's line through the frames by itself, as [`columns`](Self::columns) does each column.
    pub fn depthwise(self) -> Self {
        Self { frames: true, ..self }
    }

    /// Takes the batch for a volume, and transforms through its frames as well.
    ///
    /// A volume has no CCS form, so a real one gives its whole spectrum, or its [half](Self::half_spectrum).
    ///
    /// ```
    /// # use radixel::{Context, Depth, Desc, Dft};
    /// # let cx = Context::auto();
    /// let ones = cx.upload(&[1.0_f32; 24], Desc::new(4, 3, 1, Depth::F32).with_batch(2))?;
    /// let bins = ones.dft(Dft::forward().volume().half_spectrum())?;
    /// assert_eq!(bins.desc(), Desc::new(3, 3, 2, Depth::F32).with_batch(2));
    /// assert_eq!(bins.download::<f32>()?[0], 24.0);
    /// # Ok::<(), radixel::Error>(())
    /// ```
    pub fn volume(self) -> Self {
        Self { volume: true, ..self }
    }

    /// Divides by the number of values in one transform, in either direction.
    pub fn scaled(self) -> Self {
        Self { scale: true, ..self }
    }

    /// Gives a real input's whole spectrum, in two channels. Other transforms ignore it.
    pub fn complex_output(self) -> Self {
        Self { complex_output: true, ..self }
    }

    /// Makes the inverse of a complex input real, reading only columns 0 to `width / 2` (of a
    /// single column, rows 0 to `height / 2`). Other transforms ignore it.
    pub fn real_output(self) -> Self {
        Self { real_output: true, ..self }
    }

    /// Uses numpy's `rfft2` layout for a real signal's spectrum: `width / 2 + 1` complex bins a row.
    pub fn half_spectrum(self) -> Self {
        Self { half_spectrum: true, ..self }
    }

    /// Sets the width of a half spectrum's inverse. It is `2 * (bins - 1)` unless set, and can be
    /// one more.
    pub fn width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// The same for the height, with [`columns`](Self::columns).
    pub fn height(self, height: usize) -> Self {
        Self { height: Some(height), ..self }
    }

    /// The same for the number of frames, with [`depthwise`](Self::depthwise).
    pub fn batch(self, batch: usize) -> Self {
        Self { batch: Some(batch), ..self }
    }

    /// Takes input rows from `rows` on as zero, whatever they hold. An inverse to real values
    /// instead computes that many output rows, and zeroes the rest. 0 means all rows.
    pub fn nonzero_rows(self, rows: usize) -> Self {
        Self { nonzero_rows: rows, ..self }
    }

    /// The transforms in the order that they run. A volume has one within its frames and one through them.
    fn stages(&self, input: Desc) -> Result<Vec<Transform>, Error> {
        let conflict = |conflict| Err(Error::Options { operation: NAME, conflict });
        if self.batch.is_some() && !(self.frames && self.inverse && self.half_spectrum) {
            return conflict("a batch is only for the inverse of a half spectrum through frames");
        }
        if self.frames {
            let has_other_axis = self.rows || self.columns || self.volume;
            if has_other_axis || self.height.is_some() || self.nonzero_rows != 0 {
                return conflict(
                    "frames alone do not go with options for rows, columns or a volume",
                );
            }
            return Ok(vec![self.through_frames(input)?]);
        }
        if self.volume && self.inverse && input.channels == 1 {
            let needs = "2 channels (complex) to invert a volume's spectrum".into();
            return Err(Error::Input { operation: NAME, got: input, needs });
        }
        let complex_output = self.complex_output || (self.volume && !self.half_spectrum);
        let mut within = Self { complex_output, ..*self }.resolve(input)?;
        if !self.volume || input.batch == 1 {
            return Ok(vec![within]);
        }
        within.scale /= if self.scale { input.batch as f64 } else { 1.0 };
        let complex = Self { inverse: self.inverse, ..Self::default() };
        Ok(match within.kind {
            Kind::ToReal(_) => vec![complex.through_frames(input)?, within],
            _ => vec![within, complex.through_frames(within.output)?],
        })
    }

    /// The columns of the resliced volume.
    fn through_frames(&self, input: Desc) -> Result<Transform, Error> {
        let columns = Self { columns: true, height: self.batch, ..*self };
        let resliced = columns.resolve(input.resliced())?;
        Ok(Transform { is_resliced: true, ..resliced })
    }

    /// Within each frame.
    pub(crate) fn resolve(&self, input: Desc) -> Result<Transform, Error> {
        let shape_error = |problem| Error::Shape { operation: NAME, problem };
        input.validate().map_err(shape_error)?;
        let kind = self.kind(input)?;
        let turned = |across, down| if self.columns { (down, across) } else { (across, down) };
        let (values, height) = turned(input.width, input.height);
        let width = match kind {
            Kind::ToReal(Spectrum::Half) => self.signal_length(input, values)?,
            _ => values,
        };
        let (values, channels) = match kind {
            Kind::FromReal(Spectrum::Ccs) | Kind::ToReal(_) => (width, 1),
            Kind::FromReal(Spectrum::Half) => (width / 2 + 1, 2),
            _ => (width, 2),
        };
        let (across, down) = turned(values, height);
        let output = input.with_size(across, down).with_channels(channels);
        output.validate().map_err(shape_error)?;
        let rows_only = self.rows || self.columns || height == 1;
        let column_length = if rows_only { 1 } else { height };
        check_length(NAME, width.max(column_length))?;
        let points = width as f64 * column_length as f64;
        Ok(Transform {
            kind,
            input,
            output,
            width,
            height,
            rows_only,
            transposed: self.columns,
            is_resliced: false,
            reuses_output: input.depth != Depth::F16,
            scale: if self.scale { points.recip() } else { 1.0 },
            nonzero_rows: if self.nonzero_rows == 0 {
                height
            } else {
                self.nonzero_rows.min(height)
            },
        })
    }

    fn kind(&self, input: Desc) -> Result<Kind, Error> {
        let needs =
            |needs: &str| Err(Error::Input { operation: NAME, got: input, needs: needs.into() });
        let conflict = |conflict| Err(Error::Options { operation: NAME, conflict });
        if !input.depth.is_float() {
            return needs("f16, f32 or f64 values");
        }
        let inverts_half = self.inverse && self.half_spectrum;
        if self.width.is_some() && (!inverts_half || self.columns) {
            return conflict("a width is only for the inverse of a half spectrum along rows");
        }
        if self.height.is_some() && !(inverts_half && self.columns) {
            return conflict("a height is only for the inverse of a half spectrum by columns");
        }
        if self.columns && self.rows {
            return conflict("rows alone and columns alone exclude each other; choose one");
        }
        if self.columns && self.nonzero_rows != 0 {
            return conflict("nonzero rows do not go with columns alone");
        }
        if self.half_spectrum && self.complex_output {
            return conflict(
                "a half spectrum and complex output are different layouts; choose one",
            );
        }
        match (input.channels, self.inverse, self.half_spectrum) {
            (1, false, true) => Ok(Kind::FromReal(Spectrum::Half)),
            (1, false, false) if self.complex_output => Ok(Kind::FromReal(Spectrum::Full)),
            (1, false, false) => Ok(Kind::FromReal(Spectrum::Ccs)),
            (1, true, false) => Ok(Kind::ToReal(Spectrum::Ccs)),
            (1, true, true) => needs("2 channels (complex) to invert a half spectrum"),
            (2, false, false) => Ok(Kind::Forward),
            (2, false, true) => needs("1 channel (real) to make a half spectrum"),
            (2, true, true) => Ok(Kind::ToReal(Spectrum::Half)),
            (2, true, false) if self.real_output => Ok(Kind::ToReal(Spectrum::Full)),
            (2, true, false) => Ok(Kind::Inverse),
            _ => needs("1 channel (real) or 2 (complex)"),
        }
    }

    fn signal_length(&self, input: Desc, bins: usize) -> Result<usize, Error> {
        let needs = |needs| Err(Error::Input { operation: NAME, got: input, needs });
        let (side, line) = if self.columns { ("height", "column") } else { ("width", "row") };
        match self.width.or(self.height).unwrap_or(2 * (bins - 1)) {
            0 => needs(format!("a {side} of at least 1; a single bin has no default")),
            length if length / 2 + 1 == bins => Ok(length),
            length => {
                needs(format!("{} bins in a {line} for a {side} of {length}", length / 2 + 1))
            }
        }
    }
}

/// A [`Dft`] checked against its input, with every flag decided. Both back ends start from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub(crate) kind: Kind,
    pub(crate) input: Desc,
    /// What it makes.
    pub output: Desc,
    /// Of the signal, which a half spectrum's is not. These two are exchanged if it is `transposed`.
    pub width: usize,
    pub(crate) height: usize,
    pub(crate) rows_only: bool,
    /// Whether the rows meant are the images' columns.
    pub transposed: bool,
    /// Whether `input` and `output` describe the images with their rows and frames exchanged.
    pub(crate) is_resliced: bool,
    /// Whether the output can hold what passes between the rows and the columns.
    pub reuses_output: bool,
    pub(crate) scale: f64,
    /// From 1 to `height`.
    pub nonzero_rows: usize,
}

impl Transform {
    /// Checks `dft` against its input. Of a volume, it is the part within each frame.
    pub fn of(dft: Dft, input: Desc) -> Result<Self, Error> {
        dft.resolve(input)
    }

    /// The input and the output as they lie in memory.
    pub(crate) fn images(&self) -> [Desc; 2] {
        [self.input, self.output].map(|own| if self.is_resliced { own.resliced() } else { own })
    }

    /// The depth that it is computed at.
    pub fn arithmetic(&self) -> Depth {
        if self.input.depth == Depth::F64 { Depth::F64 } else { Depth::F32 }
    }

    /// Whether only rows 0 to `height / 2` are read: OpenCV takes a lone column for one line.
    pub fn reads_half_a_column(&self) -> bool {
        self.kind == Kind::ToReal(Spectrum::Full) && self.width == 1 && !self.rows_only
    }
}

/// Which side of a transform is real.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Complex to complex.
    Forward,
    /// Complex to complex.
    Inverse,
    /// The input is real.
    FromReal(Spectrum),
    /// The output is real.
    ToReal(Spectrum),
}

/// How a real signal's spectrum is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spectrum {
    /// Packed into a real image, as OpenCV does.
    Ccs,
    /// The columns up to the middle one.
    Half,
    /// Every bin.
    Full,
}

// SAFETY: each pass is an FFT of the lines that `stages` found, and reads a line whole before it writes it.
unsafe impl Operation for Dft {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(NAME, inputs)?;
        let stages = self.stages(input)?;
        Ok(vec![stages[stages.len() - 1].images()[1]])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let (from, to) = (lowering.builder.inputs[0], lowering.builder.outputs[0]);
        let (mut launcher, stages) = (Launcher::new(lowering), self.stages(inputs[0])?);
        if let [within, through] = &stages[..]
            && let Some([sheets, strands]) = folded::passes(within, through, launcher.target)
        {
            let between = launcher.builder.scratch(to.desc.with_depth(within.arithmetic()));
            launcher.pass(sheets, Wiring::new(from, between))?;
            return launcher.pass(strands, Wiring::new(between, to));
        }
        let between = match &stages[..] {
            [first, _] if first.is_resliced || first.arithmetic() != to.desc.depth => {
                launcher.builder.scratch(first.images()[1].with_depth(first.arithmetic()))
            }
            _ => to,
        };
        let images = [(from, between), (between, to)];
        stages
            .iter()
            .zip(images)
            .try_for_each(|(own, (from, to))| launcher.transform(own, from, to))
    }

    fn fusion_points(&self, inputs: &[Desc]) -> Result<FusionPoints, Error> {
        // A step works within one frame.
        let stages = self.stages(inputs[0])?;
        let [loads, stores] = [0, stages.len() - 1].map(|end| !stages[end].is_resliced);
        Ok(FusionPoints { loads: loads.into(), stores })
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::compile(&self.stages(inputs[0])?)
    }

    fn takes_any_size(&self) -> bool {
        true
    }

    fn runs_in_place(&self, _input: Desc) -> bool {
        true
    }
}
