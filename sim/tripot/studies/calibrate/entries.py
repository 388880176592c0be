"""The games in a log, each as text by column, from a spreadsheet or from game records."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from tripot.config import spreadsheets as sheets
from tripot.config.errors import InputError
from tripot.config.files import decode, located, read_bytes, take, take_header
from tripot.config.spreadsheets import TITLE_ROWS, Sheet
from tripot.config.values import fold
from tripot.config.workbook_survey import is_error
from tripot.game.interface import StudiedGame
from tripot.game.play.records import (
    HUMAN,
    MAX_RECORD_BYTES,
    RECORD_VERSION,
    read_records,
    settings_played,
)
from tripot.studies.calibrate.rows import Entry, check_errors, counts_games
from tripot.studies.calibrate.words import heading, headings_of, plain

MAX_GAMES = 100_000
TOO_MANY_GAMES = f"there are more games than the limit of {MAX_GAMES:,}"
MAX_SHEET_BYTES = 16 << 20
UNFINISHED, WITH_BOTS, WITH_HINTS = "unfinished", "with_bots", "with_hints"
OF_OTHER_GAMES = "of_other_games"
_TOTALS = ("total", "totals", "totaux", "sum", "somme", "average", "moyenne")
_LIST_OF_PLAY = re.compile(r'"(moves|turns|rounds)"\s*:\s*\[', re.IGNORECASE)
"""Every record has one."""


class Entries:
    """`left_out` counts games by the cause. `passed_over` has the headings that were not used."""

    def __init__(self, game: StudiedGame, path: str | Path) -> None:
        self.game, self.headings = game, headings_of(game)
        self.left_out: Counter[str] = Counter()
        self.passed_over: dict[str, None] = {}
        self.sheets: list[str] = []
        self.counted_by: dict[str, None] = {}
        """The headings of columns that say how many games a row stands for."""
        self.unsigned = 0
        """Records that do not say who played."""
        self.needed = ["players"] * (len(game.players) > 1) + ["mode"] * ("mode" in self.headings)
        self.needed.append("score" if game.is_for_score_alone else "result")
        lot = game.wording.lot
        places = [lot.name, *next(iter(game.tables.values())).down] if lot else []
        self._dispensable = {game.wording.length, *places}
        self.entries = self._read(path)

    def _read(self, path: str | Path) -> list[Entry]:
        data = read_bytes(path, MAX_RECORD_BYTES)
        text = "" if sheets.is_workbook(data) else decode(data, path)
        try:
            if text.lstrip("[ \t\n").startswith("{"):
                return list(self._of_records(path))
            with located(path):
                return self._of_spreadsheet(data, text)
        except InputError:
            ends = text.strip()[:1] + text.strip()[-1:]
            if ends in ("{}", "[]") and not _LIST_OF_PLAY.search(text):
                raise InputError(
                    f"{path} is JSON, but no file of Tripot's game records. A log is either the "
                    "records that `tripot play --record` and `tripot serve` write, or a "
                    f"spreadsheet (CSV, xlsx or ods) with the columns {', '.join(self.needed)}"
                ) from None
            raise

    def _of_spreadsheet(self, data: bytes, text: str) -> list[Entry]:
        if len(data) > MAX_SHEET_BYTES:
            raise InputError(f"a spreadsheet may have at most {MAX_SHEET_BYTES >> 20} MB")
        if sheets.is_workbook(data):
            found = sheets.workbook_sheets(data)
        else:
            found = {"": sheets.text_sheet(text, self._likeness)}
        entries = list(islice(self._of_sheets(found), MAX_GAMES + 1))
        if len(entries) > MAX_GAMES:
            raise InputError(TOO_MANY_GAMES)
        self._settle_counts([entry for entry in entries if "games" in entry.cells])
        check_errors(entries)
        return entries

    def _settle_counts(self, entries: list[Entry]) -> None:
        """A column that does not count games is passed over."""
        headings = dict.fromkeys(entry.headings["games"] for entry in entries)
        if counts_games([entry.cells["games"] for entry in entries]):
            self.counted_by |= headings
            return
        self.passed_over |= headings
        for entry in entries:
            del entry.cells["games"]

    def _columns(self, row: list[str]) -> dict[str, list[int]]:
        """If this row is the header: the places of the best heading that each column has."""
        cells, columns = list(map(heading, row[:1000])), {}
        for name, words in self.headings.items():
            if best := next((word for word in words if word in cells), None):
                columns[name] = [place for place, cell in enumerate(cells) if cell == best]
        return columns

    def _likeness(self, row: list[str]) -> int:
        columns = self._columns(row)
        return len(columns) + len(self.headings) * len(columns.keys() & self.needed)

    def _of_sheets(self, found: dict[str, Sheet]) -> Iterator[Entry]:
        headers = {
            name: max(rows[:TITLE_ROWS], key=self._likeness, default=[])
            for name, rows in found.items()
        }
        self.sheets = [
            n for n, row in headers.items() if self._columns(row).keys() >= {*self.needed}
        ]
        if not self.sheets:
            header = max(headers.values(), key=self._likeness, default=[])
            nearest, texts = self._columns(header), [text[:30] for text in header[:12] if text]
            missing = " and ".join(f'"{name}"' for name in self.needed if name not in nearest)
            found_there = f". The nearest has {', '.join(texts)}" if nearest else ""
            raise InputError(
                f"no row has the heading {missing}; a log needs a header with "
                f"{', '.join(self.needed)}{found_there}. For an empty log, use --new FILE.csv"
            )
        for name in self.sheets:
            place = f'sheet "{name}", ' if len(found) > 1 else ""
            yield from self._of_rows(found[name], found[name].index(headers[name]), place)

    def _places(self, header: list[str]) -> tuple[dict[str, int], dict[str, str]]:
        """Each column's place, and its heading."""
        columns = self._columns(header)
        if twice := [places[0] for places in columns.values() if len(places) > 1]:
            raise InputError(f'two columns are headed "{header[twice[0]].strip()}"; rename one')
        used = {name: place for name, (place,) in columns.items()}
        texts = [" ".join(text.strip()[:40].split()) for text in header]
        others = (text for place, text in enumerate(texts) if place not in used.values())
        self.passed_over |= dict.fromkeys(filter(None, others))
        return used, {name: texts[place] for name, place in used.items()}

    def _of_rows(self, rows: Sheet, top: int, sheet: str) -> Iterator[Entry]:
        """Rows that hold no game are skipped: empty ones, remarks, totals and unused formulas."""
        places, headings = self._places(rows[top])
        for number, row in enumerate(rows[top + 1 :], top + 2):
            if not any(row):
                continue
            cells = {name: "".join(row[at : at + 1]).strip() for name, at in places.items()}
            cells |= {name: "" for name in self._dispensable if is_error(cells.get(name, ""))}
            cells |= {"group": ""} if cells.get("group") == "#N/A" else {}
            needed = [cells[name] for name in self.needed]
            is_begun = any(text and not is_error(text) for text in needed)
            if self._is_header(row, cells):
                places, headings = self._places(row)
            elif all(needed) or (is_begun and not _is_remark(row)):
                yield Entry(f"{sheet}row {number}", cells, headings)

    def _is_header(self, row: list[str], cells: dict[str, str]) -> bool:
        """A result such as `won` is a heading too, so it takes another to make a header."""
        others = (heading(text) in self.headings[n] for n, text in cells.items() if n != "result")
        return any(others) and self._columns(row).keys() >= {*self.needed}

    def _of_records(self, path: str | Path) -> Iterator[Entry]:
        """One file may hold several games, as `tripot serve` writes it."""
        book, records = self.game.rulebook, list(islice(read_records(path), MAX_GAMES + 1))
        with located(path):
            holds_ours = any(self._is_ours(record) for _, record in records)
        for number, (line, given) in enumerate(records, 1):
            with located(f"{path}, line {line}"):
                if number > MAX_GAMES:
                    raise InputError(TOO_MANY_GAMES)
                if holds_ours and not self._is_ours(given):
                    self.left_out[OF_OTHER_GAMES] += 1
                    continue
                record = {fold(key).replace("-", "_"): value for key, value in given.items()}
                take_header(record, RECORD_VERSION, book.game, book.game_aliases)
                if cause := self._cause_to_leave_out(record):
                    self.left_out[cause] += 1
                else:
                    yield self._entry(f"line {line}", record)

    def _is_ours(self, record: dict[str, Any]) -> bool:
        book = self.game.rulebook
        return fold(take(dict(record), "game", book.game)) in (fold(book.game), *book.game_aliases)

    def _cause_to_leave_out(self, record: dict[str, Any]) -> str | None:
        if not isinstance(seats := record.get("seats") or [], list):
            raise InputError('"seats" must be a list')
        if any(fold(seat) != HUMAN for seat in seats):
            return WITH_BOTS
        if record.get("hints"):
            return WITH_HINTS
        self.unsigned += not seats
        return None

    def _entry(self, place: str, record: dict[str, Any]) -> Entry:
        try:
            cells = {key: record.get(key) for key in ("mode", "edition")} | self.game.logged(record)
            rules, changes = (dict(take(record, key) or {}) for key in ("rules", "settings"))
        except KeyError as error:
            raise InputError(f'"{error.args[0]}" is missing') from None
        except (TypeError, ValueError):
            raise InputError("this is no game record; `tripot replay` says why") from None
        texts = {name: "" if value is None else str(value) for name, value in cells.items()}
        return Entry(place, texts, {}, settings_played(self.game.rulebook, rules, changes))


def _is_remark(row: list[str]) -> bool:
    first = next(filter(None, map(str.strip, row)))
    return first.startswith("# ") or plain(first).partition("-")[0] in _TOTALS
