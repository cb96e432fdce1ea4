"""What a column is, where its header does not say and its cells leave no doubt."""

import re
from collections.abc import Iterable
from itertools import pairwise, permutations
from math import isnan

from subgoal.formats.tables.cells.counted import designator_count
from subgoal.formats.tables.cells.numbers import is_line_total
from subgoal.formats.tables.layout.columns import PRICE_KINDS, Column, most

_MOST_TRIED = 8
_CODE = re.compile(r"0\d|\d{5}|\d+-\d{3}")


def is_figures(column: Column) -> bool:
    """Unlike order codes and sizes such as 0603, they may be amounts."""
    return column.is_bare_numbers and not most(map(_CODE.match, column.filled))


def is_names(column: Column) -> bool:
    texts = column.filled
    has_links = 2 * sum("://" in text for text in texts) >= len(texts)
    return not (column.is_bare_numbers or column.is_money or has_links) and len(set(texts)) > 1


def may_be_levels(column: Column) -> bool:
    """They go down by one at a time, and unlike line numbers they also stay and come back."""
    steps = [below - above for above, below in pairwise(column.values)]
    is_from_top = column.values[0] == min(column.values) <= 1
    return is_from_top and 0 in steps and min(steps) < 0 and max(steps) == 1


def has_chain(columns: list[Column]) -> bool:
    """Whether a name in one column stands in another too, as in a table of parents or of edges."""
    for one, other in permutations(columns[:_MOST_TRIED], 2):
        pairs = [pair for pair in zip(one.texts, other.texts, strict=True) if pair[0] != pair[1]]
        if {name for name, _ in pairs if name} & {name for _, name in pairs}:
            return True
    return False


def proved_count(columns: list[Column]) -> Column | None:
    """The column that counts the designators, or that takes a price to a line total."""
    unknown = [column for column in columns if not column.kind and is_figures(column)]
    designators = [column for column in columns if column.is_designators]
    money = [one for one in columns if one.is_money or one.kind in (*PRICE_KINDS, "total")]
    for count in [column for column in unknown if not column.is_money][:_MOST_TRIED]:
        for column in designators:
            rows = zip(count.numbers, column.texts, strict=True)
            if _is_borne_out(one == designator_count(text) for one, text in rows if one > 1):
                return count
        for price, total in permutations(money[:_MOST_TRIED], 2):
            lines = zip(total.numbers, count.numbers, price.numbers, strict=True)
            several = [line for line in lines if line[1] > 1 and line[2] > 0 and not isnan(line[0])]
            if _is_borne_out(is_line_total(*line) for line in several):
                return count
    return None


def _is_borne_out(votes: Iterable[bool]) -> bool:
    counted = list(votes)
    return sum(counted) > max(1, 0.75 * len(counted))
