"""Compares `radixel color` with OpenCV itself: on all 2^24 colours at u8, and on noise at u16.

    python compare_cvt_color.py target/release/radixel native opencl

It fails if a code is beyond its tolerance, or if the devices differ where OpenCV is exact.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from color_codes import Code, codes

SIDE = 4096


def every_colour(code: Code) -> np.ndarray:
    """Every triple of bytes, laid out as the code's input."""
    pixels = np.arange(SIDE * SIDE, dtype="<u4").view(np.uint8).reshape(SIDE, SIDE, 4)
    pixels[..., 3] = pixels[..., 0] ^ pixels[..., 2]
    if code.is_named("^Bayer"):
        return np.random.default_rng(1).integers(0, 256, (2047, 4099), np.uint8)
    if not code.is_named("^YUV2.*_"):
        return pixels[..., : code.channels()].copy()
    y, (u, v) = pixels[..., 0], (pixels[:, ::2, 1], pixels[:, ::2, 2])
    if code.channels() == 2:
        chroma = np.dstack([u, v]).reshape(SIDE, SIDE)
        return np.dstack([chroma, y] if code.is_named("UYVY") else [y, chroma])
    chroma = np.dstack([u, v]) if code.is_named("_NV") else np.vstack([u, v])
    return np.vstack([y.repeat(2, axis=0), chroma.reshape(SIDE, SIDE)])


def compare(code: Code, source: np.ndarray, radixel: str, devices: list[str]) -> bool:
    cv2.ipp.setUseIPP(False)  # for this thread
    try:
        expected = cv2.cvtColor(source, code.number).astype(np.int32)
    except cv2.error:
        return True
    name, passed, results = code.names[-1], True, []
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "in.npy"), Path(folder, "out.npy")
        np.save(before, source)
        for device in devices:
            command = ["color", name, str(before), "-o", str(after), "--device", device]
            subprocess.run([radixel, *command], check=True)
            results.append(np.load(after).astype(np.int32))
            off = np.abs(results[-1] - expected)
            apart = np.abs(results[-1] - results[0]).max()
            passed &= max(off.max(), apart) <= code.tolerance()
            verdict = "" if passed else " FAILED"
            sys.stdout.write(
                f"{name} {source.dtype} on {device}: {np.count_nonzero(off)} values differ, "
                f"by up to {off.max()}; {apart} from {devices[0]}{verdict}\n"
            )
    return passed


def main() -> None:
    radixel, *devices = sys.argv[1:]

    def judge(code: Code) -> bool:
        shape = (2046, 2050, code.channels())
        words = np.random.default_rng(2).integers(0, 65536, shape, np.uint16)
        in_bytes = compare(code, every_colour(code), radixel, devices)
        return compare(code, words, radixel, devices) and in_bytes

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(judge, codes()))
    print(f"{sum(verdicts)} of {len(verdicts)} codes pass")
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
