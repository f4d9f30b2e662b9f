"""Sums, extremes, norms and moments."""

from __future__ import annotations

import operator
import sys
from typing import Any

import numpy as np

from .. import _core
from .._core import Error, Graph
from .._dispatch import operation
from .._images import MAX_CHANNELS, depth_of
from .._libraries import adapter_of
from .._tracing import Traced
from . import _constants as cv
from ._figures import as_number, as_scalar, figures_of, masks_of, on_host, real_depth
from ._mats import Mat, checked, cv_operation, depth_by_number, each_channel, extent_of, into, node_of, written
from ._operands import alike, masked, pointwise_shape
from ._points import has_points, values_of

_NORMS = {cv.NORM_INF: "inf", cv.NORM_L1: "l1", cv.NORM_L2: "l2", cv.NORM_L2SQR: "l2_squared"}
_REDUCTIONS = {
    cv.REDUCE_SUM: "sum",
    cv.REDUCE_AVG: "mean",
    cv.REDUCE_MAX: "max",
    cv.REDUCE_MIN: "min",
    cv.REDUCE_SUM2: "sum_of_squares",
}
_MOMENTS = _core.moment_names()


def _as_numbers(src: Any) -> Any:
    extent_of(src)
    return src.astype(np.uint8) if src.dtype.kind == "b" else src


@operation
def _each_channel(statistic: str, src: Any, mask: Any = None) -> list[Traced]:
    image, masks = node_of(_as_numbers(src)), masks_of(mask, src)
    is_exact = statistic == "sum" and src.dtype.kind != "f" and src.dtype.itemsize < 8
    graph = _core.reduce(statistic, None if is_exact else real_depth(src), bool(masks))
    return [figures_of(node, src, image.desc[3]) for node in src._trace.add_many(graph, image, *masks)]


def _plane(src: Any) -> Any:
    if extent_of(src)[3] > 1:
        raise Error(f"it takes one channel, and not the shape {src.shape}")
    return node_of(_as_numbers(src))


@checked
def sumElems(src: Mat) -> Any:
    """The sum of each channel, as four numbers."""
    return as_scalar(*_each_channel("sum", src))


@checked
def mean(src: Mat, mask: Mat = None) -> Any:
    """The mean of each channel, as four numbers. Under an empty `mask` it is 0."""
    return as_scalar(*_each_channel("mean", src, mask))


@checked
def meanStdDev(src: Mat, mean: Mat = None, stddev: Mat = None, mask: Mat = None) -> Any:
    """The mean and the standard deviation, each as a column with a row for each channel."""
    columns = [on_host(figures)[..., None] for figures in _each_channel("mean_std_dev", src, mask)]
    if isinstance(columns[0], Traced):
        return into(mean, columns[0]), into(stddev, columns[1])
    return written(mean, columns[0].astype(np.float64)), written(stddev, columns[1].astype(np.float64))


@operation
def _count(src: Any) -> Traced:
    plane = _plane(src)
    return figures_of(src._trace.add(_core.reduce("count_non_zero"), plane), src)


@checked
def countNonZero(src: Mat) -> Any:
    """How many values of one channel are not zero."""
    return as_number(_count(src), int)


@checked
def hasNonZero(src: Mat) -> Any:
    """Whether any value of one channel is not zero."""
    return countNonZero(src) > 0


@operation
def _extremes(src: Any, mask: Any) -> list[Traced]:
    plane, masks = _plane(src), masks_of(mask, src)
    nodes = src._trace.add_many(_core.reduce("min_max_loc", None, bool(masks)), plane, *masks)
    return [figures_of(node, src, *shape) for node, shape in zip(nodes, [(), (), (2,), (2,)])]


@checked
def minMaxLoc(src: Mat, mask: Mat = None) -> Any:
    """The least and the greatest value of one channel, and the first `(x, y)` of each. NaN does not count."""
    least, most, first, second = map(on_host, _extremes(src, mask))
    if least.ndim or type(least) is Traced:
        return least, most, first, second
    places = tuple(first.tolist()), tuple(second.tolist())
    return (0.0, 0.0, *places) if mask is not None and places[0][0] < 0 else (float(least), float(most), *places)


def _rows_of_values(image: Traced, mask: Any) -> list[Any]:
    """The inputs of a graph that treats all values alike, however many channels they are."""
    _, rows, columns, channels = extent_of(image)
    if channels <= MAX_CHANNELS:
        return [node_of(image), *masks_of(mask, image)]
    masks = [image._trace.array(node, node.desc[:4]) for node in masks_of(mask, image)]
    spread = [own._broadcast_to((*own.shape[:3], channels)) for own in masks]
    return [
        own._node((own.size // (rows * columns * channels), rows, columns * channels, 1)) for own in (image, *spread)
    ]


def _set_bits(image: Traced, kind: int) -> Traced:
    """Of each byte, or for `NORM_HAMMING2` its pairs of bits that are not zero."""
    if image.dtype != np.uint8:
        raise Error(f"a Hamming norm takes uint8, and not {image.dtype}")
    values = np.arange(256, dtype=np.uint8)
    table = image._trace.lift(np.bitwise_count(values if kind == cv.NORM_HAMMING else (values | values >> 1) & 0x55))
    return image._trace.array(
        image._trace.add(Graph.named("lut"), image._node(), table._node((1, 1, 256, 1))), image.shape
    )


@operation
def _norm(first: Any, second: Any, flags: int, mask: Any) -> Traced:
    image, kind = _as_numbers(first), operator.index(flags) & ~cv.NORM_RELATIVE
    trace, is_hamming = image._trace, kind in (cv.NORM_HAMMING, cv.NORM_HAMMING2)
    if not (is_hamming or kind in _NORMS):
        raise Error(f"there is no norm {flags}")
    if second is not None:
        # The difference of two signed integers needs another bit.
        wider = {"i8": "i16", "i16": "i32", "i32": "f64", "i64": "f64", "f16": "f32"}.get(depth_of(image.dtype))
        graph = (
            Graph.named("bitwise_xor") if is_hamming else Graph.arithmetic("absdiff", wider or depth_of(image.dtype))
        )
        other = alike(_as_numbers(second), image)
        image = trace.array(trace.add(graph, image._node(), other._node(image._extent())), image.shape)
    graph = _core.reduce(_NORMS.get(kind, "l1"), real_depth(image), mask is not None)
    size = figures_of(trace.add(graph, *_rows_of_values(_set_bits(image, kind) if is_hamming else image, mask)), image)
    if second is not None and flags & cv.NORM_RELATIVE:
        size = size / (_norm(second, None, kind, mask) + sys.float_info.epsilon)
    return size


@checked
def norm(src1: Mat, *args: Any, **kwargs: Any) -> Any:
    """`norm(src1[, normType[, mask]])`, or that of a difference: `norm(src1, src2[, normType[, mask]])`.

    Unlike in OpenCV, under a mask, a Hamming norm counts all bits of the chosen pixels, and not only those that the
    mask has too.
    """

    def arguments(src2: Mat = None, normType: int = cv.NORM_L2, mask: Mat = None) -> tuple[Mat, int, Mat]:
        return src2, normType, mask

    has_second = not args or isinstance(args[0], Traced) or adapter_of(type(args[0]))
    if not has_second:
        args = (None, *args)
    return as_number(_norm(src1, *arguments(*args, **kwargs)))


@cv_operation
def reduce(src: Mat, dim: int, rtype: int, dst: Mat = None, dtype: int = -1) -> Mat:
    """One row for `dim` 0, or one column for 1: of sums, means, extremes or sums of squares."""
    extent_of(src)
    if dim not in (0, 1) or rtype not in _REDUCTIONS:
        raise Error(f"it takes a dim of 0 or 1 and a REDUCE_ from SUM to SUM2, and not {dim} and {rtype}")
    depth = depth_by_number(dtype, src)
    if rtype in (cv.REDUCE_SUM, cv.REDUCE_SUM2) and depth in ("u8", "i8", "u16", "i16"):
        raise Error(f"sums would saturate as {depth}: give a dtype such as CV_32S or CV_64F")
    return into(dst, each_channel(_core.reduce(_REDUCTIONS[rtype], depth, axis=operator.index(dim)), src))


@cv_operation
def normalize(
    src: Mat,
    dst: Mat,
    alpha: float = 1,
    beta: float = 0,
    norm_type: int = cv.NORM_L2,
    dtype: int = -1,
    mask: Mat = None,
) -> Mat:
    """Scale to the norm `alpha`, or with `NORM_MINMAX` to the range of `alpha` and `beta`. `dst` may be None."""
    extent_of(src)
    if norm_type not in (cv.NORM_INF, cv.NORM_L1, cv.NORM_L2, cv.NORM_MINMAX):
        raise Error(f"it takes NORM_INF, NORM_L1, NORM_L2 or NORM_MINMAX, and not {norm_type}")
    # Tutorials pass 0 for no array.
    dst = dst if isinstance(dst, Traced) else None
    ends = (min(alpha, beta), max(alpha, beta)) if norm_type == cv.NORM_MINMAX else (0, alpha)
    graph = _core.normalize(_NORMS.get(norm_type), ends, depth_by_number(dtype, src), mask is not None)
    return masked(dst, src._trace.array(src._trace.add(graph, *_rows_of_values(src, mask)), pointwise_shape(src)), mask)


@operation
def _moments(image: Any, is_binary: bool) -> Traced:
    plane = _plane(image)
    return figures_of(image._trace.add(_core.moments(is_binary), plane), image, len(_MOMENTS))


@checked
def moments(array: Mat, binaryImage: bool = False) -> dict[str, Any]:
    """The spatial, central and normalised moments of one channel or of a contour, up to the third order."""
    # As in OpenCV, two columns of 32 bits are points, and not an image.
    if has_points(np.shape(array)) and (np.ndim(array) == 3 or str(array.dtype).endswith(("int32", "float32"))):
        return dict(zip(_MOMENTS, _core.polygon_moments(values_of(array, "array"))))
    figures = on_host(_moments(array, bool(binaryImage)))
    if figures.ndim == 1 and type(figures) is not Traced:
        return dict(zip(_MOMENTS, figures.tolist()))
    return {name: figures[..., index] for index, name in enumerate(_MOMENTS)}
