"""What a result promises."""

from enum import StrEnum


class Status(StrEnum):
    OPTIMAL = "optimal"
    """No plan is cheaper, to a relative 1e-9, given that the heuristic never overestimates."""
    FEASIBLE = "feasible"
    """A valid plan; the optimum lies between the lower bound and the cost."""
    IMPOSSIBLE = "impossible"
    """No plan exists."""
    UNKNOWN = "unknown"
    """A limit or an incomplete method ended the search before a plan."""

    def __repr__(self) -> str:
        return repr(self.value)
