"""Feeds rows to a builder, and names the row of anything that is wrong."""

from collections.abc import Iterator
from typing import Any

from mypy_extensions import i64

from subgoal.formats.tables.builders import Builder
from subgoal.formats.tables.names import text_in
from subgoal.model.errors import FormatError, SubgoalError


def feed(
    builder: Builder, rows: Iterator[list[Any]], header: list[Any], header_row: i64, source: str
) -> i64:
    """Returns the first row with a number that could be read in two ways, or 0."""
    number = header_row
    undecided_row: i64 = 0
    width = len(header)
    named = max(column for column in range(width) if text_in(header[column])) + 1
    key = next(column for column in range(width) if text_in(header[column]))
    try:
        for row in rows:
            number += 1
            if len(row) > width and any(text_in(cell) for cell in row[width:]):
                raise SubgoalError(
                    f"the row has {len(row)} cells, but the header has {width}; "
                    "a name or a number with the separator in it needs quotes"
                )
            if len(row) > named and isinstance(row[named], str) and row[named].isdigit():
                raise SubgoalError(f"{row[named]} stands under no header; is it part of a number?")
            if len(row) > key and row[key] == header[key] and row == header:
                continue  # the header again, at the top of a page or of a pasted block
            builder.add(row, number)
            if undecided_row == 0 and builder.numbers.first_undecided:
                undecided_row = number
    except SubgoalError as error:
        raise FormatError(source, f"row {number}", str(error)) from None
    return undecided_row
