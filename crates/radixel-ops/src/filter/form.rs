//! The forms that a kernel's taps take, and finding the cheapest.

/// A kernel's weights, in their cheapest form.
#[derive(Clone, Debug, PartialEq)]
pub enum Taps {
    /// Row after row.
    Full(Vec<f64>),
    /// The product of a row and a column.
    Separable {
        /// The weights across.
        row: Vec<f64>,
        /// The weights down.
        column: Vec<f64>,
    },
    /// A box.
    Ones,
    /// The second input.
    Input,
}

impl Taps {
    /// The most that a sum, or a sum along a row, can be for values of 1. NaN if any tap is.
    pub fn gain(&self) -> f64 {
        let total = |taps: &[f64]| taps.iter().map(|tap| tap.abs()).sum::<f64>();
        match self {
            Self::Full(taps) => total(taps),
            Self::Separable { row, column } => total(row) * total(column).clamp(1.0, f64::INFINITY),
            Self::Ones | Self::Input => 1.0,
        }
    }

    /// A row and a column, if their product is `taps` to that `precision` and they are less work.
    pub(super) fn separated(taps: Vec<f64>, width: usize, precision: f64) -> Self {
        let by_size = |a: &usize, b: &usize| taps[*a].abs().total_cmp(&taps[*b].abs());
        let top = (0..taps.len()).max_by(by_size).unwrap_or(0) / width * width;
        // Dividing by the row's least tap keeps binomials whole.
        let Some(pivot) = (top..top + width).filter(|&i| taps[i] != 0.0).min_by(by_size) else {
            return Self::Full(taps);
        };
        let row: Vec<f64> = taps[top..][..width].iter().map(|tap| tap / taps[pivot]).collect();
        let column: Vec<f64> = taps[pivot % width..].iter().step_by(width).copied().collect();
        let error = |(i, tap): (usize, &f64)| (tap - row[i % width] * column[i / width]).abs();
        let error: f64 = taps.iter().enumerate().map(error).sum();
        let used = |taps: &[f64]| taps.iter().filter(|&&tap| tap != 0.0).count();
        let is_product = used(&taps) == used(&row) * used(&column);
        let is_worth_it =
            used(&taps) > used(&row) + used(&column) && row.iter().all(|tap| tap.abs() < 1e12);
        let full = Self::Full(taps);
        match is_product && is_worth_it && error <= full.gain() * precision {
            true => Self::Separable { row, column },
            false => full,
        }
    }
}
