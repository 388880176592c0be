"""What python-calamine does not tell of a workbook: its sheets' sizes, merged cells and errors.

It reads a cell with an error as empty, and it builds a whole sheet before giving its size.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from tripot.config.errors import InputError

NO_VALUE = "#UNSAVED!"
"""Stands for a formula that was saved without its value."""
_ERROR = re.compile(r"#[A-ZÉ_/0]{3,}[!?]|#N/A|Err ?:\d{3}")
MAX_CELLS = 5_000_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"

Place = tuple[int, int]
"""A row and a column, counted from 0."""


def is_error(text: str) -> bool:
    """Whether it is a spreadsheet's word for a formula that failed, such as `#REF!`."""
    return bool(_ERROR.fullmatch(text))


@dataclass
class Survey:
    errors: dict[Place, str] = field(default_factory=dict)
    is_ods: bool = False
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    """First and last cells. Only for ods: calamine knows the others."""
    height: int = 0
    width: int = 0

    def reach(self, height: int, width: int) -> None:
        """A sheet is read as one rectangle, however little of it is filled."""
        self.height, self.width = max(self.height, height), max(self.width, width)
        if self.height * self.width > MAX_CELLS:
            raise InputError(
                f"a sheet spans more than the limit of {MAX_CELLS:,} cells; "
                "delete what lies far below the log or far to its right"
            )


def _elements(part: IO[bytes], *names: str) -> Iterator[Element]:
    """Each as it ends. It is then emptied, to save memory."""
    for _, element in iterparse(part):
        if element.tag.rpartition("}")[2] in names:
            yield element
            element.clear()


def _xlsx_error(cell: Element) -> str | None:
    """A formula whose value is empty text has the type `str`."""
    kind = cell.get("t")
    if kind == "e":
        return cell.findtext("{*}v") or NO_VALUE
    if kind in ("s", "inlineStr") or not any(part.tag.endswith("}f") for part in cell):
        return None
    value = cell.findtext("{*}v")
    return None if value or (kind, value) == ("str", "") else NO_VALUE


def _xlsx_column(cell: Element, last: int) -> int:
    """Counted from 1. A cell with no address follows the last one."""
    letters = cell.get("r", "").rstrip("0123456789")[:4].upper().encode()
    return sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters))) or last + 1


def _xlsx_sheet(part: IO[bytes]) -> Survey:
    found, number = Survey(), 0
    for row in _elements(part, "row"):
        number, column = int(row.get("r", number + 1)), 0
        for cell in row:
            column = _xlsx_column(cell, column)
            if len(cell):
                found.reach(number, column)
                if error := _xlsx_error(cell):
                    found.errors[number - 1, column - 1] = error
    return found


def _xlsx_sheets(archive: ZipFile) -> Iterator[tuple[str, Survey]]:
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): re.sub("^(/?xl/)?", "xl/", link.get("Target", "")) for link in links}
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if parts.get(link) in archive.namelist():
            yield sheet.get("name", ""), _xlsx_sheet(archive.open(parts[link]))


def _ods_error(cell: Element) -> str | None:
    """A formula whose value is empty text has an empty paragraph."""
    if _TABLE + "formula" not in cell.attrib:
        return None
    if is_error(text := "".join(cell.itertext()).strip()):
        return text
    return None if len(cell) or _OFFICE + "value-type" in cell.attrib else NO_VALUE


def _ods_count(element: Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))


def _ods_row(found: Survey, row: Element, rows: range) -> None:
    columns = range(0)
    for cell in row:
        columns = range(columns.stop, columns.stop + _ods_count(cell, "columns-repeated"))
        error = _ods_error(cell)
        if error or len(cell) or _OFFICE + "value-type" in cell.attrib:
            found.reach(rows.stop, columns.stop)
        if error:
            found.errors |= {(down, across): error for down in rows for across in columns}
        if below := _ods_count(cell, "rows-spanned") - 1:
            found.merged.append(((rows.start, columns.start), (rows.start + below, columns.start)))


def _ods_sheets(archive: ZipFile) -> Iterator[tuple[str, Survey]]:
    found, rows = Survey(is_ods=True), range(0)
    for element in _elements(archive.open("content.xml"), "table", "table-row"):
        if element.tag == _TABLE + "table":
            yield element.get(_TABLE + "name", ""), found
            found, rows = Survey(is_ods=True), range(0)
        else:
            rows = range(rows.stop, rows.stop + _ods_count(element, "rows-repeated"))
            _ods_row(found, element, rows)


def surveys(archive: ZipFile) -> dict[str, Survey]:
    """By the sheet's name. Only xlsx and ods files have any."""
    if "xl/workbook.xml" in archive.namelist():
        return dict(_xlsx_sheets(archive))
    return dict(_ods_sheets(archive)) if "content.xml" in archive.namelist() else {}
