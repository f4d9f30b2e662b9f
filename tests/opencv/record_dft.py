"""Records what OpenCV's dft gives, to pin radixel's layouts and flags to it.

Run it with numpy and opencv-python-headless installed. It rewrites ../data/opencv-dft.json.
"""

import itertools
import json
from pathlib import Path

import cv2
import numpy as np

# Each type's input channels and flags.
TYPES = {
    "Forward": (2, 0),
    "Inverse": (2, cv2.DFT_INVERSE),
    "RealToCcs": (1, 0),
    "RealToFull": (1, cv2.DFT_COMPLEX_OUTPUT),
    "CcsToReal": (1, cv2.DFT_INVERSE),
    "FullToReal": (2, cv2.DFT_INVERSE | cv2.DFT_REAL_OUTPUT),
}
# Width, height, by rows, scaled, and nonzero rows.
SHAPES = [
    (4, 3, False, False, 0),
    (3, 4, False, True, 0),
    (4, 3, True, True, 0),
    (3, 4, True, False, 0),
    (4, 1, False, False, 0),
    (1, 4, False, False, 0),
    (4, 3, False, False, 2),
]


def record(kind: str, shape: tuple[int, int, bool, bool, int]) -> dict[str, object]:
    """One call of cv2.dft on small whole numbers."""
    width, height, rows, scale, nonzero_rows = shape
    channels, flags = TYPES[kind]
    flags |= (cv2.DFT_ROWS if rows else 0) | (cv2.DFT_SCALE if scale else 0)
    source = np.random.default_rng(width).integers(-9, 10, (height, width, channels))
    result = cv2.dft(source.astype(np.float64), flags=flags, nonzeroRows=nonzero_rows)
    return {
        "kind": kind,
        "width": width,
        "height": height,
        "rows": rows,
        "scale": scale,
        "nonzero_rows": nonzero_rows,
        "input": source.ravel().tolist(),
        "output": result.ravel().round(10).tolist(),
    }


def main() -> None:
    cv2.ipp.setUseIPP(False)
    cases = [json.dumps(record(*case)) for case in itertools.product(TYPES, SHAPES)]
    body = ",\n".join(cases)
    path = Path(__file__).parent.parent / "data" / "opencv-dft.json"
    path.write_text(f'{{"opencv": "{cv2.__version__}", "cases": [\n{body}\n]}}\n')


if __name__ == "__main__":
    main()
