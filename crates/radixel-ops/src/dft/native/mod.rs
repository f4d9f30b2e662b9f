//! The discrete Fourier transform, on rustfft and realfft, and for most columns of f32 on `lane_fft.rs`.
//!
//! The output doubles as the image between the row and column passes. An inverse to real values
//! does its columns first and leaves each row there CCS-packed, which takes just the row's space.

pub(crate) mod block;
mod columns;
mod lane_columns;
mod lane_fft;
mod mirror;
mod row_pairs;
mod rows;

use std::ops::Range;

use radixel_graph::native::{Error, Place, RawImage, Routine, SequenceBuilder, WorkType, resliced};
use radixel_plan::Depth;
use rustfft::{FftDirection, FftNum, FftPlanner};

use self::columns::ColumnPass;
use self::mirror::MirrorPass;
use self::row_pairs::RowPairPass;
use self::rows::RowPass;
use super::{Kind, Spectrum, Transform, host_has_room, prime_factors};
use crate::convert::native::widened;
use crate::transpose::native as transpose;

pub(crate) const SIZED_BY_PLAN: &str =
    "the buffers have the plan's lengths, and the edge bins are real";

pub(crate) trait Real: FftNum + WorkType + Into<f64> {}

impl Real for f32 {}
impl Real for f64 {}

/// One transform, or the two of a volume.
pub(crate) fn compile(stages: &[Transform]) -> Result<Box<dyn Routine>, Error> {
    let (input, output) = (stages[0].images()[0], stages[stages.len() - 1].images()[1]);
    widened(&[input], output, |depth| {
        let routine = |stage: &Transform| {
            let [input, output] = [stage.input, stage.output].map(|image| image.with_depth(depth));
            of_floats(Transform { input, output, ..*stage })
        };
        let [first, second] = stages else { return routine(&stages[0]) };
        let mut steps = SequenceBuilder::default();
        let between = match first.is_resliced {
            true => steps.scratch(input.with_depth(depth))?,
            false => Place::Output(0),
        };
        steps.push(routine(first)?, &[Place::Input(0)], between);
        steps.push(routine(second)?, &[between], Place::Output(0));
        steps.finish()
    })
}

fn of_floats(transform: Transform) -> Result<Box<dyn Routine>, Error> {
    let length = transform.width.max(if transform.rows_only { 1 } else { transform.height });
    check_room_for_tables(length, transform.arithmetic())?;
    let is_real = !matches!(transform.kind, Kind::Forward | Kind::Inverse);
    match transform.input.depth {
        _ if transform.is_resliced => {
            of_floats(Transform { is_resliced: false, ..transform }).map(resliced)
        }
        _ if transform.transposed && is_real => by_columns(transform),
        Depth::F64 => Ok(Box::new(NativeDft::<f64>::new(transform)?)),
        _ => Ok(Box::new(NativeDft::<f32>::new(transform)?)),
    }
}

/// As rows, between two transposes.
fn by_columns(transform: Transform) -> Result<Box<dyn Routine>, Error> {
    let [input, output] =
        [transform.input, transform.output].map(|image| image.with_size(image.height, image.width));
    let mut steps = SequenceBuilder::default();
    let rows = steps.then(transpose::compile(transform.input)?, &[Place::Input(0)], input)?;
    let done = if input == output { rows } else { steps.scratch(output)? };
    steps.push(
        of_floats(Transform { input, output, transposed: false, ..transform })?,
        &[rows],
        done,
    );
    steps.push(transpose::compile(output)?, &[done], Place::Output(0));
    steps.finish()
}

pub(crate) fn check_room_for_tables(length: usize, depth: Depth) -> Result<(), Error> {
    let awkward_part: usize =
        prime_factors(length).into_iter().filter(|&prime| prime > 11).product();
    // A large prime factor is done by convolution, with several arrays of up to four times the length.
    let lines = if awkward_part < 1000 { 3 } else { 16 };
    let bytes = length.saturating_mul(lines * 2 * depth.bytes());
    host_has_room(bytes).then_some(()).ok_or(Error::HostAllocation { bytes })
}

/// The passes, in the order that they run.
enum NativeDft<T: Real> {
    Rows(RowPass<T>),
    Columns(ColumnPass<T>),
    Complex(RowPass<T>, ColumnPass<T>),
    FromReal(RowPairPass<T>, ColumnPass<T>, Option<MirrorPass<T>>),
    ToReal(ColumnPass<T>, RowPairPass<T>),
}

impl<T: Real> NativeDft<T> {
    /// The row pass does the scaling and the zero rows, whether it comes first or last.
    fn new(transform: Transform) -> Result<Self, Error> {
        let planner = &mut FftPlanner::new();
        if transform.transposed {
            return Ok(Self::Columns(ColumnPass::alone(transform, planner)?));
        }
        if transform.rows_only {
            return Ok(Self::Rows(RowPass::new(transform, planner)?));
        }
        let columns = ColumnPass::new(transform, planner)?;
        Ok(match transform.kind {
            Kind::Forward | Kind::Inverse => {
                Self::Complex(RowPass::new(transform, planner)?, columns)
            }
            Kind::FromReal(spectrum) => {
                let mirror =
                    (spectrum == Spectrum::Full).then(|| MirrorPass::new(transform.output));
                Self::FromReal(RowPairPass::new(transform, planner)?, columns, mirror.transpose()?)
            }
            Kind::ToReal(_) => Self::ToReal(columns, RowPairPass::new(transform, planner)?),
        })
    }
}

impl<T: Real> Routine for NativeDft<T> {
    fn runs_in_place(&self) -> bool {
        true
    }

    fn workspace_bytes(&self) -> usize {
        match self {
            Self::Rows(rows) => rows.workers.bytes(),
            Self::Columns(columns) => columns.workers.bytes(),
            Self::Complex(rows, columns) => rows.workers.bytes() + columns.workers.bytes(),
            Self::FromReal(rows, columns, _) | Self::ToReal(columns, rows) => {
                rows.workers.bytes() + columns.workers.bytes()
            }
        }
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let (input, output) = (inputs[0], outputs[0]);
        // SAFETY: the caller lends us the output, and each pass ends before the next starts.
        unsafe {
            match self {
                Self::Rows(rows) => rows.run(input, output),
                Self::Columns(columns) => columns.run(input, output),
                Self::Complex(rows, columns) => {
                    rows.run(input, output)?;
                    columns.run(output, output)
                }
                Self::FromReal(rows, columns, mirror) => {
                    rows.run(input, output)?;
                    columns.run(output, output)?;
                    mirror.as_ref().map_or(Ok(()), |mirror| mirror.run(output))
                }
                Self::ToReal(columns, rows) => {
                    columns.run(input, output)?;
                    rows.run(output, output)
                }
            }
        }
    }
}

/// Of a long row, only as much as can wait in the cache.
fn prefetch_row(image: RawImage<'_>, y: usize) {
    image.prefetch(y, 0..image.desc().row_bytes().min(64 << 10));
}

fn direction(kind: Kind) -> FftDirection {
    match kind {
        Kind::Forward | Kind::FromReal(_) => FftDirection::Forward,
        Kind::Inverse | Kind::ToReal(_) => FftDirection::Inverse,
    }
}

/// Where in a row the real part of bin `k` lies, counted in real values.
fn position_of_bin(spectrum: Spectrum, k: usize) -> usize {
    match spectrum {
        Spectrum::Ccs => (2 * k).saturating_sub(1),
        Spectrum::Half | Spectrum::Full => 2 * k,
    }
}

/// The real values of a row that hold `bins`, none of which is an edge.
fn values_of_bins(spectrum: Spectrum, bins: &Range<usize>) -> Range<usize> {
    position_of_bin(spectrum, bins.start)..position_of_bin(spectrum, bins.end)
}

/// The bins of a real row's spectrum that are themselves real.
fn edge_bins(width: usize) -> impl Iterator<Item = usize> {
    [0].into_iter().chain(width.is_multiple_of(2).then_some(width / 2))
}
