"""Template matching, corners, and lists of pixels."""

from __future__ import annotations

import math
import operator
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import Error
from .._dispatch import operation
from .._programs import values_on_host
from . import _constants as cv
from ._figures import capacity_for, masks_of
from ._mats import Mat, border_of, checked, cv_operation, extent_of, into, mat_of, node_of, written


@cv_operation
def matchTemplate(image: Mat, templ: Mat, method: int, result: Mat = None, mask: Mat = None) -> Mat:
    """A score for each place of `templ` within `image`, by one of the `TM_` methods.

    Unlike in OpenCV, under a mask, a flat window or template scores as it does with none, and is never NaN or a false
    peak. NaN or infinity spoils only the windows that hold it.
    """
    # OpenCV exchanges the two if the image fits within the template.
    if mask is None and all(own <= other for own, other in zip(extent_of(image)[:3], extent_of(templ))):
        image, templ = (image, templ) if extent_of(image) == extent_of(templ) else (templ, image)
    masks = [] if mask is None else [mask._node(extent_of(mask))]
    graph = _core.match_template(method, mask is not None)
    return into(result, mat_of(image._trace.add(graph, node_of(image), node_of(templ), *masks), image))


def _response(src: Any, block: int, aperture: int, harris: float | None, border: int) -> Any:
    graph = _core.corner_response(max(operator.index(block), 0), aperture, harris, border_of(border))
    return mat_of(src._trace.add(graph, node_of(src)), src)


@cv_operation
def cornerHarris(
    src: Mat, blockSize: int, ksize: int, k: float, dst: Mat = None, borderType: int = cv.BORDER_DEFAULT
) -> Mat:
    """Harris's response to corners. A `ksize` of -1 takes Scharr's filters."""
    return into(dst, _response(src, blockSize, ksize, k, borderType))


@cv_operation
def cornerMinEigenVal(
    src: Mat, blockSize: int, dst: Mat = None, ksize: int = 3, borderType: int = cv.BORDER_DEFAULT
) -> Mat:
    """The lesser eigenvalue of each block's gradients."""
    return into(dst, _response(src, blockSize, ksize, None, borderType))


@operation
def _listed(image: Any, capacity: int) -> tuple[Any, ...]:
    if extent_of(image)[0] > 1:
        raise Error("each frame has a count of its own, so it takes no batch")
    nodes = image._trace.add_many(_core.non_zero(capacity), image._node(extent_of(image)))
    return tuple(map(image._trace.array, nodes, [(capacity, 2), (capacity,), ()]))


def _non_zero(image: Any) -> tuple[NDArray[np.int32], NDArray[Any]]:
    """The points and their values."""
    points, values, count = values_on_host(*_listed(image, capacity_for(0)))
    if count > len(points):
        points, values = values_on_host(*_listed(image, capacity_for(int(count)))[:2])
    return points[:count], values[:count]


@checked
def findNonZero(src: Mat, idx: Mat = None) -> Mat:
    """On the host, the x and y of each pixel that is not zero. With none, it is None."""
    points, _ = _non_zero(src)
    return written(idx, points) if len(points) else None


@operation
def _peaks(image: Any, share: float, mask: Any, block: int, aperture: int, harris: float | None) -> Any:
    response = _response(image, block, aperture, harris, cv.BORDER_DEFAULT)
    graph = _core.peaks(share, mask is not None)
    return mat_of(image._trace.add(graph, node_of(response), *masks_of(mask, image)), image)


@checked
def goodFeaturesToTrackWithQuality(
    image: Mat,
    maxCorners: int,
    qualityLevel: float,
    minDistance: float,
    mask: Mat,
    corners: Mat = None,
    cornersQuality: Mat = None,
    blockSize: int = 3,
    gradientSize: int = 3,
    useHarrisDetector: bool = False,
    k: float = 0.04,
) -> tuple[Mat, Mat]:
    """`goodFeaturesToTrack`, and each corner's response.

    Unlike in OpenCV, corners that are equally strong but for rounding may come in another order.
    """
    if not (qualityLevel > 0 and 0 <= minDistance < math.inf and operator.index(maxCorners) >= 0):
        raise Error("qualityLevel must be above 0, and minDistance and maxCorners at least 0")
    peaks = _peaks(image, qualityLevel, mask, blockSize, gradientSize, k if useHarrisDetector else None)
    points, values = _non_zero(peaks)
    found = _core.strongest(points.reshape(-1), values, maxCorners or sys.maxsize, minDistance).reshape(-1, 3)
    if not found.size:
        return None, None
    return written(corners, found[:, None, :2].copy()), written(cornersQuality, found[:, 2:].copy())


@checked
def goodFeaturesToTrack(
    image: Mat,
    maxCorners: int,
    qualityLevel: float,
    minDistance: float,
    corners: Mat = None,
    mask: Mat = None,
    blockSize: int = 3,
    useHarrisDetector: bool = False,
    k: float = 0.04,
    *,
    gradientSize: int = 3,
) -> Mat:
    """On the host, the strongest corners that lie `minDistance` apart. With none, it is None.

    Unlike in OpenCV, corners that are equally strong but for rounding may come in another order.
    """
    options = (blockSize, gradientSize, useHarrisDetector, k)
    return goodFeaturesToTrackWithQuality(image, maxCorners, qualityLevel, minDistance, mask, corners, None, *options)[
        0
    ]
