"""Transforms, and work on spectra."""

from __future__ import annotations

import math
import operator
import sys
from typing import Any

import numpy as np

from .. import _core
from .._core import Error, Graph
from .._fourier import fitted, inverse_real_transform, real_transform, shift
from .._libraries import to_numpy
from .._tracing import Node
from . import _constants as cv
from ._mats import Mat, checked, cv_operation, extent_of, into, mat_of, node_of

_DFT_OPTIONS = {
    cv.DFT_SCALE: "scaled",
    cv.DFT_ROWS: "rows",
    cv.DFT_COMPLEX_OUTPUT: "complex_output",
    cv.DFT_REAL_OUTPUT: "real_output",
}
#: Pixels on each side of the peak that its centroid is taken over.
_CENTROID_RADIUS = 2


def _flags(flags: Any, known: int) -> int:
    if operator.index(flags) & ~known:
        raise Error(f"the flags {flags} are not all supported")
    return operator.index(flags)


def _like(node: Node, src: Any) -> Any:
    """A signal of one axis stays one."""
    result = mat_of(node, src)
    return result.reshape(-1) if src.ndim == 1 and result.ndim == 2 else result


@cv_operation
def dft(src: Mat, dst: Mat = None, flags: int = 0, nonzeroRows: int = 0) -> Mat:
    """The discrete Fourier transform. One channel is real or CCS-packed, and two are complex."""
    flags, image = _flags(flags, sum(_DFT_OPTIONS) | cv.DFT_INVERSE | cv.DFT_COMPLEX_INPUT), node_of(src)
    if flags & cv.DFT_COMPLEX_INPUT and image.desc[3] != 2:
        raise Error("DFT_COMPLEX_INPUT needs two channels")
    options = [name for flag, name in _DFT_OPTIONS.items() if flags & flag]
    graph = Graph.dft(bool(flags & cv.DFT_INVERSE), options, None, max(operator.index(nonzeroRows), 0))
    return into(dst, _like(src._trace.add(graph, image), src))


@cv_operation
def idft(src: Mat, dst: Mat = None, flags: int = 0, nonzeroRows: int = 0) -> Mat:
    """`dft` with `DFT_INVERSE`. Only `DFT_SCALE` scales it."""
    return dft(src, dst, flags | cv.DFT_INVERSE, nonzeroRows)


@cv_operation
def dct(src: Mat, dst: Mat = None, flags: int = 0) -> Mat:
    """The orthonormal discrete cosine transform.

    Unlike in OpenCV, odd sizes work.
    """
    flags, image = _flags(flags, cv.DCT_INVERSE | cv.DCT_ROWS), node_of(src)
    return into(
        dst, _like(src._trace.add(Graph.dct(bool(flags & cv.DCT_INVERSE), bool(flags & cv.DCT_ROWS)), image), src)
    )


@cv_operation
def idct(src: Mat, dst: Mat = None, flags: int = 0) -> Mat:
    """`dct` with `DCT_INVERSE`."""
    return dct(src, dst, flags | cv.DCT_INVERSE)


def _by_rows(flags: Any) -> bool:
    # Scripts pass on the flags of their transforms, of which only one bears on a product.
    return bool(_flags(flags, sum(_DFT_OPTIONS) | cv.DFT_INVERSE | cv.DFT_COMPLEX_INPUT) & cv.DFT_ROWS)


@cv_operation
def mulSpectrums(a: Mat, b: Mat, flags: int, c: Mat = None, conjB: bool = False) -> Mat:
    """The product of two spectra, packed or complex."""
    spectra = node_of(a), node_of(b)
    return into(c, mat_of(a._trace.add(Graph.mul_spectrums(_by_rows(flags), bool(conjB)), *spectra), a))


@cv_operation
def divSpectrums(a: Mat, b: Mat, flags: int, c: Mat = None, conjB: bool = False) -> Mat:
    """The quotient of two spectra, packed or complex.

    Unlike in OpenCV, a division by zero gives zero.
    """
    spectra = node_of(a), node_of(b)
    return into(c, mat_of(a._trace.add(Graph.div_spectrums(_by_rows(flags), bool(conjB), 0.0), *spectra), a))


def _polar(name: str, x: Any, y: Any) -> Any:
    (frames, rows, columns, channels), trace = extent_of(x), x._trace
    if (extent_of(y), y.dtype) != (extent_of(x), x.dtype):
        raise Error(f"x and y must be alike, and not {x.shape} of {x.dtype} and {y.shape} of {y.dtype}")
    values = trace.add(Graph.named("merge"), *(part._node((frames, rows, columns * channels, 1)) for part in (x, y)))
    return trace.array(trace.add(Graph.named(name), values), x.shape[:2] if x.shape[2:] == (1,) else x.shape)


@cv_operation
def magnitude(x: Mat, y: Mat, magnitude: Mat = None) -> Mat:
    """The length of each vector `(x, y)`."""
    return into(magnitude, _polar("magnitude", x, y))


@cv_operation
def phase(x: Mat, y: Mat, angle: Mat = None, angleInDegrees: bool = False) -> Mat:
    """The angle of each vector `(x, y)`, from 0 to a full turn.

    Unlike in OpenCV, the angle is a true `atan2`, and not one within 0.3°.
    """
    radians = _polar("phase", x, y)
    return into(angle, radians * math.degrees(1) if angleInDegrees else radians)


@checked
def getOptimalDFTSize(vecsize: int) -> int:
    """The least length from `vecsize` on with no prime factor above 5, or -1 if there is none."""
    return -1 if vecsize < 0 else _core.optimal_dft_size(vecsize) or -1


@cv_operation
def _phaseCorrelate(first: Mat, second: Mat, window: Mat) -> Mat:
    """The centred correlation."""
    given = [first, second] + ([] if window is None else [window])
    if len({(extent_of(mat), mat.dtype) for mat in given}) > 1 or first.ndim != 2 or first.dtype.kind != "f":
        raise Error("the images and any window must be floats of one channel, one size and one type")
    sides = [getOptimalDFTSize(side) for side in first.shape]
    images = [mat if window is None else mat * window for mat in (first, second)]
    spectra = [real_transform(fitted(image, sides, (0, 1)), None, None, None) for image in images]
    cross = spectra[0] * spectra[1].conj()
    size = abs(cross)
    # OpenCV's division adds the type's epsilon to the divisor's square.
    divisor = size.astype(cross.dtype)._node(cross._extent())
    whiten = Graph.div_spectrums(False, False, float(np.finfo(size.dtype).eps))
    whitened = first._trace.array(first._trace.add(whiten, cross._node(), divisor), cross.shape, cross.dtype)
    return shift(inverse_real_transform(whitened, sides, None, None), None, False)


@checked
def phaseCorrelate(src1: Mat, src2: Mat, window: Mat = None) -> tuple[tuple[float, float], float]:
    """How far `src2` lies from `src1`, as `(x, y)`, and the response, by OpenCV's centroid.

    That is biased, and is half a pixel off at odd sizes. `radixel.phase_cross_correlation` is the better estimator.
    """
    surface = to_numpy(_phaseCorrelate(src1, src2, window))
    peak = np.unravel_index(surface.argmax(), surface.shape)
    near = [
        np.arange(max(at - _CENTROID_RADIUS, 0), min(at + _CENTROID_RADIUS + 1, side))
        for at, side in zip(map(int, peak), surface.shape)
    ]
    weights = surface[np.ix_(*near)].astype(np.float64)
    total = weights.sum() + sys.float_info.epsilon
    y, x = (side / 2 - float(weights.sum(1 - axis) @ near[axis] / total) for axis, side in enumerate(surface.shape))
    return (x, y), float(weights.sum())
