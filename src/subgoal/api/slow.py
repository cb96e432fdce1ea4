"""`solve` with batches, an executor or a journal, and `solve_async`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from math import inf
from os import PathLike, urandom
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from subgoal.api.request import Function, Request, as_heuristic, as_start, check_choice
from subgoal.api.search import conclude_desk, open_desk
from subgoal.core.driver import Driver, Limits, limit
from subgoal.model.errors import SubgoalError, quote
from subgoal.model.result import Result
from subgoal.model.ways import Way

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from subgoal.slow.calls import Calls, Pending
    from subgoal.slow.desk import Desk

N = TypeVar("N")

_COROUTINES = 16
_CLEAN_UP_SECONDS = 1.0  # for cancelled calls; one that ignores cancellation is left behind


@dataclass
class Slow:
    """The arguments that say how the calls of `ways` are made."""

    batch: int | None
    executor: Executor | None
    concurrency: int | None
    retries: int | None
    journal: str | PathLike[str] | None
    encode: Function | None
    decode: Function | None

    def open(self, request: Request) -> Desk:
        if not callable(request.problem):
            raise SubgoalError(
                "batch, executor, retries and journal go with ways that are a function"
            )
        check_choice("objective for slow expansions", request.objective, ("tree", "longest"))
        for name, least in (("batch", 1), ("concurrency", 1), ("retries", 0)):
            limit(getattr(self, name), name, least=least, whole=True)
        if isinstance(self.executor, type) or not (
            self.executor is None or hasattr(self.executor, "submit")
        ):
            raise SubgoalError(f"executor must be a running pool, not {quote(self.executor)}")
        return open_desk(request, self.journal, self.encode, self.decode)

    def calls(
        self, desk: Desk, submit: Callable[[list[Any]], Pending], width: int, *, waits: bool
    ) -> Calls:
        from subgoal.slow.calls import Calls

        return Calls(
            desk, submit, self.batch or 1, self.concurrency or width, self.retries, waits=waits
        )


def solve_slow(request: Request, slow: Slow) -> Result[Any]:
    from subgoal.slow import workers
    from subgoal.slow.calls import call

    if slow.executor is None and slow.concurrency not in (None, 1):
        raise SubgoalError("concurrency needs an executor to run the calls")
    ways: Any = request.problem
    with closing(slow.open(request)) as desk:
        has_timeout = request.driver.timeout < inf
        executor = slow.executor or (workers.Abandonable() if has_timeout else workers.Inline())
        width = 1 if slow.executor is None else slow.concurrency or workers.width_of(executor)
        is_batch = slow.batch is not None
        calls = slow.calls(
            desk,
            lambda nodes: executor.submit(call, ways, nodes, is_batch, urandom(8)),
            width,
            waits=True,
        )
        try:
            request.driver.run(calls)
        finally:
            calls.cancel()
            if slow.executor is None:
                executor.shutdown()
        return _conclude(request, desk, calls)


async def solve_async(
    ways: Callable[[Any], Any],
    start: Way[N] | N,
    *,
    heuristic: Callable[[N], float] | Mapping[N, float] | None = None,
    objective: str = "tree",
    quantity: float = 1,
    concurrency: int | None = None,
    batch: int | None = None,
    retries: int | None = None,
    journal: str | PathLike[str] | None = None,
    encode: Callable[[N], Any] | None = None,
    decode: Callable[[Any], N] | None = None,
    **limits: Unpack[Limits],
) -> Result[N]:
    """`solve` for a coroutine function or an async generator, 16 calls at a time by default.

    However it ends, by cancellation too, the calls still in flight are cancelled and awaited.
    """
    import asyncio

    from subgoal.slow.calls import POLL_SECONDS, call_async

    driver = Driver(limits)
    request = Request(
        ways, as_start(ways, start, quantity), driver, as_heuristic(heuristic), objective
    )
    slow = Slow(batch, None, concurrency, retries, journal, encode, decode)
    tasks: set[asyncio.Task[Any]] = set()

    def submit(nodes: list[Any]) -> Pending:
        task = asyncio.create_task(call_async(ways, nodes, batch is not None))
        tasks.add(task)
        task.add_done_callback(tasks.discard)
        return task

    with closing(slow.open(request)) as desk:
        calls = slow.calls(desk, submit, _COROUTINES, waits=False)
        try:
            while driver.may_go_on() and not calls.step(1):
                if not tasks:
                    await asyncio.sleep(0)
                elif not (
                    await asyncio.wait(tasks, timeout=POLL_SECONDS, return_when="FIRST_COMPLETED")
                )[0]:
                    calls.idle()
        finally:
            calls.cancel()
            if tasks:
                await asyncio.wait(tasks, timeout=_CLEAN_UP_SECONDS)
        return _conclude(request, desk, calls)


def _conclude(request: Request, desk: Desk, calls: Calls) -> Result[Any]:
    result = conclude_desk(request, desk)
    result.notes += calls.notes
    return result
