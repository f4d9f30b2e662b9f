"""Comparisons, masks and bits."""

from __future__ import annotations

import builtins
from functools import partial
from typing import Any

import numpy as np

from .._core import Error, Graph
from .._dispatch import operation
from .._elementwise import level_among_integers, pair_up
from .._images import MAX_CHANNELS, DType, depth_of
from .._numbers import derive
from .._tracing import Traced
from . import _constants as cv
from ._mats import Mat, checked, cv_operation, extent_of, into, node_of, scalar_of
from ._operands import alike, arithmetic, is_scalar_beside, masked, ordered, pointwise_shape

#: Each one's rule, and whether its operands change places.
_COMPARISONS = {
    cv.CMP_EQ: ("equal", False),
    cv.CMP_NE: ("not_equal", False),
    cv.CMP_GT: ("greater", False),
    cv.CMP_GE: ("greater_or_equal", False),
    cv.CMP_LT: ("greater", True),
    cv.CMP_LE: ("greater_or_equal", True),
}


def _as_scalar(operand: Any) -> Any:
    """Unlike `add`, these functions take a bare number for the first channel alone."""
    return operand if isinstance(operand, Traced | tuple | list) else (operand,)


def _saturated(dtype: DType, value: Any) -> Any:
    if dtype.kind == "f":
        return value
    whole = value if isinstance(value, int | np.integer) else round(np.nan_to_num(float(value)))
    return builtins.min(builtins.max(int(whole), np.iinfo(dtype).min), np.iinfo(dtype).max)


def _operand_like(value: Any, image: Traced) -> Traced:
    if not is_scalar_beside(value, image):
        return alike(value, image)
    values = scalar_of(value, extent_of(image)[3])
    return image._trace.pixel([derive(partial(_saturated, image.dtype), own) for own in values], image.dtype)


@cv_operation
def compare(src1: Mat, src2: Mat, cmpop: int, dst: Mat = None) -> Mat:
    """255 where one of the `CMP_` comparisons holds, and otherwise 0. Either operand may be a scalar."""
    if cmpop not in _COMPARISONS:
        raise Error(f"there is no comparison {cmpop}")
    rule, is_reversed = _COMPARISONS[cmpop]
    operands = [_as_scalar(src1), _as_scalar(src2)]
    for index, (own, other) in enumerate([operands, operands[::-1]]):
        if (
            not isinstance(own, Traced)
            and isinstance(other, Traced)
            and other.dtype.kind in "iu"
            and other.dtype.itemsize <= 2
        ):
            operands[index] = [derive(level_among_integers, level) for level in own]
    first, second = operands[:: -1 if is_reversed else 1]
    return arithmetic(rule, first, second, dst, scale=255, dtype=cv.CV_8U)


@cv_operation
def min(src1: Mat, src2: Mat, dst: Mat = None) -> Mat:
    """The lesser of two arrays, or of an array and a scalar."""
    return arithmetic("min", _as_scalar(src1), _as_scalar(src2), dst)


@cv_operation
def max(src1: Mat, src2: Mat, dst: Mat = None) -> Mat:
    """The greater of two arrays, or of an array and a scalar."""
    return arithmetic("max", _as_scalar(src1), _as_scalar(src2), dst)


def _bitwise(name: str, src1: Any, src2: Any, dst: Any, mask: Any) -> Any:
    image, other, _ = ordered(src1, src2)
    node = image._trace.add(Graph.named(name), *pair_up(image, _operand_like(other, image)))
    return masked(dst, image._trace.array(node, image.shape), mask)


@cv_operation
def bitwise_and(src1: Mat, src2: Mat, dst: Mat = None, mask: Mat = None) -> Mat:
    """The bits that both have. Outside a `mask`, `dst` keeps its values."""
    return _bitwise("bitwise_and", src1, src2, dst, mask)


@cv_operation
def bitwise_or(src1: Mat, src2: Mat, dst: Mat = None, mask: Mat = None) -> Mat:
    """The bits that either has. Outside a `mask`, `dst` keeps its values."""
    return _bitwise("bitwise_or", src1, src2, dst, mask)


@cv_operation
def bitwise_xor(src1: Mat, src2: Mat, dst: Mat = None, mask: Mat = None) -> Mat:
    """The bits in which they differ. Outside a `mask`, `dst` keeps its values."""
    return _bitwise("bitwise_xor", src1, src2, dst, mask)


@cv_operation
def bitwise_not(src: Mat, dst: Mat = None, mask: Mat = None) -> Mat:
    """The bits that it lacks. Outside a `mask`, `dst` keeps its values."""
    image = ordered(src, 0)[0]
    return masked(
        dst, image._trace.array(image._trace.add(Graph.named("bitwise_not"), image._node()), image.shape), mask
    )


@cv_operation
def copyTo(src: Mat, mask: Mat, dst: Mat = None) -> Mat:
    """`src` where `mask` is not zero. Elsewhere `dst` keeps its values."""
    extent_of(src)
    return masked(dst, src.reshape(pointwise_shape(src)).copy(), mask)


def _bound(dtype: DType, is_upper: bool, lower: Any, upper: Any) -> Any:
    """Saturating would bring a range that lies beyond the type onto its last value."""
    is_met = dtype.kind == "f" or (np.rint(lower) <= np.iinfo(dtype).max and np.rint(upper) >= np.iinfo(dtype).min)
    return _saturated(dtype, upper if is_upper else lower) if is_met else int(not is_upper)


@operation
def _in_range(src: Any, lower: Any, upper: Any, dst: Any) -> Any:
    image, channels = node_of(src), extent_of(src)[3]
    if channels > MAX_CHANNELS:
        raise Error(f"it takes at most 4 channels, and not {channels}")
    if all(isinstance(own, Traced) and own.size == channels != src.size for own in (lower, upper)):
        # A wider type holds bounds that lie beyond the image's.
        wide = Graph.convert(
            depth_of(src.dtype) if src.dtype.kind == "f" else "i64" if src.dtype.itemsize > 2 else "i32", None
        )
        nodes = [image, lower._node((1, 1, 1, channels)), upper._node((1, 1, 1, channels))]
        image, *bounds = (src._trace.add(wide, node) for node in nodes)
    elif is_scalar_beside(lower, src) and is_scalar_beside(upper, src):
        pairs = list(zip(scalar_of(lower, channels), scalar_of(upper, channels)))
        sides = [[derive(partial(_bound, src.dtype, is_upper), *pair) for pair in pairs] for is_upper in (False, True)]
        bounds = [src._trace.pixel(side, src.dtype)._node((1, 1, 1, channels)) for side in sides]
    else:
        bounds = [node_of(alike(bound, src)) for bound in (lower, upper)]
    mask = src._trace.add(Graph.named("in_range"), image, *bounds)
    return into(dst, src._trace.array(mask, (*src.shape[:3], 1) if src.ndim == 4 else src.shape[:2]))


@checked
def inRange(src: Mat, lowerb: Mat, upperb: Mat, dst: Mat = None) -> Mat:
    """255 where every channel lies within its bounds or on one, and otherwise 0. They are scalars, or like `src`."""
    # Bounds are most often given as short arrays.
    lower, upper = (
        bound.reshape(-1).tolist()
        if isinstance(bound, np.ndarray) and bound.size <= MAX_CHANNELS and bound.shape != getattr(src, "shape", None)
        else bound
        for bound in (lowerb, upperb)
    )
    return _in_range(src, lower, upper, dst)
