"""`simulate --table games`: a row for each game."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tripot.config.errors import InputError, warn
from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.selection import Selection, cautions
from tripot.running.game_rows import EachGame, counts_in_order
from tripot.running.runner import Runner
from tripot.studies.common.options import DEFAULT_GAMES, GAMES_TABLE, SimulateOptions
from tripot.studies.pooling.blending import member_jobs
from tripot.studies.pooling.labels import aligned


class Block(NamedTuple):
    """Some games of one case, one after another."""

    labels: Row
    first: int
    """The number of the first, as `tripot play --game` takes it."""
    results: list[str]
    result_places: Any
    """For each game, its place among those."""
    tallies: Any
    """A row for each game."""
    is_counted: Any
    """For each tally. One of a seat that is empty is not."""


class GamesTable:
    """Making one checks its options. No game is played until `blocks`."""

    def __init__(self, game: str, options: SimulateOptions) -> None:
        unused = [n for n in ("by", "precision", "measure", "expect") if getattr(options, n)]
        if unused:
            raise InputError(f"the table {GAMES_TABLE} has every game, so {unused[0]} has no use")
        selection = Selection.of(game, options)
        self.game, self.games = selection.game, options.games or DEFAULT_GAMES
        self._cases = aligned(selection.cases())
        self._tallies = self.game.tallies(max(len(case.bots) for case in self._cases))
        self.size = self.games * len(self._cases)
        self.labels = [*self._cases[0].labels, *["member", "seed"] * bool(selection.audience)]
        self.columns = [*self.labels, "game", "result"]
        for name in self._tallies:
            while name in self.columns:  # A designer's tally may have any name.
                name += "_"
            self.columns.append(name)
        self.warnings = [*selection.variant.doubts, *cautions(self.game, self._cases)]
        warn(*self.warnings)

    def _jobs(self, case: Case, seed: int) -> list[tuple[Row, Any]]:
        """Each member of an audience plays as a bot, with a seed of its own."""
        jobs = member_jobs(EachGame(case, seed, range(self.games)))
        own = ({"member": job.case.lineup.label, "seed": str(job.seed)} for job in jobs)
        labels = ({**case.labels, **more} for more in own)
        return [
            ({n: each[n] for n in self.labels}, job) for each, job in zip(labels, jobs, strict=True)
        ]

    def blocks(self, runner: Runner, seed: int) -> Iterator[Block]:
        game, done = self.game, 0
        jobs = [pair for case in self._cases for pair in self._jobs(case, seed)]
        labels = {id(job.case): own for own, job in jobs}
        places = [game.counts.index(count) for count in self._tallies.values()]
        for job, first, counts in counts_in_order(runner, [job for _, job in jobs]):
            counted = game.tallies(len(job.case.bots))
            yield Block(
                labels[id(job.case)],
                first + 1,
                *game.results(counts),
                counts[:, places],
                np.array([name in counted for name in self._tallies]),
            )
            done += len(counts)
            runner.progress.show(f"{done:,} of {self.size:,} games", done / self.size, None)
