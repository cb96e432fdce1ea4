"""Reads AND/OR graphs written as Prolog facts: `a ---> or:[b/1, c/3].  goal(d).  h(a, 2).`"""

import re
from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple

from subgoal.core.flat import FlatGraph
from subgoal.core.graph import Graph
from subgoal.formats.declarations import Declarations
from subgoal.model.errors import FormatError, quote
from subgoal.model.ways import Need, Way

_TOKEN = re.compile(
    r"""(?P<gap>\s+|%[^\n]*|/\*.*?\*/)
      | (?P<unclosed>/\*)
      | (?P<number>-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
      | (?P<word>\w+)
      | (?P<quoted>'(?:[^'\\\n]|''|\\.)*')
      | (?P<sign>--->|:-|\?-|.)""",
    re.VERBOSE | re.DOTALL,
)
_KINDS = {"or": "or", "или": "or", "and": "and", "и": "and"}
_GOAL = ("goal", "цель")
_CLAUSES = "a fact such as a ---> or:[b/1, c/3]. or goal(d). or h(a, 2)."


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def _tokens(text: str, source: str) -> Iterator[_Token]:
    line = 1
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "unclosed":
            raise FormatError(source, f"line {line}", "a comment is not closed")
        if match.lastgroup != "gap":
            yield _Token(match.lastgroup or "", match[0], line)
        line += match[0].count("\n")
    yield _Token("end", "", line)


def read_prolog(text: str, source: str) -> Graph[Any]:
    return _Reader(text.replace("\r\n", "\n").replace("\r", "\n"), source).graph()


class _Reader:
    def __init__(self, text: str, source: str) -> None:
        self._source = source
        self._tokens = _tokens(text, source)
        self._next = next(self._tokens)
        self._declared = Declarations(source)
        self._rules: list[tuple[str, str, list[tuple[str, float | None]]]] = []
        self._goals: list[str] = []
        self._estimated: set[str] = set()
        self._other_estimate: tuple[float, int] | None = None

    def _error(self, wanted: str) -> FormatError:
        found = quote(self._next.text) if self._next.text else "the end of the file"
        cause = f"expected {wanted}, but found {found}"
        return FormatError(self._source, f"line {self._next.line}", cause)

    def _advance(self) -> str:
        token, self._next = self._next, next(self._tokens, self._next)
        return token.text

    def _take(self, sign: str) -> bool:
        return self._next.text == sign and bool(self._advance())

    def _expect(self, *signs: str) -> None:
        for sign in signs:
            if not self._take(sign):
                raise self._error(
                    "a full stop: only facts are read" if sign == "." else quote(sign)
                )

    def _is_variable(self) -> bool:
        return self._next.kind == "word" and (
            self._next.text[0] == "_" or self._next.text[0].isupper()
        )

    def _name(self) -> str:
        if self._is_variable():
            raise self._error("a node (a name with a capital is a variable, unless in 'quotes')")
        if self._next.kind == "quoted":
            return re.sub(r"''|\\(.)", lambda escape: escape[1] or "'", self._advance()[1:-1])
        if self._next.kind not in ("word", "number"):
            raise self._error("a node")
        return self._advance()

    def _number(self) -> float:
        text = self._next.text
        if self._next.kind != "number" or len(text) > 400 or abs(float(text)) == inf:
            raise self._error("a finite number")
        self._advance()
        return int(text) if text.lstrip("-").isdigit() else float(text)

    def _clause(self) -> None:
        if self._take(":-") or self._take("?-"):
            self._skip_directive()
            return
        first = self._next
        name = self._name()
        if self._take("--->"):
            self._rule(name)
        elif name in _GOAL and self._take("("):
            self._goals.append(self._name())
            self._expect(")", ".")
        elif name == "h" and self._take("("):
            self._estimate(first.line)
        else:
            cause = f"the clause that starts with {quote(name)} is not {_CLAUSES}"
            raise FormatError(self._source, f"line {first.line}", cause)

    def _skip_directive(self) -> None:
        while self._next.text not in (".", ""):
            if self._advance() == "--->" and self._next.text in _KINDS:
                raise self._error("a full stop after the directive before this rule")
        self._expect(".")

    def _rule(self, name: str) -> None:
        if self._next.text not in _KINDS:
            raise self._error("or, and, или or и")
        kind = _KINDS[self._advance()]
        self._expect(":", "[")
        arcs: list[tuple[str, float | None]] = []
        while self._next.text != "]" and (not arcs or self._take(",")):
            arcs.append((self._name(), self._number() if self._take("/") else None))
        self._expect("]", ".")
        self._rules.append((name, kind, arcs))

    def _estimate(self, line: int) -> None:
        name = None if self._is_variable() and self._advance() else self._name()
        self._expect(",")
        value = self._number()
        self._expect(")", ".")
        if name is None:
            self._other_estimate = self._other_estimate or (value, line)
        else:
            self._declared.estimate(name, value, line)
            self._estimated.add(name)

    def graph(self) -> Graph[Any]:
        while self._next.kind != "end":
            self._clause()
        costs = [cost for _, _, arcs in self._rules for _, cost in arcs]
        counts_arcs = bool(costs) and all(cost is None for cost in costs)
        flat = FlatGraph()
        for name, kind, arcs in self._rules:
            owner = flat.node(name)
            self._declared.note_rule(owner)
            needs = [Need(node, cost=1 if counts_arcs else cost or 0) for node, cost in arcs]
            for way in [Way(*needs)] if kind == "and" else [Way(need) for need in needs]:
                flat.add(owner, way)
        for name in self._goals:
            self._declared.goal(flat.node(name))
        if self._other_estimate and self._other_estimate[0]:
            for node in range(flat.node_count()):
                if flat.name(node) not in self._estimated:
                    self._declared.estimate(flat.name(node), *self._other_estimate)
        return self._declared.graph(flat, counts_arcs)
