"""Every function against its namesake in OpenCV or scipy."""

import inspect
import os
import re
from pathlib import Path

import cv2
import numpy as np
import pytest
import scipy.fft
import scipy.ndimage
import scipy.signal
import skimage.registration
import skimage.restoration
from cases import CASES
from draws import LAYOUTS, Draw
from hypothesis import given, settings
from hypothesis import strategies as st

import radixel as rx

FUNCTIONS = {name: value for name, value in vars(rx.cv2).items() if inspect.isfunction(value) and name[0] != "_"}
#: Most examples cost a device a build.
EXAMPLES = {"native": 100, "device": int(os.environ.get("RADIXEL_TEST_EXAMPLES", "1"))}


def each_array(change, value):
    if isinstance(value, tuple | list):
        return type(value)(each_array(change, part) for part in value)
    if isinstance(value, dict):
        return {name: each_array(change, part) for name, part in value.items()}
    return change(value) if type(value) is np.ndarray else value


def assert_agrees(got, expected, case):
    if isinstance(expected, tuple):
        assert type(got) is tuple
        for parts in zip(got, expected, strict=True):
            assert_agrees(*parts, case)
        return
    assert type(got) is type(expected)
    if expected is None:
        return
    got, expected = np.asarray(got), np.asarray(expected)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    largest = np.abs(expected[np.isfinite(expected)].astype(complex)).max(initial=1)
    allowed = case.share * largest if expected.dtype.kind in "fc" else case.levels
    np.testing.assert_allclose(got * 1.0, expected * 1.0, rtol=0, atol=allowed)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_results(case, back_end):
    ours, theirs = (getattr(module, case.name) for module in case.module)

    @settings(max_examples=EXAMPLES[back_end])
    @given(st.data())
    def check(data):
        draw = Draw(data)
        call = case.arguments(draw)
        args, options = each_array(np.copy, call)
        expected = theirs(*args, **options)
        layout = draw(*LAYOUTS) if "dst" not in options else draw("packed", "cropped")
        args, options = each_array(lambda array: LAYOUTS[layout](array.copy()), call)
        args = [np.asarray(own) if isinstance(own, cv2.Mat) else own for own in args]
        assert_agrees(ours(*args, **options), expected, case)
        np.testing.assert_equal(args, call[0])

    check()


def test_every_function_has_a_case():
    elsewhere = {"imread", "imwrite", "imdecode", "imencode", "setNumThreads", "getNumThreads"}
    # These write an argument, or are given one that must be of their own making.
    elsewhere |= {"accumulateWeighted", "mixChannels", "findHomography"}
    # These give a dictionary or an object.
    elsewhere |= {"moments", "createCLAHE"}
    # These run on the host, and test_shapes.py has them.
    elsewhere |= {name for name, own in FUNCTIONS.items() if own.__module__.endswith(("_contours", "_drawing"))}
    assert {*FUNCTIONS, *rx.fft.__all__} - {case.name for case in CASES} == elsewhere


# These have two signatures.
@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name not in ("Canny", "norm", "rectangle", "ellipse")])
def test_parameters_are_opencvs(name):
    required, _, optional = re.match(r"\w+\((.*)\) ->", getattr(cv2, name).__doc__)[1].partition("[")
    expected = [(word, part is required) for part in (required, optional) for word in re.findall(r"\w+", part)]
    # What only a second signature has goes by keyword.
    parameters = [own for own in inspect.signature(FUNCTIONS[name]).parameters.values() if own.kind != own.KEYWORD_ONLY]
    assert [(own.name, own.default is own.empty) for own in parameters] == expected
    assert FUNCTIONS[name].__doc__


def test_constants_are_opencvs():
    constants = {name: value for name, value in vars(rx.cv2).items() if type(value) is int}
    assert len(constants) > 900
    assert constants == {name: getattr(cv2, name) for name in constants}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(getattr(rx.fft, name), getattr(scipy.fft, name)) for name in rx.fft.__all__]
    + [
        (rx.fftconvolve, scipy.signal.fftconvolve),
        (rx.gaussian_filter, scipy.ndimage.gaussian_filter),
        (rx.richardson_lucy, skimage.restoration.richardson_lucy),
        (rx.phase_cross_correlation, skimage.registration.phase_cross_correlation),
    ],
)
def test_signatures_are_the_namesakes(ours, theirs):
    got, expected = (
        [(p.name, p.kind, p.default) for p in inspect.signature(f).parameters.values()] for f in (ours, theirs)
    )
    assert got == expected
    assert ours.__doc__


def test_every_colour_code_takes_what_opencv_takes():
    random, compared = np.random.default_rng(0), 0
    for name, code in vars(rx.cv2).items():
        for channels in (1, 2, 3, 4) if name.startswith("COLOR_") else ():
            image = random.integers(0, 256, (12, 138, channels), np.uint8)
            try:
                expected = cv2.cvtColor(image, code)
            except cv2.error:
                continue
            np.testing.assert_allclose(
                rx.cv2.cvtColor(image, code), expected * 1.0, atol=1, err_msg=f"{name} {channels}"
            )
            compared += 1
    assert compared > 400


def test_registration_has_scikit_images_sign(back_end):
    photo = cv2.imread(Path(__file__).parents[2] / "samples/coffee.png", cv2.IMREAD_GRAYSCALE)
    reference, moving = photo[100:164, 200:264], photo[95:159, 207:271]
    shift, error, _ = rx.phase_cross_correlation(reference, moving)
    assert shift.tolist() == skimage.registration.phase_cross_correlation(reference, moving)[0].tolist() == [-5, 7]
    assert error < 0.6
