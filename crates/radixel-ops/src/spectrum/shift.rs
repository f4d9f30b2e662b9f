//! Moving the zero frequency to the centre, and back.

use radixel_graph::kernel::{KernelSpec, Lowering, int4};
use radixel_graph::{Error, Operation, Tolerance, exactly};
use radixel_plan::{Depth, Desc};
use serde::Serialize;

use super::grid;

/// Rolls an image of any kind by half its size, as numpy's `fftshift` and `ifftshift`.
///
/// ```
/// # use radixel::{Context, Depth, Desc, FftShift};
/// # let cx = Context::auto();
/// let row = cx.upload(&[0_u8, 1, 2, 3, 4], Desc::new(5, 1, 1, Depth::U8))?;
/// assert_eq!(row.fft_shift(FftShift::forward())?.download::<u8>()?, [3, 4, 0, 1, 2]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct FftShift {
    inverse: bool,
    rows: bool,
    columns: bool,
}

#[derive(Serialize)]
struct Context {}

impl FftShift {
    const NAME: &str = "fftshift";

    /// Moves the first pixel to `(width / 2, height / 2)`.
    pub fn forward() -> Self {
        Self::default()
    }

    /// Moves it back. That differs only for an odd size.
    pub fn inverse() -> Self {
        Self { inverse: true, ..Self::default() }
    }

    /// Rolls only along the rows.
    pub fn rows(self) -> Self {
        Self { rows: true, ..self }
    }

    /// Rolls only down the columns.
    pub fn columns(self) -> Self {
        Self { columns: true, ..self }
    }

    /// The column and the row of the pixel that comes first.
    pub(crate) fn resolve(&self, input: Desc) -> Result<[usize; 2], Error> {
        Error::check_shapes(Self::NAME, [input])?;
        if self.rows && self.columns {
            let conflict = "rows alone and columns alone exclude each other; choose one";
            return Err(Error::Options { operation: Self::NAME, conflict });
        }
        Ok([(input.width, self.columns), (input.height, self.rows)].map(|(side, stays)| match () {
            () if stays => 0,
            () if self.inverse => side / 2,
            () => side.div_ceil(2) % side,
        }))
    }
}

// SAFETY: the shifts are less than the sides, and coordinates wrap at those.
unsafe impl Operation for FftShift {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(Self::NAME, inputs)?;
        self.resolve(input).map(|_| vec![input])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let (Lowering { builder, target, .. }, input) = (lowering, inputs[0]);
        let [left, top] = self.resolve(input)?;
        let values = input.width * input.channels;
        let [groups, group_size] = grid(values.div_ceil(4), input, target);
        // Only the size of a value matters.
        let plain = input.with_channels(1).with_depth(match input.depth.bytes() {
            1 => Depth::U8,
            2 => Depth::U16,
            4 => Depth::I32,
            _ => Depth::I64,
        });
        let spec = KernelSpec {
            name: Self::NAME,
            label: String::new(),
            template: "spectrum/shift.cl",
            context: Context {},
            variants: &[],
            images: [plain; 2],
            local_memory: 0,
            groups,
            group_size,
        };
        let mut arguments = builder.image_arguments();
        arguments.push(int4([values, input.height, left * input.channels, top]));
        builder.launch(spec.render()?, arguments);
        Ok(())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::shift(self.resolve(inputs[0])?, inputs[0])
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }
}
