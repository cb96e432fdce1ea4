"""Reads the rows of a flat list or a list in levels."""

from math import isnan
from typing import Any, final

from librt.vecs import vec
from mypy_extensions import i64

from subgoal.formats.tables.builders.asides import NOTHING, Aside, Asides
from subgoal.formats.tables.builders.lines import HEADING, PART, UNCOUNTED, UNFITTED, Lines, Stated
from subgoal.formats.tables.builders.market import Offer
from subgoal.formats.tables.builders.row_reader import NONE, RowReader, text_at
from subgoal.formats.tables.builders.rows import Builder
from subgoal.formats.tables.cells import phrases
from subgoal.formats.tables.cells.counted import (
    DESIGNATOR,
    designator_count,
    is_left_open,
    leading_count,
)
from subgoal.formats.tables.cells.nesting import indent_of, unindented
from subgoal.formats.tables.cells.numbers import BLANK, Numbers, is_line_total
from subgoal.formats.tables.cells.phrases import is_nothing, may_be_marked
from subgoal.formats.tables.layout.columns import choose
from subgoal.formats.tables.layout.record import Layout
from subgoal.model.errors import SubgoalError, quote
from subgoal.model.ways import tidy


@final
class LineReader(Builder):
    def __init__(self, layout: Layout, numbers: Numbers) -> None:
        super().__init__(layout, numbers)
        self.lines = Lines()
        self._cells = RowReader(layout, layout.column_of, numbers)
        self._cells.is_lenient = True
        self._asides = Asides(layout, numbers.mark)
        self._glance = Numbers(numbers.mark)  # for cells that may prove not to be a part's
        column_of = layout.column_of
        self._names = vec[i64](layout.names)
        self._remarks = vec[i64](layout.remarks)
        self._charges = vec[i64](layout.charges)
        self._amount: i64 = column_of.get("amount", NONE)
        self._designator: i64 = column_of.get("designator", NONE)
        self._price: i64 = column_of.get("price", NONE)
        self._total: i64 = column_of.get("total", NONE)
        self._labour: i64 = column_of.get("cost", NONE)
        self._place: i64 = column_of.get("level", column_of.get("outline", NONE))
        self._has_levels = "level" in column_of
        self._indented: i64 = NONE if layout.indented is None else layout.indented
        self._is_under_unfitted = False
        self._awaits_product = layout.starts_with_product
        self._has_counted_names = layout.has_counted_names

    def fitted(self, row: list[Any], named: i64) -> list[Any]:
        return self._asides.fitted(row, named)

    def add(self, row: list[Any], number: i64) -> None:
        name = details = ""
        for place in range(len(self._names)):
            text = text_at(row, self._names[place])
            if len(name) == 0 and not is_nothing(text):
                name = unindented(text) if self._indented != NONE else text
            if place > 0:
                details = f"{details}\t{text}"
        if self._awaits_product and len(name) > 0:
            self._awaits_product = False
            self._add_aside(row, number, Aside(HEADING, name))
            return
        count = BLANK
        if self._has_counted_names:
            name, count = leading_count(name)
        label = self._label_before(row) if len(name) > 0 else ""
        if label and self._counts_the_whole(row, name):
            name = label
        is_marked = may_be_marked(name)
        if is_marked and phrases.is_tally(name):
            self._add_aside(row, number, Aside(HEADING, name))
            return
        is_called_total = is_marked and phrases.mentions_total(name)
        if is_called_total or len(name) == 0 or not (count > 0.0 or self._is_surely_part(row)):
            amount = self._glance_at(row, self._amount)
            if aside := self._asides.of(row, name, amount, self.lines):
                self._add_aside(row, number, aside)
                return
        if self._is_unfitted(row, name, details, is_marked):
            self._add_line(row, number, UNFITTED, name, "", 1.0)
            figures = self._glance_at(row, self._amount), self._glance_at(row, self._price)
            if not isnan(figures[0] + figures[1]):
                self.lines.unfitted.append(figures)
            return
        self._add_part(row, number, name, details, count)
        if is_marked and phrases.is_discount(name):
            self.lines.take_off(self.lines.count() - 1)
        if is_called_total or label or self._starts_with_total(row):
            self.lines.called_totals.add(self.lines.count() - 1)

    def _counts_the_whole(self, row: list[Any], name: str) -> bool:
        """Beside a total's label, a quantity may be of all the parts, or one for the product."""
        amount = self._glance_at(row, self._amount)
        is_product = amount == 1.0 and self.lines.count() > 2
        is_product = is_product and phrases.is_total(text_at(row, 0))
        return is_product or name.isdecimal() or self.lines.is_sum_of_amounts(amount)

    def _starts_with_total(self, row: list[Any]) -> bool:
        cell = row[0] if self._names[0] > 0 else ""
        return isinstance(cell, str) and may_be_marked(cell) and phrases.mentions_total(cell)

    def _label_before(self, row: list[Any]) -> str:
        """A total's label, to the left of where the parts have their names."""
        for column in range(min(self._names[0], len(row))):
            cell = row[column]
            is_worded = isinstance(cell, str) and len(cell) > 3 and not "0" <= cell[-1] <= "9"
            if is_worded and phrases.is_total(cell):
                return text_at(row, column)
        return ""

    def _glance_at(self, row: list[Any], column: i64) -> float:
        return self._glance.peek(row[column]) if 0 <= column < len(row) else BLANK

    def _is_surely_part(self, row: list[Any]) -> bool:
        if self._glance_at(row, self._total if self._amount == NONE else self._amount) > 0.0:
            return True
        if self._has_levels:
            return self._glance_at(row, self._place) >= 0.0
        return DESIGNATOR.match(text_at(row, self._designator)) is not None

    def _is_unfitted(self, row: list[Any], name: str, details: str, is_marked: bool) -> bool:
        is_marked = is_marked or may_be_marked(details)
        if is_marked and any(map(phrases.is_marked_unfitted, [name, *details.split("\t")])):
            return True
        if self._designator != NONE and is_left_open(name, text_at(row, self._designator)):
            return True
        for column in self._remarks:
            remark = row[column] if column < len(row) else ""
            if isinstance(remark, str) and phrases.says_unfitted(remark):
                return True
        return self._is_under_unfitted or self._cells.is_unfitted(row)

    def _add_aside(self, row: list[Any], number: i64, aside: Aside) -> None:
        self._is_under_unfitted = aside.kind == HEADING and phrases.says_unfitted(aside.text)
        if phrases.key_of(aside.text) in phrases.RESTARTS:
            self.lines = Lines()
        elif aside.kind != NOTHING:
            blanks = "\t" * (len(self._names) - 1)
            line = self._add_line(row, number, aside.kind, aside.text, blanks, 1.0)
            if aside.is_remark:
                self.lines.remarks.add(line)
            elif aside.kind == UNCOUNTED:
                self.lines.price[line] = self.lines.total[line] = aside.value
            elif not isnan(aside.value):
                self.lines.stated.append(Stated(line, aside.value, phrases.is_subtotal(aside.text)))

    def _add_line(
        self, row: list[Any], number: i64, kind: i64, name: str, details: str, amount: float
    ) -> i64:
        if self._indented != NONE:
            cell = row[self._indented] if self._indented < len(row) else ""
            self.lines.place.append(str(indent_of(cell)))
        elif self._place != NONE:
            self.lines.place.append(text_at(row, self._place))
        return self.lines.add(number, kind, name, details, amount)

    def _add_part(self, row: list[Any], number: i64, name: str, details: str, count: float) -> None:
        amount = self._cells.amount(row) if isnan(count) else count
        if amount < 0.0:
            raise SubgoalError(f"the amount must be more than zero, not {tidy(amount)}")
        if isnan(amount) and self._cells.may_be_one_lot:  # the buyer will want the words
            words = text_at(row, self._amount)
            self._cells.may_be_one_lot = len(name) > 0
            name = f"{name} ({words})" if name else words
        elif isnan(amount) or len(name) == 0:
            designators = text_at(row, self._designator)
            name = name or designators or f"(row {number})"
            if isnan(amount) and not is_nothing(designators):
                amount = designator_count(designators)
        if amount == 0.0:
            self._add_line(row, number, UNFITTED, name, "", 1.0)
        elif isnan(amount):
            self._add_money(row, self._add_line(row, number, UNCOUNTED, name, details, 1.0))
        else:
            self._add_money(row, self._add_line(row, number, PART, name, details, amount))

    def _add_money(self, row: list[Any], line: i64) -> None:
        lines, cells = self.lines, self._cells
        cells.spread = 0.0
        total = cells.money(row[self._total], "total") if 0 <= self._total < len(row) else BLANK
        spread = cells.spread
        cells.note_currency(row, total)
        try:
            offer = cells.offer(row)
        except SubgoalError:
            if isnan(total):
                raise
            offer = Offer(BLANK, cells.unit)  # the total says all that is needed
        if total == 0.0 and isnan(offer.cost) and self._awaits_price(row, lines.name[line]):
            total = BLANK
        is_open = cells.may_be_one_lot and not offer.has_stated_basis and offer.pack == 0.0
        if is_open and isnan(total) and abs(offer.cost) > 0.0:
            lines.open_lots[line] = text_at(row, self._amount)
        if cells.hides_count:
            self._check_hidden_count(row, not isnan(total), is_open and offer.cost > 0.0)
        if lines.kind[line] == UNCOUNTED and 0.0 < total < 1e9 * offer.price():
            count = float(round(total / offer.price()))
            if count > 1.0 and is_line_total(total, count, offer.price()):
                lines.amount[line], lines.kind[line] = count, PART
        spread = cells.spread if isnan(total) else spread
        if spread > 0.0:
            lines.spread[line] = spread
        for column in self._charges:
            charge = cells.money(row[column], "total") if column < len(row) else BLANK
            lines.charges += 0.0 if isnan(charge) else charge
        lines.total[line] = total
        lines.price[line] = offer.price()
        lines.unit[line] = offer.unit
        if not offer.is_plain():
            lines.offer[line] = offer
        if (waste := cells.waste(row)) != 1.0:
            lines.waste[line] = waste
        if cells.is_tool(row):
            lines.tools.add(line)
        if not isnan(cost := cells.number(row, self._labour, "cost")):
            lines.labour[line] = cost

    def _check_hidden_count(self, row: list[Any], has_total: bool, has_open_price: bool) -> None:
        """The row may stand as one lot if its cost is known, or if the file's total may tell it."""
        may_be_assembly = self._place != NONE or self._indented != NONE
        if may_be_assembly or not (has_total or has_open_price):
            raise SubgoalError(
                f"the amount {quote(text_at(row, self._amount))} is not one number: write how many "
                f"to buy, or name a column of line totals with {choose('total')}"
            )

    def _awaits_price(self, row: list[Any], name: str) -> bool:
        """Then a total of 0 is only what a formula makes of the blank."""
        is_blank = self._price != NONE and is_nothing(text_at(row, self._price))
        return is_blank and not phrases.is_fee(name)
