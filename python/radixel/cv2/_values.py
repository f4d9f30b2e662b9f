"""Weighted sums, tables, and functions of each value or pixel."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from .. import _core
from .._core import Error, Graph
from .._dispatch import operation
from .._images import MAX_CHANNELS, depth_of
from .._numbers import Number
from .._tracing import Traced
from ._color import cvtColor
from ._color_codes import COLOR_BGR2GRAY
from ._mats import Mat, checked, cv_operation, depth_by_number, extent_of, into, matrix_of, node_of
from ._operands import alike, masked, ordered


def _image(src: Any) -> Traced:
    image: Traced = ordered(src, 0)[0]
    return image


def _each_value(graph: Graph, src: Any, dst: Any) -> Any:
    image = _image(src)
    return into(dst, image._trace.array(image._trace.add(graph, image._node()), image.shape))


def _with_channels(node: Any, like: Traced) -> Traced:
    """An image of the size of `like`, whose channels may be others."""
    frames, rows, columns, channels, _ = node.desc
    shape = (
        (frames, rows, columns, channels)
        if like.ndim == 4
        else (*like.shape[:2], channels)
        if channels > 1
        else like.shape[:2]
    )
    return like._trace.array(node, shape)


def _weighted(first: Traced, second: Traced, weights: list[Any], depth: str) -> Traced:
    trace, operands = first._trace, [first._node(), second._node(first._extent())]
    if not any(isinstance(weight, Number) for weight in weights):
        return trace.array(trace.add(Graph.add_weighted(weights, depth), *operands), first.shape)
    is_wide = bool({depth, operands[0].desc[4], operands[1].desc[4]} & {"i32", "i64", "f64"})
    given = trace.pixel(weights, np.dtype(np.float64 if is_wide else np.float32))._node((1, 1, 1, 3))
    return trace.array(trace.add(Graph.add_weighted(None, depth), *operands, given), first.shape)


@cv_operation
def addWeighted(src1: Mat, alpha: float, src2: Mat, beta: float, gamma: float, dst: Mat = None, dtype: int = -1) -> Mat:
    """`src1 * alpha + src2 * beta + gamma`, rounded and saturated. `src2` may be a number."""
    first = _image(src1)
    if not isinstance(src2, Traced):
        src2, beta, gamma = first, 0, src2 * beta + gamma
    return into(
        dst, _weighted(first, alike(src2, first, dtype < 0), [alpha, beta, gamma], depth_by_number(dtype, first))
    )


@cv_operation
def accumulateWeighted(src: Mat, dst: Mat, alpha: float, mask: Mat = None) -> Mat:
    """Move the running average `dst`, of floats, towards `src` by the share `alpha`."""
    average = _image(dst)
    if dst.dtype.kind != "f":
        raise Error(f"dst must hold floats, and not {dst.dtype}")
    return masked(dst, _weighted(average, alike(src, average, False), [1 - alpha, alpha, 0], depth_of(dst.dtype)), mask)


@cv_operation
def convertScaleAbs(src: Mat, dst: Mat = None, alpha: float = 1, beta: float = 0) -> Mat:
    """`|src * alpha + beta|` as bytes.

    Unlike in OpenCV, float64 is not first cut to float32, so a value close to a half may round the other way.
    """
    if isinstance(alpha, Number) or isinstance(beta, Number):
        image = _image(src)
        src, alpha, beta = _weighted(image, image, [alpha, 0, beta], "f64" if src.dtype.itemsize == 8 else "f32"), 1, 0
    return _each_value(Graph.convert_scale_abs(alpha, beta), src, dst)


@cv_operation
def LUT(src: Mat, lut: Mat, dst: Mat = None) -> Mat:
    """Each value's entry in a table of 256, or of 65,536 for 16 bits. A new table costs no compile."""
    image, (*_, rows, columns, channels) = _image(src), extent_of(lut)
    if channels not in (1, extent_of(src)[3]):
        raise Error(f"the table must have 1 channel or {extent_of(src)[3]}, and not {channels}")
    table = lut._node((1, 1, rows * columns, channels), only_moves=True)
    node = image._trace.add(Graph.named("lut"), node_of(image) if channels > 1 else image._node(), table)
    return into(dst, image._trace.array(node, image.shape, lut.dtype))


@cv_operation
def applyColorMap(src: Mat, colormap: Any, dst: Mat = None) -> Mat:
    """Grey or BGR bytes in the false colours of one of the `COLORMAP_`s, or of an array of 256."""
    if extent_of(src)[3] not in (1, 3) or src.dtype != np.uint8:
        raise Error(f"the image must be 1 or 3 channels of uint8, and not {src.shape} of {src.dtype}")
    if not isinstance(colormap, Traced):
        colors = _core.color_map(operator.index(colormap)) if colormap >= 0 else None
        if colors is None:
            raise Error(f"there is no colour map {colormap}")
        colormap = src._trace.lift(np.frombuffer(colors, np.uint8).reshape(256, 1, 3)[..., ::-1])
    *_, rows, columns, channels = extent_of(colormap)
    grey = cvtColor(src, COLOR_BGR2GRAY) if extent_of(src)[3] == 3 else src
    node = src._trace.add(Graph.named("lut"), node_of(grey), colormap._node((1, 1, rows * columns, channels)))
    return into(dst, _with_channels(node, src))


@cv_operation
def sqrt(src: Mat, dst: Mat = None) -> Mat:
    """The square root of each value."""
    return _each_value(Graph.pow(0.5), src, dst)


@cv_operation
def pow(src: Mat, power: float, dst: Mat = None) -> Mat:
    """Each value to that `power`. Integers are rounded.

    Unlike in OpenCV, an integer's power saturates, and never overflows.
    """
    return _each_value(Graph.pow(power), src, dst)


@cv_operation
def exp(src: Mat, dst: Mat = None) -> Mat:
    """e to the power of each value."""
    return _each_value(Graph.named("exp"), src, dst)


@cv_operation
def log(src: Mat, dst: Mat = None) -> Mat:
    """The natural logarithm of each value."""
    return _each_value(Graph.named("log"), src, dst)


def _pair(name: str, first: Traced, second: Traced, image: Traced, *dsts: Any) -> Any:
    operands = [
        own._node(image._extent() if own.size == image.size else (1, 1, 1, image._extent()[3]))
        for own in (first, second)
    ]
    nodes = image._trace.add_many(Graph.named(name), *operands)
    return tuple(into(dst, image._trace.array(node, image.shape)) for dst, node in zip(dsts, nodes))


@cv_operation
def cartToPolar(x: Mat, y: Mat, magnitude: Mat = None, angle: Mat = None, angleInDegrees: bool = False) -> Any:
    """The length and the angle of each point. Angles run from 0 to a full turn.

    Unlike in OpenCV, the angle is a true `atan2`, and not one within 0.3°.
    """
    image = _image(x)
    return _pair(
        "cart_to_degrees" if angleInDegrees else "cart_to_radians", image, alike(y, image), image, magnitude, angle
    )


@cv_operation
def polarToCart(magnitude: Mat, angle: Mat, x: Mat = None, y: Mat = None, angleInDegrees: bool = False) -> Any:
    """The x and the y of each length and angle. With no `magnitude`, every length is 1."""
    image = _image(angle)
    lengths = (
        image._trace.pixel([1] * image._extent()[3], image.dtype) if magnitude is None else alike(magnitude, image)
    )
    return _pair("degrees_to_cart" if angleInDegrees else "radians_to_cart", lengths, image, image, x, y)


@operation
def _transform(src: Any, rows: Any, is_perspective: bool, dst: Any) -> Any:
    if extent_of(src)[3] > MAX_CHANNELS or (is_perspective and src.dtype.kind != "f"):
        raise Error(f"it takes at most 4 channels{' of floats' * is_perspective}, and not {src.shape} of {src.dtype}")
    if extent_of(src)[3] == 1 and is_perspective and len(rows[0]) != 2:
        raise Error(f"points are an array of the shape (N, 1, {len(rows[0]) - 1}), and not {src.shape}")
    return into(dst, _with_channels(src._trace.add(Graph.transform(rows, is_perspective), node_of(src)), src))


@checked
def transform(src: Mat, m: Mat, dst: Mat = None) -> Mat:
    """The matrix `m` times each pixel. One more column than there are channels is added."""
    return _transform(src, np.atleast_2d(matrix_of(m, "m")).tolist(), False, dst)


@checked
def perspectiveTransform(src: Mat, m: Mat, dst: Mat = None) -> Mat:
    """Where the matrix `m` takes each point, whose coordinates are the channels."""
    return _transform(src, np.atleast_2d(matrix_of(m, "m")).tolist(), True, dst)
