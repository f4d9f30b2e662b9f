"""Calling a function of arrays: it is traced once for each kind of call, and then only run."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from types import MethodType
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from . import _core, _programs
from ._core import Error
from ._devices import named
from ._images import Shape
from ._libraries import adapter_of
from ._numbers import Number
from ._programs import Program
from ._tracing import Trace, Traced

P = ParamSpec("P")
R = TypeVar("R")

_MOST_HOST_BYTES = 256 << 20


class _InsideTrace(Exception):
    """An argument is traced, so the call is a part of that trace."""


class ValuesNeeded(Error):
    """An array is given as a size or a colour, which cannot be traced."""

    def __init__(self, name: str, shape: Shape) -> None:
        super().__init__(f"{name} must be numbers, such as a tuple, and not a traced or a device's array")
        self.shape = shape


class _Cache(dict[Hashable, Program]):
    """The latest programs. The newest stays, however large."""

    all: ClassVar[WeakValueDictionary[int, _Cache]] = WeakValueDictionary()

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.all[id(self)] = self

    def keep(self, key: Hashable, program: Program) -> Program:
        self[key], host_bytes = program, 0
        for age, (old_key, old) in enumerate(reversed(self.copy().items())):
            host_bytes += old.compiled.host_bytes if old.compiled else 0
            if age >= self.capacity or (age > 0 and host_bytes > _MOST_HOST_BYTES):
                self.pop(old_key, None)
        return program


def _key_of(values: Iterable[Any], arrays: list[Any], numbers: list[Any] | None) -> tuple[Any, ...]:
    """All that a trace depends on. It collects the arrays, and the numbers too unless those are part of the key."""
    key: list[Any] = []
    for value in values:
        kind = type(value)
        if kind is np.ndarray:
            arrays.append(value)
            key.append((value.shape, value.dtype))
        elif numbers is not None and _is_number(value):
            numbers.append(value)
            key.append(kind)
        elif kind is int or kind is str or value is None:
            key.append(value)
        elif kind is float:
            # That tells 1.0 from 1, and makes NaN equal to itself.
            key.append(value.hex())
        elif kind is tuple and numbers is None and len(value) == 2 and type(value[0]) is type(value[1]) is int:
            # Sizes and axes are common enough to spare them the call below.
            key.append(value)
        elif kind is tuple or kind is list:
            key.append((kind, _key_of(value, arrays, numbers)))
        elif adapter := adapter_of(kind):
            array, signature = adapter(value)
            arrays.append(array)
            key.append(signature)
        elif kind is Traced or kind is Number:
            raise _InsideTrace(value._trace if kind is Traced else value.trace)
        elif kind is dict:
            key.append((kind, tuple(value), _key_of(value.values(), arrays, numbers)))
        elif isinstance(value, tuple):
            key.append((kind, _key_of(value, arrays, numbers)))
        elif isinstance(value, Hashable):
            key.append((kind, value))
        else:
            raise Error(f"a {kind.__name__} cannot be an argument: give arrays, numbers, or values that can be hashed")
    return tuple(key)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) or isinstance(value, np.integer | np.floating)


def _replaced(value: Any, replace: Callable[[Any], Any]) -> Any:
    """With `replace` applied to each leaf, in the order of `_key_of`."""
    if isinstance(value, tuple) or type(value) is list:
        return getattr(value, "_make", type(value))([_replaced(part, replace) for part in value])
    if type(value) is dict:
        return {key: _replaced(part, replace) for key, part in value.items()}
    return replace(value)


def _trace(
    function: Callable[..., Any], call: tuple[Any, Any], arrays: list[Any], numbers: list[Any] | None
) -> tuple[Trace, Program]:
    given: list[Any] = []
    _replaced(call, lambda leaf: given.append(leaf) if adapter_of(type(leaf)) else None)
    is_torch = any(type(array).__module__.startswith("torch") for array in given)
    has_f64 = _programs.device_for(arrays).context.has_f64
    trace = Trace(arrays, numbers or (), has_f64, is_torch)
    next_array, next_number = iter(arrays), iter(range(len(trace.numbers)))

    def traced(leaf: Any) -> Any:
        if numbers is not None and _is_number(leaf):
            index = next(next_number)
            return Number(trace, lambda values: values[index], frozenset([index]))
        return trace.argument(next(next_array)) if adapter_of(type(leaf)) else leaf

    args, kwargs = _replaced(call, traced)
    first = next((array for array in given if not isinstance(array, np.ndarray)), None)
    result = function(*args, **kwargs)
    trace.is_finished = True
    program = _programs.build(trace, result, first)
    # Whatever has kept a traced array must not keep the caller's arrays too.
    trace.is_open, trace.arrays = False, []
    return trace, program


def _inlined(function: Callable[..., Any], call: tuple[Any, Any], trace: Trace) -> Any:
    def lifted(leaf: Any) -> Any:
        if isinstance(leaf, Traced) and leaf._trace is not trace:
            raise Error("an array has been kept from inside a fused function: return it instead")
        adapter = adapter_of(type(leaf))
        return trace.lift(adapter(leaf)[0]) if adapter else leaf

    args, kwargs = _replaced(call, lifted)
    return function(*args, **kwargs)


def _has_shape(value: Any, shape: Shape) -> bool:
    return isinstance(value, np.ndarray) and value.shape == shape


_operations = _Cache(256)


def operation(function: Callable[P, R]) -> Callable[P, R]:
    """Make a function of traced arrays into one of any arrays."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> Any:
        arrays: list[Any] = []
        try:
            key: Hashable = (function, named.get(), _key_of(args, arrays, None))
            if kwargs:
                key = (key, tuple(kwargs), _key_of(kwargs.values(), arrays, None))
        except _InsideTrace as inside:
            trace = inside.args[0]
        else:
            if program := _operations.get(key):
                return program.run(arrays, ())
            trace = None
        try:
            if trace:
                return _inlined(function, (args, kwargs), trace)
            return _operations.keep(key, _trace(function, (args, kwargs), arrays, None)[1]).run(arrays, ())
        except ValuesNeeded as needed:
            shape = needed.shape
            if not any(_has_shape(value, shape) for value in (*args, *kwargs.values())):
                raise
        args, kwargs = _replaced((args, kwargs), lambda leaf: leaf.tolist() if _has_shape(leaf, shape) else leaf)
        return call(*args, **kwargs)

    return call


class Fused(Generic[P, R]):
    """A function that runs as one compiled graph. `fuse` makes it."""

    def __init__(self, function: Callable[P, R]) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._programs = _Cache(64)
        #: The numbers that any trace has depended on, by their places in a call.
        self._fixed: tuple[int, ...] = ()

    def _program(self, args: Any, kwargs: Any, arrays: list[Any], numbers: list[Any]) -> Program:
        key: Hashable = (named.get(), _key_of(args, arrays, numbers))
        if kwargs:
            key = (key, tuple(kwargs), _key_of(kwargs.values(), arrays, numbers))
        if program := self._programs.get(_with_numbers(key, self._fixed, numbers) if self._fixed else key):
            return program
        trace, program = _trace(self._function, (args, kwargs), arrays, numbers)
        if program.downloads:
            return program
        self._fixed = fixed = tuple(sorted(trace.fixed_numbers.union(self._fixed)))
        return self._programs.keep(_with_numbers(key, fixed, numbers) if fixed else key, program)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        arrays: list[Any] = []
        numbers: list[Any] = []
        try:
            program = self._program(args, kwargs, arrays, numbers)
        except _InsideTrace as inside:
            trace = inside.args[0]
        else:
            return program.run(arrays, numbers)  # type: ignore[no-any-return]
        return _inlined(self._function, (args, kwargs), trace)  # type: ignore[no-any-return]

    def explain(self, *args: P.args, **kwargs: P.kwargs) -> str:
        """What such a call launches, and what is fused into each launch. Only what a download needs is run."""
        program = self._program(args, kwargs, [], [])
        return "\n".join([*program.downloads, program.explain()])

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str | tuple[Any, ...]:
        # As a decorator it has taken its function's name, and pickle finds it by that.
        found: Any = sys.modules.get(self.__module__)
        name: str = getattr(self, "__qualname__", "")
        for part in name.split("."):
            found = getattr(found, part, None)
        return name if found is self else (Fused, (self._function,))


def _with_numbers(key: Hashable, places: tuple[int, ...], numbers: Sequence[Any]) -> Hashable:
    return key, places, tuple(repr(numbers[place]) for place in places if place < len(numbers))


def fuse(function: Callable[P, R]) -> Fused[P, R]:
    """Make a function of arrays run as one compiled graph, with its steps fused.

    It is traced once for each set of shapes and types, so its Python code, and whatever globals that reads, count only
    then. Its arguments that are numbers may change with no new compile, unless they decide a size or a branch.
    """
    return Fused(function)


def set_num_threads(count: int) -> None:
    """Let native work use at most `count` threads. With 0 it uses every core that the process may."""
    if count < 0:
        raise Error(f"there cannot be {count} threads")
    cores = _core.available_cores()
    _core.set_threads(min(count, 4 * cores) or cores)
    for cache in list(_Cache.all.values()):
        cache.clear()


def get_num_threads() -> int:
    """The most threads that native work uses."""
    return _core.threads()
