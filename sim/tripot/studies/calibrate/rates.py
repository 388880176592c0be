"""Win rates that a designer has only been told, as the entries of a log."""

import re
from collections.abc import Iterator
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.values import assignments, fraction, several, tidy, whole
from tripot.game.interface import StudiedGame
from tripot.studies.calibrate.entries import Entries
from tripot.studies.calibrate.rows import Entry

HEARSAY_GAMES = 20
"""A rate that comes with no number of games counts as so many."""
_OUT_OF = re.compile(r"\s*(?:/|\bof\b)\s*")


class ToldRates(Entries):
    """`intro=50%`, or with its games `intro=50%/40`. A rate with no mode is of the usual one."""

    def __init__(self, game: StudiedGame, rates: Any, players: int) -> None:
        self._rates, self._players, self.has_hearsay = rates, players, False
        super().__init__(game, "")

    def _pairs(self) -> Iterator[tuple[str, Any]]:
        for item in several(self._rates):
            is_named = isinstance(item, dict) or "=" in str(item)
            yield from (
                assignments(item).items() if is_named else [(self.game.rulebook.plain_mode, item)]
            )

    def _read(self, path: object) -> list[Entry]:
        entries = []
        for mode, text in self._pairs():
            with located(f"rates: {mode}" if mode else "rates"):
                rate, *size = _OUT_OF.split(tidy(text), 1)
                if (games := whole(size[0]) if size else HEARSAY_GAMES) < 1:
                    raise InputError("the number of games must be at least 1")
                if mode and not self.game.rulebook.modes:
                    raise InputError(f"{self.game.name} has no modes")
                wins = round(fraction(rate) * games)
            self.has_hearsay |= not size
            for result, count in ("won", wins), ("lost", games - wins):
                cells = {"players": self._players, "mode": mode, "result": result, "games": count}
                entries.append(Entry(mode or "all", {n: str(v) for n, v in cells.items()}, {}))
        return entries
