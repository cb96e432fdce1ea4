"""Copies of the user's functions that numba can compile, along with the helpers that they call."""

from collections.abc import Hashable, Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy
from numba.extending import is_jitted

from subgoal.jit.rewrite import jitted

_LARGEST_COPIED = 1 << 20  # numba copies a smaller array into the code, and points at a larger one


def _abs(value: Any) -> Any:
    return -value if value < 0 else value


def _divmod(left: Any, right: Any) -> Any:
    return left // right, left % right


def _sum(items: Any) -> Any:
    total = 0
    for item in items:
        total += item
    return total


# numba's own would cut a wide int to 64 bits.
_BUILTINS = {"abs": _abs, "divmod": _divmod, "sum": _sum}


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def unwrapped(function: Any) -> Any:
    """Without numba's decorator or a cache, neither of which changes what a function gives."""
    if is_jitted(function):
        return function.py_func
    return function.__wrapped__ if hasattr(function, "cache_info") else function


class Capture:
    """numba freezes what a function refers to. `fingerprint` changes whenever any of that does."""

    def __init__(self) -> None:
        self.fingerprint: list[Hashable] = []
        self.functions: list[FunctionType] = []
        self._compiled: dict[FunctionType, Any] = {}
        self._kept: list[object] = []  # whatever the fingerprint names by its address

    def function(self, function: FunctionType) -> Any:
        if function not in self._compiled:
            self.functions.append(function)
            self.fingerprint.append(function.__code__)
            names: dict[str, Any] = {"__name__": function.__module__}
            cells = tuple(CellType() for _ in function.__closure__ or ())
            defaults = tuple(map(self._value, function.__defaults__ or ()))
            twin = FunctionType(function.__code__, names, function.__name__, defaults, cells)
            twin.__qualname__ = function.__qualname__
            self._compiled[function] = jitted(twin)  # before its globals, which may lead back to it
            known = _BUILTINS | function.__globals__
            for name in dict.fromkeys(_names_in(function.__code__)):
                if name in known:
                    names[name] = self._value(known[name], function.__code__)
            for cell, original in zip(cells, function.__closure__ or (), strict=True):
                cell.cell_contents = self._value(original.cell_contents, function.__code__)
        self.fingerprint.append(self.functions.index(function))
        return self._compiled[function]

    def _value(self, value: Any, user: CodeType | None = None) -> Any:
        plain = unwrapped(value)
        if isinstance(plain, FunctionType) and not _is_library(plain.__module__):
            return self.function(plain)
        if isinstance(value, ModuleType) and user is not None and not _is_library(value.__name__):
            return self._module(value, user)
        if isinstance(value, (bytes, bytearray)):
            value = numpy.frombuffer(value, dtype="uint8")
        elif isinstance(value, tuple) and hasattr(value, "_make"):
            self.fingerprint.append(type(value))
            return value._make(map(self._value, value))
        elif isinstance(value, (list, tuple, range)):
            return self._sequence(value)
        if isinstance(value, numpy.ndarray) and (
            value.nbytes <= _LARGEST_COPIED or not value.flags.forc
        ):
            self.fingerprint.append((value.dtype.str, value.shape, value.tobytes()))
        elif isinstance(value, numpy.ndarray):
            self.fingerprint.append(
                (value.dtype.str, value.shape, value.strides, value.ctypes.data)
            )
        else:
            self.fingerprint.append(
                (type(value), value) if isinstance(value, Hashable) else id(value)
            )
        self._kept.append(value)
        return value

    def _sequence(self, items: Any) -> Any:
        """numba takes no list from outside a function, so a list becomes an array or a tuple."""
        if all(type(item) is int for item in items) and len(items) > 0:
            is_unsigned = max(items) >= 2**63
            if is_unsigned or len(items) > 64 or not isinstance(items, tuple):
                return self._value(numpy.array(items, dtype="uint64" if is_unsigned else "int64"))
        elif all(type(item) in (int, float) for item in items) and len(items) > 0:
            return self._value(numpy.array(items, dtype="float64"))
        self.fingerprint.append(len(items))
        return tuple(map(self._value, _as_arrays(items) or items))

    def _module(self, module: ModuleType, user: CodeType) -> ModuleType:
        twin = ModuleType(module.__name__)
        for name in _names_in(user):
            if name in vars(module) and not isinstance(vars(module)[name], ModuleType):
                setattr(twin, name, self._value(vars(module)[name]))
        return twin


def _as_arrays(rows: Any) -> list[Any] | None:
    """Rows that differ in length, or in having floats, have one type only as arrays."""
    if not all(isinstance(row, (list, tuple)) for row in rows):
        return None
    cells = [cell for row in rows for cell in row]
    is_ragged = len({*map(len, rows)}) > 1
    if all(type(cell) in (int, float) for cell in cells):
        has_floats = float in map(type, cells)
        if all(isinstance(row, list) for row in rows) if has_floats else is_ragged:
            return [numpy.array(row, dtype="float64" if has_floats else "int64") for row in rows]
    elif is_ragged and all(type(cell) is tuple and {*map(type, cell)} == {int} for cell in cells):
        return [numpy.array(row, dtype="int64").reshape(-1, len(cells[0])) for row in rows]
    return None


def _is_library(module: str | None) -> bool:
    """One that numba has its own compiled forms of."""
    return (module or "").partition(".")[0] in (
        "numpy",
        "numba",
        "math",
        "cmath",
        "operator",
        "random",
        "heapq",
    )
