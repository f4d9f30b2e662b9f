//! The transforms that are timed.

use std::fmt;

use anyhow::Result;
use radixel::{Context, Depth, Desc, Dft};
use radixel_ops::dft::Transform;
use rayon::prelude::*;

use super::{Data, Expected};

const IMAGE_SIZES: [(usize, usize); 8] = [
    (512, 512),
    (640, 480),
    (1280, 720),
    (1024, 1024),
    (1920, 1080),
    (2048, 2048),
    (3840, 2160),
    (4096, 4096),
];
const BATCHED_LENGTHS: [usize; 7] = [64, 256, 1024, 1080, 1920, 2187, 4096];
/// Those that need more than a plain kernel on some device. They are timed only as complex.
const AWKWARD_LENGTHS: [usize; 6] = [8192, 16384, 65536, 1 << 20, 1009, 4099];
const BATCHED_POINTS: usize = 1 << 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    TwoDimensions,
    Rows,
    /// Rows, so many that no cache holds them.
    Batched,
}

/// What the spectrum is. Any but `Complex` belongs to a real signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Spectrum {
    Complex,
    Half,
    Ccs,
    Full,
}

/// One f32 transform, out of place and unscaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DftProblem {
    pub(crate) shape: Shape,
    pub(crate) spectrum: Spectrum,
    pub(crate) inverse: bool,
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl DftProblem {
    pub(crate) fn all() -> Vec<Self> {
        let images =
            [Shape::TwoDimensions, Shape::Rows].map(|shape| IMAGE_SIZES.map(|size| (shape, size)));
        let batches =
            BATCHED_LENGTHS.map(|length| (Shape::Batched, (length, BATCHED_POINTS / length)));
        let mut all = Vec::new();
        for &(shape, (width, height)) in images.as_flattened().iter().chain(&batches) {
            for spectrum in [Spectrum::Complex, Spectrum::Half, Spectrum::Ccs, Spectrum::Full] {
                all.extend([false, true].map(|inverse| Self {
                    shape,
                    spectrum,
                    inverse,
                    width,
                    height,
                }));
            }
        }
        all.extend(AWKWARD_LENGTHS.map(|width| Self {
            shape: Shape::Batched,
            spectrum: Spectrum::Complex,
            inverse: false,
            width,
            height: BATCHED_POINTS / width,
        }));
        all
    }

    pub(crate) fn dft(self) -> Dft {
        let dft = if self.inverse { Dft::inverse() } else { Dft::forward() };
        let dft = if self.shape == Shape::TwoDimensions { dft } else { dft.rows() };
        match (self.spectrum, self.inverse) {
            (Spectrum::Complex | Spectrum::Ccs, _) => dft,
            (Spectrum::Half, false) => dft.half_spectrum(),
            (Spectrum::Half, true) => dft.half_spectrum().width(self.width),
            (Spectrum::Full, false) => dft.complex_output(),
            (Spectrum::Full, true) => dft.real_output(),
        }
    }

    pub(crate) fn input(self) -> Desc {
        let (width, channels) = match (self.spectrum, self.inverse) {
            (Spectrum::Complex, _) | (Spectrum::Full, true) => (self.width, 2),
            (Spectrum::Half, true) => (self.width / 2 + 1, 2),
            _ => (self.width, 1),
        };
        Desc::new(width, self.height, channels, Depth::F32)
    }

    fn transform(self) -> Result<Transform> {
        Ok(Transform::of(self.dft(), self.input())?)
    }

    /// What must be read and written. An inverse reads only half of a full spectrum.
    pub(crate) fn bytes_moved(self) -> Result<usize> {
        let reads_half = self.inverse && self.spectrum == Spectrum::Full;
        let read = if reads_half { Self { spectrum: Spectrum::Half, ..self } } else { self };
        Ok(read.input().bytes() + self.transform()?.output.bytes())
    }

    /// The right answer comes from the native back end in f64, which the tests hold to the definition.
    pub(crate) fn data(self) -> Result<Data> {
        let native = Context::native();
        let forward = Self { inverse: false, ..self };
        let mut input = vec![0.0_f32; forward.input().len_of::<f32>()?];
        input.par_chunks_mut(1 << 16).enumerate().for_each(|(seed, chunk)| {
            let mut random = fastrand::Rng::with_seed(seed as u64);
            chunk.fill_with(|| random.f32() - 0.5);
        });
        // Some peers need a real signal's spectrum to be exactly that.
        if self.inverse && self.spectrum != Spectrum::Complex {
            input = native.upload(&input, forward.input())?.dft(forward.dft())?.download()?;
        }
        let wide: Vec<f64> = input.par_iter().map(|&value| value.into()).collect();
        let desc = self.input().with_depth(Depth::F64);
        let expected = radixel::View::packed(&wide, desc)?.dft(self.dft())?;
        Ok(Data {
            input: bytemuck::cast_slice(&input).into(),
            peers_input: None,
            expected: Expected::Within(4e-7, expected.download()?),
        })
    }
}

/// Such as `2d 1920x1080 ccs forward`.
impl fmt::Display for DftProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = match self.shape {
            Shape::TwoDimensions => "2d",
            Shape::Rows => "rows",
            Shape::Batched => "batched",
        };
        let spectrum = format!("{:?}", self.spectrum).to_lowercase();
        let direction = if self.inverse { "inverse" } else { "forward" };
        write!(f, "{shape} {}x{} {spectrum} {direction}", self.width, self.height)
    }
}
