"""`scipy.fft`'s transforms, along any axes of any array.

The signatures, `norm`s and types are scipy's. `overwrite_x` only permits what radixel never does, and the threads are
set by `radixel.set_num_threads`, so `workers` may not ask for fewer.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._core import Error
from ._fourier import (
    as_array,
    complex_transform,
    cosine_or_sine_transform,
    inverse_real_transform,
    real_transform,
    shift,
)

__all__ = [
    "dct", "dctn", "dst", "dstn", "fft", "fft2", "fftn", "fftshift", "idct", "idctn", "idst", "idstn", "ifft", "ifft2",
    "ifftn", "ifftshift", "irfft", "irfft2", "irfftn", "next_fast_len", "rfft", "rfft2", "rfftn",
]  # fmt: skip

Sides = int | Sequence[int] | None


def _sides(values: Any) -> Any:
    return values.tolist() if isinstance(values, np.ndarray) else list(values) if isinstance(values, range) else values


def _check_unused(workers: int | None, plan: Any = None) -> None:
    if plan is not None:
        raise NotImplementedError("radixel makes its own plans")
    if workers is not None and 0 <= workers < _core.threads():
        raise Error(f"workers={workers} cannot cap the threads: call radixel.set_num_threads({workers or 1})")


def _length(n: int | None) -> int | None:
    if n is not None and n < 1:
        raise Error(f"a transform cannot have the length {n}")
    return n


def fft(
    x: Any,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The discrete Fourier transform, along one axis."""
    _check_unused(workers, plan)
    return complex_transform(as_array(x), _length(n), axis, norm, False)


def fft2(
    x: Any,
    s: Sides = None,
    axes: Sides = (-2, -1),
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The discrete Fourier transform, along two axes."""
    _check_unused(workers, plan)
    return complex_transform(as_array(x), _sides(s), _sides(axes), norm, False)


def fftn(
    x: Any,
    s: Sides = None,
    axes: Sides = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The discrete Fourier transform, along any axes."""
    _check_unused(workers, plan)
    return complex_transform(as_array(x), _sides(s), _sides(axes), norm, False)


def ifft(
    x: Any,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse transform, along one axis."""
    _check_unused(workers, plan)
    return complex_transform(as_array(x), _length(n), axis, norm, True)


def ifft2(
    x: Any,
    s: Sides = None,
    axes: Sides = (-2, -1),
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse transform, along two axes."""
    _check_unused(workers, plan)
    return complex_transform(as_array(x), _sides(s), _sides(axes), norm, True)


def ifftn(
    x: Any,
    s: Sides = None,
    axes: Sides = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse transform, along any axes."""
    _check_unused(workers, plan)
    return complex_transform(as_array(x), _sides(s), _sides(axes), norm, True)


def rfft(
    x: Any,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The half spectrum of real values, along one axis."""
    _check_unused(workers, plan)
    return real_transform(as_array(x), _length(n), axis, norm)


def rfft2(
    x: Any,
    s: Sides = None,
    axes: Sides = (-2, -1),
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The half spectrum of real values, along two axes."""
    _check_unused(workers, plan)
    return real_transform(as_array(x), _sides(s), _sides(axes), norm)


def rfftn(
    x: Any,
    s: Sides = None,
    axes: Sides = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The half spectrum of real values, along any axes."""
    _check_unused(workers, plan)
    return real_transform(as_array(x), _sides(s), _sides(axes), norm)


def irfft(
    x: Any,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The real values of a half spectrum, along one axis."""
    _check_unused(workers, plan)
    return inverse_real_transform(as_array(x), _length(n), axis, norm)


def irfft2(
    x: Any,
    s: Sides = None,
    axes: Sides = (-2, -1),
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The real values of a half spectrum, along two axes."""
    _check_unused(workers, plan)
    return inverse_real_transform(as_array(x), _sides(s), _sides(axes), norm)


def irfftn(
    x: Any,
    s: Sides = None,
    axes: Sides = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The real values of a half spectrum, along any axes."""
    _check_unused(workers, plan)
    return inverse_real_transform(as_array(x), _sides(s), _sides(axes), norm)


def dct(
    x: Any,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The discrete cosine transform of type 1 to 4, along one axis."""
    _check_unused(workers)
    return cosine_or_sine_transform(as_array(x), False, type, _length(n), axis, norm, orthogonalize, False)


def dctn(
    x: Any,
    type: int = 2,
    s: Sides = None,
    axes: Sides = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    orthogonalize: bool | None = None,
) -> Any:
    """The discrete cosine transform of type 1 to 4, along any axes."""
    _check_unused(workers)
    return cosine_or_sine_transform(as_array(x), False, type, _sides(s), _sides(axes), norm, orthogonalize, False)


def idct(
    x: Any,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse of the cosine transform of type 1 to 4, along one axis."""
    _check_unused(workers)
    return cosine_or_sine_transform(as_array(x), False, type, _length(n), axis, norm, orthogonalize, True)


def idctn(
    x: Any,
    type: int = 2,
    s: Sides = None,
    axes: Sides = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse of the cosine transform of type 1 to 4, along any axes."""
    _check_unused(workers)
    return cosine_or_sine_transform(as_array(x), False, type, _sides(s), _sides(axes), norm, orthogonalize, True)


def dst(
    x: Any,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The discrete sine transform of type 1 to 4, along one axis."""
    _check_unused(workers)
    return cosine_or_sine_transform(as_array(x), True, type, _length(n), axis, norm, orthogonalize, False)


def dstn(
    x: Any,
    type: int = 2,
    s: Sides = None,
    axes: Sides = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The discrete sine transform of type 1 to 4, along any axes."""
    _check_unused(workers)
    return cosine_or_sine_transform(as_array(x), True, type, _sides(s), _sides(axes), norm, orthogonalize, False)


def idst(
    x: Any,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse of the sine transform of type 1 to 4, along one axis."""
    _check_unused(workers)
    return cosine_or_sine_transform(as_array(x), True, type, _length(n), axis, norm, orthogonalize, True)


def idstn(
    x: Any,
    type: int = 2,
    s: Sides = None,
    axes: Sides = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse of the sine transform of type 1 to 4, along any axes."""
    _check_unused(workers)
    return cosine_or_sine_transform(as_array(x), True, type, _sides(s), _sides(axes), norm, orthogonalize, True)


def fftshift(x: Any, axes: Sides = None) -> Any:
    """Move the zero frequency to the middle of each axis."""
    return shift(x if hasattr(x, "shape") else np.asarray(x), _sides(axes), False)


def ifftshift(x: Any, axes: Sides = None) -> Any:
    """Undo `fftshift`. The two differ along an axis of odd length."""
    return shift(x if hasattr(x, "shape") else np.asarray(x), _sides(axes), True)


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` on with no prime factor above 11, or for `real` values above 5."""
    if target < 0:
        raise Error("a length cannot be negative")
    if target == 0:
        return 0
    odd_parts = [1]
    for prime in (3, 5) if real else (3, 5, 7, 11):
        for part in odd_parts.copy():
            while (part := part * prime) < 2 * target:
                odd_parts.append(part)
    return min(part << (-(-int(target) // part) - 1).bit_length() for part in odd_parts)
