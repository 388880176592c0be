"""A spreadsheet of cards: a card a row, with a name, its copies, and any other columns."""

import keyword
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from tripot.config import values
from tripot.config.errors import InputError
from tripot.config.files import decode, located
from tripot.config.spreadsheets import TITLE_ROWS, Sheet, is_workbook, text_sheet, workbook_sheets
from tripot.config.workbook_survey import is_error

NAME, COPIES = "name", "copies"
MAX_KINDS, MAX_COLUMNS, MAX_COPIES = 2000, 64, 3000
LARGEST = 10**9
_NAMES = (NAME, "card", "card_name", "title", "nom")
COPIES_HEADINGS = (COPIES, "qty", "quantity", "count")


class Column(NamedTuple):
    holds: type
    """`int`, `float` or `str`."""
    limits: tuple[Any, ...] = ()

    def read(self, value: Any) -> Any:
        if self.holds is str:
            return " ".join(values.tidy(value).split())
        number = (values.whole if self.holds is int else values.number)(value)
        low, high = self.limits or (-LARGEST, LARGEST)
        if not low <= number <= high:
            raise InputError(f"it must be from {low:,} to {high:,}, not {number}")
        return number


class CardSheet(NamedTuple):
    columns: dict[str, Column]
    cards: dict[str, dict[str, Any]]
    """By each card's key, its cells."""


def key_of(text: str) -> str:
    """As a setting or a designer's code names a card or a column: `dragon_hoard`."""
    key = "_".join(re.findall(r"[^\W_]+", re.sub("['’]", "", values.fold(text))))
    return key + "_" * keyword.iskeyword(key)


def _likeness(row: list[str]) -> int:
    return sum(key_of(cell[:100]) in (*_NAMES, *COPIES_HEADINGS) for cell in row) + (len(row) > 1)


def _header_in(rows: Sheet) -> int | None:
    headers = (n for n, row in enumerate(rows[:TITLE_ROWS]) if set(_NAMES) & set(map(key_of, row)))
    return next(headers, None)


def _rows_of(data: bytes, path: str) -> tuple[Sheet, int]:
    """Those of the first sheet with a column of names, and the place of its header."""
    text = None if is_workbook(data) else decode(data, path)
    with located(path):
        for rows in (
            workbook_sheets(data).values() if text is None else [text_sheet(text, _likeness)]
        ):
            if (header := _header_in(rows)) is not None:
                return rows, header
        raise InputError("no column is headed Name; a sheet has a card a row, with its name")


def _places(header: list[str]) -> dict[str, int]:
    """Of each column that has a heading. The name and the copies get their usual keys."""
    places: dict[str, int] = {}
    for place, key in enumerate(map(key_of, header)):
        if key and places.setdefault(key, place) != place:
            raise InputError(f'two columns are headed "{header[place].strip()}"')
    if len(places) > MAX_COLUMNS:
        raise InputError(f"there are more columns than the limit of {MAX_COLUMNS}")
    usual = {
        next((key for key in keys if key in places), ""): keys[0]
        for keys in (_NAMES, COPIES_HEADINGS)
    }
    return {usual.get(key, key): place for key, place in places.items()}


def _as_number(cell: str) -> str:
    """With the decimal comma and the minus sign of any language. 1,000 stays in doubt."""
    return re.sub(r"^([+-]?\d+),(\d\d?|\d{4,})$", r"\1.\2", re.sub("^[−–]", "-", cell))


def _reads(read: Callable[[str], Any], cell: str) -> bool:
    try:
        read(_as_number(cell))
    except InputError:
        return False
    return True


def _column_like(cells: list[str], is_read: bool) -> Column:
    """Where the rules read a column of mostly numbers, any other cell in it is a slip."""
    filled = [cell for cell in cells if cell]
    numbers = [cell for cell in filled if _reads(values.number, cell)]
    if len(numbers) < len(filled) / (2 if is_read else 1):
        return Column(str)
    return Column(int if all(_reads(values.whole, cell) for cell in numbers) else float)


def _cell(column: Column, key: str, text: str) -> Any:
    if is_error(text):
        raise InputError(f"the cell holds the error {text}")
    if column.holds is str:
        return column.read(text)
    try:
        return column.read(_as_number(text) or int(key == COPIES))
    except InputError as error:
        is_word = key != COPIES and not _reads(values.number, text)
        advice = f"; for a column of text, give sheet() {key}=str" * is_word
        raise InputError(f"{error}{advice}") from None


def read_sheet(
    data: bytes, path: str, declared: Mapping[str, Column], read: Collection[str]
) -> CardSheet:
    """`read` has the names that the rules use."""
    rows, first = _rows_of(data, path)
    with located(path):
        header, places = rows[first], _places(rows[first])
        if missing := [key for key in declared if key not in (*places, COPIES)]:
            raise InputError(f'there is no column "{missing[0]}"; there are {", ".join(places)}')
        lines = {
            number: {key: "".join(row[place : place + 1]).strip() for key, place in places.items()}
            for number, row in enumerate(rows[first + 1 :], first + 2)
        }
        lines = {number: line for number, line in lines.items() if any(line.values())}
        if not 0 < len(lines) <= MAX_KINDS:
            raise InputError(f"a sheet has from 1 to {MAX_KINDS:,} kinds of card")
        columns = {NAME: Column(str), COPIES: Column(int, (0, MAX_COPIES)), **declared}
        for key in (key for key in places if key not in columns):
            columns[key] = _column_like([line[key] for line in lines.values()], key in read)
    cards: dict[str, dict[str, Any]] = {}
    for number, line in lines.items():
        cells = {}
        for key, column in columns.items():
            heading = header[places[key]].strip() if key in places else key
            with located(f'{path}, row {number}, column "{heading}"'):
                cells[key] = _cell(column, key, line.get(key, ""))
                if key == NAME and (not key_of(cells[key]) or key_of(cells[key]) in cards):
                    raise InputError("each card needs a name of its own, with a letter or a digit")
        cards[key_of(cells[NAME])] = cells
    return CardSheet(columns, cards)
