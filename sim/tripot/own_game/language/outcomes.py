"""How a game ends, as a designer writes it."""

from typing import Any, NamedTuple

from numba import types
from numba.extending import overload

from tripot.own_game.language.piles import for_rules
from tripot.user_code.compiling.constants import word_of
from tripot_evaluators.jit import compiled
from tripot_evaluators.jit.methods import compile_methods


class Outcome(NamedTuple):
    winners: int
    """A bit for each seat."""
    drawn: int
    how: int
    """The word of its ending's name, or 0."""

    def ending(self, name: str) -> "Outcome":
        """With a name for how the game ended, as in `LOST.ending("three strikes")`."""
        return Outcome(self.winners, self.drawn, word_of(name))


compile_methods(Outcome)
EVERY_SEAT, BEST_SCORES, _NO_SEAT = -1, -2, 62
WON, LOST, DRAW = Outcome(EVERY_SEAT, 0, 0), Outcome(0, 0, 0), Outcome(0, 1, 0)
BY_SCORE = Outcome(BEST_SCORES, 0, 0)


def _seats_in(seats: Any) -> Any:
    return (seats,) if hasattr(seats, "__index__") else seats


@overload(_seats_in, strict=False)
def _compiled_seats_in(seats: Any) -> Any:
    return (lambda seats: (seats,)) if isinstance(seats, types.Integer) else (lambda seats: seats)


@compiled
def _bit_of(seat: int) -> int:
    return 1 << seat if 0 <= seat < _NO_SEAT else 1 << _NO_SEAT


@for_rules
def won_by(seats: Any, *others: int) -> Outcome:
    """The outcome in which these seats win: `won_by(0)`, `won_by(0, 2)` or `won_by([0, 2])`."""
    winners = 0
    for seat in _seats_in(seats):
        winners |= _bit_of(seat)
    for place, seat in enumerate((0, *others)):  # numba cannot walk an empty tuple.
        winners |= _bit_of(seat) if place else 0
    return Outcome(winners, 0, 0)
