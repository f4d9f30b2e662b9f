"""What OpenCV lacks for the objects of a mask."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import Error
from ._dispatch import operation
from ._programs import values_on_host
from ._tracing import Traced
from .cv2._mats import checked, mat_of
from .cv2._objects import boxes_and_centroids, mask_of, measured


class Objects(NamedTuple):
    """The figures of each label from 0. The last three are of the `values`, if there are any."""

    area: NDArray[np.int64]
    #: x, y, width and height.
    bounds: NDArray[np.int64]
    centroid: NDArray[np.float64]
    min: NDArray[np.int64] | None
    max: NDArray[np.int64] | None
    sum: NDArray[np.int64] | None


@checked
def measure_labels(labels: Any, count: int, values: Any = None) -> Objects:
    """Of each label below `count` in one frame, and of its pixels in `values`, which are one channel of uint8 or uint16.

    `cv2.connectedComponents` gives the count and the labels. One with no pixels has zeros, and a centroid of NaN.
    """
    count = int(*values_on_host(count)) if isinstance(count, Traced) else operator.index(count)
    if np.ndim(labels) != 2 or "int" not in str(labels.dtype) or count < 1:
        raise Error("it takes one frame of integer labels and a count above 0")
    table = measured((labels,) if values is None else (labels, values), count)
    least, most, total = [None] * 3 if values is None else table[:, 7:].T * (table[:, 0] > 0)
    return Objects(table[:, 0], *boxes_and_centroids(table), least, most, total)


def _like(mask: Any, graph: _core.Graph) -> Any:
    node = mask_of(mask)
    result = mat_of(mask._trace.add(graph, node), mask)
    return result != 0 if mask.dtype.kind == "b" else result


@operation
@checked
def remove_small(mask: Any, min_area: int, connectivity: int = 8) -> Any:
    """255, or True for a boolean mask, in the connected components that have at least `min_area` pixels."""
    return _like(mask, _core.remove_small(max(operator.index(min_area), 0), connectivity))


@operation
@checked
def fill_holes(mask: Any, connectivity: int = 8) -> Any:
    """255, or True for a boolean mask, in its objects and in all that they enclose. With 8, it is scipy's `binary_fill_holes`."""
    return _like(mask, _core.fill_holes(connectivity))
