"""Filters, projections and deconvolution of volumes, with the signatures of scipy and scikit-image."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.polynomial.hermite_e import hermeval

from . import _core
from ._core import Error, Graph
from ._devices import named_device
from ._dispatch import operation
from ._fourier import as_array, inexact
from ._images import MAX_CHANNELS, Desc, DType, Extent, Shape, depth_of
from ._libraries import to_device
from ._tracing import Traced

#: scipy's names, and OpenCV's numbers.
_BORDERS = {
    "constant": 0, "grid-constant": 0, "nearest": 1, "reflect": 2, "grid-mirror": 2, "wrap": 3, "grid-wrap": 3, "mirror": 4,
}  # fmt: skip
_MOST_RADIUS = (1 << 19) - 1


def gaussian_filter(
    input: Any,
    sigma: float | Sequence[float],
    order: int | Sequence[int] = 0,
    output: Any = None,
    mode: str | Sequence[str] = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Sequence[int | None] | None = None,
    axes: Sequence[int] | None = None,
) -> Any:
    """A Gaussian filter or its derivative along any axes, as `scipy.ndimage.gaussian_filter`.

    Integers are rounded once, where scipy cuts them off after each axis.
    """
    array, is_filled = as_array(input), hasattr(output, "shape") and not isinstance(output, type | np.dtype)
    dtype = None if output is None else np.dtype(str(output.dtype).removeprefix("torch.") if is_filled else output)
    if is_filled and tuple(output.shape) != tuple(array.shape):
        raise Error(f"the output has the shape {tuple(output.shape)}, and not {tuple(array.shape)}")
    options = [np.asarray(own).tolist() for own in (sigma, order, radius, mode)]
    result = _gaussian(array, options, np.asarray(axes).tolist(), float(cval), float(truncate), dtype)
    if not is_filled:
        return result
    output[...] = result
    return output


def _gaussian_taps(sigma: float, order: int, radius: int | None, truncate: float) -> list[float]:
    if order < 0 or not 0 <= sigma < np.inf:
        raise Error(f"a Gaussian cannot have the sigma {sigma} and the order {order}")
    if sigma <= 1e-15:
        return [1.0]
    reach = int(truncate * sigma + 0.5) if radius is None else operator.index(radius)
    if not 0 <= reach <= _MOST_RADIUS:
        raise Error(f"a Gaussian's radius must be from 0 to {_MOST_RADIUS}, and not {reach}")
    places = np.arange(-reach, reach + 1) / sigma
    heights = np.exp(-0.5 * places**2)
    return list(heights / heights.sum() * hermeval(places, [0] * order + [1]) / sigma**order)


@operation
def _gaussian(x: Any, options: list[Any], axes: Any, cval: float, truncate: float, dtype: DType | None) -> Any:
    axes = normalize_axis_tuple(range(x.ndim) if axes is None else axes, x.ndim)
    each = [own if isinstance(own, list) else [own] * len(axes) for own in options]
    if any(len(own) != len(axes) for own in each):
        raise Error(f"sigma, order, radius and mode each take one value, or {len(axes)}")
    if unknown := set(each[3]) - set(_BORDERS):
        raise Error(f"there is no mode {unknown.pop()!r}")
    dtype = x.dtype if dtype is None else dtype
    if (x.dtype.kind == "c") != (dtype.kind == "c") or (x.dtype.kind == "c" and cval):
        raise Error("a complex array needs a complex output and a cval of 0, and a real one a real output")
    filters = {axis: (_gaussian_taps(s, o, r, truncate), _BORDERS[m]) for axis, s, o, r, m in zip(axes, *each)}
    filters = {axis: own for axis, own in filters.items() if own[0] != [1.0]}

    parts, trace = x._as_parts(), x._trace
    has_channels = parts.ndim > 1 and parts.ndim - 1 not in filters and parts.shape[-1] <= MAX_CHANNELS
    sides, channels = (parts.shape[:-1], parts.shape[-1]) if has_channels else (parts.shape, 1)
    # scipy fills the border anew for each axis, which is the same only if the taps sum to 1.
    is_one_border = len({own[1] for own in filters.values()}) <= 1 and not (cval and any(each[1]))
    last_axes = range(len(sides) - (3 if len(sides) <= 3 else 2), len(sides))
    together = [axis for axis in filters if is_one_border and axis in last_axes]
    passes = [[axis] for axis in filters if axis not in together] + ([together] if together or not filters else [])
    is_wide = any(own.itemsize == 8 or own == np.int32 for own in (parts.dtype, np.dtype(dtype.char.lower())))
    for own in passes:
        if own and own[0] not in last_axes:
            extent = (prod(sides[: own[0]]), sides[own[0]], prod(sides[own[0] + 1 :]), channels)
            along = [None, own[0], None]
        else:
            extent = (prod(sides[:-2]), prod(sides[-2:-1]), prod(sides[-1:]), channels)
            along = [len(sides) - 1 - back for back in range(3)]
        taps = [filters[axis][0] if axis in own else [1.0] for axis in along]
        depth = depth_of(dtype) if own is passes[-1] else "f64" if is_wide else "f32"
        graph = _core.volume_filter(taps, filters[own[0]][1] if own else 0, cval, depth)
        parts = trace.array(trace.add(graph, parts._node(extent)), parts.shape)
    return trace.array(parts._node(), x.shape, dtype)


def project(volume: Any, statistic: str = "max", axis: int = 0) -> Any:
    """The `max`, `min`, `mean` or `sum` along one axis.

    An extreme has the volume's type and passes over NaN. A mean or a sum is float32, or float64 for int32, int64 and
    float64.
    """
    return _project(as_array(volume), statistic, axis)


@operation
def _project(volume: Any, statistic: str, axis: int) -> Any:
    if statistic not in ("max", "min", "mean", "sum"):
        raise Error(f"the statistic is 'max', 'min', 'mean' or 'sum', and not {statistic!r}")
    if volume.dtype.kind == "c":
        raise Error("project takes real values")
    axis = normalize_axis_index(axis, volume.ndim)
    frames = volume.transpose([axis] + [other for other in range(volume.ndim) if other != axis])
    extent = frames._extent()
    if extent[0] != len(frames):
        extent = (len(frames), 1, frames.size // max(len(frames), 1), 1)
    node = volume._trace.add(Graph.named(f"project_{statistic}"), frames._node(extent))
    return volume._trace.array(node, frames.shape[1:], volume.dtype if statistic in ("max", "min") else None)


def richardson_lucy(
    image: Any, psf: Any, num_iter: int = 50, clip: bool = True, filter_epsilon: float | None = None
) -> Any:
    """Richardson-Lucy deconvolution in up to three dimensions, as `skimage.restoration.richardson_lucy`.

    As there, `clip` keeps the result between -1 and 1: give `clip=False` for counts.
    """
    image, psf, device = as_array(image), as_array(psf), named_device()
    is_uploaded = device is not None and not device.is_native and type(image) is type(psf) is np.ndarray
    floats, estimate, blur, mirrored, psf_desc = _prepare(to_device(image) if is_uploaded else image, psf)
    for _ in range(num_iter):
        estimate = _refine(floats, estimate, blur, mirrored, psf_desc, filter_epsilon or None)
    result = _finish(estimate, tuple(image.shape), bool(clip))
    return result.numpy() if is_uploaded else result


def _as_volume(shape: Shape) -> Extent:
    frames, rows, columns = (1, 1, *shape)[-3:]
    return frames, rows, columns, 1


@operation
def _prepare(image: Any, psf: Any) -> Any:
    """Its arrays have the four axes of an image."""
    if not 1 <= image.ndim == psf.ndim <= 3 or "c" in (image.dtype.kind, psf.dtype.kind):
        raise Error(
            f"the image and the PSF must be real, with 1 to 3 axes alike, and not {image.shape} and {psf.shape}"
        )
    trace, floats = image._trace, inexact(image)
    given = [own._node(_as_volume(own.shape)) for own in (floats, psf)]
    made = trace.add_many(_core.richardson_lucy(given[0].desc, given[1].desc, None)[0], *given)
    return *(trace.array(node, node.desc[:4]) for node in (given[0], *made)), given[1].desc


@operation
def _refine(image: Any, estimate: Any, blur: Any, mirrored: Any, psf: Desc, floor: float | None) -> Any:
    nodes = [own._node(own.shape) for own in (image, estimate, blur, mirrored)]
    return image._trace.array(
        image._trace.add(_core.richardson_lucy(nodes[0].desc, psf, floor)[1], *nodes), image.shape
    )


@operation
def _finish(estimate: Traced, shape: Shape, clips: bool) -> Any:
    node = estimate._node()
    for rule, limit in [("min", 1.0), ("max", -1.0)] if clips else []:
        node = estimate._trace.add(Graph.arithmetic(rule, node.desc[4], [limit]), node)
    return estimate._trace.array(node, shape)
