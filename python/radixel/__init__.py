"""OpenCV's and scipy's results on any GPU.

`radixel.cv2` stands in for OpenCV and `radixel.fft` for `scipy.fft`. `fuse` makes one compiled graph of a function
that calls them. numpy arrays run on the processor, and PyTorch's and CuPy's on their own GPU and stream.
"""

import os

from . import _core, cv2, fft
from ._array import Array
from ._core import Error
from ._devices import current_device, device, devices
from ._diff import Comparison, diff
from ._dispatch import Fused, fuse, get_num_threads, set_num_threads
from ._libraries import to_device
from ._percentiles import percentile
from ._pictures import alpha_blend, resize
from ._preprocess import Placement, placement, preprocess
from ._regions import Objects, fill_holes, measure_labels, remove_small
from ._signal import fftconvolve, phase_cross_correlation
from ._stft import istft, melspectrogram, spectrogram, stft
from ._volumes import gaussian_filter, project, richardson_lucy

__version__ = _core.VERSION
__all__ = [
    "Array",
    "Comparison",
    "Error",
    "Fused",
    "Objects",
    "Placement",
    "alpha_blend",
    "current_device",
    "cv2",
    "device",
    "devices",
    "diff",
    "fft",
    "fftconvolve",
    "fill_holes",
    "fuse",
    "gaussian_filter",
    "get_num_threads",
    "istft",
    "measure_labels",
    "melspectrogram",
    "percentile",
    "phase_cross_correlation",
    "placement",
    "preprocess",
    "project",
    "remove_small",
    "resize",
    "richardson_lucy",
    "set_num_threads",
    "spectrogram",
    "stft",
    "to_device",
]

set_num_threads(0)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_core.before_fork, after_in_child=_core.after_fork)
