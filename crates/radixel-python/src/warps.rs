//! Warps as graphs, and the matrices and maps that go with them.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use radixel::geometry::{self, Affine, Perspective, Point, Ransac};
use radixel::{Remap, Undistort, Warp, WarpPolar};

use crate::graph::{Graph, border_of, graph, interpolation_of, when};
use crate::interpreter::{detached, failure};

/// An interpolation, OpenCV's number of a border or `None` for a transparent one, and a constant border's values.
type Sampler = (PyBackedStr, Option<usize>, Vec<f64>);
/// A camera's matrix, its distortion, a rotation and a new camera's matrix.
type Lens = (Perspective, Vec<f64>, Perspective, Perspective);

macro_rules! sampled {
    ($warp:expr, $sampler:expr) => {{
        let (interpolation, border, values) = $sampler;
        let warp = $warp.interpolation(interpolation_of(&interpolation)?).border_value(&values);
        graph(match border {
            Some(border) => warp.border(border_of(border)?),
            None => warp.transparent(),
        })
    }};
}

#[pyfunction]
pub(crate) fn warp(size: (usize, usize), is_inverse: bool, sampler: Sampler) -> PyResult<Graph> {
    sampled!(when(is_inverse, Warp::of_input().size(size.0, size.1), Warp::inverse_map), sampler)
}

/// Of each matrix in `entries`, which have so many `rows`.
#[pyfunction]
pub(crate) fn warp_coefficients<'py>(
    entries: PyReadonlyArray1<'py, f64>,
    rows: usize,
    is_inverse: bool,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let warp = when(is_inverse, Warp::of_input(), Warp::inverse_map);
    let matrices = entries.as_slice()?.as_chunks().0.chunks(rows.max(1));
    Ok(matrices
        .flat_map(|matrix| warp.coefficients(matrix))
        .collect::<Vec<_>>()
        .into_pyarray(entries.py()))
}

#[pyfunction]
pub(crate) fn remap(is_relative: bool, sampler: Sampler) -> PyResult<Graph> {
    sampled!(when(is_relative, Remap::new(), Remap::relative), sampler)
}

#[pyfunction]
pub(crate) fn warp_polar(
    size: (usize, usize),
    disc: (Point, f64),
    is_logarithmic: bool,
    is_inverse: bool,
    sampler: Sampler,
) -> PyResult<Graph> {
    let warp = when(
        is_logarithmic,
        WarpPolar::around(disc.0, disc.1).size(size.0, size.1),
        WarpPolar::logarithmic,
    );
    sampled!(when(is_inverse, warp, WarpPolar::inverse_map), sampler)
}

fn undistortion((camera, distortion, rotation, new_camera): Lens) -> Undistort {
    Undistort::new(camera, &distortion).rotation(rotation).new_camera(new_camera)
}

#[pyfunction]
pub(crate) fn undistort(lens: Lens) -> PyResult<Graph> {
    graph(undistortion(lens))
}

/// Fills `places` with the source's x and y for each pixel of rows that are `width` long.
#[pyfunction]
pub(crate) fn undistortion_map(
    lens: Lens,
    width: usize,
    mut places: numpy::PyReadwriteArray1<'_, f64>,
) -> PyResult<()> {
    let (py, source) = (places.py(), undistortion(lens).sources().map_err(failure)?);
    let rows = places.as_slice_mut()?.as_chunks_mut().0.chunks_mut(width.max(1));
    detached(py, || {
        rows.enumerate().for_each(|(y, row)| {
            row.iter_mut().enumerate().for_each(|(x, place)| *place = source(x, y))
        })
    });
    Ok(())
}

#[pyfunction]
pub(crate) fn rotation_matrix(centre: Point, degrees: f64, scale: f64) -> Affine {
    geometry::rotation_matrix(centre, degrees, scale)
}

#[pyfunction]
pub(crate) fn invert_affine(matrix: Affine) -> Option<Affine> {
    geometry::invert_affine(matrix)
}

#[pyfunction]
pub(crate) fn affine_transform(sources: [Point; 3], targets: [Point; 3]) -> Option<Affine> {
    geometry::affine_transform(sources, targets)
}

#[pyfunction]
pub(crate) fn perspective_transform(
    sources: [Point; 4],
    targets: [Point; 4],
) -> Option<Perspective> {
    geometry::perspective_transform(sources, targets)
}

/// Four `values` make a match. `search` is RANSAC's threshold, iterations and confidence, and gives the inliers too.
#[pyfunction]
pub(crate) fn find_homography(
    values: PyReadonlyArray1<'_, f64>,
    search: Option<(f64, usize, f64)>,
) -> PyResult<Option<(Perspective, Vec<bool>)>> {
    let matches = values.as_slice()?.as_chunks().0.as_chunks().0;
    Ok(detached(values.py(), || match search {
        Some((threshold, iterations, confidence)) => {
            let found = Ransac::within(threshold)
                .iterations(iterations)
                .confidence(confidence)
                .find(matches)?;
            Some((found.matrix, found.inliers))
        }
        None => Some((geometry::find_homography(matches)?, vec![true; matches.len()])),
    }))
}
