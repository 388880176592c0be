"""A spreadsheet of cards: a card a row, with a name, its copies, and any other columns."""

import keyword
import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from tripot.config import values
from tripot.config.errors import InputError
from tripot.config.files import decode, located
from tripot.config.spreadsheets import TITLE_ROWS, Sheet, is_workbook, text_sheet, workbook_sheets
from tripot.config.workbook_survey import is_error

NAME, COPIES = "name", "copies"
MAX_KINDS, MAX_COLUMNS, MAX_COPIES = 2000, 64, 3000
MAX_LINES = 100_000
LARGEST = 10**9
_WIDEST = 1000
"""A header is looked for among so many cells of a row."""
_NAMES = (NAME, "card_name", "card", "title", "nom")
COPIES_HEADINGS = (COPIES, "qty", "quantity", "count")
_TOTALS = ("", "total", "totals", "sum")
_DASHES = ("-", "–", "—")
_DIGITS = re.compile(r"[-+−–]?\d[\d.,' ]*%?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
"""With no other fraction in its column, `1.200` may be 1200, and is refused."""

Cells = dict[str, Any]
"""By the key of their column."""


class Column(NamedTuple):
    holds: type
    """`int`, `float`, `bool` or `str`."""
    limits: tuple[Any, ...] = ()

    def read(self, value: Any) -> Any:
        if self.holds is str:
            return " ".join(values.tidy(value).split())
        if self.holds is bool:
            return values.switch(value)
        number = (values.whole if self.holds is int else values.number)(value)
        low, high = self.limits or (-LARGEST, LARGEST)
        if not low <= number <= high:
            raise InputError(f"it must be from {low:,} to {high:,}, not {number}")
        return number

    def advice(self, key: str, value: Any) -> str:
        """How the game's file could allow a value that `read` refuses."""
        if key == COPIES or self.holds not in (int, float) or _reads(values.whole, str(value)):
            return ""
        if _reads(values.number, str(value)):
            return f"; for fractions, give sheet() a range such as {key}=(0.0, 9.0)" * (
                self.holds is int
            )
        return f"; for a column of text, give sheet() {key}=str" * (not _DIGITS.match(str(value)))


class CardSheet(NamedTuple):
    columns: dict[str, Column]
    cards: dict[str, Cells]
    """By their keys, in the order of their rows."""
    rows: Sheet
    """As they were read."""
    places: tuple[dict[str, int], dict[str, int]]
    """Among those: the row of each card, and the place of each column."""

    def with_cells(self, entries: Mapping[str, Any]) -> Sheet:
        """The rows, with new values by `CARD.COLUMN`."""
        rows, (downs, acrosses) = [list(row) for row in self.rows], self.places
        for (card, _, key), value in ((n.partition("."), v) for n, v in entries.items()):
            if card not in downs or key not in acrosses:
                raise InputError(
                    f"the sheet has no cell for {card}.{key}; save a rules file instead"
                )
            row = rows[downs[card]]
            row += [""] * (acrosses[key] + 1 - len(row))
            row[acrosses[key]] = values.shown(value)
        return rows


def key_of(text: str) -> str:
    """As a designer's code names a column: `per_colour`."""
    key = "_".join(re.findall(r"[^\W_]+", re.sub("['’]", "", values.fold(text))))
    return key + "_" * keyword.iskeyword(key)


def _spelt(sign: str) -> str:
    kind = unicodedata.category(sign)
    if kind[0] in "LNM":
        return sign * (sign != "\ufe0f")
    return f" {unicodedata.name(sign, '')} " if kind == "So" else " plus " if sign == "+" else " "


@lru_cache(maxsize=2 * MAX_KINDS)
def card_key(name: str) -> str:
    """As a setting names a card: `dragon_hoard`. Signs tell `+2`, `-2` and `2♥` from `2`."""
    text = re.sub(r"(?<!\S)[-−–](?=\d)", "minus ", re.sub("['’]", "", values.tidy(name)))
    return "_".join("".join(map(_spelt, text)).replace("-", " ").casefold().split())


def _likeness(row: list[str]) -> int:
    """To a header. One with both names and copies is likeliest, and then the fullest."""
    keys = [key_of(cell[:100]) for cell in row[:_WIDEST] if cell]
    has_name, has_copies = (not set(keys).isdisjoint(usual) for usual in (_NAMES, COPIES_HEADINGS))
    return has_name * (has_copies * _WIDEST + len(keys))


def _sheets_in(data: bytes, path: str) -> Collection[Sheet]:
    text = None if is_workbook(data) else decode(data, path)
    with located(path):
        if text is None:
            return workbook_sheets(data).values()
        if text.count("\n") > MAX_LINES:
            raise InputError(f"there are more lines than the limit of {MAX_LINES:,}")
        return [text_sheet(text, _likeness)]


def _rows_of(data: bytes, path: str) -> tuple[Sheet, int]:
    """Those of the first sheet with a column of names, and the place of its header."""
    for rows in _sheets_in(data, path):
        if any(scores := list(map(_likeness, rows[:TITLE_ROWS]))):
            return rows, scores.index(max(scores))
    raise InputError(f"{path}: no column is headed Name; a sheet has a card a row, with its name")


def _places(header: list[str]) -> dict[str, int]:
    """Of each column that has a heading. The name and the copies get their usual keys."""
    places: dict[str, int] = {}
    for place, key in ((place, key_of(cell)) for place, cell in enumerate(header) if cell):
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


def _filled_lines(rows: Sheet, first: int, places: dict[str, int]) -> Iterator[tuple[int, Cells]]:
    """Each with the number of its row. A header that comes again is passed over."""
    header = rows[first]
    for number, row in enumerate(rows[first + 1 :], first + 2):
        if any(map(str.strip, row[len(header) :])):
            raise InputError(
                f"row {number} has more cells than the header; put a cell with a comma in quotes"
            )
        if any(row) and row != header:
            line = {key: "".join(row[at : at + 1]).strip() for key, at in places.items()}
            yield from [(number, line)] * any(line.values())


def _is_total(last: Cells, others: list[Cells]) -> bool:
    """Whether a last row only adds up some column."""

    def total(key: str, lines: list[Cells]) -> float:
        cells = (line[key] for line in lines if _reads(values.number, line[key]))
        return sum(values.number(_as_number(cell)) for cell in cells)

    sums = ((total(key, [last]), total(key, others)) for key in last)
    return key_of(last[NAME][:100]) in _TOTALS and any(a and math.isclose(a, b) for a, b in sums)


def _lines(rows: Sheet, first: int, places: dict[str, int]) -> dict[int, Cells]:
    lines = dict(islice(_filled_lines(rows, first, places), MAX_KINDS + 2))
    if lines and _is_total(lines[max(lines)], list(lines.values())[:-1]):
        lines.popitem()
    if not 0 < len(lines) <= MAX_KINDS:
        raise InputError(f"a sheet has from 1 to {MAX_KINDS:,} kinds of card")
    return lines


def _column_like(cells: list[str], is_read: bool) -> Column:
    """Where the rules read a column of mostly numbers, any other cell in it is a slip."""
    filled = [cell for cell in cells if cell and cell not in _DASHES]
    texts = set(filled)
    if texts and {text.casefold() for text in texts} <= {"true", "false", "yes", "no"}:
        return Column(bool)
    numbers = {text for text in texts if _reads(values.number, text)}
    meant = sum(cell in numbers or bool(is_read and _DIGITS.fullmatch(cell)) for cell in filled)
    if meant < len(filled) / (2 if is_read else 1):
        return Column(str)
    fractions = (text for text in numbers if not _reads(values.whole, text))
    return Column(int if all(is_read and _THOUSANDS.fullmatch(t) for t in fractions) else float)


@lru_cache(maxsize=4096)
def _cell(column: Column, key: str, text: str) -> Any:
    if is_error(text):
        raise InputError(f"the cell holds the error {text}")
    if column.holds is str:
        return column.read(text)
    is_empty = not text or (text in _DASHES and key != COPIES)
    try:
        return column.read(int(key == COPIES) if is_empty else _as_number(text))
    except InputError as error:
        raise InputError(f"{error}{column.advice(key, text)}") from None


def _columns(
    lines: list[Cells], declared: Mapping[str, Column], read: Collection[str]
) -> dict[str, Column]:
    columns = {NAME: Column(str), COPIES: Column(int, (0, MAX_COPIES))}
    for key, column in declared.items():
        key = COPIES if key in COPIES_HEADINGS and key not in lines[0] else key
        if key not in (*lines[0], COPIES):
            raise InputError(f'there is no column "{key}"; there are {", ".join(lines[0])}')
        columns[key] = column
    for key in (key for key in lines[0] if key not in columns):
        columns[key] = _column_like([line[key] for line in lines], key in read)
    return columns


def _check_name(name: str, rows: dict[str, int], row: int) -> None:
    """`rows` has that of each card so far."""
    if not card_key(name):
        raise InputError("a card needs a name, with a letter or a digit")
    if (first := rows.setdefault(card_key(name), row)) != row:
        raise InputError(
            f'"{name[:60]}" is the name in row {first} too; give each kind of card a name of its '
            "own, and put its copies under Qty"
        )


def read_sheet(
    data: bytes, path: str, declared: Mapping[str, Column], read: Collection[str]
) -> CardSheet:
    """`read` has the names that the rules use."""
    rows, first = _rows_of(data, path)
    with located(path):
        places = _places(rows[first])
        lines = _lines(rows, first, places)
        columns = _columns(list(lines.values()), declared, read)
    cards: dict[str, Cells] = {}
    named: dict[str, int] = {}
    for number, line in lines.items():
        cells = {}
        for key, column in columns.items():
            try:
                cells[key] = _cell(column, key, line.get(key, ""))
                if key == NAME:
                    _check_name(cells[key], named, number)
            except InputError as error:
                heading = rows[first][places[key]].strip() if key in places else key
                raise InputError(f'{path}, row {number}, column "{heading}": {error}') from None
        cards[card_key(cells[NAME])] = cells
    return CardSheet(columns, cards, rows, ({key: n - 1 for key, n in named.items()}, places))
