"""Inputs and checksums that ../src/recording.rs can make too."""

import numpy as np

DEPTHS = {"u8": np.uint8, "u16": np.uint16, "f32": np.float32}


def noise(count: int, depth: str) -> np.ndarray:
    """One value in eight is an extreme."""
    bits = np.arange(1, count + 1, dtype=np.uint32) * np.uint32(2654435761)
    bits = (bits ^ bits >> 15) * np.uint32(2246822519)
    bits = bits ^ bits >> 13
    words = np.where(bits % 16 < 2, bits % 2 * 65535, bits >> 16)
    values = {"u8": words >> 8, "u16": words, "f32": words / 65536}[depth]
    return values.astype(DEPTHS[depth])


def checksum(values: np.ndarray) -> int:
    """The sum of each value times its place, counted from 1."""
    return int((values.ravel() * np.arange(1, values.size + 1)).sum())
