"""Following games, to see how early their results can be told."""

from typing import Any

import numpy as np

from tripot.game.cases.driver import Driver
from tripot.game.kernel.engine import OVER, WIN
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit.structs import struct_at

STAGES = (0, 1 / 4, 1 / 2, 3 / 4)
"""Shares of a game's moves."""


class _Seated:
    """A driver's table, played a move at a time."""

    def __init__(self, driver: Driver) -> None:
        self.driver, self.loop, self.table = driver, driver.loop, driver.table
        self.game, self.rules = driver.table.game, driver.table.rules

    def begin(self, number: int) -> int:
        self.loop.prepare(self.table, number)
        return int(self.loop.start(self.game, self.rules))

    def play_out(self, seat: int) -> tuple[list[int], list[bool]]:
        """The moves, and whether each seat won."""
        moves = []
        while seat >= 0 and (move := self.loop.choice(self.table)) != FAILED:
            moves.append(move)
            seat = self.loop.step(self.game, self.rules, move)
        if seat != OVER and not self.driver.is_stopped:
            raise self.driver.failure()
        return moves, [self.loop.score(self.game, n) == WIN for n in range(self.table.players)]


class Follower:
    """Plays as a driver does. `rows` then has (told, told rightly) for each game and stage.

    A result is told by the lead in the score, or with a `second` driver, by playing on once more.
    """

    def __init__(self, driver: Driver, second: Driver | None) -> None:
        self._own, self._second = _Seated(driver), second and _Seated(second)
        self.rows = np.zeros((0, len(STAGES), 2), np.int64)

    def _played_on(self, second: _Seated, number: int) -> list[bool]:
        """From what the player to move can see."""
        own, loop = self._own, self._own.loop
        view = struct_at(loop.look(own.game, own.rules), loop.engine.View)
        loop.prepare(second.table, number)
        loop.imagine(view, own.rules, int(second.table.seats[0].shared_luck), second.game)
        return second.play_out(int(view.seat))[1]

    def _told(self, winners: list[bool], number: int) -> tuple[bool, bool]:
        if self._second:
            return True, self._played_on(self._second, number) == winners
        leader = self._own.driver.case.game.leader(self._own.table)
        return leader is not None, leader is not None and winners[leader]

    def _follow(self, number: int, row: Any) -> None:
        own = self._own
        moves, winners = own.play_out(own.begin(number))
        own.begin(number)
        made = 0
        for stage, share in enumerate(STAGES if moves else ()):
            for move in moves[made : (made := int(share * len(moves)))]:
                own.loop.step(own.game, own.rules, move)
            row[stage] = self._told(winners, number * len(STAGES) + stage)

    def __call__(self, first: int, counts: Any) -> int:
        self.rows, counts[:] = np.zeros((len(counts), len(STAGES), 2), np.int64), 0
        for place, row in enumerate(self.rows):
            self._follow(first + place, row)
            if self._own.driver.is_stopped:
                return place
        return len(counts)
