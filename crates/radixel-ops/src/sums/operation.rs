//! Running sums, and the depths that can hold them.

use radixel_graph::kernel::{FusionPoints, Lowering};
use radixel_graph::{Error, Operation, Tolerance, exactly};
use radixel_plan::{Depth, Desc};

use super::{COLUMN_SUM, INTEGRAL};

/// The inclusive running sum down each column.
///
/// Integers sum to i32, or to i64 if that could overflow. f16 and f32 sum to f32, with a
/// compensated carry, and f64 to f64.
///
/// ```
/// # use radixel::{ColumnSum, Context, Depth, Desc};
/// # let cx = Context::auto();
/// let image = cx.upload(&[1_u8, 2, 30, 40, 250, 250], Desc::new(2, 3, 1, Depth::U8))?;
/// let sums = image.column_sum(ColumnSum::new())?;
/// assert_eq!(sums.download::<i32>()?, [1, 2, 31, 42, 281, 292]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct ColumnSum {
    depth: Option<Depth>,
}

/// OpenCV's `integral`: the sum of everything above and to the left, in an image one larger each way.
///
/// u8 sums to i32, or to i64 if that could overflow. Other depths, and squares, sum to f64.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Integral};
/// # let cx = Context::auto();
/// let image = cx.upload(&[1_u8, 2, 3, 4], Desc::new(2, 2, 1, Depth::U8))?;
/// assert_eq!(image.integral(Integral::new())?.download::<i32>()?, [0, 0, 0, 0, 1, 3, 0, 4, 10]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Integral {
    depth: Option<Depth>,
    is_squared: bool,
}

/// Either operation, checked against its input. Both back ends start from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Summation {
    pub input: Desc,
    pub output: Desc,
    pub is_integral: bool,
    pub is_squared: bool,
}

impl ColumnSum {
    /// The operation, at its default depth.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sums to i32, i64, f32 or f64. An integer depth that could overflow is an error.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth) }
    }

    pub(crate) fn resolve(&self, input: Desc) -> Result<Summation, Error> {
        let sum = Summation { input, output: input, is_integral: false, is_squared: false };
        sum.at_depth(self.depth.unwrap_or(match input.depth {
            Depth::F16 | Depth::F32 => Depth::F32,
            Depth::F64 => Depth::F64,
            _ => sum.integer_depth(),
        }))
    }
}

impl Integral {
    /// The operation, at its default depth.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sums to i32, i64, f32 or f64. An integer depth that could overflow is an error.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Sums the squares of the values.
    pub fn squared(self) -> Self {
        Self { is_squared: true, ..self }
    }

    pub(crate) fn resolve(&self, input: Desc) -> Result<Summation, Error> {
        let output = input.with_size(input.width.saturating_add(1), input.height.saturating_add(1));
        let sum = Summation { input, output, is_integral: true, is_squared: self.is_squared };
        let is_plain_bytes = input.depth == Depth::U8 && !self.is_squared;
        sum.at_depth(self.depth.unwrap_or(if is_plain_bytes {
            sum.integer_depth()
        } else {
            Depth::F64
        }))
    }
}

impl Summation {
    pub(super) fn name(self) -> &'static str {
        if self.is_integral { INTEGRAL } else { COLUMN_SUM }
    }

    /// Whether the integer `depth` holds any sum of an integer input.
    fn fits(self, depth: Depth) -> bool {
        let Desc { width, height, .. } = self.input;
        let terms =
            (height as i128).saturating_mul(if self.is_integral { width as i128 } else { 1 });
        let (least, most) = range(self.input.depth);
        let extremes =
            [least, most].map(|value| if self.is_squared { value * value } else { value });
        let (floor, ceiling) = range(depth);
        extremes.iter().all(|value| (floor..=ceiling).contains(&value.saturating_mul(terms)))
    }

    fn integer_depth(self) -> Depth {
        if self.fits(Depth::I32) { Depth::I32 } else { Depth::I64 }
    }

    fn at_depth(self, depth: Depth) -> Result<Self, Error> {
        let (operation, output) = (self.name(), self.output.with_depth(depth));
        self.input
            .validate()
            .and(output.validate())
            .map_err(|problem| Error::Shape { operation, problem })?;
        let needs = match depth {
            Depth::F32 | Depth::F64 => return Ok(Self { output, ..self }),
            _ if self.input.depth.is_float() => "sums of f32 or f64".into(),
            Depth::I32 | Depth::I64 if self.fits(depth) => return Ok(Self { output, ..self }),
            Depth::I32 | Depth::I64 => {
                let wider = if self.fits(Depth::I64) { Depth::I64 } else { Depth::F64 };
                format!("the depth {wider} for its sums, since {depth} could overflow")
            }
            _ => format!("sums of i32, i64, f32 or f64, not {depth}"),
        };
        Err(Error::Input { operation, got: self.input, needs })
    }
}

/// Of an integer depth.
fn range(depth: Depth) -> (i128, i128) {
    let count = 1_i128 << (8 * depth.bytes());
    let least = if matches!(depth, Depth::U8 | Depth::U16) { 0 } else { -count / 2 };
    (least, least + count - 1)
}

// SAFETY: bands are cut at the image's edges, and each sum has one writer.
unsafe impl Operation for ColumnSum {
    fn name(&self) -> &str {
        COLUMN_SUM
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(COLUMN_SUM, inputs)?;
        Ok(vec![self.resolve(input)?.output])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        super::launch(self.resolve(inputs[0])?, lowering.builder, lowering.target)
    }

    fn fusion_points(&self, inputs: &[Desc]) -> Result<FusionPoints, Error> {
        Ok(super::fusion_points(self.resolve(inputs[0])?))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::compile(self.resolve(inputs[0])?)
    }

    fn runs_in_place(&self, _input: Desc) -> bool {
        true
    }

    fn tolerance(&self, has_floats: bool) -> Tolerance {
        if has_floats { Tolerance::Rounding } else { Tolerance::Exact }
    }
}

// SAFETY: bands are cut at the image's edges, and each sum has one writer.
unsafe impl Operation for Integral {
    fn name(&self) -> &str {
        INTEGRAL
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(INTEGRAL, inputs)?;
        Ok(vec![self.resolve(input)?.output])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        super::launch(self.resolve(inputs[0])?, lowering.builder, lowering.target)
    }

    fn fusion_points(&self, inputs: &[Desc]) -> Result<FusionPoints, Error> {
        Ok(super::fusion_points(self.resolve(inputs[0])?))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::compile(self.resolve(inputs[0])?)
    }

    fn tolerance(&self, has_floats: bool) -> Tolerance {
        if has_floats { Tolerance::Rounding } else { Tolerance::Exact }
    }
}
