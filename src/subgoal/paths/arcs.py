"""An explicit state space as compressed rows of moves."""

from math import inf
from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from subgoal.core.arrays import Grouping, flags, ints, widened
from subgoal.core.flat import FlatGraph
from subgoal.model.errors import SubgoalError, overflow_error, quote
from subgoal.model.ways import tidy


@final
class Finish:
    """The hidden state that a priced way with no needs leads to."""

    def __repr__(self) -> str:
        return "(goal)"


FINISH: Final = Finish()


@final
class Arcs:
    """State s has the moves `first[s]:first[s + 1]`.

    With no `graph`, the states are the numbers of a matrix's rows. Otherwise they are the graph's
    nodes, arc a is its way `ways[a]` (-1 for none), and there is one more state: FINISH.
    """

    def __init__(
        self,
        first: vec[i64],
        targets: vec[i32],
        costs: vec[float],
        graph: FlatGraph | None,
        ways: vec[i64],
    ) -> None:
        self.first = first
        self.targets = targets
        self.costs = costs
        self.graph = graph
        self.ways = ways
        self.size: i64 = len(first) - 1
        self.goals = vec[i64]()
        self.is_goal = vec[bool]()
        self._reversed: Arcs | None = None
        self.spare_arrays: dict[int, list[vec[float]]] = {}
        least = inf
        greatest = 0.0
        for cost in costs:
            least = min(least, cost)
            greatest = max(greatest, cost)
        self.least_cost = least
        self.greatest_cost = greatest
        if greatest == inf:
            raise overflow_error()
        if least < 0.0:
            self._refuse_negative_cost()

    def _refuse_negative_cost(self) -> None:
        for state in range(self.size):
            for arc in range(self.first[state], self.first[state + 1]):
                if self.costs[arc] < 0.0:
                    raise SubgoalError(
                        f"the move from {quote(self.name(state))} to "
                        f"{quote(self.name(i64(self.targets[arc])))} costs "
                        f"{tidy(self.costs[arc])}, but a path search takes no negative costs"
                    )

    def name(self, state: i64) -> Any:
        if self.graph is None:
            return state
        return FINISH if state == self.graph.node_count() else self.graph.name(state)

    def find(self, name: Any) -> i64:
        if self.graph is not None:
            return self.graph.ids.find(name)
        is_row = hasattr(name, "__index__") and 0 <= name < self.size
        return int(name) if is_row else -1

    def set_goals(self, goals: vec[i64]) -> None:
        self.goals = goals
        self.is_goal = flags(self.size)
        for goal in goals:
            self.is_goal[goal] = True

    def reversed(self) -> "Arcs":
        if self._reversed is None:
            sources = ints(len(self.targets), 0)
            for state in range(self.size):
                for arc in range(self.first[state], self.first[state + 1]):
                    sources[arc] = state
            by_target = Grouping(widened(self.targets), self.size)
            order = by_target.members
            self._reversed = Arcs(
                by_target.first,
                vec[i32]([i32(sources[arc]) for arc in order]),
                vec[float]([self.costs[arc] for arc in order]),
                self.graph,
                vec[i64]([self.ways[arc] for arc in order]) if len(self.ways) else self.ways,
            )
        return self._reversed


def arcs_of(graph: FlatGraph, takes_endings: bool) -> Arcs:
    """The moves of `graph`. If it `takes_endings`, the ways with no needs are its goals."""
    finish = graph.node_count()
    first = vec[i64]([0], capacity=finish + 2)
    targets = vec[i32](capacity=graph.way_count())
    costs = vec[float](capacity=graph.way_count())
    ways = vec[i64](capacity=graph.way_count())
    goals = vec[i64]()
    has_priced_ending = False
    for node in range(finish):
        for way in range(graph.first_way[node], graph.end_way[node]):
            cost = graph.own_cost(way, True)
            if graph.need_count(way) == 1:
                targets = append(targets, i32(graph.need_node[graph.first_need[way]]))
            elif takes_endings and cost != 0.0:
                targets = append(targets, i32(finish))
                has_priced_ending = True
            else:
                goals = append(goals, node) if takes_endings else goals
                continue
            costs = append(costs, cost)
            ways = append(ways, way)
        first = append(first, len(targets))
    arcs = Arcs(append(first, len(targets)), targets, costs, graph, ways)
    if takes_endings:
        arcs.set_goals(append(goals, finish) if has_priced_ending else goals)
    return arcs
