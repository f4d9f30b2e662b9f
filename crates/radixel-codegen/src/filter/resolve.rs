//! What a filter means for given inputs: its taps, and the arithmetic that they need.

use radixel_plan::{Depth, Desc};

use super::operation::Kind;
use super::{Border, Filter, NAME, Taps, taps};
use crate::Error;
use crate::number::Number;

/// The most taps along an axis.
const MAX_SIZE: usize = 1 << 20;
const MAX_TAPS: usize = 1 << 30;
const MAX_SHIFT: f64 = (1 << 26) as f64;

/// A [`Filter`] checked against its inputs. Both back ends start from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Filtering {
    pub input: Desc,
    pub output: Desc,
    pub taps: Taps,
    /// Across, then down.
    pub size: [usize; 2],
    /// Only a shift's can lie outside the kernel.
    pub anchor: [isize; 2],
    pub border: Border,
    pub border_value: [f32; 4],
    pub scale: f32,
    pub delta: f32,
    pub arithmetic: Arithmetic,
    pub allows_fft: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// f32, which is exact for whole taps while sums stay within 2^24.
    Float,
    /// The same, but results are rounded down.
    FloatRoundedDown,
    /// i64, for larger whole sums. The scale is 1 over a power of two, and the delta is whole.
    Whole,
    /// i64 sums, which are scaled as floats.
    WholeThenFloat,
}

impl Arithmetic {
    pub fn is_whole(self) -> bool {
        matches!(self, Self::Whole | Self::WholeThenFloat)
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
    #[doc(hidden)]
    pub fn resolve(&self, inputs: &[Desc]) -> Result<Filtering, Error> {
        let needs = 1 + usize::from(self.kind == Kind::TapsInput);
        if inputs.len() != needs {
            return Err(Error::InputCount { operation: NAME, got: inputs.len(), needs });
        }
        let (input, output) = (inputs[0], self.describe(inputs[0])?);
        let (mut scale, mut delta) = (self.scale.get(), self.offset.get());
        if !(scale as f32).is_finite() || !(delta as f32).is_finite() {
            return refuse("the scale and the delta must be finite");
        }
        let (mut taps, size) = self.taps(inputs)?;
        let mut arithmetic = Arithmetic::Float;
        match (&self.kind, &mut taps) {
            (Kind::Box { .. }, _) => scale /= (size[0] * size[1]) as f64,
            (Kind::Symm7x7 { shift, .. }, _) => scale /= 2_f64.powi(*shift as i32),
            // OpenCV's fixed point, which rounds half up.
            (Kind::Gaussian { .. }, Taps::Separable { row, column })
                if (input.depth, output.depth, scale, delta)
                    == (Depth::U8, Depth::U8, 1.0, 0.0) =>
            {
                (*row, *column) = (taps::in_256ths(row), taps::in_256ths(column));
                (scale, delta, arithmetic) = (1.0 / 65536.0, 0.5, Arithmetic::FloatRoundedDown);
            }
            _ => {}
        }
        let largest_sum = taps.gain() * if input.depth == Depth::U8 { 255.0 } else { 65535.0 };
        if !(largest_sum as f32).is_finite() {
            return refuse("the taps must be finite, and small enough for their sums to be");
        }
        let is_whole = matches!(self.kind, Kind::Symm7x7 { .. } | Kind::Sobel { .. })
            && !input.depth.is_float();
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
        let (border, border_value) = (self.border, self.border_values(input)?);
        let (scale, delta) = (scale as f32, delta as f32);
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
            allows_fft: self.allows_fft.unwrap_or(output.depth.is_float()),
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
        use Depth::{F16, F32, I16, I32, U8, U16};
        let output = input.with_depth(self.depth.unwrap_or(match (&self.kind, input.depth) {
            (Kind::Sobel { .. }, U8) => I16,
            (Kind::Sobel { .. }, U16 | I16) => F32,
            (_, depth) => depth,
        }));
        input
            .validate()
            .and(output.validate())
            .map_err(|problem| Error::Shape { operation: NAME, problem })?;
        if !matches!(input.depth, U8 | U16 | I16 | F16 | F32) {
            let needs = "u8, u16, i16, f16 or f32 values".into();
            return Err(Error::Input { operation: NAME, got: input, needs });
        }
        if !matches!(output.depth, U8 | U16 | I16 | I32 | F16 | F32) {
            return refuse(format!(
                "the output can be u8, u16, i16, i32, f16 or f32, not {}",
                output.depth
            ));
        }
        Ok(output)
    }

    fn border_values(&self, input: Desc) -> Result<[f32; 4], Error> {
        let given = Number::per_channel(&self.border_value, "border values", NAME, input)?;
        Ok(given.map(|value| {
            let whole = value.round_ties_even();
            match input.depth {
                Depth::U8 => (whole as u8).into(),
                Depth::U16 => (whole as u16).into(),
                Depth::I16 => (whole as i16).into(),
                _ => value as f32,
            }
        }))
    }

    fn taps(&self, inputs: &[Desc]) -> Result<(Taps, [usize; 2]), Error> {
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
                Ok((Taps::separated(values(taps), width), size))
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
