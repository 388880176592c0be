"""A case set up at a compiled table."""

import ctypes
from typing import Any

from tripot.bots.strategy import Bot
from tripot.config.errors import RunError
from tripot.game.cases.case import Case
from tripot.game.kernel.engine import FAULT
from tripot.game.kernel.seating import seat_bot, stream_of
from tripot.user_code.both_ways import check_next
from tripot.user_code.faults import FAILED, Fault, take_fault
from tripot_evaluators.jit.structs import dtype_of, new

_IMAGINED = "That {} in a later position, which the bot {} imagined from this one."
DEALT_AGAIN = (
    "A search deals the hidden cards again at random, and forgets any that was shown. If your code "
    "counts on such a card still lying in a hidden pile, move it to a face_up() pile when it is "
    "shown, or use a bot that does not search."
)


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

    def __init__(self, case: Case, seed: int, stop: int = 0) -> None:
        case.game.prepare()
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
        if played == len(counts) or self.is_stopped:
            return played
        if not self.case.game.look_closer(self.table):
            raise self.failure()
        return played + self(first + played, counts[played:])

    def choice(self) -> int:
        """The move of the player to move."""
        check_next(self.case.sources)
        move: int = self.loop.choice(self.table)
        if move == FAILED:
            raise self.failure()
        return move

    def _imagined(self, bot: Bot, fault: Fault) -> list[str]:
        """A search's guide is asked in the real position too."""
        remedy = self.case.game.on_imagining
        if fault.is_games:
            return [_IMAGINED.format("was", bot.label), remedy]
        if remedy and any(b.strategy.search_guides(b.settings) for b in bot.with_guides):
            return [_IMAGINED.format("may have been", bot.label), remedy]
        return []

    def failure(self) -> RunError:
        case, table, fault = self.case, self.table, take_fault()
        seat, position = case.game.situation(table)
        who = "" if fault.is_games else f"the strategy {case.bots[seat].label} in seat {seat + 1} "
        if self.loop.engine.turn(table.game) != FAULT:
            position = "\n".join(filter(None, [*self._imagined(case.bots[seat], fault), position]))
        command = case.command(self.seed, int(table.number))
        return RunError(f"{who}{fault.cause}\n{position}\nTo play this game again:\n  {command}")
