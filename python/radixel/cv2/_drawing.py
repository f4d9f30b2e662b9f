"""Lines, shapes and text. They are drawn by the host, in place."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from .. import _core
from .._core import Error
from .._dispatch import operation
from .._images import DType
from .._libraries import adapter_of
from .._tracing import Traced
from . import _constants as cv
from ._mats import Mat, Size, checked, pair_of, scalar_of, size_of
from ._points import downloaded, points_of, rect_of

_MAX_THICKNESS = 32767
_INT32 = np.iinfo(np.int32)
#: Each font's size in pixels at a scale of 1, in the order of OpenCV's numbers.
_FONT_SIZES = [27, 15.15, 27, 27, 27, 21.7, 25, 25]


@lru_cache(256)
def _ink(values: tuple[float, ...], dtype: DType) -> bytes:
    if dtype.kind == "f":
        return np.array(values, dtype).tobytes()
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return np.array([round(min(max(value, least), most)) for value in values], dtype).tobytes()


@operation
def _assign(target: Any, values: Any) -> Any:
    target[...] = values
    return target


def _draw(image: Any, color: Any, style: tuple[int, int, int], shape: Callable[..., None], *arguments: Any) -> Mat:
    """`style` is a thickness, which is negative to fill, a line type and a shift."""
    if isinstance(image, Traced) or (not isinstance(image, np.ndarray) and adapter_of(type(image))):
        _assign(image, _draw(downloaded(image, "img").copy(), color, style, shape, *arguments))
        return image
    if not isinstance(image, np.ndarray) or not image.flags.writeable:
        kind = "a read-only one" if isinstance(image, np.ndarray) else type(image).__name__
        raise Error(f"it draws on an array in place, and not on {kind}")
    if image.ndim not in (2, 3) or not image.size or image.dtype.kind not in "biuf":
        raise Error(f"an image is (H, W) or (H, W, C), and not {image.shape} of {image.dtype}")
    thickness, line_type, shift = map(operator.index, style)
    if thickness > _MAX_THICKNESS or not 0 <= shift <= 16:
        raise Error(
            f"a thickness is at most {_MAX_THICKNESS} and a shift from 0 to 16, and not {thickness} and {shift}"
        )
    # OpenCV takes 1 for four neighbours, and any number that is no line type for eight.
    is_soft = line_type == cv.LINE_AA and image.dtype == np.uint8
    line_type = cv.LINE_AA if is_soft else cv.LINE_4 if line_type in (1, cv.LINE_4) else cv.LINE_8
    height, width, channels = (*image.shape, 1)[:3]
    values = scalar_of(color.tolist() if isinstance(color, np.ndarray) else color, channels)
    ink = _ink(tuple(map(float, values)), image.dtype)

    canvas, stride = image, width * len(ink)
    if image.flags.c_contiguous:
        span = image.reshape(-1)
    elif image[0].flags.c_contiguous and image.strides[0] >= stride and image.strides[0] % image.itemsize == 0:
        span = as_strided(image, (((height - 1) * image.strides[0] + stride) // image.itemsize,), (image.itemsize,))
        stride = image.strides[0]
    else:
        canvas = image.copy()
        span = canvas.reshape(-1)
    pen = (None if thickness < 0 else thickness, line_type, shift)
    shape((span.view(np.uint8), (width, height), stride, ink, *pen), *arguments)
    if canvas is not image:
        image[...] = canvas
    return image


def _polygon(array: Any, offset: tuple[int, int] = (0, 0)) -> NDArray[np.int32]:
    points = points_of(array, "a polygon").reshape(-1, 2)
    if points.size and points.dtype.kind == "f":
        raise Error(f"a polygon's points must be integers, and not {points.dtype}")
    if points.size and (points.dtype != np.int32 or any(offset)):
        points = points + np.array(offset, np.float64)
        if points.min() < _INT32.min or points.max() > _INT32.max:
            raise Error("a polygon's points must fit 32 bits")
    return np.ascontiguousarray(points, np.int32).reshape(-1)


def _polygons(arrays: Iterable[Any], offset: tuple[int, int] = (0, 0)) -> tuple[NDArray[np.int32], list[int]]:
    """All their points, and how many values each has."""
    # Contours come by the thousand, and their form needs no closer look.
    given = (
        own if type(own) is np.ndarray and own.shape[1:] == (1, 2) else points_of(own, "a polygon") for own in arrays
    )
    each = [points for points in given if points.size]
    joined = np.concatenate(each, axis=None) if each else np.empty(0, np.int32)
    return _polygon(joined.reshape(-1, 2), offset), [points.size for points in each]


def _overloaded(forms: tuple[Callable[..., Mat], Callable[..., Mat]], name: str, args: Any, kwargs: Any) -> Mat:
    """It calls the second form if that one's first argument is given: by `name`, or as anything but a pair."""
    return forms[name in kwargs or (bool(args) and len(args[0]) != 2)](*args, **kwargs)


@checked
def line(
    img: Mat, pt1: Size, pt2: Size, color: Any, thickness: int = 1, lineType: int = cv.LINE_8, shift: int = 0
) -> Mat:
    """Draw a line. A thick one has round ends.

    Unlike in OpenCV, `LINE_AA` gives soft edges of about the same weight, with other levels, and a reversed or strided
    view can be drawn on. So it is in all drawing.
    """
    if thickness < 1:
        raise Error(f"a line's thickness must be above 0, and not {thickness}")
    return _draw(img, color, (thickness, lineType, shift), _core.draw_line, pair_of(pt1, "pt1"), pair_of(pt2, "pt2"))


@checked
def rectangle(img: Mat, *args: Any, **kwargs: Any) -> Mat:
    """Draw `(img, pt1, pt2, color[, thickness[, lineType[, shift]]])`, or with a `rec` of x, y, w, h for the corners.

    Unlike in OpenCV, a `rec` that leaves the image is not cut first, so no outline shows along the image's edge.
    """

    def by_corners(
        pt1: Size, pt2: Size, color: Any, thickness: int = 1, lineType: int = cv.LINE_8, shift: int = 0
    ) -> Mat:
        corners = pair_of(pt1, "pt1"), pair_of(pt2, "pt2")
        return _draw(img, color, (thickness, lineType, shift), _core.draw_rectangle, *corners)

    def by_size(rec: Any, color: Any, thickness: int = 1, lineType: int = cv.LINE_8, shift: int = 0) -> Mat:
        x, y, width, height = map(operator.index, rec)
        opposite = (x + width - (1 << shift), y + height - (1 << shift))
        return by_corners((x, y), opposite, color, thickness, lineType, shift) if min(width, height) > 0 else img

    return _overloaded((by_corners, by_size), "rec", args, kwargs)


@checked
def circle(
    img: Mat, center: Size, radius: int, color: Any, thickness: int = 1, lineType: int = cv.LINE_8, shift: int = 0
) -> Mat:
    """Draw a circle. A negative `thickness` fills it."""
    if operator.index(radius) < 0:
        raise Error(f"a radius cannot be {radius}")
    return _draw(img, color, (thickness, lineType, shift), _core.draw_circle, pair_of(center, "center"), radius)


@checked
def ellipse(img: Mat, *args: Any, **kwargs: Any) -> Mat:
    """Draw `(img, center, axes, angle, startAngle, endAngle, color[, thickness[, lineType[, shift]]])`, or what fits a `box`."""

    def by_axes(
        center: Size,
        axes: Size,
        angle: float,
        startAngle: float,
        endAngle: float,
        color: Any,
        thickness: int = 1,
        lineType: int = cv.LINE_8,
        shift: int = 0,
    ) -> Mat:
        shape = pair_of(center, "center"), size_of(axes, "axes"), round(angle), (round(startAngle), round(endAngle))
        return _draw(img, color, (thickness, lineType, shift), _core.draw_ellipse, *shape)

    def in_box(box: Any, color: Any, thickness: int = 1, lineType: int = cv.LINE_8) -> Mat:
        return _draw(img, color, (thickness, lineType, 0), _core.draw_ellipse_in, rect_of(box))

    return _overloaded((by_axes, in_box), "box", args, kwargs)


@checked
def polylines(
    img: Mat, pts: Any, isClosed: bool, color: Any, thickness: int = 1, lineType: int = cv.LINE_8, shift: int = 0
) -> Mat:
    """Draw a list of curves, or of polygons' outlines."""
    if thickness < 0:
        raise Error(f"its thickness cannot be {thickness}: fillPoly fills")
    return _draw(img, color, (thickness, lineType, shift), _core.draw_polygons, _polygons(pts), bool(isClosed))


@checked
def fillPoly(img: Mat, pts: Any, color: Any, lineType: int = cv.LINE_8, shift: int = 0, offset: Size = (0, 0)) -> Mat:
    """Fill a list of polygons. Where two overlap is left out."""
    polygons = _polygons(pts, pair_of(offset, "offset"))
    return _draw(img, color, (cv.FILLED, lineType, shift), _core.draw_polygons, polygons, True)


@checked
def fillConvexPoly(img: Mat, points: Mat, color: Any, lineType: int = cv.LINE_8, shift: int = 0) -> Mat:
    """Fill a polygon that no row crosses more than twice."""
    return _draw(img, color, (cv.FILLED, lineType, shift), _core.draw_convex, _polygon(points))


def _with_descendants(hierarchy: Any, count: int, index: int, max_level: int) -> list[int]:
    """Of one contour, or for a negative `index` of all that have no parent."""
    links = downloaded(hierarchy, "hierarchy")
    if links.size != 4 * count:
        raise Error(f"the hierarchy must have 4 values for each of the {count} contours, and not {links.shape}")
    children: dict[int, list[int]] = {}
    for own, parent in enumerate(links.reshape(-1, 4)[:, 3].tolist()):
        children.setdefault(parent, []).append(own)
    level = children.pop(-1, []) if index < 0 else [index]
    chosen = set(level)
    while level and max_level > 0:
        level, max_level = [child for own in level for child in children.pop(own, [])], max_level - 1
        chosen.update(level)
    return sorted(chosen)


@checked
def drawContours(
    image: Mat,
    contours: Any,
    contourIdx: int,
    color: Any,
    thickness: int = 1,
    lineType: int = cv.LINE_8,
    hierarchy: Mat = None,
    maxLevel: int = _INT32.max,
    offset: Size = (0, 0),
) -> Mat:
    """Draw one contour, or for a negative index all. With a `hierarchy`, also what lies up to `maxLevel` within.

    Unlike in OpenCV, with one contour's index, `maxLevel` counts from that contour.
    """
    count, shift = len(contours), pair_of(offset, "offset")
    if count and contourIdx >= count:
        raise Error(f"there are {count} contours, so none has the index {contourIdx}")
    if count and hierarchy is not None and maxLevel:
        chosen = _with_descendants(hierarchy, count, contourIdx, maxLevel)
    else:
        chosen = [contourIdx] if count and contourIdx >= 0 else [*range(count)]
    polygons = _polygons([contours[index] for index in chosen], shift)
    return _draw(image, color, (thickness, lineType, 0), _core.draw_polygons, polygons, True)


def _font(face: Any, scale: float, thickness: int) -> tuple[float, bool]:
    number = operator.index(face) & ~cv.FONT_ITALIC
    if not 0 <= number < len(_FONT_SIZES):
        raise Error(f"there is no font {face}")
    return round(_FONT_SIZES[number] * scale), thickness > 1


@checked
def putText(
    img: Mat,
    text: str,
    org: Size,
    fontFace: int,
    fontScale: float,
    color: Any,
    thickness: int = 1,
    lineType: int = cv.LINE_8,
    bottomLeftOrigin: bool = False,
) -> Mat:
    """Write on uint8, from the left end of a baseline. It is bold if thick.

    Unlike in OpenCV, the one face is DejaVu Sans, at most 4096 pixels high, and there are no italics.
    """
    if isinstance(img, np.ndarray) and img.dtype != np.uint8:
        raise Error(f"it writes on uint8, and not on {img.dtype}")
    font, origin = _font(fontFace, fontScale, thickness), pair_of(org, "org")
    return _draw(img, color, (1, lineType, 0), _core.draw_text, text, origin, font, bool(bottomLeftOrigin))


@checked
def getTextSize(text: str, fontFace: int, fontScale: float, thickness: int) -> tuple[tuple[int, int], int]:
    """The width and the height above the baseline of what `putText` writes, and how far it reaches below."""
    return _core.text_size(text, _font(fontFace, fontScale, thickness))
