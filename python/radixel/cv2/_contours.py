"""Contours and their measures. They are worked out on the host, and a device's arrays are downloaded."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .. import _core
from .._core import Error
from . import _constants as cv
from ._mats import Mat, Size, checked, pair_of, written
from ._points import RotatedRect, downloaded, points_of, rect_of, values_of

#: OpenCV adds it, so that the circle still holds every point in single precision.
_RADIUS_MARGIN = np.float32(1e-4)


def _is_mask(array: Any) -> bool:
    return bool(array.dtype.itemsize == 1 and (array.ndim == 2 or array.shape[2:] == (1,)))


@checked
def findContours(
    image: Mat, mode: int, method: int, contours: Any = None, hierarchy: Mat = None, offset: Size = (0, 0)
) -> tuple[tuple[Mat, ...], Mat]:
    """The outlines of what is not zero, and each one's next sibling, previous one, first child and parent.

    Unlike in OpenCV, it takes no int32 labels, `RETR_FLOODFILL` or `CHAIN_APPROX_TC89_*`.
    """
    mask = downloaded(image, "image")
    if not _is_mask(mask):
        raise Error(f"the image must be one channel of bytes, and not {mask.shape} of {mask.dtype}")
    if method not in (cv.CHAIN_APPROX_NONE, cv.CHAIN_APPROX_SIMPLE):
        raise Error(f"the method {method} is not supported: give CHAIN_APPROX_NONE or CHAIN_APPROX_SIMPLE")
    values, ends, links = _core.find_contours(
        mask.ravel().view(np.uint8), max(mask.shape[1], 1), mode, method == cv.CHAIN_APPROX_SIMPLE
    )
    points = values.reshape(-1, 1, 2)
    if any(shift := pair_of(offset, "offset")):
        points += np.array(shift, np.int32)
    found = tuple(points[start:end] for start, end in zip([0, *ends], ends))
    return found, written(hierarchy, links.reshape(1, -1, 4)) if found else None


@checked
def contourArea(contour: Mat, oriented: bool = False) -> float:
    """The area within a polygon. If `oriented`, it is negative where that runs anticlockwise on a screen."""
    area = _core.signed_area(values_of(contour, "contour"))
    return area if oriented else abs(area)


@checked
def arcLength(curve: Mat, closed: bool) -> float:
    """The length of a curve, or a polygon's perimeter."""
    return _core.arc_length(values_of(curve, "curve"), bool(closed))


@checked
def boundingRect(array: Mat) -> tuple[int, ...]:
    """The x, y, width and height around some points, or around what is not zero in a mask."""
    given = downloaded(array, "array")
    if not _is_mask(given):
        return tuple(_core.bounding_rect(values_of(given, "array")))
    columns, rows = (np.flatnonzero(given.any(axis)).tolist() for axis in (0, 1))
    return (columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0]) if rows else (0, 0, 0, 0)


@checked
def approxPolyDP(curve: Mat, epsilon: float, closed: bool, approxCurve: Mat = None) -> Mat:
    """Those of a curve's points that keep it within about `epsilon`."""
    points = points_of(curve, "curve")
    if not 0 <= epsilon < math.inf:
        raise Error(f"epsilon must be finite and not negative, and not {epsilon}")
    kept = _core.simplify(values_of(points, "curve"), epsilon, bool(closed))
    return written(approxCurve, kept.reshape(-1, 1, 2).astype(points.dtype)) if kept.size else None


@checked
def convexHull(points: Mat, hull: Mat = None, clockwise: bool = False, returnPoints: bool = True) -> Mat:
    """The corners of the smallest convex polygon around some points, or their indices.

    Unlike in OpenCV, where points repeat, it may start at another corner, and index another repeat.
    """
    given = points_of(points, "points")
    if not given.size:
        return None
    corners = _core.convex_hull(values_of(given, "points"), bool(clockwise))
    return written(hull, given.reshape(-1, 1, 2)[corners] if returnPoints else corners.astype(np.int32)[:, None])


@checked
def minAreaRect(points: Mat) -> RotatedRect:
    """The centre, the size and the angle of the smallest rectangle around some points.

    Unlike in OpenCV, of several least rectangles, as around an acute triangle, it may give another.
    """
    return rect_of(_core.min_area_rect(values_of(points, "points")))


@checked
def boxPoints(box: Any, points: Mat = None) -> Mat:
    """The four corners of what `minAreaRect` gives."""
    return written(points, np.array(_core.box_points(rect_of(box)), np.float32))


@checked
def minEnclosingCircle(points: Mat) -> tuple[tuple[float, float], float]:
    """The centre and the radius of the smallest circle around some points."""
    values = values_of(points, "points")
    centre, radius = _core.min_enclosing_circle(values)
    x, y = np.array(centre, np.float32).tolist()
    return (x, y), float(np.float32(radius) + _RADIUS_MARGIN) if values.size else 0.0


@checked
def pointPolygonTest(contour: Mat, pt: Any, measureDist: bool) -> float:
    """1 inside a polygon, 0 on it and −1 outside, or with `measureDist` the distance to it, with that sign."""
    values, (x, y) = values_of(contour, "contour"), np.array(pt, np.float32).tolist()
    if not math.isfinite(x + y):
        raise Error(f"pt must be finite, and not {pt}")
    return _core.polygon_test(values, (x, y), bool(measureDist))
