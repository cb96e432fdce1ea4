"""A plan in whole runs: what to buy, and what to make in order."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from subgoal.model.display import Displayed
from subgoal.model.status import Status
from subgoal.model.ways import Way

N = TypeVar("N")


class Line(NamedTuple, Generic[N]):
    """`runs` runs of one way. They give `quantity` units, and cost `cost` without their needs.

    `leftover` is what nothing uses; it stands on the last line of its node.
    """

    node: N
    way: Way[N]
    runs: int
    quantity: float
    cost: float
    leftover: float


@dataclass(frozen=True, repr=False)
class Bill(Displayed, Generic[N]):
    """The purchases, and the making in an order that works. The lines add up to `cost`."""

    status: Status
    cost: float
    buy: list[Line[N]]
    make: list[Line[N]]

    def __repr__(self) -> str:
        return f"<Bill {self.status}, cost {self.cost!r}>"
