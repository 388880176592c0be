"""A case set up at a compiled table: the part that is the same in every game."""

import ctypes
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from tripot.bots.seat import FAILED
from tripot.config.errors import RunError
from tripot.game.interface import Case
from tripot.game.seating import seat_bots, stream_of
from tripot_evaluators.jit.structs import address_of, dtype_of, new

_NEVER_RAISED = np.zeros(1, np.int64)


def count_names(counts: type) -> tuple[str, ...]:
    """The columns of a Counts struct. The items of an array are `name.0`, `name.1` and so on."""
    dtype = dtype_of(counts)
    return tuple(
        f"{name}.{index}" if dtype[name].shape else name
        for name in dtype.names or ()
        for index in range(dtype[name].shape[0] if dtype[name].shape else 1)
    )


class Driver(ABC):
    """`engine` has the structs Table, View, Rules and Counts, and kernels to play with them."""

    engine: Any

    def __init__(self, case: Case, seed: int, stop: int = 0) -> None:
        self.case, self.seed = case, seed
        self.table = table = new(self.engine.Table)
        table.players = len(case.bots)
        table.stream = stream_of(case.game, seed, case.deals)
        table.stop = stop or address_of(_NEVER_RAISED)
        self._alive = seat_bots(case, table.seats, table.stop, self.engine.View, self.engine.Rules)
        self.arrange()

    @abstractmethod
    def arrange(self) -> None:
        """Put the rules, and the game's own set-up, on the table."""

    @abstractmethod
    def position(self) -> str:
        """What the player to move sees, in words."""

    def __call__(self, first: int, counts: Any) -> int:
        rows = counts.view(dtype_of(self.engine.Counts))[:, 0]
        played: int = self.engine.play_games(self.table, first, rows)
        if played < len(rows) and not ctypes.c_int64.from_address(int(self.table.stop)).value:
            raise self._failure()
        return played

    def choice(self) -> int:
        """The move of the player to move."""
        move: int = self.engine.choice(self.table)
        if move == FAILED:
            raise self._failure()
        return move

    def _failure(self) -> RunError:
        table, seat = self.table, int(self.table.game.seat)
        explain = self.case.bots[seat].strategy.explain
        cause = explain(table.seats[seat]) if explain else "gave no move."
        return self.case.failure(self.seed, int(table.number), seat, cause, self.position())
