"""Intel's MKL as a peer for transforms in two dimensions, through `mkl-fft`."""

import sys
from functools import partial

from protocol import Call, serve

try:
    import mkl_fft  # type: ignore[import-not-found]
    import numpy as np
except ImportError as missing:
    print(f"error: {missing}")
    sys.exit(1)


def prepare(order: str, input_path: str, output_path: str) -> Call:
    _, _, size, spectrum, direction = order.split()
    width, height = map(int, size.split("x"))
    is_real, is_forward = spectrum != "complex", direction == "forward"
    source = np.fromfile(input_path, np.float32 if is_real and is_forward else np.complex64).reshape(height, -1)
    function = getattr(mkl_fft, ("" if is_forward else "i") + ("rfft2" if is_real else "fft2"))
    # Neither direction is scaled.
    call = partial(function, source, s=(height, width) if is_real else None, norm=None if is_forward else "forward")
    result = call()
    result.tofile(output_path)
    return partial(call, out=result)


if __name__ == "__main__":
    # Intel's OpenMP spins for 0.2 seconds.
    serve(f"mkl-fft {mkl_fft.__version__}", prepare, spin_seconds=0.25)
