"""One call of `solve`, with its arguments checked and put in one form."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from subgoal.core.driver import Driver
from subgoal.core.graph import Graph, as_graph
from subgoal.core.spelling import unknown_name_error
from subgoal.model.errors import SubgoalError, quote
from subgoal.model.ways import Need, Way, positive

Function = Callable[[Any], Any]
Problem = Graph[Any] | Function

OBJECTIVES = ("tree", "shared", "longest")


@dataclass
class Request:
    problem: Problem
    start: Any
    driver: Driver
    heuristic: Function | None = None
    objective: str = "tree"
    prove: bool = False
    on_engine: Callable[[Any], None] | None = None
    """A trace is shown the engine before it runs."""

    def notes(self) -> list[str]:
        return list(self.problem.notes) if isinstance(self.problem, Graph) else []

    def run(self, engine: Any) -> bool:
        if self.on_engine is not None:
            self.on_engine(engine)
        return self.driver.run(engine)


def check_choice(role: str, given: object, choices: Iterable[str]) -> None:
    names = list(choices)
    if given not in names:
        unknown = str(unknown_name_error(role, given, list(names)))
        raise SubgoalError(f"{unknown} (the choices are {', '.join(names)})")


def as_problem(source: Any) -> Problem:
    return source if callable(source) else as_graph(source)


def as_heuristic(heuristic: Any) -> Function | None:
    """A mapping of estimates gives 0 for the nodes that it leaves out."""
    if heuristic is None or callable(heuristic):
        return heuristic  # type: ignore[no-any-return]
    if not isinstance(heuristic, Mapping):
        raise SubgoalError(f"a heuristic is a function or a mapping, not {quote(heuristic)}")
    return lambda node: heuristic.get(node, 0)


def as_start(problem: Problem, start: Any, quantity: float = 1) -> Any:
    """A node, or a way that asks for several things or several units."""
    if isinstance(problem, Graph):
        start = problem.start_or(start)
    elif start is None:
        raise SubgoalError("a function names no start: pass one")
    if isinstance(start, list):
        raise SubgoalError(f"to ask for several things at once, pass Way(*{quote(start)})")
    if positive(quantity, "the quantity") == 1 and not isinstance(start, Need):
        return start
    request = start if isinstance(start, Way) else Way(start)
    needs = [Need(need.node, need.amount * quantity, need.cost) for need in request.full_needs()]
    return Way(*needs, cost=request.cost * quantity, label=request.label, makes=request.makes)


def check_has_goal(problem: Problem) -> None:
    if isinstance(problem, Graph) and problem.needs_goal:
        raise SubgoalError(
            "this problem has moves but no Way and no goal: name a goal (goal=, or --goal NODE)"
        )
