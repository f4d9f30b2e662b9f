//! The discrete Fourier transform, on rustfft and realfft.
//!
//! The output doubles as the image between the row and column passes. An inverse to real values
//! does its columns first and leaves each row there CCS-packed, which takes just the row's space.

mod columns;
mod rows;

use radixel_codegen::dft::{Kind, Spectrum, Transform};
use rustfft::{FftDirection, FftNum, FftPlanner};

use self::columns::ColumnPass;
use self::rows::RowPass;
use super::{Operation, RawImage};
use crate::{Depth, Element, Error};

/// rustfft aborts if its tables do not fit in memory, so absurd lengths must not reach it.
const MAX_LENGTH: usize = 1 << 27;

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
    Ok(match transform.input.depth {
        Depth::F64 => Box::new(NativeDft::<f64>::new(transform)?),
        _ => Box::new(NativeDft::<f32>::new(transform)?),
    })
}

struct NativeDft<T: Real> {
    rows: RowPass<T>,
    columns: Option<ColumnPass<T>>,
    columns_first: bool,
}

impl<T: Real> NativeDft<T> {
    fn new(transform: Transform) -> Result<Self, Error> {
        let mut planner = FftPlanner::new();
        if transform.rows_only {
            return Ok(Self {
                rows: RowPass::new(transform, &mut planner)?,
                columns: None,
                columns_first: false,
            });
        }
        // The row pass does the scaling, whichever comes first: it has each value in the cache.
        let (row_kind, columns_first) = match transform.kind {
            Kind::ToReal(_) => (Kind::ToReal(Spectrum::Ccs), true),
            kind => (kind, false),
        };
        Ok(Self {
            rows: RowPass::new(Transform { kind: row_kind, ..transform }, &mut planner)?,
            columns: Some(ColumnPass::new(transform, &mut planner)?),
            columns_first,
        })
    }
}

impl<T: Real> Operation for NativeDft<T> {
    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let (input, output) = (inputs[0], outputs[0]);
        // SAFETY: the caller lends us the output, and each pass ends before the next starts.
        unsafe {
            match &self.columns {
                None => self.rows.run(input, output),
                Some(columns) if self.columns_first => {
                    columns.run(input, output)?;
                    self.rows.run(output, output)
                }
                Some(columns) => {
                    self.rows.run(input, output)?;
                    columns.run(output, output)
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
