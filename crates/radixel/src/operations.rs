//! Each operation as a one-line call that allocates its own result.

use crate::{
    Arithmetic, ColumnSum, Convert, Convolve, CvtColor, Dct, Desc, Dft, DivSpectrums, Error,
    FftShift, Filter, Flip, Graph, Image, Integral, Magnitude, MulSpectrums, Phase, PhaseCorrelate,
    Planar, Registration, Resize, Threshold, Transpose, View,
};

macro_rules! one_liners {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) => $operation:expr $(, $other:ident)?;)*) => {
        impl View<'_> {$(
            $(#[$doc])*
            pub fn $name(self $(, $argument: $type)*) -> Result<Image, Error> {
                apply($operation, [self $(, $other)?])
            }
        )*}

        impl Image {$(
            $(#[$doc])*
            pub fn $name(&self $(, $argument: $type)*) -> Result<Self, Error> {
                self.view().$name($($argument),*)
            }
        )*}
    };
}

one_liners! {
    /// The result of any operation or graph that has this one input and one output.
    apply(graph: impl Into<Graph>) => graph;
    /// This image and `other`, as [`Arithmetic`] describes it.
    arithmetic(other: View<'_>, arithmetic: Arithmetic) => arithmetic, other;
    /// The running sums down the columns, as [`ColumnSum`] describes them.
    column_sum(sum: ColumnSum) => sum;
    /// The image at another depth, as [`Convert`] describes it.
    convert(convert: Convert) => convert;
    /// The convolution with `kernel`, as [`Convolve`] describes it.
    convolve(kernel: View<'_>, convolve: Convolve) => convolve, kernel;
    /// The image in another colour space, as a [`ColorCode`](crate::ColorCode) or a [`CvtColor`] says.
    cvt_color(conversion: impl Into<CvtColor>) => conversion.into();
    /// The discrete cosine transform, as [`Dct`] describes it.
    dct(dct: Dct) => dct;
    /// The discrete Fourier transform, as [`Dft`] describes it.
    dft(dft: Dft) => dft;
    /// This spectrum over `divisor`, as [`DivSpectrums`] describes it.
    div_spectrums(divisor: View<'_>, division: DivSpectrums) => division, divisor;
    /// The image rolled by half its size, as [`FftShift`] describes it.
    fftshift(shift: FftShift) => shift;
    /// What a [`Convolve::by_spectrum`] takes in place of this kernel, for images like `image`.
    kernel_spectrum(convolve: Convolve, image: Desc) => convolve.kernel_spectrum(image);
    /// The mirror image, as [`Flip`] describes it.
    flip(flip: Flip) => flip;
    /// The image through a [`Filter`].
    filter(filter: Filter) => filter;
    /// The integral image, as [`Integral`] describes it.
    integral(integral: Integral) => integral;
    /// The length of each complex value.
    magnitude() => Magnitude::new();
    /// This spectrum times `factor`, as [`MulSpectrums`] describes it.
    mul_spectrums(factor: View<'_>, product: MulSpectrums) => product, factor;
    /// The angle of each complex value, from 0 to 2π.
    phase() => Phase::new();
    /// Each channel as a frame of its own.
    planar() => Planar::new();
    /// The image at another size, as [`Resize`] describes it.
    resize(resize: Resize) => resize;
    /// The image through a [`Threshold`].
    threshold(threshold: Threshold) => threshold;
    /// The image with its rows as columns.
    transpose() => Transpose::new();
}

impl View<'_> {
    /// Where each frame of `moved` lies against this image, as [`PhaseCorrelate`] describes it.
    pub fn phase_correlate(
        self,
        moved: View<'_>,
        correlate: PhaseCorrelate,
    ) -> Result<Vec<Registration>, Error> {
        let values = apply(correlate, [self, moved])?.download()?;
        Ok(values.as_chunks().0.iter().copied().map(Registration::of).collect())
    }
}

impl Image {
    /// Where each frame of `moved` lies against this image, as [`PhaseCorrelate`] describes it.
    pub fn phase_correlate(
        &self,
        moved: View<'_>,
        correlate: PhaseCorrelate,
    ) -> Result<Vec<Registration>, Error> {
        self.view().phase_correlate(moved, correlate)
    }
}

fn apply<const N: usize>(graph: impl Into<Graph>, inputs: [View<'_>; N]) -> Result<Image, Error> {
    let context = inputs[0].context;
    let compiled = context.compile(graph, inputs.map(|view| view.desc))?;
    let mut output = context.zeros(compiled.outputs()[0])?;
    compiled.run(inputs, [output.view_mut()])?;
    Ok(output)
}
