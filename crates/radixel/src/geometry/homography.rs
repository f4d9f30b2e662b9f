//! The perspective matrix that best takes many points to their matches.

use nalgebra::{Matrix3, SMatrix, SVector};

use super::{
    Perspective, Point, matrix_of, normalised, perspective_transform, rows_of, transform_point,
    turns,
};

/// A point, and where it should go.
type Match = [Point; 2];
type Entries = SVector<f64, 9>;
type Normal = SMatrix<f64, 9, 9>;

/// What [`Ransac::find`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Homography {
    /// Its last entry is 1.
    pub matrix: Perspective,
    /// For each match, whether the matrix takes its point to within the threshold of it.
    pub inliers: Vec<bool>,
}

/// The search for a homography among matches of which many are wrong, as `findHomography` with `RANSAC`.
///
/// Its draws are seeded, so the same matches give the same result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ransac {
    threshold: f64,
    iterations: usize,
    confidence: f64,
}

/// The matrix with the least sum of squared distances from the matches, as `findHomography` with no method.
///
/// There is none for fewer than four, for points on a line, or where a coordinate is not finite.
pub fn find_homography(matches: &[[Point; 2]]) -> Option<Perspective> {
    if let &[a, b, c, d] = matches {
        return perspective_transform(
            [a, b, c, d].map(|both| both[0]),
            [a, b, c, d].map(|both| both[1]),
        );
    }
    let [from, to] = [conditioning(matches, 0)?, conditioning(matches, 1)?];
    let conditioned: Vec<_> = matches
        .iter()
        .map(|&[point, target]| [transform_point(from, point), transform_point(to, target)])
        .collect();
    let entries = refined(algebraic_fit(&conditioned)?, &conditioned);
    normalised(matrix_of(to).try_inverse()? * matrix_of(rows(entries)) * matrix_of(from))
}

impl Ransac {
    /// A match is right if it lies within so many pixels. The search takes at most 2000 draws, or until it is 99.5% sure.
    pub fn within(threshold: f64) -> Self {
        Self { threshold, iterations: 2000, confidence: 0.995 }
    }

    /// The most draws.
    pub fn iterations(self, iterations: usize) -> Self {
        Self { iterations, ..self }
    }

    /// How likely it must be that one draw has been of four right matches.
    pub fn confidence(self, confidence: f64) -> Self {
        Self { confidence, ..self }
    }

    /// The least-squares fit to the largest set of matches that agree, if any four do.
    pub fn find(self, matches: &[[Point; 2]]) -> Option<Homography> {
        /// Fitting again seldom gains an inlier after this often.
        const MAX_REFITS: usize = 4;
        let mut best = self.best_draw(matches)?;
        for _ in 0..MAX_REFITS {
            let agreeing: Vec<_> = matches
                .iter()
                .zip(&best.inliers)
                .filter_map(|(&both, &is_in)| is_in.then_some(both))
                .collect();
            let Some(fitted) =
                find_homography(&agreeing).map(|matrix| self.judged(matrix, matches))
            else {
                break;
            };
            if std::mem::replace(&mut best, fitted).inliers == best.inliers {
                break;
            }
        }
        Some(best)
    }

    fn best_draw(self, matches: &[Match]) -> Option<Homography> {
        /// Draws that cannot be a view of a plane do not count, up to this many for each that does.
        const MAX_REJECTS: usize = 100;
        let (mut random, mut best, mut most) = (fastrand::Rng::with_seed(0), None, 3);
        let draws = (0..self.iterations.saturating_mul(MAX_REJECTS))
            .take_while(|_| matches.len() >= 4)
            .filter_map(|_| {
                let four = [(); 4].map(|()| matches[random.usize(..matches.len())]);
                let [from, to] = [0, 1].map(|side| four.map(|both| both[side]));
                let [before, after] = [turns(from)?, turns(to)?];
                (before == after || before == after.map(|is_left| !is_left))
                    .then(|| perspective_transform(from, to))?
            });
        let mut needed = self.iterations;
        for (drawn, matrix) in draws.enumerate() {
            let candidate = self.judged(matrix, matches);
            let count = candidate.inliers.iter().filter(|&&is_in| is_in).count();
            if count > most {
                let all_right = (count as f64 / matches.len() as f64).powi(4);
                needed = needed
                    .min(((1.0 - self.confidence).ln() / (-all_right).ln_1p()).ceil() as usize);
                (best, most) = (Some(candidate), count);
            }
            if drawn + 1 >= needed {
                break;
            }
        }
        best
    }

    fn judged(self, matrix: Perspective, matches: &[Match]) -> Homography {
        let inliers = matches
            .iter()
            .map(|&both| squared_distance(matrix, both) <= self.threshold * self.threshold);
        Homography { matrix, inliers: inliers.collect() }
    }
}

fn squared_distance(matrix: Perspective, [point, [u, v]]: Match) -> f64 {
    let [x, y] = transform_point(matrix, point);
    (x - u).powi(2) + (y - v).powi(2)
}

fn rows(entries: Entries) -> Perspective {
    rows_of(Matrix3::from_row_slice(entries.as_slice()))
}

/// Hartley's: it centres one `side` of the matches, at a mean distance of 1.
fn conditioning(matches: &[Match], side: usize) -> Option<Perspective> {
    let mean = |value: &dyn Fn(Point) -> f64| {
        matches.iter().map(|both| value(both[side])).sum::<f64>() / matches.len() as f64
    };
    let [left, top] = [mean(&|point| point[0]), mean(&|point| point[1])];
    let scale = mean(&|[x, y]| (x - left).hypot(y - top)).recip();
    scale.is_normal().then_some([
        [scale, 0.0, -left * scale],
        [0.0, scale, -top * scale],
        [0.0, 0.0, 1.0],
    ])
}

/// Two equations that the entries meet if they take the point to its match.
fn equations([[x, y], [u, v]]: Match) -> [Entries; 2] {
    [
        [x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y, -u].into(),
        [0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y, -v].into(),
    ]
}

/// The direct linear transform: the unit vector that comes nearest to meeting all equations.
fn algebraic_fit(matches: &[Match]) -> Option<Entries> {
    let normal: Normal =
        matches.iter().flat_map(|&both| equations(both)).map(|row| row * row.transpose()).sum();
    let eigen = normal.try_symmetric_eigen(f64::EPSILON, 1000)?;
    // A second vector that does as well leaves the matrix open.
    let is_null = |value: &&f64| **value < 1e-13 * eigen.eigenvalues.max();
    let entries = eigen.eigenvectors.column(eigen.eigenvalues.imin()).into_owned();
    let is_sound = eigen.eigenvalues.iter().filter(is_null).count() <= 1
        && matrix_of(rows(entries)).determinant().abs() > 1e-12;
    is_sound.then_some(entries)
}

/// Levenberg and Marquardt's descent on the squared distances.
fn refined(mut entries: Entries, matches: &[Match]) -> Entries {
    let cost = |entries: Entries| {
        matches.iter().map(|&both| squared_distance(rows(entries), both)).sum::<f64>()
    };
    let mut damping = 1e-6 * matches.len() as f64;
    for _ in 0..30 {
        let (matrix, mut normal, mut gradient) =
            (rows(entries), Normal::identity() * damping, Entries::zeros());
        for &[point @ [x, y], target] in matches {
            let (landed, depth) = (
                transform_point(matrix, point),
                matrix[2][0] * x + matrix[2][1] * y + matrix[2][2],
            );
            for (axis, slope) in
                equations([point, landed]).map(|row| row / depth).into_iter().enumerate()
            {
                normal += slope * slope.transpose();
                gradient += slope * (landed[axis] - target[axis]);
            }
        }
        let Some(step) = normal
            .cholesky()
            .map(|factors| factors.solve(&gradient))
            .filter(|step| step.norm() > 1e-13)
        else {
            break;
        };
        let is_better = cost(entries - step) < cost(entries);
        (entries, damping) =
            if is_better { (entries - step, damping / 4.0) } else { (entries, damping * 10.0) };
    }
    entries
}
