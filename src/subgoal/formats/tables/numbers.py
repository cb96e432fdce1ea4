"""Numbers as they stand in cells: with currency signs, grouped digits and either decimal mark."""

import re
from math import inf, nan
from typing import Any, Final, final
from unicodedata import category

from subgoal.formats.tables.names import narrowed
from subgoal.model.errors import SubgoalError, quote

BLANK: Final = nan

_CURRENCY: Final = re.compile(
    r"(?:usd|eur|gbp|rub|rur|chf|jpy|cny|cad|aud|inr|uah|pln|руб|грн|zł|kr|р|us\$|[rac]\$)\.?",
    re.IGNORECASE,
)
_SPACED: Final = re.compile(r"[0-9]{1,3}(?:[\s'’][0-9]{3})+(?:[.,][0-9]*)?")
_SIMPLE: Final = re.compile(r"(?:[0-9]+([.,]?)[0-9]*|([.,])[0-9]+)(?:[eE][-+]?[0-9]+)?")
_EITHER: Final = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_GROUPED_BY_COMMAS: Final = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3}(?:\.[0-9]*)?")
_GROUPED_BY_POINTS: Final = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]*)?")
_MOST_REMEMBERED: Final = 100_000
_MOST_LENGTH: Final = 400


@final
class Numbers:
    """Reads the numbers of one table, and learns its decimal mark and currency on the way."""

    def __init__(self, mark: str | None) -> None:
        self.mark = mark
        self.marks_seen: set[str] = set()
        self.first_undecided = ""
        self.has_undecided_comma = False
        self.has_round_thousands = False  # as in 1.500, which few would write for one and a half
        self._currency = ""
        self._known: dict[str, float] = {"": BLANK}

    def read(self, cell: Any, role: str) -> float:
        """The number in `cell`, or BLANK. Raises `SubgoalError` if it holds something else."""
        if not isinstance(cell, str):
            return _typed_number(cell, role)
        known = self._known.get(cell)
        if known is not None:
            return known
        number = self._parse(cell, role)
        if len(self._known) < _MOST_REMEMBERED:
            self._known[cell] = number
        return number

    def _parse(self, cell: str, role: str) -> float:
        text = cell.strip()
        if _is_plain(text):
            if "." in text:
                self.marks_seen.add(".")
            return float(text)
        if not text:
            return BLANK
        text = self._without_currency(narrowed(text).removeprefix("'"), cell).replace("−", "-")
        is_negative = text.startswith("-") or (text.startswith("(") and text.endswith(")"))
        digits = (
            text[1:-1]
            if is_negative and text.startswith("(")
            else text.removeprefix("-" if is_negative else "+")
        )
        number = self._unsigned(digits.strip(), cell) if len(cell) <= _MOST_LENGTH else nan
        if not number < inf:
            raise _unreadable(cell, role)
        return -number if is_negative else number

    def _without_currency(self, text: str, cell: str) -> str:
        word = _CURRENCY.search(text)
        signs = [word[0]] if word else [char for char in text if category(char) == "Sc"]
        if len(signs) != 1:
            return text
        before, _, after = text.partition(signs[0])
        if any(char.isdigit() for char in before) and any(char.isdigit() for char in after):
            return text
        currency = _SAME_CURRENCY.get(signs[0].lower().rstrip("."), signs[0].lower().rstrip("."))
        if self._currency and currency != self._currency:
            raise SubgoalError(f"{quote(cell)} is in another currency than the rows before it")
        self._currency = currency
        return (before.strip() + after.strip()).strip()

    def _unsigned(self, text: str, cell: str) -> float:
        either = _EITHER.fullmatch(text)
        if either:
            if self.mark is None:
                self.first_undecided = self.first_undecided or cell
                self.has_undecided_comma |= either[1] == ","
                self.has_round_thousands |= text.endswith("0")
            return float(text.replace(either[1], "." if either[1] == (self.mark or ".") else ""))
        if _SPACED.fullmatch(text):
            text = "".join([char for char in text if char.isdigit() or char in ".,"])
        simple = _SIMPLE.fullmatch(text)
        if simple:
            if simple[1] or simple[2]:
                self.marks_seen.add(simple[1] or simple[2])
            return float(text.replace(",", "."))
        if _GROUPED_BY_COMMAS.fullmatch(text):
            self.marks_seen.add(".")
            return float(text.replace(",", ""))
        if _GROUPED_BY_POINTS.fullmatch(text):
            self.marks_seen.add(",")
            return float(text.replace(".", "").replace(",", "."))
        return nan


_SAME_CURRENCY: Final = {
    "usd": "$",
    "us$": "$",
    "eur": "€",
    "gbp": "£",
    "rub": "₽",
    "rur": "₽",
    "руб": "₽",
    "р": "₽",
}


def _is_plain(text: str) -> bool:
    """Digits with at most a point, which cannot be a thousands mark: the common case."""
    point = -1
    for place in range(len(text)):
        code = ord(text[place])
        if code == ord(".") and point < 0 and place > 0:
            point = place
        elif not ord("0") <= code <= ord("9"):
            return False
    return 0 < len(text) < 300 and not (
        0 < point <= 3 and len(text) - point == 4 and text[0] != "0"
    )


def _typed_number(cell: Any, role: str) -> float:
    """A cell of a workbook or a frame. Frames mark a gap with None or NaN."""
    if cell is None:
        return BLANK
    if isinstance(cell, bool) or not hasattr(cell, "__float__") or abs(cell) > 1.7e308:
        raise _unreadable(cell, role)
    return float(cell)


def _unreadable(cell: object, role: str) -> SubgoalError:
    if isinstance(cell, str) and cell.lstrip().startswith("="):
        return SubgoalError(
            f"the {role} is a formula with no stored value ({quote(cell)}): "
            "open the file in a spreadsheet and save it again"
        )
    return SubgoalError(f"the {role} {quote(cell)} is not a number")
