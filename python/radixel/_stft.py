"""Short-time Fourier transforms and spectrograms, with librosa's signatures.

A result has bins and then times as its last axes. As in librosa, each time's bins lie together in memory.
"""

from __future__ import annotations

import importlib
from importlib.util import find_spec
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._core import Error
from ._dispatch import operation
from ._fourier import as_array, fitted
from ._images import DType
from ._libraries import to_numpy

#: numpy's names, and OpenCV's numbers.
_BORDERS = {"constant": 0, "edge": 1, "symmetric": 2, "reflect": 4}

#: The length, the hop, the window's length, its name or its bytes, and the border if the windows are centred.
Framing = tuple[int, int, int, str | bytes, int | None]


def _framing(n_fft: int, hop: int | None, length: int | None, window: Any, center: bool, pad_mode: str) -> Framing:
    length = n_fft if length is None else length
    hop = length // 4 if hop is None else hop
    if not (1 <= length <= n_fft <= 1 << 27 and hop >= 1):
        raise Error(f"a window of {length} and a hop of {hop} do not suit a transform of {n_fft}")
    if center and pad_mode not in _BORDERS:
        raise Error(f"pad_mode is one of {', '.join(_BORDERS)}, and not {pad_mode!r}")
    if callable(window):
        window = window(length)
    elif isinstance(window, tuple | int | float) or (isinstance(window, str) and not _core.signal_window(window, 1)):
        if not find_spec("scipy"):
            raise Error(f"the window {window!r} needs scipy: install that, or give the weights")
        window = importlib.import_module("scipy.signal").get_window(window, length)
    if not isinstance(window, str):
        weights = to_numpy(window).astype(np.float64)
        if weights.shape != (length,):
            raise Error(f"the window has the shape {weights.shape}, and not ({length},)")
        window = weights.tobytes()
    return int(n_fft), int(hop), int(length), window, _BORDERS[pad_mode] if center else None


def _with_weights(framing: Framing) -> Any:
    n_fft, hop, length, window, border = framing
    weights = _core.signal_window(window, length) if isinstance(window, str) else np.frombuffer(window).tolist()
    return n_fft, hop, weights, border


def _dtype(dtype: DTypeLike | None) -> DType | None:
    return None if dtype is None else np.dtype(dtype)


@operation
def _forward(y: Any, framing: Framing, dtype: DType | None, power: float | None, mel: Any) -> Any:
    if not y.ndim:
        raise Error("a signal needs an axis")
    own = _with_weights(framing)
    graph = _core.stft(own) if power is None else _core.spectrogram(own, power, mel)
    node = y._trace.add(graph, y._node((prod(y.shape[:-1]), 1, y.shape[-1], 1 + (y.dtype.kind == "c"))))
    bins = np.dtype(np.complex128 if node.desc[4] == "f64" else np.complex64) if power is None else None
    result = y._trace.array(node, (*y.shape[:-1], *node.desc[1:3]), bins)
    return result if dtype is None or dtype == result.dtype else result.astype(dtype)


@operation
def _inverse(bins: Any, framing: Framing, dtype: DType | None, length: int | None) -> Any:
    if bins.dtype.kind != "c":
        bins = bins.astype(np.result_type(bins.dtype, np.complex64))
    bins = fitted(bins, [framing[0] // 2 + 1], (bins.ndim - 1,))
    rows = bins._node((prod(bins.shape[:-2]), *bins.shape[-2:], 2))
    node = bins._trace.add(_core.istft(_with_weights(framing), length), rows)
    result = bins._trace.array(node, (*bins.shape[:-2], node.desc[2]))
    return result if dtype is None or dtype == result.dtype else result.astype(dtype)


def stft(
    y: Any,
    *,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Any = "hann",
    center: bool = True,
    dtype: DTypeLike | None = None,
    pad_mode: str = "constant",
    out: Any = None,
) -> Any:
    """The short-time Fourier transform along the last axis, as `librosa.stft`. A complex signal gives all `n_fft` bins."""
    framing = _framing(n_fft, hop_length, win_length, window, center, pad_mode)
    result = _forward(as_array(y), framing, _dtype(dtype), None, None).swapaxes(-1, -2)
    if out is None:
        return result
    if tuple(out.shape[:-1]) != tuple(result.shape[:-1]) or out.shape[-1] < result.shape[-1]:
        raise Error(f"out has the shape {tuple(out.shape)}, which does not hold {tuple(result.shape)}")
    out = out[..., : result.shape[-1]]
    out[...] = result
    return out


def istft(
    stft_matrix: Any,
    *,
    hop_length: int | None = None,
    win_length: int | None = None,
    n_fft: int | None = None,
    window: Any = "hann",
    center: bool = True,
    dtype: DTypeLike | None = None,
    length: int | None = None,
    out: Any = None,
) -> Any:
    """The real signal of a short-time Fourier transform, as `librosa.istft`."""
    bins = as_array(stft_matrix)
    if len(bins.shape) < 2:
        raise Error("the matrix needs an axis of bins and one of times")
    framing = _framing(n_fft or 2 * bins.shape[-2] - 2, hop_length, win_length, window, center, "constant")
    result = _inverse(bins.swapaxes(-1, -2), framing, _dtype(dtype), length or None)
    if out is None:
        return result
    if tuple(out.shape) != tuple(result.shape):
        raise Error(f"out has the shape {tuple(out.shape)}, and not {tuple(result.shape)}")
    out[...] = result
    return out


def spectrogram(
    y: Any,
    *,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Any = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    power: float = 2.0,
) -> Any:
    """`abs(stft(y)) ** power`, which on a device is one kernel."""
    framing = _framing(n_fft, hop_length, win_length, window, center, pad_mode)
    return _forward(as_array(y), framing, None, float(power), None).swapaxes(-1, -2)


def melspectrogram(
    *,
    y: Any,
    sr: float = 22050,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Any = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    power: float = 2.0,
    n_mels: int = 128,
    fmin: float = 0.0,
    fmax: float | None = None,
    htk: bool = False,
) -> Any:
    """A spectrogram in bands of unit area on the mel scale, as `librosa.feature.melspectrogram`."""
    framing = _framing(n_fft, hop_length, win_length, window, center, pad_mode)
    if n_mels < 1:
        raise Error(f"there cannot be {n_mels} bands")
    mel = (float(sr), int(n_mels), float(fmin), float(sr / 2 if fmax is None else fmax), bool(htk))
    return _forward(as_array(y), framing, None, float(power), mel).swapaxes(-1, -2)
