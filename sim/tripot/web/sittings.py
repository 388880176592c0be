"""Games in progress. Each is saved after every move, as how it was dealt and the moves so far."""

import json
import re
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tripot.api.playing import PlayOptions, deal
from tripot.api.terminal import starts_a_round
from tripot.config.errors import InputError, RunError
from tripot.config.files import located, locked, read_text, take_header, write_file
from tripot.config.settings import Settings
from tripot.config.values import Row
from tripot.game.interface import ShownGame
from tripot.game.play.match import ALL_SHOWN, ONLOOKER, Match
from tripot.game.play.records import HUMAN, add_record, settings_played
from tripot.game.play.review import Choice, hint
from tripot.web import requests
from tripot.web.catalogue import Catalogue

SAVED_VERSION = 2
MAX_SITTINGS = 100
LONGEST_GAME = 5000
LOG_STEPS = 80
_BOTS_SECONDS = 0.5
_ID = re.compile(r"[0-9a-f]{12}")


class Saved(Settings):
    deal: requests.Deal
    seed: int
    started: str
    moves: tuple[str, ...] = ()
    rules: dict[str, Any] | None = None
    code: str | None = None
    """Both as in a record of a designer's game."""


def _rules_of(saved: Saved, game: ShownGame) -> Row:
    """As options of `play`."""
    asked, book = saved.deal, game.rulebook
    if saved.rules is None:
        asked.variant(book)  # It refuses a change that names a file.
        return {"edition": asked.edition, "set": asked.changes, "mode": asked.mode}
    mode = asked.mode if asked.mode in book.modes else None
    return {"set": settings_played(book, saved.rules), "mode": mode}


class Sitting:
    """One person is always shown their own cards. Of several, only the one who has the screen."""

    def __init__(self, name: str, saved: Saved, catalogue: Catalogue) -> None:
        self.name, self.saved = name, saved
        self.lock, self.holder = threading.Lock(), ONLOOKER
        asked, game = saved.deal, catalogue.game(saved.deal.game)
        seats = [
            s if s == HUMAN else catalogue.bot(asked.game, s, asked.skill) for s in asked.seats
        ]
        options = _rules_of(saved, game)
        if asked.opening and (lot := game.wording.lot):
            options[lot.name] = asked.opening
        options |= {"roles": asked.roles} if asked.roles else {}
        given = options | {"seats": seats, "seed": saved.seed, "hints": asked.hints}
        self.match: Match = deal(catalogue.argument(asked.game), PlayOptions.of(given))[0]
        self.record: Row | None = None
        for move in saved.moves:
            self._repeat(move)
        self.saved = saved.model_copy(update=self.match.made_of)

    def _repeat(self, move: str) -> None:
        """A bot is asked again, so that it remembers what it did."""
        if self.match.is_over:
            raise InputError("it ends too early")
        if not self.waits_for_person:
            self.match.bots_move()
        self.match.make(self.match.read_move(move))

    @property
    def waits_for_person(self) -> bool:
        return self.match.mover in self.match.humans

    def _viewer(self, holder: int) -> int:
        match = self.match
        if match.is_over or not match.humans:
            return ALL_SHOWN
        if len(match.humans) == 1:
            return match.humans[0]
        if not match.has_secrets and self.waits_for_person:
            return match.seat
        return holder

    def _may_move(self, viewer: int) -> bool:
        return self.waits_for_person and viewer == self.match.seat

    def _check_turn(self) -> None:
        if not self._may_move(self._viewer(self.holder)):
            raise InputError("it is not your move")

    def _make(self, move: int) -> None:
        if len(self.match.made) >= LONGEST_GAME:
            raise InputError(f"the page plays no game beyond {LONGEST_GAME:,} moves")
        self.match.make(move)
        if self.match.seat != self.holder or starts_a_round(self.match):
            self.holder = ONLOOKER

    def hand_over(self) -> None:
        if self.waits_for_person:
            self.holder = self.match.seat

    def move(self, text: str) -> None:
        self._check_turn()
        self._make(self.match.read_move(text))

    def advance(self) -> None:
        """One move of a bot, or with nobody watching, as many as fit in a moment."""
        deadline = time.monotonic() + (0 if self.match.humans else _BOTS_SECONDS)
        while not (self.match.is_over or self.waits_for_person):
            self._make(self.match.bots_move())
            if time.monotonic() >= deadline:
                return

    def hint(self) -> Row:
        """It is worked out on a copy of the view, so that the player need not wait to move."""
        with self.lock:
            if not self.match.hints:
                raise InputError("there is no hint: hints are switched on before the deal")
            self._check_turn()
            choice = Choice.of(self.match)
        moves = hint(choice, self.match.odds())
        return {"step": choice.step, "guide": self.match.guide, "moves": moves}

    def shown(self, *, has_acted: bool) -> Row:
        """All that the page is told. The seed would give away every card.

        Anyone may be at a page that was just opened or has fallen behind, so it must ask anew.
        """
        match, viewer = self.match, self._viewer(self.holder if has_acted else ONLOOKER)
        return {
            **{"id": self.name, "game": self.saved.deal.game, "mode": self.saved.deal.mode},
            **{"seats": match.seats, "hints": match.hints, "goal": match.goal},
            "changes": self.saved.deal.changes,
            "step": len(match.made),
            "seat": match.mover,
            "viewer": viewer if viewer >= 0 else None,
            "waits_for_person": self.waits_for_person,
            "moves": list(map(match.name_of, match.legal())) if self._may_move(viewer) else [],
            "scene": match.scene(viewer),
            "log": match.log(viewer, slice(-LOG_STEPS, -1)),
            "latest": match.log(viewer, slice(-1, None)),
            "ending": match.ending if match.is_over else None,
        }


class Sittings:
    """The unfinished ones lie in a folder beside the file of records, which servers may share."""

    def __init__(self, catalogue: Catalogue, records: Path, seed: int | None) -> None:
        self._catalogue, self._records, self._seed = catalogue, records, seed
        self.folder = records.with_name(f"{records.name}.unfinished")
        self._open: dict[str, Sitting] = {}
        self._lock, self._dealt = threading.RLock(), 0

    def _files(self) -> list[Path]:
        with suppress(FileNotFoundError):  # Another server may remove the emptied folder meanwhile.
            return list(self.folder.glob("*.json"))
        return []

    def _path(self, name: str) -> Path:
        if not (_ID.fullmatch(name) and (path := self.folder / f"{name}.json").is_file()):
            raise InputError("this game is over or has been given up")
        return path

    def _read(self, path: Path) -> Saved:
        with located(path):
            try:
                fields = dict(json.loads(read_text(path)))
            except (ValueError, TypeError):
                raise InputError("this is not a saved game") from None
            take_header(fields, SAVED_VERSION)
            return Saved.read(fields, "key")

    def _hold(self, sitting: Sitting) -> Sitting:
        self._open[sitting.name] = sitting
        if len(self._open) > 2 * MAX_SITTINGS:
            del self._open[next(name for name, held in self._open.items() if held.record)]
        return sitting

    def deal(self, asked: requests.Deal) -> Sitting:
        with self._lock:
            if len(self._files()) >= MAX_SITTINGS:
                raise InputError(f"{MAX_SITTINGS} games are unfinished; finish one or give one up")
            seed = secrets.randbits(62) if self._seed is None else self._seed + self._dealt
            saved = Saved(deal=asked, seed=seed, started=time.strftime("%Y-%m-%d %H:%M"))
            sitting = self._hold(Sitting(secrets.token_hex(6), saved, self._catalogue))
            self._dealt += 1
            with locked(self.folder):
                self._save(sitting)
            self.keep(sitting)
            return sitting

    def find(self, name: str) -> Sitting:
        with self._lock:
            if (held := self._open.get(name)) and held.record:
                return held
            saved = self._read(self._path(name))
            if not held or held.saved.moves != saved.moves:
                game = self._catalogue.game(saved.deal.game)
                is_edited = saved.code not in (None, game.version)
                cause = f"{game.name} has" if is_edited else "its rules or its bots have"
                with located(f"this game cannot go on, since {cause} changed"):
                    self._hold(Sitting(name, saved, self._catalogue))
            return self._open[name]

    @contextmanager
    def put_back_on_failure(self, sitting: Sitting) -> Iterator[None]:
        """After a fault in a user's code, the game is read again as it was last saved."""
        try:
            yield
        except RunError:
            self._open.pop(sitting.name, None)
            raise

    def _save(self, sitting: Sitting) -> None:
        saved = sitting.saved.model_copy(update={"moves": tuple(sitting.match.made)})
        self.folder.mkdir(exist_ok=True)
        text = json.dumps({"version": SAVED_VERSION} | saved.model_dump())
        write_file(self.folder / f"{sitting.name}.json", text)
        sitting.saved = saved

    def keep(self, sitting: Sitting) -> None:
        """A finished game leaves the folder only once its record is safe."""
        if sitting.record:
            return
        with self._lock, locked(self.folder):
            stored = self._read(path := self._path(sitting.name))
            if stored.moves != sitting.saved.moves or self._open.get(sitting.name) is not sitting:
                raise InputError("this game has gone on in another window; reload the page")
            self._save(sitting)
            if sitting.match.is_over:
                add_record(self._records, record := sitting.match.told().record)
                sitting.record = record
                self._remove(path)

    def _remove(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()

    def give_up(self, name: str) -> None:
        path = self._path(name)
        with self._lock, locked(self.folder):
            self._remove(path)
            self._open.pop(name, None)

    def unfinished(self, game: str) -> list[Row]:
        rows: list[dict[str, Any]] = []
        for path in self._files():
            with suppress(InputError, RunError):
                if (saved := self._read(path)).deal.game == game:
                    own = {"id": path.stem, "started": saved.started, "moves": len(saved.moves)}
                    rows.append(own | saved.deal.model_dump(include={"seats", "mode", "changes"}))
        return sorted(rows, key=lambda row: row["started"], reverse=True)
