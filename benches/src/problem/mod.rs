//! The cases that are timed, with their inputs and right answers.

pub(crate) mod dft;
mod diff;
pub(crate) mod pixels;
pub(crate) mod spectral;
mod statistics;
mod vision;

use std::fmt;

use anyhow::{Result, ensure};
use radixel::diff::BuiltIn;
use radixel::{Depth, Desc, Graph, Layout};
use radixel_ops::dft::{Pass, Schedule, plan_with};
use radixel_plan::Target;
use rayon::prelude::*;

use self::dft::DftProblem;
use self::diff::DiffProblem;
use self::pixels::PixelProblem;
use self::spectral::SpectralProblem;
use self::vision::VisionProblem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Problem {
    Dft(DftProblem),
    Diff(DiffProblem),
    Pixels(PixelProblem),
    Spectral(SpectralProblem),
    Vision(VisionProblem),
}

/// The inputs' bytes, one after another, and what must come of them.
pub(crate) struct Data {
    pub(crate) input: Vec<u8>,
    /// Where they start from something else: a kernel, and not our spectrum of it.
    pub(crate) peers_input: Option<Vec<u8>>,
    expected: Expected,
}

enum Expected {
    /// Our limit, and the exact values of an f32 result.
    Within(f64, Vec<f64>),
    /// From the native back end, which the tests hold to OpenCV's results.
    Native(Depth, Vec<u8>),
    /// Likewise, where a peer has rules of its own. The function gives the share of a peer's result that is not the same job.
    Alike(Vec<u8>, fn(&[u8], &[u8]) -> f64),
    /// Likewise, of a comparison.
    Score(BuiltIn, f64),
}

/// How closely a result is checked.
#[derive(Clone, Copy)]
pub(crate) enum Author {
    Radixel,
    /// The check only has to show that it computed the same thing.
    Peer,
}

impl Problem {
    pub(crate) fn all() -> Vec<Self> {
        let transforms = DftProblem::all().into_iter().map(Self::Dft);
        let on_pixels = PixelProblem::all().into_iter().map(Self::Pixels);
        let spectral = SpectralProblem::all().into_iter().map(Self::Spectral);
        transforms
            .chain(spectral)
            .chain(on_pixels)
            .chain(VisionProblem::all().into_iter().map(Self::Vision))
            .chain(DiffProblem::all().into_iter().map(Self::Diff))
            .collect()
    }

    /// What follows the name in a peer's order.
    pub(crate) fn details(self) -> String {
        match self {
            Self::Pixels(problem) => problem.details(),
            Self::Vision(problem) => problem.details(),
            _ => String::new(),
        }
    }

    pub(crate) fn graph(self) -> Graph {
        match self {
            Self::Dft(problem) => problem.dft().into(),
            Self::Diff(problem) => problem.graph(),
            Self::Pixels(problem) => problem.graph(),
            Self::Spectral(problem) => problem.graph(),
            Self::Vision(problem) => problem.graph(),
        }
    }

    pub(crate) fn inputs(self) -> Vec<Desc> {
        match self {
            Self::Dft(problem) => vec![problem.input()],
            Self::Diff(problem) => vec![problem.image; 2],
            Self::Pixels(problem) => vec![problem.input()],
            Self::Spectral(problem) => problem.inputs(),
            Self::Vision(problem) => problem.inputs(),
        }
    }

    /// Bytes from the start of each buffer to its image.
    pub(crate) fn offset(self) -> usize {
        matches!(self, Self::Pixels(PixelProblem { is_unaligned: true, .. })).into()
    }

    /// What must be read and written.
    pub(crate) fn bytes_moved(self) -> Result<usize> {
        match self {
            Self::Dft(problem) => problem.bytes_moved(),
            _ => Ok([self.inputs(), self.graph().outputs(&self.inputs())?]
                .concat()
                .into_iter()
                .map(Desc::bytes)
                .sum()),
        }
    }

    /// Each launch that is an FFT, with its usual schedule.
    pub(crate) fn passes(self, target: &Target) -> Result<Vec<(Pass, Schedule)>> {
        let mut passes = Vec::new();
        plan_with(&self.graph(), &self.inputs(), target, &mut |pass, usual| {
            passes.push((*pass, usual.clone()));
            usual
        })?;
        Ok(passes)
    }

    pub(crate) fn data(self) -> Result<Data> {
        match self {
            Self::Dft(problem) => problem.data(),
            Self::Diff(problem) => problem.data(),
            Self::Pixels(problem) => problem.data(),
            Self::Spectral(problem) => problem.data(),
            Self::Vision(problem) => problem.data(),
        }
    }
}

/// Where images lie, one after another from `offset`.
pub(crate) fn placed(images: &[Desc], offset: usize) -> impl Iterator<Item = (Desc, Layout)> {
    images.iter().scan(offset, |next, &desc| {
        Some((
            desc,
            Layout::packed(desc).with_offset(std::mem::replace(next, *next + desc.bytes())),
        ))
    })
}

impl Data {
    /// The relative L2 error of `result`, if it is small enough.
    pub(crate) fn check(&self, result: &[u8], author: Author) -> Result<f64> {
        let (error, limits) = match &self.expected {
            Expected::Within(limit, values) => {
                let result: Vec<f32> = bytemuck::pod_collect_to_vec(result);
                (relative_error(&result, values)?, (*limit, 1e-4))
            }
            Expected::Alike(ours, unlike) => match author {
                Author::Radixel => (relative_error(result, ours)?, (0.0, 0.0)),
                Author::Peer => (unlike(result, ours), (0.0, 0.1)),
            },
            // Peers round otherwise, which is up to 1 in 255.
            Expected::Native(Depth::U8, bytes) => (relative_error(result, bytes)?, (1e-3, 1e-2)),
            Expected::Native(Depth::F16, bytes) => {
                (error_in::<radixel::f16>(result, bytes)?, (0.0, 2e-2))
            }
            Expected::Native(Depth::I16, bytes) => (error_in::<i16>(result, bytes)?, (0.0, 0.0)),
            Expected::Native(Depth::I32, bytes) => (error_in::<i32>(result, bytes)?, (0.0, 0.0)),
            Expected::Native(Depth::F64, bytes) => (error_in::<f64>(result, bytes)?, (1e-9, 1e-9)),
            &Expected::Score(metric, score) => {
                (diff::error_in_score(result, metric, score)?, (1e-5, 1e-5))
            }
            Expected::Native(_, bytes) => (error_in::<f32>(result, bytes)?, (1e-6, 1e-4)),
        };
        let limit = if matches!(author, Author::Radixel) { limits.0 } else { limits.1 };
        ensure!(error <= limit, "the result is wrong: relative error {error:e}");
        Ok(error)
    }
}

fn error_in<T: bytemuck::Pod + Into<f64> + Sync>(result: &[u8], expected: &[u8]) -> Result<f64> {
    let [result, expected] = [result, expected].map(bytemuck::pod_collect_to_vec::<_, T>);
    relative_error(&result, &expected)
}

fn relative_error<A, B>(result: &[A], expected: &[B]) -> Result<f64>
where
    A: Copy + Into<f64> + Sync,
    B: Copy + Into<f64> + Sync,
{
    ensure!(result.len() == expected.len(), "the result has the wrong size");
    let squares =
        |(&got, &want): (&A, &B)| ((got.into() - want.into()).powi(2), want.into().powi(2));
    let pairs = result.par_iter().zip(expected).map(squares);
    let (difference, norm) = pairs.reduce(|| (0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    Ok(if difference == 0.0 { 0.0 } else { (difference / norm).sqrt() })
}

/// Peers read their jobs in this form.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dft(problem) => problem.fmt(f),
            Self::Diff(problem) => problem.fmt(f),
            Self::Pixels(problem) => problem.fmt(f),
            Self::Spectral(problem) => problem.fmt(f),
            Self::Vision(problem) => problem.fmt(f),
        }
    }
}
