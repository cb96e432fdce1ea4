"""A user's function, with what it has answered kept as a graph for the picture."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import inf
from typing import Any

from subgoal.core.callbacks import MOST_BRANCHES, number_or_nan
from subgoal.model.trace import Frame
from subgoal.model.ways import Need, Way

Function = Callable[[Any], Any]


class Observed:
    def __init__(self, function: Function, key: Function | None) -> None:
        self.seen: dict[Any, list[Way[Any]]] = {}
        self._function = function
        self._key = key or (lambda state: state)
        self._first: tuple[Any, Any] | None = None

    def yields_moves(self, start: Any, goal: Any) -> bool:
        """Whether it is a function for `find_path`. The search gets this first answer again."""
        if start is None or goal is None or isinstance(start, (Way, Need)):
            return False
        answer = self(start)
        self._first = (start, answer)
        return not (isinstance(answer, list) and answer and isinstance(answer[0], Way))

    def __call__(self, node: Any) -> Any:
        if self._first is not None and self._first[0] is node:
            answer, self._first = self._first[1], None
            return answer
        answer = self._function(node)
        if isinstance(answer, dict):
            answer = answer.items()
        elif isinstance(answer, Way):
            answer = [answer]
        elif not hasattr(answer, "__iter__"):
            return answer  # the search will say what is wrong with it
        answer = list(islice(answer, MOST_BRANCHES + 1))
        self.seen[self._key(node)] = list(self._as_ways(answer))
        return answer

    def _as_ways(self, answer: list[Any]) -> Iterator[Way[Any]]:
        for item in answer:
            match item:
                case Way():
                    yield item
                case (state, cost, *label) if 0 <= number_or_nan(cost) < inf:
                    yield Way(self._key(state), cost=cost, label=label[0] if label else None)


def keyed(frame: Frame, key: Function) -> Frame:
    """The frame with each state as its key, which is how `seen` has it."""
    frontier, closed, dead = ([key(state) for state in states] for states in frame[1:4])
    best = [(key(state), tuple(map(key, needs))) for state, needs in frame.best]
    return Frame(key(frame.current), frontier, closed, dead, best)
