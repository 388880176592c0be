"""Moves, as a designer writes them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tripot.own_game.language.piles import for_rules, sort_in_place
from tripot_evaluators.jit import compiled
from tripot_evaluators.jit.methods import compile_methods

MAX_KINDS = 256
LARGEST = 1 << 26
"""A move's numbers lie between minus this and this."""
_KIND_BITS, _NUMBER_BITS = 8, 27
_WIDTH_BITS, _PACKED_BITS = 5, 47
_MOST_IN_A_HAND = 15


class _Secret(str):
    """The name of a kind of move."""


def secret_move(name: str) -> str:
    """For `move_kinds`: the other players are not told what such a move holds."""
    return _Secret(name)


class Kind(int):
    pattern, is_secret = "", False

    def __iter__(self) -> Iterator["Kind"]:
        """So that `PLAY, = move_kinds("play")` works as well as `PLAY = ...`."""
        yield self


def move_kinds(*names: str) -> Any:
    """The kinds of move, by their names: `ROLL, TAKE = move_kinds("roll", "take {}")`.

    In a name, `{}` shows the move's next number, `{card}` that card, and `{seat}` that player.
    `{numbers}` or `{cards}` shows all that a `move_with` holds.
    """
    if not 0 < len(names) <= MAX_KINDS or not all(isinstance(name, str) for name in names):
        raise TypeError(f"move_kinds takes 1 to {MAX_KINDS} names")
    made = tuple(map(Kind, range(len(names))))
    for kind, name in zip(made, names, strict=True):
        kind.pattern, kind.is_secret = str(name), isinstance(name, _Secret)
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

    def numbers(self) -> list[int]:
        """Those that `move_with` put in it."""
        packed = self.value + self.second * LARGEST
        width, packed, found = packed % (1 << _WIDTH_BITS), packed >> _WIDTH_BITS, [0][:0]
        if width == 0:
            raise ValueError("only a move from move_with() or handfuls() has numbers()")
        while packed > 1:
            found.append(packed % (1 << width))
            packed >>= width
        return found


compile_methods(Move)


@compiled
def code_of(move: Move) -> int:
    if max(abs(move.value), abs(move.second)) >= LARGEST or not 0 <= move.kind < MAX_KINDS:
        raise ValueError("a move has a kind from move_kinds(), and numbers below 67 million")
    return move.kind | (move.value + LARGEST | move.second + LARGEST << _NUMBER_BITS) << _KIND_BITS


@compiled
def move_of(code: int) -> Move:
    value, second = code >> _KIND_BITS & 2 * LARGEST - 1, code >> _KIND_BITS + _NUMBER_BITS
    return Move(code & MAX_KINDS - 1, value - LARGEST, second - LARGEST)


@for_rules
def _holding(kind: int, numbers: Any, chosen: int) -> Move:
    """With the numbers whose bits are `chosen`: a 1, then each in as few bits, then how few."""
    width, packed = 1, 1
    for place in range(len(numbers)):
        if numbers[place] < 0:
            raise ValueError("the numbers of such a move are never negative")
        while chosen >> place & 1 and numbers[place] >> width:
            width += 1
    for place in range(len(numbers) - 1, -1, -1):
        if chosen >> place & 1:
            if width >> _WIDTH_BITS or packed >> _PACKED_BITS - width:
                raise ValueError(
                    "a move has room for 15 dice, 7 numbers below 64, or 4 below 2,048"
                )
            packed = packed << width | numbers[place]
    packed = packed << _WIDTH_BITS | width
    return Move(kind, packed % LARGEST, packed // LARGEST)


@for_rules
def move_with(kind: int, numbers: Any) -> Move:
    """A move that holds a few numbers, in this order. `move.numbers()` gives them back."""
    if len(numbers) >= _PACKED_BITS:
        raise ValueError("a move has room for 15 dice, 7 numbers below 64, or 4 below 2,048")
    return _holding(kind, numbers, -1)


@for_rules
def handfuls(kind: int, items: Any) -> list[Move]:
    """A `move_with` each different handful of some dice or cards, from none to all, in order."""
    ordered, twins = [item for item in items], 0
    if len(ordered) > _MOST_IN_A_HAND:
        raise ValueError("handfuls() takes up to 15 dice or cards")
    sort_in_place(ordered)
    for place in range(1, len(ordered)):
        twins |= (ordered[place] == ordered[place - 1]) << place - 1
    picks = range(1 << len(ordered))
    return [_holding(kind, ordered, pick) for pick in picks if not pick >> 1 & ~pick & twins]
