//! What a filter means for given inputs: its taps, and the arithmetic that they need.

use radixel_graph::{Error, Number};
use radixel_plan::{Depth, Desc};

use super::operation::Kind;
use super::{Filter, NAME, Taps, taps};
use crate::border::Border;

/// The most taps along an axis.
const MAX_SIZE: usize = 1 << 20;
const MAX_TAPS: usize = 1 << 30;
const MAX_SHIFT: f64 = (1 << 26) as f64;

/// A [`Filter`] checked against its inputs. Both back ends start from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Filtering {
    pub(crate) input: Desc,
    pub(crate) output: Desc,
    /// The weights.
    pub taps: Taps,
    /// Across, then down.
    pub size: [usize; 2],
    /// Only a shift's can lie outside the kernel.
    pub anchor: [isize; 2],
    /// What lies beyond the image.
    pub border: Border,
    /// It, the scale and the delta are rounded to the float that sums are scaled in.
    pub border_value: [f64; 4],
    /// What each sum is multiplied by.
    pub scale: f64,
    /// What is then added.
    pub delta: f64,
    pub(crate) arithmetic: Arithmetic,
    pub(crate) fft: FftUse,
}

impl Filtering {
    /// Checks `filter` against its inputs.
    pub fn of(filter: &Filter, inputs: &[Desc]) -> Result<Self, Error> {
        filter.resolve(inputs)
    }
}

/// Whether a large kernel may go by FFT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FftUse {
    Never,
    /// With a [`Guard`](super::Guard).
    Guarded,
    Unguarded,
    /// Never, until [`Filtering::with_exact_sums`] makes it `Exact`.
    IfExact,
    /// The sums are whole, and are rounded to that before they are scaled.
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    /// f32, which is exact for whole taps while sums stay within 2^24.
    Float,
    /// The same, but results are rounded down.
    FloatRoundedDown,
    /// i64, for larger whole sums. The scale is 1 over a power of two, and the delta is whole.
    Whole,
    /// i64 sums, which are scaled as floats.
    WholeThenFloat,
    /// f64, where either image is.
    Double,
}

impl Arithmetic {
    pub(crate) fn is_whole(self) -> bool {
        matches!(self, Self::Whole | Self::WholeThenFloat)
    }

    /// What values are read as, and sums are scaled in.
    pub(crate) fn float(self) -> Depth {
        if self == Self::Double { Depth::F64 } else { Depth::F32 }
    }
}

fn refuse<T>(problem: impl Into<String>) -> Result<T, Error> {
    Err(Error::Parameter { operation: NAME, problem: problem.into() })
}

fn values(numbers: &[Number]) -> Vec<f64> {
    numbers.iter().map(|number| number.get()).collect()
}

fn check_size(size: [usize; 2]) -> Result<[usize; 2], Error> {
    match size {
        [0, _] | [_, 0] => refuse("the kernel is empty"),
        [width, height] if width.max(height) > MAX_SIZE => {
            refuse(format!("the kernel is {width}x{height}, and a side can be at most {MAX_SIZE}"))
        }
        _ => Ok(size),
    }
}

impl Filter {
    pub(crate) fn resolve(&self, inputs: &[Desc]) -> Result<Filtering, Error> {
        let needs = 1 + usize::from(self.kind == Kind::TapsInput);
        if inputs.len() != needs {
            return Err(Error::InputCount { operation: NAME, got: inputs.len(), needs });
        }
        let (input, output) = (inputs[0], self.describe(inputs[0])?);
        let (mut scale, mut delta) = (self.scale.get(), self.offset.get());
        let is_f64 = [input.depth, output.depth].contains(&Depth::F64);
        let narrowed = |value: f64| if is_f64 { value } else { f64::from(value as f32) };
        if !narrowed(scale).is_finite() || !narrowed(delta).is_finite() {
            return refuse("the scale and the delta must be finite");
        }
        let (mut taps, size) = self.taps(inputs, is_f64)?;
        let mut arithmetic = if is_f64 { Arithmetic::Double } else { Arithmetic::Float };
        match (&self.kind, &mut taps) {
            (Kind::Box { .. }, _) => scale /= (size[0] * size[1]) as f64,
            (Kind::Symm7x7 { shift, .. }, _) => scale /= 2_f64.powi(*shift as i32),
            // OpenCV's fixed point, which has as many bits as the depth and rounds half up.
            (Kind::Gaussian { .. }, Taps::Separable { row, column })
                if matches!(input.depth, Depth::U8 | Depth::U16)
                    && (output.depth, scale, delta) == (input.depth, 1.0, 0.0) =>
            {
                let one = if input.depth == Depth::U8 { 256.0 } else { 65536.0 };
                (*row, *column) =
                    (taps::in_fixed_point(row, one), taps::in_fixed_point(column, one));
                (scale, delta, arithmetic) = (1.0 / (one * one), 0.5, Arithmetic::FloatRoundedDown);
            }
            _ => {}
        }
        let largest_sum = taps.gain() * if input.depth == Depth::U8 { 255.0 } else { 65535.0 };
        if !narrowed(largest_sum).is_finite() {
            return refuse("the taps must be finite, and small enough for their sums to be");
        }
        let is_whole = matches!(self.kind, Kind::Symm7x7 { .. } | Kind::Sobel { .. })
            && !input.depth.is_float()
            && !is_f64;
        if is_whole && largest_sum > 2_f64.powi(61) {
            return refuse(format!(
                "Sobel's sums of {} values could overflow at this size: take a smaller one, or floats",
                input.depth
            ));
        }
        let rounds_exactly = !output.depth.is_float()
            && self.scale.get() == 1.0
            && delta.fract() == 0.0
            && delta.abs() <= 2_f64.powi(24);
        if is_whole && rounds_exactly && largest_sum + delta.abs() / scale > 2_f64.powi(24) {
            arithmetic = Arithmetic::Whole;
        } else if is_whole && largest_sum > 2_f64.powi(24) {
            arithmetic = Arithmetic::WholeThenFloat;
        }
        let anchor = self.anchor_in(size)?;
        let (border, border_value) = (self.border, self.border_values(input)?.map(narrowed));
        let (scale, delta) = (narrowed(scale), narrowed(delta));
        Ok(Filtering {
            input,
            output,
            taps,
            size,
            anchor,
            border,
            border_value,
            scale,
            delta,
            arithmetic,
            fft: match self.allows_fft {
                Some(true) => FftUse::Unguarded,
                None if output.depth.is_float() => FftUse::Guarded,
                None => FftUse::IfExact,
                Some(false) => FftUse::Never,
            },
        })
    }

    fn anchor_in(&self, size: [usize; 2]) -> Result<[isize; 2], Error> {
        let ([x, y], [width, height]) =
            (self.anchor.map_or(size.map(|side| side / 2), Into::into), size);
        match self.kind {
            Kind::Shift { .. } if self.anchor.is_some() => refuse("a shift takes no anchor"),
            Kind::Shift { by } => Ok(by.map(|by| taps::shift(by.get()).1)),
            _ if x < width && y < height => Ok([x as isize, y as isize]),
            _ => refuse(format!("the anchor ({x}, {y}) is outside the {width}x{height} kernel")),
        }
    }

    fn describe(&self, input: Desc) -> Result<Desc, Error> {
        use Depth::{F16, F32, F64, I16, I32, U8, U16};
        let output = input.with_depth(self.depth.unwrap_or(match (&self.kind, input.depth) {
            (Kind::Sobel { .. }, U8) => I16,
            (Kind::Sobel { .. }, U16 | I16) => F32,
            (_, depth) => depth,
        }));
        input
            .validate()
            .and(output.validate())
            .map_err(|problem| Error::Shape { operation: NAME, problem })?;
        if !matches!(input.depth, U8 | U16 | I16 | F16 | F32 | F64) {
            let needs = "u8, u16, i16 or float values".into();
            return Err(Error::Input { operation: NAME, got: input, needs });
        }
        if !matches!(output.depth, U8 | U16 | I16 | I32 | F16 | F32 | F64) {
            return refuse(format!(
                "the output can be u8, u16, i16, i32 or a float, not {}",
                output.depth
            ));
        }
        Ok(output)
    }

    fn border_values(&self, input: Desc) -> Result<[f64; 4], Error> {
        let given = Number::per_channel(&self.border_value, "border values", NAME, input)?;
        Ok(given.map(|value| {
            let whole = value.round_ties_even();
            match input.depth {
                Depth::U8 => (whole as u8).into(),
                Depth::U16 => (whole as u16).into(),
                Depth::I16 => (whole as i16).into(),
                Depth::F64 => value,
                _ => (value as f32).into(),
            }
        }))
    }

    fn taps(&self, inputs: &[Desc], is_f64: bool) -> Result<(Taps, [usize; 2]), Error> {
        let separable = |[row, column]: [Vec<f64>; 2]| {
            let size = check_size([row.len(), column.len()])?;
            Ok((Taps::Separable { row, column }, size))
        };
        match self.kind {
            Kind::Taps { ref taps, width } => {
                let size = check_size([width, taps.len().div_ceil(width.max(1))])?;
                if taps.len() % width != 0 || taps.len() > MAX_TAPS {
                    return refuse(format!(
                        "{} taps do not make a kernel {width} wide",
                        taps.len()
                    ));
                }
                Ok((Taps::separated(values(taps), width, if is_f64 { 4e-16 } else { 2e-7 }), size))
            }
            Kind::TapsInput => {
                let got @ Desc { width, height, .. } = inputs[1];
                if got != Desc::new(width, height, 1, Depth::F32) || got.bytes() / 4 > MAX_TAPS {
                    let needs = "taps of one f32 channel, in one frame".into();
                    return Err(Error::Input { operation: NAME, got, needs });
                }
                Ok((Taps::Input, check_size([width, height])?))
            }
            Kind::Separable { ref row, ref column } => separable([values(row), values(column)]),
            Kind::Symm7x7 { shift: shift @ 32.., .. } => {
                refuse(format!("the shift is {shift}, and can be at most 31"))
            }
            Kind::Symm7x7 { coefficients, .. } => {
                Ok((Taps::Full(taps::symm7x7(coefficients)), [7, 7]))
            }
            Kind::Gaussian { size, sigma } => {
                separable(gaussians(size, sigma.map(Number::get), inputs[0].depth)?)
            }
            Kind::Box { size } => Ok((Taps::Ones, check_size(size)?)),
            Kind::Sobel { order, size } => separable(derivatives(order, size)?),
            Kind::Shift { by } if by.iter().all(|by| by.get().abs() <= MAX_SHIFT) => {
                separable(by.map(|by| taps::shift(by.get()).0))
            }
            Kind::Shift { .. } => refuse(format!("a shift must be a number within ±{MAX_SHIFT}")),
        }
    }
}

fn gaussians(size: [usize; 2], sigma: [f64; 2], depth: Depth) -> Result<[Vec<f64>; 2], Error> {
    let sigma = [sigma[0], if sigma[1] == 0.0 { sigma[0] } else { sigma[1] }];
    if let Some(sigma) = sigma.iter().find(|sigma| !(0.0..f64::INFINITY).contains(*sigma)) {
        return refuse(format!(
            "a Gaussian's sigma must be finite and not negative, but is {sigma}"
        ));
    }
    let derived = |axis: usize| taps::gaussian_size(sigma[axis], depth == Depth::U8);
    let size = [0, 1]
        .map(|axis| if size[axis] == 0 && sigma[axis] > 0.0 { derived(axis) } else { size[axis] });
    match size.iter().find(|&side| side % 2 == 0) {
        Some(0) => refuse("a Gaussian needs a size or a sigma"),
        Some(side) => refuse(format!("a Gaussian's size must be odd, but is {side}")),
        None => {
            check_size(size).map(|size| [0, 1].map(|axis| taps::gaussian(size[axis], sigma[axis])))
        }
    }
}

fn derivatives(order: [usize; 2], size: usize) -> Result<[Vec<f64>; 2], Error> {
    if size.is_multiple_of(2) || size > 31 {
        return refuse(format!("Sobel's size must be odd and at most 31, but is {size}"));
    }
    if !(1..size.max(3)).contains(&order[0].max(order[1])) {
        return refuse(format!(
            "Sobel of size {size} needs a highest order from 1 to {}",
            size.max(3) - 1
        ));
    }
    // A size of 1 means no smoothing.
    Ok(order.map(|order| taps::derivative(order, if order > 0 { size.max(3) } else { size })))
}
