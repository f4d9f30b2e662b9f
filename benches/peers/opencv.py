"""OpenCV as a peer: on the processor, or on the OpenCL device that an argument names."""

import os
import sys
from collections.abc import Callable
from typing import Any

from protocol import serve

try:
    import cv2
    import numpy as np
    import statistics_cases
    import vision
except ImportError as missing:
    print(f"error: {missing}")
    sys.exit(1)

Operation = Callable[[Any, Any], Any]
"""From a source and a destination, which may be None, to the result."""


def dft(shape: str, spectrum: str, direction: str) -> Operation:
    flags = 0 if shape == "2d" else cv2.DFT_ROWS
    if direction == "inverse":
        flags |= cv2.DFT_INVERSE | (cv2.DFT_REAL_OUTPUT if spectrum == "full" else 0)
    elif spectrum == "full":
        flags |= cv2.DFT_COMPLEX_OUTPUT
    return lambda source, result: cv2.dft(source, result, flags)


def color(name: str) -> Operation | None:
    # A code that has no kernel would run on the processor without a word.
    lacks_kernel = "Bayer" in name or "Oklab" in name
    code = getattr(cv2, f"COLOR_{name}", None)
    if code is None or (lacks_kernel and cv2.ocl.useOpenCL()):
        return None
    return lambda source, result: cv2.cvtColor(source, code, result)


def on_pixels(name: str, taps: list[str]) -> Operation | None:
    kind = name.rstrip("0123456789")
    side, border = int(name[len(kind) :] or 0), cv2.BORDER_REPLICATE
    # On OpenCL its Gaussian takes as long as a trip to the processor, and large kernels are left out.
    if cv2.ocl.useOpenCL() and (kind == "gaussian" or side > (7 if taps else 31)):
        return None
    kernel, size = np.array(taps or ["0"], np.float32), (side, side)
    kernel = kernel.reshape(side if taps else 1, -1)
    operations: dict[str, Operation] = {
        "taps": lambda a, b: cv2.filter2D(a, -1, kernel, b, borderType=border),
        "gaussian": lambda a, b: cv2.GaussianBlur(a, size, side / 6, b, 0, border),
        "box": lambda a, b: cv2.blur(a, size, b, borderType=border),
        "sobel": lambda a, b: cv2.Sobel(a, cv2.CV_16S, 1, 0, b, borderType=border),
        "integral": cv2.integral,
        "transpose": cv2.transpose,
    }
    return operations.get("taps" if taps else kind)


def pipeline(name: str) -> Operation | None:
    """Each step keeps its output from call to call."""

    def scaled(a: Any, b: Any) -> Any:
        # Python has no convertTo, and this is the quickest of its stand-ins.
        return cv2.addWeighted(a, 1 / 255, a, 0, 0, b, cv2.CV_32F)

    def planar(a: Any, b: Any) -> Any:
        planes = np.empty((3, *a.shape[:2]), a.dtype) if b is None else b
        cv2.split(a, list(planes))
        return planes

    pipelines: dict[str, list[Operation]] = {
        "mask": [
            lambda a, b: cv2.cvtColor(a, cv2.COLOR_BGR2GRAY, b),
            lambda a, b: cv2.GaussianBlur(a, (5, 5), 1.1, b),
            scaled,
            lambda a, b: cv2.threshold(a, 0.5, 1, cv2.THRESH_BINARY, b)[1],
        ],
        "planes": [
            lambda a, b: cv2.cvtColor(a, cv2.COLOR_YUV2RGB_NV12, b),
            lambda a, b: cv2.resize(a, (640, 360), b),
            scaled,
            planar,
        ],
    }
    if name not in pipelines or cv2.ocl.useOpenCL():
        return None
    results: list[Any] = [None] * len(pipelines[name])

    def run(image: Any, _: Any) -> Any:
        for index, step in enumerate(pipelines[name]):
            image = results[index] = step(image, results[index])
        return image

    return run


def spectral(name: str, second: Any, shape: tuple[int, ...]) -> Operation:
    def register(source: Any, _: Any) -> Any:
        shift, response = cv2.phaseCorrelate(source, second.reshape(shape))
        return np.array([*shift, response], np.float32)

    zeros = cv2.BORDER_CONSTANT
    operations: dict[str, Operation] = {
        "same63": lambda a, b: cv2.filter2D(a, -1, second.reshape(63, 63), b, borderType=zeros),
        "dct": cv2.dct,
        "multiply": lambda a, b: cv2.mulSpectrums(a, second.reshape(shape), 0, b),
        "register": register,
    }
    return operations[name]


def prepare(order: str, input_path: str, output_path: str) -> Callable[[], object] | None:
    """Runs the case from one file to the other, and returns the call to time."""
    _, family, size, *words = order.split()
    width, height = map(int, size.split("x"))
    source: Any
    if family in ("2d", "rows", "batched"):
        operation: Operation | None = dft(family, *words)
        source = np.fromfile(input_path, np.float32).reshape(height, width, -1)
    elif family in ("convolve", "spectra"):
        shape = (height, width, 2 if words == ["multiply"] else 1)
        source, second = np.split(np.fromfile(input_path, np.float32), [np.prod(shape)])
        source, operation = source.reshape(shape), spectral(words[0], second, shape)
    elif family in ("warp", "resize", "small"):
        source, operation = vision.case(words[0], input_path, (width, height), int(words[3]), words[2])
    else:
        name, _, depth, channels, *taps = words
        source = np.fromfile(input_path, np.uint8 if depth == "u8" else np.float32)
        if family in ("rank", "stats", "objects"):
            source, template = np.split(source, [width * height * int(channels)])
            operation = statistics_cases.case(name, depth, template)
        else:
            by_name = {"color": color, "graph": pipeline}.get(family)
            operation = by_name(name) if by_name else on_pixels(name, taps)
        source = source.reshape(-1, width, int(channels))
    if operation is None:
        return None
    if cv2.ocl.useOpenCL():
        source = cv2.UMat(source)
    result = operation(source, None)
    (result.get() if cv2.ocl.useOpenCL() else result).tofile(output_path)
    return lambda: operation(source, result)


def start(device: str | None) -> str:
    """Returns the version, or an error."""
    if device is None:
        cv2.ocl.setUseOpenCL(False)
        ipp = "with" if cv2.ipp.useIPP() else "without"
        return f"{cv2.__version__} {ipp} IPP, {cv2.getNumThreads()} threads"
    os.environ.setdefault("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1")
    os.environ.setdefault("OPENCV_OPENCL_DEVICE", f"::{device}")
    if not cv2.ocl.useOpenCL() or cv2.ocl.Device.getDefault().name() != device:
        return f"error: it cannot open {device}"
    return cv2.__version__


if __name__ == "__main__":
    version = start(sys.argv[1] if len(sys.argv) > 1 else None)
    serve(version, prepare, cv2.ocl.finish if cv2.ocl.useOpenCL() else lambda: None)
