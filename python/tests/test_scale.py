"""Arrays beyond one device: Dask's chunks, and a device's tiles."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import dask.array as da
import distributed
import numpy as np
import pytest
import zarr

import radixel as rx
import radixel.dask
from radixel import cv2
from radixel.dask import map_overlap

ROOT = Path(__file__).parents[2]
RANDOM = np.random.default_rng(0)
COLOUR = RANDOM.integers(0, 256, (61, 83, 3), np.uint8)
GREY = COLOUR[..., 0].copy()
equal = np.testing.assert_array_equal


def cleaned(image):
    grey = cv2.cvtColor(cv2.GaussianBlur(image, (7, 5), 0), cv2.COLOR_BGR2GRAY)
    return cv2.morphologyEx(cv2.medianBlur(grey, 3), cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_CROSS, (5, 5)))


@pytest.mark.parametrize(
    ("function", "array"),
    [
        (cleaned, COLOUR),
        (rx.fuse(cleaned), COLOUR),
        (cleaned, np.stack([COLOUR, ~COLOUR, COLOUR[::-1]])),
        (lambda x: cv2.cvtColor(x, cv2.COLOR_BayerBG2BGR), GREY),
        (lambda x: cv2.dilate(x, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)), iterations=4), GREY),
        (lambda x: cv2.blur(x, (201, 3)), GREY),
        (lambda x: cv2.LUT(x, np.arange(256, dtype="u1")[::-1]) > x.shape[1], GREY),
        (lambda x: x[..., 1] * 0.5 + x[..., 2], COLOUR),
        (lambda x: x * 2.5, COLOUR.T),
        (lambda x: cv2.blur(x, (9, 1)).reshape(-1), GREY.ravel()[:200]),
    ],
)
@pytest.mark.parametrize("side", [2, 25])
def test_chunks_give_the_whole_arrays_result(function, array, side):
    chunked = da.from_array(array, side if array.ndim < 4 else (2, side, 30, 2))
    result = map_overlap(function, chunked)
    assert result.chunks[: min(array.ndim, 2)] == chunked.chunks[:2]
    equal(result.compute(scheduler="sync"), rx.fuse(function)(array), strict=True)


def test_a_convolution_differs_only_by_rounding():
    def convolved(x):
        return rx.fftconvolve(x, GREY[:6, :9].astype("f4"), "same")

    got = map_overlap(convolved, da.from_array(GREY.astype("f4"), 20)).compute()
    np.testing.assert_allclose(got, convolved(GREY.astype("f4")), rtol=1e-4)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: rx.gaussian_filter(x, (1, 0.5, 2)),
        lambda x: rx.gaussian_filter(x, (1, 0, 0), mode="wrap"),
        lambda x: rx.fftconvolve(x, np.arange(24.0).reshape(4, 2, 3), "same"),
    ],
)
def test_a_volume_is_cut_along_all_three_axes(function):
    volume = np.random.default_rng(0).random((20, 15, 30))
    np.testing.assert_allclose(map_overlap(function, da.from_array(volume, (3, 7, 11))).compute(), function(volume))


def test_other_arrays_are_cut_alike_on_the_device_in_force(back_end):
    def masked(image, mask):
        return cv2.bitwise_and(image, image, mask=cv2.threshold(cv2.blur(mask, (3, 3)), 127, 1, 0)[1])

    result = map_overlap(masked, da.from_array(COLOUR, (31, -1, -1)), GREY)
    equal(result.compute(), masked(COLOUR, GREY))


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: cv2.flip(x, 0), "flip cannot run by tiles"),
        (lambda x: cv2.Canny(x, 50, 150), "cannot run by tiles"),
        (lambda x: cv2.threshold(x, 0, 255, cv2.THRESH_OTSU)[1], "cannot run by tiles"),
        (cv2.pyrDown, "cannot run by tiles"),
        (lambda x: x[1:], "crop cannot run by tiles"),
        (lambda x: (x + 1).reshape(83, 61), "must start with the shape"),
        (lambda x: cv2.add(x, GREY), "as large as the image"),
        (lambda x: cv2.circle(x + 1, (9, 9), 5, 255), "values on the host"),
        (lambda x: (x, x), "one array"),
    ],
)
def test_what_no_halo_can_do_is_refused_at_once(function, words):
    with pytest.raises(rx.Error, match=words):
        map_overlap(function, da.from_array(GREY, 20))


def test_workers_share_out_the_gpus(monkeypatch):
    words = ["0", "1", "2", "cuda:0", "cuda:1"]
    monkeypatch.setattr(rx._core, "devices", lambda: [(word, word, word != "2") for word in words])
    monkeypatch.setattr(distributed, "get_worker", lambda: type("Worker", (), {"name": f"node7-{next(numbers)}"}))
    numbers = iter(range(3))
    assert [radixel.dask._own_device() for _ in range(3)] == ["cuda:0", "cuda:1", "cuda:0"]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")
def test_a_cluster_goes_from_zarr_to_zarr_though_a_worker_is_killed(tmp_path):
    image, mark = np.tile(COLOUR, (2, 1, 1)), tmp_path / "killed"
    # Fewer rows than the halo has.
    zarr.create_array(tmp_path / "in.zarr", data=image, chunks=(6, 50, 3))

    def die_once(block, block_id=None):
        if block_id == (10, 0) and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    def pipeline(x):
        return cv2.medianBlur(cv2.GaussianBlur(cv2.cvtColor(x, cv2.COLOR_BGR2GRAY), (15, 15), 0), 3)

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster), rx.device("native"):
        result = map_overlap(pipeline, da.from_zarr(tmp_path / "in.zarr"))
        result.map_blocks(die_once, meta=result._meta).to_zarr(tmp_path / "out.zarr")
    assert mark.exists()
    equal(zarr.open_array(tmp_path / "out.zarr")[:], pipeline(image), strict=True)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")
def test_an_array_beyond_the_device_runs_in_bands(accelerator, tmp_path):
    if accelerator != "opencl":
        pytest.skip("it needs a driver that stands in for OpenCL's")
    driver, libraries = tmp_path / "driver.so", ["-Wl,--no-as-needed", "-l:libOpenCL.so.1", "-ldl"]
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/c/odd_driver.c", *libraries, "-o", driver], check=True)
    script = """if True:
        import numpy as np, pytest, radixel as rx
        image = np.random.default_rng(0).integers(0, 256, (400, 500), "u1")
        median = rx.fuse(lambda x: rx.cv2.medianBlur(x, 3))
        with rx.device("opencl"):
            got = median(image)
            assert int(median.explain(image).removeprefix("for each of ").split()[0]) >= 4
            pytest.raises(rx.Error, rx.cv2.transpose, image).match("transpose cannot run by tiles")
        np.testing.assert_array_equal(got, median(image))
    """
    variables = {"RADIXEL_OPENCL_LIBRARY": str(driver), "ODD_DRIVER_MAX_ALLOC": "60000"}
    subprocess.run([sys.executable, "-c", script], env=os.environ | variables, check=True)
