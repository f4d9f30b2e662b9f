"""Edges, connected components and distances."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import Error, Graph
from .._dispatch import operation
from .._libraries import adapter_of
from .._programs import values_on_host
from .._tracing import Node, Traced
from . import _constants as cv
from ._figures import as_number, capacity_for, figures_of
from ._mats import Mat, checked, cv_operation, extent_of, into, mat_of, node_of, written

_LABEL_TYPES = {cv.CV_32S: np.int32, cv.CV_16U: np.uint16}
_EUCLIDEAN_METRICS = {cv.DIST_MASK_PRECISE: "euclidean", cv.DIST_MASK_3: "chamfer3", cv.DIST_MASK_5: "chamfer5"}
_OTHER_METRICS = {cv.DIST_L1: "manhattan", cv.DIST_C: "chessboard"}


def mask_of(image: Any) -> Node:
    """Of bytes of any kind, or of booleans."""
    if extent_of(image)[3] > 1 or image.dtype.itemsize > 1:
        raise Error(f"the mask must be one channel of bytes, and not {image.shape} of {image.dtype}")
    node: Node = (image != 0 if image.dtype.kind == "i" else image)._node(extent_of(image))
    return node


@operation
def _canny(images: tuple[Any, ...], low: float, high: float, dst: Any, aperture: int | None, is_l2: bool) -> Any:
    inputs = [node_of(image) for image in images]
    return into(dst, mat_of(images[0]._trace.add(_core.canny(low, high, aperture, bool(is_l2)), *inputs), images[0]))


@checked
def Canny(*args: Any, **kwargs: Any) -> Mat:
    """Edges, of `(image, threshold1, threshold2[, edges[, apertureSize[, L2gradient]]])` or of `(dx, dy, threshold1, …)`."""

    def of_image(
        image: Mat,
        threshold1: float,
        threshold2: float,
        edges: Mat = None,
        apertureSize: int = 3,
        L2gradient: bool = False,
    ) -> Mat:
        return _canny((image,), threshold1, threshold2, edges, apertureSize, L2gradient)

    def of_gradients(
        dx: Mat, dy: Mat, threshold1: float, threshold2: float, edges: Mat = None, L2gradient: bool = False
    ) -> Mat:
        return _canny((dx, dy), threshold1, threshold2, edges, None, L2gradient)

    has_second = len(args) > 1 and (isinstance(args[1], Traced) or adapter_of(type(args[1]))) and args[1].ndim > 0
    return (of_gradients if has_second or "dy" in kwargs else of_image)(*args, **kwargs)


@operation
def _label(image: Any, connectivity: int, ltype: int, ccltype: int, dst: Any) -> tuple[Any, Any]:
    if ltype not in _LABEL_TYPES or not cv.CCL_DEFAULT <= ccltype <= cv.CCL_SPAGHETTI:
        raise Error(
            f"it takes an ltype of CV_32S or CV_16U and one of the CCL_ algorithms, and not {ltype} and {ccltype}"
        )
    mask, graph = mask_of(image), _core.components(connectivity, ccltype in (cv.CCL_WU, cv.CCL_SAUF))
    labels, last = image._trace.add_many(graph, mask)
    result = mat_of(labels, image)
    return figures_of(last, image) + 1, into(dst, result if ltype == cv.CV_32S else result.astype(np.uint16))


@operation
def _measure(images: tuple[Any, ...], capacity: int) -> Any:
    labels, *values = images
    inputs = [node_of(labels if labels.dtype == np.int32 else labels.astype(np.int32)), *map(node_of, values)]
    table = labels._trace.add(_core.measure_labels(capacity - 1, bool(values)), *inputs)
    return figures_of(table, labels, *table.desc[1:3])


def measured(images: tuple[Any, ...], count: int) -> NDArray[np.int64]:
    """A row for each label below `count`, of one frame of labels and perhaps of its values."""
    [table] = values_on_host(_measure(images, capacity_for(count)))
    return table[:count]


def boxes_and_centroids(table: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """A label with no pixels has a box of zeros, and NaN."""
    area, least, most, sums = table[:, :1], table[:, [1, 4]], table[:, [2, 5]], table[:, [3, 6]]
    return np.hstack([least, most + 1 - least]) * (area > 0), sums / np.where(area > 0, area, np.nan)


def _components(image: Any, connectivity: int, ltype: int, ccltype: int, dst: Any) -> tuple[Any, Any]:
    if ltype == cv.CV_16U and isinstance(image, Traced):
        raise Error("inside a fused function the labels must be CV_32S, since CV_16U could overflow unseen")
    count, labels = _label(image, connectivity, ltype, ccltype, dst)
    count = as_number(count, int)
    if ltype == cv.CV_16U and np.max(count) > 1 << 16:
        raise Error(f"{np.max(count)} labels do not fit CV_16U")
    return count, labels


def _with_stats(count: Any, labels: Any, stats: Any, centroids: Any) -> tuple[int, Mat, Mat, Mat]:
    if np.ndim(count):
        raise Error("each frame has a count of its own, so it takes no batch")
    count = count if isinstance(count, int) else int(*values_on_host(count))
    table = measured((labels,), count)
    boxes, means = boxes_and_centroids(table)
    return count, labels, written(stats, np.hstack([boxes, table[:, :1]]).astype(np.int32)), written(centroids, means)


@checked
def connectedComponents(
    image: Mat, labels: Mat = None, connectivity: int = 8, ltype: int = cv.CV_32S
) -> tuple[int, Mat]:
    """The count of labels, with the background's 0, and each pixel's."""
    return _components(image, connectivity, ltype, cv.CCL_DEFAULT, labels)


@checked
def connectedComponentsWithAlgorithm(
    image: Mat, connectivity: int, ltype: int, ccltype: int, labels: Mat = None
) -> tuple[int, Mat]:
    """`connectedComponents`, with the numbering that the algorithm has in OpenCV."""
    return _components(image, connectivity, ltype, ccltype, labels)


@checked
def connectedComponentsWithStats(
    image: Mat,
    labels: Mat = None,
    stats: Mat = None,
    centroids: Mat = None,
    connectivity: int = 8,
    ltype: int = cv.CV_32S,
) -> tuple[int, Mat, Mat, Mat]:
    """`connectedComponents`, and on the host each label's x, y, width, height and area, and its centroid.

    Unlike in OpenCV, a background with no pixels has a box of zeros.
    """
    return _with_stats(*_components(image, connectivity, ltype, cv.CCL_DEFAULT, labels), stats, centroids)


@checked
def connectedComponentsWithStatsWithAlgorithm(
    image: Mat,
    connectivity: int,
    ltype: int,
    ccltype: int,
    labels: Mat = None,
    stats: Mat = None,
    centroids: Mat = None,
) -> tuple[int, Mat, Mat, Mat]:
    """`connectedComponentsWithStats`, with the numbering that the algorithm has in OpenCV."""
    return _with_stats(*_components(image, connectivity, ltype, ccltype, labels), stats, centroids)


@cv_operation
def distanceTransform(src: Mat, distanceType: int, maskSize: int, dst: Mat = None, dstType: int = cv.CV_32F) -> Mat:
    """Each pixel's distance to the nearest zero. Only `DIST_L1` can give `CV_8U`.

    Unlike in OpenCV, a mask with no zero always gives 65535, and past 4,096 pixels an exact
    distance is still the nearest float, where OpenCV's may be off in its last bit.
    """
    if operator.index(maskSize) not in _EUCLIDEAN_METRICS or distanceType not in (cv.DIST_L2, *_OTHER_METRICS):
        raise Error(
            f"it takes DIST_L1, DIST_L2 or DIST_C and a mask of 0, 3 or 5, and not {distanceType} and {maskSize}"
        )
    if dstType not in (cv.CV_32F, cv.CV_8U):
        raise Error(f"the dstType must be CV_32F or CV_8U, and not {dstType}")
    mask, metric = mask_of(src), _OTHER_METRICS.get(distanceType, _EUCLIDEAN_METRICS[maskSize])
    distances = src._trace.add(_core.distance(metric), mask)
    if (distanceType, dstType) == (cv.DIST_L1, cv.CV_8U):
        distances = src._trace.add(Graph.convert("u8", None), distances)
    return into(dst, mat_of(distances, src))
