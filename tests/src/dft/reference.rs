//! The transform straight from its definition, in f64: slow, and sharing no code with radixel.

use std::f64::consts::TAU;

use num_complex::Complex64;
use rayon::prelude::*;

use super::{Case, Type};

type Grid = Vec<Vec<Complex64>>;

/// What `case` must make of one frame. Both are packed values, channels interleaved.
pub(super) fn transform(case: &Case, input: &[f64]) -> Vec<f64> {
    let (width, height) = (case.width, case.height);
    let kept_rows = if case.nonzero_rows == 0 { height } else { case.nonzero_rows };
    let zero_other_rows =
        |grid: &mut Grid| grid.iter_mut().skip(kept_rows).for_each(|row| row.fill(0.0.into()));
    let sign = if case.kind.is_inverse() { 1.0 } else { -1.0 };
    let along_rows = |grid: Grid| -> Grid { grid.par_iter().map(|row| dft(row, sign)).collect() };
    let along_columns =
        |grid: Grid| if case.rows { grid } else { transpose(&along_rows(transpose(&grid))) };

    let rows = input.chunks(input.len() / height);
    let mut grid: Grid = match case.kind {
        Type::RealToCcs | Type::RealToFull | Type::RealToHalf => {
            rows.map(|row| row.iter().map(Complex64::from).collect()).collect()
        }
        Type::CcsToReal => unpack_ccs(input, case),
        _ => rows.map(|row| row.chunks(2).map(|z| Complex64::new(z[0], z[1])).collect()).collect(),
    };
    if case.kind.has_real_output() {
        if case.kind == Type::FullToReal && width == 1 && !case.rows {
            // OpenCV takes a lone column for one line, and reads half of it.
            (height / 2 + 1..height).for_each(|y| grid[y][0] = grid[height - y][0].conj());
        }
        // As numpy's `irfft2`: columns of the left half first, then each row as a half spectrum.
        grid.iter_mut().for_each(|row| row.truncate(width / 2 + 1));
        let bin = |row: &[Complex64], k: usize| {
            if 2 * k <= width { row[k] } else { row[width - k].conj() }
        };
        grid = along_rows(
            along_columns(grid)
                .iter()
                .map(|row| (0..width).map(|k| bin(row, k)).collect())
                .collect(),
        );
        zero_other_rows(&mut grid);
    } else {
        zero_other_rows(&mut grid);
        grid = along_columns(along_rows(grid));
    }

    let parts = |bins| {
        grid.iter().flat_map(|row| &row[..bins]).flat_map(|z: &Complex64| [z.re, z.im]).collect()
    };
    let output: Vec<f64> = match case.kind {
        Type::RealToCcs => pack_ccs(&grid, case),
        Type::RealToHalf => parts(width / 2 + 1),
        kind if kind.has_real_output() => grid.iter().flatten().map(|z| z.re).collect(),
        _ => parts(width),
    };
    let divisor = if case.scale { width * if case.rows { 1 } else { height } } else { 1 };
    output.into_iter().map(|value| value / divisor as f64).collect()
}

/// Angles are reduced as integers to within half a turn, and the sums are Kahan's.
fn dft(line: &[Complex64], sign: f64) -> Vec<Complex64> {
    let n = line.len();
    let turns =
        |power: usize| (power as f64 - if 2 * power > n { n as f64 } else { 0.0 }) / n as f64;
    let roots: Vec<_> = (0..n).map(|power| Complex64::cis(sign * TAU * turns(power))).collect();
    let bin = |k: usize| {
        let (mut sum, mut lost, mut power) = (Complex64::ZERO, Complex64::ZERO, 0);
        for value in line {
            let term = value * roots[power] - lost;
            let next = sum + term;
            (sum, lost) = (next, (next - sum) - term);
            power = if power + k >= n { power + k - n } else { power + k };
        }
        sum
    };
    (0..n).map(bin).collect()
}

fn transpose(grid: &Grid) -> Grid {
    (0..grid[0].len()).map(|x| grid.iter().map(|row| row[x]).collect()).collect()
}

/// For each value of a CCS image: the row and column of its bin, and whether it is the imaginary part.
fn ccs_places(case: &Case) -> impl Iterator<Item = (usize, usize, bool)> {
    let Case { width, height, rows, .. } = *case;
    let along_line = |i: usize| (i.div_ceil(2), i > 0 && i.is_multiple_of(2));
    (0..width * height).map(move |i| {
        let (y, (k, imaginary)) = (i / width, along_line(i % width));
        if rows || (k != 0 && 2 * k != width) {
            (y, k, imaginary)
        } else {
            (along_line(y).0, k, along_line(y).1)
        }
    })
}

fn pack_ccs(grid: &Grid, case: &Case) -> Vec<f64> {
    ccs_places(case)
        .map(|(y, k, imaginary)| if imaginary { grid[y][k].im } else { grid[y][k].re })
        .collect()
}

fn unpack_ccs(values: &[f64], case: &Case) -> Grid {
    let Case { width, height, .. } = *case;
    let mut grid = vec![vec![Complex64::ZERO; width / 2 + 1]; height];
    for (&value, (y, k, imaginary)) in values.iter().zip(ccs_places(case)) {
        *if imaginary { &mut grid[y][k].im } else { &mut grid[y][k].re } = value;
        if !case.rows && (k == 0 || 2 * k == width) {
            grid[(height - y) % height][k] = grid[y][k].conj();
        }
    }
    grid
}
