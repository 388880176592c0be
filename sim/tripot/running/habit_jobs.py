"""A job that counts a case's choices, and plays the same deals with each habit changed."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tripot.game.cases.case import Case
from tripot.game.cases.choice_counts import Watcher
from tripot.running.jobs import Job, PairTotals
from tripot.stats.measures import MeasureType, Moments
from tripot_evaluators.jit.structs import Array

_PAIR = 5 * 5


@dataclass(frozen=True)
class HabitJob(Job):
    """The case is played once, however many `rivals` it is paired with."""

    rivals: tuple[Case, ...] = ()
    seats: tuple[int, ...] = ()
    """Whose choices are counted, from 0."""
    picks: tuple[int, ...] = ()
    """Single cards, which are counted after the kinds of move."""

    @property
    def purpose(self) -> list[Any]:
        return ["habits", self.seats, self.picks]

    @property
    def cases(self) -> list[Case]:
        return [self.case, *self.rivals]

    def drivers(self, stop: int) -> list[Any]:
        own, *others = super().drivers(stop)
        rivals = (Watcher.of_random_moves(other, self.seats) for other in others)
        return [Watcher.of_choices(own, self.seats, self.picks), *rivals]

    def totals(self, drivers: list[Any], sides: list[Array]) -> Array:
        pairs = [Job.totals(self, drivers, [sides[0], side]) for side in sides]
        columns = np.insert(drivers[0].rows, 0, 1, axis=2)
        choices = np.einsum("gki,gkj->kij", columns, columns).ravel()
        at_random = np.array([np.count_nonzero(rival.rows) for rival in drivers[1:]], np.int64)
        return np.concatenate([*pairs, at_random, choices])


class HabitTotals:
    """The case paired with itself and with each rival, then `random_games`, then `choices`."""

    def __init__(self, kind: MeasureType, rivals: int, numbers: Array) -> None:
        pairs, at_random, choices = np.split(numbers, np.cumsum([_PAIR * (1 + rivals), rivals]))
        self.random_games: list[int] = at_random.tolist()
        """By rival: the games in which a denied move was replaced at random."""
        own, *self.pairs = (PairTotals(kind, pair) for pair in pairs.reshape(-1, _PAIR))
        self.outcome = own.a
        self.choices = [
            Moments("share", sums[0][0], sums[0][2], sums[0][1], sums[2][2], sums[1][1], sums[1][2])
            for sums in choices.reshape(-1, 3, 3).tolist()
        ]
        """By kind: the times that it was taken, out of the chances to take it."""
