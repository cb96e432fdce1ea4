"""The cells of xlsx, xls and ods workbooks, through calamine."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from subgoal.core.spelling import unknown_name_error
from subgoal.formats.tables.names import Uncomputed
from subgoal.model.errors import FormatError

_LARGEST_UNPACKED = 2 << 30

_NO_VALUE = (
    "a cell holds a formula with no stored value: open the file in a spreadsheet and save it again"
)
_ERROR = "a cell holds an error, such as #N/A or #DIV/0!"
# calamine shows both of those as empty cells, and an empty amount would count as 1.
_XLSX_TROUBLE = re.compile(
    rb'<(?:\w+:)?c ([^>]*?)(?<!/)>\s*<(?:\w+:)?f[ >/]|<(?:\w+:)?c ([^>]*t="e"[^>]*)>'
)
_XLSX_VALUE = re.compile(rb"<(?:\w+:)?v>[^<]")
_XLSX_PLACE = re.compile(rb'\br="([A-Z]{1,3})([0-9]+)"')
_ODS_TROUBLE = re.compile(rb'table:formula=|value-type="error"')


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
        self._sheets: dict[str, Any] = {}

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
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
                self._sheets[name] = self._book.get_sheet_by_name(name)
        return self._sheets[name]

    def top_rows(self, name: str, count: int) -> list[list[Any]]:
        rows: list[list[Any]] = self._sheet(name).to_python(skip_empty_area=False, nrows=count)
        return rows

    def rows(self, name: str) -> list[list[Any]]:
        """From A1. Merged cells repeat their value downward, as they read on the screen."""
        sheet = self._sheet(name)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            for row in rows[top + 1 : bottom + 1]:
                if left < len(row):
                    row[left] = rows[top][left]
        with self._reading():
            for row_number, column, cause in self._uncomputed(name):
                if row_number < len(rows) and column < len(rows[row_number]):
                    rows[row_number][column] = Uncomputed(cause)
        return rows

    def _uncomputed(self, name: str) -> Iterator[tuple[int, int, str]]:
        parts = self._zip.namelist() if self._zip else []
        if self._zip and "xl/workbook.xml" in parts:
            return _uncomputed_in_xlsx(self._zip, name)
        if self._zip and "content.xml" in parts:
            return _uncomputed_in_ods(self._zip.read("content.xml"), name)
        return iter(())


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.items()}


def _uncomputed_in_xlsx(book: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int, str]]:
    sheets = map(
        _attributes, ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    )
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    link = {sheet["name"]: sheet["id"] for sheet in sheets}[name]
    target = {one.get("Id"): one.get("Target", "") for one in links}[link]
    xml = book.read(target[1:] if target.startswith("/") else f"xl/{target}")
    if not re.search(rb'[<:]f[ >/]|t="e"', xml):
        return
    for cell in _XLSX_TROUBLE.finditer(xml):
        attributes = cell[1] or cell[2]
        place = _XLSX_PLACE.search(attributes)
        is_error = b't="e"' in attributes
        # A formula that gives empty text is stored as text.
        has_value = b't="str"' in attributes or _XLSX_VALUE.search(
            xml, cell.end(), xml.find(b"c>", cell.end())
        )
        if place and (is_error or not has_value):
            column = sum(
                (letter - ord("@")) * 26**power for power, letter in enumerate(place[1][::-1])
            )
            yield int(place[2]) - 1, column - 1, _ERROR if is_error else _NO_VALUE


def _uncomputed_in_ods(xml: bytes, name: str) -> Iterator[tuple[int, int, str]]:
    if not _ODS_TROUBLE.search(xml):
        return
    for table in ElementTree.fromstring(xml).iterfind(".//{*}table"):
        row_number = 0
        for row in (
            table.iterfind(".//{*}table-row") if _attributes(table).get("name") == name else ()
        ):
            column = 0
            for cell in row:
                attributes = _attributes(cell)
                if "error" in (value for key, value in cell.items() if key.endswith("value-type")):
                    yield row_number, column, _ERROR
                elif "formula" in attributes and "value-type" not in attributes and len(cell) == 0:
                    yield row_number, column, _NO_VALUE
                column += int(attributes.get("number-columns-repeated", 1))
            row_number += int(_attributes(row).get("number-rows-repeated", 1))
