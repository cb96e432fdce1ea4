"""`trace`: a search, step by step."""

from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Any, cast

from subgoal.api.path_query import PathQuery
from subgoal.api.request import Function, as_problem
from subgoal.api.solve import Options, dispatch, make_request
from subgoal.core.callbacks import MOST_BRANCHES, number_or_nan
from subgoal.core.driver import Driver, Limits, limit
from subgoal.core.graph import Graph
from subgoal.model.notes import Note
from subgoal.model.trace import Frame, Trace
from subgoal.model.ways import Need, Way
from subgoal.paths.search import PathSearch
from subgoal.tracing.log import Log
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
    problem = as_problem(problem)
    if not isinstance(problem, Graph):
        problem = _Observed(problem, options.get("key"))
        is_path = problem.yields_moves(start, goal)
    else:
        is_path = callable(goal) or "remember" in options
    is_space = is_path or (
        isinstance(problem, Graph)
        and problem.is_state_space()
        and not isinstance(start or problem.start, Way)
    )
    method = method or ("astar" if is_space else "ao")
    most = limit(max_steps, "max_steps", whole=True)
    options = {name: value for name, value in options.items() if value is not None}
    if is_path:
        limits: Any = {
            name: options.pop(name) for name in Limits.__optional_keys__ & options.keys()
        }
        driver = Driver(limits)
        log = Log(driver, most)
        watch = _Watch(log, method, options)
        query = PathQuery(
            problem, start, goal, driver, heuristic, method, on_engine=watch, **options
        )
        result = query.first_result()
    else:
        objective, quantity = options.pop("objective", "tree"), options.pop("quantity", 1)
        request, path_options = make_request(
            problem, start, heuristic, objective, quantity, cast(Options, options)
        )
        driver, start = request.driver, request.start
        log = Log(driver, most)
        request.on_engine = _Watch(log, method, path_options)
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
    if options.get("key") is not None:
        frames = [_keyed(frame, options["key"]) for frame in frames]
        start = options["key"](start)
    if goal is not None and not callable(goal) and options.get("key") is None and goal in graph:
        graph = graph.with_goal(goal)
    recorded = Trace(
        method, log.steps, log.expanded, result, lang, frames, graph, graph.start_or(start)
    )
    driver.deliver(recorded)
    return recorded


class _Watch:
    """Puts a recorder on the engine, once that has been chosen."""

    def __init__(self, log: Log, method: str, options: dict[str, Any]) -> None:
        self._log = log
        self._method = method
        self._weight = options.get("weight", 1)

    def __call__(self, engine: Any) -> None:
        from subgoal.tracing.andor import watch_and_or
        from subgoal.tracing.paths import watch_path_search

        if isinstance(engine, PathSearch):
            watch_path_search(engine, self._log, self._method, self._weight)
        else:
            watch_and_or(engine, self._log)


class _Observed:
    """A user's function, with what it has answered kept for the picture."""

    def __init__(self, function: Function, key: Function | None) -> None:
        self.seen: dict[Any, list[Way[Any]]] = {}
        self._function = function
        self._key = key or (lambda state: state)
        self._first: tuple[Any, Any] | None = None

    def yields_moves(self, start: Any, goal: Any) -> bool:
        """Whether it is a function for `find_path`. The search gets this first answer again."""
        if goal is None or isinstance(start, (Way, Need)):
            return False
        answer = self(start)
        self._first = (start, answer)
        return not (isinstance(answer, list) and answer and isinstance(answer[0], Way))

    def __call__(self, node: Any) -> Any:
        if self._first is not None and self._first[0] is node:
            answer, self._first = self._first[1], None
            return answer
        answer = self._function(node)
        answer = (
            answer.items()
            if isinstance(answer, dict)
            else [answer]
            if isinstance(answer, Way)
            else answer
        )
        if not hasattr(answer, "__iter__"):
            return answer  # the search will say what is wrong with it
        answer = list(islice(answer, MOST_BRANCHES + 1))
        self.seen[self._key(node)] = list(self._as_ways(answer))
        return answer

    def _as_ways(self, answer: list[Any]) -> Iterator[Way[Any]]:
        for item in answer:
            if isinstance(item, Way):
                yield item
            elif (
                isinstance(item, (tuple, list))
                and len(item) > 1
                and 0 <= number_or_nan(item[1]) < inf
            ):
                yield Way(
                    self._key(item[0]), cost=item[1], label=item[2] if len(item) > 2 else None
                )


def _keyed(frame: Frame, key: Function) -> Frame:
    frontier, closed, dead = ([key(state) for state in states] for states in frame[1:4])
    best = [(key(state), tuple(map(key, needs))) for state, needs in frame.best]
    return Frame(key(frame.current), frontier, closed, dead, best)
