"""Recording what a function does to its arrays, as a graph."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple, NoReturn

import numpy as np

from . import _core
from ._core import Error, Graph
from ._images import DTYPES, Desc, DType, Extent, Shape, depth_of, natural_extent
from ._libraries import library_of
from ._numbers import Formula, Number, derive
from ._views import FUNCTIONS, View, packed_strides


class Node(NamedTuple):
    """An image of the graph."""

    number: int
    desc: Desc


class Source:
    """An array that a run is given: its argument `index`, a `constant`, or what a `formula` of its numbers gives."""

    def __init__(
        self, shape: Shape, dtype: DType, index: int | None = None, constant: Any = None, formula: Formula | None = None
    ) -> None:
        self.shape, self.dtype = shape, dtype
        self.index, self.constant, self.formula = index, constant, formula
        #: The same values may be taken as several images.
        self.nodes: dict[Desc, Node] = {}


class Cell:
    """What some views show. Writing to one changes them all."""

    def __init__(self, content: Source | Node) -> None:
        self.content = content
        self.source = content if isinstance(content, Source) else None


class Trace:
    """A graph in the making."""

    def __init__(self, arrays: list[Any], numbers: Sequence[Any], has_f64: bool, is_torch: bool = False) -> None:
        self.builder = _core.Builder()
        self.arrays, self.numbers = arrays, numbers
        self.fixed_numbers: set[int] = set()
        self.has_f64, self.is_torch = has_f64, is_torch
        #: What a division of integers gives: it differs between numpy and PyTorch.
        self.default_float: DType = np.dtype(np.float32 if is_torch else np.float64)
        self.inputs: list[tuple[Source, Desc]] = []
        self.arguments: list[Traced] = []
        #: Device arrays that the function holds. They follow the arguments in every run.
        self.captured: list[Any] = []
        #: For each time that the host has needed values, what ran and what it gave.
        self.downloads: list[str] = []
        #: False if the arrays only stand for others of their shapes.
        self.has_values = True
        self.is_finished = False
        self.is_open = True

    def argument(self, array: Any) -> Traced:
        library = library_of(type(array))
        shape, dtype = library.describe(array)[:2] if library else (array.shape, array.dtype.newbyteorder("="))
        self.arguments.append(self._of(Source(shape, dtype, index=len(self.arguments))))
        return self.arguments[-1]

    def lift(self, array: Any) -> Traced:
        """An array that is no argument. One on the host is copied now."""
        if library_of(type(array)):
            self.captured.append(array)
            return self.argument(array)
        values = np.array(array, array.dtype.newbyteorder("="), order="C")
        return self._of(Source(values.shape, values.dtype, constant=values))

    def pixel(self, values: Sequence[Any], dtype: DType) -> Traced:
        """Some numbers as an array."""
        array = derive(lambda *numbers: np.array(numbers, dtype), *values)
        if isinstance(array, Number):
            return self._of(Source((len(values),), dtype, formula=array.formula))
        return self.lift(array)

    def _of(self, source: Source) -> Traced:
        return Traced(self, Cell(source), source.shape, source.dtype)

    def bind(self, source: Source, desc: Desc) -> Node:
        if desc not in source.nodes:
            source.nodes[desc] = Node(self.builder.input(), desc)
            self.inputs.append((source, desc))
        return source.nodes[desc]

    def add_many(self, graph: Graph, *inputs: Node) -> list[Node]:
        descs = graph.outputs([node.desc for node in inputs])
        first = self.builder.add(graph, [node.number for node in inputs], len(descs))
        return [Node(number, desc) for number, desc in enumerate(descs, first)]

    def add(self, graph: Graph, *inputs: Node) -> Node:
        [output] = self.add_many(graph, *inputs)
        return output

    def array(self, node: Node, shape: Shape, dtype: DType | None = None) -> Traced:
        """An image's values, in order, as an array. The default type is the depth's."""
        return Traced(self, Cell(node), shape, DTYPES[node.desc[4]] if dtype is None else dtype)


class Traced(View):
    """An array inside a function that is being traced. It has a shape and a type, but no values yet."""

    __slots__ = ("_cell", "_trace")

    def __init__(
        self, trace: Trace, cell: Cell, shape: Shape, dtype: DType, strides: Shape | None = None, offset: int = 0
    ) -> None:
        super().__init__(shape, dtype, strides, offset)
        self._trace = trace
        self._cell = cell

    def _view(self, shape: Shape, dtype: DType, strides: Shape, offset: int) -> Traced:
        return Traced(self._trace, self._cell, shape, dtype, strides, offset)

    def _is_whole(self) -> bool:
        """Whether it shows all of its cell, in order."""
        content = self._cell.content
        if isinstance(content, Source):
            total = prod(content.shape) * content.dtype.itemsize
        else:
            total = prod(content.desc[:4]) * DTYPES[content.desc[4]].itemsize
        return self._is_packed() and self.size * self.dtype.itemsize == total

    def _extent(self) -> Extent:
        """The image that it costs least to take it as."""
        content = self._cell.content
        is_made = isinstance(content, Node) and self._is_whole() and (self.dtype.kind != "c" or content.desc[3] == 2)
        return content.desc[:4] if isinstance(content, Node) and is_made else natural_extent(self.shape, self.dtype)

    def _node(self, extent: Extent | None = None, only_moves: bool = False) -> Node:
        """Its values, in order, as an image."""
        trace, content, depth = self._trace, self._cell.content, depth_of(self.dtype, only_moves)
        if not trace.is_open:
            raise Error("an array has been kept from inside a fused function: return it instead")
        if not self.size:
            raise Error(f"the array is empty: its shape is {self.shape}")
        desc = (*(extent or self._extent()), depth)
        if isinstance(content, Source):
            own = desc if self._is_whole() else (*natural_extent(content.shape, content.dtype), depth)
            content = trace.bind(content, own)
        if self._is_whole() and content.desc == desc:
            return content
        values = self._as_parts()
        return _by_steps(trace, content, values, desc) or trace.add(
            Graph.strided(values._offset, list(zip(values.shape, values._strides)), desc), content
        )

    def copy(self) -> Traced:
        return self._trace.array(self._node(only_moves=True), self.shape, self.dtype)

    def __setitem__(self, index: Any, values: Any) -> None:
        if isinstance(index, View | np.ndarray):
            index, values = ..., FUNCTIONS["replace"](self, index, values)
        target, source = self[index], self._cell.source
        if not target._is_whole() or (source and source.index is None):
            raise Error("inside a fused function, only the whole of an argument or of a result can be written")
        target._cell.content = FUNCTIONS["broadcast"](target, values)._node(only_moves=True)

    def __bool__(self) -> NoReturn:
        raise Error("Python cannot branch on a traced array, which has no values yet: branch outside the function")

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise Error("a traced array has no values yet: inside a fused function, only radixel's functions can take it")

    __float__ = __int__ = __index__ = __array__

    def __repr__(self) -> str:
        return f"Traced(shape={self.shape}, dtype={self.dtype})"


def _by_steps(trace: Trace, base: Node, view: Traced, desc: Desc) -> Node | None:
    """A view of `base` by operations that fuse, if it is a crop, a mirror image, a channel or the planes."""
    frames, rows, columns, channels = base.desc[:4]
    whole = packed_strides(base.desc[:4])
    planes = (frames, channels, rows, columns)
    if desc[:4] == (frames * channels, rows, columns, 1) and channels > 1:
        in_planes = view._view(planes, view.dtype, (whole[0], 1, whole[1], whole[2]), 0)
        if view._strides_as(planes) == in_planes._strides_as(planes):
            return trace.add(Graph.named("planar"), base)
    strides = view._strides_as(desc[:4])
    if strides is None or desc[0] != frames or desc[3] not in (1, channels):
        return None
    steps = [1 if length == 1 else stride / own for length, stride, own in zip(desc[:4], strides, whole)]
    (y, x), channel = divmod(view._offset // channels, columns), view._offset % channels
    is_upwards, is_leftwards = steps[1] < 0, steps[2] < 0
    top, left = y - is_upwards * (desc[1] - 1), x - is_leftwards * (desc[2] - 1)
    is_inside = 0 <= top <= rows - desc[1] and 0 <= left <= columns - desc[2] and channel + desc[3] <= channels
    if [steps[0], abs(steps[1]), abs(steps[2]), steps[3]] != [1] * 4 or not is_inside:
        return None
    if desc[3] < channels:
        base = trace.add_many(Graph.named("split"), base)[channel]
    if desc[1:3] != (rows, columns):
        base = trace.add(Graph.crop(left, top, desc[2], desc[1]), base)
    flip = [None, "flip_horizontal", "flip_vertical", "flip_both"][2 * is_upwards + is_leftwards]
    return trace.add(Graph.named(flip), base) if flip else base
