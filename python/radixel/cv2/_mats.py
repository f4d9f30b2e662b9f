"""OpenCV's conventions for arrays, types, sizes and errors."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._core import Error, Graph
from .._dispatch import ValuesNeeded, operation
from .._images import MAX_CHANNELS, Extent, depth_of
from .._interpolations import OPENCV, word_of
from .._libraries import to_numpy
from .._tracing import Node, Traced
from . import _constants as cv

P = ParamSpec("P")
R = TypeVar("R")

#: A numpy array, a `radixel.Array`, or one of PyTorch or CuPy. Results are of the same kind.
Mat = Any
Size = Any

_DEPTHS = {
    cv.CV_8U: "u8",
    cv.CV_8S: "i8",
    cv.CV_16U: "u16",
    cv.CV_16S: "i16",
    cv.CV_32S: "i32",
    cv.CV_64S: "i64",
    cv.CV_16F: "f16",
    cv.CV_32F: "f32",
    cv.CV_64F: "f64",
}
#: A type's other bits hold its channels.
_DEPTH_MASK = cv.CV_8UC2 - 1

#: As in OpenCV.
_MOST_CHANNELS = 128


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Make every fault of the arguments a `cv2.error` that names the function, as OpenCV does."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except ValuesNeeded:
            raise
        except (TypeError, ValueError, OverflowError) as fault:
            name = function.__name__.lstrip("_")
            raise Error(f"{name}: {str(fault).removeprefix(f'{name}: ')}") from None

    return call


def cv_operation(function: Callable[P, R]) -> Callable[P, R]:
    return operation(checked(function))


def extent_of(mat: Any) -> Extent:
    """Of `(W,)`, `(H, W)` or `(H, W, C)`, or of a batch `(N, H, W, C)`."""
    if not isinstance(mat, Traced):
        hint = " (imread gives that for a missing file)" if mat is None else ""
        raise Error(f"an image must be an array, and not {type(mat).__name__}{hint}")
    if mat.dtype.kind == "c" or not 1 <= mat.ndim <= 4:
        raise Error(f"an image is real values along 1 to 4 axes, and not {mat.shape} of {mat.dtype}")
    *_, frames, rows, columns, channels = (1, 1, *mat.shape, 1) if mat.ndim < 3 else (1, *mat.shape)
    # PyTorch's habit is channels first, so its tensors are suspected sooner.
    if channels > (16 if mat._trace.is_torch and rows <= MAX_CHANNELS else _MOST_CHANNELS):
        raise Error(f"an image has its channels last, as in (H, W, C), so {mat.shape} is none: move that axis")
    return frames, rows, columns, channels


def node_of(mat: Any, only_moves: bool = False) -> Node:
    extent = extent_of(mat)
    if mat.dtype.kind == "b" and not only_moves:
        raise Error("a boolean array can only be moved, or be a mask: convert it with astype")
    node: Node = mat._node(extent, only_moves)
    return node


def mat_of(node: Node, like: Traced, only_moves: bool = False) -> Traced:
    """One channel has no axis, except in a batch."""
    frames, rows, columns, channels, _ = node.desc
    shape = (frames, rows, columns, channels) if like.ndim == 4 else (rows, columns, channels)[: 2 + (channels > 1)]
    return like._trace.array(node, shape, like.dtype if only_moves else None)


def each_channel(graph: Graph, src: Any, *others: Node, only_moves: bool = False) -> Traced:
    """An operation that treats all channels alike. Where an image has too many, they go as frames."""
    frames, rows, columns, channels = extent_of(src)
    if channels <= MAX_CHANNELS:
        return mat_of(src._trace.add(graph, node_of(src, only_moves), *others), src, only_moves)
    planes = src.reshape(frames, rows, columns, channels).transpose(0, 3, 1, 2)
    node = src._trace.add(graph, planes._node((frames * channels, rows, columns, 1), only_moves), *others)
    result: Traced = src._trace.array(node, (frames, channels, *node.desc[1:3]), src.dtype if only_moves else None)
    return result.transpose(0, 2, 3, 1)[0 if src.ndim == 3 else ...].copy()


def fits(dst: Any, result: Traced) -> bool:
    """Whether OpenCV would write `result` into `dst`, and not make a new array."""
    return dst is not None and (extent_of(dst), dst.dtype) == (extent_of(result), result.dtype)


def into(dst: Any, result: Traced) -> Any:
    if not isinstance(dst, Traced | None):
        raise Error(f"dst must be an array or None, and not {dst!r}: was that meant for a later argument?")
    if dst is None or not dst.size or not fits(dst, result):
        return result
    dst[...] = result.reshape(dst.shape)
    return dst


def written(dst: Any, result: Any) -> Any:
    """`into`, for a result that is worked out on the host."""
    if result is None or not isinstance(dst, np.ndarray) or (dst.shape, dst.dtype) != (result.shape, result.dtype):
        return result
    dst[...] = result
    return dst


def depth_by_number(number: Any, like: Traced) -> str:
    """A negative `number` means the depth of `like`."""
    number = operator.index(number)
    depth = depth_of(like.dtype) if number < 0 else _DEPTHS.get(number & _DEPTH_MASK)
    if depth is None:
        raise Error(f"the depth {number} is not supported")
    return depth


def pair_of(values: Any, name: str) -> tuple[int, int]:
    if isinstance(values, Traced):
        raise ValuesNeeded(name, values.shape)
    if not isinstance(values, tuple | list | np.ndarray) or len(values) != 2:
        raise Error(f"{name} must be a tuple of two integers")
    return operator.index(values[0]), operator.index(values[1])


def size_of(values: Any, name: str) -> tuple[int, int]:
    size = pair_of(values, name)
    if min(size) < 0:
        raise Error(f"{name} cannot be {size}")
    return size


def optional_size(values: Any, name: str) -> tuple[int, int] | None:
    """OpenCV takes an empty size for none."""
    size = None if values is None or (isinstance(values, tuple) and not values) else size_of(values, name)
    return size if size and min(size) else None


def interpolation_of(number: Any) -> str:
    return OPENCV[word_of(operator.index(number), OPENCV)]


def matrix_of(values: Any, name: str, *shapes: tuple[int, ...]) -> NDArray[np.float64]:
    """A few numbers on the host, in one of the `shapes` if any are given."""
    if isinstance(values, Traced):
        raise Error(f"{name} must be numbers, and not a traced array")
    matrix = to_numpy(values).astype(np.float64, order="C")
    if shapes and matrix.shape not in shapes:
        raise Error(f"{name} must have the shape {' or '.join(map(str, shapes))}, and not {matrix.shape}")
    return matrix


def border_values(value: Any, image: Any) -> list[float]:
    """For `each_channel`, which takes only one if the image has many channels."""
    channels = extent_of(image)[3]
    values = [float(own) for own in scalar_of(value, min(channels, MAX_CHANNELS))]
    if channels > MAX_CHANNELS and len(set(values)) > 1:
        raise Error("for more than 4 channels, a border's four values must be equal")
    return values[:1] if channels > MAX_CHANNELS else values


def border_of(border_type: Any) -> int:
    """An array from Python has no parent, so every border is isolated."""
    border: int = operator.index(border_type) & ~cv.BORDER_ISOLATED
    if not cv.BORDER_CONSTANT <= border <= cv.BORDER_REFLECT_101:
        name = "BORDER_TRANSPARENT" if border == cv.BORDER_TRANSPARENT else f"the border type {border_type}"
        raise Error(f"{name} is not supported")
    return border


def scalar_of(value: Any, channels: int) -> list[Any]:
    """OpenCV's `Scalar`: up to four values, with zeros for the channels after them."""
    if isinstance(value, Traced):
        raise ValuesNeeded("a scalar", value.shape)
    values = list(value) if isinstance(value, tuple | list) else [0 if value is None else value]
    if len(values) > MAX_CHANNELS:
        raise Error(f"a scalar has at most 4 values, and not {len(values)}")
    return (values + [0] * channels)[:channels]


def check_hint(hint: Any) -> None:
    """A hint only permits a rougher result."""
    if hint not in (cv.ALGO_HINT_DEFAULT, cv.ALGO_HINT_ACCURATE, cv.ALGO_HINT_APPROX):
        raise Error(f"there is no hint {hint}")
