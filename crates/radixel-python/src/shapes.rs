//! Contours, and the measures of polygons. Points come as their values, with x and y in turn.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use radixel_shapes::{self as shapes, Contours, Links, Retrieval, RotatedRect, Winding};

use crate::interpreter::{detached, refusal};

type Values<'py> = PyReadonlyArray1<'py, f64>;
/// A centre, a size and an angle.
pub(crate) type PyRect = ([f64; 2], [f64; 2], f64);
/// All their points, where each ends among those, and the hierarchy.
type PyContours<'py> = (Bound<'py, PyArray1<i32>>, Vec<usize>, Bound<'py, PyArray1<i32>>);

pub(crate) fn rect_of((center, size, angle): PyRect) -> RotatedRect {
    RotatedRect { center, size, angle }
}

fn points<'a>(values: &'a Values<'_>) -> PyResult<&'a [[f64; 2]]> {
    let values = values.as_slice()?;
    match values.iter().all(|value| value.is_finite()) {
        true => Ok(values.as_chunks().0),
        false => Err(refusal("a point is not finite")),
    }
}

/// `mode` is OpenCV's number.
#[pyfunction]
pub(crate) fn find_contours<'py>(
    mask: PyReadonlyArray1<'py, u8>,
    width: usize,
    mode: usize,
    only_corners: bool,
) -> PyResult<PyContours<'py>> {
    let modes = [Retrieval::External, Retrieval::List, Retrieval::Components, Retrieval::Tree];
    let retrieval =
        *modes.get(mode).ok_or_else(|| refusal(format!("the mode {mode} is not supported")))?;
    let (py, mask) = (mask.py(), mask.as_slice()?);
    let find = if only_corners { Contours::corners } else { Contours::pixels };
    let contours = detached(py, || find(mask, width, retrieval)).map_err(refusal)?;
    let (mut values, mut ends) = (Vec::new(), Vec::new());
    for contour in contours.iter() {
        values.extend_from_slice(contour.as_flattened());
        ends.push(values.len() / 2);
    }
    let row = |&Links { next, previous, first_child, parent }| {
        [next, previous, first_child, parent].map(|own| own.map_or(-1, |index| index as i32))
    };
    let hierarchy: Vec<_> = contours.hierarchy().iter().flat_map(row).collect();
    Ok((values.into_pyarray(py), ends, hierarchy.into_pyarray(py)))
}

#[pyfunction]
pub(crate) fn signed_area(values: Values<'_>) -> PyResult<f64> {
    points(&values).map(shapes::signed_area)
}

#[pyfunction]
pub(crate) fn arc_length(values: Values<'_>, is_closed: bool) -> PyResult<f64> {
    points(&values).map(if is_closed { shapes::perimeter } else { shapes::arc_length })
}

#[pyfunction]
pub(crate) fn bounding_rect(values: Values<'_>) -> PyResult<[i64; 4]> {
    points(&values).map(shapes::bounding_rect)
}

#[pyfunction]
pub(crate) fn polygon_moments(values: Values<'_>) -> PyResult<[f64; 24]> {
    points(&values).map(shapes::moments)
}

#[pyfunction]
pub(crate) fn polygon_test(values: Values<'_>, point: [f64; 2], measures: bool) -> PyResult<f64> {
    points(&values).map(|polygon| match measures {
        true => shapes::signed_distance(polygon, point),
        false => f64::from(shapes::side_of(polygon, point) as i8),
    })
}

#[pyfunction]
pub(crate) fn simplify(
    values: Values<'_>,
    tolerance: f64,
    is_closed: bool,
) -> PyResult<Bound<'_, PyArray1<f64>>> {
    let (curve, simplify) = (
        points(&values)?,
        if is_closed { shapes::simplify_polygon } else { shapes::simplify_curve },
    );
    Ok(detached(values.py(), || simplify(curve, tolerance))
        .into_flattened()
        .into_pyarray(values.py()))
}

#[pyfunction]
pub(crate) fn convex_hull(
    values: Values<'_>,
    is_clockwise: bool,
) -> PyResult<Bound<'_, PyArray1<usize>>> {
    let winding = if is_clockwise { Winding::Clockwise } else { Winding::Counterclockwise };
    Ok(shapes::convex_hull(points(&values)?, winding).into_pyarray(values.py()))
}

#[pyfunction]
pub(crate) fn min_area_rect(values: Values<'_>) -> PyResult<PyRect> {
    points(&values).map(shapes::min_area_rect).map(|rect| (rect.center, rect.size, rect.angle))
}

#[pyfunction]
pub(crate) fn min_enclosing_circle(values: Values<'_>) -> PyResult<([f64; 2], f64)> {
    points(&values).map(shapes::min_enclosing_circle).map(|circle| (circle.center, circle.radius))
}

#[pyfunction]
pub(crate) fn box_points(rect: PyRect) -> [[f64; 2]; 4] {
    rect_of(rect).corners()
}
