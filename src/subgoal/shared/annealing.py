"""Simulated annealing over single changes of way.

Every node has a way, in the plan or not, and those choices never loop. Reference counts say which
nodes are in the plan, so a change costs only what it brings in and what it frees.
"""

from math import inf, log
from typing import Final, final

from librt.random import Random
from librt.vecs import vec
from mypy_extensions import i64

from subgoal.core.arrays import Stack, flags, ints
from subgoal.shared.core import Core

_EFFORT_PER_CHANGE: Final = 8


@final
class Annealer:
    def __init__(self, core: Core, choice: vec[i64], seed: i64) -> None:
        graph = core.graph
        self.effort: i64 = 0  # in needs looked at, so that it is the same on any machine
        self.choice = choice[:]
        self.cost = core.settled_cost
        self._graph = graph
        self._component_of = core.components().component_of
        self._random = Random(seed)
        self._references = ints(graph.node_count(), 0)
        self._open = Stack()  # the nodes in the plan that have another way
        self._open_place = ints(graph.node_count(), -1)
        self._walk = Stack()
        self._gained = Stack()  # references added, and dropped, by the change on trial
        self._dropped = Stack()
        self._seen_in = ints(graph.node_count(), 0)
        self._loop_checks: i64 = 0

        self._references[0] = 1
        self.cost += self._refer(choice[0])
        self._gained.push(0)
        self._note_plan_changes()
        self.best_choice = choice[:]
        self.best_cost = self.cost
        self._changed = Stack()  # since the best
        self._has_changed = flags(graph.node_count())

    def anneal(self, temperature: float, effort: i64) -> None:
        graph = self._graph
        last_effort = self.effort + effort
        while self.effort < last_effort and self._open.size:
            self.effort += _EFFORT_PER_CHANGE
            node = self._open.items[self._random.randrange(self._open.size)]
            way = self._random.randrange(graph.first_way[node], graph.end_way[node] - 1)
            way += i64(way >= self.choice[node])
            self._try(node, way, -temperature * log(1.0 - self._random.random()))
        self.effort = max(self.effort, last_effort)

    def _try(self, node: i64, way: i64, allowed_rise: float) -> float:
        self._gained.size = 0
        self._dropped.size = 0
        rise = self._refer(way) - self._release(self.choice[node])
        self.effort += self._gained.size + self._dropped.size
        if rise > allowed_rise or self._closes_loop(node, way):
            for place in range(self._gained.size):
                self._references[self._gained.items[place]] -= 1
            for place in range(self._dropped.size):
                self._references[self._dropped.items[place]] += 1
            return rise
        self.choice[node] = way
        self.cost += rise
        self._note_plan_changes()
        if not self._has_changed[node]:
            self._has_changed[node] = True
            self._changed.push(node)
        if self.cost < self.best_cost - 1e-12 * abs(self.best_cost):
            self.best_cost = self.cost
            while self._changed.size:
                changed = self._changed.pop()
                self._has_changed[changed] = False
                self.best_choice[changed] = self.choice[changed]
        return rise

    def _refer(self, way: i64) -> float:
        """Count the needs of `way`, and of all that they bring in. Returns what that adds."""
        graph = self._graph
        references = self._references
        cost = 0.0
        while True:
            cost += graph.way_cost[way]
            for need in range(graph.first_need[way], graph.first_need[way + 1]):
                needed = graph.need_node[need]
                references[needed] += 1
                self._gained.push(needed)
                if references[needed] == 1:
                    self._walk.push(self.choice[needed])
            if self._walk.size == 0:
                return cost
            way = self._walk.pop()

    def _release(self, way: i64) -> float:
        graph = self._graph
        references = self._references
        cost = 0.0
        while True:
            cost += graph.way_cost[way]
            for need in range(graph.first_need[way], graph.first_need[way + 1]):
                needed = graph.need_node[need]
                references[needed] -= 1
                self._dropped.push(needed)
                if references[needed] == 0:
                    self._walk.push(self.choice[needed])
            if self._walk.size == 0:
                return cost
            way = self._walk.pop()

    def _closes_loop(self, node: i64, way: i64) -> bool:
        graph = self._graph
        component = self._component_of[node]
        self._loop_checks += 1
        while True:
            self.effort += graph.need_count(way)
            for need in range(graph.first_need[way], graph.first_need[way + 1]):
                needed = graph.need_node[need]
                if needed == node:
                    self._walk.size = 0
                    return True
                if (
                    self._component_of[needed] == component
                    and self._seen_in[needed] != self._loop_checks
                ):
                    self._seen_in[needed] = self._loop_checks
                    self._walk.push(self.choice[needed])
            if self._walk.size == 0:
                return False
            way = self._walk.pop()

    def _note_plan_changes(self) -> None:
        graph = self._graph
        for place in range(self._gained.size):
            node = self._gained.items[place]
            if self._open_place[node] < 0 and graph.end_way[node] - graph.first_way[node] > 1:
                self._open_place[node] = self._open.size
                self._open.push(node)
        for place in range(self._dropped.size):
            node = self._dropped.items[place]
            if self._references[node] == 0 and self._open_place[node] >= 0:
                last = self._open.pop()
                if last != node:
                    self._open.items[self._open_place[node]] = last
                    self._open_place[last] = self._open_place[node]
                self._open_place[node] = -1

    def typical_rise(self) -> float:
        """The median size of a change here, which sets the scale of temperatures."""
        graph = self._graph
        rises: list[float] = []
        for _ in range(64 if self._open.size else 0):
            node = self._open.items[self._random.randrange(self._open.size)]
            way = self._random.randrange(graph.first_way[node], graph.end_way[node])
            rise = abs(self._try(node, way, -inf))
            if rise > 1e-12 * abs(self.cost):
                rises.append(rise)
        return sorted(rises)[len(rises) // 2] if rises else 0.0
