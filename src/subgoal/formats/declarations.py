"""What a file of rules says beside its rules: goals, estimates and the start."""

from typing import Any, final

from mypy_extensions import i64

from subgoal.core.flat import FlatGraph
from subgoal.core.graph import Graph
from subgoal.core.spelling import unknown_name_error
from subgoal.model.errors import FormatError, quote
from subgoal.model.notes import Note, listing
from subgoal.model.ways import Need, Way


@final
class Declarations:
    def __init__(self, source: str) -> None:
        self._source = source
        self._first_rule: i64 = -1
        self._goals: dict[int, None] = {}
        self._estimates: dict[Any, float] = {}
        self._start: list[Need[str]] = []
        self._start_line: i64 = 0

    def note_rule(self, owner: i64) -> None:
        if self._first_rule < 0:
            self._first_rule = owner

    def goal(self, node: i64) -> None:
        self._goals[node] = None

    def estimate(self, name: str, value: float, line: i64) -> None:
        if self._estimates.setdefault(name, value) != value:
            raise FormatError(self._source, f"line {line}", f"{quote(name)} has two estimates")

    def start(self, needs: list[Need[str]], line: i64) -> None:
        if self._start and self._start != needs:
            cause = f"line {self._start_line} names another start; for several, write start a, b"
            raise FormatError(self._source, f"line {line}", cause)
        self._start = needs
        self._start_line = line

    def graph(self, flat: FlatGraph, counts_needs: bool) -> Graph[Any]:
        if flat.node_count() == 0:
            raise FormatError(self._source, None, "the file holds no rule")
        for goal in self._goals:
            flat.add_way(goal, 0.0)
        graph: Graph[Any] = Graph(flat, self._checked_start(flat))
        if counts_needs:
            graph.notes.append(Note("The file gives no costs, so every need counts 1."))
        graph.estimates = {name: h for name, h in self._estimates.items() if name in graph}
        strays = [name for name in self._estimates if name not in graph]
        if strays:
            note = Note("Estimates for nodes that no rule names: {nodes}.", nodes=listing(strays))
            graph.notes.append(note)
        return graph

    def _checked_start(self, flat: FlatGraph) -> Any:
        for need in self._start:
            if flat.ids.find(need.node) < 0:
                cause = str(unknown_name_error("start", need.node, flat.ids.values))
                raise FormatError(self._source, f"line {self._start_line}", cause)
        if len(self._start) == 1 and self._start[0].amount == 1:
            return self._start[0].node
        if self._start:
            return Way(*self._start)
        return None if self._first_rule < 0 else flat.name(self._first_rule)
