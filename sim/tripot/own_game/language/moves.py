"""Moves and outcomes, as a designer writes them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from numba import types
from numba.extending import overload, register_jitable

from tripot_evaluators.jit import compiled

MAX_KINDS = 256
LARGEST = 1 << 26
"""A move's numbers lie between minus this and this."""
_KIND_BITS, _NUMBER_BITS = 8, 27


class Kind(int):
    pattern = ""

    def __iter__(self) -> Iterator["Kind"]:
        """So that `PLAY, = move_kinds("play")` works as well as `PLAY = ...`."""
        yield self


def move_kinds(*names: str) -> Any:
    """The kinds of move, by their names: `ROLL, TAKE = move_kinds("roll", "take {}")`.

    In a name, `{}` shows the move's next number, `{card}` that card, and `{seat}` that player.
    """
    if not 0 < len(names) <= MAX_KINDS or not all(isinstance(name, str) for name in names):
        raise TypeError(f"move_kinds takes 1 to {MAX_KINDS} names")
    made = tuple(map(Kind, range(len(names))))
    for kind, name in zip(made, names, strict=True):
        kind.pattern = name
    return made if len(made) > 1 else made[0]


class Move(NamedTuple):
    kind: int
    value: int = 0
    second: int = 0

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Kind):
            raise TypeError("a move is never equal to a kind; compare move.kind with it")
        return tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return tuple.__hash__(self)


@compiled
def code_of(move: Move) -> int:
    if max(abs(move.value), abs(move.second)) >= LARGEST or not 0 <= move.kind < MAX_KINDS:
        raise ValueError("a move has a kind from move_kinds(), and numbers below 67 million")
    return move.kind | (move.value + LARGEST | move.second + LARGEST << _NUMBER_BITS) << _KIND_BITS


@compiled
def move_of(code: int) -> Move:
    value, second = code >> _KIND_BITS & 2 * LARGEST - 1, code >> _KIND_BITS + _NUMBER_BITS
    return Move(code & MAX_KINDS - 1, value - LARGEST, second - LARGEST)


class Outcome(NamedTuple):
    winners: int
    """A bit for each seat."""
    drawn: int


EVERY_SEAT, _NO_SEAT = -1, 62
WON, LOST, DRAW = Outcome(EVERY_SEAT, 0), Outcome(0, 0), Outcome(0, 1)


def _seats_in(seats: Any) -> Any:
    return (seats,) if hasattr(seats, "__index__") else seats


@overload(_seats_in, strict=False)
def _compiled_seats_in(seats: Any) -> Any:
    return (lambda seats: (seats,)) if isinstance(seats, types.Integer) else (lambda seats: seats)


@compiled
def _bit_of(seat: int) -> int:
    return 1 << seat if 0 <= seat < _NO_SEAT else 1 << _NO_SEAT


@register_jitable
def won_by(seats: Any, *others: int) -> Outcome:
    """The outcome in which these seats win: `won_by(0)`, `won_by(0, 2)` or `won_by([0, 2])`."""
    winners = 0
    for seat in _seats_in(seats):
        winners |= _bit_of(seat)
    for place, seat in enumerate((0, *others)):  # numba cannot walk an empty tuple.
        winners |= _bit_of(seat) if place else 0
    return Outcome(winners, 0)
