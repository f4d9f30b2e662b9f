"""Each function's arguments, as Hypothesis draws them, and how near its namesake's result ours must be."""

from functools import partial

import cv2
import numpy as np
import scipy.fft
import scipy.ndimage
import scipy.signal
import skimage.restoration
from cases_objects import OBJECTS
from cases_statistics import STATISTICS
from cases_vision import VISION
from draws import BORDERS, EVERY, FLOATS, Case, cv
from hypothesis import strategies as st

import radixel as rx


def filter2d(d):
    image, kernel = d.image(), d.noise((d.within(1, 5), d.within(1, 5)), d(*FLOATS)) / 8
    options = {"anchor": d.anchor(*kernel.shape[::-1]), "delta": d(0, 3.5), "borderType": d(*BORDERS)}
    return (image, d.ddepth(image), kernel), options


def sep_filter2d(d):
    image, row, column = d.image(), d.noise(d(3, 4, 1), "f4") / 2, d.noise((d(5, 2), 1), "f4") / 2
    return (image, d.ddepth(image), row, column), {"anchor": d.anchor(row.size, column.size), "borderType": d(*BORDERS)}


def gaussian(d):
    size, sigma = d(((5, 5), 0), ((3, 7), 1.2), ((0, 0), 1.5), ((9, 1), 0), ((1, 1), 0))
    return (d.image(), size, sigma), {"sigmaY": d(0, 0.8), "borderType": d(*BORDERS)}


def box(d, has_depth):
    image, size = d.image(), (d.within(1, 6), d.within(1, 6))
    options = {"anchor": d.anchor(*size), "borderType": d(*BORDERS)}
    return (
        ((image, d.ddepth(image), size), options | {"normalize": d(True, False)})
        if has_depth
        else ((image, size), options)
    )


def derivative(d, orders, sizes):
    image, options = d.image(), {"scale": d(1, 0.25), "delta": d(0, 128), "borderType": d(*BORDERS)}
    return (image, d.ddepth(image), *d(*orders)), options | ({"ksize": d(*sizes)} if sizes else {})


def resize(d):
    method = d(cv2.INTER_LINEAR, *range(cv2.INTER_MAX))
    image = d.image(channels=(1, 3, 4) if method == cv2.INTER_AREA else (1, 3, 6), least=3)
    if d(True, False):
        return (image, (d.within(1, 50), d.within(1, 30))), {"interpolation": method}
    factor = d(0.5, 0.25, 1.5, 0.3, 1 / 3, 2, 0.8)
    return (image, None), {"fx": factor, "fy": d(factor, 0.7), "interpolation": method}


def pad(d):
    image, margins = d.image(EVERY), [d.within(0, 9) for _ in range(4)]
    value = (7,) * 4 if image.shape[2:] > (4,) else d(None, 300, (1, 2.5, 3))
    return (image, *margins, d(*BORDERS, cv2.BORDER_WRAP)), {"value": value}


def arithmetic(d, **choices):
    image = d.image(EVERY, least=8)
    is_few = image.shape[2:] <= (4,)
    other = d(0, 0, 1, 2, 3) if is_few else 0
    # OpenCV's absdiff goes wrong with a scalar that the depth does not hold.
    large = 100 if image.itemsize == 1 and not choices else 300
    other = [d.like(image), d(7, 0.3, 1.1), (1, 20, large), np.array([2.0, 3.0, 4.0, 5.0])][other]
    options = {name: d(*values) for name, values in choices.items() if name != "mask"}
    if "mask" in choices and d(False, True):
        options["mask"] = d.noise(image.shape[:2], "u1") // 128
        if options["dtype"] < 0 and d(False, True):
            options["dst"] = d.like(image)
    return (image, other) if d(True, False) else (other, image), options


def colour(d):
    name, channels, dtypes, step = d(
        ("BGR2GRAY", (3, 4), ("u1", "u2", "f4"), (1, 1)),
        ("BGR2RGB", (3, 4), ("u1", "u2", "f4"), (1, 1)),
        ("GRAY2BGRA", (1,), ("u1", "f4"), (1, 1)),
        ("BGR2HSV", (3,), ("u1",), (1, 1)),
        ("RGB2Lab", (3,), ("u1",), (1, 1)),
        ("YUV2BGR_NV12", (1,), ("u1",), (3, 2)),
        ("BGR2YUV_I420", (3,), ("u1",), (2, 2)),
    )
    return (d.image(dtypes, channels, step=step), getattr(cv2, f"COLOR_{name}")), {}


def two_planes(d):
    luma = d.image(["u1"], [1], step=(2, 2))
    chroma = d.noise((luma.shape[0] // 2, luma.shape[1] // 2, 2), "u1")
    return (luma, chroma, d(cv2.COLOR_YUV2BGR_NV12, cv2.COLOR_YUV2RGBA_NV21)), {}


def merge(d):
    first = d.image(EVERY, (1, 2))
    return ([first, *(d.noise(first.shape[:2], first.dtype) for _ in range(d.within(0, 5)))],), {}


def dft(d):
    flags = d(0, cv2.DFT_SCALE) | d(0, cv2.DFT_ROWS) | d(0, cv2.DFT_COMPLEX_OUTPUT)
    return (d.image(FLOATS, (1, 2)),), {"flags": flags}


def two_spectra(d):
    first = d.image(FLOATS, (1, 2), least=2)
    return (first, d.like(first) + 1, d(0, cv2.DFT_ROWS)), {"conjB": d(False, True)}


def pair(d, *choices, **more):
    first = d.image(*choices)
    return (first, d.like(first)), {name: d(*values) for name, values in more.items()}


def shifted(d):
    image = d.image(FLOATS, [1], least=13, step=(2, 2))
    window = d(None, cv2.createHanningWindow(image.shape[::-1], cv2.CV_32F).astype(image.dtype))
    return (image, np.roll(image, (d.within(-3, 3), d.within(-3, 3)), (0, 1)), window), {}


SIGNALS = ["f4", "c8", "f8", "c16", "u1", "f2"]
REAL = ["f4", "f8", "i2"]
NORMS = (None, "ortho", "forward")


def one_axis(d, dtypes, least=1, **more):
    x = d.array(dtypes, least=least)
    options = {"n": d(None, 5, 16, 2 if more else 1), "axis": d.within(-x.ndim, x.ndim - 1), "norm": d(*NORMS)}
    return (x,), options | {name: d(*values) for name, values in more.items()}


def some_axes(d, dtypes, least=1, least_axes=1, **more):
    x = d.array(dtypes, least_axes, least)
    axes = d.data.draw(st.permutations(range(x.ndim)))[: d.within(least_axes, x.ndim)]
    options = d({}, {"axes": axes}, {"axes": axes, "s": [d(4, 9) for _ in axes]}) | {"norm": d(*NORMS)}
    return (x,), options | {name: d(*values) for name, values in more.items()}


def rolled(d):
    x = d.array(["u1", "c8", "f8", "u4"])
    return (x,), {"axes": d(None, -1, (0,))}


def convolved(d):
    first = d.array(["f4", "f8", "c8", "u1"])
    second = d.noise([d.within(1, side) for side in first.shape], d(first.dtype, "f4"))
    return (first, second) if d(True, False) else (second, first), {"mode": d("full", "same", "valid")}


def smoothed(d):
    x = d.array(["f4", "f8", "c8"])
    axes = d(None, d.data.draw(st.permutations(range(x.ndim)))[: d.within(1, x.ndim)])

    def each(*choices):
        return d(d(*choices), [d(*choices) for _ in axes or x.shape])

    options = {
        "order": each(0, 0, 1, 2),
        "mode": each("reflect", "constant", "nearest", "mirror", "wrap"),
        "axes": axes,
    }
    reach = d({}, {"truncate": 2.5}, {"radius": each(1, 30)})
    return (x, each(1.5, 0.6, 0)), options | reach | {"cval": d(0, 0.7) if x.dtype.kind == "f" else 0}


def blurred(d):
    image = d.noise([d(12, 7, 2, 1) for _ in range(d.within(1, 3))], d("f4", "f8", "u1"))
    psf = d.noise([d(3, 4, 1, 15) for _ in image.shape], d("f8", "f4")) + 0.1
    return (image, psf, d(3, 1, 0)), {"clip": d(False, True), "filter_epsilon": d(None, 1e-3)}


fft = partial(Case, (rx.fft, scipy.fft))
DEPTHS = (-1, cv2.CV_32F, cv2.CV_16S)
BAYER = (cv2.COLOR_BayerBG2BGR, cv2.COLOR_BayerGR2GRAY, cv2.COLOR_BayerRG2BGR_EA, cv2.COLOR_BayerGB2BGRA)
COSINES = {"type": (2, 3, 1, 4), "orthogonalize": (None, True, False)}
CASES = [
    *VISION,
    *STATISTICS,
    *OBJECTS,
    cv("cvtColor", colour),
    cv("cvtColorTwoPlane", two_planes),
    cv("demosaicing", lambda d: ((d.image(["u1", "u2"], [1], least=3), d(*BAYER)), {})),
    cv("split", lambda d: ((d.image(EVERY),), {})),
    cv("merge", merge),
    cv("extractChannel", lambda d: ((d.image(EVERY, (3, 6)), d.within(0, 2)), {})),
    cv("filter2D", filter2d, 1),
    cv("sepFilter2D", sep_filter2d, 1),
    cv("GaussianBlur", gaussian, 1),
    cv("blur", partial(box, has_depth=False), 1),
    cv("boxFilter", partial(box, has_depth=True), 1),
    cv("Sobel", partial(derivative, orders=[(1, 0), (0, 1), (1, 1), (2, 0)], sizes=[3, 1, 5]), 1),
    cv("Scharr", partial(derivative, orders=[(1, 0), (0, 1)], sizes=[]), 1),
    cv("Laplacian", partial(derivative, orders=[()], sizes=[1, 3, 5, 7]), 1),
    cv("integral", lambda d: ((d.image(),), {})),
    cv("integral2", lambda d: ((d.image(["u1", "f4"]),), {"sdepth": d(-1, cv2.CV_64F)})),
    cv("getGaussianKernel", lambda d: ((d.within(1, 13), d(0, 0.7, 3), d(cv2.CV_32F, cv2.CV_64F)), {}), share=1e-7),
    cv("getDerivKernels", lambda d: ((*d((1, 0), (0, 1)), d(-1, 1, 3, 7)), {"normalize": d(False, True)}), share=0),
    cv("createHanningWindow", lambda d: (((d.within(2, 9), d.within(2, 9)), d(cv2.CV_32F, cv2.CV_64F)), {})),
    cv("resize", resize, 1),
    cv("flip", lambda d: ((d.image([*EVERY, "?", "u4"]), d(0, 1, -1)), {}), share=0),
    cv("rotate", lambda d: ((d.image(EVERY, (1, 3, 4)), d(0, 1, 2)), {}), share=0),
    cv("transpose", lambda d: ((d.image(EVERY, (1, 3, 4)),), {}), share=0),
    cv("copyMakeBorder", pad, share=0),
    cv("threshold", lambda d: ((d.image(), d(0.5, 127, 100.7, -3), d(255, 9.6), d.within(0, 4)), {}), share=0),
    cv("add", partial(arithmetic, dtype=DEPTHS, mask=())),
    cv("subtract", partial(arithmetic, dtype=DEPTHS, mask=())),
    cv("multiply", partial(arithmetic, dtype=DEPTHS, scale=(1, 1 / 255)), 1),
    cv("divide", partial(arithmetic, dtype=(-1,), scale=(1, 255)), 1),
    cv("absdiff", arithmetic),
    cv("PSNR", lambda d: pair(d, R=(255, 1))),
    cv("dft", dft),
    cv("idft", dft),
    cv("dct", lambda d: ((d.image(FLOATS, [1], step=(2, 2)),), {"flags": d(0, cv2.DCT_ROWS)})),
    cv("idct", lambda d: ((d.image(FLOATS, [1], step=(2, 2)),), {"flags": d(0, cv2.DCT_ROWS)})),
    cv("mulSpectrums", two_spectra),
    cv("divSpectrums", two_spectra),
    cv("magnitude", lambda d: pair(d, FLOATS)),
    # OpenCV's angle is within 0.3 degrees.
    cv("phase", lambda d: pair(d, FLOATS, (1, 3), 8, angleInDegrees=(False, True)), share=1e-3),
    cv("getOptimalDFTSize", lambda d: ((d.within(0, 5000),), {})),
    cv("phaseCorrelate", shifted, share=1e-3),
    *(fft(name, partial(one_axis, dtypes=SIGNALS)) for name in ("fft", "ifft")),
    *(fft(name, partial(some_axes, dtypes=SIGNALS, least_axes=2)) for name in ("fft2", "ifft2")),
    *(fft(name, partial(some_axes, dtypes=SIGNALS)) for name in ("fftn", "ifftn")),
    fft("rfft", partial(one_axis, dtypes=REAL)),
    fft("rfft2", partial(some_axes, dtypes=REAL, least_axes=2)),
    fft("rfftn", partial(some_axes, dtypes=REAL)),
    fft("irfft", partial(one_axis, dtypes=SIGNALS, least=2)),
    fft("irfft2", partial(some_axes, dtypes=SIGNALS, least=2, least_axes=2)),
    fft("irfftn", partial(some_axes, dtypes=SIGNALS, least=2)),
    *(fft(name, partial(one_axis, dtypes=REAL, least=2, **COSINES)) for name in ("dct", "idct", "dst", "idst")),
    *(fft(name, partial(some_axes, dtypes=REAL, least=2, **COSINES)) for name in ("dctn", "idctn", "dstn", "idstn")),
    *(fft(name, rolled, share=0) for name in ("fftshift", "ifftshift")),
    fft("next_fast_len", lambda d: ((d.within(0, 99999), d(False, True)), {})),
    Case((rx, scipy.signal), "fftconvolve", convolved),
    Case((rx, scipy.ndimage), "gaussian_filter", smoothed),
    Case((rx, skimage.restoration), "richardson_lucy", blurred),
]
