"""Where each part of a game's state lies, in a flat row of whole numbers."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np

from tripot.config.errors import InputError
from tripot.game.kernel.engine import MAX_LEGAL_MOVES
from tripot.own_game.language.declarations import EVERYONE, OWNER, USUAL_SIZE, Cards, Count, Numbers
from tripot.own_game.language.piles import FIRST_CARD, LENGTH
from tripot_evaluators.jit.structs import Array, Struct, dtype_of

MAX_WORDS = 3000
"""Of a designer's own fields."""
MAX_COUNTS = 64
NUMBER, SWITCH, PILE, PILES = range(4)


class Header(Struct):
    seat: int
    players: int
    luck: int
    moves_made: int
    is_over: int
    winners: int  # a bit for each seat
    drawn: int
    settings: int  # addresses
    memory: int
    spare: int
    legal: int  # the place of the pile of legal moves, which comes last


HEADER = dtype_of(Header).names or ()


class Position(Header):
    words: Annotated[Array, np.int64, MAX_WORDS + FIRST_CARD + MAX_LEGAL_MOVES]


class Field(NamedTuple):
    name: str
    kind: int
    place: int
    size: int = 1
    """In words: of one pile, where there are several."""


class Secret(NamedTuple):
    """A pile that some player cannot see."""

    place: int
    owner: int
    """The seat that can, or -1."""
    group: int
    dice: int


def _as_declared(name: str, value: Any) -> Any:
    if isinstance(value, list | tuple | range) and all(isinstance(card, int) for card in value):
        return Cards(max(USUAL_SIZE, len(value)), start=tuple(map(int, value)))
    if not isinstance(value, int | Count | Cards | Numbers):
        raise InputError(
            f"State.{name} is {str(value)[:30]}, but a state holds whole numbers, True or False, "
            "lists of whole numbers, and what tally, per_seat, face_up and their like make"
        )
    return value


class Layout:
    def __init__(self, state: Mapping[str, Any], seats: int) -> None:
        self.parts = {name: _as_declared(name, value) for name, value in state.items()}
        self.tallies = {n: p.meaning for n, p in self.parts.items() if getattr(p, "meaning", "")}
        self.fields: dict[str, Field] = {}
        place = len(HEADER)
        for name in self.parts:
            field = self.fields[name] = self._field(name, place, seats)
            place += field.size * (seats if field.kind == PILES else 1)
        self.legal = Field("_legal", PILE, place, FIRST_CARD + MAX_LEGAL_MOVES)
        self.counts = dict(self._counts(seats))
        """The place of each number that is averaged."""
        if place - len(HEADER) > MAX_WORDS or len(self.counts) > MAX_COUNTS:
            raise InputError(
                f"a State has room for {MAX_WORDS:,} numbers and cards, and {MAX_COUNTS} tallies; "
                "give the piles a smaller size="
            )

    def _counts(self, seats: int) -> Iterator[tuple[str, int]]:
        for name, kind, place, _ in map(self.fields.__getitem__, self.tallies):
            if kind == NUMBER:
                yield name, place
            else:
                yield from ((f"{name}.{s}", place + FIRST_CARD + s) for s in range(seats))

    def _field(self, name: str, place: int, seats: int) -> Field:
        part = self.parts[name]
        if isinstance(part, Cards):
            return Field(name, PILES if part.each_seat else PILE, place, FIRST_CARD + part.size)
        if isinstance(part, Numbers):
            return Field(name, PILE, place, FIRST_CARD + seats)
        return Field(name, SWITCH if isinstance(part, bool) else NUMBER, place)

    def first_words(self, players: int) -> Array:
        """The state before `start`."""
        words = np.zeros(self.legal.place + FIRST_CARD, np.int64)
        words[HEADER.index("players")], words[HEADER.index("legal")] = players, self.legal.place
        for name, _, place, _ in self.fields.values():
            part = self.parts[name]
            if isinstance(part, Cards | Numbers):
                cards = part.start if isinstance(part, Cards) else [part.start] * players
                words[place + LENGTH] = len(cards)
                words[place + FIRST_CARD :][: len(cards)] = cards
            elif isinstance(part, int):
                words[place] = part
        return words

    def secrets(self, players: int) -> Iterator[Secret]:
        """Those of one group follow one another. Unseen cards may be anywhere in their group."""
        piles = {n: p for n, p in self.parts.items() if getattr(p, "seen_by", EVERYONE) != EVERYONE}
        groups = sorted({(pile.kind, pile.dice) for pile in piles.values()})
        for name, pile in sorted(piles.items(), key=lambda item: (item[1].kind, item[1].dice)):
            field, group = self.fields[name], groups.index((pile.kind, pile.dice))
            for seat in range(players if pile.each_seat else 1):
                owner = seat if pile.seen_by == OWNER else -1
                yield Secret(field.place + seat * field.size, owner, group, pile.dice)
