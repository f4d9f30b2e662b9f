"""Reading and writing pictures."""

from __future__ import annotations

import operator
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import Error
from .._devices import device
from .._images import DTYPES, MAX_CHANNELS, bytes_of, depth_of
from .._libraries import to_numpy
from . import _constants as cv
from ._color import cvtColor
from ._color_codes import COLOR_GRAY2BGR, COLOR_RGB2BGR, COLOR_RGB2GRAY, COLOR_RGBA2BGRA
from ._mats import Mat, checked

Path = str | os.PathLike[str]

_KNOWN_FLAGS = (
    cv.IMREAD_COLOR | cv.IMREAD_ANYDEPTH | cv.IMREAD_ANYCOLOR | cv.IMREAD_IGNORE_ORIENTATION | cv.IMREAD_COLOR_RGB
)
_PARAMETERS = [f"IMWRITE_JPEG_{word}" for word in ("QUALITY", "PROGRESSIVE", "OPTIMIZE", "SAMPLING_FACTOR")]
_PARAMETERS += ["IMWRITE_PNG_COMPRESSION"]
#: libpng's weights of red, green and blue, in 32768ths.
_PNG_GREY_WEIGHTS = np.array([9797, 19234, 3737], np.uint32)


def _as_stored(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    """Undoes an Exif orientation."""
    pixels = pixels.swapaxes(0, 1) if orientation >= 5 else pixels
    return pixels[:: -1 if orientation in (3, 4, 6, 7) else 1, :: -1 if orientation in (2, 3, 7, 8) else 1]


def _rounded_to_bytes(values: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(np.nan_to_num(values).clip(0, 255)), np.uint8)


def _as_bytes(pixels: NDArray[Any], format: str) -> NDArray[Any]:
    if pixels.dtype == np.uint8:
        return pixels
    if pixels.dtype == np.uint16:
        is_rounded = format == "TIFF" and pixels.shape[2] >= 3
        return ((pixels.astype(np.uint32) + 128) // 257 if is_rounded else pixels >> 8).astype(np.uint8)
    if format not in ("HDR", "PFM"):
        raise Error(f"its {pixels.dtype} values have no known range: read it with IMREAD_ANYDEPTH or IMREAD_UNCHANGED")
    return _rounded_to_bytes(pixels * (255 if format == "HDR" else 1))


def _converted(pixels: NDArray[Any], code: int) -> NDArray[Any]:
    """At any depth, where `cvtColor` takes only some."""
    if pixels.dtype in (np.uint8, np.uint16, np.float32):
        with device("native"):
            result: NDArray[Any] = cvtColor(pixels, code)
        return result
    if code == COLOR_RGB2GRAY:
        raise Error(f"its {pixels.dtype} colours cannot be made grey: read it with IMREAD_UNCHANGED")
    return pixels.take({COLOR_GRAY2BGR: [0, 0, 0], COLOR_RGB2BGR: [2, 1, 0], COLOR_RGBA2BGRA: [2, 1, 0, 3]}[code], 2)


def _decode(source: Any, flags: int) -> NDArray[Any]:
    is_unchanged = operator.index(flags) == cv.IMREAD_UNCHANGED
    if not is_unchanged and flags & ~_KNOWN_FLAGS:
        raise Error(f"the flags {flags} are not supported: there is no IMREAD_REDUCED_ or IMREAD_LOAD_GDAL")
    wants_colour = not is_unchanged and flags & (cv.IMREAD_COLOR | cv.IMREAD_COLOR_RGB)
    wants_grey = not is_unchanged and not wants_colour and not flags & cv.IMREAD_ANYCOLOR
    values, (_, *shape, depth), stored = _core.read_picture(source, wants_grey)
    format, white, white_is_zero, orientation, had_palette = stored
    pixels = values.view(DTYPES[depth]).reshape(shape)
    if flags & cv.IMREAD_IGNORE_ORIENTATION and format != "TIFF":
        pixels = _as_stored(pixels, orientation)
    if white and format != "PNM":
        # OpenCV widens fewer bits to the whole depth.
        pixels = pixels * (255 // white) if depth == "u8" else pixels << (16 - white.bit_length())
    if white_is_zero and not flags & cv.IMREAD_ANYDEPTH and depth in ("u8", "u16"):
        pixels = ~pixels
    if had_palette and (pixels == pixels[..., :1]).all():
        pixels, shape[2] = pixels[..., :1], 1
    if is_unchanged and shape[2] % 2 == 0:
        return pixels.take([0, 0, 0, 1], 2) if shape[2] == 2 else _converted(pixels, COLOR_RGBA2BGRA)

    pixels = pixels[..., : 1 if shape[2] < 3 else 3]
    if wants_grey and shape[2] >= 3 and format == "PNG":
        bias = 0 if depth == "u8" else 1 << 14
        pixels = ((pixels @ _PNG_GREY_WEIGHTS + bias) >> 15).astype(pixels.dtype)[..., None]
    if not flags & cv.IMREAD_ANYDEPTH:
        pixels = _as_bytes(pixels, format)
    if pixels.shape[2] == 1:
        wants_colour = wants_colour or (shape[2] == 2 and not wants_grey)
        return _converted(pixels, COLOR_GRAY2BGR) if wants_colour else np.ascontiguousarray(pixels[..., 0])
    if not is_unchanged and flags & cv.IMREAD_COLOR_RGB:
        return np.ascontiguousarray(pixels)
    return _converted(pixels, COLOR_RGB2GRAY if wants_grey else COLOR_RGB2BGR)


@checked
def imread(filename: Path, flags: int = cv.IMREAD_COLOR) -> Any:
    """A file's first picture, in BGR order. A file that cannot be opened gives None.

    Unlike in OpenCV, a damaged file raises. Grey from a colour TIFF, BMP, PNM or WebP is by `cvtColor`'s formula, which
    is within 1 of each decoder's own, or 2 of 65,535.
    """
    try:
        return _decode(os.fspath(filename), flags)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError):
        return None
    except (Error, OSError) as fault:
        raise Error(f"{filename}: {fault}") from None


@checked
def imdecode(buf: Mat, flags: int) -> Any:
    """The first picture in an array of a file's bytes, in BGR order.

    Unlike in OpenCV, damaged bytes raise.
    """
    return _decode(
        np.frombuffer(buf, np.uint8) if isinstance(buf, bytes | bytearray) else bytes_of(to_numpy(buf)), flags
    )


def _encode(path: str, in_memory: bool, img: Any, params: Sequence[int] | None) -> bytes:
    pixels, extension = to_numpy(img), os.path.splitext(path)[1].lower()
    if pixels.dtype == bool:
        pixels = pixels * np.uint8(255)
    if pixels.dtype.kind not in "fiu" or not 1 <= pixels.ndim <= 3 or not pixels.size:
        raise Error(f"a picture is an array of (H, W) or (H, W, C) numbers, and not {pixels.shape} of {pixels.dtype}")
    pixels = pixels.astype(pixels.dtype.newbyteorder("="), copy=False).reshape(
        (1, *pixels.shape, 1)[pixels.ndim > 1 :][:3]
    )
    if pixels.shape[2] not in (1, 3, MAX_CHANNELS):
        raise Error(f"a picture has 1, 3 or 4 channels, and not {pixels.shape[2]}")
    words = [] if params is None else list(params)
    levels = dict(zip(words[::2], words[1::2], strict=True))
    for parameter in levels.keys() - {getattr(cv, name) for name in _PARAMETERS}:
        raise Error(f"the parameter {parameter} is not supported: there are {', '.join(_PARAMETERS)}")
    sampling = levels.get(cv.IMWRITE_JPEG_SAMPLING_FACTOR, cv.IMWRITE_JPEG_SAMPLING_FACTOR_420)
    if sampling not in (cv.IMWRITE_JPEG_SAMPLING_FACTOR_420, cv.IMWRITE_JPEG_SAMPLING_FACTOR_444):
        raise Error(f"the sampling factor {sampling} is not supported: there are those of 420 and 444")
    switches = [bool(levels.get(name)) for name in (cv.IMWRITE_JPEG_PROGRESSIVE, cv.IMWRITE_JPEG_OPTIMIZE)]
    jpeg = (sampling == cv.IMWRITE_JPEG_SAMPLING_FACTOR_420, *switches)

    # As OpenCV does, it rounds to bytes what the format cannot hold.
    holds_words = extension in (".png", ".pgm", ".ppm", ".pam", ".pnm") and pixels.dtype == np.uint16
    if pixels.dtype != np.uint8 and extension not in (".tif", ".tiff") and not holds_words:
        pixels = _rounded_to_bytes(pixels)
    if pixels.shape[2] > 1:
        keeps_alpha = pixels.shape[2] == MAX_CHANNELS and extension not in (".jpg", ".jpeg")
        pixels = _converted(pixels, COLOR_RGBA2BGRA if keeps_alpha else COLOR_RGB2BGR)
    quality, compression = (
        min(max(int(levels[name]), 0), most) if name in levels else None
        for name, most in ((cv.IMWRITE_JPEG_QUALITY, 100), (cv.IMWRITE_PNG_COMPRESSION, 9))
    )
    rows, columns, channels = pixels.shape
    desc = (1, rows, columns, channels, depth_of(pixels.dtype))
    return _core.write_picture(path, in_memory, desc, bytes_of(pixels), (quality, compression), jpeg)


@checked
def imwrite(filename: Path, img: Mat, params: Sequence[int] | None = None) -> bool:
    """Write a grey, BGR or BGRA picture in the format of the file's extension.

    Unlike in OpenCV, a failure raises, and keeps any old file. WebP is always lossless. The only parameters are PNG's
    compression, and JPEG's quality, progression, optimisation and sampling of 420 or 444.
    """
    try:
        _encode(os.fspath(filename), False, img, params)
    except OSError as fault:
        raise Error(f"{filename}: {fault}") from None
    return True


@checked
def imencode(ext: str, img: Mat, params: Sequence[int] | None = None) -> tuple[bool, NDArray[np.uint8]]:
    """The bytes of the file that `imwrite` would make for the extension `ext`, after True."""
    return True, np.frombuffer(bytearray(_encode(f"picture{ext}", True, img, params)), np.uint8)
