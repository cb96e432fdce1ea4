"""What the lines of a list cost, under each meaning that its figures of money may have."""

from math import isnan
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from subgoal.core.arrays import floats
from subgoal.formats.tables.builders.lines import Lines
from subgoal.formats.tables.builders.tree import Tree
from subgoal.formats.tables.layout.record import Layout

# What a figure of money may be for.
EACH: Final = 0
LINE: Final = 1  # the line's own quantity
BUILD: Final = 2  # that, multiplied through the levels


@final
class Costing:
    def __init__(self, lines: Lines, tree: Tree, layout: Layout) -> None:
        self._lines = lines
        self._tree = tree
        self._layout = layout

    def price(self, line: i64, meaning: int) -> float:
        lines = self._lines
        figure = lines.total[line]
        if self._layout.price_may_be_total:
            figure = lines.price[line]
            if meaning == EACH or line in lines.offer:
                return figure
        elif isnan(figure) or (self._tree.times[line] != 1.0 and not isnan(lines.price[line])):
            return lines.price[line]
        amount = lines.gross_amount(line)
        return figure / (amount * self._tree.times[line] if meaning == BUILD else amount)

    def paid(self, line: i64, meaning: int) -> float:
        paid = self.price(line, meaning) * self._lines.gross_amount(line) * self._tree.times[line]
        return 0.0 if isnan(paid) or not self._lines.is_needed(line) else paid

    def cost(self, meaning: int) -> float:
        cost = 0.0
        for line in range(self._lines.count()):
            cost += 0.0 if self._tree.is_assembly[line] else self.paid(line, meaning)
        return cost

    def spread(self, meaning: int) -> float:
        """What the lower ends of all ranges of prices would save."""
        lines, saved = self._lines, 0.0
        for line, share in lines.spread.items():
            paid = 0.0 if self._tree.is_assembly[line] else self.paid(line, meaning)
            if line in lines.offer and isnan(lines.total[line]) and paid > 0.0:
                paid = lines.offer[line].cost_of(paid / lines.price[line])
            saved += share * paid
        return saved

    def running(self, meaning: int) -> vec[float]:
        """The cost of the lines before each."""
        running = floats(self._lines.count() + 1, 0.0)
        for line in range(self._lines.count()):
            running[line + 1] = running[line] + self.paid(line, meaning)
        return running
