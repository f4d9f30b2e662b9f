"""Colour conversion, and channels."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core import Error, Graph
from .._dispatch import ValuesNeeded
from .._images import MAX_CHANNELS
from .._tracing import Traced
from . import _color_codes
from ._mats import Mat, check_hint, cv_operation, extent_of, into, mat_of, node_of

_NAMES = {number: name for name, number in vars(_color_codes).items() if name.startswith("COLOR_")}


def _convert(code: Any, channels: Any, *planes: Any) -> Any:
    name = _NAMES.get(operator.index(code))
    if name is None:
        raise Error(f"there is no colour conversion {code}")
    nodes, trace = [node_of(plane) for plane in planes], planes[0]._trace
    graph = Graph.cvt_color(name, None)
    if channels > 0 and channels != graph.outputs([node.desc for node in nodes])[0][3]:
        graph = Graph.cvt_color(name, channels)
    return mat_of(trace.add(graph, *nodes), planes[0])


@cv_operation
def cvtColor(src: Mat, code: int, dst: Mat = None, dstCn: int = 0, hint: int = 0) -> Mat:
    """The image in another colour space, by one of the `COLOR_` codes.

    Unlike in OpenCV, no result depends on a pixel's column, and Lab of floats comes from its formula, not from a table.
    """
    check_hint(hint)
    if extent_of(src)[3] == 1 and _color_codes.COLOR_BGR2BGRA <= code <= _color_codes.COLOR_BGRA2RGBA:
        # OpenCV's codes that only move channels take grey too.
        src = _convert(_color_codes.COLOR_GRAY2BGR, 0, src)
    return into(dst, _convert(code, dstCn, src))


@cv_operation
def cvtColorTwoPlane(src1: Mat, src2: Mat, code: int, dst: Mat = None, hint: int = 0) -> Mat:
    """An NV12 or NV21 frame as RGB or BGR, from its luma and its two channels of chroma."""
    check_hint(hint)
    return into(dst, _convert(code, 0, src1, src2))


@cv_operation
def demosaicing(src: Mat, code: int, dst: Mat = None, dstCn: int = 0) -> Mat:
    """A Bayer mosaic in colour or grey."""
    if "BAYER" not in _NAMES.get(code, "").upper():
        raise Error(f"the code {code} is not one for a Bayer mosaic")
    return into(dst, _convert(code, dstCn, src))


@cv_operation
def extractChannel(src: Mat, coi: int, dst: Mat = None) -> Mat:
    """The channel numbered `coi`."""
    extent = extent_of(src)
    if not 0 <= coi < extent[3]:
        raise Error(f"there is no channel {coi} among {extent[3]}")
    node = src.reshape(extent)[..., coi]._node((*extent[:3], 1), only_moves=True)
    return into(dst, mat_of(node, src, only_moves=True))


@cv_operation
def split(m: Mat, mv: Sequence[Mat] | None = None) -> Sequence[Mat]:
    """Each channel as an array of its own."""
    channels = extent_of(m)[3]
    return tuple(
        extractChannel(m, channel, dst) for channel, dst in zip(range(channels), [*(mv or ()), *[None] * channels])
    )


@cv_operation
def merge(mv: Sequence[Mat], dst: Mat = None) -> Mat:
    """One array with the channels of all of `mv`."""
    mats = list(mv)
    if len({(extent_of(mat)[:3], mat.dtype) for mat in mats}) != 1:
        raise Error("it needs one or more arrays, all of one size and type")
    first, channels = mats[0], sum(extent_of(mat)[3] for mat in mats)
    if channels <= MAX_CHANNELS:
        nodes = [node_of(mat, only_moves=True) for mat in mats]
        node = first._trace.add(Graph.named("merge"), *nodes) if len(nodes) > 1 else nodes[0]
        return into(dst, mat_of(node, first, only_moves=True))
    return into(dst, _joined(mats).copy())


@cv_operation
def mixChannels(src: Sequence[Mat], dst: Sequence[Mat], fromTo: Sequence[int]) -> Sequence[Mat]:
    """Copy channels of `src` into channels of `dst`, by pairs of their numbers. A source of -1 gives zeros."""
    sources, targets = ([own] if isinstance(own, Traced) else list(own) for own in (src, dst))
    if isinstance(fromTo, Traced):
        raise ValuesNeeded("fromTo", fromTo.shape)
    counts = [sum(extent_of(mat)[3] for mat in mats) for mats in (sources, targets)]
    if (
        len(fromTo) % 2
        or any(own >= counts[0] for own in fromTo[::2])
        or any(not 0 <= own < counts[1] for own in fromTo[1::2])
    ):
        raise Error(f"fromTo must be pairs of one of {counts[0]} channels and one of {counts[1]}, and not {fromTo}")
    chosen, nodes, first = dict(zip(fromTo[1::2], fromTo[::2])), [node_of(mat, only_moves=True) for mat in sources], 0
    for target in targets:
        own = [chosen.get(first + channel, counts[0] + channel) for channel in range(extent_of(target)[3])]
        graph = Graph.mix_channels([None if channel < 0 else channel for channel in own])
        node = target._trace.add(graph, *nodes, node_of(target, only_moves=True))
        target[...], first = target._trace.array(node, target.shape, target.dtype), first + len(own)
    return tuple(targets)


def _joined(mats: list[Any]) -> Any:
    """For any number of channels. Each half is padded with the other's, with a frame for each pixel."""
    if len(mats) == 1:
        return mats[0].reshape(extent_of(mats[0])[0 if mats[0].ndim == 4 else 1 :])
    halves = [_joined(mats[: len(mats) // 2]), _joined(mats[len(mats) // 2 :])]
    trace, (left, right) = mats[0]._trace, (half.shape[-1] for half in halves)
    shape, pixels = (*halves[0].shape[:-1], left + right), halves[0].size // left
    padded = [
        trace.add(Graph.pad(margins, 0, [0.0]), half._node((pixels, 1, half.shape[-1], 1), only_moves=True))
        for half, margins in zip(halves, [(0, 0, 0, right), (0, 0, left, 0)])
    ]
    is_left = trace.lift(np.arange(left + right) < left)._node((1, 1, left + right, 1))
    return trace.array(trace.add(Graph.named("select"), *padded, is_left), shape, mats[0].dtype)
