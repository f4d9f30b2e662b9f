//! One transform, run on noise and held against the reference.

use radixel::{Context, Depth, Desc, Dft, Element, Layout};

use radixel_ops::dft::prime_factors;

use super::reference;

/// What goes in and what comes out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Type {
    Forward,
    Inverse,
    RealToCcs,
    RealToFull,
    RealToHalf,
    CcsToReal,
    FullToReal,
    HalfToReal,
}

impl Type {
    /// Every type.
    pub const ALL: [Self; 8] = [
        Self::Forward,
        Self::Inverse,
        Self::RealToCcs,
        Self::RealToFull,
        Self::RealToHalf,
        Self::CcsToReal,
        Self::FullToReal,
        Self::HalfToReal,
    ];

    /// Whether the output has the input's shape.
    pub fn runs_in_place(self) -> bool {
        matches!(self, Self::Forward | Self::Inverse | Self::RealToCcs | Self::CcsToReal)
    }

    pub(super) fn has_real_output(self) -> bool {
        matches!(self, Self::CcsToReal | Self::FullToReal | Self::HalfToReal)
    }

    pub(super) fn is_inverse(self) -> bool {
        self == Self::Inverse || self.has_real_output()
    }
}

/// How images lie in their buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// With no gaps.
    Packed,
    /// With gaps, and every row aligned for complex values.
    Strided,
    /// With gaps, and rows aligned for single values only.
    Misaligned,
}

impl Placement {
    /// Every placement.
    pub const ALL: [Self; 3] = [Self::Packed, Self::Strided, Self::Misaligned];

    fn layout(self, desc: Desc) -> Layout {
        let value = desc.depth.bytes();
        let gap = match self {
            Self::Packed => return Layout::packed(desc),
            Self::Strided => 4 * value,
            Self::Misaligned => 3 * value,
        };
        let rows = Layout::strided(desc, desc.row_bytes().next_multiple_of(2 * value) + gap);
        rows.with_offset(gap).with_batch_pitch(rows.batch_pitch + gap)
    }
}

/// A transform of a `width` by `height` signal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are `Dft`'s options")]
pub struct Case {
    pub kind: Type,
    pub width: usize,
    pub height: usize,
    pub batch: usize,
    pub depth: Depth,
    pub rows: bool,
    pub scale: bool,
    pub nonzero_rows: usize,
    pub in_place: bool,
    pub placement: Placement,
}

impl Case {
    /// One packed f32 frame, in two dimensions, out of place.
    pub fn new(kind: Type, width: usize, height: usize) -> Self {
        Self {
            kind,
            width,
            height,
            batch: 1,
            depth: Depth::F32,
            rows: false,
            scale: false,
            nonzero_rows: 0,
            in_place: false,
            placement: Placement::Packed,
        }
    }

    /// The operation.
    pub fn dft(&self) -> Dft {
        let dft = match self.kind {
            Type::Forward | Type::RealToCcs => Dft::forward(),
            Type::Inverse | Type::CcsToReal => Dft::inverse(),
            Type::RealToFull => Dft::forward().complex_output(),
            Type::RealToHalf => Dft::forward().half_spectrum(),
            Type::FullToReal => Dft::inverse().real_output(),
            Type::HalfToReal => Dft::inverse().half_spectrum().width(self.width),
        };
        let dft = if self.rows { dft.rows() } else { dft };
        if self.scale { dft.scaled() } else { dft }.nonzero_rows(self.nonzero_rows)
    }

    /// What the input is.
    pub fn input(&self) -> Desc {
        let (width, channels) = match self.kind {
            Type::Forward | Type::Inverse | Type::FullToReal => (self.width, 2),
            Type::HalfToReal => (self.width / 2 + 1, 2),
            _ => (self.width, 1),
        };
        Desc::new(width, self.height, channels, self.depth).with_batch(self.batch)
    }

    /// Noise that f32 holds exactly, with NaN wherever the transform must not look.
    pub fn noise(&self) -> Vec<f64> {
        let desc = self.input();
        let row_len = desc.width * desc.channels;
        let has_zero_rows = self.nonzero_rows != 0 && (self.rows || !self.kind.has_real_output());
        let mut random = fastrand::Rng::with_seed(7);
        let value = |i: usize| {
            let (x, y) = (i % row_len / desc.channels, i / row_len % self.height);
            let unread = (has_zero_rows && y >= self.nonzero_rows)
                || (self.kind == Type::FullToReal && 2 * x > self.width);
            if unread { f64::NAN } else { f64::from(random.f32() - 0.5) }
        };
        (0..row_len * self.height * self.batch).map(value).collect()
    }

    /// The reference's result for `input`.
    pub fn expected(&self, input: &[f64]) -> Vec<f64> {
        input
            .chunks(input.len() / self.batch)
            .flat_map(|frame| reference::transform(self, frame))
            .collect()
    }

    /// For a case too large for the reference: noise, and the native back end's result in f64.
    pub fn noise_and_native_result(&self) -> (Vec<f64>, Vec<f64>) {
        let wide =
            Self { depth: Depth::F64, in_place: false, placement: Placement::Packed, ..*self };
        let input = self.noise();
        let result = wide.run(&Context::native(), &input, |value| value);
        (input, result)
    }

    /// Runs the case on noise, and asserts that the result is right.
    pub fn check(&self, cx: &Context) {
        let input = self.noise();
        self.check_against(cx, &input, &self.expected(&input));
    }

    /// Asserts that `input` gives `expected`, that it is left unchanged, and that nothing outside
    /// the output is written.
    pub fn check_against(&self, cx: &Context, input: &[f64], expected: &[f64]) {
        let result = match self.depth {
            Depth::F64 => self.run(cx, input, |value| value),
            _ => self.run(cx, input, |value| value as f32),
        };
        self.assert_close(&result, expected);
    }

    /// Asserts that the relative L2 error is within the limit for the depth. Other lengths than short,
    /// smooth ones take more FFTs, and are allowed twice as much.
    pub fn assert_close(&self, result: &[f64], expected: &[f64]) {
        let is_plain = |&length: &usize| {
            length <= 4096 && prime_factors(length).iter().all(|&prime| prime <= 13)
        };
        let allowance = if [self.width, self.height].iter().all(is_plain) { 1.0 } else { 2.0 };
        let limit = allowance * if self.depth == Depth::F64 { 2e-15 } else { 4e-7 };
        let error = relative_error(result, expected);
        assert!(error <= limit, "relative error {error:e} in {self:?}");
    }

    fn run<T: Element + Into<f64>>(
        &self,
        cx: &Context,
        input: &[f64],
        narrow: fn(f64) -> T,
    ) -> Vec<f64> {
        let compiled =
            cx.compile(self.dft(), [self.input()]).unwrap_or_else(|e| panic!("{self:?}: {e}"));
        let canvas = |desc: Desc| {
            let layout = self.placement.layout(desc);
            let len = (layout.end(desc) + layout.offset) / size_of::<T>();
            let image =
                cx.upload(&vec![narrow(f64::NAN); len], Desc::new(len, 1, 1, self.depth)).unwrap();
            (image, desc, layout)
        };
        let input: Vec<T> = input.iter().copied().map(narrow).collect();
        let (mut source, desc, layout) = canvas(self.input());
        source.view_mut_as(desc, layout).unwrap().upload(&input).unwrap();

        let (output, desc, layout) = if self.in_place {
            compiled.run_in_place(source.view_mut_as(desc, layout).unwrap()).unwrap();
            (source, desc, layout)
        } else {
            let view = source.view_as(desc, layout).unwrap();
            let (mut output, desc, layout) = canvas(compiled.outputs()[0]);
            compiled.run([view], [output.view_mut_as(desc, layout).unwrap()]).unwrap();
            let bits = |values: &[T]| bytemuck::cast_slice::<T, u8>(values).to_vec();
            assert!(
                bits(&view.download().unwrap()) == bits(&input),
                "the input changed in {self:?}"
            );
            (output, desc, layout)
        };
        let result: Vec<T> = output.view_as(desc, layout).unwrap().download().unwrap();
        let written =
            output.download::<T>().unwrap().into_iter().filter(|&v| !v.into().is_nan()).count();
        assert_eq!(written, result.len(), "values written, of those in the view, in {self:?}");
        result.into_iter().map(Into::into).collect()
    }
}

/// The L2 norm of the difference, over that of `expected`.
pub fn relative_error(result: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(result.len(), expected.len());
    let difference: f64 = result.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    (difference / expected.iter().map(|b| b * b).sum::<f64>()).sqrt()
}
