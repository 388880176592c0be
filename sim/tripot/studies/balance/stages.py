"""How far a balance study has come, and whether its search has time left."""

import time
from collections.abc import Mapping

from tripot.config.rulebook import Changes
from tripot.console.progress import current_watcher
from tripot.running.runner import Runner

_MOST_GUESSED = 0.9
"""The search stops by itself, so its share is a guess that never reaches the end."""


class Stages:
    """`games` is a guess at all that the study will play."""

    def __init__(self, runner: Runner, games: int, minutes: float | None) -> None:
        self.runner, self._games, self._minutes = runner, games, minutes
        self._seconds, self._played = runner.seconds, runner.played
        self._began = time.monotonic()
        self.was_cut_short = False

    def show(self, text: str, *, timed: bool = True) -> None:
        runner = self.runner
        share = min(_MOST_GUESSED, (runner.played - self._played) / max(1, self._games))
        spent = runner.seconds - self._seconds
        is_known = timed and 0 < share < _MOST_GUESSED
        runner.stage = (text, share, spent * (1 - share) / share if is_known else None)
        runner.show_stage()

    def note_best(self, by_mode: Mapping[str, Changes]) -> None:
        current_watcher().best = {
            f"{mode}.{name}".removeprefix("."): value
            for mode, changes in by_mode.items()
            for name, value in changes.items()
        }

    def is_out_of_time(self) -> bool:
        """The clock waits while stored games are gone through, so a search always gets further."""
        if current_watcher().has_seen_enough:
            self.was_cut_short = True
        elif self.runner.played == self._played:
            self._began = time.monotonic()
        elif self._minutes is not None:
            self.was_cut_short = time.monotonic() - self._began > 60 * self._minutes
        return self.was_cut_short
