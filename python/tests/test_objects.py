"""Edges and objects: what the seeded cases leave out."""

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
MASK = GREY > 110
equal = np.testing.assert_array_equal


def test_a_photograph_has_opencvs_edges_and_components(back_end):
    equal(rx.cv2.Canny(GREY, 20, 200), cv2.Canny(GREY, 20, 200))
    for got, expected in zip(*(cv.connectedComponentsWithStats(MASK.view("u1")) for cv in (rx.cv2, cv2))):
        equal(got, expected, strict=True)


def test_a_photograph_has_opencvs_matches_and_corners():
    template = GREY[100:164, 200:264]
    equal(rx.cv2.matchTemplate(GREY, template, cv2.TM_SQDIFF)[100, 200], 0)
    for pair in [(GREY, template), (template, GREY)]:
        got, expected = (cv.matchTemplate(*pair, cv.TM_CCOEFF_NORMED) for cv in (rx.cv2, cv2))
        np.testing.assert_allclose(got, expected, atol=1e-3)
    equal(*(cv.goodFeaturesToTrack(GREY, 200, 0.01, 7) for cv in (rx.cv2, cv2)), strict=True)
    equal(*(cv.findNonZero(MASK.view("u1")) for cv in (rx.cv2, cv2)), strict=True)


def outline(cv, photo, level):
    mask = cv.threshold(cv.cvtColor(photo, cv.COLOR_BGR2GRAY), level, 255, cv.THRESH_BINARY)[1]
    contours, _ = cv.findContours(mask, cv.RETR_EXTERNAL, cv.CHAIN_APPROX_SIMPLE)
    cv.drawContours(photo, contours, -1, (0, 255, 0))
    return cv.flip(photo, 1), cv.connectedComponentsWithStats(mask)[2], cv.findNonZero(mask)


def test_a_fused_function_downloads_for_the_host_on_every_call(back_end):
    fused = rx.fuse(outline)
    for photo, level in [(PHOTO[:99], 110), (PHOTO[99:198], 110), (PHOTO[:99], 60)]:
        ours, theirs = photo.copy(), photo.copy()
        assert f"download, for the host: {photo.shape[:2]} of uint8" in fused.explain(rx.cv2, ours, level)
        equal(ours, photo)
        for got, expected in zip(fused(rx.cv2, ours, level), outline(cv2, theirs, level)):
            equal(got, expected, strict=True)
        equal(ours, theirs)


def test_a_devices_array_is_drawn_on(back_end):
    canvas = rx.to_device(GREY)
    assert rx.cv2.circle(canvas, (50, 50), 20, 255, 3) is canvas
    equal(np.asarray(canvas), cv2.circle(GREY.copy(), (50, 50), 20, 255, 3))


def test_a_full_mask_has_a_background_of_no_pixels():
    count, _, stats, centroids = rx.cv2.connectedComponentsWithStats(np.ones((2, 3), "u1"))
    assert (count, stats.tolist()) == (2, [[0, 0, 0, 0, 0], [0, 0, 3, 2, 6]])
    equal(centroids, [[np.nan, np.nan], [1, 0.5]])


@pytest.mark.parametrize("connectivity", [4, 8])
def test_small_objects_and_holes_are_scipys(connectivity):
    joins, parts = (scipy.ndimage.generate_binary_structure(2, 1 + (connectivity == own)) for own in (8, 4))
    labels, _ = scipy.ndimage.label(MASK, joins)
    equal(rx.remove_small(MASK, 7, connectivity), MASK & (np.bincount(labels.flat) >= 7)[labels], strict=True)
    equal(rx.fill_holes(MASK.view("u1"), connectivity), 255 * scipy.ndimage.binary_fill_holes(MASK, parts))


@pytest.mark.parametrize("values", [GREY, GREY * np.uint16(257)])
def test_the_values_of_each_label_are_scipys(values):
    count, labels = rx.cv2.connectedComponents(MASK)
    regions = rx.measure_labels(labels, count + 1, values)
    for name, own in {"minimum": regions.min, "maximum": regions.max, "sum_labels": regions.sum}.items():
        equal(own, [*getattr(scipy.ndimage, name)(values, labels, range(count)), 0])
    equal(regions.area, np.bincount(labels.flat, minlength=count + 1))
    assert rx.measure_labels(labels, 2).sum is None


def test_they_fuse_and_take_a_batch():
    def count_edges(frames):
        return rx.cv2.connectedComponents(rx.cv2.Canny(frames, 50, 150))

    frames = np.stack([PHOTO, PHOTO[::-1] // 2])
    counts, labels = rx.fuse(count_edges)(frames)
    for frame, count, own in zip(frames, counts, labels):
        expected = cv2.connectedComponents(cv2.Canny(frame, 50, 150))
        assert count == expected[0]
        equal(own[..., 0], expected[1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda cv: cv.Canny(GREY * 1.0, 1, 2), "u8"),
        (lambda cv: cv.Canny(GREY, 1, 2, apertureSize=9), "3, 5 or 7"),
        (lambda cv: cv.Canny(GREY, np.nan, 2), "NaN"),
        (lambda cv: cv.Canny(GREY, GREY, 1, 2), "i16"),
        (lambda cv: cv.connectedComponents(PHOTO), "one channel of bytes"),
        (lambda cv: cv.connectedComponents(MASK, connectivity=6), "4 or 8"),
        (lambda cv: cv.connectedComponents(np.indices((400, 400)).sum(0) % 2 > 0, None, 4, cv.CV_16U), "80001 labels"),
        (lambda cv: cv.connectedComponentsWithStats(MASK[None, ..., None]), "no batch"),
        (lambda cv: cv.matchTemplate(GREY, GREY.T, cv.TM_CCORR), "no larger"),
        (lambda cv: cv.matchTemplate(GREY, GREY, 6), "TM_"),
        (lambda cv: cv.cornerHarris(PHOTO, 2, 3, 0.04), "one channel"),
        (lambda cv: cv.goodFeaturesToTrack(GREY, 9, 0, 1), "above 0"),
        (lambda cv: cv.findNonZero(PHOTO), "one channel"),
        (lambda cv: cv.distanceTransform(MASK, cv.DIST_L2, 7), "0, 3 or 5"),
        (lambda cv: cv.distanceTransform(np.ones((1, 40000), "u1"), cv.DIST_L2, 0), "at most 32768"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(rx.Error, match=message):
        call(rx.cv2)


@pytest.mark.parametrize("name", ["scan_document", "count_coins"])
def test_the_examples_give_the_same_under_opencv(name):
    source = (ROOT / f"examples/python/{name}.py").read_text()
    ours, theirs = runpy.run_path(str(ROOT / f"examples/python/{name}.py")), {"__name__": name}
    exec(source.replace("from radixel import cv2", "import cv2"), theirs)  # noqa: S102
    assert (ours["cv2"], theirs["cv2"]) == (rx.cv2, cv2)
    (figures, picture), (expected_figures, expected) = (own[name](own["sample"]()) for own in (ours, theirs))
    equal(figures, expected_figures)
    assert len(figures) == {"scan_document": 4, "count_coins": 7}[name]
    np.testing.assert_allclose(picture * 1.0, expected, atol=1, rtol=0)
