"""Histograms, and equalising."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _core
from .._core import Error, Graph
from .._dispatch import ValuesNeeded, operation
from .._images import MAX_CHANNELS
from .._tracing import Node, Traced
from ._figures import as_number, figures_of, masks_of, real_depth
from ._mats import Mat, Size, checked, cv_operation, extent_of, into, mat_of, node_of, size_of


def _numbers(values: Any, name: str) -> list[Any]:
    if isinstance(values, Traced):
        raise ValuesNeeded(name, values.shape)
    return [] if values is None else list(values)


def _binned(
    images: Any, channels: Any, sizes: list[int], ranges: Any
) -> tuple[Traced, Node, list[tuple[int, int, float, float]]]:
    """The first image, one that has all the channels, and the axes."""
    if not isinstance(images, list | tuple) or not images:
        raise Error("images must be a list of arrays, such as [image]")
    owners = [(image, channel) for image in images for channel in range(extent_of(image)[3])]
    first, ends = images[0], _numbers(ranges, "ranges")
    chosen = [operator.index(channel) for channel in _numbers(channels, "channels")] or list(range(len(sizes)))
    ends = ends or [0, 256] * len(sizes) * (first.dtype == np.uint8)
    if not 1 <= len(chosen) == len(sizes) == len(ends) / 2 <= 3:
        raise Error("it takes 1 to 3 channels, and for each a count of bins and the two ends of a range")
    if not all(0 <= channel < len(owners) for channel in chosen) or min(sizes) < 1:
        raise Error(f"channels must be below {len(owners)} and counts above 0, and not {chosen} and {sizes}")
    if len({(extent_of(image)[:3], image.dtype) for image in images}) > 1:
        raise Error("the images must have one size and one type")
    if len(images) == 1 and len(owners) <= MAX_CHANNELS:
        node = node_of(first)
    else:
        planes = [image.reshape(extent_of(image))[..., own : own + 1] for image, own in (owners[c] for c in chosen)]
        nodes, chosen = [node_of(plane) for plane in planes], list(range(len(chosen)))
        node = first._trace.add(Graph.named("merge"), *nodes) if nodes[1:] else nodes[0]
    limits = np.array([float(end) for end in ends], np.float32).tolist()
    return first, node, list(zip(chosen, sizes, limits[::2], limits[1::2]))


@cv_operation
def calcHist(
    images: Sequence[Mat],
    channels: Sequence[int],
    mask: Mat,
    histSize: Sequence[int],
    ranges: Sequence[float],
    hist: Mat = None,
    accumulate: bool = False,
) -> Mat:
    """The counts of up to three channels in equal bins, as float32.

    Unlike in OpenCV, unmasked uint16 is binned in float64 like the rest, so no value on an edge moves.
    """
    sizes = [operator.index(size) for size in _numbers(histSize, "histSize")]
    first, image, axes = _binned(images, channels, sizes, ranges)
    counts = figures_of(
        first._trace.add(_core.histogram(axes, mask is not None), image, *masks_of(mask, first)), first, *sizes
    )
    result = counts.astype(np.float32)
    if hist is not None and (hist.size, hist.dtype) == (result.size, result.dtype):
        result = result.reshape(hist.shape)
    return into(hist, result + hist if accumulate and hist is not None and hist.shape == result.shape else result)


@cv_operation
def calcBackProject(
    images: Sequence[Mat], channels: Sequence[int], hist: Mat, ranges: Sequence[float], scale: float, dst: Mat = None
) -> Mat:
    """The count in `hist` of each pixel's bin, times `scale`."""
    extent_of(hist)
    sizes = [hist.size] if len(_numbers(channels, "channels")) == 1 and hist.size in hist.shape else list(hist.shape)
    first, image, axes = _binned(images, channels, sizes, ranges)
    counts = hist._node((1, math.prod(sizes[:-1]), sizes[-1], 1))
    return into(dst, mat_of(first._trace.add(_core.back_project(axes, scale), image, counts), first))


@operation
def _compare(first: Any, second: Any, method: int) -> Traced:
    extent_of(first), extent_of(second)
    if first.size != second.size:
        raise Error(f"the histograms must have one size, and not {first.shape} and {second.shape}")
    trace, row = first._trace, (1, 1, first.size, 1)
    wide = trace.add(Graph.convert(real_depth(first), None), first._node(row))
    compared: Traced = trace.array(trace.add(_core.compare_hist(method), wide, second._node(row)), ())
    return compared


@checked
def compareHist(H1: Mat, H2: Mat, method: int) -> Any:
    """How alike two histograms are, by one of the `HISTCMP_` methods."""
    return as_number(_compare(H1, H2, method))


def _on_grey(graph: Graph, src: Any, dst: Any) -> Any:
    image = node_of(src)
    return into(dst, mat_of(src._trace.add(graph, image), src))


@cv_operation
def equalizeHist(src: Mat, dst: Mat = None) -> Mat:
    """Spread one channel of uint8 or uint16 evenly over its levels."""
    return _on_grey(Graph.named("equalize"), src, dst)


@operation
def _clahe(src: Any, limit: float, tiles: tuple[int, int], dst: Any) -> Any:
    return _on_grey(_core.clahe(limit, tiles), src, dst)


class CLAHE:
    """Equalises each tile of an image by its own histogram. `createCLAHE` makes one."""

    def __init__(self, limit: float, tiles: Size) -> None:
        self.setClipLimit(limit)
        self.setTilesGridSize(tiles)

    @checked
    def apply(self, src: Mat, dst: Mat = None) -> Mat:
        """The result for one channel of uint8 or uint16."""
        return _clahe(src, self._limit, self._tiles, dst)

    def getClipLimit(self) -> float:
        """How many times the average count a level may have. With 0 there is no limit."""
        return self._limit

    @checked
    def setClipLimit(self, clipLimit: float) -> None:
        """See `getClipLimit`."""
        self._limit = float(clipLimit)

    def getTilesGridSize(self) -> tuple[int, int]:
        """The tiles across and down."""
        return self._tiles

    @checked
    def setTilesGridSize(self, tileGridSize: Size) -> None:
        """See `getTilesGridSize`."""
        self._tiles = size_of(tileGridSize, "tileGridSize")

    def collectGarbage(self) -> None:
        """It keeps no buffers of its own."""


def createCLAHE(clipLimit: float = 40.0, tileGridSize: Size = (8, 8)) -> CLAHE:
    """An object whose `apply` equalises each tile of an image, with a limit on the contrast."""
    return CLAHE(clipLimit, tileGridSize)
