"""Linear filters, and integral images."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from .._core import Error, Graph
from .._tracing import Traced
from . import _constants as cv
from ._kernels import Taps, anchor_in, check_orders, derivative_taps
from ._mats import (
    Mat,
    Size,
    border_of,
    check_hint,
    cv_operation,
    depth_by_number,
    each_channel,
    extent_of,
    into,
    pair_of,
    size_of,
)


def _finish(
    src: Any, ddepth: int, border: int, size: Any = (0, 0), anchor: Any = None, scale: float = 1, delta: float = 0
) -> Any:
    extent_of(src)
    place = None if anchor is None else anchor_in(size, anchor)
    return depth_by_number(ddepth, src), border_of(border), place, scale, delta


def filter2D(
    src: Mat,
    ddepth: int,
    kernel: Mat,
    dst: Mat = None,
    anchor: Size = (-1, -1),
    delta: float = 0,
    borderType: int = cv.BORDER_DEFAULT,
) -> Mat:
    """The correlation with `kernel`. A kernel on a device, or one that is a fused function's argument, may change freely."""
    taps = Taps(kernel) if isinstance(kernel, np.ndarray) else kernel
    return _filter2D(src, ddepth, taps, dst, anchor, delta, borderType)


@cv_operation
def _filter2D(src: Mat, ddepth: int, kernel: Any, dst: Mat, anchor: Size, delta: float, border: int) -> Mat:
    if isinstance(kernel, Taps):
        taps = kernel.values()
        finish = _finish(src, ddepth, border, taps.shape[::-1], anchor, delta=delta)
        return into(dst, each_channel(Graph.filter2d(taps.ravel().tolist(), taps.shape[1], finish), src))
    _, rows, columns, channels = extent_of(kernel)
    if channels > 1 or kernel.ndim > 3:
        raise Error(f"a kernel is a row or a table of numbers, and not of the shape {kernel.shape}")
    finish = _finish(src, ddepth, border, (columns, rows), anchor, delta=delta)
    taps = kernel.astype(np.float64 if "f64" in (finish[0], depth_by_number(-1, src)) else np.float32)
    return into(dst, each_channel(Graph.filter2d(None, 0, finish), src, taps._node((1, rows, columns, 1))))


def sepFilter2D(
    src: Mat,
    ddepth: int,
    kernelX: Mat,
    kernelY: Mat,
    dst: Mat = None,
    anchor: Size = (-1, -1),
    delta: float = 0,
    borderType: int = cv.BORDER_DEFAULT,
) -> Mat:
    """The correlation with `kernelX` along the rows and `kernelY` down the columns."""
    kernels = [kernel if isinstance(kernel, Traced) else Taps(kernel) for kernel in (kernelX, kernelY)]
    return _sepFilter2D(src, ddepth, kernels[0], kernels[1], dst, anchor, delta, borderType)


@cv_operation
def _sepFilter2D(
    src: Mat, ddepth: int, across: Any, down: Any, dst: Mat, anchor: Size, delta: float, border: int
) -> Mat:
    row, column = (kernel.values() if isinstance(kernel, Taps) else kernel for kernel in (across, down))
    if any(max(kernel.shape) != kernel.size for kernel in (row, column)):
        raise Error("each kernel must be one row or one column")
    if isinstance(row, Traced) or isinstance(column, Traced):
        return _filter2D(src, ddepth, column.reshape(-1, 1) * row.reshape(1, -1), dst, anchor, delta, border)
    finish = _finish(src, ddepth, border, (row.size, column.size), anchor, delta=delta)
    return into(dst, each_channel(Graph.sep_filter2d(row.ravel().tolist(), column.ravel().tolist(), finish), src))


@cv_operation
def GaussianBlur(
    src: Mat,
    ksize: Size,
    sigmaX: float,
    dst: Mat = None,
    sigmaY: float = 0,
    borderType: int = cv.BORDER_DEFAULT,
    hint: int = 0,
) -> Mat:
    """A Gaussian blur. A size of 0 follows from its sigma, and a sigma of 0 from its size."""
    check_hint(hint)
    width, height = (0, 0) if ksize is None else (max(side, 0) for side in pair_of(ksize, "ksize"))
    sigmas = (max(float(sigmaX), 0), max(float(sigmaY), 0))
    return into(dst, each_channel(Graph.gaussian_blur((width, height), sigmas, _finish(src, -1, borderType)), src))


@cv_operation
def boxFilter(
    src: Mat,
    ddepth: int,
    ksize: Size,
    dst: Mat = None,
    anchor: Size = (-1, -1),
    normalize: bool = True,
    borderType: int = cv.BORDER_DEFAULT,
) -> Mat:
    """The mean of a rectangle around each pixel, or without `normalize` its sum."""
    size = size_of(ksize, "ksize")
    finish = _finish(src, ddepth, borderType, size, anchor, 1 if normalize else size[0] * size[1])
    return into(dst, each_channel(Graph.box_filter(size, finish), src))


@cv_operation
def blur(src: Mat, ksize: Size, dst: Mat = None, anchor: Size = (-1, -1), borderType: int = cv.BORDER_DEFAULT) -> Mat:
    """The mean of a rectangle around each pixel."""
    return boxFilter(src, -1, ksize, dst, anchor, True, borderType)


@cv_operation
def Sobel(
    src: Mat,
    ddepth: int,
    dx: int,
    dy: int,
    dst: Mat = None,
    ksize: int = 3,
    scale: float = 1,
    delta: float = 0,
    borderType: int = cv.BORDER_DEFAULT,
) -> Mat:
    """A smoothed derivative of the orders `dx` and `dy`. A `ksize` of `FILTER_SCHARR` gives `Scharr`."""
    check_orders(dx, dy, ksize)
    finish = _finish(src, ddepth, borderType, scale=scale, delta=delta)
    row, column = (derivative_taps(operator.index(order), operator.index(ksize)).tolist() for order in (dx, dy))
    graph = Graph.sobel(dx, dy, ksize, finish) if ksize > 1 else Graph.sep_filter2d(row, column, finish)
    return into(dst, each_channel(graph, src))


@cv_operation
def Scharr(
    src: Mat,
    ddepth: int,
    dx: int,
    dy: int,
    dst: Mat = None,
    scale: float = 1,
    delta: float = 0,
    borderType: int = cv.BORDER_DEFAULT,
) -> Mat:
    """A first derivative by Scharr's 3x3 kernel, which depends less on an edge's angle than Sobel's."""
    return Sobel(src, ddepth, dx, dy, dst, cv.FILTER_SCHARR, scale, delta, borderType)


@cv_operation
def Laplacian(
    src: Mat,
    ddepth: int,
    dst: Mat = None,
    ksize: int = 1,
    scale: float = 1,
    delta: float = 0,
    borderType: int = cv.BORDER_DEFAULT,
) -> Mat:
    """The sum of Sobel's second derivatives along x and y."""
    if ksize < 1:
        raise Error("ksize must be odd and positive")
    second = derivative_taps(2, operator.index(ksize))
    half = np.outer(derivative_taps(0, operator.index(ksize)) if ksize > 1 else [0, 1, 0], second)
    finish = _finish(src, ddepth, borderType, scale=scale, delta=delta)
    return into(dst, each_channel(Graph.filter2d((half + half.T).ravel().tolist(), second.size, finish), src))


def _integral(src: Any, dst: Any, depth: int, squared: bool) -> Any:
    extent_of(src)
    return into(dst, each_channel(Graph.integral(squared, None if depth <= 0 else depth_by_number(depth, src)), src))


@cv_operation
def integral(src: Mat, sum: Mat = None, sdepth: int = -1) -> Mat:
    """The sum of all that lies above and to the left, after a first row and column of zeros.

    Unlike in OpenCV, sums past their type's range raise, and never wrap around.
    """
    return _integral(src, sum, sdepth, False)


@cv_operation
def integral2(src: Mat, sum: Mat = None, sqsum: Mat = None, sdepth: int = -1, sqdepth: int = -1) -> tuple[Mat, Mat]:
    """The integral image, and that of the squares."""
    return _integral(src, sum, sdepth, False), _integral(src, sqsum, sqdepth, True)
