//! What is built on transforms, and timed: convolutions, the cosine transform and registration.

use std::fmt;

use anyhow::Result;
use bytemuck::cast_slice;
use radixel::{
    Context, Convert, Convolve, ConvolveMode, Dct, Depth, Desc, Graph, Image, MulSpectrums,
    PhaseCorrelate, Window,
};

use super::{Data, Expected};

const SIZES: [(usize, usize); 4] = [(1920, 1080), (2048, 2048), (3840, 2160), (4096, 4096)];
/// How far the second image of a registration is rolled.
const ROLL: [usize; 2] = [7, 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    /// With a kernel as large as the image.
    Circular,
    Same63,
    Dct,
    Multiply,
    Register,
}

/// In f32. A kernel's spectrum is made beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SpectralProblem {
    pub(crate) operation: Operation,
    image: Desc,
}

impl SpectralProblem {
    pub(super) fn all() -> Vec<Self> {
        use Operation::*;
        let at_each_size = |operation| {
            let channels = if operation == Multiply { 2 } else { 1 };
            SIZES.map(|(width, height)| Self {
                operation,
                image: Desc::new(width, height, channels, Depth::F32),
            })
        };
        [Circular, Same63, Dct, Multiply, Register].map(at_each_size).concat()
    }

    /// The operation on a kernel as it is, and that kernel.
    fn convolution(self) -> Option<(Convolve, Desc)> {
        match self.operation {
            Operation::Circular => Some((Convolve::new().mode(ConvolveMode::Circular), self.image)),
            Operation::Same63 => Some((Convolve::correlate(), self.image.with_size(63, 63))),
            _ => None,
        }
    }

    pub(super) fn graph(self) -> Graph {
        match (self.convolution(), self.operation) {
            (Some((convolve, kernel)), _) => convolve.by_spectrum(kernel).into(),
            (_, Operation::Dct) => Dct::forward().into(),
            (_, Operation::Multiply) => MulSpectrums::new().into(),
            _ => PhaseCorrelate::new().window(Window::None).into(),
        }
    }

    pub(super) fn inputs(self) -> Vec<Desc> {
        match self.convolution() {
            Some((convolve, kernel)) => {
                let spectrum = convolve.kernel_spectrum(self.image).outputs(&[kernel]);
                vec![self.image, spectrum.expect("the cases are valid")[0]]
            }
            None => vec![self.image; if self.operation == Operation::Dct { 1 } else { 2 }],
        }
    }

    /// The right answer comes from the native back end in f64, which the tests hold to the definition.
    pub(super) fn data(self) -> Result<Data> {
        let (native, mut random) = (Context::native(), fastrand::Rng::with_seed(1));
        let other = self.convolution().map_or(self.image, |(_, kernel)| kernel);
        let mut noise =
            |desc: Desc| (0..desc.bytes() / 4).map(|_| random.f32() - 0.5).collect::<Vec<_>>();
        let (first, mut second) = (noise(self.image), noise(other));
        let widened = |values, desc| native.upload(values, desc)?.convert(Convert::to(Depth::F64));
        let (a, b) = (widened(&first, self.image)?, widened(&second, other)?);
        let mut spectrum = None;
        let values = |image: Image| image.download::<f64>();
        let expected = match (self.convolution(), self.operation) {
            (Some((convolve, _)), _) => {
                let kernel = native.upload(&second, other)?;
                spectrum = Some(kernel.kernel_spectrum(convolve, self.image)?.download::<f32>()?);
                values(a.convolve(b.view(), convolve)?)?
            }
            (_, Operation::Dct) => {
                second.clear();
                values(a.dct(Dct::forward())?)?
            }
            (_, Operation::Multiply) => values(a.mul_spectrums(b.view(), MulSpectrums::new())?)?,
            _ => {
                second.clone_from(&first);
                second.rotate_right(ROLL[1] * self.image.width);
                second.chunks_mut(self.image.width).for_each(|row| row.rotate_right(ROLL[0]));
                vec![ROLL[0] as f64, ROLL[1] as f64, 1.0]
            }
        };
        let after_first = |next: &[f32]| [cast_slice::<_, u8>(&first), cast_slice(next)].concat();
        Ok(Data {
            input: after_first(spectrum.as_ref().unwrap_or(&second)),
            peers_input: spectrum.map(|_| after_first(&second)),
            expected: Expected::Within(
                if self.operation == Operation::Register { 1e-5 } else { 8e-7 },
                expected,
            ),
        })
    }
}

/// Such as `convolve 1920x1080 circular` or `spectra 2048x2048 dct`.
impl fmt::Display for SpectralProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = if self.convolution().is_some() { "convolve" } else { "spectra" };
        let name = format!("{:?}", self.operation).to_lowercase();
        write!(f, "{family} {}x{} {name}", self.image.width, self.image.height)
    }
}
