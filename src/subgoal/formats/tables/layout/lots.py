"""Signs that a bare Price is for all of its line, and not for one unit."""

import re

from subgoal.formats.tables.cells.names import shown_text
from subgoal.formats.tables.layout.columns import Column, Columns

_LOT = re.compile(
    r"(\d+)[- ]?(?:pcs|pieces|pack|pk)\b|(?:pack|set|bag|box|lot|kit) of (\d+)|\bfor all\b",
    re.IGNORECASE,
)


def may_be_for_lots(columns: Columns, price: Column) -> bool:
    return "amount" in columns.role and (
        _looks_like_lots(columns, price) or _speaks_of_lots(columns, price)
    )


def _looks_like_lots(columns: Columns, price: Column) -> bool:
    """Beside a link to a shop, people often note the price on that page, which is for the lot.

    A price in fractions of a cent is surely that of one.
    """
    return columns.has_links() and all(round(each, 2) == each for each in price.values)


def _speaks_of_lots(columns: Columns, price: Column) -> bool:
    """Twelve of "screws, pack of 100" are hardly twelve packs."""
    counts = columns.role["amount"].numbers
    for row, count, each in zip(columns.rows, counts, price.numbers, strict=True):
        others = [*row[: price.place], *row[price.place + 1 :]] if count > 1 and each > 0 else []
        for found in filter(None, map(_LOT.search, map(shown_text, others))):
            is_own_unit = found[0] == found.string and found[0][-1] in "sS"  # as in "4 pcs"
            if not is_own_unit and (count > 3 or count == int(found[1] or found[2] or count)):
                return True
    return False
