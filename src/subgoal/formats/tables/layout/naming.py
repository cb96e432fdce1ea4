"""Finds the columns that name a list's parts, and that of their designators."""

import re

from subgoal.formats.tables.cells import phrases
from subgoal.formats.tables.layout import telltales, terms
from subgoal.formats.tables.layout.columns import PRICE_KINDS, Column, Columns, Doubt, choose
from subgoal.formats.tables.layout.headings import GUESSED
from subgoal.formats.tables.layout.record import Layout

# The kinds of column that can name a part, the best first.
_NAMING = (
    *("counted", "item", "name", "part", "component", "child", "product", "value", "number"),
    *("description", "material", "ingredients", "assembly", "recipe", "parent", "detail"),
)
_EAGLE = ["Part", "Value", "Device", "Package"]
_SEVERAL_DESIGNATORS = re.compile(r"([A-Z]{1,3})\d{1,2}\s*[,;\-–]\s*\1\d")


def assign_designators(columns: Columns) -> None:
    candidates = [
        *columns.filled("designator"),
        *(column for column in columns.filled("reference") if column.is_designators),
    ]
    has_values = columns.of("value") and (
        columns.of("detail", "description") or not columns.of("price")
    )
    has_only_words = all(column.kind in (*_NAMING, "other", "note") for column in columns.all)
    if has_values or (has_only_words and columns.of("description") and not columns.role):
        candidates += [column for column in columns.filled("part", "name") if column.is_designators]
        candidates += [column for column in columns.filled("number") if _lists_designators(column)]
    if [column.header for column in columns.all[:4]] == _EAGLE:
        candidates += columns.filled("part")  # its designators may be any words
    if candidates and columns.is_open("designator"):
        columns.take("designator", candidates[0])


def _lists_designators(column: Column) -> bool:
    """A single one, such as LM358, may as well be a part number."""
    return column.is_designators and any(map(_SEVERAL_DESIGNATORS.match, column.filled))


def _unknown_names(columns: Columns) -> list[Column]:
    """Beside quantities or money, the first column of words that mostly differ names the parts."""
    found = [one for one in columns.all if one.kind in ("", "other") and telltales.is_names(one)]
    if telltales.has_chain(found) or not columns.numeric(*terms.AMOUNTS, *PRICE_KINDS, "total"):
        return []
    most = max((len(set(column.filled)) for column in found), default=0)
    return [column for column in found if 4 * len(set(column.filled)) > 3 * most]


def assign_names(columns: Columns, layout: Layout) -> None:
    def is_name(column: Column) -> bool:
        return not (column.kind in ("value", "item") and column.is_money)

    def weakness(column: Column) -> tuple[bool, bool, bool]:
        is_numbering = column.is_line_numbers and column.kind != "number"
        is_category = 2 * len(set(column.filled)) <= len(column.filled) and column.kind != "value"
        is_sparse = 2 * len(column.filled) < fullest
        is_poor = is_sparse or column.kind == "detail" or column.header.lower().startswith("lib")
        is_poor |= column.kind == "part" and column.heading.rank == GUESSED
        return is_numbering, is_poor, is_category and len(column.filled) > 3

    for column in columns.filled("line"):
        if column.header.lower().startswith("item") and min(map(len, column.filled)) > 4:
            column.kind = "number"  # Arena's Item Number is no line number
    names = [column for column in columns.filled(*_NAMING) if is_name(column)]
    fullest = max((len(column.filled) for column in names), default=0)
    if columns.of("value") and "designator" in columns.role:
        names.sort(key=lambda column: column.kind != "value")
    names.sort(key=weakness)
    if not columns.filled(*terms.AMOUNTS, "total") and "designator" not in columns.role:
        names.sort(key=lambda column: column.kind not in ("item", "product", "assembly", "parent"))
    if "item" not in columns.role:
        unknown = [column for column in columns.filled("") if not column.is_bare_numbers]
        is_only_text = len(unknown) == 1 and bool(columns.numeric("quantity"))
        fallback = unknown if is_only_text else columns.filled("reference", "line")
        fallback = fallback or columns.of(*_NAMING) or _unknown_names(columns)
        if best := names or (
            [columns.role["designator"]] if "designator" in columns.role else fallback
        ):
            columns.take("item", best[0])
        else:
            raise Doubt(f"no column names the parts: name it with {choose('item')}")
    item = columns.role["item"]
    others = [column for column in names if column is not item and not weakness(column)[0]]
    others = [column for column in others if column.kind not in ("parent", "assembly", "recipe")]
    if item.kind == "value":  # another such column is for another build, with gaps of its own
        others = [
            one for one in others if (one.kind, one.heading.rank) != ("value", item.heading.rank)
        ]
    layout.names = [column.place for column in (item, *others)]
    kinds = [column.kind for column in (item, *others)]
    layout.part_number = kinds.index("number") if "number" in kinds else -1
    lengths = [
        one for one in columns.filled("measure") if phrases.key_of(one.header) in phrases.LENGTHS
    ]
    if lengths:  # in a cut list, one stock number stands for pieces of several lengths
        layout.names.append(lengths[0].place)
        layout.part_number = -1
