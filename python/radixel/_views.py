"""What device arrays and traced ones share: numpy's views and operators."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike

from ._core import Error
from ._images import DType, Shape, real_of

if TYPE_CHECKING:
    from typing_extensions import Self

#: By the names of numpy's functions. `_elementwise` fills it in, since it needs these classes itself.
FUNCTIONS: dict[str, Callable[..., Any]] = {}


def packed_strides(shape: Shape) -> Shape:
    return tuple(prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _forward(name: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: FUNCTIONS[name](self, other)


def _reflected(name: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: FUNCTIONS[name](other, self)


def _in_place(name: str) -> Callable[[Any, Any], Any]:
    def update(self: Any, other: Any) -> Any:
        result = FUNCTIONS[name](self, other)
        if not np.can_cast(result.dtype, self.dtype, "same_kind"):
            raise TypeError(f"the result of {name} is {result.dtype}, which cannot be stored in {self.dtype}")
        self[...] = result
        return self

    return update


class View(ABC):
    """A strided view of some storage. Strides and the offset count items, not bytes."""

    __slots__ = ("_offset", "_strides", "dtype", "shape")

    def __init__(self, shape: Shape, dtype: DType, strides: Shape | None = None, offset: int = 0) -> None:
        self.shape = shape
        self.dtype = dtype
        self._strides = packed_strides(shape) if strides is None else strides
        self._offset = offset

    @abstractmethod
    def _view(self, shape: Shape, dtype: DType, strides: Shape, offset: int) -> Self:
        """Another view of the same storage."""

    @abstractmethod
    def copy(self) -> Self:
        """The same values, packed in memory of their own."""

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of items."""
        return prod(self.shape)

    @property
    def T(self) -> Self:
        """A view with the axes reversed."""
        return self.transpose()

    @property
    def real(self) -> Self:
        """A view of the real parts."""
        return self._as_parts()[..., 0] if self.dtype.kind == "c" else self

    @property
    def imag(self) -> Self:
        """A view of a complex array's imaginary parts."""
        if self.dtype.kind != "c":
            raise Error("only a complex array has imaginary parts")
        return self._as_parts()[..., 1]

    def _as_parts(self) -> Self:
        """Of a complex array, its parts along one more axis."""
        if self.dtype.kind != "c":
            return self
        strides = (*(2 * stride for stride in self._strides), 1)
        return self._view((*self.shape, 2), real_of(self.dtype), strides, 2 * self._offset)

    def _is_packed(self) -> bool:
        axes = zip(self.shape, self._strides, packed_strides(self.shape))
        return all(length == 1 or stride == packed for length, stride, packed in axes)

    def _strides_as(self, shape: Shape) -> Shape | None:
        """The strides that show the same items, in order, in another shape, if there are any."""
        runs: list[tuple[int, int]] = []
        for length, stride in zip(self.shape, self._strides):
            if length != 1 and runs and runs[-1][1] == length * stride:
                runs[-1] = (runs[-1][0] * length, stride)
            elif length != 1:
                runs.append((length, stride))
        strides = []
        for wanted in reversed(shape):
            length, stride = (1, 0) if wanted == 1 else runs.pop()
            if length % wanted:
                return None
            strides.append(stride)
            if length > wanted:
                runs.append((length // wanted, stride * wanted))
        return tuple(reversed(strides))

    def _broadcast_to(self, shape: Shape) -> Self:
        if np.broadcast_shapes(self.shape, shape) != shape:
            raise Error(f"an array of the shape {self.shape} cannot be broadcast to {shape}")
        own = tuple(0 if length == 1 else stride for length, stride in zip(self.shape, self._strides))
        return self._view(shape, self.dtype, (0,) * (len(shape) - self.ndim) + own, self._offset)

    def reshape(self, *shape: Any) -> Self:
        """The same items in another shape: a view where that can be, as in numpy."""
        sides = shape[0] if len(shape) == 1 and isinstance(shape[0], tuple | list) else shape
        # An array of no bytes checks the shape and works out a side of -1.
        new = np.empty(self.shape, []).reshape([operator.index(side) for side in sides]).shape
        strides = self._strides_as(new) if self.size else packed_strides(new)
        return self.copy().reshape(new) if strides is None else self._view(new, self.dtype, strides, self._offset)

    def swapaxes(self, first: int, second: int) -> Self:
        """A view with two axes exchanged."""
        order = list(range(self.ndim))
        order[first], order[second] = order[second], order[first]
        return self.transpose(order)

    def transpose(self, *axes: Any) -> Self:
        """A view with the axes in another order."""
        order = axes[0] if len(axes) == 1 and isinstance(axes[0], tuple | list) else axes
        order = normalize_axis_tuple(order, self.ndim) if order else tuple(reversed(range(self.ndim)))
        if len(order) != self.ndim:
            raise Error(f"the array has {self.ndim} axes, but {len(order)} were named")
        shape, strides = (tuple(sides[axis] for axis in order) for sides in (self.shape, self._strides))
        return self._view(shape, self.dtype, strides, self._offset)

    def __getitem__(self, index: Any) -> Self:
        parts = list(index) if isinstance(index, tuple) else [index]
        spare = self.ndim - sum(part is not None and part is not ... for part in parts)
        dots = [place for place, part in enumerate(parts) if part is ...] or [len(parts)]
        if spare < 0 or len(dots) > 1:
            raise IndexError(f"too many indices for an array of {self.ndim} axes")
        parts[dots[0] : dots[0] + 1] = [slice(None)] * spare
        axes, offset, kept = zip(self.shape, self._strides), self._offset, []
        for part in parts:
            if isinstance(part, View | np.ndarray | list | bool):
                raise Error("only numbers and slices can index this array, not masks or lists")
            length, stride = (1, 0) if part is None else next(axes)
            chosen = range(length)[slice(None) if part is None else part]
            if isinstance(chosen, range):
                kept.append((len(chosen), chosen.step * stride))
            offset += stride * (chosen.start if isinstance(chosen, range) else chosen)
        return self._view(tuple(axis[0] for axis in kept), self.dtype, tuple(axis[1] for axis in kept), offset)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Self]:
        return (self[index] for index in range(len(self)))

    def astype(self, dtype: DTypeLike) -> Any:
        """A copy of another type. As in numpy, fractions are cut off and integers wrap around."""
        return FUNCTIONS["astype"](self, np.dtype(dtype))

    def conj(self) -> Any:
        """The complex conjugate."""
        return FUNCTIONS["conjugate"](self)

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        if method != "__call__" or options or function.__name__ not in FUNCTIONS:
            raise Error(f"numpy.{function.__name__} cannot take this array that way: it has only arithmetic")
        return FUNCTIONS[function.__name__](*operands)

    def __neg__(self) -> Any:
        return FUNCTIONS["negative"](self)

    def __abs__(self) -> Any:
        return FUNCTIONS["absolute"](self)

    def __invert__(self) -> Any:
        return FUNCTIONS["invert"](self)

    __add__, __radd__, __iadd__ = _forward("add"), _reflected("add"), _in_place("add")
    __sub__, __rsub__, __isub__ = _forward("subtract"), _reflected("subtract"), _in_place("subtract")
    __mul__, __rmul__, __imul__ = _forward("multiply"), _reflected("multiply"), _in_place("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _forward("divide"), _reflected("divide"), _in_place("divide")
    __and__, __rand__, __iand__ = _forward("bitwise_and"), _reflected("bitwise_and"), _in_place("bitwise_and")
    __or__, __ror__, __ior__ = _forward("bitwise_or"), _reflected("bitwise_or"), _in_place("bitwise_or")
    __xor__, __rxor__, __ixor__ = _forward("bitwise_xor"), _reflected("bitwise_xor"), _in_place("bitwise_xor")
    __gt__, __ge__ = _forward("greater"), _forward("greater_equal")
    __lt__, __le__ = _forward("less"), _forward("less_equal")
    __eq__, __ne__ = _forward("equal"), _forward("not_equal")
    __hash__ = None  # type: ignore[assignment]
