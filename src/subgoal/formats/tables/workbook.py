"""The cells of xlsx, xls and ods workbooks, through calamine."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from subgoal.core.spelling import unknown_name_error
from subgoal.formats.tables import markup
from subgoal.formats.tables.cells.names import Uncomputed
from subgoal.formats.tables.layout.header import MOST_TITLE_ROWS, find_header
from subgoal.formats.tables.sheets import Sheet
from subgoal.model.errors import FormatError, quote

_LARGEST_UNPACKED = 2 << 30

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    KeyError,
    EOFError,
    NotImplementedError,
    OSError,
    ValueError,
)
_NO_VALUE = Uncomputed(
    "a cell holds a formula with no stored value: open the file in a spreadsheet and save it again"
)


class Workbook:
    def __init__(self, data: bytes, source: str) -> None:
        self._source = source
        with self._reading():
            self._zip = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
            if (
                self._zip
                and sum(part.file_size for part in self._zip.infolist()) > _LARGEST_UNPACKED
            ):
                raise FormatError(
                    source, None, "it unpacks to more than 2 GB, the most that is read"
                )
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._is_ods = self._zip is not None and "content.xml" in self._zip.namelist()
        self._sheets: dict[str, Any] = {}

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except FormatError:
            raise
        except _DAMAGE as error:
            raise FormatError(
                self._source, None, f"this is not a readable workbook: {error}"
            ) from None

    def sheets(self, wanted: str | None) -> list[Sheet]:
        """The one that is wanted, or all that are visible."""
        names = self._names(wanted)
        return [self._as_sheet(name) for name in names]

    def _as_sheet(self, name: str) -> Sheet:
        rows = cache(partial(self._rows, name))
        top = self._sheet(name).to_python(skip_empty_area=False, nrows=MOST_TITLE_ROWS)
        is_alone = len(self._book.sheet_names) == 1
        source = self._source if is_alone else f"{self._source}, sheet {quote(name)}"
        return Sheet(source, lambda _: iter(rows()), top, name=name)

    def _names(self, wanted: str | None) -> list[str]:
        if wanted is None:
            return [
                s.name for s in self._book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
            ]
        if wanted not in self._book.sheet_names:
            cause = str(unknown_name_error("sheet", wanted, list(self._book.sheet_names)))
            raise FormatError(self._source, None, cause)
        return [wanted]

    def _sheet(self, name: str) -> Any:
        if name not in self._sheets:
            with self._reading():
                self._sheets[name] = self._book.get_sheet_by_name(
                    name, load_merged_cells=not self._is_ods
                )
        return self._sheets[name]

    def _rows(self, name: str) -> list[list[Any]]:
        """From A1. Merged cells repeat their value downward, but a line total is paid once."""
        sheet = self._sheet(name)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        for row in rows:
            if CellError in map(type, row):
                row[:] = map(_explained, row)
        merges = self._merges(name)
        header = find_header(rows[:MOST_TITLE_ROWS], ()) if merges else None
        headings = header.headings if header else []
        totals = {place for place, heading in enumerate(headings) if heading.kind == "total"}
        for (top, left), (bottom, _) in merges:
            for row in rows[top + 1 : bottom + 1]:
                if left < len(row):
                    is_paid_once = left in totals and isinstance(rows[top][left], (int, float))
                    row[left] = 0 if is_paid_once else rows[top][left]
        if self._zip is None:
            return rows
        with self._reading():
            xml = markup.xml_of(self._zip, name)
            for row_number, column in markup.without_values(self._zip, name, xml):
                if row_number < len(rows) and column < len(rows[row_number]):
                    rows[row_number][column] = _NO_VALUE
            for row_number, place, spaces in markup.indents(self._zip, name, xml):
                _set_in(rows[row_number] if row_number < len(rows) else [], place, spaces)
        return rows

    def _merges(self, name: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
        if self._zip is None or not self._is_ods:
            return list(self._sheet(name).merged_cell_ranges)
        with self._reading():
            return list(markup.ods_merges(self._zip, name))


def _set_in(row: list[Any], column: int | None, spaces: int) -> None:
    for place, cell in enumerate(row):
        if column in (None, place) and isinstance(cell, str) and cell:
            row[place] = " " * spaces + cell


def _explained(cell: Any) -> Any:
    return Uncomputed(f"a cell holds an error, {cell.value}") if type(cell) is CellError else cell
