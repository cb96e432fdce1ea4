"""Finds the lines of a flat list that look like parts, but are sums or headings."""

from math import isnan
from typing import Final, final

from mypy_extensions import i64

from subgoal.formats.tables.builders.costing import LINE, Costing
from subgoal.formats.tables.builders.doubts import sum_doubt
from subgoal.formats.tables.builders.lines import HEADING, PART, SUM, UNCOUNTED, Lines, Stated
from subgoal.formats.tables.cells import phrases
from subgoal.formats.tables.cells.numbers import is_about
from subgoal.formats.tables.cells.phrases import is_fee
from subgoal.formats.tables.layout.columns import Doubt, choose
from subgoal.formats.tables.layout.record import Layout
from subgoal.model.errors import quote

_FOOT_LINES: Final = 8


@final
class Sums:
    def __init__(self, lines: Lines, layout: Layout, costs: Costing) -> None:
        self._lines = lines
        self._layout = layout
        self._costs = costs

    def mark(self, meanings: list[int]) -> None:
        if "amount" in self._layout.column_of:
            self._mark_rough_total(meanings)
            self._mark_sums(meanings)
            self._mark_afterthoughts(meanings)
            self._mark_headings()
            self._check_extras()
        elif "designator" not in self._layout.column_of:
            self._mark_foot()

    def _mark_rough_total(self, meanings: list[int]) -> None:
        """A last row that speaks of a total, and is near the sum, is none of the parts."""
        lines = self._lines
        priced = [line for line in self._last_lines() if self._costs.paid(line, LINE) > 0.0]
        if len(priced) > 2 and priced[-1] in lines.called_totals:
            line, value = priced[-1], self._costs.paid(priced[-1], LINE)
            if any(0.7 * value < self._costs.cost(one) - value < 1.3 * value for one in meanings):
                lines.kind[line] = SUM
                lines.stated.append(Stated(line, value, False))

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
            and self._costs.paid(line, LINE) != 0.0
        ]
        if not loose or len(loose) > max(lines.count() // 2, 1) or len(loose) > 1000:
            return
        for line in loose:
            value = self._costs.paid(line, LINE)
            is_charge = is_fee(lines.name[line]) and line not in lines.called_totals
            for meaning in meanings if not is_charge else ():
                is_whole = self._adds_up(line, -1, meaning, value, False)
                is_section = self._adds_up(line, -1, meaning, value, True)
                if is_whole or is_section or self._adds_up(line, 1, meaning, value, True):
                    lines.kind[line] = SUM
                    lines.stated.append(Stated(line, value, not is_whole))
                    break
        lines.stated.sort()
        runnings = [self._costs.running(meaning) for meaning in meanings]
        end = lines.count()
        for one in lines.stated:
            is_right = any(is_about(running[one.place], one.value) for running in runnings)
            end = one.place if is_right and not one.is_partial and one.value else end
        foot = self._foot()
        for line in loose:
            is_aside = line > end or (line >= foot and not is_fee(lines.name[line]))
            if is_aside and lines.kind[line] == UNCOUNTED:
                lines.kind[line] = SUM  # a budget, a balance, the total in another currency

    def _mark_afterthoughts(self, meanings: list[int]) -> None:
        """Below the last counted part stand each shop's share, a rate of exchange, a budget."""
        lines = self._lines
        last = lines.count() - 1
        while last >= 0 and lines.kind[last] != PART:
            last -= 1
        below = [
            line
            for line in range(last + 1, lines.count())
            if self._costs.paid(line, LINE) > 0.0 and not is_fee(lines.name[line])
        ]
        if last < 1 or not below:
            return
        added = sum(self._costs.paid(line, LINE) for line in below)
        costs = [self._costs.cost(meaning) for meaning in meanings]
        if self._is_any_stated(costs):
            return
        is_left_out = self._is_any_stated([cost - added for cost in costs])
        for line in below:
            if is_left_out or phrases.may_sum_up(lines.name[line]):
                lines.kind[line] = SUM
        kept = [line for line in below if lines.kind[line] != SUM]
        if kept and last > 1 and self._may_sum_up(kept, min(costs) - added):
            raise sum_doubt(lines.name[kept[0]])

    def _may_sum_up(self, below: list[int], above: float) -> bool:
        """Unless a gap sets them off, only the same sum, in whatever currency, is suspect."""
        lines, first = self._lines, below[0]
        paid = sum(self._costs.paid(line, LINE) for line in below)
        is_set_off = lines.kind[first - 1] == SUM or lines.follows_gap(first)
        return paid > 0.9 * above and (is_set_off or not 1.1 * above < paid < 20.0 * above)

    def _is_any_stated(self, costs: list[float]) -> bool:
        return any(is_about(cost, one.value) for cost in costs for one in self._lines.stated)

    def _mark_headings(self) -> None:
        """Where each totalled section opens with a line of no figures, those are headings."""
        lines = self._lines
        starts = [0, *(one.place + 1 for one in lines.stated)][:-1]
        starts = [line for line in starts if lines.kind[line] != SUM]
        if len(starts) > 1 and all(
            lines.kind[line] == UNCOUNTED
            and lines.kind[line + 1] == PART
            and isnan(self._costs.price(line, LINE))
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
        below = [
            one for one in range(last.place, lines.count()) if self._costs.paid(one, LINE) > 0.0
        ]
        is_untotalled = len(below) > 0 and all(isnan(lines.total[one]) for one in below)
        is_open = is_untotalled and not last.is_partial and not layout.is_total_given
        if is_open and is_about(self._costs.running(LINE)[last.place], last.value):
            raise Doubt(
                f"the rows from {quote(lines.name[below[0]])} on are in no total: say "
                f"{choose('total', '')} to count their prices, or {choose('price', '')} not to"
            )

    def _mark_foot(self) -> None:
        """With no quantities, only its figure and its name tell a sum from a part."""
        lines = self._lines
        priced = [line for line in self._last_lines() if self._costs.paid(line, LINE) != 0.0]
        for line in priced:
            name, value = lines.name[line], self._costs.paid(line, LINE)
            is_worded = phrases.may_sum_up(name) or line in lines.called_totals
            is_last = line == priced[-1] and len(priced) > 3 and lines.count() - 1 == line
            if (is_worded or is_last) and line > 1 and self._is_sum_above(line, value):
                if not is_worded:
                    raise sum_doubt(name)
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
            added += self._costs.paid(other, LINE)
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
            added += self._costs.paid(other, meaning)
            count += 1 if lines.kind[other] == PART else 0
            other += step
        has_others = count > 1 or (count == 1 and any(one.is_partial for one in lines.stated))
        return has_others and abs(added - value) <= 0.0051 * (count + 1)
