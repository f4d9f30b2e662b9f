//! Each operation as a one-line call that allocates its own result.

use crate::{
    AddWeighted, Arithmetic, Bilateral, Blend, ColumnSum, Context, Convert, Convolve, CvtColor,
    Dct, Desc, Dft, DivSpectrums, Error, FftShift, Filter, Flip, Graph, Histogram, Image, Integral,
    Magnitude, MatchTemplate, Median, Morphology, MulSpectrums, Normalize, Phase, PhaseCorrelate,
    Planar, Registration, Remap, Resize, Threshold, Transpose, View, Warp,
};

macro_rules! one_liners {
    ($($(#[$doc:meta])* $name:ident$(<$life:lifetime>)?($($argument:ident: $type:ty),*) => $operation:expr $(, $other:ident)?;)*) => {
        impl View<'_> {$(
            $(#[$doc])*
            pub fn $name$(<$life>)?(self $(, $argument: $type)*) -> Result<Image, Error> {
                apply($operation, [self $(, $other.into())?])
            }
        )*}

        impl Image {$(
            $(#[$doc])*
            pub fn $name$(<$life>)?(&self $(, $argument: $type)*) -> Result<Self, Error> {
                self.view().$name($($argument),*)
            }
        )*}
    };
}

one_liners! {
    /// The weighted sum of this image and `other`, as [`AddWeighted`] describes it.
    add_weighted<'other>(other: impl Into<View<'other>>, weights: AddWeighted) => weights, other;
    /// The result of any operation or graph that has this one input and one output.
    apply(graph: impl Into<Graph>) => graph;
    /// This image and `other`, as [`Arithmetic`] describes it.
    arithmetic<'other>(other: impl Into<View<'other>>, arithmetic: Arithmetic) => arithmetic, other;
    /// The image blurred within its edges, as [`Bilateral`] describes it.
    bilateral(bilateral: Bilateral) => bilateral;
    /// This image in front of `back`, by its own alpha, as [`Blend::over`] describes it.
    over<'other>(back: impl Into<View<'other>>) => Blend::over(), back;
    /// The running sums down the columns, as [`ColumnSum`] describes them.
    column_sum(sum: ColumnSum) => sum;
    /// The image at another depth, as [`Convert`] describes it.
    convert(convert: Convert) => convert;
    /// The convolution with `kernel`, as [`Convolve`] describes it.
    convolve<'other>(kernel: impl Into<View<'other>>, convolve: Convolve) => convolve, kernel;
    /// The image in another colour space, as a [`ColorCode`](crate::ColorCode) or a [`CvtColor`] says.
    cvt_color(conversion: impl Into<CvtColor>) => conversion.into();
    /// The discrete cosine transform, as [`Dct`] describes it.
    dct(dct: Dct) => dct;
    /// The discrete Fourier transform, as [`Dft`] describes it.
    dft(dft: Dft) => dft;
    /// This spectrum over `divisor`, as [`DivSpectrums`] describes it.
    div_spectrums<'other>(divisor: impl Into<View<'other>>, division: DivSpectrums) => division, divisor;
    /// The image rolled by half its size, as [`FftShift`] describes it.
    fft_shift(shift: FftShift) => shift;
    /// What a [`Convolve::by_spectrum`] takes in place of this kernel, for images like `image`.
    kernel_spectrum(convolve: Convolve, image: Desc) => convolve.kernel_spectrum(image);
    /// The mirror image, as [`Flip`] describes it.
    flip(flip: Flip) => flip;
    /// The image through a [`Filter`].
    filter(filter: Filter) => filter;
    /// The count of each bin, as [`Histogram`] describes it.
    histogram(histogram: Histogram) => histogram;
    /// The integral image, as [`Integral`] describes it.
    integral(integral: Integral) => integral;
    /// The length of each complex value.
    magnitude() => Magnitude::new();
    /// The score of `template` at each place, as [`MatchTemplate`] describes it.
    match_template<'other>(template: impl Into<View<'other>>, matching: MatchTemplate) => matching, template;
    /// The median around each pixel, as [`Median`] describes it.
    median(median: Median) => median;
    /// The image through a [`Morphology`].
    morphology(morphology: Morphology) => morphology;
    /// This spectrum times `factor`, as [`MulSpectrums`] describes it.
    mul_spectrums<'other>(factor: impl Into<View<'other>>, product: MulSpectrums) => product, factor;
    /// The image scaled by its own statistics, as [`Normalize`] describes it.
    normalize(normalize: Normalize) => normalize;
    /// The angle of each complex value, from 0 to 2π.
    phase() => Phase::new();
    /// Each channel as a frame of its own.
    planar() => Planar::new();
    /// The image at the coordinates in `map`, as [`Remap`] describes it.
    remap<'other>(map: impl Into<View<'other>>, remap: Remap) => remap, map;
    /// The image at another size, as [`Resize`] describes it.
    resize(resize: Resize) => resize;
    /// The image through a [`Threshold`].
    threshold(threshold: Threshold) => threshold;
    /// The image with its rows as columns.
    transpose() => Transpose::new();
    /// The image moved by a matrix, as [`Warp`] describes it.
    warp(warp: Warp) => warp;
}

impl View<'_> {
    /// Where each frame of `moved` lies against this image, as [`PhaseCorrelate`] describes it.
    pub fn phase_correlate<'other>(
        self,
        moved: impl Into<View<'other>>,
        correlate: PhaseCorrelate,
    ) -> Result<Vec<Registration>, Error> {
        let found = apply(correlate, [self, moved.into()])?;
        Ok(found.download()?.chunks(found.desc().channels).map(Registration::of).collect())
    }
}

impl Image {
    /// Where each frame of `moved` lies against this image, as [`PhaseCorrelate`] describes it.
    pub fn phase_correlate<'other>(
        &self,
        moved: impl Into<View<'other>>,
        correlate: PhaseCorrelate,
    ) -> Result<Vec<Registration>, Error> {
        self.view().phase_correlate(moved, correlate)
    }
}

impl Context {
    /// The results of any operation or graph, in new images. What it compiles is cached.
    ///
    /// ```
    /// # use radixel::{Context, Depth, Desc, Split};
    /// let cx = Context::auto();
    /// let pixel = cx.upload(&[10_u8, 20, 30], Desc::new(1, 1, 3, Depth::U8))?;
    /// assert_eq!(cx.apply(Split::new(), [&pixel])?[2].download::<u8>()?, [30]);
    /// # Ok::<(), radixel::Error>(())
    /// ```
    pub fn apply<'a>(
        &self,
        graph: impl Into<Graph>,
        inputs: impl IntoIterator<Item = impl Into<View<'a>>>,
    ) -> Result<Vec<Image>, Error> {
        let inputs: Vec<View<'_>> = inputs.into_iter().map(Into::into).collect();
        let compiled = self.compile(graph, inputs.iter().map(View::desc).collect::<Vec<_>>())?;
        let outputs = compiled.outputs().iter().map(|&desc| self.zeros(desc));
        let mut outputs = outputs.collect::<Result<Vec<_>, _>>()?;
        compiled.run(inputs, outputs.iter_mut().map(Image::view_mut)).map(|()| outputs)
    }
}

fn apply<const N: usize>(graph: impl Into<Graph>, inputs: [View<'_>; N]) -> Result<Image, Error> {
    match <[Image; 1]>::try_from(inputs[0].context.apply(graph, inputs)?) {
        Ok([output]) => Ok(output),
        Err(outputs) => Err(Error::SeveralOutputs { count: outputs.len() }),
    }
}
