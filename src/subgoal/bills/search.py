"""Looks for a cheaper bill: other ways, and demand split between ways.

The search is depth first, with more departures from the preferred option allowed on each pass. A
bill costs what the plan in fractions does, plus the regret of each way for the units that it
makes, plus the worth of what is left over. That gives the bound.
"""

from math import inf
from typing import Final, final

from mypy_extensions import i64

from subgoal.andor.labels import Labels
from subgoal.bills.ledger import NOTHING_SHORT, Ledger
from subgoal.core.arrays import Stack, ints
from subgoal.core.components import Components
from subgoal.core.costs import is_cheaper

_MOST_WAYS: Final = 24
_MOST_RUN_COUNTS: Final = 24


@final
class _Option:
    def __init__(self, way: i64, place: i64, runs: float, extra: float, guess: float) -> None:
        self.way = way
        self.place = place  # among the node's ways, best first
        self.runs = runs
        self.extra = extra  # surely added to the bound
        self.guess = guess  # likely added, once the rest of the shortage is met


def _by_guess(option: _Option) -> float:
    return option.guess


@final
class _Decision:
    def __init__(
        self, node: i64, shortage: float, options: list[_Option], bound: float, departures: i64
    ) -> None:
        self.key = (int(node), shortage)
        self.options = options
        self.bound = bound
        self.departures = departures
        self.tried: i64 = 0


@final
class BillSearch:
    """`costs` are those of the plans in fractions, none of them negative."""

    def __init__(
        self, ledger: Ledger, costs: Labels, components: Components, to_beat: float
    ) -> None:
        self.best_cost = to_beat
        self.best_runs: dict[int, float] = {}
        self._ledger = ledger
        self._costs = costs
        self._graph = costs.graph
        self._components = components
        self._effort: i64 = 0
        self._has_left_out = False
        self._ranked: dict[int, list[int]] = {}
        self._preferred: dict[tuple[int, float], tuple[int, float]] = {}
        self._seen_in = ints(self._graph.node_count(), 0)

    def run(self, effort: i64) -> bool:
        """True if every bill that could be cheaper has been tried."""
        departures: i64 = 0
        while self._effort < effort:
            cost = self.best_cost
            self._has_left_out = False
            was_limited = self._search(departures, effort)
            if not was_limited:
                return not self._has_left_out
            if self.best_cost == cost or departures == 0:
                departures += 1 + departures // 2
        return False

    def _search(self, most_departures: i64, effort: i64) -> bool:
        ledger = self._ledger
        was_limited = False
        path = [self._decision(ledger.root, 0, self._costs.cost[ledger.root], 0)]
        while path:
            decision = path[-1]
            departures = decision.departures + i64(decision.tried > 0)
            is_open = decision.tried < len(decision.options)
            if not is_open or departures > most_departures or self._effort >= effort:
                was_limited |= is_open
                path.pop()
                if path:
                    ledger.undo()
                continue
            option = decision.options[decision.tried]
            decision.tried += 1
            bound = decision.bound + option.extra
            if not is_cheaper(bound, self.best_cost):
                continue
            self._effort += 10 + self._graph.need_count(option.way)
            ledger.run(option.way, option.runs)
            node: i64 = decision.key[0]
            if ledger.shortage(node) > 0.0:
                path.append(self._decision(node, option.place + 1, bound, departures))
            elif (node := ledger.next_short()) != NOTHING_SHORT:
                path.append(self._decision(node, 0, bound, departures))
            else:
                self._consider(path)
                ledger.undo()
        return was_limited

    def _consider(self, path: list[_Decision]) -> None:
        if is_cheaper(self._ledger.spent, self.best_cost):
            self.best_cost = self._ledger.spent
            self.best_runs = self._ledger.entries()
            self._effort += len(path)
            for decision in path:
                option = decision.options[decision.tried - 1]
                self._preferred[decision.key] = (option.way, option.runs)

    def _ways_of(self, node: i64) -> list[int]:
        """Cheapest per unit first."""
        if node not in self._ranked:
            graph = self._graph
            ways = range(graph.first_way[node], graph.end_way[node])
            priced = [(self._costs.value(way), way) for way in ways if not graph.needs_itself(way)]
            self._ranked[node] = [way for value, way in sorted(priced) if value < inf]
        return self._ranked[node]

    def _regret(self, way: i64) -> float:
        return max(self._costs.value(way) - self._costs.cost[self._graph.way_owner[way]], 0.0)

    def _cost_to_cover(self, way: i64, shortage: float) -> float:
        units = self._ledger.runs_to_cover(way, shortage) * self._graph.makes(way)
        return (
            units * self._costs.value(way) - shortage * self._costs.cost[self._graph.way_owner[way]]
        )

    def _decision(self, node: i64, first: i64, bound: float, departures: i64) -> _Decision:
        """Ways are taken in their order, from `first` on: the last one covers what is left."""
        shortage = self._ledger.shortage(node)
        ways = self._ways_of(node)
        end = min(len(ways), _MOST_WAYS)
        self._has_left_out |= end < len(ways)
        # Outside loops, all demand for a node comes before it, so a surplus is sure to be waste.
        worth = self._costs.cost[node] if self._is_loop_free(node) else 0.0
        options: list[_Option] = []
        for place in range(first, end):
            way: i64 = ways[place]
            self._effort += 10
            if self._closes_loop(way):
                continue
            makes = self._graph.makes(way)
            runs = self._ledger.runs_to_cover(way, shortage)
            extra = runs * makes * self._regret(way) + max(runs * makes - shortage, 0.0) * worth
            if is_cheaper(bound + extra, self.best_cost):
                options.append(_Option(way, place, runs, extra, self._cost_to_cover(way, shortage)))
            if place + 1 < end:
                options += self._part_options(ways[place + 1 : end], way, place, shortage, bound)
        options.sort(key=_by_guess)
        decision = _Decision(node, shortage, options, bound, departures)
        preferred = self._preferred.get(decision.key)
        for place in range(len(options) if preferred else 0):
            if preferred == (options[place].way, options[place].runs):
                options.insert(0, options.pop(place))
        return decision

    def _part_options(
        self, later: list[int], way: i64, place: i64, shortage: float, bound: float
    ) -> list[_Option]:
        options: list[_Option] = []
        makes = self._graph.makes(way)
        runs = self._ledger.runs_to_cover(way, shortage) - 1.0
        while runs >= 1.0:
            extra = runs * makes * self._regret(way)
            rest = shortage - runs * makes
            if not is_cheaper(bound + extra + rest * self._regret(later[0]), self.best_cost):
                break
            if len(options) == _MOST_RUN_COUNTS or rest <= 0.0:
                self._has_left_out = True
                break
            self._effort += 10 * len(later)
            guess = extra + min([self._cost_to_cover(other, rest) for other in later])
            options.append(_Option(way, place, runs, extra, guess))
            runs -= 1.0
        return options

    def _is_loop_free(self, node: i64) -> bool:
        ends = self._components.ends.items
        component = self._components.component_of[node]
        return ends[component + 1] - ends[component] == 1

    def _closes_loop(self, way: i64) -> bool:
        """Whether `way` would need its own node, through the ways that already have runs."""
        graph = self._graph
        node = graph.way_owner[way]
        if self._is_loop_free(node):
            return False
        component_of = self._components.component_of
        self._effort += 1
        check = self._effort
        waiting = Stack()
        waiting.push(way)
        while waiting.size:
            below = waiting.pop()
            for need in range(graph.first_need[below], graph.first_need[below + 1]):
                needed = graph.need_node[need]
                if needed == node:
                    return True
                if component_of[needed] == component_of[node] and self._seen_in[needed] != check:
                    self._seen_in[needed] = check
                    for other in range(graph.first_way[needed], graph.end_way[needed]):
                        self._effort += 1
                        if self._ledger.runs[other] > 0.0:
                            waiting.push(other)
        return False
