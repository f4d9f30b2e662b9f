//! Filters as users describe them.

use radixel_graph::{Number, PerChannel};
use radixel_plan::Depth;

use crate::border::Border;

/// A linear filter. It correlates, as OpenCV's do, each channel by itself.
///
/// The sum is multiplied by `scale` and `offset` is added. Integer results then round half to even
/// and saturate. A cropped view reads its parent beyond its own edges, unless it is isolated.
///
/// ```
/// # use radixel::{Border, Context, Depth, Desc, Filter};
/// # let cx = Context::auto();
/// let step = cx.upload(&[0_u8, 0, 100, 100], Desc::new(4, 1, 1, Depth::U8))?;
/// let edges = step.filter(Filter::sobel(1, 0, 3).border(Border::Replicate))?;
/// assert_eq!(edges.download::<i16>()?, [0, 400, 400, 0]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Filter {
    pub(super) kind: Kind,
    pub(super) anchor: Option<(usize, usize)>,
    pub(super) scale: Number,
    pub(super) offset: Number,
    pub(super) border: Border,
    pub(super) border_value: Vec<Number>,
    pub(super) depth: Option<Depth>,
    pub(super) allows_fft: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Taps { taps: Vec<Number>, width: usize },
    TapsInput,
    Separable { row: Vec<Number>, column: Vec<Number> },
    Symm7x7 { coefficients: [i32; 10], shift: u32 },
    Gaussian { size: [usize; 2], sigma: [Number; 2] },
    Box { size: [usize; 2] },
    Sobel { order: [usize; 2], size: usize },
    Shift { by: [Number; 2] },
}

impl Filter {
    fn of(kind: Kind) -> Self {
        Self {
            kind,
            anchor: None,
            scale: 1.0.into(),
            offset: 0.0.into(),
            border: Border::Reflect101,
            border_value: vec![0.0.into()],
            depth: None,
            allows_fft: None,
        }
    }

    /// OpenCV's `filter2D`, with `taps` in rows of `width`.
    ///
    /// Zeros, mirror symmetry and separability are exploited. Other taps of the same pattern share
    /// the built program.
    pub fn filter2d(taps: &[f32], width: usize) -> Self {
        Self::of(Kind::Taps { taps: Number::all(taps), width })
    }

    /// The same with taps that keep their precision on f64 images.
    pub fn filter2d_f64(taps: &[f64], width: usize) -> Self {
        Self::of(Kind::Taps { taps: Number::all(taps), width })
    }

    /// The same, with the taps as a second input: one frame of one f32 channel. They can change from
    /// run to run at no cost.
    pub fn filter2d_of_input() -> Self {
        Self::of(Kind::TapsInput)
    }

    /// OpenCV's `sepFilter2D`: `row` along each row, then `column` down each column.
    pub fn sep_filter2d(row: &[f32], column: &[f32]) -> Self {
        Self::of(Kind::Separable { row: Number::all(row), column: Number::all(column) })
    }

    /// The same with taps that keep their precision on f64 images.
    pub fn sep_filter2d_f64(row: &[f64], column: &[f64]) -> Self {
        Self::of(Kind::Separable { row: Number::all(row), column: Number::all(column) })
    }

    /// The 7×7 filter whose tap at (|dy|, |dx|) is the coefficient with the index
    /// `[[0, 1, 3, 6], [1, 2, 4, 7], [3, 4, 5, 8], [6, 7, 8, 9]][|dy|][|dx|]`, over 2^`shift`.
    ///
    /// It is exact between integer depths, and its default border replicates.
    pub fn symm7x7(coefficients: [i32; 10], shift: u32) -> Self {
        Self::of(Kind::Symm7x7 { coefficients, shift }).border(Border::Replicate)
    }

    /// OpenCV's `GaussianBlur`. Sides are odd; a side of 0 follows from its sigma, and a sigma of 0
    /// from its side. A `sigma_y` of 0 is `sigma_x`.
    pub fn gaussian_blur(width: usize, height: usize, sigma_x: f64, sigma_y: f64) -> Self {
        Self::of(Kind::Gaussian { size: [width, height], sigma: [sigma_x.into(), sigma_y.into()] })
    }

    /// The mean of a rectangle, as OpenCV's `boxFilter`. A `scale` of its area gives the sum.
    pub fn box_filter(width: usize, height: usize) -> Self {
        Self::of(Kind::Box { size: [width, height] })
    }

    /// OpenCV's `Sobel`: derivatives of order `dx` and `dy`, with an odd `size` up to 31.
    ///
    /// By default the result keeps its sign: u8 gives i16, and u16 and i16 give f32.
    pub fn sobel(dx: usize, dy: usize, size: usize) -> Self {
        Self::of(Kind::Sobel { order: [dx, dy], size })
    }

    /// Moves the image right by `dx` and down by `dy`, which need not be whole. It interpolates as
    /// OpenCV's `INTER_LANCZOS4` does, and a whole shift is exact.
    pub fn shift(dx: f64, dy: f64) -> Self {
        Self::of(Kind::Shift { by: [dx.into(), dy.into()] })
    }

    /// The tap that lies over the output pixel. The default is half the size, rounded down.
    pub fn anchor(self, x: usize, y: usize) -> Self {
        Self { anchor: Some((x, y)), ..self }
    }

    /// Multiplies the sum.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Is added after scaling.
    pub fn offset(self, offset: f64) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// The default is [`Border::Reflect101`].
    pub fn border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    /// A constant border, of one value or of one for each channel. They are taken at the input's depth.
    pub fn border_value(self, values: impl Into<PerChannel>) -> Self {
        Self { border: Border::Constant, border_value: values.into().into(), ..self }
    }

    /// The output's depth: u8, u16, i16, i32, f16, f32 or f64. The default is the input's.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Whether a large `filter2d` may go by FFT throughout, where that is quicker. Its rounding errors
    /// then follow the largest values in the image, and a NaN can spoil all of it.
    ///
    /// By default a float output goes by FFT wherever that is as good as a direct sum. From integers to
    /// integers it does so natively, where it gives exactly the direct sum.
    pub fn allow_fft(self, allow: bool) -> Self {
        Self { allows_fft: Some(allow), ..self }
    }
}
