"""Saturating arithmetic, and thresholds."""

from __future__ import annotations

import math
import operator
import sys
from typing import Any

import numpy as np

from .. import _core
from .._core import Error, Graph
from .._dispatch import operation
from .._elementwise import astype
from .._images import MAX_CHANNELS
from .._libraries import to_numpy
from .._numbers import Number, derive
from .._tracing import Traced
from . import _constants as cv
from ._figures import as_number, figures_of
from ._mats import Mat, checked, cv_operation, extent_of, into, node_of
from ._operands import arithmetic, pointwise_shape

_THRESHOLD_FLAGS = cv.THRESH_OTSU | cv.THRESH_TRIANGLE | cv.THRESH_DRYRUN


@cv_operation
def add(src1: Mat, src2: Mat, dst: Mat = None, mask: Mat = None, dtype: int = -1) -> Mat:
    """The saturated sum of two arrays, or of an array and a scalar. Outside a `mask`, `dst` keeps its values."""
    return arithmetic("add", src1, src2, dst, mask, dtype=dtype)


@cv_operation
def subtract(src1: Mat, src2: Mat, dst: Mat = None, mask: Mat = None, dtype: int = -1) -> Mat:
    """`src1 - src2`, saturated. Either may be a scalar. Outside a `mask`, `dst` keeps its values."""
    return arithmetic("subtract", src1, src2, dst, mask, dtype=dtype)


@cv_operation
def multiply(src1: Mat, src2: Mat, dst: Mat = None, scale: float = 1, dtype: int = -1) -> Mat:
    """`scale * src1 * src2`, rounded and saturated. Either may be a scalar."""
    return arithmetic("multiply", src1, src2, dst, scale=scale, dtype=dtype)


@cv_operation
def divide(src1: Mat, src2: Mat, dst: Mat = None, scale: float = 1, dtype: int = -1) -> Mat:
    """`scale * src1 / src2`, rounded and saturated. Either may be a scalar. Integers over zero give zero."""
    return arithmetic("divide", src1, src2, dst, scale=scale, dtype=dtype)


@cv_operation
def absdiff(src1: Mat, src2: Mat, dst: Mat = None) -> Mat:
    """`|src1 - src2|`, saturated. Either may be a scalar.

    Unlike in OpenCV, a whole scalar past the depth's range is not clipped first.
    """
    return arithmetic("absdiff", src1, src2, dst)


@operation
def _threshold(src: Any, level: Any, maxval: Any, flags: int, dst: Any) -> tuple[Any, Any]:
    kind, automatic = operator.index(flags) & ~_THRESHOLD_FLAGS, flags & (cv.THRESH_OTSU | cv.THRESH_TRIANGLE)
    image = node_of(src) if extent_of(src)[3] <= MAX_CHANNELS else src._node()
    trace, is_float = src._trace, src.dtype.kind == "f"
    dtype = np.dtype(np.float64 if src.dtype.itemsize + (not is_float) > 4 else np.float32)
    if automatic not in (0, cv.THRESH_OTSU, cv.THRESH_TRIANGLE):
        raise Error("it takes THRESH_OTSU or THRESH_TRIANGLE, and not both")
    if automatic:
        levels = [trace.add(Graph.named("otsu" if automatic == cv.THRESH_OTSU else "triangle"), node_of(src))]
        level = figures_of(levels[0], src)
    elif isinstance(level, Traced):
        levels = [level._node((level.size, 1, 1, 1))]
    else:
        level = derive(lambda level: float(level if is_float else np.floor(level)), level)
        levels = [trace.pixel([level], dtype)._node()] if isinstance(level, Number) else []
    is_scaled_later = isinstance(maxval, Number) and kind in (cv.THRESH_BINARY, cv.THRESH_BINARY_INV)
    maximum = 1.0 if isinstance(maxval, Number) else maxval
    node = trace.add(Graph.threshold(kind, None if levels else level, maximum), image, *levels)
    if is_scaled_later:
        node = trace.add(Graph.arithmetic("multiply", node.desc[4]), node, trace.pixel([maxval], dtype)._node())
    return level, dst if flags & cv.THRESH_DRYRUN else into(dst, trace.array(node, pointwise_shape(src)))


@checked
def threshold(src: Mat, thresh: float, maxval: float, type: int, dst: Mat = None) -> tuple[Any, Mat]:
    """Change each value by whether it is above `thresh`, or Otsu's or the triangle's level. It returns that, and the result.

    Unlike in OpenCV, Otsu's variances are compared exactly, and of two equal ones the first wins.
    """
    level, result = _threshold(src, thresh, maxval, type, dst)
    return level if isinstance(level, float | Number) else as_number(level), result


@cv_operation
def _PSNR(first: Mat, second: Mat) -> Mat:
    """Each channel's sum of squared differences."""
    if (extent_of(first), first.dtype) != (extent_of(second), second.dtype):
        raise Error(
            f"the arrays must be alike, and not {first.shape} of {first.dtype} and {second.shape} of {second.dtype}"
        )
    wide = np.dtype(np.int32 if first.dtype.itemsize == 1 else np.float64 if first._trace.has_f64 else np.float32)
    difference = astype(first, wide) - astype(second.reshape(first.shape), wide)
    sums = first._trace.add(_core.reduce("sum"), (difference * difference)._node())
    return first._trace.array(sums, (sums.desc[0], sums.desc[3]))


@checked
def PSNR(src1: Mat, src2: Mat, R: float = 255.0) -> float:
    """The peak signal-to-noise ratio in decibels, where the peak is `R`."""
    deviation = math.sqrt(to_numpy(_PSNR(src1, src2)).sum() / math.prod(src1.shape))
    return 20 * math.log10(R / (deviation + sys.float_info.epsilon))
