"""Spreadsheets as rows of text: CSV with any usual separator, xlsx and ods."""

import csv
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree.ElementTree import ParseError

from tripot.config.errors import InputError
from tripot.config.files import for_excel
from tripot.config.workbook_survey import Survey, surveys

MAX_UNPACKED = 64 << 20
TITLE_ROWS = 100
"""The header is looked for among so many."""
_SEPARATORS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGE = (zipfile.BadZipFile, zlib.error, ParseError, RuntimeError, LookupError, ValueError)

Sheet = list[list[str]]


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOKS)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    number, lines = 0, io.StringIO(text)
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield row
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "a cell's quotes do not match"
        raise InputError(f"row {number + 1}: {cause}") from None


def text_sheet(text: str, likeness: Callable[[list[str]], int]) -> Sheet:
    """With the separator under which some first line is most like a header."""
    lines = [line.replace('"', "") for line in text.split("\n", TITLE_ROWS)[:TITLE_ROWS]]
    separator = max(_SEPARATORS, key=lambda s: max(likeness(line.split(s)) for line in lines))
    return list(_rows(text, separator))


def sheet_text(rows: Sheet) -> str:
    """As CSV."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return for_excel(text.getvalue())


def _surveys(data: bytes) -> dict[str, Survey]:
    if not data.startswith(_WORKBOOKS[0]):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED >> 20} MB")
        return surveys(archive)


def _text(cell: Any) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _cells(book: Any, name: str, survey: Survey) -> Sheet:
    """A cell that is merged down a column counts in each of its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=not survey.is_ods)
    if sheet.start is None:
        return []
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    width = max(len(rows[0]), survey.width)
    rows += [[] for _ in range(len(rows), survey.height)]
    for row in rows:
        row += [""] * (width - len(row))
    for (down, across), error in survey.errors.items():
        rows[down][across] = error
    merged = survey.merged if survey.is_ods else sheet.merged_cell_ranges
    for (top, left), (bottom, _) in merged or ():
        for row in rows[top + 1 : bottom + 1] if left < width else ():
            row[left] = rows[top][left]
    return rows


def workbook_sheets(data: bytes) -> dict[str, Sheet]:
    """Those that are not hidden, by name."""
    import python_calamine as calamine

    try:
        found = _surveys(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: _cells(book, sheet.name, found.get(sheet.name, Survey()))
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
            and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        }
    except InputError:
        raise
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise InputError(
            f"it cannot be read as a spreadsheet ({error}); save it as xlsx, ods or CSV"
        ) from None
