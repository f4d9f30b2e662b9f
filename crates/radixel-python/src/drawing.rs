//! Drawing on numpy's arrays.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use radixel_shapes::{Canvas, Ellipse, Font, LineType, Pen, Point, Style};

use crate::graph::when;
use crate::interpreter::refusal;
use crate::shapes::{PyRect, rect_of};

/// An image's bytes, its size, its stride, a pixel of ink, a thickness or `None` to fill, OpenCV's line type and a shift.
#[derive(FromPyObject)]
pub(crate) struct Target<'py>(
    PyReadwriteArray1<'py, u8>,
    [usize; 2],
    usize,
    PyBackedBytes,
    Option<u16>,
    u8,
    u8,
);

impl Target<'_> {
    /// `shape` is told whether to fill.
    fn draw(self, shape: impl FnOnce(&mut Pen<'_>, bool)) -> PyResult<()> {
        let Self(mut bytes, size, stride, ink, thickness, line_type, shift) = self;
        let line_type = match line_type {
            4 => LineType::FourConnected,
            16 => LineType::Antialiased,
            _ => LineType::EightConnected,
        };
        let style = Style { thickness: thickness.unwrap_or(1), line_type, shift };
        let mut canvas =
            Canvas::with_stride(bytes.as_slice_mut()?, size, ink.len(), stride).map_err(refusal)?;
        shape(&mut canvas.pen(&ink, style).map_err(refusal)?, thickness.is_none());
        Ok(())
    }
}

#[pyfunction]
pub(crate) fn draw_line(target: Target<'_>, from: Point, to: Point) -> PyResult<()> {
    target.draw(|pen, _| pen.line(from, to))
}

#[pyfunction]
pub(crate) fn draw_rectangle(target: Target<'_>, corner: Point, opposite: Point) -> PyResult<()> {
    target.draw(|pen, fills| {
        if fills { pen.fill_rectangle(corner, opposite) } else { pen.rectangle(corner, opposite) }
    })
}

#[pyfunction]
pub(crate) fn draw_circle(target: Target<'_>, center: Point, radius: u32) -> PyResult<()> {
    target.draw(
        |pen, fills| {
            if fills { pen.fill_circle(center, radius) } else { pen.circle(center, radius) }
        },
    )
}

#[pyfunction]
pub(crate) fn draw_ellipse(
    target: Target<'_>,
    center: Point,
    radii: [u32; 2],
    angle: i32,
    arc: [i32; 2],
) -> PyResult<()> {
    let ellipse = Ellipse { center, radii, angle, arc };
    target.draw(|pen, fills| if fills { pen.fill_ellipse(ellipse) } else { pen.ellipse(ellipse) })
}

#[pyfunction]
pub(crate) fn draw_ellipse_in(target: Target<'_>, rect: PyRect) -> PyResult<()> {
    target.draw(|pen, fills| {
        if fills { pen.fill_ellipse_in(rect_of(rect)) } else { pen.ellipse_in(rect_of(rect)) }
    })
}

/// All their points, and how many values each has. Borrowing many views of one array would take quadratic time.
#[pyfunction]
pub(crate) fn draw_polygons(
    target: Target<'_>,
    polygons: (PyReadonlyArray1<'_, i32>, Vec<usize>),
    is_closed: bool,
) -> PyResult<()> {
    let (mut values, sizes) = (polygons.0.as_slice()?, polygons.1);
    let polygons = sizes.iter().map(|&size| Some(values.split_off(..size)?.as_chunks().0));
    let polygons: Vec<&[Point]> =
        polygons.collect::<Option<_>>().ok_or_else(|| refusal("a polygon lacks points"))?;
    target.draw(|pen, fills| match (fills, is_closed) {
        (true, _) => pen.fill_polygons(polygons),
        (_, true) => polygons.iter().for_each(|own| pen.polygon(own)),
        _ => polygons.iter().for_each(|own| pen.polyline(own)),
    })
}

#[pyfunction]
pub(crate) fn draw_convex(target: Target<'_>, values: PyReadonlyArray1<'_, i32>) -> PyResult<()> {
    let corners = values.as_slice()?.as_chunks().0;
    target.draw(|pen, _| pen.fill_convex(corners))
}

fn font_of((size, is_bold): (f32, bool)) -> PyResult<Font> {
    Ok(when(is_bold, Font::new(size).map_err(refusal)?, Font::bold))
}

#[pyfunction]
pub(crate) fn draw_text(
    target: Target<'_>,
    text: &str,
    origin: Point,
    font: (f32, bool),
    is_upside_down: bool,
) -> PyResult<()> {
    let font = when(is_upside_down, font_of(font)?, Font::upside_down);
    target.draw(|pen, _| pen.text(text, origin, font))
}

#[pyfunction]
pub(crate) fn text_size(text: &str, font: (f32, bool)) -> PyResult<((u32, u32), u32)> {
    let size = font_of(font)?.measure(text);
    Ok(((size.width, size.above), size.below))
}
