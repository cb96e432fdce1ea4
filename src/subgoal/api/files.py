"""`load`, `read_table` and `save`. A reader is imported only when its format is met."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from subgoal.api.request import check_choice
from subgoal.core.graph import Graph, as_graph
from subgoal.model.errors import FormatError, SubgoalError, path_text

FORMATS = ("ways", "egraph", "prolog", "table", "workbook")
LARGEST_FILE = 2 << 30

_FORMAT_OF_SUFFIX = {
    ".ways": "ways",
    ".json": "egraph",
    ".pl": "prolog",
    ".pro": "prolog",
    ".csv": "table",
    ".tsv": "table",
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
}
_TELLTALES = {
    "egraph": r"\A\s*\{",
    "prolog": r"--->\s*\w+\s*:\s*\[",
    "ways": r"\A(?:\s*+#[^\r\n]*+)*+\s*+(?:[^\r\n]*(?:->|→)|(?:goal|start) |h\()",
}


def load(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    undirected: bool = False,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Graph[str]:
    """Read a `.ways` file, an e-graph, Prolog facts, or a table or workbook of parts or edges.

    Args:
        format: ways, egraph, prolog, table or workbook; by default the name or the content tells.
        encoding: of a text file, if too little of it is outside ASCII to tell by.
        columns: for a table, the header of each column that it does not call by a usual name,
            as in `{"item": "Assembly no."}`.
        undirected: each row of an edge list goes both ways.
        sheet: the sheet of a workbook to read.
        decimal: "." or ",", for a table whose numbers do not settle it.

    Raises `FormatError`, which names the file, the place and the cause.
    """
    source = path_text(path)
    if format is not None:
        check_choice("format", format, FORMATS)
    format = format or _FORMAT_OF_SUFFIX.get(Path(source).suffix.lower())
    data = _read(source)
    text = ""
    is_plain_json = format == "egraph" and data.isascii() and b"\0" not in data[:2]
    if format != "workbook" and not is_plain_json:
        from subgoal.formats.text import decode

        text = decode(data, source, encoding)
        data = b""
    if format is None:
        found = (name for name, sign in _TELLTALES.items() if re.search(sign, text[:65536]))
        format = next(found, "table")
    if format in ("table", "workbook"):
        from subgoal.formats.tables import reader

        options = reader.TableOptions(dict(columns or {}), undirected, sheet, decimal)
        if format == "table":
            return reader.read_delimited(text, source, options)
        return reader.read_workbook(data, source, options)
    if columns or undirected or sheet or decimal:
        raise FormatError(source, None, "columns, undirected, sheet and decimal are for tables")
    if format == "egraph":
        from subgoal.formats.egraph import read_egraph

        return read_egraph(data or text.encode(), source)
    if format == "prolog":
        from subgoal.formats.prolog import read_prolog

        return read_prolog(text, source)
    from subgoal.formats.ways import read_ways

    return read_ways(text, source)


def _read(source: str) -> bytes:
    try:
        with Path(source).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe or a device has no size, and may never end.
            most = LARGEST_FILE if size else LARGEST_FILE >> 3
            data = b"" if size > most else file.read((size or most) + 1)
    except OSError as error:
        raise FormatError(source, None, f"cannot be read: {error.strerror}") from None
    if max(size, len(data)) > most:
        raise FormatError(source, None, f"it is larger than {most >> 20} MB, the most that is read")
    return data


def read_table(
    rows: Any,
    *,
    columns: Mapping[str, str] | None = None,
    undirected: bool = False,
    decimal: str | None = None,
) -> Graph[str]:
    """Read a parts table or an edge list from a pandas frame, dicts, or lists under a header row.

    >>> read_table([{"item": "tea", "component": "leaves", "amount": 2, "price": 3}])["tea"]
    [Way(Need('leaves', 2))]
    """
    from subgoal.formats.tables import reader

    return reader.read_rows(
        rows, reader.TableOptions(dict(columns or {}), undirected, None, decimal)
    )


def save(graph: Mapping[Any, Any], path: str | os.PathLike[str]) -> list[str]:
    """Write a graph as `.ways`, or as a parts table (`.csv`, `.tsv`), with its nodes as text.

    Returns notes on whatever the format had to put differently.
    """
    from subgoal.formats.output import checked_suffix, write_file

    suffix = checked_suffix(path, (".ways", ".csv", ".tsv"))
    explicit = as_graph(graph)
    if len({str(node) for node in explicit}) < len(explicit):
        raise SubgoalError("two nodes have the same name as text, so a file would merge them")
    if suffix == ".ways":
        from subgoal.formats.ways_writer import ways_lines

        write_file(path, ways_lines(explicit))
        return []
    from subgoal.formats.tables.writer import PartsWriter

    writer = PartsWriter(explicit, "," if suffix == ".csv" else "\t")
    write_file(path, writer.lines())
    return writer.notes
