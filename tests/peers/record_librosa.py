"""Keeps librosa's results in tests/data/librosa.npz, for python/tests/test_signals.py. It needs librosa."""

import json
from pathlib import Path

import librosa
import numpy as np

OPTIONS = [
    {"n_fft": 32},
    {"n_fft": 15, "hop_length": 4, "window": "hamming", "pad_mode": "reflect"},
    {"n_fft": 32, "win_length": 21, "hop_length": 9, "window": "flattop", "pad_mode": "edge"},
    {"n_fft": 16, "window": "blackmanharris", "pad_mode": "symmetric"},
    {"n_fft": 16, "hop_length": 20, "window": "boxcar", "center": False},
    {"n_fft": 20, "window": "blackman"},
    {"n_fft": 256, "window": "bartlett"},
]
MELS = [{"n_mels": 10}, {"sr": 8000, "n_mels": 5, "fmin": 300, "fmax": 3400, "htk": True, "power": 1.0}]


def main() -> None:
    signals = np.random.default_rng(0).standard_normal((2, 101)).astype(np.float32)
    results = {"signals": signals, "options": np.array(json.dumps([OPTIONS, MELS]))}
    for index, options in enumerate(OPTIONS):
        bins = results[f"stft{index}"] = librosa.stft(signals, **options)
        shared = {name: value for name, value in options.items() if name != "pad_mode"}
        # Changed bins are those of no signal, so they test how the windows are weighed.
        for length in (None, 90, 130):
            results[f"istft{index}_{length}"] = librosa.istft(bins**2, length=length, **shared)
    for index, options in enumerate(MELS):
        results[f"mel{index}"] = librosa.feature.melspectrogram(y=signals, n_fft=128, hop_length=40, **options)
    np.savez_compressed(Path(__file__).parents[1] / "data/librosa.npz", **results)


if __name__ == "__main__":
    main()
