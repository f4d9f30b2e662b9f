"""What the drawn cases do not reach: photographs, objects, fused functions and what OpenCV lacks."""

import runpy
from pathlib import Path

import cv2
import numpy as np
import pytest
import scipy.ndimage

import radixel as rx

ROOT = Path(__file__).parents[2]
PHOTO = cv2.imread(ROOT / "samples/coffee.png")
GREY = cv2.cvtColor(PHOTO, cv2.COLOR_BGR2GRAY)
RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize("image", [GREY, GREY[:64, :67].astype("u2") * 200, GREY[:3, :2], GREY[:40, :40] * 0 + 9])
def test_clahe_is_opencvs(image, back_end):
    for limit, tiles in [(2.0, (8, 8)), (40.0, (3, 7)), (0, (1, 1))]:
        ours, theirs = (module.createCLAHE(limit, tiles) for module in (rx.cv2, cv2))
        assert (ours.getClipLimit(), ours.getTilesGridSize()) == (theirs.getClipLimit(), theirs.getTilesGridSize())
        np.testing.assert_array_equal(ours.apply(image), theirs.apply(image))


@pytest.mark.parametrize("image", [GREY, GREY[:50, :601] / 255, GREY[:9, :9] * 0])
def test_moments_are_opencvs(image):
    for is_binary in (False, True):
        ours, theirs = (module.moments(image // 0.4 if is_binary else image, is_binary) for module in (rx.cv2, cv2))
        assert list(ours) == list(theirs)
        assert ours == pytest.approx(theirs, rel=1e-7, abs=1e-12)


def test_a_photograph_gives_opencvs_results():
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (41, 41))
    calls = [
        lambda cv: cv.morphologyEx(PHOTO, cv.MORPH_TOPHAT, disc),
        lambda cv: cv.dilate(GREY, np.ones((151, 75), "u1")),
        *(lambda cv, size=size: cv.medianBlur(PHOTO, size) for size in (3, 7, 15, 51)),
        *(lambda cv, way=way: cv.adaptiveThreshold(GREY, 255, way, 0, 31, 5) for way in (0, 1)),
        *(lambda cv, way=way: cv.threshold(GREY, 0, 255, way) for way in (cv2.THRESH_OTSU, cv2.THRESH_TRIANGLE)),
        lambda cv: cv.equalizeHist(GREY),
        lambda cv: cv.normalize(GREY // 3, None, 0, 255, cv.NORM_MINMAX),
        lambda cv: cv.calcHist([PHOTO], [0, 1, 2], None, [8, 8, 8], [0, 256] * 3),
        lambda cv: (cv.minMaxLoc(GREY), cv.sumElems(PHOTO), cv.countNonZero(GREY // 99)),
    ]
    for index, call in enumerate(calls):
        np.testing.assert_equal(call(rx.cv2), call(cv2), err_msg=f"call {index}")


@pytest.mark.parametrize("dtype", ["u2", "i2", "f4", "f8"])
@pytest.mark.parametrize("size", [7, 15, 33])
def test_large_medians_of_wide_values_are_scipys(dtype, size):
    image = (RANDOM.normal(0, 9000, (40, 75)) // 7).astype("i2").astype(dtype)
    np.testing.assert_array_equal(
        rx.cv2.medianBlur(image, size), scipy.ndimage.median_filter(image, size, mode="nearest")
    )


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "i4", "i8", "f2", "f4", "f8"])
def test_percentiles_are_numpys(dtype):
    image, mask = (RANDOM.normal(0, 40, (33, 61, 3)) * 1.7).astype("i8").astype(dtype), RANDOM.random((33, 61)) > 0.3
    shares = [0, 1, 37.5, 50, 99.9, 100]
    expected = np.percentile(image[mask].astype("f8"), shares, method="inverted_cdf")
    np.testing.assert_array_equal(rx.percentile(image, shares, mask), expected)
    assert rx.percentile(image, 100) == image.max()


def test_statistics_stay_on_the_device_inside_a_fused_function(back_end):
    def masks(cv, frame):
        grey = cv.cvtColor(frame, cv.COLOR_BGR2GRAY)
        level, by_otsu = cv.threshold(grey, 0, 255, cv.THRESH_OTSU)
        return level, by_otsu, cv.threshold(grey, cv.mean(grey)[0], 255, cv.THRESH_BINARY)[1]

    fused = rx.fuse(lambda frame: masks(rx.cv2, frame))
    np.testing.assert_equal(fused(PHOTO), masks(cv2, PHOTO))
    assert "download" not in fused.explain(PHOTO)


def test_nan_and_masks():
    row = np.float32([[np.nan, 3, 1, 2]])
    assert rx.cv2.minMaxLoc(row) == (1, 3, (2, 0), (1, 0))
    assert rx.cv2.mean(np.float32([[np.nan, 4, 2]]), np.uint8([[0, 1, 1]]))[0] == 3
    assert rx.cv2.countNonZero(row > 1) == 2


def test_a_histogram_accumulates_into_its_argument():
    hist = np.ones(4, np.float32)
    assert rx.cv2.calcHist([GREY], [0], None, [4], [0, 256], hist, True) is hist
    assert hist.sum() == GREY.size + 4


def test_the_example_finds_the_ink_in_a_shadow():
    example = runpy.run_path(str(ROOT / "examples/python/clean_page.py"))
    page, photograph = example["sample"]()
    assert ((example["clean"](photograph) > 0) == (page > 127)).mean() > 0.98
