"""Fused functions, and the views and operators that they share with device arrays."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import radixel as rx
from radixel import cv2

FRAME = np.random.default_rng(1).integers(0, 256, (20, 30, 3), np.uint8)


@rx.fuse
def bright(frame, level=100, gain=1.0):
    grey = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (5, 5), 0)
    return cv2.threshold(cv2.multiply(grey, gain * 2), level, 255, cv2.THRESH_BINARY)[1]


def counting(function):
    traces = []
    return rx.fuse(lambda *args: (traces.append(args), function(*args))[1]), traces


def test_it_is_one_graph_whose_numbers_change_freely(back_end):
    fused, traces = counting(bright)
    for level, gain in [(100, 0.5), (130, 0.5), (200, 0.8)]:
        with rx.device("native"):
            expected = bright.__wrapped__(FRAME, level, gain)
        np.testing.assert_array_equal(fused(FRAME, level, gain), expected)
    assert len(traces) == 1
    assert "1. cvt_color + filter + multiply + threshold (fused)" in fused.explain(FRAME, 1, 1.0)


def test_a_number_that_decides_a_size_or_a_branch_is_traced_again():
    fused, traces = counting(lambda frame, size, gain: cv2.blur(frame, (size, size)) * gain if size > 1 else frame)
    for size, gain in [(3, 2.0), (5, 2.0), (3, 0.5), (1, 3.0)]:
        np.testing.assert_array_equal(
            fused(FRAME, size, gain), cv2.blur(FRAME, (size, size)) * gain if size > 1 else FRAME
        )
    assert len(traces) == 3


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x if x[0, 0, 0] > 3 else -x, "cannot branch on a traced array"),
        (np.asarray, "no values yet"),
        (np.sqrt, "numpy.sqrt"),
        (lambda x: cv2.PSNR(x, x), "no values yet"),
        (lambda x: x[x > 3], "not masks"),
        (lambda x: x.__setitem__(0, 1), "only the whole"),
        (lambda x: cv2.flip(x, 0, dst=FRAME), "only the whole"),
    ],
)
def test_what_cannot_be_traced_says_so(function, words):
    with pytest.raises(rx.Error, match=words):
        rx.fuse(function)(FRAME)


def test_an_array_cannot_outlive_its_trace():
    fused, traces = counting(lambda x: x)
    fused(FRAME)
    with pytest.raises(rx.Error, match="kept from inside"):
        cv2.flip(traces[0][0], 0)


def test_results_keep_their_structure_and_own_their_memory():
    result = rx.fuse(lambda x, n: {"same": [x, x], "more": (n + 1, "text", None)})(FRAME, 2)
    assert result["more"] == (3, "text", None)
    np.testing.assert_array_equal(result["same"], [FRAME, FRAME])
    assert not np.shares_memory(*result["same"]) and not np.shares_memory(result["same"][0], FRAME)


def test_writing_to_an_argument_reaches_the_caller_and_its_views(back_end):
    def brighten(x):
        corner = x[:2]
        cv2.add(x, 50, dst=x)
        x[x > 200] = 7
        return corner + 1

    expected, frame = FRAME.copy(), FRAME.copy()
    with rx.device("native"):
        corner = brighten(expected)
    np.testing.assert_array_equal(rx.fuse(brighten)(frame), corner)
    np.testing.assert_array_equal(frame, expected)


def test_a_kernel_may_be_an_argument():
    kernel = np.array([[1, 0], [0.5, -1]], np.float32)
    for function in (
        lambda x, k: cv2.filter2D(x, cv2.CV_32F, k),
        lambda x, k: cv2.sepFilter2D(x, cv2.CV_32F, k[0], k[1]),
    ):
        fused = rx.fuse(function)
        for taps in (kernel, kernel.T * 2):
            np.testing.assert_allclose(fused(FRAME, taps), function(FRAME, taps), atol=1e-3)


def test_it_can_be_pickled():
    assert pickle.loads(pickle.dumps(bright)) is bright
    copy = pickle.loads(pickle.dumps(rx.fuse(np.negative)))
    np.testing.assert_array_equal(copy(FRAME), -FRAME)


@given(st.data(), arrays.array_shapes(max_dims=5, max_side=5), st.sampled_from(["u1", "f4", "c16"]))
def test_views_are_numpys(data, shape, dtype):
    array = np.arange(np.prod(shape)).reshape(shape).astype(dtype) * (1 + 2j if dtype == "c16" else 1)
    order = data.draw(st.permutations(range(len(shape))))
    index = data.draw(arrays.basic_indices(array.transpose(order).shape, allow_newaxis=True))
    flattens = data.draw(st.booleans())

    def view(x):
        part = x.transpose(order)[index]
        return part.reshape(-1) if flattens else part

    if view(array).size:
        np.testing.assert_array_equal(rx.fuse(view)(array), view(array), strict=True)
        np.testing.assert_array_equal(rx.fuse(lambda x: view(x + x))(array), view(array + array), strict=True)


def test_crops_channels_and_planes_fuse():
    for view in (lambda x: x[2:9, :3:-1], lambda x: x[..., 1], lambda x: x.transpose(2, 0, 1)):
        explanation = rx.fuse(lambda x, view=view: view(x * np.float32(2))).explain(FRAME)
        assert "(fused)" in explanation and "\n2. " not in explanation, explanation


TYPES = ["u1", "i1", "u2", "i4", "i8", "f2", "f4", "f8"]
OPERATORS = ["a + b", "a - b", "a * b", "a / b", "a > b", "a >= b", "a < b", "a <= b", "a == b", "a != b"]


def assert_is_numpys(formula, **operands):
    function = eval(f"lambda {', '.join(operands)}: {formula}")
    with np.errstate(all="ignore"):
        expected = np.asarray(function(**operands))
    resident = {
        name: rx.to_device(value) if isinstance(value, np.ndarray) else value for name, value in operands.items()
    }
    for got in (rx.fuse(function)(**operands), function(**resident).numpy()):
        assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_allclose(got * 1.0, expected * 1.0, rtol=2e-3 if got.dtype == "f2" else 1e-6)


@given(st.data(), st.sampled_from(OPERATORS), arrays.mutually_broadcastable_shapes(num_shapes=2, max_dims=4))
def test_operators_are_numpys(data, formula, shapes):
    types = TYPES + ["c8"] * (formula in OPERATORS[:4])
    a, b = (
        data.draw(arrays.arrays("i2", shape, elements=st.integers(1, 127))).astype(data.draw(st.sampled_from(types)))
        for shape in shapes.input_shapes
    )
    number = data.draw(st.sampled_from([3, 0.1, 100.5, np.float32(2)]))
    a, b = data.draw(st.sampled_from([(a, b), (a, number), (number, b)]))
    with rx.device("native"):
        assert_is_numpys(formula, a=a, b=b)


@pytest.mark.parametrize(
    "formula",
    [
        "200 - a * 3",
        "(a * np.float32(0.37)).astype('u1')",
        "(a.astype('i2') * 100 - 9000).astype('i1')",
        "(a > 50) & ~(a >= 200) | (a == 7)",
        "abs(-a.astype('f4') * (1 + 2j))",
        "a[::2, ::-3, ::-1] / np.array([1, 2, 4], 'f4')",
    ],
)
def test_formulas_are_numpys(formula, back_end):
    assert_is_numpys(formula, a=FRAME)


def test_an_array_is_sliced_and_written_without_leaving_its_device(back_end):
    array, expected = rx.to_device(FRAME), FRAME.copy()
    assert (array.shape, array.dtype, array.device == "native") == (FRAME.shape, np.uint8, back_end == "native")
    for own in (array, expected):
        part = own[2:10, 5:9]
        assert cv2.flip(own[:8, 4:8], 0, dst=part).shape == (8, 4, 3)
        own[0] = 9
    np.testing.assert_array_equal(array.numpy(), expected)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(array[::-1, 3])).numpy(), expected[::-1, 3])
    assert type(cv2.flip(array[:, ::2], 0)) is rx.Array


def test_data_decides_and_a_named_device_never_gives_way(accelerator):
    with rx.device(accelerator):
        array = rx.to_device(FRAME)
        assert "launch " in bright.explain(FRAME)
    assert rx.current_device() == "native" and "native" in bright.explain(FRAME)
    assert cv2.add(array, FRAME).device == array.device and array.device in rx.devices()
    with rx.device("native"), pytest.raises(rx.Error, match="move them to one device"):
        cv2.flip(array, 0)
    with pytest.raises(rx.Error, match="no device matches"), rx.device("no such thing"):
        pass


def test_a_native_array_is_shared_by_dlpack():
    with rx.device("native"):
        array = rx.to_device(FRAME)
    np.from_dlpack(array[1:])[0] = 5
    assert (array.numpy()[1] == 5).all() and (FRAME[1] != 5).any()


@pytest.mark.parametrize("dtype", ["u1", "i2", "?"])
def test_bits_are_numpys(dtype):
    def bits(a, b):
        return a & b, a | b, a ^ b, ~a, a[..., 0] & 5, b[0, 0] ^ a

    first, second = (own.astype(dtype) for own in (FRAME % 3 * 100, FRAME[::-1] // 128 * 77))
    for got, expected in zip(rx.fuse(bits)(first, second), bits(first, second), strict=True):
        np.testing.assert_array_equal(got, expected, strict=True)


@pytest.mark.parametrize(
    "bounds", [([20, 0, 90], [200, 255, 300]), ([256, 0, 0], [300, 255, 255]), ([9.6] * 3, [199.5] * 3)]
)
def test_the_bounds_of_a_range_may_be_arguments(bounds):
    got = rx.fuse(cv2.inRange)(FRAME, *map(np.array, bounds))
    np.testing.assert_array_equal(got, cv2.inRange(FRAME, *bounds), strict=True)
