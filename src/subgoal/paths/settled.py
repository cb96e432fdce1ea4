"""The states whose cost a finished or stopped Dijkstra search has made final."""

from math import inf
from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from subgoal.model.ways import tidy
from subgoal.paths.graph_search import GraphSearch
from subgoal.paths.graph_space import GraphSpace

_SPARSE: Final = 32  # a search that touches fewer than one state in so many gives its array back


@final
class Settled:
    def __init__(self, search: GraphSearch) -> None:
        space = search.space
        self._space = space
        self._search = search
        self._final_up_to = inf if search.is_exhausted else search.frontier.bound
        self._dense = search.least_spent
        self._sparse: dict[int, float] = {}
        self._visits = vec[i64]()
        self._is_listed = False
        if isinstance(space, GraphSpace) and _SPARSE * search.visit_count() < space.size:
            touched = search.touched_states()
            self._sparse = {state: self._dense[state] for state in touched}
            space.arcs.give_back(self._dense, touched)
            self._dense = vec[float]()

    def _cost(self, state: i64) -> float:
        cost = self._dense[state] if 0 <= state < len(self._dense) else self._sparse.get(state, inf)
        return cost if cost <= self._final_up_to else inf

    def cost_of(self, name: object) -> float:
        return self._cost(self._space.find(name))

    def _final_visits(self) -> vec[i64]:
        if not self._is_listed:
            search = self._search
            visits = vec[i64]()
            for visit in range(search.visit_count()):
                if search.spent(visit) == self._cost(search.state(visit)) and search.is_shallowest(
                    visit
                ):
                    visits = append(visits, visit)
            self._visits = visits
            self._is_listed = True
        return self._visits

    def count(self) -> i64:
        return len(self._final_visits())

    def names(self) -> list[Any]:
        return [
            self._space.name(self._search.state(visit), visit) for visit in self._final_visits()
        ]

    def costs(self) -> list[Any]:
        return [tidy(self._search.spent(visit)) for visit in self._final_visits()]
