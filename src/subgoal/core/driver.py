"""The one loop that runs every engine. It owns the limits, Ctrl-C and the progress line."""

from __future__ import annotations

import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from math import inf
from time import perf_counter
from types import FrameType
from typing import TYPE_CHECKING, Any, Protocol, TypedDict

from subgoal.core.costs import is_cheaper
from subgoal.model.errors import Interrupted, SubgoalError, quote
from subgoal.model.notes import Note
from subgoal.model.plan import Plan
from subgoal.model.result import Result, Stats
from subgoal.model.status import Status
from subgoal.model.ways import finite, tidy

if TYPE_CHECKING:
    from subgoal.core.memory import MemoryWatch

_SLICE_SECONDS = 0.002
_CALLBACK_STRIDE = 256
_TIMED_STRIDE = 8
_CHECK_SECONDS = 0.1
_QUIET_SECONDS = 0.5


class Limits(TypedDict, total=False):
    """The keywords that every search takes. Zero means zero; None means no limit."""

    timeout: float | None
    max_expansions: int | None
    max_cost: float | None
    max_memory: float | None
    progress: bool


class Engine(Protocol):
    @property
    def expanded(self) -> int: ...

    @property
    def stride(self) -> int:
        """The largest allowance to give at once: small if an expansion may turn out slow.

        Zero for an engine whose work max_expansions does not count. It sizes its own steps.
        """

    def step(self, allowance: int) -> bool:
        """Work on, for at most `allowance` expansions. True when there is nothing left to do.

        With an allowance of zero, False means that only an expansion can take it further.
        """


class Slices:
    """An engine made of a generator, which yields between slices of its work."""

    expanded = 0
    stride = 0

    def __init__(self, work: Iterator[None]) -> None:
        self._slices = work

    def step(self, allowance: int) -> bool:
        return next(self._slices, True) is not None


def limit(value: Any, name: str, *, least: float = 0, whole: bool = False) -> float:
    """A checked limit; infinite where there is none."""
    if value is None or value == inf:
        return inf
    number: float = finite(value, name)
    if number < least or (whole and number != int(number)):
        kind = "a whole number, " if whole else ""
        raise SubgoalError(f"{name} must be {kind}{least} or more, not {quote(value)}")
    return int(number) if whole else number


def _is_in_engine(frame: FrameType) -> bool:
    module: str = frame.f_globals.get("__name__", "")
    return module.startswith("subgoal.") and module != __name__


class Driver:
    """Runs the engines of one search, one after another, under one set of limits."""

    def __init__(self, limits: Limits) -> None:
        for name in limits.keys() - Limits.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        self.timeout = limit(limits.get("timeout"), "timeout")
        self.max_expansions = limit(limits.get("max_expansions"), "max_expansions", whole=True)
        self.max_cost = limit(limits.get("max_cost"), "max_cost", least=-inf)
        max_memory = limit(limits.get("max_memory"), "max_memory")
        self._max_memory = None if max_memory == inf else max_memory
        self._shows_progress = limits.get("progress", False) and sys.stderr.isatty()
        self.stopped_by: str | None = None
        self.takes_single_steps = False
        self._holds_signal = False
        self._memory: MemoryWatch | None = None
        self._next_check = _CHECK_SECONDS
        self._began = perf_counter()

    def seconds(self) -> float:
        return perf_counter() - self._began

    def resume(self, seconds: float) -> None:
        """Set the clock back to `seconds`: a lazy search does not pay for its consumer's time."""
        self._began = perf_counter() - seconds

    def run(self, engine: Engine) -> bool:
        """Step `engine` until it is done (True), or until `stopped_by` says why not (False)."""
        try:
            return self._run(engine)
        except KeyboardInterrupt as interrupt:
            *_, (frame, _) = traceback.walk_tb(interrupt.__traceback__)
            if _is_in_engine(frame):  # its state may be torn, so there is no result to give
                raise
            self.stopped_by = "interrupt"
            return False
        finally:
            if self._holds_signal:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                self._holds_signal = False
            if self._shows_progress and self.seconds() > _QUIET_SECONDS:
                sys.stderr.write("\r\x1b[K")

    def _take_signal(self) -> None:
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            self._holds_signal = True
            signal.signal(signal.SIGINT, self._on_interrupt)

    def _run(self, engine: Engine) -> bool:
        longest_stride = 1 if self.takes_single_steps else engine.stride
        if self.timeout < inf and longest_stride <= _CALLBACK_STRIDE:
            longest_stride = min(longest_stride, _TIMED_STRIDE)  # a call may turn slow at any time
        # An engine that calls the user's code starts with care: one call may take seconds.
        stride = max(1, longest_stride >> 8)
        # Taking the signal costs more than a small search does, so that waits a moment.
        take_signal_at = perf_counter() + (_SLICE_SECONDS if longest_stride else 0)
        while self.may_go_on(engine.expanded):
            allowance = int(max(0, min(stride, self.max_expansions - engine.expanded)))
            before = perf_counter()
            if before >= take_signal_at:
                take_signal_at = inf
                self._take_signal()
            if engine.step(allowance if engine.stride else 1):
                return True
            is_quick = perf_counter() - before < _SLICE_SECONDS
            stride = min(4 * stride, longest_stride) if is_quick else stride // 2
            stride = max(1, stride)
            if allowance == 0 and engine.stride:
                self.stopped_by = self.stopped_by or "max_expansions"
        return False

    def may_go_on(self, expanded: int = 0) -> bool:
        """Check the clock, and now and then the memory."""
        now = self.seconds()
        if now >= self.timeout:
            self.stopped_by = self.stopped_by or "timeout"
        elif now >= self._next_check:
            self._check(expanded, now)
        return self.stopped_by is None

    def _on_interrupt(self, signal_number: int, frame: FrameType | None) -> None:
        # An engine is left to reach the end of its step, where its state is whole.
        if frame is None or not _is_in_engine(frame) or self.stopped_by == "interrupt":
            raise KeyboardInterrupt
        self.stopped_by = "interrupt"

    def _check(self, expanded: int, now: float) -> None:
        from subgoal.core.memory import MemoryWatch

        self._next_check = now + _CHECK_SECONDS
        self._memory = self._memory or MemoryWatch(self._max_memory)
        if self._memory.is_exceeded():
            self.stopped_by = "max_memory"
        if self._shows_progress and now > _QUIET_SECONDS:
            counted = f", {expanded:,} expanded" if expanded else ""
            sys.stderr.write(f"\r\x1b[Ksearching: {now:.1f} s{counted} (Ctrl-C stops)")
            sys.stderr.flush()

    def result(
        self,
        plan: Plan[Any] | None,
        lower_bound: float,
        counts: tuple[int, int],
        notes: list[str],
        *,
        may_be_optimal: bool = True,
    ) -> Result[Any]:
        """The result that a plan and a true lower bound amount to."""
        stopped_by = self.stopped_by
        if plan is not None and is_cheaper(self.max_cost, plan.cost):
            lower_bound = min(lower_bound, plan.cost)
            stopped_by = stopped_by or "max_cost"
            plan = None
        if plan is None:
            status = Status.IMPOSSIBLE if lower_bound == inf else Status.UNKNOWN
            if status is Status.UNKNOWN and is_cheaper(self.max_cost, lower_bound):
                stopped_by = stopped_by or "max_cost"
        elif is_cheaper(lower_bound, plan.cost) or not may_be_optimal:
            status, lower_bound = Status.FEASIBLE, min(lower_bound, plan.cost)
        else:
            status, lower_bound = Status.OPTIMAL, plan.cost
        if status in (Status.OPTIMAL, Status.IMPOSSIBLE):
            stopped_by = None
        elif stopped_by == "max_memory":
            notes = [
                *notes,
                Note("The search was using too much memory; max_memory sets the limit."),
            ]
        return Result(
            status,
            None if plan is None else plan.cost,
            tidy(lower_bound) if isinstance(lower_bound, float) else lower_bound,
            plan,
            stopped_by,
            notes,
            Stats(*counts, self.seconds()),
        )

    def deliver(self, result: Any) -> None:
        """Pass Ctrl-C on to the caller, who would otherwise run on as if nothing had happened."""
        if self.stopped_by == "interrupt":
            raise Interrupted(result)
