"""What a flat list's other columns show: marks on rows, sections, and rows that may be rivals."""

from itertools import groupby, pairwise

from subgoal.formats.tables.cells import phrases
from subgoal.formats.tables.layout.columns import Column, Columns
from subgoal.formats.tables.layout.record import Layout


def survey(columns: Columns, layout: Layout) -> None:
    item = columns.role["item"]
    idle, notes = columns.filled("", "other", "assembly", "option"), columns.filled("note")
    marked = [one for one in idle if any(map(phrases.is_order_not_to_fit, one.filled))]
    layout.remarks = [column.place for column in (*notes, *marked)]
    for column in idle:
        if column.place < item.place and 2 * len(set(column.filled)) <= len(column.cells):
            layout.sections += dict.fromkeys(column.filled)
    words = [text for column in notes for text in column.filled if " " not in text]
    rivals = [
        *filter(phrases.is_stand_in, (*item.filled, *layout.sections, *words)),
        *(name for column in (*idle, *notes) for name in _later_builds(column, item)),
        *(name for column in idle for name in _offered_twice(column, item)),
    ]
    layout.stand_in = rivals[0] if rivals else ""
    numbering = [one for one in columns.filled("line") if one.is_line_numbers]
    layout.numbering = numbering[0].place if numbering else -1
    widths = [len(row) for row in columns.rows if len(row) >= len(columns.all)]
    layout.width = min(widths, default=len(columns.all))
    if max(widths, default=0) > len(columns.all):
        layout.numeric = {c.place for c in columns.all if len(c.values) == len(c.filled) > 2}


def _later_builds(column: Column, item: Column) -> list[str]:
    """Under Version or Build, each run of rows may be a list of its own."""
    if phrases.key_of(column.header) not in phrases.BUILDS or column.place > item.place:
        return []
    runs = [(name, len(list(rows))) for name, rows in groupby(column.filled)]
    is_blocks = len(runs) == len(dict(runs)) and all(length > 1 for _, length in runs)
    return [name for name, _ in runs[1:]] if is_blocks else []


def _offered_twice(seller: Column, item: Column) -> list[str]:
    """Most parts have another seller on the next row, as in a comparison of prices."""
    if phrases.key_of(seller.header) not in phrases.SELLERS:
        return []
    found = {
        name: other
        for (name, one), (below, other) in pairwise(zip(item.texts, seller.texts, strict=True))
        if name and below in (name, "") and one and other and one != other
    }
    return list(found.values()) if len(found) > max(1, len(set(item.filled)) / 2) else []
