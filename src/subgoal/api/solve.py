"""`solve`: picks the engine for a problem, an objective and a method."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack

from subgoal.api.estimates import FileEstimates
from subgoal.api.explicit import solve_explicit
from subgoal.api.lazy import solve_ao, solve_bratko, solve_depth_first
from subgoal.api.path_query import INFORMED_METHODS, PATH_METHODS, PathQuery
from subgoal.api.path_spaces import WaysAsMoves
from subgoal.api.request import (
    OBJECTIVES,
    Function,
    Request,
    as_heuristic,
    as_problem,
    as_start,
    check_choice,
    check_has_goal,
)
from subgoal.api.slow import Slow, solve_slow
from subgoal.core.driver import Driver, Limits
from subgoal.core.graph import Graph
from subgoal.model.errors import SubgoalError
from subgoal.model.result import Result
from subgoal.model.ways import Way

if TYPE_CHECKING:
    from concurrent.futures import Executor

N = TypeVar("N")

Ways = Callable[[N], Iterable[Way[Any]] | Way[Any]]
BatchWays = Callable[[list[N]], Iterable[Any]]

METHODS = ("ao", "bratko", *PATH_METHODS)
_READ_ESTIMATES = ("ao", "bratko", *INFORMED_METHODS)
_AND_OR_RUNNERS = {"ao": solve_ao, "bratko": solve_bratko, "dfs": solve_depth_first}


class PathOptions(TypedDict, total=False):
    direction: str
    weight: float
    width: int | None
    max_depth: int | None


class Options(Limits, PathOptions, total=False):
    pass


def solve(
    ways: Ways[N] | BatchWays[N] | Mapping[N, Any],
    start: Way[N] | N | None = None,
    *,
    heuristic: Callable[[N], float] | Mapping[N, float] | None = None,
    objective: str = "tree",
    method: str | None = None,
    goal: N | None = None,
    quantity: float = 1,
    prove: bool = False,
    batch: int | None = None,
    executor: Executor | None = None,
    concurrency: int | None = None,
    retries: int | None = None,
    journal: str | PathLike[str] | None = None,
    encode: Callable[[N], Any] | None = None,
    decode: Callable[[Any], N] | None = None,
    **options: Unpack[Options],
) -> Result[N]:
    """Find the cheapest loop-free plan for `start`: a node, or a `Way` that asks for several.

    `ways` is a `Graph`, a mapping from nodes to lists of `Way`s, or a function that yields the
    ways of a node. A function is expanded lazily, best first, and called once for a node.

    >>> solve({"tea": [Way("leaves", cost=1), Way(cost=5)], "leaves": [Way(cost=2)]}, "tea").cost
    3

    Args:
        heuristic: estimates the cost of a node. The default method ignores it on a graph.
        objective: tree (a node needed twice is paid twice), shared (once) or longest (needs run
            side by side).
        method: ao, bratko or dfs; or, where no way has several needs, any of `find_path`.
        goal: a node that is solved as it stands. In a state space, the end of the path.
        quantity: how many units of the start are wanted.
        prove: prove a shared plan, or the bill, optimal with CP-SAT (the extra `prove`).
        batch: `ways` takes a list of up to so many nodes, and returns the ways of each.
        executor: runs the calls of `ways`, `concurrency` of them at a time.
        retries: a call that raises is tried so many more times, and then its node stays unknown.
        journal: a file that records each answer, and gives it back to later runs.
        encode: turns a node into strings, numbers and tuples, for the journal.
        decode: turns it back.
        options: timeout, max_expansions, max_cost, max_memory, progress; and for the path
            methods direction, weight, width and max_depth.

    Raises `SubgoalError` for bad input, and `Interrupted` (a `KeyboardInterrupt`) on Ctrl-C.
    """
    request, path_options = make_request(ways, start, heuristic, objective, quantity, options)
    if prove:
        from subgoal.core.cpsat import check_installed

        check_installed()
        request.prove = True
    if any(given is not None for given in (batch, executor, concurrency, retries, journal)):
        if method not in (None, "ao", "astar") or goal is not None or path_options:
            raise SubgoalError("slow expansions use the one best-first search: no method or goal")
        result = solve_slow(
            request, Slow(batch, executor, concurrency, retries, journal, encode, decode)
        )
    else:
        result = dispatch(request, method, goal, path_options)
    request.driver.deliver(result)
    return result


def make_request(
    ways: Any, start: Any, heuristic: Any, objective: str, quantity: float, options: Options
) -> tuple[Request, dict[str, Any]]:
    limits: Any = dict(options)
    path_options = {
        name: limits.pop(name) for name in PathOptions.__annotations__ if name in limits
    }
    driver = Driver(limits)
    check_choice("objective", objective, OBJECTIVES)
    problem = as_problem(ways)
    start = as_start(problem, start, quantity)
    request = Request(problem, start, driver, as_heuristic(heuristic), objective)
    return request, {name: value for name, value in path_options.items() if value is not None}


def dispatch(
    request: Request, method: str | None, goal: Any, path_options: dict[str, Any]
) -> Result[Any]:
    if method is not None:
        check_choice("method", method, METHODS)
    problem = request.problem
    is_path = _is_path_search(request, method, goal)
    if path_options and not is_path:
        raise SubgoalError(
            f"{next(iter(path_options))} goes with the methods that search for a path"
        )
    estimates = None
    if goal is not None and (not is_path or not isinstance(problem, Graph) or problem.estimates):
        request.problem = problem = with_goal(problem, goal, keeps_purchases=not is_path)
        goal = None
    if goal is None:
        check_has_goal(problem)
    reads_estimates = method in _READ_ESTIMATES and request.heuristic is None
    if reads_estimates and isinstance(problem, Graph) and problem.estimates:
        estimates = FileEstimates(problem, request.start, request.objective)
        request.heuristic = estimates.heuristic
    if is_path:
        result = _solve_path(request, method or "astar", goal, path_options)
    else:
        result = _solve_and_or(request, method)
    return result if estimates is None else estimates.amend(result)


def _is_path_search(request: Request, method: str | None, goal: Any) -> bool:
    problem = request.problem
    if method is not None and method != "dfs":
        return method in PATH_METHODS
    if not isinstance(problem, Graph) or (method is None and goal is None):
        return False
    fits = not isinstance(request.start, Way) and not problem.flat.has_negative_costs
    # With a purchase as another way out, a plan need not be a path to the goal.
    return fits and problem.is_state_space() and (goal is None or not problem.has_purchases)


def with_goal(
    problem: Graph[Any] | Function, goal: Any, *, keeps_purchases: bool = True
) -> Graph[Any] | Function:
    if isinstance(problem, Graph):
        return problem.with_goal(goal, keeps_purchases=keeps_purchases)
    if callable(goal):
        return lambda node: [Way()] if goal(node) else problem(node)
    return lambda node: [Way()] if node == goal else problem(node)


def _solve_path(request: Request, method: str, goal: Any, options: dict[str, Any]) -> Result[Any]:
    moves: Any = request.problem
    heuristic = request.heuristic
    if not isinstance(moves, Graph):
        adapter = WaysAsMoves(moves, heuristic)
        moves, goal, heuristic = adapter.moves, adapter.is_goal, heuristic and adapter.estimate
    elif goal is not None:
        moves.goal_id(goal)
    query = PathQuery(
        moves,
        request.start,
        goal,
        request.driver,
        heuristic,
        method,
        on_engine=request.on_engine,
        **options,
    )
    # Along a path no node is needed twice, so all the objectives agree.
    return replace(query.first_result(), objective=request.objective)


def _solve_and_or(request: Request, method: str | None) -> Result[Any]:
    if request.objective != "tree" and (
        method == "bratko" or (method, request.objective) == ("ao", "shared")
    ):
        raise SubgoalError(f"the method {method} does not take the objective {request.objective}")
    if method is not None:
        return _AND_OR_RUNNERS[method](request)
    if request.objective == "shared":
        from subgoal.api.shared import solve_shared

        return solve_shared(request)
    if isinstance(request.problem, Graph):
        return solve_explicit(request, *request.problem.rooted(request.start))
    return solve_ao(request)
