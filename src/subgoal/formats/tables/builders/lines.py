"""The lines of a flat list or a list in levels, as columns."""

from typing import Final, NamedTuple, final

from librt.vecs import append, vec
from mypy_extensions import i64

from subgoal.formats.tables.builders.market import Offer
from subgoal.formats.tables.cells.numbers import BLANK
from subgoal.formats.tables.cells.units import NO_UNIT, Unit

# What a line is. The first two are bought or made.
PART: Final = 0
UNCOUNTED: Final = 1  # a part with no quantity, of which one is taken
HEADING: Final = 2  # nothing, unless lines stand under it in levels
UNFITTED: Final = 3
SUM: Final = 4


class Stated(NamedTuple):
    """A sum that the file itself gives, and the line that it stands on."""

    place: int
    value: float
    is_partial: bool


@final
class Lines:
    def __init__(self) -> None:
        self.row = vec[i64]()
        self.kind = vec[i64]()
        self.name: list[str] = []
        self.details: list[str] = []  # what the other naming columns say, each after a tab
        self.place: list[str] = []  # its level or outline number, if the list has those
        self.unit: list[Unit] = []
        self.amount = vec[float]()
        self.price = vec[float]()
        self.total = vec[float]()

        # What few lines have.
        self.waste: dict[int, float] = {}
        self.offer: dict[int, Offer] = {}  # where a price alone does not tell it
        self.labour: dict[int, float] = {}
        self.spread: dict[int, float] = {}  # the share of a range that its lower end would save
        self.remarks: set[int] = set()  # headings whose words are in no column of names
        self.tools: set[int] = set()
        self.called_totals: set[int] = set()  # as a total station is
        self.open_lots: dict[int, str] = {}  # quantities, as "10 ft", that a price may be for
        self.unfitted: list[tuple[float, float]] = []  # the amount and the price of each
        self.stated: list[Stated] = []
        self.charges = 0.0  # the sum of a column of shipping that no line total includes

    def count(self) -> i64:
        return len(self.row)

    def add(self, row: i64, kind: i64, name: str, details: str, amount: float) -> i64:
        self.row = append(self.row, row)
        self.kind = append(self.kind, kind)
        self.name.append(name)
        self.details.append(details)
        self.unit.append(NO_UNIT)
        self.amount = append(self.amount, amount)
        self.price = append(self.price, BLANK)
        self.total = append(self.total, BLANK)
        return len(self.row) - 1

    def take_off(self, line: i64) -> None:
        """A discount is as often written without its minus."""
        self.price[line], self.total[line] = -abs(self.price[line]), -abs(self.total[line])

    def follows_gap(self, line: i64) -> bool:
        return line > 0 and self.row[line] > self.row[line - 1] + 1

    def is_needed(self, line: i64) -> bool:
        return self.kind[line] <= UNCOUNTED

    def gross_amount(self, line: i64) -> float:
        return self.amount[line] * self.waste.get(line, 1.0) if self.waste else self.amount[line]

    def labour_of(self, line: i64) -> float:
        return self.labour.get(line, 0.0) if self.labour else 0.0

    def is_sum_of_amounts(self, amount: float) -> bool:
        """Whether the amounts since the top, or since a heading, add up to `amount`."""
        added, count = 0.0, 0
        for line in range(self.count() - 1, max(self.count() - 5000, -1), -1):
            if self.kind[line] == PART:
                added, count = added + self.amount[line], count + 1
            if added >= amount:
                return added == amount and count > 1 and (line == 0 or self.kind[line - 1] != PART)
        return False
