"""Files of game records: one JSON object a line."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from tripot.config.errors import InputError
from tripot.config.files import (
    FENCE,
    FENCE_HINT,
    check_nesting,
    located,
    locked,
    read_text,
    take,
    take_header,
    write_file,
)
from tripot.config.rulebook import EVERY_MODE, Rulebook
from tripot.config.settings import Settings, Switch
from tripot.config.values import Row, flatten, fold, unaccented
from tripot.game.cases.case import Case

RECORD_VERSION = 3
HUMAN = "human"
"""In place of a strategy, for a seat that a person takes."""
USUAL_FILE = "tripot-games.jsonl"
"""Where the games that people play are kept, unless another file is named."""
MAX_RECORD_BYTES = 64 << 20


def _object(pairs: list[tuple[str, object]]) -> Row:
    row = dict(pairs)
    if len(row) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f'"{repeated[:60]}" is given twice')
    return row


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def read_records(path: str | Path) -> Iterator[tuple[int, Row]]:
    """Each record with its line. Those spread over lines, or put in a list, are read too."""
    yield from records_in(read_text(path, MAX_RECORD_BYTES), path)


def _records_at(text: str, place: int) -> tuple[list[Row], int]:
    """One record or a list of them, and where it ends."""
    try:
        found, end = _DECODER.raw_decode(text, place)
    except ValueError as error:
        cause = re.sub(r"( starting)? at$", "", getattr(error, "msg", str(error)))
        hint = FENCE_HINT if text.startswith(FENCE, place) else cause
        raise InputError(f"not valid JSON: {hint}") from None
    records = found if isinstance(found, list) else [found]
    if not (records and all(isinstance(each, dict) for each in records)):
        raise InputError("a record is a JSON object, one a line")
    return records, end


def records_in(
    text: str, path: str | Path, damage: list[str] | None = None
) -> Iterator[tuple[int, Row]]:
    """With a list for the `damage`, a line that cannot be read is noted there and passed over."""
    if not text.strip():
        raise InputError(f"{path} holds no record")
    with located(path):
        check_nesting(text)
    line, counted, place = 1, 0, 0
    while True:
        while place < len(text) and text[place].isspace():
            place += 1
        if place == len(text):
            return
        line, counted = line + text.count("\n", counted, place), place
        try:
            with located(f"{path}, line {line}"):
                records, place = _records_at(text, place)
        except InputError as error:
            if damage is None:
                raise
            damage.append(str(error))
            records, place = [], text.find("\n", place) + 1 or len(text)
        yield from ((line, each) for each in records)


def game_of(record: Row) -> str:
    if (game := take(dict(record), "game")) is None:
        raise InputError('"game" is missing')
    return str(game)


def format_record(record: Row) -> str:
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False) + "\n"


class Kept(NamedTuple):
    text: str
    records: list[Row]
    damage: list[str]


def records_kept(path: Path) -> Kept:
    """A file that games are added to. It may not be there yet, or have some damaged lines.

    One with no game at all is refused, since it is probably some other file.
    """
    if not (path.is_file() and path.stat().st_size):
        return Kept("", [], [])
    text, damage = read_text(path, MAX_RECORD_BYTES), list[str]()
    records = [record for _, record in records_in(text, path, damage)]
    has_games = text.lstrip().startswith('{"version"') or any("game" in each for each in records)
    if damage and not has_games:
        raise InputError(damage[0])
    return Kept(text, records, damage)


def add_record(path: Path, record: Row) -> None:
    """The same game is never there twice."""
    with locked(path):
        text, earlier, damage = records_kept(path)
        text = f"{text.rstrip()}\n" if damage else "".join(map(format_record, earlier))
        write_file(path, text + format_record(record) * (record not in earlier))


def check_outcome(recorded: Sequence[Row], index: int, played: Row) -> str | None:
    """How a recorded round differs from the one that was played, if it does."""
    if index >= len(recorded):
        return f"round {index + 1} is missing from the record"
    claimed = {fold(key): value for key, value in recorded[index].items()}
    if len(claimed) < len(recorded[index]):
        raise InputError(f"round {index + 1} has a key twice, in two spellings")
    for key, value in played.items():
        claim = claimed.pop(fold(key), "missing")
        if claim != value and unaccented(claim) != unaccented(value):
            return f"round {index + 1} ends with {key} {value}, but the record has {claim}"
    return f'round {index + 1} has an unknown key "{next(iter(claimed))}"' if claimed else None


class Mismatch(Exception):
    """A record breaks the rules or disagrees with the engine. The message names the turn."""


def heading_of(case: Case, *, hints: bool = False) -> Row:
    """How every record starts: its version, its game, its rules and who played."""
    mode, changes = case.departures()
    heading = {"version": RECORD_VERSION, "game": case.game.name, "edition": case.edition}
    heading |= ({"mode": mode} if mode else {}) | ({"settings": changes} if changes else {})
    return heading | {"seats": [bot.label for bot in case.bots], "hints": hints}


def settings_played(book: Rulebook, rules: Row | None, changes: Row | None = None) -> Row:
    """A stored game's `rules` and its changes, without the settings that its file has lost."""
    lost = {name for name in rules or {} if not book.has(name)}
    return {k: v for k, v in ((rules or {}) | flatten(changes or {})).items() if k not in lost}


class Record(Settings):
    """What every record holds. Each game adds its own keys."""

    edition: str | None = None
    settings: dict[str, Any] | None = None
    seats: list[str] | None = None
    """HUMAN or a bot's label for each. A record of version 1 does not say."""
    hints: Switch = False

    def check_seats(self, players: int) -> None:
        if self.seats is not None and len(self.seats) != players:
            raise InputError(f'"seats" names {len(self.seats)}, but the game has {players} players')

    def played_under(self, book: Rulebook) -> tuple[str | None, Row]:
        """A mode, and the changes to it."""
        return getattr(self, "mode", None), flatten(self.settings or {})

    @classmethod
    def open(cls, fields: Row, book: Rulebook) -> tuple[Self, Any]:
        """The record, and the rules that it was played under."""
        fields = dict(fields)
        take_header(fields, RECORD_VERSION, book.game, book.game_aliases)
        record = cls.read(fields, "key")
        mode, changes = record.played_under(book)
        return record, _rules_for(book, record.edition, mode, json.dumps(changes))


@lru_cache(maxsize=64)
def _rules_for(book: Rulebook, edition: str | None, mode: str | None, changes: str) -> Any:
    """Most records of a file share their rules."""
    variant = book.open(edition).changed(json.loads(changes))
    return variant.rules(EVERY_MODE if mode is None else variant.mode_named(mode))
