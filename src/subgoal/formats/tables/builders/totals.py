"""Settles what each line of a list costs, with the list's own sums as the check."""

from math import inf, isnan
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from subgoal.core.arrays import floats
from subgoal.formats.tables.builders.doubts import lot_doubt, meaning_doubt
from subgoal.formats.tables.builders.lines import HEADING, PART, SUM, UNCOUNTED, Lines, Stated
from subgoal.formats.tables.builders.sections import check_sections
from subgoal.formats.tables.builders.tree import Tree
from subgoal.formats.tables.cells import phrases
from subgoal.formats.tables.cells.numbers import BLANK, is_about, is_line_total
from subgoal.formats.tables.cells.phrases import EXPLODED, is_fee, key_of, may_be_per_build
from subgoal.formats.tables.layout.columns import Doubt, choose
from subgoal.formats.tables.layout.record import Layout
from subgoal.model.errors import quote

# What a figure of money may be for.
_EACH: Final = 0
_LINE: Final = 1  # the line's own quantity
_BUILD: Final = 2  # that, multiplied through the levels

_FOOT_LINES: Final = 8


@final
class Totals:
    """Leaves the price of one unit in `lines.price`, and marks the sums that had no label."""

    def __init__(self, lines: Lines, tree: Tree, layout: Layout) -> None:
        self.stated = BLANK
        self.odd_rows: list[object] = []  # whose total is not their quantity times their price
        self._lines = lines
        self._tree = tree
        self._layout = layout

    def settle(self) -> None:
        lines, layout = self._lines, self._layout
        meanings = [_LINE, _BUILD] if self._tree.is_nested else [_LINE]
        if layout.price_may_be_total:
            meanings.insert(0, _EACH)
        if not self._tree.is_nested and "amount" in layout.column_of:
            self._mark_sums(meanings)
            self._mark_headings()
            self._check_extras()
        elif not self._tree.is_nested and "designator" not in layout.column_of:
            self._mark_foot()
        lines.stated[:0] = [Stated(0, value, False) for value in layout.stated_above]
        if layout.amounts_may_be_extended and self._tree.is_nested:
            self._check_amounts()
        costs = {meaning: self._cost(meaning) for meaning in meanings}
        borne_out = [one for one in meanings if self._is_stated(costs[one], one)]
        is_open = max(costs.values()) < inf and not is_about(
            min(costs.values()), max(costs.values())
        )
        if lines.open_lot:
            borne_out = [one for one in borne_out if self._settles_lots(costs[one], one)]
            if not borne_out:
                raise lot_doubt(layout, lines.open_lot)
        meaning = (
            meanings[0] if not is_open else borne_out[0] if borne_out else self._likeliest(costs)
        )
        may_be_flat = layout.indented is not None or layout.may_be_flat
        if may_be_flat and self._rolled_up(meaning) < 0:
            raise Doubt(
                "rows with a price of their own have others set in under them: take the price off "
                f"if it is their sum, or say {choose('level', '')} if every row is bought"
            )
        self._set_prices(meaning, len(borne_out) > 0)
        if layout.price_may_be_total and meaning != _EACH:
            layout.column_of["total"] = layout.column_of.pop("price")  # for the line on the reading
        self.stated = self._stated_total(costs[meaning])
        is_confirmed = is_about(self.stated, costs[meaning])
        if layout.amounts_may_be_extended and not (self._tree.is_nested or is_confirmed):
            check_sections(lines, layout)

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
        cost = self._cost(_LINE)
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
        likely = _EACH if _EACH in costs and self._layout.price_is_likely_each else -1
        if self._lines.stated:
            stated = self._lines.stated[-1].value
            (miss, nearest), *others = sorted((abs(costs[one] - stated), one) for one in costs)
            is_clear = miss < 0.05 * stated and all(other > 8.0 * miss for other, _ in others)
            likely = nearest if nearest == likely or (is_clear and likely < 0) else -1
        if likely < 0:
            raise meaning_doubt(self._layout)
        return likely

    def _settles_lots(self, cost: float, meaning: int) -> bool:
        """A section's total may show the prices to be the lines', but not what each is for."""
        is_by_line = self._layout.price_may_be_total and meaning != _EACH
        return is_by_line or is_about(self._stated_total(cost), cost)

    def _price(self, line: i64, meaning: int) -> float:
        lines = self._lines
        figure = lines.total[line]
        if self._layout.price_may_be_total:
            figure = lines.price[line]
            if meaning == _EACH or line in lines.offer:
                return figure
        elif isnan(figure) or (self._tree.times[line] != 1.0 and not isnan(lines.price[line])):
            return lines.price[line]
        amount = lines.gross_amount(line)
        return figure / (amount * self._tree.times[line] if meaning == _BUILD else amount)

    def _paid(self, line: i64, meaning: int) -> float:
        paid = self._price(line, meaning) * self._lines.gross_amount(line) * self._tree.times[line]
        return 0.0 if isnan(paid) or not self._lines.is_needed(line) else paid

    def _cost(self, meaning: int) -> float:
        cost = 0.0
        for line in range(self._lines.count()):
            cost += 0.0 if self._tree.is_assembly[line] else self._paid(line, meaning)
        return cost

    def _is_stated(self, cost: float, meaning: int) -> bool:
        """By a total, by the sections' totals together, or by the figures of the assemblies."""
        stated = [one.value for one in self._lines.stated]
        partial = [one.value for one in self._lines.stated if one.is_partial]
        sums = [*stated, sum(stated), sum(partial)] if stated else []
        unfitted = self._lines.unfitted  # which the file's total may include
        extra = sum(price * amount if meaning == _EACH else price for amount, price in unfitted)
        if any(is_about(cost, value) or is_about(cost + extra, value) for value in sums):
            return True
        if not self._tree.is_nested:
            return len(stated) > 0 and self._has_matching_section(meaning)
        return self._rolled_up(meaning) > 0

    def _rolled_up(self, meaning: int) -> int:
        """How many more assemblies cost the sum of their parts than cost something else."""
        tree, matched = self._tree, 0
        below = floats(self._lines.count(), 0.0)
        for line in tree.bottom_up:
            paid = self._paid(line, meaning)
            if tree.is_assembly[line] and paid > 0.0:
                matched += 1 if is_about(below[line], paid) else -1
            if tree.parent[line] >= 0:
                below[tree.parent[line]] += below[line] if tree.is_assembly[line] else paid
        return matched

    def _has_matching_section(self, meaning: int) -> bool:
        """Whether a total is that of the lines above it, and would not be under another meaning."""
        running, other = self._running(meaning), self._running(_LINE if meaning == _EACH else _EACH)
        return any(
            is_about(running[one.place], one.value)
            and not (self._layout.price_may_be_total and is_about(other[one.place], one.value))
            for one in self._lines.stated
        )

    def _running(self, meaning: int) -> vec[float]:
        """The cost of the lines before each."""
        running = floats(self._lines.count() + 1, 0.0)
        for line in range(self._lines.count()):
            running[line + 1] = running[line] + self._paid(line, meaning)
        return running

    def _mark_sums(self, meanings: list[int]) -> None:
        """A line with money and no quantity is a part, unless its figure is the sum of others."""
        lines = self._lines
        lines.called_totals.update(
            line for line in self._last_lines() if phrases.may_sum_up(lines.name[line])
        )
        loose = [
            line
            for line in range(lines.count())
            if (
                lines.kind[line] == UNCOUNTED
                or (lines.called_totals and line in lines.called_totals)
            )
            and self._paid(line, _LINE) != 0.0
        ]
        if not loose or len(loose) > max(lines.count() // 2, 1) or len(loose) > 1000:
            return
        for line in loose:
            value = self._paid(line, _LINE)
            is_charge = is_fee(lines.name[line]) and line not in lines.called_totals
            for meaning in meanings if not is_charge else ():
                is_whole = self._adds_up(line, -1, meaning, value, False)
                is_section = self._adds_up(line, -1, meaning, value, True)
                if is_whole or is_section or self._adds_up(line, 1, meaning, value, True):
                    lines.kind[line] = SUM
                    lines.stated.append(Stated(line, value, not is_whole))
                    break
        lines.stated.sort()
        runnings = [self._running(meaning) for meaning in meanings]
        end = lines.count()
        for one in lines.stated:
            is_right = any(is_about(running[one.place], one.value) for running in runnings)
            end = one.place if is_right and not one.is_partial and one.value else end
        foot = self._foot()
        for line in loose:
            is_aside = line > end or (line >= foot and not is_fee(lines.name[line]))
            if is_aside and lines.kind[line] == UNCOUNTED:
                lines.kind[line] = SUM  # a budget, a balance, the total in another currency

    def _mark_headings(self) -> None:
        """Where each totalled section opens with a line of no figures, those are headings."""
        lines = self._lines
        starts = [0, *(one.place + 1 for one in lines.stated)][:-1]
        starts = [line for line in starts if lines.kind[line] != SUM]
        if len(starts) > 1 and all(
            lines.kind[line] == UNCOUNTED
            and lines.kind[line + 1] == PART
            and isnan(self._price(line, _LINE))
            for line in starts
        ):
            for line in starts:
                lines.kind[line] = HEADING

    def _check_extras(self) -> None:
        """Options and tools are often listed below the total, with a price but no line total."""
        lines, layout = self._lines, self._layout
        if not lines.stated or not {"price", "total"} <= layout.column_of.keys():
            return
        last = lines.stated[-1]
        below = [one for one in range(last.place, lines.count()) if self._paid(one, _LINE) > 0.0]
        is_untotalled = len(below) > 0 and all(isnan(lines.total[one]) for one in below)
        is_open = is_untotalled and not last.is_partial and not layout.is_total_given
        if is_open and is_about(self._running(_LINE)[last.place], last.value):
            raise Doubt(
                f"the rows from {quote(lines.name[below[0]])} on are in no total: say "
                f"{choose('total', '')} to count their prices, or {choose('price', '')} not to"
            )

    def _mark_foot(self) -> None:
        """With no quantities, only its figure and its name tell a sum from a part."""
        lines = self._lines
        priced = [line for line in self._last_lines() if self._paid(line, _LINE) != 0.0]
        for line in priced:
            name, value = lines.name[line], self._paid(line, _LINE)
            is_worded = phrases.may_sum_up(name) or line in lines.called_totals
            is_last = line == priced[-1] and len(priced) > 3 and lines.count() - 1 == line
            if (is_worded or is_last) and line > 1 and self._is_sum_above(line, value):
                if not is_worded:
                    raise Doubt(
                        f"{quote(name)} costs as much as all the rows above it: call it Total if "
                        "it is their sum, or else add a column Qty"
                    )
                lines.kind[line] = SUM
                lines.stated.append(Stated(line, value, False))
            elif phrases.is_summary(name) and any(one.place < line for one in lines.stated):
                lines.kind[line] = SUM
        lines.stated.sort()

    def _last_lines(self) -> range:
        return range(max(self._lines.count() - _FOOT_LINES, 0), self._lines.count())

    def _is_sum_above(self, line: i64, value: float) -> bool:
        added = 0.0
        for other in range(line):
            added += self._paid(other, _LINE)
            if added > 2.0 * value:
                return False
        return abs(added - value) <= 0.0101

    def _foot(self) -> int:
        """The place of the last total, if no counted part follows it."""
        lines = self._lines
        places = [one.place for one in lines.stated if not one.is_partial and one.value]
        if places and all(lines.kind[line] != PART for line in range(places[-1], lines.count())):
            return places[-1]
        return lines.count()

    def _adds_up(self, line: i64, step: i64, meaning: int, value: float, in_section: bool) -> bool:
        lines, added, count = self._lines, 0.0, 0
        other = line + step
        while 0 <= other < lines.count():
            is_edge = lines.kind[other] in (HEADING, SUM) or lines.kind[other] == UNCOUNTED
            if in_section and is_edge:
                break
            added += self._paid(other, meaning)
            count += 1 if lines.kind[other] == PART else 0
            other += step
        has_others = count > 1 or (count == 1 and any(one.is_partial for one in lines.stated))
        return has_others and abs(added - value) <= 0.0051 * (count + 1)

    def _set_prices(self, meaning: int, is_borne_out: bool) -> None:
        lines, compared = self._lines, 0
        has_prices = "price" in self._layout.column_of
        for line in range(lines.count()):
            price, total, amount = lines.price[line], lines.total[line], lines.gross_amount(line)
            lines.price[line] = self._price(line, meaning)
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
