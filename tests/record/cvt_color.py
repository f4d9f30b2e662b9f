"""Records what OpenCV's cvtColor gives, for every code that radixel has.

Run it with numpy and opencv-python-headless installed. It rewrites ../data/opencv-cvt-color.json.
"""

import json
import re
from pathlib import Path

import cv2
import numpy as np

ROOT = Path(__file__).parent.parent.parent
DEPTHS = {"u8": np.uint8, "u16": np.uint16, "f32": np.float32}
# In bytes: the corners of the colour cube, a grey, and colours that once went wrong elsewhere.
PIXELS = [
    [0, 0, 0, 0],
    [255, 255, 255, 255],
    [255, 0, 0, 1],
    [0, 255, 255, 128],
    [90, 90, 90, 90],
    [76, 255, 85, 200],
    [255, 0, 1, 254],
    [10, 100, 200, 77],
    [171, 33, 140, 180],
    [120, 201, 58, 0],
]


def checksum(values: np.ndarray) -> int:
    """The sum of each byte times its place, counted from 1, modulo 2^64."""
    places = np.arange(1, values.size + 1, dtype=np.uint64)
    return int((values.ravel() * places).sum(dtype=np.uint64))


def record(name: str, depth: str, every_colour: np.ndarray) -> dict[str, object] | None:
    """One code at one depth, or None if OpenCV refuses that depth."""
    code, source = getattr(cv2, f"COLOR_{name}"), name.split("2")[0]
    channels = {"GRAY": 1, "BGR565": 2, "BGR555": 2}.get(
        source, 3 + source.endswith("A")
    )
    scale = {"u8": 1, "u16": 257, "f32": 1 / 256}[depth]
    pixels = np.array([PIXELS])[..., :channels] * scale
    if depth == "f32" and source in ("HSV", "HLS"):
        pixels[..., 0] *= 360
    try:
        result = cv2.cvtColor(pixels.astype(DEPTHS[depth]), code)
    except cv2.error:
        return None
    case: dict[str, object] = {"code": name, "depth": depth, "channels": channels}
    case["input"] = pixels.ravel().tolist()
    case["output"] = (
        (result.astype(float).round(6) if depth == "f32" else result).ravel().tolist()
    )
    if depth == "u8":
        case["checksum"] = checksum(
            cv2.cvtColor(every_colour[..., :channels].copy(), code)
        )
    return case


def main() -> None:
    cv2.ipp.setUseIPP(False)
    every_colour = np.arange(1 << 24, dtype="<u4").view(np.uint8).reshape(4096, 4096, 4)
    every_colour[..., 3] = every_colour[..., 0] ^ every_colour[..., 2]
    codes = (ROOT / "crates/radixel-codegen/src/cvt_color/code.rs").read_text()
    names = re.findall(r'^    \w+ "(\w+)"', codes, re.MULTILINE)
    cases = [record(name, depth, every_colour) for name in names for depth in DEPTHS]
    body = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases if case)
    path = ROOT / "tests/data/opencv-cvt-color.json"
    path.write_text(f'{{"opencv": "{cv2.__version__}", "cases": [\n{body}\n]}}\n')


if __name__ == "__main__":
    main()
