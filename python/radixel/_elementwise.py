"""numpy's arithmetic and comparisons, with its types and its broadcasting."""

from __future__ import annotations

import math
from functools import partial
from math import prod
from typing import Any

import numpy as np

from ._core import Error, Graph
from ._dispatch import operation
from ._images import DType, Extent, Shape, depth_of, natural_extent, real_of
from ._numbers import Number, derive, example_of
from ._tracing import Node, Traced
from ._views import FUNCTIONS, packed_strides

BOOL = np.dtype(np.bool_)


def pair_up(image: Traced, other: Traced) -> tuple[Node, Node]:
    """Both as images, where `other` broadcasts to `image`. It is not copied if it is one channel, pixel or frame."""
    for extent in (image._extent(), natural_extent(image.shape, image.dtype), _split_at(image, other)):
        packed = other._view(other.shape, other.dtype, packed_strides(other.shape), 0)
        strides_as_image = packed._broadcast_to(image.shape)._as_parts()._strides_as(extent)
        if strides_as_image is None:
            continue
        frames, rows, columns, channels = (side if step else 1 for side, step in zip(extent, strides_as_image))
        own = (frames, rows, columns, channels)
        if (rows, columns) in (extent[1:3], (1, 1)) and prod(own) == other._as_parts().size:
            return image._node(extent), other._node(own)
    return image._node(), other._broadcast_to(image.shape)._node(image._extent())


def _split_at(image: Traced, other: Traced) -> Extent:
    """With all of `other` as one frame."""
    return image.size // other.size or 1, 1, other.size, 2 if image.dtype.kind == "c" else 1


def _as_array(value: Any, like: Traced) -> Traced:
    """A number has the type that numpy would give it beside `like`."""
    if isinstance(value, Traced):
        return value
    if isinstance(value, tuple | list):
        return like._trace.lift(np.array(value))
    return like._trace.pixel([value], np.result_type(like.dtype, example_of(value))).reshape(())


def _result_type(first: Any, second: Any) -> DType:
    kinds = [value.dtype if isinstance(value, Traced) else example_of(value) for value in (first, second)]
    dtype = np.result_type(*kinds)
    array = first if isinstance(first, Traced) else second
    is_inexact = [isinstance(kind, np.dtype) and kind.kind in "fc" for kind in kinds]
    # PyTorch makes integers into floats of its default type, where numpy takes f64.
    return array._trace.default_float if dtype == np.float64 and not any(is_inexact) else dtype


def _combine(rule: str, first: Traced, second: Traced, dtype: DType, wraps: bool = False) -> Traced:
    shape: Shape = np.broadcast_shapes(first.shape, second.shape)
    is_reversed = first.size < second.size
    image, other = (second, first) if is_reversed else (first, second)
    graph = Graph.arithmetic(rule, depth_of(dtype), reversed=is_reversed, wraps=wraps)
    return image._trace.array(image._trace.add(graph, *pair_up(image._broadcast_to(shape), other)), shape, dtype)


def _with_constant(rule: str, image: Traced, constant: float, dtype: DType, is_reversed: bool = False) -> Traced:
    graph = Graph.arithmetic(rule, depth_of(dtype), [constant], reversed=is_reversed)
    return image._trace.array(image._trace.add(graph, image._node()), image.shape, dtype)


@operation
def arithmetic(rule: str, first: Any, second: Any) -> Any:
    array = first if isinstance(first, Traced) else second
    first, second = (_as_array(own, array) if isinstance(own, tuple | list) else own for own in (first, second))
    dtype = _result_type(first, second)
    if rule == "divide" and dtype.kind not in "fc":
        dtype = array._trace.default_float
    if dtype == BOOL:
        if rule == "subtract":
            raise TypeError("booleans cannot be subtracted")
        return logic("bitwise_or" if rule == "add" else "bitwise_and", first, second)
    number = second if array is first else first
    if dtype.kind == "f" and not isinstance(number, Traced | Number):
        return _with_constant(rule, array, float(dtype.type(number)), dtype, number is first)
    first, second = (
        own if isinstance(own, Traced) else array._trace.pixel([own], dtype).reshape(()) for own in (first, second)
    )
    if dtype.kind != "c":
        return _combine(rule, first, second, dtype, wraps=dtype.kind != "f")
    if rule in ("add", "subtract"):
        return _combine(rule, astype(first, dtype), astype(second, dtype), dtype)
    shape = np.broadcast_shapes(first.shape, second.shape)
    if rule == "multiply" and first.dtype.kind != "c":
        first, second = second, first
    if second.dtype.kind != "c":
        parts = _combine(rule, first._broadcast_to(shape)._as_parts(), second[..., None], real_of(dtype))
        return array._trace.array(parts._node(), shape, dtype)
    first, second = (astype(own, dtype)._broadcast_to(shape) for own in (first, second))
    graph = Graph.mul_spectrums(False, False) if rule == "multiply" else Graph.div_spectrums(False, False, 0.0)
    return array._trace.array(array._trace.add(graph, first._node(), second._node(first._extent())), shape, dtype)


def level_among_integers(level: float) -> float:
    """One that compares with small integers as `level` does, and that f32 holds exactly."""
    return math.floor(level) + 0.5 if math.isfinite(level) and level % 1 else max(min(level, 1e9), -1e9)


@operation
def compare(rule: str, is_reversed: bool, first: Any, second: Any) -> Any:
    array = first if isinstance(first, Traced) else second

    def operand(value: Any) -> Traced:
        if isinstance(value, Traced | tuple | list) or array.dtype.kind == "f":
            return _as_array(value, array)
        if array.dtype.itemsize <= 2:
            return array._trace.pixel([derive(level_among_integers, value)], np.dtype(np.float32)).reshape(())
        is_whole = isinstance(example_of(value), int | np.integer)
        return array._trace.pixel([value], np.dtype(np.int64 if is_whole else np.float64)).reshape(())

    first, second = operand(first), operand(second)
    if "c" in (first.dtype.kind, second.dtype.kind):
        raise Error("complex arrays cannot be compared")
    return _combine(rule, second, first, BOOL) if is_reversed else _combine(rule, first, second, BOOL)


@operation
def logic(rule: str, first: Any, second: Any) -> Any:
    array = first if isinstance(first, Traced) else second
    first, second = _as_array(first, array), _as_array(second, array)
    dtype, shape = np.result_type(first.dtype, second.dtype), np.broadcast_shapes(first.shape, second.shape)
    if dtype == BOOL:
        total = _combine("add", first, second, np.dtype(np.uint8))
        test, level = {"bitwise_and": ("greater", 1), "bitwise_or": ("greater", 0), "bitwise_xor": ("equal", 1)}[rule]
        return _with_constant(test, total, level, BOOL)
    if dtype.kind not in "iu":
        raise TypeError(f"&, | and ^ take booleans and integers, and not {dtype}")
    other, image = (
        own if own.dtype == dtype else astype(own, dtype) for own in sorted((first, second), key=lambda own: own.size)
    )
    nodes = pair_up(image._broadcast_to(shape), other)
    if nodes[0].desc[3] != nodes[1].desc[3]:
        # Unlike arithmetic, these do not repeat one channel.
        nodes = nodes[0], other._broadcast_to(shape)._node(nodes[0].desc[:4])
    return array._trace.array(array._trace.add(Graph.named(rule), *nodes), shape, dtype)


@operation
def invert(array: Any) -> Any:
    if array.dtype == BOOL:
        return _with_constant("equal", array, 0, BOOL)
    if array.dtype.kind not in "iu":
        raise TypeError(f"~ takes booleans and integers, and not {array.dtype}")
    return array._trace.array(array._trace.add(Graph.named("bitwise_not"), array._node()), array.shape, array.dtype)


@operation
def astype(array: Any, dtype: DType) -> Any:
    trace, kinds = array._trace, array.dtype.kind + dtype.kind
    if array.dtype == dtype:
        return array.copy()
    if kinds[0] == "c" and kinds[1] != "c":
        raise Error("that would drop the imaginary parts: take .real, or abs()")
    if kinds[1] == "b":
        return _with_constant("not_equal", array, 0, BOOL)
    if kinds[1] == "c" and kinds[0] != "c":
        real = astype(array, real_of(dtype))._node((*natural_extent(array.shape, dtype)[:3], 1))
        zeros = trace.add(Graph.threshold(0, 0.0, 0.0), real)
        return trace.array(trace.add(Graph.named("merge"), real, zeros), array.shape, dtype)
    if kinds[1] in "fc" or np.can_cast(array.dtype, dtype):
        return trace.array(trace.add(Graph.convert(depth_of(dtype), None), array._node()), array.shape, dtype)
    if kinds[0] == "f":
        return _with_constant("truncated_divide", array, 1, dtype)
    return _combine("add", array, _as_array(0, array), dtype, wraps=True)


@operation
def negative(array: Any) -> Any:
    if array.dtype == BOOL:
        raise TypeError("booleans cannot be negated: use ~")
    return _with_constant("multiply", array, -1, array.dtype) if array.dtype.kind in "fc" else 0 - array


@operation
def absolute(array: Any) -> Any:
    if array.dtype.kind == "c":
        return array._trace.array(array._trace.add(Graph.named("magnitude"), array._node()), array.shape)
    return array.copy() if array.dtype == BOOL else _combine("absdiff", array, _as_array(0, array), array.dtype)


@operation
def conjugate(array: Any) -> Any:
    if array.dtype.kind != "c":
        return array.copy()
    node = array._trace.add(Graph.arithmetic("multiply", depth_of(array.dtype), [1, -1]), array._node())
    return array._trace.array(node, array.shape, array.dtype)


@operation
def broadcast(like: Any, values: Any) -> Any:
    """`values` with the shape and the type of `like`."""
    values = values if isinstance(values, Traced) else _as_array(values, like)
    return (values if values.dtype == like.dtype else astype(values, like.dtype))._broadcast_to(like.shape)


def select(mask: Traced, image: Traced, ground: Traced) -> Traced:
    """`image` where `mask`, of its leading axes, is not zero. `ground` is like it, or is one pixel."""
    trace, channels = image._trace, image._as_parts().size // mask.size
    if channels > 4:
        mask = mask[(..., *[None] * (image.ndim - mask.ndim))]._broadcast_to(image.shape)
        return select(mask, image, ground._broadcast_to(image.shape))
    frames, rows, columns, own = image._extent()
    extent = (frames, rows, columns) if own == channels else (1, mask.size // mask.shape[-1], mask.shape[-1])
    pixel = image.shape[mask.ndim :]
    is_pixel = ground.ndim <= len(pixel)
    under = ground._broadcast_to(pixel if is_pixel else image.shape)
    node = trace.add(
        Graph.named("select"),
        image._node((*extent, channels), only_moves=True),
        under._node((1, 1, 1, channels) if is_pixel else (*extent, channels), only_moves=True),
        (astype(mask, BOOL) if mask.dtype == np.int8 else mask)._node((*extent, 1)),
    )
    return trace.array(node, image.shape, image.dtype)


@operation
def replace(array: Any, mask: Any, value: Any) -> Any:
    """What `array[mask] = value` leaves, for a value of at most one pixel."""
    values = _as_array(value, array)
    if (
        mask.dtype != BOOL
        or not mask.ndim
        or mask.shape != array.shape[: mask.ndim]
        or values.ndim > array.ndim - mask.ndim
    ):
        raise Error("a mask must be boolean, with the array's first axes, and be given a number or one pixel")
    return select(invert(mask), array, astype(values, array.dtype))


FUNCTIONS.update(
    {rule: partial(arithmetic, rule) for rule in ("add", "subtract", "multiply", "divide")}
    | {rule: partial(logic, rule) for rule in ("bitwise_and", "bitwise_or", "bitwise_xor")},
    equal=partial(compare, "equal", False),
    not_equal=partial(compare, "not_equal", False),
    greater=partial(compare, "greater", False),
    greater_equal=partial(compare, "greater_or_equal", False),
    less=partial(compare, "greater", True),
    less_equal=partial(compare, "greater_or_equal", True),
    invert=invert,
    negative=negative,
    absolute=absolute,
    conjugate=conjugate,
    astype=astype,
    broadcast=broadcast,
    replace=replace,
)
