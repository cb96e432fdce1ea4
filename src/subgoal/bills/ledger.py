"""Whole runs of ways, and what they leave short."""

from math import inf
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from subgoal.andor.labels import NO_WAY
from subgoal.core.arrays import Stack, floats, ints
from subgoal.core.flat import FlatGraph
from subgoal.core.heap import Heap

NOTHING_SHORT: Final = -1

_ROUNDING: Final = 1e-13  # thirty times 0.1 is three units, not a little over


@final
class Ledger:
    """One unit of the root is wanted. `order` lists the nodes that may take part, needs first."""

    def __init__(self, graph: FlatGraph, root: i64, order: vec[i64]) -> None:
        self.graph = graph
        self.root = root
        self.demand = floats(graph.node_count(), 0.0)
        self.supply = floats(graph.node_count(), 0.0)
        self.runs = floats(graph.way_count(), 0.0)
        self.spent = 0.0
        self._entries = Stack()  # the way of each call of `run`
        self._before = vec[float]()  # the numbers that those calls overwrote
        self._saved: i64 = 0
        self._rank = ints(graph.node_count(), 0)
        for place in range(len(order)):
            self._rank[order[place]] = place
        self._maybe_short = Heap()
        self.demand[root] = 1.0
        self._look_at(root)

    def _look_at(self, node: i64) -> None:
        self._maybe_short.push(-float(self._rank[node]), node)

    def shortage(self, node: i64) -> float:
        """Negative for a surplus."""
        gap = self.demand[node] - self.supply[node]
        return gap if abs(gap) > _ROUNDING * self.demand[node] else 0.0

    def next_short(self) -> i64:
        """The highest node that is short, so that its demand is pooled before it is met."""
        heap = self._maybe_short
        while heap.size:
            if self.shortage(heap.least_item()) > 0.0:
                return heap.least_item()
            heap.pop()
        return NOTHING_SHORT

    def runs_to_cover(self, way: i64, shortage: float) -> float:
        slack = _ROUNDING * self.demand[self.graph.way_owner[way]]
        makes = self.graph.makes(way)
        below = (shortage / makes) // 1.0
        return max(1.0, below if below * makes >= shortage - slack else below + 1.0)

    def run(self, way: i64, runs: float) -> None:
        graph = self.graph
        owner = graph.way_owner[way]
        self._entries.push(way)
        for need in range(graph.first_need[way], graph.first_need[way + 1]):
            needed = graph.need_node[need]
            self._save(self.demand[needed])
            self.demand[needed] += runs * graph.amount(need)
            self._look_at(needed)
        self._save(self.supply[owner])
        self._save(self.runs[way])
        self._save(self.spent)
        self.supply[owner] += runs * graph.makes(way)
        self.runs[way] += runs
        self.spent += runs * graph.own_cost(way, True)

    def undo(self) -> None:
        graph = self.graph
        way = self._entries.pop()
        self.spent = self._restore()
        self.runs[way] = self._restore()
        self.supply[graph.way_owner[way]] = self._restore()
        for need in range(graph.first_need[way + 1] - 1, graph.first_need[way] - 1, -1):
            self.demand[graph.need_node[need]] = self._restore()
        self._look_at(graph.way_owner[way])

    def _save(self, number: float) -> None:
        if self._saved == len(self._before):
            self._before = append(self._before, number)
        self._before[self._saved] = number
        self._saved += 1

    def _restore(self) -> float:
        self._saved -= 1
        return self._before[self._saved]

    def complete(self, choice: vec[i64]) -> bool:
        """Meet each shortage by the chosen way, rounding up. False if the numbers overflow."""
        while (node := self.next_short()) != NOTHING_SHORT:
            assert choice[node] != NO_WAY
            self.run(choice[node], self.runs_to_cover(choice[node], self.shortage(node)))
        return abs(self.spent) < inf and all(demand < inf for demand in self.demand)

    def entries(self) -> dict[int, float]:
        """The runs of each way that has any."""
        return {way: self.runs[way] for way in self._entries.content()}
