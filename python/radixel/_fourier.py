"""Transforms along any axes, as passes over images."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from math import prod, sqrt
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import NDArray

from ._core import Error, Graph, cosines_or_sines
from ._dispatch import operation
from ._elementwise import astype
from ._images import Extent, Shape, depth_of, real_of
from ._libraries import adapter_of
from ._tracing import Traced


def as_array(value: Any) -> Any:
    """Lists become numpy arrays, and so do unsigned types that no depth holds."""
    array = value if isinstance(value, Traced) or adapter_of(type(value)) else np.asarray(value)
    is_wide = type(array) is np.ndarray and array.dtype.kind == "u" and array.dtype.itemsize > 2
    return array.astype(np.float64) if is_wide else array


def inexact(x: Traced) -> Traced:
    """As scipy takes it: f16 as f32, and integers as f64."""
    if x.dtype.kind in "fc" and x.dtype != np.float16:
        return x
    result: Traced = astype(x, np.dtype(np.float32) if x.dtype == np.float16 else x._trace.default_float)
    return result


def _resolve(x: Traced, s: Any, axes: Any) -> tuple[list[int | None], Shape]:
    """The length that is wanted of each axis, if any, and the axes."""
    lengths = None if s is None else list(s) if isinstance(s, tuple | list) else [s]
    if axes is None:
        axes = range(-len(lengths) if lengths else -x.ndim, 0)
    axes = normalize_axis_tuple(tuple(axes) if isinstance(axes, tuple | list | range) else axes, x.ndim)
    if lengths is not None and len(lengths) != len(axes):
        raise Error(f"s has {len(lengths)} sides for {len(axes)} axes")
    wanted = [None if length is None else operator.index(length) for length in lengths or [None] * len(axes)]
    if any(length is not None and length < 1 and length != -1 for length in wanted):
        raise Error(f"a transform cannot have the length {s}")
    return [x.shape[axis] if length == -1 else length for length, axis in zip(wanted, axes)], axes


def _along(x: Traced, axis: int) -> tuple[Extent, str]:
    """The image in which `axis` runs along the rows or down the columns, and which of the two that is."""
    before, after, channels = prod(x.shape[:axis]), prod(x.shape[axis + 1 :]), 2 if x.dtype.kind == "c" else 1
    if after > 1:
        return (before, x.shape[axis], after, channels), "columns"
    own = x._extent()
    return own if own[2:] == (x.shape[axis], channels) else (1, before, x.shape[axis], channels), "rows"


def _with_side(shape: Shape, axis: int, length: int) -> Shape:
    return *shape[:axis], length, *shape[axis + 1 :]


def fitted(x: Traced, lengths: Sequence[int | None], axes: Shape) -> Traced:
    """Cut short, or padded with zeros."""
    for length, axis in zip(lengths, axes):
        if length is not None and length < x.shape[axis]:
            x = x[(*[slice(None)] * axis, slice(length))]
        elif length is not None and length > x.shape[axis]:
            (extent, direction), more = _along(x, axis), length - x.shape[axis]
            pad = Graph.pad((0, 0, 0, more) if direction == "rows" else (0, more, 0, 0), 0, [0.0])
            x = x._trace.array(x._trace.add(pad, x._node(extent)), _with_side(x.shape, axis, length), x.dtype)
    return x


def _passes(x: Traced, axes: Shape, takes_volume: bool = True) -> list[Shape]:
    """The last two axes go together if they come last, as do a volume's three. Every other goes by itself."""
    if takes_volume and axes == (0, 1, 2) and x.ndim == 3 and min(x.shape) > 1:
        return [axes]
    pair = (x.ndim - 2, x.ndim - 1)
    is_paired = axes[-2:] == pair and min(x.shape[-2:]) > 1
    return [(axis,) for axis in (axes[:-2] if is_paired else axes)] + ([pair] if is_paired else [])


def _pass(x: Traced, axes: Shape, inverse: bool, options: list[str], length: int | None = None) -> Traced:
    """One transform. An inverse to real values is given their `length`."""
    if len(axes) > 1:
        extent = (prod(x.shape[:-2]), x.shape[-2], x.shape[-1], 2 if x.dtype.kind == "c" else 1)
        options = [*options, "volume"] if len(axes) == 3 else options
    else:
        extent, direction = _along(x, axes[0])
        options = [*options, direction]
    side = length or (x.shape[axes[-1]] // 2 + 1 if "half_spectrum" in options else x.shape[axes[-1]])
    node = x._trace.add(Graph.dft(inverse, options, length), x._node(extent))
    dtype = real_of(x.dtype) if length else np.result_type(x.dtype, np.complex64)
    return x._trace.array(node, _with_side(x.shape, axes[-1], side), dtype)


def _scaling(norm: str | None, inverse: bool) -> list[str]:
    if norm not in (None, "backward", "forward", "ortho"):
        raise Error(f'norm is "backward", "ortho" or "forward", and not {norm!r}')
    return ["scaled"] if norm != "ortho" and (norm == "forward") != inverse else []


def _scaled(x: Traced, factor: float) -> Traced:
    return x._trace.array(x._trace.add(Graph.convert(depth_of(x.dtype), [factor]), x._node()), x.shape, x.dtype)


def _normalised(x: Traced, norm: str | None, shape: Shape, axes: Shape) -> Traced:
    return _scaled(x, 1 / sqrt(prod(shape[axis] for axis in axes))) if norm == "ortho" else x


@operation
def complex_transform(x: Any, s: Any, axes: Any, norm: str | None, inverse: bool) -> Any:
    (lengths, axes), scaling = _resolve(x, s, axes), _scaling(norm, inverse)
    if not axes:
        return x
    x = fitted(inexact(x), lengths, axes)
    if inverse and x.dtype.kind != "c":
        x = astype(x, np.result_type(x.dtype, np.complex64))
    for own in reversed(_passes(x, tuple(sorted(axes)))):
        x = _pass(x, own, inverse, [*scaling, "complex_output"])
    return _normalised(x, norm, x.shape, axes)


@operation
def real_transform(x: Any, s: Any, axes: Any, norm: str | None) -> Any:
    (lengths, axes), scaling = _resolve(x, s, axes), _scaling(norm, False)
    if x.dtype.kind == "c":
        raise TypeError("x must be real")
    if not axes:
        raise Error("at least one axis must be transformed")
    x = fitted(inexact(x), lengths, axes)
    *others, last = _passes(x, axes)
    bins = _pass(x, last, False, [*scaling, "half_spectrum"])
    for own in others:
        bins = _pass(bins, own, False, scaling)
    return _normalised(bins, norm, x.shape, axes)


@operation
def inverse_real_transform(x: Any, s: Any, axes: Any, norm: str | None) -> Any:
    (lengths, axes), scaling = _resolve(x, s, axes), _scaling(norm, True)
    if not axes:
        raise Error("at least one axis must be transformed")
    length = lengths[-1] or 2 * x.shape[axes[-1]] - 2
    if length < 1:
        raise Error("one bin gives no values: say how many there are")
    x = fitted(inexact(x), [*lengths[:-1], length // 2 + 1], axes)
    x = astype(x, np.result_type(x.dtype, np.complex64))
    *others, last = _passes(x, axes)
    for own in others:
        x = _pass(x, own, True, scaling)
    x = _pass(x, last, True, [*scaling, "half_spectrum"], length)
    return _normalised(x, norm, x.shape, axes)


def _weights(is_sine: bool, number: int, length: int, power: int, is_orthogonal: bool) -> NDArray[np.float64]:
    """What makes the orthonormal transform scipy's: weights before it, and after it.

    Its gain is raised to `power`, which is 0 for the norm "ortho".
    """
    weights = np.ones((2, length))
    if not is_orthogonal and number in (2, 3):
        weights[3 - number, -1 if is_sine else 0] = sqrt(2 if number == 2 else 0.5)
    elif not is_orthogonal and number == 1 and not is_sine:
        weights[:, [0, -1]] = [[sqrt(0.5)], [sqrt(2)]]
    period = length + (number == 1) * (1 if is_sine else -1)
    weights[int(number != 3)] *= sqrt(2 * period) ** power
    return weights


@operation
def cosine_or_sine_transform(
    x: Any, is_sine: bool, type: int, s: Any, axes: Any, norm: str | None, orthogonalize: Any, inverse: bool
) -> Any:
    (lengths, axes), is_scaled = _resolve(x, s, axes), bool(_scaling(norm, inverse))
    if type not in (1, 2, 3, 4):
        raise Error(f"the type is 1, 2, 3 or 4, and not {type}")
    x, number = fitted(inexact(x), lengths, axes), 5 - type if inverse and type in (2, 3) else type
    if number == 1 and not is_sine and any(x.shape[axis] < 2 for axis in axes):
        raise Error("type 1 needs at least 2 values along each axis")
    power = 0 if norm == "ortho" else -1 if is_scaled else 1
    is_orthogonal = norm == "ortho" if orthogonalize is None else bool(orthogonalize)
    parts = x._as_parts()
    for axis in axes:
        order = [other for other in range(parts.ndim) if other != axis] + [axis]
        rows = parts.transpose(order)
        before, after = _weights(is_sine, number, x.shape[axis], power, is_orthogonal).astype(rows.dtype)
        rows = rows * before if (before != 1).any() else rows
        node = x._trace.add(cosines_or_sines(is_sine, number), rows._node(_along(rows, rows.ndim - 1)[0]))
        rows = x._trace.array(node, rows.shape)
        rows = rows * after if (after != 1).any() else rows
        parts = rows.transpose(np.argsort(order).tolist())
    return x._trace.array(parts._node(), x.shape, x.dtype)


@operation
def shift(x: Any, axes: Any, inverse: bool) -> Any:
    for own in _passes(x, tuple(sorted(_resolve(x, None, axes)[1])), takes_volume=False):
        extent, direction = _along(x, own[-1])
        if len(own) == 2:
            extent, direction = (prod(x.shape[:-2]), x.shape[-2], x.shape[-1], extent[3]), "both"
        roll = Graph.fft_shift(inverse, direction == "rows", direction == "columns")
        x = x._trace.array(x._trace.add(roll, x._node(extent, only_moves=True)), x.shape, x.dtype)
    return x
