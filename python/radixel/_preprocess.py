"""Pictures of any sizes, or boxes in them, as one batch for a neural network."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._array import Array
from ._core import Error
from ._devices import Device
from ._images import MAX_CHANNELS, Desc, DType, Shape, bytes_of, depth_of
from ._interpolations import OPENCV, PILLOW, interpolation_named
from ._libraries import OWN, adapter_of, library_of, like, to_numpy
from ._programs import device_for
from ._tracing import Traced

Size = int | tuple[int, int]

#: Only "nearest" is a word of both.
_FILTERS = PILLOW | OPENCV
_options = lru_cache(64)(_core.Preprocess)


class Placement(NamedTuple):
    """Where a picture lies in the result of `preprocess`. Each is along x and y."""

    #: A negative coordinate means that so much is cut off.
    origin: tuple[int, ...]
    size: tuple[int, ...]
    scale: tuple[float, ...]

    def to_picture(self, points: ArrayLike) -> NDArray[np.float64]:
        """The picture's coordinates of the result's, along a last axis of x, y or of x1, y1, x2, y2."""
        given = to_numpy(points).astype(np.float64)
        pairs = given.reshape(*given.shape[:-1], given.shape[-1] // 2, 2)
        return ((pairs - self.origin) / self.scale).reshape(given.shape)


def _size(size: Any) -> tuple[int, int]:
    sides = [operator.index(side) for side in (size if isinstance(size, Sequence | np.ndarray) else (size, size))]
    if len(sides) != 2 or min(sides) < 1:
        raise Error(f"a size is one side, or a width and a height, above 0, and not {size}")
    return sides[0], sides[1]


def _numbers(values: Any) -> tuple[float, ...]:
    if isinstance(values, int | float):
        return (values,)
    return tuple(values if isinstance(values, tuple | list) else to_numpy(values).reshape(-1).tolist())


def placement(picture_size: Size, size: Size, fit: str = "stretch", resize_to: Size | None = None) -> Placement:
    """Where `preprocess` puts a picture, or a box, of `(width, height)`. It takes a network's findings back."""
    origin, own, scale = _core.placement((_size(size), _size(resize_to or size), fit), _size(picture_size))
    return Placement(tuple(origin), tuple(own), tuple(scale))


def _desc(shape: Shape, dtype: DType, is_luma: bool) -> Desc:
    """A plane of luma has no axis of channels, unless it has four axes."""
    axes = (*shape, 1) if len(shape) == 2 or (is_luma and len(shape) == 3 and shape[2] > 1) else shape
    if 0 in axes[-3:]:
        raise Error(f"a picture of the shape {shape} has no pixels")
    if len(axes) not in (3, 4) or axes[-1] > MAX_CHANNELS or dtype.kind not in "uif":
        raise Error(f"a picture is (H, W) or (H, W, C), and a batch (N, H, W, C), and not {shape} of {dtype}")
    frames, rows, columns, channels = (1, *axes)[-4:]
    return frames, rows, columns, channels, depth_of(dtype.newbyteorder("="))


def _boxes(boxes: Any, pictures: int) -> NDArray[np.float64]:
    """Each one's picture, and its corners."""
    given = to_numpy(boxes).astype(np.float64, order="C")
    if not given.size:
        return np.empty((0, 5))
    if given.ndim != 2 or given.shape[1] not in (4, 5) or (given.shape[1] == 4 and pictures != 1):
        raise Error(
            f"boxes in {pictures} picture(s) must be {'(N, 4) or ' * (pictures == 1)}(N, 5), and not {given.shape}"
        )
    given[:, -2:] += given[:, -4:-2]
    if given.shape[1] == 4:
        numbered = np.zeros((len(given), 5))
        numbered[:, 1:] = given
        return numbered
    if not np.isin(given[:, 0], range(pictures)).all():
        raise Error(f"the first of a box's five values must be the number of one of the {pictures} pictures")
    return given


def _uploaded(device: Device, arrays: list[Any]) -> list[Any]:
    """numpy's go into one buffer, so that any number of them take one transfer and one launch."""
    on_host = [bytes_of(array) for array in arrays if isinstance(array, np.ndarray)]
    if not on_host:
        return arrays
    storage = Array._holding(device, np.concatenate(on_host) if len(on_host) > 1 else on_host[0])._storage
    starts = iter(np.cumsum([0, *map(len, on_host)]).tolist())
    return [
        Array(storage, own.shape, own.dtype, None, next(starts) // own.itemsize) if isinstance(own, np.ndarray) else own
        for own in arrays
    ]


def preprocess(
    images: Any,
    size: Size,
    *,
    boxes: Any = None,
    fit: str = "stretch",
    filter: str = "linear",
    mean: Any = 0.0,
    std: Any = 1.0,
    dtype: DTypeLike = np.float32,
    scale: float | None = None,
    resize_to: Size | None = None,
    fill: Any = 114,
    swap_rb: bool = False,
    nv12: bool = False,
    color_matrix: str = "bt601",
    full_range: bool = False,
) -> Any:
    """One NCHW batch of `(width, height)`, where the images live. Bytes on a GPU take one launch.

    `images` is a picture, a batch, or a list of pictures of any sizes. With `nv12`, a picture has 3/2 of its height, or
    is a tuple of its two planes. `boxes` are rows of x, y, w, h, after a picture's number if there are several. Their
    edges are rounded and cut to the picture, and one with no pixels is all `fill`. New sizes and boxes cost no compile.

    `fit` is "stretch", "letterbox" as in YOLO, or "crop" as in torchvision. With `resize_to` the picture is fitted to
    that, and the middle is taken. `filter` is OpenCV's "nearest", "linear", "cubic", "area", "lanczos4", "linear-exact"
    or "nearest-exact", or Pillow's antialiased "box", "bilinear", "hamming", "bicubic" or "lanczos".

    A value becomes `(value * scale - mean) / std`, where the default `scale` takes uint8 to between 0 and 1.
    """
    width, height = _size(size)
    dtype = np.dtype(str(dtype).removeprefix("torch.") if type(dtype).__module__ == "torch" else dtype)
    values = (bool(swap_rb), _numbers(fill), scale, _numbers(mean), _numbers(std), depth_of(dtype))
    frame = ((width, height), _size(resize_to or size), fit)
    options = _options(frame, interpolation_named(filter, _FILTERS), values, (color_matrix, bool(full_range)))
    pictures = images if isinstance(images, list) or (isinstance(images, tuple) and not nv12) else [images]
    planes = (2 if pictures and isinstance(pictures[0], tuple) else 1) if nv12 else 0
    if planes == 2 and not all(isinstance(own, tuple) and len(own) == 2 for own in pictures):
        raise Error("either every NV12 picture is a tuple of luma and chroma, or none is")
    given = [plane for picture in pictures for plane in picture] if planes == 2 else list(pictures)

    if given and isinstance(given[0], Traced):
        if len(pictures) > 1 or boxes is not None:
            raise Error("inside a fused function, preprocess takes one picture or one batch, and no boxes")
        nodes = [own._node(_desc(own.shape, own.dtype, nv12 and not index)[:4]) for index, own in enumerate(given)]
        node = given[0]._trace.add(options.graph(nv12), *nodes)
        return given[0]._trace.array(node, (nodes[0].desc[0], node.desc[0] // nodes[0].desc[0], height, width))

    adapters = [adapter_of(type(own)) for own in given]
    if not all(adapters):
        first = adapters.index(None)
        raise Error(f"picture {first // (planes or 1)} must be an array, and not {type(given[first]).__name__}")
    arrays = [adapter(own)[0] for adapter, own in zip(adapters, given) if adapter]
    forms = [
        library.describe(own)[:2] if (library := library_of(type(own))) else (own.shape, own.dtype) for own in arrays
    ]
    descs = [_desc(sides, own, nv12 and index % planes == 0) for index, (sides, own) in enumerate(forms)]
    if len({desc[4] for desc in descs}) > 1:
        raise Error(
            f"the pictures must have one type, and not {' and '.join(sorted({str(form[1]) for form in forms}))}"
        )
    count = sum(desc[0] for desc in descs[:: planes or 1])
    corners = None if boxes is None else _boxes(boxes, count)
    shape = (count if corners is None else len(corners), descs[0][3] if descs and not nv12 else 3, height, width)
    filled = [index for index, desc in enumerate(descs) if desc[0]]
    batch = _run(
        options,
        [arrays[index] for index in filled],
        [descs[index] for index in filled],
        planes,
        corners,
        shape,
        dtype,
        device_for(arrays),
    )
    convert = like(given[0]) if given and isinstance(batch, np.ndarray) else None
    return convert(batch) if convert and (batch.size or not isinstance(given[0], Array)) else batch


def _run(
    options: _core.Preprocess,
    arrays: list[Any],
    descs: list[Desc],
    planes: int,
    boxes: NDArray[np.float64] | None,
    shape: Shape,
    dtype: DType,
    device: Device,
) -> Any:
    libraries = {library for own in arrays if (library := library_of(type(own)))}
    if len(libraries) > 1:
        raise Error("the pictures are several libraries' arrays: give one library's, and numpy's")
    library = next(iter(libraries), None)
    if not shape[0]:
        return (
            library.allocator(device, shape, dtype)()
            if library not in (None, OWN) and library
            else np.empty(shape, dtype)
        )
    output_desc, corners = (
        (shape[0] * shape[1], shape[2], shape[3], 1, depth_of(dtype)),
        None if boxes is None else boxes.reshape(-1),
    )
    if device.is_native:
        batch = np.empty(shape, dtype)
        options.run(device.context, [*zip(arrays, descs), (batch, output_desc)], planes, corners)
        return batch
    arrays, home = _uploaded(device, arrays), library or OWN
    owners, result = [library_of(type(own)) or OWN for own in arrays], home.allocator(device, shape, dtype)()
    context = device.on_stream(home.stream(device.cuda_ordinal or 0))
    images = [
        *((owner.parts(own), desc) for owner, own, desc in zip(owners, arrays, descs)),
        (home.parts(result), output_desc),
    ]
    while (unfit := options.run(context, images, planes, corners)) is not None:
        arrays[unfit] = owners[unfit].packed(arrays[unfit])
        images[unfit] = owners[unfit].parts(arrays[unfit]), descs[unfit]
    return result if library else result.numpy()
