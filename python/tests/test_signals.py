"""Short-time transforms against librosa's recorded results, and what the namesakes' cases leave out of volumes."""

import json
from pathlib import Path

import numpy as np
import pytest
import scipy.ndimage

import radixel as rx

LIBROSA = np.load(Path(__file__).parents[2] / "tests/data/librosa.npz")
SIGNALS = LIBROSA["signals"]
OPTIONS, MELS = json.loads(str(LIBROSA["options"]))
VOLUME = np.random.default_rng(0).integers(0, 4096, (5, 6, 7), np.uint16)


def assert_near(got, expected):
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(got, expected, rtol=1e-4, atol=1e-5 * abs(expected).max())


@pytest.mark.parametrize("index", range(len(OPTIONS)))
def test_short_time_transforms_are_librosas(index):
    options, bins = OPTIONS[index], LIBROSA[f"stft{index}"]
    assert_near(rx.stft(SIGNALS, **options), bins)
    assert_near(rx.spectrogram(SIGNALS[0], power=1.5, **options), abs(bins[0]) ** 1.5)
    shared = {name: value for name, value in options.items() if name != "pad_mode"}
    for length in (None, 90, 130):
        assert_near(rx.istft(bins**2, length=length, **shared), LIBROSA[f"istft{index}_{length}"])


def test_mel_spectrograms_are_librosas(back_end):
    for index, options in enumerate(MELS):
        assert_near(rx.melspectrogram(y=SIGNALS, n_fft=128, hop_length=40, **options), LIBROSA[f"mel{index}"])


def test_a_mask_between_the_transforms_stays_in_one_graph():
    def halved(signals):
        return rx.istft(rx.stft(signals, n_fft=32) * 0.5, length=signals.shape[-1])

    assert_near(rx.fuse(halved)(SIGNALS), SIGNALS / 2)
    assert "strided" not in rx.fuse(lambda own: rx.istft(rx.stft(own, n_fft=32))).explain(SIGNALS)


def test_results_go_into_out():
    roomy, restored = np.zeros((2, 17, 20), np.complex64), np.zeros((2, 96), np.float32)
    assert np.shares_memory(rx.stft(SIGNALS, n_fft=32, out=roomy), roomy)
    assert rx.istft(roomy[..., :13], out=restored) is restored
    assert_near(restored, SIGNALS[:, :96])


@pytest.mark.parametrize("statistic", ["max", "min", "mean", "sum"])
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_projections_are_numpys(statistic, axis):
    expected = getattr(VOLUME, statistic)(axis)
    assert_near(rx.project(VOLUME, statistic, axis), expected.astype("f4" if statistic in ("mean", "sum") else "u2"))


def test_a_gaussian_of_integers_is_rounded_once():
    exact, output = scipy.ndimage.gaussian_filter(VOLUME, (1, 2, 0.5), output=float), np.zeros_like(VOLUME)
    assert rx.gaussian_filter(VOLUME, (1, 2, 0.5), output=output) is output
    assert abs(output - exact).max() < 0.501


def test_a_volume_is_registered():
    scene = scipy.ndimage.gaussian_filter(np.random.default_rng(0).random((40, 60, 60)), 1)
    moved = scipy.ndimage.shift(scene, (1.4, -3, 2.7))[8:-8, 8:-8, 8:-8]
    shift, error, _ = rx.phase_cross_correlation(scene[8:-8, 8:-8, 8:-8], moved, upsample_factor=10)
    assert shift.tolist() == [-1.4, 3, -2.7]
    assert error < 0.6


def test_deconvolution_can_be_fused():
    def sharpened(volume, psf):
        return rx.richardson_lucy(volume, psf, 3, clip=False)

    psf = VOLUME[:3, :3, :3]
    assert_near(rx.fuse(sharpened)(VOLUME, psf), sharpened(VOLUME, psf))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: rx.stft(SIGNALS, n_fft=16, window=np.ones(9)), "shape"),
        (lambda: rx.stft(SIGNALS, pad_mode="wrap"), "pad_mode"),
        (lambda: rx.stft(SIGNALS, center=False), "at least 2048 samples"),
        (lambda: rx.istft(SIGNALS[0]), "an axis of bins"),
        (lambda: rx.gaussian_filter(VOLUME, (1, 2)), "one value, or 3"),
        (lambda: rx.gaussian_filter(VOLUME, 1e9), "radius"),
        (lambda: rx.richardson_lucy(VOLUME, VOLUME[0]), "axes alike"),
        (lambda: rx.project(VOLUME, "median"), "median"),
        (lambda: rx.fft.dct(VOLUME[..., :1], 1), "at least 2"),
    ],
)
def test_bad_inputs_are_named(call, words):
    with pytest.raises(rx.Error, match=words):
        call()
