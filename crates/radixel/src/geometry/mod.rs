//! The matrices that a [`Warp`](crate::Warp) takes, with the results of OpenCV's functions.
//!
//! ```
//! use radixel::geometry::{perspective_transform, transform_point};
//!
//! let page = [[31.0, 12.0], [600.0, 40.0], [640.0, 800.0], [5.0, 770.0]];
//! let matrix = perspective_transform(page, [[0.0, 0.0], [210.0, 0.0], [210.0, 297.0], [0.0, 297.0]]).unwrap();
//! let [x, y] = transform_point(matrix, page[2]);
//! assert!((x - 210.0).abs() < 1e-9 && (y - 297.0).abs() < 1e-9);
//! ```

mod homography;

pub use homography::{Homography, Ransac, find_homography};
use nalgebra::{Matrix3, Matrix3x2, Vector3};

/// An x and a y.
pub type Point = [f64; 2];
/// Two rows, which take (x, y, 1) to a point.
pub type Affine = [[f64; 3]; 2];
/// Three rows, which take (x, y, 1) to a point times the third value.
pub type Perspective = [[f64; 3]; 3];

/// Three points lie on a line if the sine of their angle is below this.
const LEAST_SINE: f64 = 1e-10;

/// A turn against the clock about `centre`, as `getRotationMatrix2D`.
pub fn rotation_matrix([x, y]: Point, degrees: f64, scale: f64) -> Affine {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let (sin, cos) = (sin * scale, cos * scale);
    [[cos, sin, (1.0 - cos) * x - sin * y], [-sin, cos, sin * x + (1.0 - cos) * y]]
}

/// The matrix that undoes `matrix`, as `invertAffineTransform`. There is none if that flattens the plane.
pub fn invert_affine([upper, lower]: Affine) -> Option<Affine> {
    let [upper, lower, _] = rows_of(matrix_of([upper, lower, [0.0, 0.0, 1.0]]).try_inverse()?);
    Some([upper, lower])
}

/// The matrix that takes three points to three others, as `getAffineTransform`. There is none `from` a line.
pub fn affine_transform(from: [Point; 3], to: [Point; 3]) -> Option<Affine> {
    turn(from)?;
    let sources = matrix_of(from.map(|[x, y]| [x, y, 1.0]));
    Some(sources.lu().solve(&Matrix3x2::from_fn(|point, axis| to[point][axis]))?.into())
}

/// The matrix that takes four points to four others, as `getPerspectiveTransform`. There is none if three of either
/// lie on a line.
pub fn perspective_transform(from: [Point; 4], to: [Point; 4]) -> Option<Perspective> {
    normalised(of_corners(to)? * of_corners(from)?.try_inverse()?)
}

/// Where `matrix` takes a point. A [`Transform`](crate::Transform) does the same for an image of points.
pub fn transform_point(matrix: Perspective, [x, y]: Point) -> Point {
    let [x, y, depth] = matrix.map(|row| row[0] * x + row[1] * y + row[2]);
    [x / depth, y / depth]
}

/// The matrix that takes the three unit vectors, and their sum, to the `corners`.
fn of_corners(corners: [Point; 4]) -> Option<Matrix3<f64>> {
    turns(corners)?;
    let [first, second, third, last] = corners.map(|[x, y]| Vector3::new(x, y, 1.0));
    let basis = Matrix3::from_columns(&[first, second, third]);
    Some(basis * Matrix3::from_diagonal(&basis.lu().solve(&last)?))
}

/// Whether three points turn to the left, unless they lie on a line.
fn turn([corner, first, second]: [Point; 3]) -> Option<bool> {
    let [[ax, ay], [bx, by]] =
        [first, second].map(|point| [point[0] - corner[0], point[1] - corner[1]]);
    let area = ax * by - ay * bx;
    (area.abs() > LEAST_SINE * ax.hypot(ay) * bx.hypot(by)).then_some(area > 0.0)
}

/// The same for each three of four.
fn turns([a, b, c, d]: [Point; 4]) -> Option<[bool; 4]> {
    Some([turn([a, b, c])?, turn([a, b, d])?, turn([a, c, d])?, turn([b, c, d])?])
}

/// With 1 as its last entry, unless that is zero.
fn normalised(matrix: Matrix3<f64>) -> Option<Perspective> {
    let scale =
        if matrix.m33.abs() > f64::EPSILON * matrix.norm() { matrix.m33 } else { matrix.norm() };
    Some(rows_of(matrix / scale))
        .filter(|rows| rows.as_flattened().iter().all(|entry| entry.is_finite()))
}

fn matrix_of(rows: Perspective) -> Matrix3<f64> {
    Matrix3::from(rows).transpose()
}

fn rows_of(matrix: Matrix3<f64>) -> Perspective {
    matrix.transpose().into()
}
