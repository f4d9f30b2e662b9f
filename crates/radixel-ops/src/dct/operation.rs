//! Cosine and sine transforms as users describe them.

use radixel_graph::{Error, Graph, exactly};
use radixel_plan::{Depth, Desc};

use super::reduction::{self, Basis};
use super::{Cosines, NAME};
use crate::compound::compound;
use crate::convert::Convert;
use crate::dft::{Axis, check_length};
use crate::strided::Strided;

/// An orthonormal discrete cosine transform, at any size. By default it is the DCT-II, as OpenCV's `dct`.
///
/// The input is one channel of f16, f32 or f64, and the output is like it.
///
/// ```
/// # use radixel::{Context, Dct, Depth, Desc};
/// # let cx = Context::auto();
/// let flat = cx.upload(&[2.0_f32; 64], Desc::new(8, 8, 1, Depth::F32))?;
/// let cosines: Vec<f32> = flat.dct(Dct::forward())?.download()?;
/// assert!((cosines[0] - 16.0).abs() < 1e-5 && cosines[1].abs() < 1e-5);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Dct(Options);

/// An orthonormal discrete sine transform. It is as a [`Dct`] in all else.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Dst};
/// # let cx = Context::auto();
/// let wave = cx.upload(&[1.0_f32, 0.0, -1.0], Desc::new(3, 1, 1, Depth::F32))?;
/// let sines: Vec<f32> = wave.apply(Dst::forward().of_type(1))?.download()?;
/// assert!(sines[0].abs() < 1e-6 && (sines[1] - 2_f32.sqrt()).abs() < 1e-6);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Dst(Options);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Options {
    inverse: bool,
    /// Type 2, unless it is set.
    number: Option<usize>,
    rows: bool,
    columns: bool,
    frames: bool,
    volume: bool,
}

macro_rules! options {
    ($type:ty, $name:expr, $is_sine:literal) => {
        impl $type {
            /// The forward transform in two dimensions.
            pub fn forward() -> Self {
                Self::default()
            }

            /// The inverse transform in two dimensions.
            pub fn inverse() -> Self {
                Self(Options { inverse: true, ..Options::default() })
            }

            /// From 1 to 4, as in scipy. The default is 2.
            pub fn of_type(self, number: usize) -> Self {
                Self(Options { number: Some(number), ..self.0 })
            }

            /// Transforms each row by itself.
            pub fn rows(self) -> Self {
                Self(Options { rows: true, ..self.0 })
            }

            /// Transforms each column by itself.
            pub fn columns(self) -> Self {
                Self(Options { columns: true, ..self.0 })
            }

            /// Transforms each pixel's line through the frames by itself.
            pub fn depthwise(self) -> Self {
                Self(Options { frames: true, ..self.0 })
            }

            /// Takes the batch for a volume, and transforms through its frames as well.
            pub fn volume(self) -> Self {
                Self(Options { volume: true, ..self.0 })
            }

            fn title(&self) -> &'static str {
                $name
            }

            fn graph(&self, inputs: &[Desc]) -> Result<Graph, Error> {
                self.0.graph($name, $is_sine, inputs)
            }
        }

        compound!($type);
    };
}

options!(Dct, NAME, false);
options!(Dst, "dst", true);

impl Options {
    /// Whether it runs along the rows, down the columns and through the frames. An axis of one value needs no pass.
    fn axes(self, operation: &'static str, input: Desc) -> Result<[bool; 3], Error> {
        let Self { rows, columns, frames, volume, .. } = self;
        if (rows && columns) || (frames && (rows || columns || volume)) {
            let conflict =
                "rows alone, columns alone and frames alone exclude each other; choose one";
            return Err(Error::Options { operation, conflict });
        }
        let within = !rows && !columns && !frames;
        let down = columns || (within && input.height > 1);
        let across = rows || (within && (input.width > 1 || !down));
        Ok([across, down, frames || (volume && input.batch > 1)])
    }

    fn graph(
        self,
        operation: &'static str,
        is_sine: bool,
        inputs: &[Desc],
    ) -> Result<Graph, Error> {
        let [input @ Desc { width, height, batch, .. }] = exactly(operation, inputs)?;
        Error::check_shapes(operation, [input])?;
        if !input.depth.is_float() || input.channels != 1 {
            let needs = "1 channel of f16, f32 or f64 values".into();
            return Err(Error::Input { operation, got: input, needs });
        }
        let number = match (self.number.unwrap_or(2), self.inverse) {
            (number @ (2 | 3), true) => 5 - number,
            (number @ 1..=4, _) => number,
            (number, _) => {
                let problem = format!("the type is 1, 2, 3 or 4, and not {number}");
                return Err(Error::Parameter { operation, problem });
            }
        };
        let (basis, [across, down, deep]) =
            (Basis { operation, is_sine, number }, self.axes(operation, input)?);
        let within = Cosines { inverse: number == 3, axes: [across, down] };
        if basis.is_direct() && !deep {
            return Ok(within.into());
        }

        let wide = if input.depth == Depth::F16 { input.with_depth(Depth::F32) } else { input };
        let along = |axis, length| {
            check_length(operation, length)?;
            reduction::along(basis, axis, length)
        };
        let mut stages: Vec<Graph> = Vec::new();
        stages.extend((wide != input).then(|| Convert::to(wide.depth).into()));
        if basis.is_direct() {
            stages.extend((across || down).then(|| within.into()));
        } else {
            stages.extend(across.then(|| along(Axis::Rows, width)).transpose()?);
            stages.extend(down.then(|| along(Axis::Columns, height)).transpose()?);
        }
        if deep {
            let reshaped = |to| Strided::new(0, [(width * height * batch, 1)], to).into();
            let each_frame_a_row = wide.with_size(width * height, batch).with_batch(1);
            stages.extend([
                reshaped(each_frame_a_row),
                along(Axis::Columns, batch)?,
                reshaped(wide),
            ]);
        }
        stages.extend((wide != input).then(|| Convert::to(input.depth).into()));
        Ok(stages.into_iter().reduce(Graph::then).expect("it has an axis"))
    }
}
