"""The cells of xlsx, xls and ods workbooks, through calamine."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from subgoal.core.spelling import unknown_name_error
from subgoal.formats.tables import formulas
from subgoal.formats.tables.names import Uncomputed
from subgoal.model.errors import FormatError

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
    UnicodeError,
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
        is_ods = self._zip is not None and "content.xml" in self._zip.namelist()
        self._has_merges = not is_ods  # calamine does not report those of ods
        self._sheets: dict[str, Any] = {}

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise FormatError(
                self._source, None, f"this is not a readable workbook: {error}"
            ) from None

    def sheet_names(self, wanted: str | None) -> list[str]:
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
                    name, load_merged_cells=self._has_merges
                )
        return self._sheets[name]

    def top_rows(self, name: str, count: int) -> list[list[Any]]:
        rows: list[list[Any]] = self._sheet(name).to_python(skip_empty_area=False, nrows=count)
        return rows

    def rows(self, name: str) -> list[list[Any]]:
        """From A1. Merged cells repeat their value downward, as they read on the screen."""
        sheet = self._sheet(name)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        for row in rows:
            if CellError in map(type, row):
                row[:] = map(_explained, row)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if self._has_merges else ():
            for row in rows[top + 1 : bottom + 1]:
                if left < len(row):
                    row[left] = rows[top][left]
        with self._reading():
            for row_number, column in formulas.without_values(self._zip, name) if self._zip else ():
                if row_number < len(rows) and column < len(rows[row_number]):
                    rows[row_number][column] = _NO_VALUE
        return rows


def _explained(cell: Any) -> Any:
    return Uncomputed(f"a cell holds an error, {cell.value}") if type(cell) is CellError else cell
