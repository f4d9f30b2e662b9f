"""Pictures in files, and comparing them."""

import json
import subprocess
import sys
from pathlib import Path

import cv2 as opencv
import numpy as np
import pytest
from PIL import Image

import radixel as rx
from radixel import cv2

PHOTO = opencv.imread(Path(__file__).parents[2] / "samples/coffee.png")[150:197, 250:313]
WORDS = PHOTO.astype(np.uint16) * 251
PICTURES = {
    "colour": PHOTO,
    "grey": PHOTO[..., 1],
    "alpha": np.dstack([PHOTO, PHOTO[..., 0]]),
    "words": WORDS,
    "grey words": WORDS[..., 2],
}
FLAGS = ["COLOR", "GRAYSCALE", "UNCHANGED", "ANYDEPTH", "ANYCOLOR", "COLOR_RGB"]
FILES = [("png", name) for name in PICTURES] + [("tif", name) for name in PICTURES if name != "alpha"]
FILES += [(extension, name) for extension in ("jpg", "bmp") for name in ("colour", "grey")] + [
    ("ppm", "words"),
    ("webp", "alpha"),
]


def assert_reads_alike(path, levels=0):
    for flags in (getattr(cv2, f"IMREAD_{name}") for name in FLAGS):
        got, expected = cv2.imread(path, flags), opencv.imread(path, flags)
        assert (got.shape, got.dtype, got.flags.c_contiguous) == (expected.shape, expected.dtype, True), flags
        np.testing.assert_allclose(
            got, expected * 1.0, rtol=0, atol=levels if got.ndim == 2 else 0, err_msg=f"flags {flags}"
        )


@pytest.mark.parametrize(("extension", "name"), FILES)
def test_reading_and_writing_are_opencvs(extension, name, tmp_path):
    path = tmp_path / f"é.{extension}"
    assert cv2.imwrite(path, PICTURES[name]) is True
    # OpenCV has a formula for grey in each decoder.
    assert_reads_alike(path, 0 if extension in ("png", "jpg") else 1 if name != "words" else 2)
    kept = opencv.imdecode(opencv.imencode(".jpg", PICTURES[name])[1], -1) if extension == "jpg" else PICTURES[name]
    np.testing.assert_array_equal(opencv.imread(path, -1), kept)
    assert cv2.imencode(f".{extension}", PICTURES[name])[1].tobytes() == path.read_bytes()
    np.testing.assert_array_equal(cv2.imdecode(np.fromfile(path, np.uint8), -1), cv2.imread(path, -1))


@pytest.mark.parametrize("mode", ["1", "P", "LA"])
def test_pillows_other_pngs(mode, tmp_path):
    Image.fromarray(PHOTO).convert(mode).save(tmp_path / "a.png")
    assert_reads_alike(tmp_path / "a.png")


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_unless_the_flags_say_not_to(orientation, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(PHOTO).save(tmp_path / "a.jpg", exif=exif)
    assert_reads_alike(tmp_path / "a.jpg")


def test_parameters_change_the_size():
    def size(extension, *parameters):
        return cv2.imencode(extension, PHOTO, parameters)[1].size

    assert size(".jpg", cv2.IMWRITE_JPEG_QUALITY, 30) < size(".jpg") / 2
    assert size(".png", cv2.IMWRITE_PNG_COMPRESSION, 9) < PHOTO.size < size(".png", cv2.IMWRITE_PNG_COMPRESSION, 0)
    with pytest.raises(cv2.error, match="parameter 4"):
        size(".jpg", 4, 1)


@pytest.mark.parametrize(
    "parameters",
    [
        [],
        [cv2.IMWRITE_JPEG_PROGRESSIVE, 1],
        [cv2.IMWRITE_JPEG_OPTIMIZE, 1, cv2.IMWRITE_JPEG_QUALITY, 70],
        [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444],
    ],
)
@pytest.mark.parametrize("picture", [PHOTO, PHOTO[:37, :51, 0]], ids=["colour", "grey"])
def test_a_jpeg_is_opencvs(picture, parameters):
    ours, theirs = (cv.imencode(".jpg", picture, parameters)[1] for cv in (cv2, opencv))
    np.testing.assert_array_equal(opencv.imdecode(ours, -1), opencv.imdecode(theirs, -1))
    assert ours.size == pytest.approx(theirs.size, 0.02)


def test_a_missing_file_is_none_and_a_damaged_one_raises(tmp_path):
    assert cv2.imread(tmp_path / "absent.png") is None
    (tmp_path / "cut.jpg").write_bytes(cv2.imencode(".jpg", PHOTO)[1][:-500])
    with pytest.raises(cv2.error, match=r"cut\.jpg: it is truncated"):
        cv2.imread(tmp_path / "cut.jpg")
    with pytest.raises(cv2.error, match=r"a\.png"):
        cv2.imwrite(tmp_path / "cut.jpg" / "a.png", PHOTO)


def test_a_comparison_is_the_commands(tmp_path):
    changed, paths = PHOTO.copy(), [tmp_path / "a.png", tmp_path / "b.png"]
    changed[3:5, 10:14] ^= 128
    for path, picture in zip(paths, (PHOTO, changed)):
        cv2.imwrite(path, picture)
    command = [sys.executable, "-m", "radixel", "diff", *paths, "--json", "--metric", "pixelmatch,ssim"]
    [expected] = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["pairs"]
    for pair in (paths, (PHOTO, changed), (paths[0], changed)):
        found = rx.diff(*pair, ["pixelmatch", "ssim"], bgr=True)
        assert (found.status, found.passed, vars(found.bounding_box)) == ("different", False, expected["bounding_box"])
        assert (vars(found.metrics.pixelmatch), vars(found.metrics["ssim"])) == tuple(expected["metrics"].values())
    assert rx.diff(PHOTO, changed).different_pixels == 8
    assert rx.diff(PHOTO, changed, max_diff=8).passed and rx.diff(PHOTO, changed, ignore=[(10, 3, 4, 2)]).passed
    assert rx.diff(PHOTO, changed, mask=(PHOTO != changed).any(2)).ignored_pixels == 8
    assert rx.diff(PHOTO, PHOTO, "psnr").score == np.inf and rx.diff(PHOTO, PHOTO[1:]).status == "size_mismatch"
    with pytest.raises(rx.Error, match="sharpness"):
        rx.diff(PHOTO, PHOTO, "sharpness")
