"""Warps by matrices and by maps."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .._core import Error, Graph
from .._dispatch import operation
from .._images import MAX_CHANNELS
from .._tracing import Node, Traced
from . import _constants as cv
from ._mats import (
    Mat,
    Size,
    border_of,
    border_values,
    check_hint,
    checked,
    cv_operation,
    each_channel,
    extent_of,
    fits,
    interpolation_of,
    into,
    matrix_of,
    node_of,
    optional_size,
    scalar_of,
    size_of,
    written,
)

Sampler = tuple[str, int | None, list[float]]


def _sample(
    graph_of: Callable[[Sampler], Graph], src: Any, guides: list[Node], dst: Any, flags: Any, mode: Any, value: Any
) -> Any:
    """With no `dst` to draw over, a transparent border is zeros."""
    method = interpolation_of(flags & cv.INTER_MAX)
    is_transparent = operator.index(mode) & ~cv.BORDER_ISOLATED == cv.BORDER_TRANSPARENT
    border = cv.BORDER_CONSTANT if is_transparent else border_of(mode)
    values = border_values(value if border == cv.BORDER_CONSTANT and not is_transparent else None, src)
    if guides and guides[0].desc[0] > 1:
        if extent_of(src)[3] > MAX_CHANNELS:
            raise Error("a matrix or a map for each frame takes at most 4 channels")
        src = src.reshape(extent_of(src))
    # Nodes that no output needs do not run.
    result = each_channel(graph_of((method, border, values)), src, *guides)
    if is_transparent and isinstance(dst, Traced) and dst.size and fits(dst, result):
        frames, rows, columns, channels = extent = extent_of(dst)
        planes = dst.reshape(extent).transpose(0, 3, 1, 2)
        ground = node_of(dst) if channels <= MAX_CHANNELS else planes._node((frames * channels, rows, columns, 1))
        result = each_channel(graph_of((method, None, values)), src, *guides, ground)
    return into(dst, result)


@operation
def _warp(src: Any, matrix: Any, rows: int, dsize: Any, dst: Any, flags: Any, mode: Any, value: Any, parts: int) -> Any:
    _, height, width, _ = extent_of(src)
    size = optional_size(dsize, "dsize") or (width, height)
    guide = matrix._node((matrix.size // (3 * rows * parts), rows, 3, parts))
    return _sample(
        lambda sampler: _core.warp(size, bool(flags & cv.WARP_INVERSE_MAP), sampler),
        src,
        [guide],
        dst,
        flags,
        mode,
        value,
    )


def _warp_by(src: Any, matrix: Any, rows: int, dsize: Any, dst: Any, flags: Any, mode: Any, value: Any) -> Any:
    """A matrix on the host is inverted there, which spares a device a launch."""
    is_on_host = isinstance(matrix, np.ndarray | list | tuple) or not hasattr(matrix, "shape")
    matrix = np.ascontiguousarray(matrix, np.float64) if is_on_host else matrix
    if tuple(matrix.shape[-2:]) != (rows, 3) or len(matrix.shape) > 3:
        raise Error(f"M must have the shape ({rows}, 3), or be one such for each frame, and not {tuple(matrix.shape)}")
    if is_on_host:
        matrix = _core.warp_coefficients(matrix.reshape(-1), rows, bool(flags & cv.WARP_INVERSE_MAP))
    return _warp(src, matrix, rows, dsize, dst, flags, mode, value, 3 if is_on_host else 1)


@checked
def warpAffine(
    src: Mat,
    M: Mat,
    dsize: Size,
    dst: Mat = None,
    flags: int = cv.INTER_LINEAR,
    borderMode: int = cv.BORDER_CONSTANT,
    borderValue: Any = None,
    hint: int = cv.ALGO_HINT_DEFAULT,
) -> Mat:
    """The image moved by a 2×3 matrix, or by each of a stack of them. A new matrix costs no compile.

    Unlike in OpenCV, all columns round alike, a side may pass 32,767, and a coordinate that is NaN or huge lies outside
    the source. Cubic over a transparent border keeps each pixel's own old value. So it is in all warps.
    """
    check_hint(hint)
    return _warp_by(src, M, 2, dsize, dst, flags, borderMode, borderValue)


@checked
def warpPerspective(
    src: Mat,
    M: Mat,
    dsize: Size,
    dst: Mat = None,
    flags: int = cv.INTER_LINEAR,
    borderMode: int = cv.BORDER_CONSTANT,
    borderValue: Any = None,
    hint: int = cv.ALGO_HINT_DEFAULT,
) -> Mat:
    """The image moved by a 3×3 matrix, or by each of a stack of them. A new matrix costs no compile.

    Unlike in OpenCV, a point on the horizon lies outside the source.
    """
    check_hint(hint)
    return _warp_by(src, M, 3, dsize, dst, flags, borderMode, borderValue)


@cv_operation
def remap(
    src: Mat,
    map1: Mat,
    map2: Mat,
    interpolation: int,
    dst: Mat = None,
    borderMode: int = cv.BORDER_CONSTANT,
    borderValue: Any = None,
    hint: int = cv.ALGO_HINT_DEFAULT,
) -> Mat:
    """The image at the coordinates in the maps, which are f32 or in fixed point.

    Unlike in OpenCV, with fixed-point maps, `INTER_NEAREST` always takes the nearer pixel.
    """
    check_hint(hint)
    has_second = map2 is not None and not (isinstance(map2, Traced) and not map2.size)
    maps = [node_of(map1), node_of(map2)] if has_second else [node_of(map1)]
    is_relative = bool(interpolation & cv.WARP_RELATIVE_MAP)
    return _sample(
        lambda sampler: _core.remap(is_relative, sampler), src, maps, dst, interpolation, borderMode, borderValue
    )


@cv_operation
def warpPolar(src: Mat, dsize: Size, center: Any, maxRadius: float, flags: int, dst: Mat = None) -> Mat:
    """The image with the radius along its rows and the angle down its columns, or with `WARP_INVERSE_MAP` back."""
    width, height = (0, 0) if dsize is None else (max(operator.index(side), 0) for side in scalar_of(dsize, 2))
    size = (width or round(maxRadius), height or round((width or maxRadius) * math.pi))
    disc = ([float(at) for at in scalar_of(center, 2)], float(maxRadius))
    options = bool(flags & cv.WARP_POLAR_LOG), bool(flags & cv.WARP_INVERSE_MAP)
    mode = cv.BORDER_CONSTANT if flags & cv.WARP_FILL_OUTLIERS else cv.BORDER_TRANSPARENT
    return _sample(lambda sampler: _core.warp_polar(size, disc, *options, sampler), src, [], dst, flags, mode, None)


def _lens(camera: Any, distortion: Any, rotation: Any, new_camera: Any) -> Any:
    camera = matrix_of(camera, "cameraMatrix", (3, 3))
    return (
        camera.tolist(),
        [] if distortion is None else matrix_of(distortion, "distCoeffs").reshape(-1).tolist(),
        (np.eye(3) if rotation is None or not len(rotation) else matrix_of(rotation, "R", (3, 3))).tolist(),
        (camera if new_camera is None else matrix_of(new_camera, "newCameraMatrix", (3, 3), (3, 4))[:, :3]).tolist(),
    )


@operation
def _undistort(src: Any, lens: Any, dst: Any) -> Any:
    return into(dst, each_channel(_core.undistort(lens), src))


@checked
def undistort(src: Mat, cameraMatrix: Mat, distCoeffs: Mat, dst: Mat = None, newCameraMatrix: Mat = None) -> Mat:
    """The image without its lens's distortion. The map is made once, and kept."""
    return _undistort(src, _lens(cameraMatrix, distCoeffs, None, newCameraMatrix), dst)


@checked
def initUndistortRectifyMap(
    cameraMatrix: Mat,
    distCoeffs: Mat,
    R: Mat,
    newCameraMatrix: Mat,
    size: Size,
    m1type: int,
    map1: Mat = None,
    map2: Mat = None,
) -> tuple[Mat, Mat]:
    """The maps with which `remap` undoes a lens's distortion, as numpy arrays."""
    width, height = size_of(size, "size")
    if newCameraMatrix is None:
        newCameraMatrix = matrix_of(cameraMatrix, "cameraMatrix", (3, 3))
        newCameraMatrix[:2, 2] = (width - 1) / 2, (height - 1) / 2
    if m1type > 0 and m1type not in (cv.CV_32FC1, cv.CV_32FC2, cv.CV_16SC2):
        raise Error("m1type must be CV_32FC1, CV_32FC2 or CV_16SC2")
    places = np.empty((height, width, 2))
    _core.undistortion_map(_lens(cameraMatrix, distCoeffs, R, newCameraMatrix), width, places.reshape(-1))
    maps: tuple[Any, Any]
    if m1type == cv.CV_32FC1:
        maps = places[..., 0].astype(np.float32), places[..., 1].astype(np.float32)
    elif m1type == cv.CV_32FC2:
        maps = places.astype(np.float32), None
    else:
        wholes, parts = np.divmod(np.fmin(np.fmax(np.rint(places * 32), -(2**20)), 2**20 - 1).astype(np.int32), 32)
        maps = wholes.astype(np.int16), (parts[..., 1] * 32 + parts[..., 0]).astype(np.uint16)
    return written(map1, maps[0]), written(map2, maps[1])
