"""Whether the text after a cell's first figure leaves that figure as it is."""

import re
from typing import Final

from subgoal.formats.tables.cells import phrases
from subgoal.formats.tables.cells.numbers import currencies_in

_FIGURE: Final = re.compile(r"[\d¼-¾⅐-⅞二两三四五六七八九十]")
_REMARK: Final = re.compile(r"\(.*\)$")
_REMARK_OF_MORE: Final = re.compile(
    r"\(\s*(?:[+x×*]|or|per|plus|and|up to|или)\s*\d", re.IGNORECASE
)
_CONTENTS: Final = re.compile(r"([^\W\d]+)[\s,]+(?:(?:of|with|x)\s*)?\d[\d.,]*\s*[^\W\d]*")
_SIZE: Final = re.compile(
    r"[\d.]+ ?(?:[cm]?m ?[x×] ?[\d.]+|[x×] ?[\d.]+ ?[x×] ?[\d.]+) ?[cm]?m", re.IGNORECASE
)
_UP_TO: Final = re.compile(r"(?:[-–—~]|to)\s*([^\w\s]?\d[\d.,]*(?: ?[€£₹₽$])?)\s*(\D*)")
_ADDEND: Final = re.compile(r"([$¢-¥₠-₿] ?\d[\d.,]*)(?: [^\d%]*)?")
_CONVERSION: Final = re.compile(r"[(/][^\d()+]*[\d., ]+[^\d()/]*\)?")


def has_figure(text: str) -> bool:
    return _FIGURE.search(text) is not None


def is_size(text: str) -> bool:
    """As 8cm x 8cm and 210x297x5 mm are, though 2x20 cm may be two pieces."""
    return _SIZE.fullmatch(text) is not None


def is_rate(text: str) -> bool:
    """As "per motor" and "in each leg" are. "Per unit" and "each" say nothing new."""
    found = ["per", *phrases.words_in(text)] if text.startswith("/") else phrases.words_in(text)
    return not phrases.RATES.isdisjoint(found[:-1]) and found[-1] not in phrases.WHOLES


def hides_count(tail: str, has_number: bool) -> bool:
    """True of "2 or 3", "2x4", "1 per motor" and "two sets"; not of "1 set of 90" or "some"."""
    words = _REMARK.sub("", tail).strip()
    found = phrases.words_in(words)
    if not has_number:
        is_rated = found[:1] == ["one"] and is_rate(words)
        return has_figure(tail) or is_rated or not phrases.NUMERALS.isdisjoint(found)
    if _REMARK_OF_MORE.search(tail) or (is_rate(tail) and not has_figure(tail)):
        return True
    if contents := _CONTENTS.fullmatch(words):
        return phrases.key_of(contents[1]) not in phrases.CONTAINERS
    return not phrases.NUMERALS.isdisjoint(found) or words in ("k", "K") or has_figure(words)


def is_conversion(tail: str, own_currency: str) -> bool:
    """The same sum in another currency, as in "₹400 ($4.80)"."""
    others = currencies_in(tail)
    return bool(others) and own_currency not in others and _CONVERSION.fullmatch(tail) is not None


def is_breakdown(tail: str) -> bool:
    """What follows a line total in "$8 ($4 each)" and "4 (MOQ 5)", but not in "$8 (+$3 post)"."""
    is_addition = "+" in tail or _REMARK_OF_MORE.match(tail) or phrases.is_fee(tail)
    return _REMARK.fullmatch(tail) is not None and has_figure(tail) and not is_addition


def upper_end(tail: str) -> tuple[str, str]:
    """The second figure of "$5-$10 each", if there is one, and the words after it."""
    found = _UP_TO.fullmatch(tail)
    return (found[1], found[2]) if found else ("", "")


def addends(tail: str) -> list[str]:
    """The other sums in "$5 (board) + $2 shipping + $1", where the rest is only words."""
    first, *others = tail.split("+")
    found = [_ADDEND.fullmatch(text.strip()) for text in others]
    is_sum = all(found) and not has_figure(first) and not is_rate(tail) and "each" not in tail
    return [one[1] for one in found if one] if is_sum else []


def is_words(text: str) -> bool:
    """With no figure, except in a remark at its end: "on request (about 5,000)"."""
    words = _REMARK.sub("", text)
    return "%" not in words and not has_figure(words) and bool(words or not has_figure(text))
