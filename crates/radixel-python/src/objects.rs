//! Graphs of edges, components and distances.

use pyo3::prelude::*;
use radixel::{Canny, Connectivity, Distance, FillHoles, Label, MeasureLabels, RemoveSmall};

use crate::graph::{Graph, graph, unknown, when};
use crate::interpreter::refusal;

fn connectivity_of(neighbours: i64) -> PyResult<Connectivity> {
    match neighbours {
        4 => Ok(Connectivity::Four),
        8 => Ok(Connectivity::Eight),
        _ => Err(refusal(format!("the connectivity must be 4 or 8, and not {neighbours}"))),
    }
}

/// The `aperture` is `None` for given gradients.
#[pyfunction]
pub(crate) fn canny(
    low: f64,
    high: f64,
    aperture: Option<usize>,
    is_euclidean: bool,
) -> PyResult<Graph> {
    let plain = when(is_euclidean, Canny::new(low, high), Canny::euclidean);
    graph(aperture.map_or(plain.of_gradients(), |size| plain.aperture(size)))
}

#[pyfunction]
pub(crate) fn components(neighbours: i64, in_raster_order: bool) -> PyResult<Graph> {
    graph(when(in_raster_order, Label::new(connectivity_of(neighbours)?), Label::in_raster_order))
}

#[pyfunction]
pub(crate) fn measure_labels(last: usize, has_values: bool) -> PyResult<Graph> {
    graph(when(has_values, MeasureLabels::up_to(last), MeasureLabels::with_values))
}

#[pyfunction]
pub(crate) fn remove_small(least_area: usize, neighbours: i64) -> PyResult<Graph> {
    graph(RemoveSmall::below(least_area, connectivity_of(neighbours)?))
}

#[pyfunction]
pub(crate) fn fill_holes(neighbours: i64) -> PyResult<Graph> {
    graph(FillHoles::of(connectivity_of(neighbours)?))
}

#[pyfunction]
pub(crate) fn distance(metric: &str) -> PyResult<Graph> {
    graph(match metric {
        "euclidean" => Distance::Euclidean,
        "manhattan" => Distance::Manhattan,
        "chessboard" => Distance::Chessboard,
        "chamfer3" => Distance::Chamfer3,
        "chamfer5" => Distance::Chamfer5,
        _ => return unknown(metric),
    })
}
