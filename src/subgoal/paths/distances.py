"""The cost from one start to every state, as a mapping over the search's own arrays."""

from collections.abc import ItemsView, Iterator, Mapping
from math import inf
from typing import Any, TypeVar

from subgoal.model.result import Stats
from subgoal.model.ways import tidy
from subgoal.paths.settled import Settled

S = TypeVar("S")


class Distances(Mapping[S, float]):
    """Holds only costs that are final. `stopped_by` names the limit that left states out."""

    def __init__(self, settled: Settled, stopped_by: str | None, stats: Stats) -> None:
        self._settled = settled
        self.stopped_by = stopped_by
        self.stats = stats

    def __getitem__(self, state: S) -> float:
        cost = self._settled.cost_of(state)
        if cost == inf:
            raise KeyError(state)
        whole_or_not: float = tidy(cost)
        return whole_or_not

    def __iter__(self) -> Iterator[S]:
        return iter(self._settled.names())

    def __len__(self) -> int:
        return self._settled.count()

    def items(self) -> ItemsView[S, float]:
        return _Items(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return (dict, (list(self.items()),))

    def __repr__(self) -> str:
        return f"<Distances to {len(self)} states>"


class _Items(ItemsView[S, float]):
    _mapping: Distances[S]

    def __iter__(self) -> Iterator[tuple[S, float]]:
        settled = self._mapping._settled
        return zip(settled.names(), settled.costs(), strict=True)
