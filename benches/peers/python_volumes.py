"""Volumes and spectrograms, beside their peers in one process. docs/performance.md has the method.

    python benches/peers/python_volumes.py [gpu] [native]

`gpu` needs CuPy and PyTorch, and `native` scipy and scikit-image. Each result is held against its peer's first.
"""

import importlib
import statistics
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from python_batches import microseconds

import radixel as rx

VOLUMES = [(128,) * 3, (256,) * 3, (512,) * 3, (100, 1000, 1000), (64, 2048, 2048)]
PSF_SIDE = 31
ITERATIONS = 10
CALLS = 20

Call = Callable[[], Any]
#: A name, our call and the peer's, and how many times each does the work that is reported.
Case = tuple[str, Call, Call, int]


def named(shape: tuple[int, ...]) -> str:
    return "×".join(map(str, shape[::-1]))


def table(title: str, cases: Iterable[Case], time: Callable[[Call], float]) -> None:
    print(f"\n| {title} | radixel, µs | peer, µs | speed-up | difference |\n|---|--:|--:|--:|--:|")
    ratios = []
    for name, ours, theirs, repeats in cases:
        expected = theirs()
        difference = float((abs(ours() - expected) ** 2).sum() / (abs(expected) ** 2).sum()) ** 0.5
        assert difference < 1e-4, f"{name} differs by {difference}"
        del expected
        own, other = time(ours) / repeats, time(theirs) / repeats
        ratios.append(other / own)
        print(f"| {name} | {own:.1f} | {other:.1f} | {ratios[-1]:.2f} | {difference:.0e} |", flush=True)
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.2f} | |")


def noise(xp: Any, shape: tuple[int, ...]) -> Any:
    return xp.random.default_rng(0).random(shape, dtype=np.float32)


def point_spread(xp: Any) -> Any:
    z, y, x = np.ogrid[(slice(-(PSF_SIDE // 2), PSF_SIDE // 2 + 1),) * 3]
    psf = np.exp(-(x**2 + y**2) / 18 - z**2 / 50)
    return xp.asarray(psf / psf.sum(), np.float32)


def transforms(xp: Any, name: str, shapes: Iterable[tuple[int, ...]], peer: Callable[[Any], Call]) -> Iterable[Case]:
    for shape in shapes:
        volume = noise(xp, shape) - 0.5
        volume = volume + 1j * volume[::-1] if name == "fftn" else volume
        yield named(shape), partial(getattr(rx.fft, name), volume), peer(volume), 1


def deconvolve_with_cupy(cupy: Any, image: Any, psf: Any) -> Any:
    """The same sums, with each spectrum made once and the least padding that is right."""
    fft = importlib.import_module("cupyx.scipy.fft")
    sides = [fft.next_fast_len(side + PSF_SIDE // 2, real=True) for side in image.shape]
    kept = tuple(map(slice, image.shape))
    padded = cupy.pad(psf, [(0, side - PSF_SIDE) for side in sides])
    blur = fft.rfftn(cupy.roll(padded, -(PSF_SIDE // 2), (0, 1, 2)))
    mirrored, estimate = blur.conj(), cupy.full(image.shape, 0.5, np.float32)
    for _ in range(ITERATIONS):
        ratio = image / (fft.irfftn(fft.rfftn(estimate, sides) * blur, sides)[kept] + 1e-12)
        estimate *= fft.irfftn(fft.rfftn(ratio, sides) * mirrored, sides)[kept]
    return estimate


def on_a_gpu() -> None:
    cupy, torch, ndimage, fft = map(
        importlib.import_module, ["cupy", "torch", "cupyx.scipy.ndimage", "cupyx.scipy.fft"]
    )
    print(torch.cuda.get_device_name())
    time = partial(microseconds, calls=CALLS, finish=torch.cuda.synchronize)

    def planned(volume: Any) -> Call:
        """cuFFT's own call, with its plan and its output made beforehand."""
        is_real = volume.dtype.kind == "f"
        plan = fft.get_fft_plan(volume, value_type="R2C" if is_real else "C2C")
        output = cupy.empty((*volume.shape[:2], volume.shape[2] // 2 + 1) if is_real else volume.shape, np.complex64)
        return lambda: plan.fft(volume, output, cupy.cuda.cufft.CUFFT_FORWARD) or output

    def replayed(call: Call) -> float:
        """From a CUDA graph, which leaves out what Python adds to each call."""
        with cupy.cuda.Stream() as stream:
            call()
            stream.begin_capture()
            for _ in range(CALLS):
                call()
            return microseconds(stream.end_capture().launch, 1, stream.synchronize) / CALLS

    for name in ["fftn", "rfftn"]:
        table(f"{name}, beside cuFFT", transforms(cupy, name, VOLUMES, planned), time)
        table(f"{name} from a graph, beside cuFFT", transforms(cupy, name, VOLUMES, planned), replayed)
    volumes, psf = [noise(cupy, VOLUMES[index]) for index in (1, 4)], point_spread(cupy)
    blurs = [
        (named(own.shape), partial(rx.gaussian_filter, own, 2), partial(ndimage.gaussian_filter, own, 2), 1)
        for own in volumes
    ]
    table("Gaussian of σ 2, beside CuPy", blurs, time)
    ours = partial(rx.richardson_lucy, psf=psf, num_iter=ITERATIONS, clip=False)
    iterations = [
        (named(own.shape), partial(ours, own), partial(deconvolve_with_cupy, cupy, own, psf), ITERATIONS)
        for own in volumes
    ]
    table("a Richardson-Lucy iteration, beside CuPy", iterations, partial(time, calls=1))

    signals, window = torch.randn(64, 480_000, device="cuda"), torch.hann_window(1024, device="cuda")
    power = partial(rx.spectrogram, signals, n_fft=1024, hop_length=256, pad_mode="reflect")
    stft = partial(torch.stft, signals, 1024, 256, window=window, return_complex=True)
    table("spectrogram, beside PyTorch", [("64 signals of 480,000", power, lambda: stft().abs() ** 2, 1)], time)


def natively() -> None:
    fft, ndimage, restoration = map(importlib.import_module, ["scipy.fft", "scipy.ndimage", "skimage.restoration"])
    time, workers = partial(microseconds, calls=1), rx.get_num_threads()
    for name in ["fftn", "rfftn"]:
        peer = partial(partial, getattr(fft, name), workers=workers)
        table(f"{name}, beside scipy on {workers} threads", transforms(np, name, VOLUMES[:4], peer), time)
    volume, psf = noise(np, (64, 256, 256)), point_spread(np)
    ours, theirs = (partial(own.gaussian_filter, volume, 2) for own in (rx, ndimage))
    table("Gaussian of σ 2, beside scipy", [(named(volume.shape), ours, theirs, 1)], time)
    ours, theirs = (partial(own.richardson_lucy, volume, psf, ITERATIONS, False) for own in (rx, restoration))
    table("a Richardson-Lucy iteration, beside scikit-image", [(named(volume.shape), ours, theirs, ITERATIONS)], time)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["gpu", "native"]:
        {"gpu": on_a_gpu, "native": natively}[part]()
