"""The matrices of warps, from angles and from points. They are worked out on the host."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import Error
from .._libraries import to_numpy
from . import _constants as cv
from ._mats import Mat, checked, matrix_of, written


def _points(values: Any, name: str, count: int | None = None) -> NDArray[np.float64]:
    points = matrix_of(values, name)
    if points.shape[-1:] != (2,) or (count and points.size != 2 * count):
        raise Error(f"{name} must be {count or 'any number of'} points of x and y, and not of the shape {points.shape}")
    return points.reshape(-1, 2)


def _solved(matrix: Any) -> NDArray[np.float64]:
    if matrix is None:
        raise Error("no matrix does that: three of the points lie on a line, or one is not finite")
    return np.array(matrix)


@checked
def getRotationMatrix2D(center: Any, angle: float, scale: float) -> Mat:
    """The 2×3 matrix of a turn by `angle` degrees against the clock."""
    centre = _points(center, "center", 1).astype(np.float32)
    return np.array(_core.rotation_matrix(centre[0].tolist(), angle, scale))


@checked
def getAffineTransform(src: Mat, dst: Mat) -> Mat:
    """The 2×3 matrix that takes three points to three others.

    Unlike in OpenCV, points on a line raise.
    """
    return _solved(_core.affine_transform(_points(src, "src", 3).tolist(), _points(dst, "dst", 3).tolist()))


@checked
def getPerspectiveTransform(src: Mat, dst: Mat, solveMethod: int = cv.DECOMP_LU) -> Mat:
    """The 3×3 matrix that takes four points to four others. Every `solveMethod` gives the same.

    Unlike in OpenCV, points on a line raise.
    """
    operator.index(solveMethod)
    return _solved(_core.perspective_transform(_points(src, "src", 4).tolist(), _points(dst, "dst", 4).tolist()))


@checked
def invertAffineTransform(M: Mat, iM: Mat = None) -> Mat:
    """The 2×3 matrix that undoes `M`, or zeros if none does."""
    inverse = _core.invert_affine(matrix_of(M, "M", (2, 3)).tolist()) or np.zeros((2, 3))
    return written(iM, np.array(inverse, np.float32 if to_numpy(M).dtype.char == "f" else np.float64))


@checked
def findHomography(
    srcPoints: Mat,
    dstPoints: Mat,
    method: int = 0,
    ransacReprojThreshold: float = 3,
    mask: Mat = None,
    maxIters: int = 2000,
    confidence: float = 0.995,
) -> tuple[Mat, Mat]:
    """The 3×3 matrix that best takes points to their matches, or None, and a mask of those that `RANSAC` kept.

    Unlike in OpenCV, the only methods are least squares and `RANSAC`, whose draws are seeded.
    """
    sources = _points(srcPoints, "srcPoints")
    if len(sources) < 4:
        raise Error(f"it needs at least 4 points, and not {len(sources)}")
    if method not in (0, cv.RANSAC):
        raise Error(f"the method {method} is not supported: give 0 for least squares, or RANSAC")
    if not 0 < confidence < 1:
        raise Error(f"the confidence must lie between 0 and 1, and not be {confidence}")
    matches = np.hstack([sources, _points(dstPoints, "dstPoints", len(sources))])
    search = (ransacReprojThreshold if ransacReprojThreshold > 0 else 3, max(maxIters, 1), confidence)
    matrix, inliers = _core.find_homography(matches.reshape(-1), search if method else None) or (
        None,
        [False] * len(sources),
    )
    return matrix and np.array(matrix), written(mask, np.array(inliers, np.uint8)[:, None])
