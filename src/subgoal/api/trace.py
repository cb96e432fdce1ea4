"""`trace`: a search, step by step."""

from functools import partial
from typing import Any, cast

from subgoal.api.path_query import PathQuery
from subgoal.api.request import as_problem
from subgoal.api.solve import Options, dispatch, make_request
from subgoal.core.driver import Driver, Limits, limit
from subgoal.core.graph import Graph
from subgoal.model.notes import Note
from subgoal.model.trace import Trace
from subgoal.model.ways import Way
from subgoal.paths.search import PathSearch
from subgoal.tracing.log import Log
from subgoal.tracing.observed import Observed, keyed
from subgoal.views.wording import Words

DEFAULT_STEPS = 1000


def trace(
    problem: Any,
    start: Any = None,
    goal: Any = None,
    *,
    method: str | None = None,
    heuristic: Any = None,
    lang: str = "en",
    max_steps: int | None = DEFAULT_STEPS,
    **options: Any,
) -> Trace:
    """Run a search and record its steps. The problem and options are as for `solve` or `find_path`.

    The method is astar for a state space and ao for anything else, unless it is named. The search
    stops after `max_steps` steps. `lang` is en or ru.

    >>> trace({"A": ["B", "C"], "B": []}, "A", "C", method="backtrack").steps[-1]
    {'CS': 'C', 'SL': ['C', 'A'], 'NSL': ['C', 'A'], 'DE': ['B']}
    """
    Words(lang)
    most_steps = limit(max_steps, "max_steps", whole=True)
    options = {name: value for name, value in options.items() if value is not None}
    key = options.get("key")
    problem = as_problem(problem)
    if isinstance(problem, Graph):
        start = problem.start_or(start)
        is_path_call = callable(goal) or "remember" in options
        is_space = problem.is_state_space() and not isinstance(start, Way)
    else:
        problem = Observed(problem, key)
        is_space = is_path_call = problem.yields_moves(start, goal)
    method = method or ("astar" if is_space else "ao")
    limits: Any = {name: options.pop(name) for name in Limits.__optional_keys__ & options.keys()}
    driver = Driver(limits)
    log = Log(driver, most_steps)
    watch = partial(_watch, log, method, options.get("weight", 1))
    if is_path_call:
        query = PathQuery(
            problem, start, goal, driver, heuristic, method, on_engine=watch, **options
        )
        result = query.first_result()
    else:
        objective, quantity = options.pop("objective", "tree"), options.pop("quantity", 1)
        request, path_options = make_request(
            problem, start, heuristic, objective, quantity, cast(Options, options)
        )
        request.driver, request.on_engine = driver, watch
        result = dispatch(request, method, goal, path_options)
    if log.is_cut:
        result.notes.append(
            Note(
                "The trace stops after {count} steps; --max-steps allows more.",
                count=len(log.steps),
            )
        )
    graph = problem if isinstance(problem, Graph) else Graph(problem.seen)
    frames = log.frames
    if key is not None:
        frames, start = [keyed(frame, key) for frame in frames], key(start)
    elif goal is not None and not callable(goal) and goal in graph:
        graph = graph.with_goal(goal)
    recorded = Trace(method, log.steps, log.expanded, result, lang, frames, graph, start)
    driver.deliver(recorded)
    return recorded


def _watch(log: Log, method: str, weight: float, engine: Any) -> None:
    from subgoal.tracing.andor import watch_and_or
    from subgoal.tracing.paths import watch_path_search

    if isinstance(engine, PathSearch):
        watch_path_search(engine, log, method, weight)
    else:
        watch_and_or(engine, log)
