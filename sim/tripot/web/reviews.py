"""Finished games, opened from their records to be stepped through and judged."""

import hashlib
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import decode
from tripot.config.values import Row, fold
from tripot.game.play.match import ALL_SHOWN, Match
from tripot.game.play.records import HUMAN, Mismatch, format_record, records_in, records_kept
from tripot.game.play.review import Choice, Review
from tripot.web import requests
from tripot.web.catalogue import Catalogue
from tripot.web.sittings import LONGEST_GAME

OWN_FILE = "file"
MAX_LISTED = 200
_KEPT = 8
_WORK_SECONDS = 0.4


def _key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _remember(kept: dict[str, Any], key: str, value: Any) -> None:
    kept[key] = value
    if len(kept) > _KEPT:
        del kept[next(iter(kept))]


def _folded(record: Row) -> Row:
    return {fold(key): value for key, value in record.items()}


def _summary(number: int, record: Row) -> Row:
    """It is not checked until it is opened, so its values are cut down to short text."""
    fields = _folded(record)
    told = [name for name in ("mode", "seats", "result", "loser", "winners") if name in fields]
    texts = {
        name: ", ".join(map(str, value)) if isinstance(value := fields[name], list) else str(value)
        for name in told
    }
    flags = {"hints": fields.get("hints") is True, "changed": bool(fields.get("settings"))}
    texts |= {"result": "draw"} if fields.get("draw") is True else {}
    return {"number": number, **flags, **{name: text[:200] for name, text in texts.items()}}


class Opened:
    """A record, played through once with every card shown."""

    def __init__(self, name: str, record: Row, catalogue: Catalogue) -> None:
        game, self.lock = catalogue.game(name), threading.Lock()
        try:
            match, moves = game.reopen(record)
        except Mismatch as mismatch:
            raise InputError(f"this record does not replay: {mismatch}") from None
        if len(moves) > LONGEST_GAME:
            raise InputError(f"the page opens no game of more than {LONGEST_GAME:,} moves")
        self._frames, self._choices = list[Row](), list[Choice]()
        for move in moves:
            self._frames.append(self._frame(match))
            if len(match.legal()) > 1:
                self._choices.append(Choice.of(match, move))
            match.make(move)
        self._frames.append(self._frame(match))
        self._match, self._game = match, name
        self._record = _folded(record)
        self._seats = self._record.get("seats") or [""] * len(match.seats)
        self._together = game.wins_together
        self._reviews: dict[int, tuple[Review, Iterator[float]]] = {}

    @staticmethod
    def _frame(match: Match) -> Row:
        return {
            "seat": match.mover,
            "scene": match.scene(ALL_SHOWN),
            "latest": match.log(ALL_SHOWN, slice(-1, None)),
        }

    def shown(self) -> Row:
        match = self._match
        told: Row = {"ending": match.ending, "goal": match.goal, "guide": match.guide}
        told |= {"mode": self._record.get("mode"), "changes": self._record.get("settings") or {}}
        return {"game": self._game, "seats": self._seats, "frames": self._frames, **told}

    def _judged(self, seat: int) -> list[int]:
        """Of a table that wins together: its people, or with none, everyone."""
        if not self._together:
            return [seat]
        people = [place for place, label in enumerate(self._seats) if label == HUMAN]
        return people or list(range(len(self._seats)))

    def analyse(self, seat: int) -> Row:
        """Work on for a moment. The page asks until it is done, so nothing runs unwatched."""
        if seat >= len(self._seats):
            raise InputError(f"this game has no seat {seat + 1}")
        if seat not in self._reviews:
            review = Review(self._choices, self._match.odds(), seat, self._judged(seat))
            self._reviews[seat] = review, review.work()
        review, work = self._reviews.pop(seat)
        deadline = time.monotonic() + _WORK_SECONDS
        done = next((share for share in work if time.monotonic() > deadline), 1)
        self._reviews[seat] = review, work  # Only now, so that work that failed starts again.
        counts = {"choices": len(review.choices), "screened": len(review.choices)}
        return {"done": done, "chart": review.chart, "costliest": review.costliest, **counts}


class Reviews:
    def __init__(self, catalogue: Catalogue, records: Path) -> None:
        self._catalogue, self._records = catalogue, records
        self._uploads: dict[str, list[Row]] = {}
        self._opened: dict[str, Opened] = {}
        self._lock = threading.Lock()

    def _source(self, source: str) -> list[Row]:
        if source == OWN_FILE:
            return records_kept(self._records).records
        if source not in self._uploads:
            raise InputError("that file is no longer open; choose it again")
        return self._uploads[source]

    def listing(self, name: str, source: str = OWN_FILE) -> Row:
        """The latest records of one game, newest first."""
        game = self._catalogue.game(name)
        names = {fold(game.name), *game.rulebook.game_aliases}
        records = list(enumerate(self._source(source), 1))
        own = [pair for pair in records if fold(str(_folded(pair[1]).get("game"))[:99]) in names]
        rows = [_summary(*pair) for pair in reversed(own[-MAX_LISTED:])]
        if game.is_for_score_alone:  # It has no winners, and yet was not lost.
            rows = [row | {"result": "finished"} for row in rows]
        return {
            "source": source,
            "rows": rows,
            "total": len(own),
            "others": len(records) - len(own),
        }

    def lobby(self, asked: requests.Lobby) -> Row:
        """No fault in the file of records keeps a game from starting."""
        try:
            damage = records_kept(self._records).damage
            source = asked.source if asked.source in self._uploads else OWN_FILE
            listing = self.listing(asked.game, str(source))
        except InputError as error:
            damage = [str(error)]
            listing = {"source": OWN_FILE, "rows": [], "total": 0, "others": 0}
        return {"finished": listing, "file": self._records.name, "damage": damage[:_KEPT]}

    def upload(self, upload: requests.Upload) -> Row:
        text = decode(upload.content, upload.name)
        records = [record for _, record in records_in(text, upload.name)]
        with self._lock:
            _remember(self._uploads, _key(text), records)
        return self.listing(upload.game, _key(text))

    def open(self, game: str, record: Row) -> Row:
        key = _key(f"{game} {self._catalogue.game(game).version} {format_record(record)}")
        opened = self._opened.get(key) or Opened(game, record, self._catalogue)
        with self._lock:
            _remember(self._opened, key, opened)
        return {"id": key} | opened.shown()

    def open_listed(self, asked: requests.OfRecord) -> Row:
        if not 0 < asked.number <= len(records := self._source(asked.source)):
            raise InputError(f"there is no record {asked.number}")
        return self.open(asked.game, records[asked.number - 1])

    def number_of(self, record: Row) -> int | None:
        """Its place in the file of records."""
        records = self._source(OWN_FILE)
        return records.index(record) + 1 if record in records else None

    def analyse(self, asked: requests.Analysis) -> Row:
        if (opened := self._opened.get(asked.id)) is None:
            raise InputError("this game is no longer open; reload the page")
        with opened.lock:
            return opened.analyse(asked.seat)
