"""Moves and outcomes, as a designer writes them."""

from typing import Any, NamedTuple

from tripot_evaluators.jit import compiled

MAX_KINDS = 256
LARGEST = 1 << 26
"""A move's numbers lie between minus this and this."""
_KIND_BITS, _NUMBER_BITS = 8, 27


class Kind(int):
    pattern = ""


def kinds(*names: str) -> Any:
    """The kinds of move, by their names: `ROLL, TAKE = kinds("roll", "take {}")`.

    In a name, `{}` shows the move's next number, `{card}` that card, and `{seat}` that player.
    """
    if not 0 < len(names) <= MAX_KINDS or not all(isinstance(name, str) for name in names):
        raise TypeError(f"kinds takes 1 to {MAX_KINDS} names")
    made = tuple(map(Kind, range(len(names))))
    for kind, name in zip(made, names, strict=True):
        kind.pattern = name
    return made if len(made) > 1 else made[0]


class Move(NamedTuple):
    kind: int
    value: int = 0
    other: int = 0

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
    if max(abs(move.value), abs(move.other)) >= LARGEST or not 0 <= move.kind < MAX_KINDS:
        raise ValueError("a move has a kind from kinds(), and numbers below 67 million")
    return move.kind | (move.value + LARGEST | move.other + LARGEST << _NUMBER_BITS) << _KIND_BITS


@compiled
def move_of(code: int) -> Move:
    value, other = code >> _KIND_BITS & 2 * LARGEST - 1, code >> _KIND_BITS + _NUMBER_BITS
    return Move(code & MAX_KINDS - 1, value - LARGEST, other - LARGEST)


class Outcome(NamedTuple):
    winners: int
    """A bit for each seat."""
    drawn: int


EVERY_SEAT = -1
WON, LOST, DRAW = Outcome(EVERY_SEAT, 0), Outcome(0, 0), Outcome(0, 1)


@compiled
def won_by(seat: int, *others: int) -> Outcome:
    """The outcome in which this seat wins, with any others: `won_by(0, 2)`."""
    winners = 0
    for winner in (seat, *others):
        winners |= 1 << winner if 0 <= winner < 62 else 1 << 62
    return Outcome(winners, 0)
