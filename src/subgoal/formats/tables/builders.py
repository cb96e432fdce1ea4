"""Turns the rows under a header into a graph."""

from math import isnan
from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from subgoal.core.arrays import Grouping, flags
from subgoal.core.flat import FlatGraph
from subgoal.core.graph import Graph
from subgoal.formats.tables.names import NO_NAME, Names, Uncomputed, is_total, text_in
from subgoal.formats.tables.numbers import BLANK, Numbers
from subgoal.model.errors import SubgoalError, quote
from subgoal.model.notes import Note, listing
from subgoal.model.ways import tidy

LINE_TOTALS: Final = (
    "the cost column holds amount times price, which would be paid twice: leave it out with "
    "--column cost= , or keep it with --column cost=HEADER"
)

_NONE: Final = -1
_MOST_SCANNED: Final = 8  # ways of an item that are looked through before a dict takes over


class Builder:
    """Takes rows one by one. A `SubgoalError` from `add` is about that row."""

    def __init__(self, column_of: dict[str, int], numbers: Numbers) -> None:
        self.flat = FlatGraph()
        self.notes: list[str] = []
        self.numbers = numbers
        self._column_of = column_of
        self._names = Names(self.flat)

    def add(self, row: list[Any], number: i64) -> None:
        raise NotImplementedError

    def graph(self) -> Graph[Any]:
        raise NotImplementedError

    def has_line_totals(self) -> bool:
        """Whether the cost column seems to hold each row's amount times its price."""
        return False

    def _column(self, role: str) -> i64:
        return self._column_of.get(role, _NONE)

    def _text(self, row: list[Any], column: i64) -> str:
        return text_in(row[column]) if 0 <= column < len(row) else ""

    def _number(self, row: list[Any], column: i64, role: str) -> float:
        if not 0 <= column < len(row):
            return BLANK
        cell = row[column]
        if isinstance(cell, Uncomputed):
            raise SubgoalError(cell.cause)
        return self.numbers.read(cell, role)


@final
class EdgeBuilder(Builder):
    def __init__(self, column_of: dict[str, int], numbers: Numbers, is_undirected: bool) -> None:
        super().__init__(column_of, numbers)
        self._is_undirected = is_undirected
        self._from = self._column("from")
        self._to = self._column("to")
        self._cost = self._column("cost")

    def add(self, row: list[Any], number: i64) -> None:
        source = self._text(row, self._from)
        target = self._text(row, self._to)
        cost = self._number(row, self._cost, "cost")
        if not target and (isnan(cost) or is_total(source)):
            return
        if not source or not target:
            raise SubgoalError("an edge needs both its ends")
        if isnan(cost) and self._cost != _NONE:
            raise SubgoalError(f"the edge from {quote(source)} to {quote(target)} has no cost")
        one = self._names.node(source)
        other = self._names.node(target)
        self._add_move(one, other, cost)
        if self._is_undirected and one != other:
            self._add_move(other, one, cost)

    def _add_move(self, source: i64, target: i64, cost: float) -> None:
        self.flat.add_need(target)
        self.flat.add_way(source, 1.0 if isnan(cost) else cost)

    def graph(self) -> Graph[Any]:
        graph: Graph[Any] = Graph(self.flat, self.flat.name(0))
        graph.needs_goal = True
        return graph


@final
class PartsBuilder(Builder):
    """The rows of a way may lie anywhere, so ways are drafted first and laid out at the end."""

    def __init__(self, column_of: dict[str, int], numbers: Numbers) -> None:
        super().__init__(column_of, numbers)
        self._item = self._column("item")
        self._way = self._column("way")
        self._component = self._column("component")
        self._amount = self._column("amount")
        self._makes = self._column("makes")
        self._price = self._column("price")
        self._cost = self._column("cost")

        self._owner = vec[i64]()
        self._label: list[str] = []
        self._way_cost = vec[float]()
        self._way_makes = vec[float]()
        self._way_price = vec[float]()
        self._earlier_way = vec[i64]()  # of the same item
        self._way_of_need = vec[i64]()
        self._need_node = vec[i64]()
        self._need_amount = vec[float]()

        self._last_way = vec[i64]()  # by node, as is the next
        self._price_as_component = vec[float]()
        self._labels: dict[str, str] = {}  # so that equal labels are one object
        self._crowded: dict[tuple[int, str], int] = {}
        self._wayless_rows: list[object] = []
        self._line_totals: i64 = 0
        self._has_other_costs = False

    def has_line_totals(self) -> bool:
        return self._line_totals > 1 and not self._has_other_costs

    def add(self, row: list[Any], number: i64) -> None:
        item_name = self._text(row, self._item)
        component_name = self._text(row, self._component)
        label = self._text(row, self._way)
        is_about_total = is_total(component_name or item_name) and not self._text(
            row, self._amount if component_name else self._way
        )
        if is_about_total:
            self.notes.append(Note("Row {row} is taken as a total, and left out.", row=number))
            return
        amount = self._positive(row, self._amount, "amount")
        makes = self._positive(row, self._makes, "makes")
        price = self._number(row, self._price, "price")
        cost = self._number(row, self._cost, "cost")
        has_money = not (isnan(price) and isnan(cost))
        if not item_name:
            if component_name or has_money:
                raise SubgoalError("the row has no item; repeat the item on each of its rows")
            return
        item = self._node(item_name)
        component = self._node(component_name)
        if component == NO_NAME and not has_money:
            self._wayless_rows.append(number)
            if not label or isnan(makes):
                return
        if component == NO_NAME and not isnan(amount) and amount != 1.0:
            if self._component == _NONE:
                raise SubgoalError(
                    "there are amounts, but no component column: name it with "
                    "--column component=HEADER, or drop the amounts with --column amount="
                )
            raise SubgoalError(
                "the row has an amount but no component; a pack's size goes in makes"
            )
        if component != NO_NAME:
            is_line_total = abs(price * (1.0 if isnan(amount) else amount) - cost) < 0.005 < cost
            self._line_totals += i64(is_line_total)
            self._has_other_costs |= not is_line_total and not isnan(price)
        way = self._draft(item, label) if label or component != NO_NAME else self._new_way(item, "")
        self._way_cost[way] = self._agreed(self._way_cost[way], cost, "costs", way)
        self._way_makes[way] = self._agreed(self._way_makes[way], makes, "values of makes", way)
        if component == NO_NAME:
            self._way_price[way] = self._agreed(self._way_price[way], price, "prices", way)
        else:
            self._add_need(way, component, 1.0 if isnan(amount) else amount, price)

    def _positive(self, row: list[Any], column: i64, role: str) -> float:
        number = self._number(row, column, role)
        if number <= 0.0:
            raise SubgoalError(f"the {role} must be more than zero, not {tidy(number)}")
        return number

    def _node(self, name: str) -> i64:
        node = self._names.node(name)
        if node == len(self._last_way):
            self._last_way = append(self._last_way, _NONE)
            self._price_as_component = append(self._price_as_component, BLANK)
        return node

    def _draft(self, item: i64, label: str) -> i64:
        """The way of `item` that has this label, begun if there is none."""
        way = self._last_way[item]
        scanned: i64 = 0
        while way != _NONE and scanned < _MOST_SCANNED:
            if self._label[way] == label:
                return way
            scanned += 1
            if scanned == _MOST_SCANNED:
                self._crowded[item, self._label[way]] = way
            way = self._earlier_way[way]
        if scanned == _MOST_SCANNED and (item, label) in self._crowded:
            return self._crowded[item, label]
        way = self._new_way(item, self._labels.setdefault(label, label))
        self._earlier_way[way] = self._last_way[item]
        self._last_way[item] = way
        return way

    def _new_way(self, item: i64, label: str) -> i64:
        self._owner = append(self._owner, item)
        self._label.append(label)
        self._way_cost = append(self._way_cost, BLANK)
        self._way_makes = append(self._way_makes, BLANK)
        self._way_price = append(self._way_price, BLANK)
        self._earlier_way = append(self._earlier_way, _NONE)
        return len(self._owner) - 1

    def _agreed(self, known: float, given: float, what: str, way: i64) -> float:
        if isnan(known) or known == given:
            return given
        if isnan(given):
            return known
        name = f"the way {quote(self._label[way])}" if self._label[way] else "the way"
        item = quote(self.flat.name(self._owner[way]))
        hint = f"; {LINE_TOTALS}" if self.has_line_totals() else ""
        raise SubgoalError(
            f"{name} of {item} has two {what}: {tidy(known)} and {tidy(given)}{hint}"
        )

    def _add_need(self, way: i64, component: i64, amount: float, price: float) -> None:
        self._way_of_need = append(self._way_of_need, way)
        self._need_node = append(self._need_node, component)
        self._need_amount = append(self._need_amount, amount)
        known = self._price_as_component[component]
        if isnan(known):
            self._price_as_component[component] = price
        elif known != price and not isnan(price):
            raise SubgoalError(
                f"the component {quote(self.flat.name(component))} has two prices, "
                f"{tidy(known)} and {tidy(price)}; "
                "to offer it at both, give it rows of its own as an item"
            )

    def graph(self) -> Graph[Any]:
        flat = self.flat
        ways = Grouping(self._owner, flat.node_count())
        needs = Grouping(self._way_of_need, len(self._owner))
        has_case_twins = len({label.lower() for label in self._labels}) < len(self._labels)
        for node in range(flat.node_count()):
            if has_case_twins:
                self._check_label_case(node, ways)
            price = self._price_as_component[node]
            for place in range(ways.first[node], ways.first[node + 1]):
                way = self._lay_out(ways.members[place], needs)
                # The same offer may stand both on the item's own row and beside it as a component.
                if way != _NONE and flat.need_count(way) == 0 and flat.makes(way) == 1.0:
                    price = BLANK if flat.way_cost[way] == price else price
            if not isnan(price):
                flat.add_way(node, price, "buy")
        if self._wayless_rows:
            rows = listing(self._wayless_rows)
            self.notes.append(
                Note("Rows with no component, price or cost are no way: {rows}.", rows=rows)
            )
        graph: Graph[Any] = Graph(flat, flat.name(self._top_item()))
        return graph

    def _check_label_case(self, node: i64, ways: Grouping) -> None:
        spelled: dict[str, str] = {}
        for place in range(ways.first[node], ways.first[node + 1]):
            label = self._label[ways.members[place]]
            other = spelled.setdefault(label.lower(), label)
            if other != label:
                item = quote(self.flat.name(node))
                raise SubgoalError(
                    f"a way of {item} is spelled both {quote(other)} and {quote(label)}"
                )

    def _lay_out(self, draft: i64, needs: Grouping) -> i64:
        cost = self._way_cost[draft]
        price = self._way_price[draft]
        makes = 1.0 if isnan(self._way_makes[draft]) else self._way_makes[draft]
        if needs.first[draft] == needs.first[draft + 1] and isnan(cost) and isnan(price):
            return _NONE
        for place in range(needs.first[draft], needs.first[draft + 1]):
            need = needs.members[place]
            self.flat.add_need(self._need_node[need], self._need_amount[need])
        total = (0.0 if isnan(cost) else cost) + (0.0 if isnan(price) else price * makes)
        return self.flat.add_way(self._owner[draft], total, self._label[draft] or None, makes)

    def _top_item(self) -> i64:
        """The first item that is made of something and goes into nothing, else the first of all."""
        flat = self.flat
        is_needed = flags(flat.node_count())
        for node in flat.need_node:
            is_needed[node] = True
        for node in range(flat.node_count()):
            has_needs = flat.first_need[flat.first_way[node]] < flat.first_need[flat.end_way[node]]
            if has_needs and not is_needed[node]:
                return node
        return 0
