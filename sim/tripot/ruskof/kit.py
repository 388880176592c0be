"""For writing a Ruskof strategy: a function `choose(view)` that returns one of `view.moves`.

Everything here works alike in plain Python and compiled. Dice are tuples of three, highest first.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from tripot.bots.delegation import BuiltIn
from tripot.bots.seat import next_random
from tripot.ruskof.engine.moves import TAP, THROWS
from tripot_evaluators.combinations import OF_THROW
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.methods import compile_methods
from tripot_evaluators.jit.structs import Array

__all__ = ["NO_DICE", "Move", "View", "built_in"]

Dice = tuple[int, int, int]
NO_DICE = (0, 0, 0)


class Move(NamedTuple):
    keep: Dice
    """The dice kept, highest first, then a 0 for each that is thrown. All three is to stop."""
    tap: bool = False

    def __repr__(self) -> str:
        return f"keep {self.keep}" + (" and tap" if self.tap else "")


@register_jitable
def _combination(dice: Dice) -> int:
    if min(dice) < 1 or max(dice) > 6:
        raise ValueError("dice show 1 to 6")
    return OF_THROW[dice[0] - 1, dice[1] - 1, dice[2] - 1]


@kernel
def _average(keep: Dice, scores: Array, bar: int) -> tuple[float, float]:
    """After one throw: the mean score, and the chance that it is above the bar."""
    total = above = 0
    for coming in range(THROWS):
        dice = (
            keep[0] or coming // 36 + 1,
            keep[1] or coming // 6 % 6 + 1,
            keep[2] or coming % 6 + 1,
        )
        total += scores[_combination(dice)]
        above += scores[_combination(dice)] > bar
    return total / THROWS, above / THROWS


class View(NamedTuple):
    """The table at your turn. Read its fields by name: their order is not public."""

    moves: list[Move]
    dice: Dice
    """NO_DICE before your first throw."""
    throws: int
    """How many you have used."""
    allowed: int
    leading: bool
    best: Dice
    """Of those before you in this round. NO_DICE if you lead."""
    worst: Dice
    to_follow: int
    """How many players throw after you."""
    seat: int
    """Counted from 0."""
    tokens: list[int]
    """By seat. In the décharge, a player with none has left."""
    pot: int
    """The tokens left in it: some in the charge, and none in the décharge."""
    memory: np.ndarray[Any, Any]
    """64 whole numbers for your own use: this seat's alone, and zero as each session starts."""
    private: tuple[Any, ...]

    def rank(self, dice: Dice) -> int:
        """Under the house rules: from 0 for the worst combination to 55 for the best."""
        return int(self.private[0][_combination(dice)])

    def value(self, dice: Dice) -> int:
        """The tokens that a combination is worth."""
        return int(self.private[1][_combination(dice)])

    def chance_to_beat(self, move: Move, dice: Dice) -> float:
        """The chance that this move, with no further throw, ends above these dice."""
        return _average(move.keep, self.private[0], int(self.private[0][_combination(dice)]))[1]

    def expected_value(self, move: Move) -> float:
        """The tokens that this move expects to be worth, with no further throw."""
        return _average(move.keep, self.private[1], 0)[0]

    def random(self) -> float:
        """From 0 up to 1, out of this seat's own stream, so that a seed repeats."""
        return next_random(self.private[2])


compile_methods(View)


@register_jitable
def _readable(view: View, code: int) -> Move:
    kept = [view.dice[die] for die in range(3) if code >> die & 1] + [0, 0, 0]
    return Move((kept[0], kept[1], kept[2]), code >= TAP)


def built_in(name: str) -> Callable[[View], Move]:
    """A function that gives the move of a built-in strategy, such as `built_in("solver")(view)`.

    Make it once, outside `choose`. The name takes settings, as on the command line.
    """
    return BuiltIn(name, _readable)
