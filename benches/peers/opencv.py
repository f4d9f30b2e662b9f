"""OpenCV on the processor as a peer. src/peers.rs describes the protocol."""

import statistics
import sys
import time
from collections.abc import Callable

try:
    import cv2
    import numpy as np
except ImportError as missing:
    print(f"error: {missing}")
    sys.exit(1)


def median_us(call: Callable[[], object]) -> float:
    """The same rule as src/timing.rs."""

    def round_us(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        return (time.perf_counter() - start) * 1e6 / calls

    spent, warm_calls = 0.0, 0
    while spent < 20_000:
        spent += round_us(1)
        warm_calls += 1
    return statistics.median(round_us(min(30, warm_calls)) for _ in range(7))


def prepare(order: str, input_path: str, output_path: str) -> Callable[[], object]:
    """Runs the case from one file to the other, and returns the call to time."""
    _, shape, size, spectrum, direction = order.split()
    width, height = map(int, size.split("x"))
    flags = 0 if shape == "2d" else cv2.DFT_ROWS
    if direction == "inverse":
        flags |= cv2.DFT_INVERSE | (cv2.DFT_REAL_OUTPUT if spectrum == "full" else 0)
    elif spectrum == "full":
        flags |= cv2.DFT_COMPLEX_OUTPUT
    source = np.fromfile(input_path, np.float32).reshape(height, width, -1)
    result = cv2.dft(source, flags=flags)
    result.tofile(output_path)
    return lambda: cv2.dft(source, result, flags)


def main() -> None:
    ipp = "with" if cv2.ipp.useIPP() else "without"
    print(f"{cv2.__version__} {ipp} IPP, {cv2.getNumThreads()} threads", flush=True)
    call: Callable[[], object] | None = None
    orders = (line.rstrip("\n") for line in sys.stdin)
    for order in orders:
        if order == "time" and call is not None:
            print(median_us(call), flush=True)
        else:
            call = prepare(order, next(orders), next(orders))
            print("ready", flush=True)


if __name__ == "__main__":
    main()
