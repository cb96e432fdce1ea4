"""Settles what each line of a list costs, with the list's own sums as the check."""

from math import inf, isnan
from typing import final

from subgoal.core.arrays import floats
from subgoal.formats.tables.builders.costing import BUILD, EACH, LINE, Costing
from subgoal.formats.tables.builders.doubts import lot_doubt, meaning_doubt
from subgoal.formats.tables.builders.lines import PART, Lines, Stated
from subgoal.formats.tables.builders.sections import check_sections
from subgoal.formats.tables.builders.sums import Sums
from subgoal.formats.tables.builders.tree import Tree
from subgoal.formats.tables.cells.numbers import BLANK, is_about, is_line_total
from subgoal.formats.tables.cells.phrases import EXPLODED, key_of, may_be_per_build
from subgoal.formats.tables.layout.columns import Doubt, choose
from subgoal.formats.tables.layout.record import Layout
from subgoal.model.errors import quote


@final
class Totals:
    """Leaves the price of one unit in `lines.price`, and marks the sums that had no label."""

    def __init__(self, lines: Lines, tree: Tree, layout: Layout) -> None:
        self.stated = BLANK
        self.odd_rows: list[object] = []  # whose total is not their quantity times their price
        self.odd_assemblies: list[object] = []  # rows whose price is not that of their parts
        self.spread = 0.0
        self._lines = lines
        self._tree = tree
        self._layout = layout
        self._costs = Costing(lines, tree, layout)

    def settle(self) -> None:
        lines, layout = self._lines, self._layout
        meanings = [LINE, BUILD] if self._tree.is_nested else [LINE]
        if layout.price_may_be_total:
            meanings.insert(0, EACH)
        if not self._tree.is_nested:
            Sums(lines, layout, self._costs).mark(meanings)
        lines.stated[:0] = [Stated(0, value, False) for value in layout.stated_above]
        if layout.amounts_may_be_extended and self._tree.is_nested:
            self._check_amounts()
        self._close_lots(meanings[0])
        costs = {meaning: self._costs.cost(meaning) for meaning in meanings}
        borne_out = [one for one in meanings if self._is_stated(costs[one], one)]
        is_open = max(costs.values()) < inf and not is_about(
            min(costs.values()), max(costs.values())
        )
        if lines.open_lots:
            borne_out = [one for one in borne_out if self._settles_lots(costs[one], one)]
            if not borne_out:
                raise lot_doubt(layout, next(iter(lines.open_lots.values())))
        meaning = (
            meanings[0] if not is_open else borne_out[0] if borne_out else self._likeliest(costs)
        )
        if self._tree.is_nested:
            self._check_assemblies(meaning)
        self.spread = self._costs.spread(meaning)
        self._set_prices(meaning, len(borne_out) > 0)
        if layout.price_may_be_total and meaning != EACH:
            layout.column_of["total"] = layout.column_of.pop("price")  # for the line on the reading
        self.stated = self._stated_total(costs[meaning] + lines.charges)
        if layout.amounts_may_be_extended and not (
            self._tree.is_nested or self._is_confirmed(costs[meaning])
        ):
            check_sections(lines, layout)

    def _check_assemblies(self, meaning: int) -> None:
        matched, self.odd_assemblies = self._rolled_up(meaning)
        may_be_flat = self._layout.indented is not None or self._layout.may_be_flat
        if may_be_flat and matched < len(self.odd_assemblies):
            raise Doubt(
                "rows with a price of their own have others set in under them: take the price off "
                f"if it is their sum, or say {choose('level', '')} if every row is bought"
            )

    def _close_lots(self, meaning: int) -> None:
        """The file's total may show that each price beside "10 cm" is for all of it."""
        lines, lots = self._lines, self._lines.open_lots
        if not lots or not lines.stated or self._tree.is_nested:
            return
        saved = sum(self._costs.paid(line, meaning) - lines.price[line] for line in lots)
        cost = self._costs.cost(meaning) - saved
        if is_about(self._stated_total(cost), cost) and not self._layout.price_may_be_total:
            for line in lots:
                lines.price[line] /= lines.gross_amount(line)

    def _is_confirmed(self, cost: float) -> bool:
        return is_about(self.stated, cost) or is_about(self.stated, cost + self._lines.charges)

    def _check_amounts(self) -> None:
        """Some reports multiply the quantities through the levels, and do not say so."""
        lines, tree, layout = self._lines, self._tree, self._layout
        if not tree.may_be_extended():
            return
        unmultiplied = tops = 0.0
        for line in tree.bottom_up:
            paid = lines.price[line] * lines.gross_amount(line)
            paid = lines.total[line] if isnan(paid) else paid
            unmultiplied += 0.0 if tree.is_assembly[line] or isnan(paid) else paid
            tops += paid if tree.parent[line] < 0 else 0.0
        sums = [tops, *(one.value for one in lines.stated)]
        has_unit_prices = "price" in layout.column_of and not layout.price_may_be_total
        cost = self._costs.cost(LINE)
        sums = sums if has_unit_prices and cost > 0.0 else []
        is_exploded = any(key_of(heading.text) in EXPLODED for heading in layout.headings)
        is_exploded |= may_be_per_build(layout.header("amount"))
        is_suspect = is_exploded or any(is_about(unmultiplied, one) for one in sums)
        if is_suspect and not any(is_about(cost, one) for one in sums):
            header = layout.header("amount")
            raise Doubt(
                f"{quote(header)} may be for one assembly or for the whole build: say "
                f"{choose('amount', header)} or {choose('total-amount', header)}"
            )

    def _likeliest(self, costs: dict[int, float]) -> int:
        """A total that fits no meaning may still lean to one: it may be a little out of date."""
        likely = EACH if EACH in costs and self._layout.price_is_likely_each else -1
        if self._lines.stated:
            stated = self._lines.stated[-1].value
            (miss, nearest), *others = sorted((abs(costs[one] - stated), one) for one in costs)
            margin = 8.0 * miss if miss < 0.05 * stated else stated
            is_clear = miss < 0.3 * stated and all(other > margin for other, _ in others)
            likely = nearest if nearest == likely or is_clear else -1
        if likely < 0:
            raise meaning_doubt(self._layout)
        return likely

    def _settles_lots(self, cost: float, meaning: int) -> bool:
        """A section's total may show the prices to be the lines', but not what each is for."""
        is_by_line = self._layout.price_may_be_total and meaning != EACH
        return is_by_line or is_about(self._stated_total(cost), cost)

    def _is_stated(self, cost: float, meaning: int) -> bool:
        """By a total, by the sections' totals together, or by the figures of the assemblies."""
        stated = [one.value for one in self._lines.stated]
        partial = [one.value for one in self._lines.stated if one.is_partial]
        sums = [*stated, sum(stated), sum(partial)] if stated else []
        unfitted = self._lines.unfitted  # which the file's total may include
        extra = sum(price * amount if meaning == EACH else price for amount, price in unfitted)
        costs = (cost, cost + extra, cost + self._lines.charges)
        if any(is_about(one, value) for one in costs for value in sums):
            return True
        if not self._tree.is_nested:
            return len(stated) > 0 and self._has_matching_section(meaning)
        matched, odd = self._rolled_up(meaning)
        return matched > len(odd)

    def _rolled_up(self, meaning: int) -> tuple[int, list[object]]:
        """How many assemblies cost the sum of their parts, and the rows of those that do not."""
        tree, matched = self._tree, 0
        odd: list[object] = []
        below = floats(self._lines.count(), 0.0)
        for line in tree.bottom_up:
            paid = self._costs.paid(line, meaning)
            if tree.is_assembly[line] and paid > 0.0:
                if is_about(below[line], paid):
                    matched += 1
                else:
                    odd.append(self._lines.row[line])
            if tree.parent[line] >= 0:
                below[tree.parent[line]] += below[line] if tree.is_assembly[line] else paid
        return matched, odd

    def _has_matching_section(self, meaning: int) -> bool:
        """Whether a total is that of the lines above it, and would not be under another meaning."""
        running, other = (
            self._costs.running(meaning),
            self._costs.running(LINE if meaning == EACH else EACH),
        )
        return any(
            is_about(running[one.place], one.value)
            and not (self._layout.price_may_be_total and is_about(other[one.place], one.value))
            for one in self._lines.stated
        )

    def _set_prices(self, meaning: int, is_borne_out: bool) -> None:
        lines, compared = self._lines, 0
        has_prices = "price" in self._layout.column_of
        for line in range(lines.count()):
            price, total, amount = lines.price[line], lines.total[line], lines.gross_amount(line)
            lines.price[line] = self._costs.price(line, meaning)
            if isnan(total) or self._tree.times[line] != 1.0 or self._tree.is_assembly[line]:
                continue
            if lines.offer and line in lines.offer:
                if not is_about(lines.offer[line].cost_of(amount), total):
                    del lines.offer[line]  # the total is what was paid, whatever the terms
            elif has_prices and not isnan(price) and lines.kind[line] == PART:
                compared += 1
                if not is_line_total(total, amount, price):
                    self.odd_rows.append(lines.row[line])
        is_chosen = self._layout.has_surcharges or self._layout.is_total_given
        if 2 * len(self.odd_rows) > compared and not is_borne_out and not is_chosen:
            total_header, price_header = self._layout.header("total"), self._layout.header("price")
            raise Doubt(
                f"{quote(total_header)} is not the quantity times {quote(price_header)}: say "
                f"{choose('total', total_header)} to go by it, or {choose('total', '')} not to"
            )

    def _stated_total(self, cost: float) -> float:
        lines, tree = self._lines, self._tree
        whole = [one.value for one in lines.stated if not one.is_partial]
        partial = [one.value for one in lines.stated if one.is_partial]
        if tree.product >= 0 and lines.price[tree.product] > 0.0:
            whole.insert(0, lines.price[tree.product])
        last = lines.count() - 1
        while last >= 0 and not lines.is_needed(last):
            last -= 1
        is_closed = any(one.place > last for one in lines.stated)
        sums = [
            *whole[::-1],
            *([sum(whole)] if whole else []),
            *([sum(partial)] if partial else []),
        ]
        agreeing = [value for value in sums if is_about(value, cost)]
        if agreeing:
            return min(agreeing, key=lambda value: abs(value - cost))
        return whole[-1] if whole else sum(partial) if partial and is_closed else BLANK
