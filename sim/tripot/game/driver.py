"""A case set up at a compiled table."""

import ctypes
from typing import TYPE_CHECKING, Any

from tripot.bots.both_ways import check_next
from tripot.bots.faults import take_fault
from tripot.bots.seat import FAILED
from tripot.config.errors import RunError
from tripot.game.engine import FAULT
from tripot.game.seating import seat_bot, stream_of
from tripot_evaluators.jit.structs import dtype_of, new

if TYPE_CHECKING:
    from tripot.game.case import Case


_IMAGINED = "That was in a later position, which the bot {} imagined from this one."


def count_names(counts: type) -> tuple[str, ...]:
    """The columns of a Counts struct. The items of an array are `name.0`, `name.1` and so on."""
    dtype = dtype_of(counts)
    return tuple(
        f"{name}.{index}" if dtype[name].shape else name
        for name in dtype.names or ()
        for index in range(dtype[name].shape[0] if dtype[name].shape else 1)
    )


class Driver:
    """`stop` is the address of a flag that ends play when it is raised."""

    def __init__(self, case: "Case", seed: int, stop: int = 0) -> None:
        self.case, self.seed, self.loop = case, seed, case.game.loop
        self.table = table = new(self.loop.Table)
        table.players = players = len(case.bots)
        table.stream = stream_of(case.game.luck_name, seed, case.deals)
        seated = zip(table.seats, case.bots, strict=False)
        self._alive = [seat_bot(player, bot, case.rules, players) for player, bot in seated]
        table.stop = table.seats["stop"] = stop or table.seats[0].stop
        table.seats["seat"] = range(len(table.seats))
        case.game.arrange(table, case)

    @property
    def is_stopped(self) -> bool:
        return bool(ctypes.c_int64.from_address(int(self.table.stop)).value)

    def __call__(self, first: int, counts: Any) -> int:
        """Play a game for each row, from game `first` on. Fewer are played only after a stop."""
        played: int = self.loop.play_games(self.table, first, counts)
        if played < len(counts) and not self.is_stopped:
            raise self.failure()
        return played

    def choice(self) -> int:
        """The move of the player to move."""
        check_next(self.case.sources)
        move: int = self.loop.choice(self.table)
        if move == FAILED:
            raise self.failure()
        return move

    def failure(self) -> RunError:
        case, table, fault = self.case, self.table, take_fault()
        seat, position = case.game.situation(table)
        who = "" if fault.is_games else f"the strategy {case.bots[seat].label} in seat {seat + 1} "
        if fault.is_games and self.loop.engine.turn(table.game) != FAULT:
            position = f"{_IMAGINED.format(case.bots[seat].label)}\n{position}"
        command = case.command(self.seed, int(table.number))
        return RunError(f"{who}{fault.cause}\n{position}\nTo play this game again:\n  {command}")
