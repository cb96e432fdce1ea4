"""One compiled call an expansion: it writes the moves, estimates and goal tests of a state."""

import inspect
import re
from collections import OrderedDict
from collections.abc import Callable, Hashable
from math import inf
from types import FunctionType
from typing import Any

import numba
import numpy
from numba import types
from numba.extending import intrinsic

from subgoal.core.ids import PackedIdTable
from subgoal.jit.capture import Capture, unwrapped
from subgoal.jit.rewrite import jitted
from subgoal.jit.wide import from_halves, low_half, wide
from subgoal.model.errors import SubgoalError, quote
from subgoal.paths import packed_space as layout
from subgoal.paths.function_space import Function, FunctionSpace

_MOST_KERNELS = 32
_kernels: OrderedDict[tuple[Hashable, ...], tuple[Callable[[float], None], Capture]] = OrderedDict()


def packed_space(
    moves: Function, start: Any, goal: Any, heuristic: Function | None, ids: PackedIdTable | None
) -> layout.PackedSpace:
    layout.packed(start)
    test = goal if callable(goal) else None
    plain = FunctionSpace(moves, start, test, heuristic, None, None)
    try:
        kernel = _kernel_for(moves, heuristic or _no_estimate, test or _no_goal)
    except SubgoalError:
        plain.expand(plain.start, 0, 0)  # a move of the wrong shape has a better message there
        raise
    return layout.PackedSpace(
        kernel, _address_of, moves, plain, None if test else goal, test is not None, ids
    )


def _no_estimate(state: int) -> float:
    return 0.0


def _no_goal(state: int) -> bool:
    return False


def _address_of(column: Any) -> int:
    return int(numpy.frombuffer(column, dtype="uint8").ctypes.data)


def _kernel_for(*functions: Any) -> Callable[[float], None]:
    capture = Capture()
    functions = tuple(map(unwrapped, functions))
    for function in functions:
        if not isinstance(function, FunctionType):
            raise SubgoalError(f"jit=True compiles plain functions, and {quote(function)} is none")
    compiled = [capture.function(function) for function in functions]
    key = tuple(capture.fingerprint)
    if key not in _kernels:
        for function, dispatcher in zip(functions, compiled, strict=True):
            _compile(function, capture, lambda: _check(dispatcher))  # noqa: B023
        kernel = _compile(functions[0], capture, lambda: _expansion(*compiled))
        _kernels[key] = (kernel, capture)
        if len(_kernels) > _MOST_KERNELS:
            _kernels.popitem(last=False)
    return _kernels[key][0]


def _check(dispatcher: Any) -> None:
    parameters = list(inspect.signature(dispatcher.py_func).parameters.values())[1:]
    dispatcher.compile((wide, *(types.Omitted(parameter.default) for parameter in parameters)))


def _compile(function: FunctionType, capture: Capture, build: Callable[[], Any]) -> Any:
    try:
        return build()
    except Exception as error:  # numba's own errors have no common base
        text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        lines = [line.strip() for line in text.splitlines()]
        cause = next((line for line in lines if line and not line.startswith("Failed in")), "")
        # The first place that numba quotes is the innermost.
        place = re.search(r'File "(.*)", line (\d+)', text)
        helper = place and _function_at(capture, place[1], int(place[2]))
        inside = f" (in {helper.__qualname__}, line {place[2]})" if place and helper else ""
        raise SubgoalError(
            f"numba cannot compile {function.__qualname__}{inside}: {cause}"
        ) from error


def _function_at(capture: Capture, file: str, line: int) -> FunctionType | None:
    for function in capture.functions:
        code = function.__code__
        if code.co_filename.endswith(file.lstrip("./")) and any(
            line == n for *_, n in code.co_lines()
        ):
            return function
    return None


def _column(kind: Any) -> Any:
    def typed(typing_context: Any, address: Any) -> Any:
        pointer = types.CPointer(kind)
        return pointer(types.int64), lambda context, builder, _, values: builder.inttoptr(
            values[0], context.get_value_type(pointer)
        )

    return intrinsic(typed)


_ints, _floats, _bytes = _column(types.int64), _column(types.float64), _column(types.uint8)


@intrinsic  # type: ignore[untyped-decorator]
def _whole(typing_context: Any, value: Any) -> Any:
    """Fails to compile unless `value` is an int: a float would be cut without a word."""
    if not isinstance(value, types.Integer):
        raise numba.TypingError(f"a state must be an int, not {value}")
    return wide(wide), lambda context, builder, _, values: values[0]


@jitted
def _is_state(value: int) -> bool:
    return value >> 64 == 0


def _expansion(moves: Any, heuristic: Any, is_goal: Any) -> Callable[[float], None]:
    def expand(address: float) -> None:
        fields = _ints(int(address))
        arc = fields[layout.FIRST]
        for move in moves(from_halves(0, fields[layout.STATE])):
            state = _whole(move[0])
            cost = numba.float64(move[1])
            if not (cost >= 0.0 and _is_state(state)):
                fields[layout.END] = layout.REFUSED
                return
            if cost == inf or low_half(state) == fields[layout.SKIPPED]:
                continue
            if arc < fields[layout.CAPACITY]:
                state = from_halves(0, low_half(state))  # now LLVM knows that it is short
                estimate = numba.float64(heuristic(state))
                if estimate != estimate:
                    fields[layout.END] = layout.REFUSED
                    return
                _ints(fields[layout.TARGETS])[arc] = low_half(state)
                _floats(fields[layout.COSTS])[arc] = cost
                _floats(fields[layout.ESTIMATES])[arc] = max(estimate, 0.0)
                _bytes(fields[layout.GOAL_FLAGS])[arc] = 1 if is_goal(state) else 0
            arc += 1
            if arc > fields[layout.CAPACITY]:
                break
        fields[layout.END] = arc

    # The entry point itself, since numba's dispatch on types would cost more than the call.
    entry_point: Callable[[float], None] = numba.njit(expand).compile((types.float64,))
    return entry_point
