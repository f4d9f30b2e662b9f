"""Convolution and registration, with the signatures of scipy and scikit-image."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import NDArray

from ._core import Error, Graph
from ._dispatch import operation
from ._fourier import as_array, complex_transform, inexact, inverse_real_transform, real_transform
from ._images import depth_of
from ._libraries import to_numpy
from .fft import next_fast_len


def fftconvolve(in1: Any, in2: Any, mode: str = "full", axes: Any = None) -> Any:
    """The convolution of two arrays by FFT, as `scipy.signal.fftconvolve`. `mode` is `full`, `same` or `valid`."""
    return _convolve(as_array(in1), as_array(in2), mode, None if axes is None else np.atleast_1d(axes).tolist())


@operation
def _convolve(first: Any, second: Any, mode: str, axes: Any) -> Any:
    if mode not in ("full", "same", "valid"):
        raise Error(f"the mode is 'full', 'same' or 'valid', and not {mode!r}")
    if first.ndim != second.ndim:
        raise Error(f"the arrays have {first.ndim} and {second.ndim} axes")
    pairs = list(zip(first.shape, second.shape))
    # Along an axis where either has one value, a convolution is a product.
    axes = normalize_axis_tuple(range(first.ndim) if axes is None else axes, first.ndim)
    axes = [axis for axis in axes if min(pairs[axis]) > 1]
    if any(a != b and min(a, b) > 1 for axis, (a, b) in enumerate(pairs) if axis not in axes):
        raise Error(f"the shapes {first.shape} and {second.shape} differ along an axis that is not convolved")
    if mode == "valid" and {1, -1} <= {np.sign(pairs[axis][0] - pairs[axis][1]) for axis in axes}:
        raise Error("for the mode 'valid', one array must be at least as large as the other along every axis")
    if axes:
        first, second = inexact(first), inexact(second)
    dtype, trace = np.result_type(first.dtype, second.dtype), first._trace
    full = [a + b - 1 if axis in axes else max(a, b) for axis, (a, b) in enumerate(pairs)]
    if dtype.kind == "f" and len(axes) == first.ndim in (1, 2, 3):
        node = trace.add(
            Graph.convolve(mode, depth_of(dtype)),
            *(own._node((*(1, 1, *own.shape)[-3:], 1)) for own in (first, second)),
        )
        return trace.array(node, node.desc[3 - first.ndim : 3])

    sides = [next_fast_len(full[axis], real=True) for axis in axes]
    if not axes:
        result = first * second
    elif dtype.kind == "c":
        spectra = [complex_transform(own, sides, axes, None, False) for own in (first, second)]
        result = complex_transform(spectra[0] * spectra[1], sides, axes, None, True)
    else:
        spectra = [real_transform(own, sides, axes, None) for own in (first, second)]
        result = inverse_real_transform(spectra[0] * spectra[1], sides, axes, None)
    valid = [abs(a - b) + 1 if axis in axes else max(a, b) for axis, (a, b) in enumerate(pairs)]
    kept = {"full": full, "same": first.shape, "valid": valid}[mode]
    return result[tuple(slice((whole - own) // 2, (whole + own) // 2) for whole, own in zip(full, kept))]


def phase_cross_correlation(
    reference_image: Any,
    moving_image: Any,
    *,
    upsample_factor: int = 1,
    space: str = "real",
    disambiguate: bool = False,
    reference_mask: Any = None,
    moving_mask: Any = None,
    overlap_ratio: float = 0.3,
    normalization: str | None = "phase",
) -> tuple[NDArray[Any], float, float]:
    """The shift that brings `moving_image` onto `reference_image`, as scikit-image's function gives it.

    It returns the shift along each axis, to the nearest `1 / upsample_factor`, an error and a phase. The estimator is
    radixel's own, which windows the images and ignores noise and a sensor's defects. The error is 0 for a pure
    shift and near 1 for unrelated images, and the phase of real images is 0.
    """
    lacking = {
        "space": space.lower() != "real",
        "disambiguate": disambiguate,
        "reference_mask": reference_mask is not None,
        "moving_mask": moving_mask is not None,
        "overlap_ratio": overlap_ratio != 0.3,
        "normalization": normalization != "phase",
    }
    for name, is_asked in lacking.items():
        if is_asked:
            raise Error(f"phase_cross_correlation has only the default `{name}`")
    if upsample_factor < 1:
        raise Error("upsample_factor must be at least 1")
    reference = as_array(reference_image)
    *found, response = to_numpy(_register(reference, as_array(moving_image))).tolist()
    shift = np.round(-np.array(found[: len(reference.shape)][::-1]) * upsample_factor) / upsample_factor
    is_single = str(reference.dtype).endswith(("float16", "float32"))
    return (shift + 0.0).astype(np.float32 if is_single else np.float64), (1 - response**2) ** 0.5, 0.0


@operation
def _register(reference: Any, moving: Any) -> Any:
    if reference.shape != moving.shape:
        raise Error(f"the images must have one shape, and not {reference.shape} and {moving.shape}")
    if reference.ndim not in (1, 2, 3) or "c" in (reference.dtype.kind, moving.dtype.kind):
        raise Error("phase_cross_correlation takes real arrays of one to three axes")
    images = [own._node((*(1, 1, *own.shape)[-3:], 1)) for own in (reference, moving)]
    found = reference._trace.add(Graph.named("phase_correlate" + "_volumes" * (reference.ndim == 3)), *images)
    return reference._trace.array(found, (found.desc[3],))
