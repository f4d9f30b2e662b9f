"""Functions of images, over arrays that no one machine need hold. It needs Dask: `pip install 'radixel[dask]'`."""

from __future__ import annotations

import itertools
import re
import sys
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod
from typing import Any

import dask.array
import numpy as np

from . import _core
from ._core import Error
from ._devices import AUTO, device, named, open_device
from ._dispatch import Fused
from ._images import Desc, DType, Shape
from ._tracing import Trace, Traced

__all__ = ["map_overlap"]


@dataclass(frozen=True)
class _Job:
    """What each task carries to its worker."""

    function: Callable[..., Any] = field(compare=False)
    forms: tuple[tuple[Shape, DType], ...]
    device: str
    token: uuid.UUID = field(default_factory=uuid.uuid4)

    def __call__(self, *blocks: Any) -> Any:
        word = next((word for word in (self.device, named.get()) if word != AUTO), None) or _own_device()
        with device(word):
            return _for_blocks(self, word)(*blocks)


class _WholeGraph:
    """The function as it is on the whole arrays, so that nothing in it sees a block's shape."""

    def __init__(self, job: _Job, has_f64: bool) -> None:
        stand_ins = [np.broadcast_to(np.zeros((), dtype), shape) for shape, dtype in job.forms]
        trace = Trace(stand_ins, (), has_f64)
        trace.has_values = False
        result = job.function(*map(trace.argument, stand_ins))
        if not isinstance(result, Traced):
            raise Error(
                f"the function must return one array that comes from its arguments, and not {type(result).__name__}"
            )
        if trace.captured:
            raise Error("the function holds an array on a device, which cannot go to the workers")
        output = result._node(only_moves=True)
        self._graph, self._inputs = trace.builder.snapshot([output.number]), trace.inputs
        radius, alignment, frames = self._graph.halo([desc for _, desc in self._inputs])
        #: The count of leading axes, which may be cut: any frames, and then rows and columns. The rest are channels.
        self.axes = _leading_axes(job.forms[0][0], output.desc)
        leading = job.forms[0][0][: self.axes]
        if any(shape[: self.axes] != leading for shape in (result.shape, *(shape for shape, _ in job.forms))):
            raise Error(f"the result and every array must start with the shape {leading}")
        for source, desc in self._inputs:
            if source.index is not None and desc[:3] != output.desc[:3]:
                raise Error("the function takes its arrays along other axes than its result")
            if source.index is None and desc[1:3] == output.desc[1:3] and prod(leading) > 1:
                raise Error("the function holds an array as large as the image: give that to map_overlap too")
        self.channels, self.dtype = result.shape[self.axes :], result.dtype
        if frames and self.axes > 3:
            raise Error("the function reads through the frames, which must then be one axis")
        self.depths = ([0] * self.axes + [min(frames, leading[0]), *radius[::-1]])[-self.axes :]
        self.alignments = ([1] * self.axes + alignment[::-1])[-self.axes :]

    def __call__(self, *blocks: Traced) -> Traced:
        trace, leading = blocks[0]._trace, blocks[0].shape[: self.axes]
        inputs = [
            trace.lift(source.constant)._node(desc[:4], only_moves=True)
            if source.index is None
            else blocks[source.index]._node((*_plane(leading), desc[3]), only_moves=True)
            for source, desc in self._inputs
        ]
        # A resize to the image's own size is a copy of the whole, but not of a block.
        self._graph.halo([node.desc for node in inputs])
        return trace.array(trace.add(self._graph, *inputs), leading + self.channels, self.dtype)


def _plane(shape: Shape) -> tuple[int, int, int]:
    *frames, rows, columns = (1, 1, *shape)
    return prod(frames), rows, columns


def _leading_axes(shape: Shape, image: Desc) -> int:
    for count in (len(shape), len(shape) - 1):
        if count > 0 and _plane(shape[:count]) == image[:3]:
            return count
    raise Error(f"the result must have the frames, rows and columns of the array, whose shape is {shape}")


@lru_cache(8)
def _for_blocks(job: _Job, word: str) -> Fused[..., Any]:
    return Fused(_WholeGraph(job, open_device(word).context.has_f64).__call__)


def _own_device() -> str:
    """The workers of a machine share out its GPUs, by the numbers that their names end in."""
    gpus = [word for word, _, is_gpu in _core.devices() if is_gpu]
    # OpenCL lists the same cards again.
    gpus = [word for word in gpus if word.startswith("cuda")] or gpus
    return gpus[_worker_number() % len(gpus)] if gpus else "native"


def _worker_number() -> int:
    try:
        name = str(sys.modules["distributed"].get_worker().name)
    except (KeyError, ValueError):
        return 0
    number = re.search(r"\d+$", name)
    return int(number[0]) if number else 0


def _merged(chunks: Shape, least: int, alignment: int) -> Shape:
    """Chunks that each cover a neighbour's halo, and start at a multiple of `alignment`."""
    cuts, end, length = [0], 0, sum(chunks)
    for chunk in chunks:
        end += chunk
        cut = end - end % alignment
        if min(cut - cuts[-1], length - cut) >= max(least, 1):
            cuts.append(cut)
    return tuple(np.diff([*cuts, length]).tolist())


def map_overlap(function: Callable[..., Any], array: Any, *others: Any) -> Any:
    """`function` of a Dask array, chunk by chunk, with the result that the whole array would give.

    The function is one that `radixel.fuse` takes, and gives an array of the same frames, rows and columns. The halo
    comes from its graph, and if none is enough, that is an error at once. `others` are more arguments of that size.
    """
    arrays = [dask.array.asarray(own) for own in (array, *others)]
    if any(np.isnan(own.size) for own in arrays):
        raise Error("the chunks' sizes are unknown: call compute_chunk_sizes() first")
    job = _Job(function, tuple((own.shape, own.dtype) for own in arrays), named.get())
    graph = _WholeGraph(job, True)
    # The halo is a multiple of the alignment too, so that a block starts where a tile may.
    depths = [depth + -depth % alignment for depth, alignment in zip(graph.depths, graph.alignments)]
    given = arrays[0].chunks[: graph.axes]
    chunks = tuple(map(_merged, given, depths, graph.alignments))
    halo = {axis: depth if len(chunks[axis]) > 1 else 0 for axis, depth in enumerate(depths)}

    # Each array has channels of its own, so those axes get indices that nothing else has.
    leading, spare, operands = range(graph.axes), itertools.count(graph.axes), []
    for own in arrays:
        own = own.rechunk(chunks + own.shape[graph.axes :])
        indices = (*leading, *itertools.islice(spare, own.ndim - graph.axes))
        operands += [dask.array.overlap.overlap(own, halo, "none", allow_rechunk=False), indices]
    new_axes = {next(spare): length for length in graph.channels}
    meta = np.empty((0,) * (graph.axes + len(new_axes)), graph.dtype)
    blocks = dask.array.blockwise(
        job,
        (*leading, *new_axes),
        *operands,
        new_axes=new_axes,
        concatenate=True,
        meta=meta,
        name=f"radixel-{job.token}",
    )
    return dask.array.overlap.trim_internal(blocks, halo, "none").rechunk(given + graph.channels)
