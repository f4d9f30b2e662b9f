//! Each operation as a one-line call that allocates its own result.

use crate::{Convert, CvtColor, Dft, Error, Graph, Image, View};

impl View<'_> {
    /// The image in another colour space, as a [`ColorCode`](crate::ColorCode) or a [`CvtColor`] says.
    pub fn cvt_color(self, conversion: impl Into<CvtColor>) -> Result<Image, Error> {
        self.apply(conversion.into())
    }

    /// The image at another depth, as [`Convert`] describes it.
    pub fn convert(self, convert: Convert) -> Result<Image, Error> {
        self.apply(convert)
    }

    /// The discrete Fourier transform, as [`Dft`] describes it.
    pub fn dft(self, dft: Dft) -> Result<Image, Error> {
        self.apply(dft)
    }

    fn apply(self, graph: impl Into<Graph>) -> Result<Image, Error> {
        let compiled = self.context.compile(graph, [self.desc])?;
        let mut output = self.context.zeros(compiled.outputs()[0])?;
        compiled.run([self], [output.view_mut()])?;
        Ok(output)
    }
}

impl Image {
    /// The image in another colour space, as a [`ColorCode`](crate::ColorCode) or a [`CvtColor`] says.
    pub fn cvt_color(&self, conversion: impl Into<CvtColor>) -> Result<Self, Error> {
        self.view().cvt_color(conversion)
    }

    /// The image at another depth, as [`Convert`] describes it.
    pub fn convert(&self, convert: Convert) -> Result<Self, Error> {
        self.view().convert(convert)
    }

    /// The discrete Fourier transform, as [`Dft`] describes it.
    pub fn dft(&self, dft: Dft) -> Result<Self, Error> {
        self.view().dft(dft)
    }
}
