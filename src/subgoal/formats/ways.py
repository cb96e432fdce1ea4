"""Reads the `.ways` format."""

import re
from typing import Any, Final, final

from mypy_extensions import i64

from subgoal.core.arrays import floats
from subgoal.core.costs import LARGEST_COST
from subgoal.core.flat import FlatGraph
from subgoal.core.graph import Graph
from subgoal.formats.declarations import Declarations
from subgoal.formats.ways_tokens import ARROW, END, Scanner
from subgoal.model.errors import FormatError
from subgoal.model.ways import EXACT_LIMIT, Need, Way

_KEYWORD: Final = re.compile(r'(goal|start)(?:\s*:|\b(?=\s|["“]))', re.IGNORECASE)
_ESTIMATE: Final = re.compile(r"h\s*\((.*)\)\s*=(?=[^)]*(?:#|$))", re.IGNORECASE)


def read_ways(text: str, source: str) -> Graph[Any]:
    reader = _Reader(source)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    first: i64 = 0
    line_number: i64 = 0
    while first < len(text):
        end: i64 = text.find("\n", first)
        end = len(text) if end < 0 else end
        line_number += 1
        reader.read_line(text[first:end], line_number)
        first = end + 1
    return reader.graph()


def parse_request(text: str) -> list[Need[str]] | None:
    """The needs in `a + 2*b`, as a start is written; None if that is not what `text` is."""
    reader = _Reader("")
    reader.scanner.begin(text, 1)
    try:
        return reader.needs()
    except FormatError:
        return None


@final
class _Reader:
    def __init__(self, source: str) -> None:
        self.scanner = Scanner(source)
        self._flat = FlatGraph()
        self._declared = Declarations(source)
        self._has_costs = False
        self._large_needs: dict[int, Need[Any]] = {}

    def read_line(self, line: str, line_number: i64) -> None:
        scanner = self.scanner
        scanner.begin(line, line_number)
        if scanner.peek() == END:
            return
        if scanner.has_arrow():
            self._rule()
        elif keyword := _KEYWORD.match(line, scanner.place):
            scanner.place = keyword.end()
            if keyword[1].lower() == "goal":
                self._goals()
            else:
                self._declared.start(self.needs(), line_number)
        elif estimate := _ESTIMATE.match(line, scanner.place):
            self._estimate(estimate[1], line[estimate.end() :])
        else:
            raise scanner.expected("a rule (a -> b), or a line of goal, start or h(a) = 1")

    def _rule(self) -> None:
        scanner = self.scanner
        makes = scanner.amount()
        owner = self._flat.node(scanner.name())
        if not scanner.take(ARROW):
            raise self._slip("->")
        self._declared.note_rule(owner)
        self._way(owner, makes)
        while scanner.take(ord("|")):
            if makes != 1:
                raise scanner.error(
                    "a rule that makes several units holds one way; give the others their own lines"
                )
            self._way(owner, makes)
        if scanner.peek() != END:
            raise self._slip("+, | or the end of the line")

    def _way(self, owner: i64, makes: Any) -> None:
        scanner = self.scanner
        flat = self._flat
        label: str | None = None
        cost: Any = 0
        is_first = True
        while is_first or scanner.take(ord("+")):
            if scanner.take(ord("@")):
                cost += self._cost()
            else:
                amount = scanner.amount()
                name = scanner.name()
                if is_first and label is None and amount == 1 and scanner.take(ord(":")):
                    label = name
                    continue
                self._need(name, amount, self._cost() if scanner.take(ord("@")) else 0)
            is_first = False
        if not abs(cost) <= LARGEST_COST:
            raise scanner.error("the cost overflows")
        way = flat.add_way(owner, cost, label, makes)
        if self._large_needs or max(abs(float(cost)), float(makes)) >= EXACT_LIMIT:
            needs = flat.way(way).needs
            first = flat.first_need[way]
            exact = [self._large_needs.pop(first + n, needs[n]) for n in range(len(needs))]
            flat.exact_ways[way] = Way(*exact, cost=cost, label=label, makes=makes)

    def _need(self, name: str, amount: Any, cost: Any) -> None:
        if max(float(amount), abs(float(cost))) >= EXACT_LIMIT:
            self._large_needs[len(self._flat.need_node)] = Need(name, amount, cost)
        self._flat.add_need(self._flat.node(name), amount, cost)

    def _cost(self) -> Any:
        self._has_costs = True
        return self.scanner.number("a cost")

    def _goals(self) -> None:
        for need in self.needs():
            if need.amount != 1:
                raise self.scanner.error("a goal has no amount")
            self._declared.goal(self._flat.node(need.node))

    def needs(self) -> list[Need[str]]:
        scanner = self.scanner
        needs: list[Need[str]] = []
        while not needs or scanner.take(ord(",")) or scanner.take(ord("+")):
            amount = scanner.amount()
            needs.append(Need(scanner.name(), amount))
        if scanner.peek() != END:
            raise self._slip("a comma or the end of the line")
        return needs

    def _estimate(self, inside: str, after: str) -> None:
        scanner = self.scanner
        scanner.begin(inside, scanner.line_number)
        name = scanner.name()
        if scanner.peek() != END:
            raise self._slip("one name in h(...)")
        scanner.begin(after, scanner.line_number)
        value = scanner.number("an estimate")
        if scanner.peek() != END:
            raise scanner.expected("the end of the line")
        self._declared.estimate(name, value, scanner.line_number)

    def _slip(self, wanted: str) -> FormatError:
        sign = chr(self.scanner.peek())
        hints = {
            ",": " (+ joins needs, decimals take a point, and a name with a comma needs quotes)",
            "*": " (an amount goes first, as in 2*wheel)",
            "@": " (a way's own cost is a term, as in b @1 + @2)",
            ":": " (a label starts its way; a name with a colon needs quotes)",
            "→": " (a line holds one rule)",
        }
        return self.scanner.error(self.scanner.expected(wanted).cause + hints.get(sign, ""))

    def graph(self) -> Graph[Any]:
        flat = self._flat
        counts_needs = not self._has_costs and len(flat.need_node) > 0
        if counts_needs:
            flat.need_cost = floats(len(flat.need_node), 1.0)
            flat.is_plain = False
            for way, exact in flat.exact_ways.items():
                needs = [Need(need.node, need.amount, 1) for need in exact.full_needs()]
                flat.exact_ways[way] = Way(*needs, label=exact.label, makes=exact.makes)
        return self._declared.graph(flat, counts_needs)
