"""Black ink on white from a photographed page, however it was lit. Without one, a sample and its result.

python examples/python/clean_page.py [PHOTO] OUT
"""

import sys
from typing import Any

import numpy as np

import radixel as rx
from radixel import cv2


def sample() -> tuple[Any, Any]:
    """A page, and its photograph with a shadow on the left."""
    page = np.full((200, 400), 255, np.uint8)
    for line in range(4):
        cv2.putText(page, "the quick brown fox", (10, 40 + 45 * line), cv2.FONT_HERSHEY_SIMPLEX, 1, 0, 2)
    lit = (page * 0.7 + 60) * np.linspace(0.25, 1, 400) + np.random.default_rng(0).normal(0, 2, page.shape)
    return page, cv2.cvtColor(lit.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)


@rx.fuse
def clean(photograph: Any) -> Any:
    """One graph, in which Otsu's level never leaves the device."""
    grey = cv2.medianBlur(cv2.cvtColor(photograph, cv2.COLOR_BGR2GRAY), 3)
    # A closing wider than any stroke leaves the bare paper, with its shadows.
    side = max(grey.shape) // 40 | 1
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_RECT, (side, side)))
    evenly_lit = cv2.divide(grey, paper, scale=255)
    return cv2.threshold(evenly_lit, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]


if __name__ == "__main__":
    if len(sys.argv) == 3:
        cv2.imwrite(sys.argv[2], clean(cv2.imread(sys.argv[1])))
    elif len(sys.argv) == 2:
        photo = sample()[1]
        cv2.imwrite(sys.argv[1], cv2.hconcat([photo[..., 0], clean(photo)]))
    else:
        sys.exit(__doc__)
