//! Each operation as a one-line call that allocates its own result.

use crate::{
    ColumnSum, Convert, CvtColor, Dft, Error, Filter, Graph, Image, Integral, Transpose, View,
};

macro_rules! one_liners {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty)?) => $operation:expr;)*) => {
        impl View<'_> {$(
            $(#[$doc])*
            pub fn $name(self $(, $argument: $type)?) -> Result<Image, Error> {
                self.apply($operation)
            }
        )*}

        impl Image {$(
            $(#[$doc])*
            pub fn $name(&self $(, $argument: $type)?) -> Result<Self, Error> {
                self.view().apply($operation)
            }
        )*}
    };
}

one_liners! {
    /// The running sums down the columns, as [`ColumnSum`] describes them.
    column_sum(sum: ColumnSum) => sum;
    /// The image at another depth, as [`Convert`] describes it.
    convert(convert: Convert) => convert;
    /// The image in another colour space, as a [`ColorCode`](crate::ColorCode) or a [`CvtColor`] says.
    cvt_color(conversion: impl Into<CvtColor>) => conversion.into();
    /// The discrete Fourier transform, as [`Dft`] describes it.
    dft(dft: Dft) => dft;
    /// The image through a [`Filter`].
    filter(filter: Filter) => filter;
    /// The integral image, as [`Integral`] describes it.
    integral(integral: Integral) => integral;
    /// The image with its rows as columns.
    transpose() => Transpose::new();
}

impl View<'_> {
    fn apply(self, graph: impl Into<Graph>) -> Result<Image, Error> {
        let compiled = self.context.compile(graph, [self.desc])?;
        let mut output = self.context.zeros(compiled.outputs()[0])?;
        compiled.run([self], [output.view_mut()])?;
        Ok(output)
    }
}
