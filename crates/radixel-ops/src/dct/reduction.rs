//! Each type of transform along one axis, as the DCT-II or a real FFT between two reorderings.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use radixel_graph::{Error, Graph};

use super::Cosines;
use crate::banded::Banded;
use crate::dft::{Axis, Dft};

#[derive(Clone, Copy)]
pub(super) struct Basis {
    pub(super) operation: &'static str,
    pub(super) is_sine: bool,
    /// The type, from 1 to 4.
    pub(super) number: usize,
}

impl Basis {
    /// Whether it needs no reordering.
    pub(super) fn is_direct(self) -> bool {
        !self.is_sine && matches!(self.number, 2 | 3)
    }
}

/// Where a value comes from, and its weight. With no weight it is zero.
type Pick = (usize, Option<f64>);

pub(super) fn along(basis: Basis, axis: Axis, n: usize) -> Result<Graph, Error> {
    let Basis { operation, is_sine, number } = basis;
    let picks =
        |len, pick: &dyn Fn(usize) -> Pick| Banded::new(operation, axis, (0..len).map(pick));
    let cosines = |inverse| Cosines { inverse, axes: [axis == Axis::Rows, axis == Axis::Columns] };
    let fft = Dft::forward().half_spectrum();
    let fft = if axis == Axis::Rows { fft.rows() } else { fft.columns() };
    let sign = |i: usize| if is_sine && i % 2 == 1 { -1.0 } else { 1.0 };
    let (alternating, reversed) = (|i| (i, Some(sign(i))), |i| (n - 1 - i, Some(1.0)));
    let (before, middle, after): (_, Graph, _) = match (number, is_sine) {
        (1, false) if n == 1 => {
            let problem = "type 1 needs at least 2 values along each axis".into();
            return Err(Error::Parameter { operation, problem });
        }
        // The FFT of the line and its mirror image.
        (1, false) => {
            let at_ends = |i, weight| if i == 0 || i == n - 1 { weight } else { 1.0 };
            let even = |i: usize| (i.min(2 * n - 2 - i), Some(at_ends(i, SQRT_2)));
            let scale = (2.0 * (n - 1) as f64).sqrt().recip();
            let real_parts = picks(n, &|k| (k, Some(scale * at_ends(k, FRAC_1_SQRT_2))));
            (picks(2 * n - 2, &even), fft.into(), real_parts)
        }
        // The same with the mirror image negated, and a zero before each.
        (1, true) => {
            let odd = |i: usize| match i % (n + 1) {
                0 => (0, None),
                _ if i <= n => (i - 1, Some(1.0)),
                _ => (2 * n + 1 - i, Some(-1.0)),
            };
            let scale = -(2.0 * (n + 1) as f64).sqrt().recip();
            (picks(2 * n + 2, &odd), fft.into(), picks(n, &|k| (k + 1, Some(scale))).of_channel(1))
        }
        (2 | 3, false) => return Ok(cosines(number == 3).into()),
        // Negating every other value turns cosines into sines, with the frequencies reversed.
        (2, true) => (picks(n, &alternating), cosines(false).into(), picks(n, &reversed)),
        (3, true) => (picks(n, &reversed), cosines(true).into(), picks(n, &alternating)),
        // The odd terms of the line with as many zeros after it.
        _ => {
            let padded = |i| if i < n { alternating(i) } else { (0, None) };
            let odd_terms = |k| (2 * if is_sine { n - 1 - k } else { k } + 1, Some(SQRT_2));
            (picks(2 * n, &padded), cosines(false).into(), picks(n, &odd_terms))
        }
    };
    Ok(Graph::from(before).then(middle).then(after))
}
