//! The discrete Fourier transform, on rustfft and realfft.
//!
//! The output doubles as the image between the row and column passes. An inverse to real values
//! does its columns first and leaves each row there CCS-packed, which takes just the row's space.

mod block;
mod columns;
mod mirror;
mod row_pairs;
mod rows;

use std::ops::Range;

use radixel_codegen::dft::{Kind, MAX_LENGTH, Spectrum, Transform, host_has_room, prime_factors};
use rustfft::{FftDirection, FftNum, FftPlanner};

use self::columns::ColumnPass;
use self::mirror::MirrorPass;
use self::row_pairs::RowPairPass;
use self::rows::RowPass;
use super::{Operation, RawImage};
use crate::{Depth, Element, Error};

trait Real: FftNum + Element {
    fn from_double(value: f64) -> Self;
}

impl Real for f32 {
    fn from_double(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    fn from_double(value: f64) -> Self {
        value
    }
}

pub(super) fn compile(transform: Transform) -> Result<Box<dyn Operation>, Error> {
    let length = transform.width.max(if transform.rows_only { 1 } else { transform.height });
    if length > MAX_LENGTH {
        return Err(Error::TooLong { operation: "dft", length, limit: MAX_LENGTH });
    }
    check_room_for_tables(length, transform.input.depth)?;
    Ok(match transform.input.depth {
        Depth::F64 => Box::new(NativeDft::<f64>::new(transform)?),
        _ => Box::new(NativeDft::<f32>::new(transform)?),
    })
}

fn check_room_for_tables(length: usize, depth: Depth) -> Result<(), Error> {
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
    Complex(RowPass<T>, ColumnPass<T>),
    FromReal(RowPairPass<T>, ColumnPass<T>, Option<MirrorPass<T>>),
    ToReal(ColumnPass<T>, RowPairPass<T>),
}

impl<T: Real> NativeDft<T> {
    /// The row pass does the scaling and the zero rows, whether it comes first or last.
    fn new(transform: Transform) -> Result<Self, Error> {
        let planner = &mut FftPlanner::new();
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

impl<T: Real> Operation for NativeDft<T> {
    fn runs_in_place(&self) -> bool {
        true
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let (input, output) = (inputs[0], outputs[0]);
        // SAFETY: the caller lends us the output, and each pass ends before the next starts.
        unsafe {
            match self {
                Self::Rows(rows) => rows.run(input, output),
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
