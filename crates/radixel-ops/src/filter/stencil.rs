//! A kernel's pattern: which products a sum needs, whatever the taps' values.

use serde::Serialize;

/// Terms are made once for each row of the input. Each row of the kernel then weighs some of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Stencil {
    pub terms: Vec<Term>,
    pub rows: Vec<Vec<Product>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Term {
    /// The value under column `x` of the kernel.
    Single {
        x: usize,
    },
    Sum {
        x: usize,
        mirror: usize,
    },
    Difference {
        x: usize,
        mirror: usize,
    },
    /// The row of a separable kernel. Its products are of columns.
    Weighed {
        products: Vec<Product>,
    },
}

/// The tap with one index, times the term with the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Product {
    pub tap: usize,
    pub of: usize,
}

/// Zeros are left out. The first of `taps` has the index `first`.
fn products(taps: &[f64], first: usize) -> Vec<Product> {
    (0..taps.len())
        .filter(|&of| taps[of] != 0.0)
        .map(|of| Product { tap: first + of, of })
        .collect()
}

impl Stencil {
    /// For taps that are not known.
    pub(crate) fn dense([width, height]: [usize; 2]) -> Self {
        Self::unfolded(&vec![1.0; width * height], width, width)
    }

    fn unfolded(taps: &[f64], width: usize, terms: usize) -> Self {
        let rows =
            taps.chunks(width).enumerate().map(|(y, row)| products(&row[..terms], y * width));
        Self { terms: (0..terms).map(|x| Term::Single { x }).collect(), rows: rows.collect() }
    }

    /// Where all rows mirror, or mirror with their signs changed, they share each pair's term.
    pub(crate) fn of(taps: &[f64], width: usize) -> Self {
        let mirrors = |sign: f64| {
            taps.chunks(width)
                .all(|row| row.iter().zip(row.iter().rev()).all(|(a, b)| *a == sign * b))
        };
        let is_even = mirrors(1.0);
        if taps.len() == width || !(is_even || mirrors(-1.0)) {
            return Self::unfolded(taps, width, width);
        }
        let mut stencil = Self::unfolded(taps, width, width.div_ceil(2));
        for (x, term) in stencil.terms[..width / 2].iter_mut().enumerate() {
            let mirror = width - 1 - x;
            *term = if is_even { Term::Sum { x, mirror } } else { Term::Difference { x, mirror } };
        }
        stencil
    }

    /// The taps are the row's, then the column's.
    pub(crate) fn separable(row: &[f64], column: &[f64]) -> Self {
        let of_row = |y: usize| products(&column[y..=y], row.len() + y);
        let terms = vec![Term::Weighed { products: products(row, 0) }];
        Self { terms, rows: (0..column.len()).map(of_row).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::filter::Filter;
    use crate::filter::Taps;
    use radixel_plan::{Depth, Desc};

    fn products_of(taps: &[f32], width: usize) -> usize {
        let filtering = Filter::filter2d(taps, width).resolve(&[Desc::new(9, 9, 1, Depth::U8)]);
        let stencil = match filtering.unwrap().taps {
            Taps::Full(taps) => Stencil::of(&taps, width),
            Taps::Separable { row, column } => Stencil::separable(&row, &column),
            taps => panic!("{taps:?}"),
        };
        let in_term =
            |term: &Term| if let Term::Weighed { products } = term { products.len() } else { 0 };
        stencil.terms.iter().map(in_term).chain(stencil.rows.iter().map(Vec::len)).sum()
    }

    #[test]
    fn zeros_symmetry_and_separability_save_products() {
        assert_eq!(products_of(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0], 3), 9);
        assert_eq!(products_of(&[1.0, 0.0, 0.0, 0.0, 5.0, 0.0, 0.0, 8.0, 0.0], 3), 3);
        assert_eq!(products_of(&[0.0, 1.0, 0.0, 1.0, -4.0, 1.0, 0.0, 1.0, 0.0], 3), 4);
        assert_eq!(products_of(&[1.0, 2.0, -2.0, -1.0, 3.0, 1.0, -1.0, -3.0], 4), 4);
        let bell = [0.1_f32, 0.3, 0.7, 0.2, 0.05];
        assert_eq!(products_of(&bell.map(|y| bell.map(|x| x * y)).concat(), 5), 10);
    }
}
