"""Morphology, and the other filters that are not linear."""

from __future__ import annotations

import operator
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import Error
from .._dispatch import operation
from . import _constants as cv
from ._kernels import Taps, anchor_in
from ._mats import (
    Mat,
    Size,
    border_of,
    border_values,
    checked,
    cv_operation,
    each_channel,
    extent_of,
    into,
    mat_of,
    node_of,
    size_of,
)

_SQUARE = Taps(np.ones((3, 3), np.uint8))
#: OpenCV's `morphologyDefaultBorderValue`.
_NO_BORDER = (sys.float_info.max,) * 4


@checked
def getStructuringElement(shape: int, ksize: Size, anchor: Size = (-1, -1)) -> NDArray[np.uint8]:
    """A rectangle, cross, ellipse or diamond of ones. Only a cross depends on the `anchor`."""
    width, height = size_of(ksize, "ksize")
    x, y = anchor_in((width, height), anchor)
    if shape in (cv.MORPH_ELLIPSE, cv.MORPH_DIAMOND):
        mask = _core.structuring_element("ellipse" if shape == cv.MORPH_ELLIPSE else "diamond", width, height)
        return np.frombuffer(mask, np.uint8).reshape(height, width).copy()
    if shape not in (cv.MORPH_RECT, cv.MORPH_CROSS):
        raise Error(f"there is no shape {shape}")
    element = np.full((height, width), shape == cv.MORPH_RECT, np.uint8)
    element[y] = element[:, x] = 1
    return element


def _element(kernel: Any) -> Taps:
    """OpenCV reads a tuple as a column, so `(5, 5)` is two pixels and not a size."""
    if isinstance(kernel, tuple | list):
        kernel = np.array(kernel, ndmin=2).T if np.ndim(kernel) == 1 else np.array(kernel)
    return _SQUARE if kernel is None or 0 in np.shape(kernel) else Taps(kernel)


@operation
def _morphology(
    src: Mat, kind: int, element: Taps, dst: Mat, anchor: Size, iterations: int, border: int, value: Any
) -> Mat:
    if not cv.MORPH_ERODE <= kind <= cv.MORPH_HITMISS:
        raise Error(f"there is no operation {kind}")
    taps = element.values()
    pattern = np.where(abs(taps) == 1, taps, 0) if kind == cv.MORPH_HITMISS else taps != 0
    values = None if value is None or value == _NO_BORDER else border_values(value, src)
    graph = _core.morphology(
        kind,
        (pattern.astype(np.int8).tobytes(), taps.shape[1]),
        anchor_in(taps.shape[::-1], anchor),
        1 if iterations < 0 else iterations,
        (border_of(border), values),
    )
    return into(dst, each_channel(graph, src))


@checked
def erode(
    src: Mat,
    kernel: Mat,
    dst: Mat = None,
    anchor: Size = (-1, -1),
    iterations: int = 1,
    borderType: int = cv.BORDER_CONSTANT,
    borderValue: Any = None,
) -> Mat:
    """The least value under `kernel`, which for None is a 3x3 square.

    Unlike in OpenCV, an element of zeros raises. A `borderValue` of fewer numbers than channels is filled up with
    zeros, as any other scalar is. So it is in all morphology.
    """
    return _morphology(src, cv.MORPH_ERODE, _element(kernel), dst, anchor, iterations, borderType, borderValue)


@checked
def dilate(
    src: Mat,
    kernel: Mat,
    dst: Mat = None,
    anchor: Size = (-1, -1),
    iterations: int = 1,
    borderType: int = cv.BORDER_CONSTANT,
    borderValue: Any = None,
) -> Mat:
    """The greatest value under `kernel`, which for None is a 3x3 square."""
    return _morphology(src, cv.MORPH_DILATE, _element(kernel), dst, anchor, iterations, borderType, borderValue)


@checked
def morphologyEx(
    src: Mat,
    op: int,
    kernel: Mat,
    dst: Mat = None,
    anchor: Size = (-1, -1),
    iterations: int = 1,
    borderType: int = cv.BORDER_CONSTANT,
    borderValue: Any = None,
) -> Mat:
    """An opening, a closing, a gradient, a top hat, a black hat, or a hit or miss."""
    return _morphology(src, op, _element(kernel), dst, anchor, iterations, borderType, borderValue)


@cv_operation
def medianBlur(src: Mat, ksize: int, dst: Mat = None) -> Mat:
    """The median of a square around each pixel, at any depth and any odd size."""
    return into(dst, each_channel(_core.median(max(operator.index(ksize), 0)), src))


@cv_operation
def bilateralFilter(
    src: Mat, d: int, sigmaColor: float, sigmaSpace: float, dst: Mat = None, borderType: int = cv.BORDER_DEFAULT
) -> Mat:
    """A blur that keeps edges. A diameter `d` of 0 follows from `sigmaSpace`."""
    graph = _core.bilateral(operator.index(d) if d > 0 else None, sigmaColor, sigmaSpace, border_of(borderType))
    image = node_of(src)
    return into(dst, mat_of(src._trace.add(graph, image), src))


@cv_operation
def adaptiveThreshold(
    src: Mat, maxValue: float, adaptiveMethod: int, thresholdType: int, blockSize: int, C: float, dst: Mat = None
) -> Mat:
    """`maxValue` where a value is above the mean around it less `C`, or with `THRESH_BINARY_INV` where it is not."""
    extent_of(src)
    if adaptiveMethod not in (cv.ADAPTIVE_THRESH_MEAN_C, cv.ADAPTIVE_THRESH_GAUSSIAN_C):
        raise Error(f"there is no method {adaptiveMethod}")
    if thresholdType not in (cv.THRESH_BINARY, cv.THRESH_BINARY_INV):
        raise Error("the type must be THRESH_BINARY or THRESH_BINARY_INV")
    maximum, size = round(min(max(float(maxValue), 0), 255)), max(operator.index(blockSize), 0)
    return into(
        dst, each_channel(_core.adaptive_threshold(bool(adaptiveMethod), bool(thresholdType), size, C, maximum), src)
    )
