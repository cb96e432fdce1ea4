"""Refuses a flat list whose rows may not simply add up, if no total shows that they do."""

import re

from subgoal.formats.tables.builders.lines import HEADING, Lines
from subgoal.formats.tables.layout.columns import Doubt, choose
from subgoal.formats.tables.layout.record import Layout
from subgoal.model.errors import quote

_SEVERAL = r"(?:[2-9]|[1-9]\d)"
_TIMES = re.compile(
    rf"(?:^|[\s(])(?:[x×] ?{_SEVERAL}|{_SEVERAL} ?[x×])(?:\)|:?$)|^{_SEVERAL}[x×] ", re.IGNORECASE
)
_FEWEST_REPEATED = 4


def check_sections(lines: Lines, layout: Layout) -> None:
    header = layout.header("amount")
    headings = [lines.name[line] for line in range(lines.count()) if lines.kind[line] == HEADING]
    for name in (*layout.sections, *headings):
        if _TIMES.search(name):
            raise Doubt(
                f"{quote(name)} may multiply the quantities under it: give it a row in a list with "
                f"levels, or say {choose('total-amount', header)} if they are for the whole build"
            )
    if layout.stand_in:
        raise Doubt(
            f"{quote(layout.stand_in)} may be an alternative: give the rows that are not wanted "
            f"a quantity of 0, or say {choose('amount', header)} if every row is bought"
        )
    if "designator" not in layout.column_of and (line := _second_start(lines)):
        raise Doubt(
            f"the list starts again at row {lines.row[line]}, perhaps for another build: give each "
            f"its own file, or say {choose('amount', header)} if every row is bought"
        )


def _second_start(lines: Lines) -> int:
    """Where the first part comes back, if most of those between come back after it; or else 0."""
    first = next((line for line in range(lines.count()) if lines.is_needed(line)), 0)
    if lines.count() == 0 or lines.name[first:].count(lines.name[first]) != 2:
        return 0
    again = lines.name.index(lines.name[first], first + 1)
    above = {lines.name[line] for line in range(again) if lines.is_needed(line)}
    repeated = len(above.intersection(lines.name[again:]))
    return again if repeated >= max(_FEWEST_REPEATED, 0.7 * len(above)) else 0
