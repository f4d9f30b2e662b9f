"""Time contours, hulls and drawing from Python, beside OpenCV. Run it from the repository's root."""

import timeit
from collections.abc import Callable
from typing import Any

import cv2 as opencv
import numpy as np

from radixel import cv2


def cases(library: Any, mask: Any) -> dict[str, Callable[[], object]]:
    contours = library.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    canvas, longest = np.zeros((*mask.shape, 3), np.uint8), max(contours, key=len)
    return {
        "`findContours`, outer": lambda: library.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE),
        f"`findContours`, a tree of {len(contours)}": lambda: library.findContours(
            mask, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE
        ),
        "`drawContours`": lambda: library.drawContours(canvas, contours, -1, (0, 255, 0)),
        "`drawContours`, 2 thick": lambda: library.drawContours(canvas, contours, -1, (0, 255, 0), 2),
        "`drawContours`, filled": lambda: library.drawContours(canvas, contours, -1, (0, 255, 0), cv2.FILLED),
        f"`convexHull` of {len(longest)} points": lambda: library.convexHull(longest),
    }


def main() -> None:
    grey = cv2.imread("samples/coffee.png", cv2.IMREAD_GRAYSCALE)
    mask = cv2.threshold(np.tile(grey, (3, 3)), 110, 255, cv2.THRESH_BINARY)[1]
    print("| ms | radixel | OpenCV | speed-up |\n|---|--:|--:|--:|")
    for (name, ours), theirs in zip(cases(cv2, mask).items(), cases(opencv, mask).values()):
        own, other = (1e3 * float(np.median(timeit.repeat(call, number=1, repeat=15))) for call in (ours, theirs))
        print(f"| {name} | {own:.2f} | {other:.2f} | {other / own:.2f} |")


if __name__ == "__main__":
    main()
