"""Bad arguments, memory, threads and processes."""

import multiprocessing
import subprocess
import sys
import textwrap
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import cv2 as opencv
import numpy as np
import pytest

import radixel as rx
from radixel import cv2

IMAGE = np.random.default_rng(2).integers(0, 256, (600, 800, 3), np.uint8)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("cvtColor(None, COLOR_BGR2GRAY)", "missing file"),
        ("cvtColor(a[..., 0], COLOR_BGR2GRAY)", "cvtColor: .*needs"),
        ("cvtColor(a, 9999)", "no colour conversion"),
        ("resize(a, (9, 9), interpolation=9)", "no interpolation 9"),
        ("resize(a, (-1, 9))", "dsize"),
        ("resize(a, (2.5, 9))", "integer"),
        ("resize(a, None, fx=1e300, fy=1)", "resize"),
        ("resize(a, (9, 9), INTER_AREA)", "a later argument"),
        ("resize(a, None)", "needs a size"),
        ("threshold(a, 0, 255, THRESH_OTSU)", "one channel"),
        ("GaussianBlur(a, (4, 4), 0)", "odd"),
        ("GaussianBlur(a, (3, 3))", "sigmaX"),
        ("blur(a, (3, 3), borderType=BORDER_TRANSPARENT)", "BORDER_TRANSPARENT"),
        ("blur(a, (3, 3), anchor=(3, 0))", "anchor"),
        ("blur(a, (2**70, 3))", "blur"),
        ("flip(a[:0], 0)", "empty"),
        ("flip(a.astype(object), 0)", "object"),
        ("flip(a, 0, dst=np.broadcast_to(a, a.shape))", "read-only"),
        ("flip([[1, 2]], 0)", "must be an array"),
        ("add(a, a[1:])", "one size"),
        ("add(a, a.astype('f4'))", "dtype"),
        ("add(a, 'x')", "operand"),
        ("add(a, a, mask=a[1:])", "mask"),
        ("merge([])", "one or more"),
        ("filter2D(a, -1, np.array([np.nan]))", "finite"),
        ("dft(a)", "needs"),
    ],
)
def test_bad_arguments_raise(call, words):
    with pytest.raises(cv2.error, match=words):
        eval(call, {**vars(cv2), "a": IMAGE, "np": np})


@pytest.mark.parametrize(
    "call",
    [
        "resize(a, np.array([9, 7]))",
        "blur(a, np.array([3, 5]), anchor=np.array([0, 1]))",
        "copyMakeBorder(a, 1, 1, 1, 1, BORDER_CONSTANT, value=np.array([1.0, 2, 3, 4]))",
        "flip(a.ravel(), 0)",
        "flip(a.ravel(), 1)",
        "imdecode(imencode('.png', a > 9, np.array([IMWRITE_PNG_COMPRESSION, 1]))[1], -1)",
    ],
)
def test_arrays_serve_where_opencv_takes_them(call):
    got, expected = (eval(call, {**vars(module), "a": IMAGE, "np": np}) for module in (cv2, opencv))
    np.testing.assert_array_equal(got, expected, strict=True)


def test_a_missing_function_says_so():
    with pytest.raises(AttributeError, match="lacks that part of OpenCV"):
        _ = cv2.imshow


def test_an_output_is_written_where_it_lies():
    canvas, expected = np.zeros((700, 900, 3), np.uint8), cv2.blur(IMAGE, (3, 3))
    part = canvas[50:650, 50:850]
    assert cv2.blur(IMAGE, (3, 3), part) is part and canvas.sum() == expected.sum()
    own = IMAGE.copy()
    assert cv2.blur(own, (3, 3), own) is own
    np.testing.assert_array_equal([part, own], [expected, expected])
    assert cv2.blur(IMAGE, (3, 3), canvas).shape == IMAGE.shape


def test_a_row_strided_array_is_not_copied():
    source, target = IMAGE[::2, 7:-7], np.empty((300, 800, 3), np.uint8)[:, :-14]
    cv2.flip(source, 1, target)
    tracemalloc.start()
    cv2.flip(source, 1, target)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000


def blurred(size):
    return cv2.blur(IMAGE, (size, size))


def test_threads_share_functions(back_end):
    word = rx.to_device(IMAGE).device

    def work(size):
        with rx.device(word):
            return blurred(size)

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, [3, 5] * 8))
    np.testing.assert_array_equal(results, [blurred(3), blurred(5)] * 8)


def run(script):
    source = "import numpy as np, os, sys, radixel as rx\nfrom radixel import cv2\n" + textwrap.dedent(script)
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@on_linux
@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_run_natively_while_other_threads_do(method):
    with ThreadPoolExecutor(2) as threads:
        busy = [threads.submit(blurred, 3) for _ in range(100)]
        with multiprocessing.get_context(method).Pool(2) as pool:
            results = pool.map_async(blurred, [3, 5]).get(60)
    np.testing.assert_array_equal(results, [busy[-1].result(), blurred(5)])


@on_linux
def test_a_device_is_an_error_after_a_fork(accelerator):
    script = f"""
        with rx.device({accelerator!r}):
            array = rx.to_device(np.ones((4, 4), "u1"))
        if os.fork() == 0:
            try:
                array.numpy()
            except rx.Error as error:
                del array
                print("forked" in str(error), cv2.flip(np.eye(2), 0)[0, 1], flush=True)
            os._exit(0)
        print(os.wait()[1], array.numpy().sum())
    """
    assert run(script) == ["True", "1.0", "0", "16"]


@on_linux
def test_running_out_of_memory_raises():
    script = """
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
        huge = lambda x: cv2.resize(x, (90_000, 90_000))
        for function in (huge, rx.fuse(lambda x: cv2.transpose(huge(x))[:2, :2])):
            try:
                function(np.zeros((2, 2), "u1"))
            except MemoryError:
                print("refused")
    """
    assert run(script) == ["refused"] * 2


@on_linux
def test_native_work_opens_no_driver_and_heeds_the_cap_on_threads():
    script = """
        threads = len(os.listdir("/proc/self/task"))
        rx.set_num_threads(1)
        cv2.blur(np.zeros((2000, 2000), "u1"), (3, 3))
        maps = open("/proc/self/maps").read()
        print("OpenCL" in maps, "libcuda" in maps, len(os.listdir("/proc/self/task")) - threads, rx.get_num_threads())
    """
    assert run(script) == ["False", "False", "0", "1"]


def test_the_package_has_the_command():
    done = subprocess.run([sys.executable, "-m", "radixel", "--version"], capture_output=True, text=True, check=True)
    assert done.stdout == f"radixel {rx.__version__}\n"


def test_the_command_can_start_itself(accelerator):
    command = [sys.executable, "-m", "radixel", "devices", "--check", "--device", accelerator]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as check:
        first_row = next(line for line in check.stdout if line.startswith("| arithmetic"))
        check.kill()
    assert "| ok " in first_row


@pytest.mark.parametrize(
    "call", [lambda a: rx.cv2.flip(a, 1), lambda a: rx.cv2.resize(a, (8, 8)), lambda a: rx.preprocess(a, 8)]
)
def test_channels_first_are_refused(call):
    with pytest.raises(rx.Error, match=r"\(H, W, C\).*\(3, 20, 200\)"):
        call(np.zeros((3, 20, 200), np.uint8))
