"""When two costs count as the same."""

from math import inf
from typing import Final

# What `optimal` allows is 1e-9. Engines work to a tenth of it, so that their slack cannot add up.
PROOF_TOLERANCE: Final = 1e-10
# Differences below this share of the numbers involved are rounding.
ROUNDING: Final = 1e-12
LARGEST_COST: Final = 1.7976931348623157e308


def is_cheaper(cost: float, other: float) -> bool:
    """Whether `cost` is below `other` by more than a proof may overlook."""
    if cost == -inf or other == inf:
        return cost < other
    return cost < other - PROOF_TOLERANCE * abs(other)
