//! Each operation as a graph, and the wiring of those.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use radixel::*;

use crate::interpreter::{failure, refusal};
use crate::layout::{PyDesc, depth_of, desc_of, descs_of, to_python};

#[pyclass(frozen, module = "radixel._core")]
pub(crate) struct Graph(pub(crate) radixel::Graph);

/// Images go by their numbers, in the order that they were made.
#[pyclass(module = "radixel._core")]
#[derive(Default)]
pub(crate) struct Builder {
    builder: GraphBuilder,
    images: Vec<GraphValue>,
}

pub(crate) fn graph(operation: impl Into<radixel::Graph>) -> PyResult<Graph> {
    Ok(Graph(operation.into()))
}

pub(crate) fn unknown<T>(name: &str) -> PyResult<T> {
    Err(refusal(format!("`{name}` is not known here")))
}

/// By OpenCV's number.
pub(crate) fn border_of(number: usize) -> PyResult<Border> {
    let borders =
        [Border::Constant, Border::Replicate, Border::Reflect, Border::Wrap, Border::Reflect101];
    borders
        .get(number)
        .copied()
        .ok_or_else(|| refusal(format!("there is no border type {number} here")))
}

pub(crate) fn interpolation_of(name: &str) -> PyResult<Interpolation> {
    name.parse().map_err(|error: OperationError| failure(error))
}

/// The RGB colours of the map that has OpenCV's `number`.
#[pyfunction]
pub(crate) fn color_map(number: usize) -> Option<&'static [u8]> {
    Some(ColorMap::ALL.get(number)?.colors().as_flattened())
}

/// `value`, changed if `holds`.
pub(crate) fn when<T>(holds: bool, value: T, change: impl FnOnce(T) -> T) -> T {
    if holds { change(value) } else { value }
}

/// What every filter takes: the output's depth, a border, an anchor, a scale and an offset.
type Finish = (PyBackedStr, usize, Option<(usize, usize)>, f64, f64);

fn filter(filter: Filter, (depth, border, anchor, scale, offset): Finish) -> PyResult<Graph> {
    let filter =
        filter.depth(depth_of(&depth)?).border(border_of(border)?).scale(scale).offset(offset);
    graph(anchor.into_iter().fold(filter, |filter, (x, y)| filter.anchor(x, y)))
}

#[pymethods]
impl Graph {
    fn outputs(&self, inputs: Vec<PyDesc>) -> PyResult<Vec<PyDesc<String>>> {
        Ok(self
            .0
            .outputs(&descs_of(inputs)?)
            .map_err(failure)?
            .into_iter()
            .map(to_python)
            .collect())
    }

    /// The radius and the alignment, each across and down, and the radius in frames.
    fn halo(&self, inputs: Vec<PyDesc>) -> PyResult<([usize; 2], [usize; 2], usize)> {
        let Halo { radius, frames, alignment } =
            self.0.halo(&descs_of(inputs)?).map_err(failure)?;
        Ok((radius, alignment, frames))
    }

    /// An operation that has no options, or a few choices that its name spells out.
    #[staticmethod]
    fn named(name: &str) -> PyResult<Self> {
        match name {
            "flip_horizontal" => graph(Flip::horizontal()),
            "flip_vertical" => graph(Flip::vertical()),
            "flip_both" => graph(Flip::both()),
            "rotate_clockwise" => graph(Rotate::Clockwise),
            "rotate_counterclockwise" => graph(Rotate::Counterclockwise),
            "transpose" => graph(Transpose::new()),
            "split" => graph(Split::new()),
            "merge" => graph(Merge::new()),
            "planar" => graph(Planar::new()),
            "select" => graph(Select::new()),
            "magnitude" => graph(Magnitude::new()),
            "phase" => graph(Phase::new()),
            "equalize" => graph(Equalize::new()),
            "otsu" => graph(AutoLevel::Otsu),
            "triangle" => graph(AutoLevel::Triangle),
            "hconcat" => graph(Concat::Horizontal),
            "vconcat" => graph(Concat::Vertical),
            "bitwise_and" => graph(Bitwise::and()),
            "bitwise_or" => graph(Bitwise::or()),
            "bitwise_xor" => graph(Bitwise::xor()),
            "bitwise_not" => graph(Bitwise::not()),
            "in_range" => graph(InRange::between_inputs()),
            "lut" => graph(Lut::of_input()),
            "exp" => graph(Math::exp()),
            "log" => graph(Math::log()),
            "cart_to_radians" => graph(CartToPolar::Radians),
            "cart_to_degrees" => graph(CartToPolar::Degrees),
            "radians_to_cart" => graph(PolarToCart::Radians),
            "degrees_to_cart" => graph(PolarToCart::Degrees),
            "blend_over" => graph(Blend::over()),
            "blend_by_mask" => graph(Blend::by_mask()),
            "phase_correlate" => graph(PhaseCorrelate::new()),
            "phase_correlate_volumes" => graph(PhaseCorrelate::new().volume()),
            "project_max" => graph(Project::max()),
            "project_min" => graph(Project::min()),
            "project_sum" => graph(Project::sum()),
            "project_mean" => graph(Project::mean()),
            _ => unknown(name),
        }
    }

    #[staticmethod]
    #[pyo3(signature = (rule, depth, constants = None, scale = 1.0, reversed = false, wraps = false))]
    fn arithmetic(
        rule: &str,
        depth: &str,
        constants: Option<Vec<f64>>,
        scale: f64,
        reversed: bool,
        wraps: bool,
    ) -> PyResult<Self> {
        let plain = match rule {
            "add" => Arithmetic::add(),
            "subtract" => Arithmetic::subtract(),
            "multiply" => Arithmetic::multiply(),
            "divide" => Arithmetic::divide(),
            "truncated_divide" => Arithmetic::truncated_divide(),
            "absdiff" => Arithmetic::absdiff(),
            "min" => Arithmetic::min(),
            "max" => Arithmetic::max(),
            "equal" => Arithmetic::equal(),
            "not_equal" => Arithmetic::not_equal(),
            "greater" => Arithmetic::greater(),
            "greater_or_equal" => Arithmetic::greater_or_equal(),
            _ => return unknown(rule),
        };
        let plain = when(wraps, when(reversed, plain, Arithmetic::reversed), Arithmetic::wrapping);
        graph(
            constants.iter().fold(plain.depth(depth_of(depth)?).scale(scale), Arithmetic::constant),
        )
    }

    /// `kind` is OpenCV's number. With no `level`, that is a second input.
    #[staticmethod]
    fn threshold(kind: usize, level: Option<f64>, maximum: f64) -> PyResult<Self> {
        let at = level.unwrap_or(0.0);
        let kinds = [
            Threshold::binary(at, maximum),
            Threshold::binary_inv(at, maximum),
            Threshold::trunc(at),
            Threshold::to_zero(at),
            Threshold::to_zero_inv(at),
        ];
        let threshold = kinds
            .into_iter()
            .nth(kind)
            .ok_or_else(|| refusal(format!("there is no threshold type {kind}")))?;
        graph(when(level.is_none(), threshold, Threshold::level_of_input))
    }

    #[staticmethod]
    fn convert(depth: &str, scales: Option<Vec<f64>>) -> PyResult<Self> {
        graph(scales.iter().fold(Convert::to(depth_of(depth)?), Convert::scale))
    }

    #[staticmethod]
    fn cvt_color(code: &str, channels: Option<usize>) -> PyResult<Self> {
        let code: ColorCode = code.parse().map_err(|error: OperationError| failure(error))?;
        graph(channels.into_iter().fold(CvtColor::new(code), CvtColor::channels))
    }

    #[staticmethod]
    fn crop(x: usize, y: usize, width: usize, height: usize) -> PyResult<Self> {
        graph(Crop::to(Rect::new(x, y, width, height)))
    }

    #[staticmethod]
    fn pad(margins: [usize; 4], border: usize, values: Vec<f64>) -> PyResult<Self> {
        let [top, bottom, left, right] = margins;
        graph(Pad::by(top, bottom, left, right).border_value(&values).border(border_of(border)?))
    }

    #[staticmethod]
    fn resize(
        size: Option<(usize, usize)>,
        factors: (f64, f64),
        method: &str,
        weighs_by_alpha: bool,
    ) -> PyResult<Self> {
        let resize = size
            .map_or(Resize::by(factors.0, factors.1), |(width, height)| Resize::to(width, height));
        graph(when(
            weighs_by_alpha,
            resize.interpolation(interpolation_of(method)?),
            Resize::weigh_by_alpha,
        ))
    }

    #[staticmethod]
    fn pyramid(enlarges: bool, size: Option<(usize, usize)>, border: usize) -> PyResult<Self> {
        let step =
            if enlarges { Pyramid::up() } else { Pyramid::down() }.border(border_of(border)?);
        graph(size.map_or(step, |(width, height)| step.size(width, height)))
    }

    /// With no `weights`, they are a third input.
    #[staticmethod]
    fn add_weighted(weights: Option<[f64; 3]>, depth: &str) -> PyResult<Self> {
        let sum = weights.map_or_else(AddWeighted::of_input, |[alpha, beta, gamma]| {
            AddWeighted::new(alpha, beta, gamma)
        });
        graph(sum.depth(depth_of(depth)?))
    }

    #[staticmethod]
    fn convert_scale_abs(scale: f64, offset: f64) -> PyResult<Self> {
        graph(Convert::to(Depth::U8).scale(scale).offset(offset).absolute())
    }

    #[staticmethod]
    fn pow(power: f64) -> PyResult<Self> {
        graph(Math::pow(power))
    }

    #[staticmethod]
    fn transform(rows: Vec<Vec<f64>>, is_perspective: bool) -> PyResult<Self> {
        graph(if is_perspective { Transform::perspective(&rows) } else { Transform::by(&rows) })
    }

    #[staticmethod]
    fn mix_channels(channels: Vec<Option<usize>>) -> PyResult<Self> {
        graph(MixChannels::of(channels))
    }

    #[staticmethod]
    fn strided(first: usize, axes: Vec<(usize, isize)>, output: PyDesc) -> PyResult<Self> {
        graph(Strided::new(first, axes, desc_of(output)?))
    }

    /// With no `taps`, they are a second input.
    #[staticmethod]
    fn filter2d(taps: Option<Vec<f64>>, width: usize, finish: Finish) -> PyResult<Self> {
        filter(
            taps.map_or_else(Filter::filter2d_of_input, |taps| Filter::filter2d_f64(&taps, width)),
            finish,
        )
    }

    #[staticmethod]
    fn sep_filter2d(row: Vec<f64>, column: Vec<f64>, finish: Finish) -> PyResult<Self> {
        filter(Filter::sep_filter2d_f64(&row, &column), finish)
    }

    #[staticmethod]
    fn gaussian_blur(size: (usize, usize), sigmas: (f64, f64), finish: Finish) -> PyResult<Self> {
        filter(Filter::gaussian_blur(size.0, size.1, sigmas.0, sigmas.1), finish)
    }

    #[staticmethod]
    fn box_filter(size: (usize, usize), finish: Finish) -> PyResult<Self> {
        filter(Filter::box_filter(size.0, size.1), finish)
    }

    #[staticmethod]
    fn sobel(dx: usize, dy: usize, size: usize, finish: Finish) -> PyResult<Self> {
        filter(Filter::sobel(dx, dy, size), finish)
    }

    #[staticmethod]
    fn convolve(mode: &str, depth: &str) -> PyResult<Self> {
        let mode = match mode {
            "full" => ConvolveMode::Full,
            "same" => ConvolveMode::Same,
            "valid" => ConvolveMode::Valid,
            _ => return unknown(mode),
        };
        graph(Convolve::new().volume().mode(mode).depth(depth_of(depth)?))
    }

    #[staticmethod]
    fn integral(squared: bool, depth: Option<&str>) -> PyResult<Self> {
        let depth = depth.map(depth_of).transpose()?;
        graph(
            depth
                .into_iter()
                .fold(when(squared, Integral::new(), Integral::squared), Integral::depth),
        )
    }

    /// `options` are the names of [`Dft`]'s methods. `length` is the last axis's, for the inverse of a half spectrum.
    #[staticmethod]
    #[pyo3(signature = (inverse, options, length = None, nonzero_rows = 0))]
    fn dft(
        inverse: bool,
        options: Vec<String>,
        length: Option<usize>,
        nonzero_rows: usize,
    ) -> PyResult<Self> {
        let mut dft =
            if inverse { Dft::inverse() } else { Dft::forward() }.nonzero_rows(nonzero_rows);
        for option in &options {
            dft = match option.as_str() {
                "rows" => dft.rows(),
                "columns" => dft.columns(),
                "volume" => dft.volume(),
                "scaled" => dft.scaled(),
                "half_spectrum" => dft.half_spectrum(),
                "complex_output" => dft.complex_output(),
                "real_output" => dft.real_output(),
                _ => return unknown(option),
            };
        }
        graph(length.into_iter().fold(
            dft,
            if options.iter().any(|option| option == "columns") { Dft::height } else { Dft::width },
        ))
    }

    #[staticmethod]
    fn dct(inverse: bool, rows: bool) -> PyResult<Self> {
        graph(when(rows, if inverse { Dct::inverse() } else { Dct::forward() }, Dct::rows))
    }

    #[staticmethod]
    fn fft_shift(inverse: bool, rows: bool, columns: bool) -> PyResult<Self> {
        let shift = if inverse { FftShift::inverse() } else { FftShift::forward() };
        graph(when(columns, when(rows, shift, FftShift::rows), FftShift::columns))
    }

    #[staticmethod]
    fn mul_spectrums(rows: bool, conjugate: bool) -> PyResult<Self> {
        graph(when(
            conjugate,
            when(rows, MulSpectrums::new(), MulSpectrums::rows),
            MulSpectrums::conjugate,
        ))
    }

    #[staticmethod]
    fn div_spectrums(rows: bool, conjugate: bool, damping: f64) -> PyResult<Self> {
        let division = when(rows, DivSpectrums::new().wiener(damping), DivSpectrums::rows);
        graph(when(conjugate, division, DivSpectrums::conjugate))
    }
}

impl Builder {
    fn values(&self, numbers: &[usize]) -> PyResult<Vec<GraphValue>> {
        numbers
            .iter()
            .map(|&number| {
                self.images.get(number).copied().ok_or_else(|| refusal("there is no such image"))
            })
            .collect()
    }
}

#[pymethods]
impl Builder {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn input(&mut self) -> usize {
        self.images.push(self.builder.input());
        self.images.len() - 1
    }

    /// Returns the number of the first of its `outputs`.
    fn add(&mut self, node: &Graph, inputs: Vec<usize>, outputs: usize) -> PyResult<usize> {
        let made = self.builder.add_counted(node.0.clone(), self.values(&inputs)?, outputs);
        self.images.extend(made);
        Ok(self.images.len() - outputs)
    }

    fn snapshot(&self, outputs: Vec<usize>) -> PyResult<Graph> {
        Ok(Graph(self.builder.snapshot(self.values(&outputs)?)))
    }
}
