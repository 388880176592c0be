"""Where each part of a game's state lies, in a flat row of whole numbers."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from tripot.config.errors import InputError
from tripot.game.kernel.engine import MAX_LEGAL_MOVES
from tripot.own_game.language.declarations import (
    EVERYONE,
    NOBODY,
    OTHERS,
    OWNER,
    ROUNDS,
    SCORE,
    TALLY,
    USUAL_SIZE,
    Cards,
    Count,
    Numbers,
    Roles,
)
from tripot.own_game.language.piles import FIRST_CARD, LENGTH
from tripot.own_game.language.together import CHOICE_WORDS
from tripot.own_game.language.tracking import (
    ALL_SEATS,
    HIGHEST,
    LEDGER_WORDS,
    LOWEST,
    VIEWERS,
    marks_in,
    words_for,
)
from tripot.user_code.compiling.constants import word_of
from tripot_evaluators.jit.structs import Array, Struct, dtype_of

MAX_WORDS = 3000
"""Of a designer's own fields."""
MAX_COUNTS = 64
NUMBER, SWITCH, PILE, PILES, TRACKED_PILE, TRACKED_PILES, ROLES = range(7)
ROOM = 2 * MAX_WORDS + 1000
"""With the marks of a game that tracks its cards, and the fields that Tripot adds."""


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
    legal: int  # the place of the pile of legal moves, which only the ledger follows


HEADER = dtype_of(Header).names or ()


class Position(Header):
    words: Annotated[Array, np.int64, ROOM + FIRST_CARD + MAX_LEGAL_MOVES + LEDGER_WORDS]


class Field(NamedTuple):
    name: str
    kind: int
    place: int
    size: int = 1
    """In words: of one pile, where there are several."""


class Secret(NamedTuple):
    """A pile that some player cannot see."""

    place: int
    viewers: int
    """A bit for each seat that can."""
    marks: int
    """The place of the first card's mark, or 0 in a game that does not track its cards."""
    group: int
    dice: int
    """For what is rolled or chosen, and not dealt: how many values it may have."""
    lowest: int


def _as_declared(name: str, value: Any) -> Any:
    if isinstance(value, list | tuple | range) and all(isinstance(card, int) for card in value):
        return Cards(max(USUAL_SIZE, len(value)), start=tuple(map(int, value)))
    if not isinstance(value, int | Count | Cards | Numbers | Roles):
        raise InputError(
            f"State.{name} is {str(value)[:30]}, but a state holds whole numbers, True or False, "
            "lists of whole numbers, and what tally, per_seat, face_up and their like make"
        )
    return value


def _only(what: str, names: list[str]) -> str:
    if names[1:]:
        raise InputError(f"a State has one {what}(), but {names[0]} and {names[1]} are both")
    return "".join(names)


def _group_of(part: Any) -> tuple[str, int, int] | None:
    """Of a part that someone cannot see: its kind, and for numbers their count and the lowest."""
    if isinstance(part, Numbers) and part.secret:
        return "", part.secret[1] - part.secret[0] + 1, part.secret[0]
    is_hidden = isinstance(part, Cards) and part.seen_by != EVERYONE
    return (part.kind, part.dice, 1) if is_hidden else None


def _count_of(part: Any) -> Count | None:
    return part if isinstance(part, Count) else getattr(part, "count", None)


def viewers_of(part: Cards, seat: int) -> int:
    own = 1 << seat
    return {EVERYONE: ALL_SEATS, OWNER: own, NOBODY: 0, OTHERS: ALL_SEATS ^ own}[part.seen_by]


class Layout:
    """`is_tracked` if the players remember cards, and `has_choices` if they may choose together."""

    def __init__(
        self,
        state: Mapping[str, Any],
        seats: int,
        endings: int,
        is_tracked: bool,
        has_choices: bool,
    ) -> None:
        self.parts = {name: _as_declared(name, value) for name, value in state.items()}
        asks = (getattr(p, "remembered", 0) or getattr(p, "secret", 0) for p in self.parts.values())
        self.is_tracked, self.has_choices = is_tracked or has_choices or any(asks), has_choices
        self.counted = {n: count for n, part in self.parts.items() if (count := _count_of(part))}
        self.tallies = {n: c.meaning for n, c in self.counted.items() if c.role == TALLY}
        self.score, self.rounds = (
            _only(role, [n for n, count in self.counted.items() if count.role == role])
            for role in (SCORE, ROUNDS)
        )
        self.roles = _only("roles", [n for n, p in self.parts.items() if isinstance(p, Roles)])
        self.fields: dict[str, Field] = {}
        place = len(HEADER)
        for name, kind, size in self._shapes(seats, endings):
            self.fields[name] = Field(name, kind, place, size)
            place += size * (seats if kind in (PILES, TRACKED_PILES) else 1)
        self.legal = Field("_legal", PILE, place, FIRST_CARD + MAX_LEGAL_MOVES)
        self.ledger = Field("_ledger", PILE, place + self.legal.size, LEDGER_WORDS)
        self.counts = dict(self._counts(seats, endings))
        """The place of each number that is measured. Tripot's own names start with `_`."""
        self.first_score = self.counts.get("_score") or self.counts.get("_score.0", 0)
        self.score_sign = -1 if self.score and self.counted[self.score].low_is_good else 1
        room = ROOM if self.is_tracked else MAX_WORDS
        if place - len(HEADER) > room or len(self.counts) > MAX_COUNTS:
            raise InputError(
                f"a State has room for {MAX_WORDS:,} numbers and cards, and {MAX_COUNTS} tallies; "
                "give the piles a smaller size="
            )

    def _shapes(self, seats: int, endings: int) -> Iterator[tuple[str, int, int]]:
        """The name, kind and size of each field."""
        for name, part in self.parts.items():
            if isinstance(part, Cards) and self.is_tracked:
                yield name, TRACKED_PILES if part.each_seat else TRACKED_PILE, words_for(part.size)
            elif isinstance(part, Cards):
                yield name, PILES if part.each_seat else PILE, FIRST_CARD + part.size
            elif isinstance(part, Numbers) and part.secret:
                yield name, TRACKED_PILE, words_for(seats)
            elif isinstance(part, Numbers):
                yield name, PILE, FIRST_CARD + seats
            elif isinstance(part, Roles):
                yield name, ROLES, seats
                yield "_roles_left", PILE, FIRST_CARD + len(part.names) + seats
            else:
                yield name, SWITCH if isinstance(part, bool) else NUMBER, 1
        yield from [("_choices", PILE, CHOICE_WORDS)] * self.has_choices
        yield from ((f"_ended_{ending}", NUMBER, 1) for ending in range(endings))

    def _counts(self, seats: int, endings: int) -> Iterator[tuple[str, int]]:
        for name, count in self.counted.items():
            _, kind, place, _ = self.fields[name]
            name = name if count.role == TALLY else f"_{count.role}"
            if kind == NUMBER:
                yield name, place
            else:
                yield from ((f"{name}.{s}", place + FIRST_CARD + s) for s in range(seats))
        yield from ((f"_ended.{n}", self.fields[f"_ended_{n}"].place) for n in range(endings))

    def _piles(self, name: str, players: int) -> Iterator[tuple[int, int]]:
        """The place of each pile of a part, and who may look at it."""
        part, field = self.parts[name], self.fields[name]
        for seat in range(players if getattr(part, "each_seat", False) else 1):
            yield (
                field.place + seat * field.size,
                viewers_of(part, seat) if type(part) is Cards else 0,
            )

    def _fill(self, words: Array, name: str, players: int) -> None:
        """A pile's first cards are known to all."""
        part, field = self.parts[name], self.fields[name]
        cards = part.start if isinstance(part, Cards) else [part.start] * players
        for place, viewers in self._piles(name, players):
            pile = words[place : place + field.size]
            pile[LENGTH], pile[FIRST_CARD:][: len(cards)] = len(cards), cards
            if field.kind in (TRACKED_PILE, TRACKED_PILES):
                marks_in(pile)[: len(cards)] = ALL_SEATS
                pile[[VIEWERS, LOWEST, HIGHEST]] = viewers, *getattr(part, "secret", (0, 0))

    def _deal_roles(self, words: Array, given: Sequence[str | None]) -> None:
        """Roles come twice only where the seats outnumber them."""
        names, players = self.parts[self.roles].names, len(given)
        left = Counter(names * math.ceil(players / len(names))) - Counter(given)
        pile = self.fields["_roles_left"].place
        words[pile + LENGTH] = left.total()
        words[pile + FIRST_CARD :][: left.total()] = list(map(word_of, left.elements()))
        words[self.fields[self.roles].place :][:players] = [word_of(r) if r else 0 for r in given]

    def first_words(self, players: int, roles: Sequence[str | None] = ()) -> Array:
        """The state before `start`, with the role of each seat that has one already."""
        words = np.zeros(self.legal.place + FIRST_CARD, np.int64)
        words[HEADER.index("players")], words[HEADER.index("legal")] = players, self.legal.place
        for name, part in self.parts.items():
            if isinstance(part, Cards | Numbers):
                self._fill(words, name, players)
            elif isinstance(part, Roles):
                self._deal_roles(words, [*roles, *[None] * players][:players])
            elif isinstance(part, int):
                words[self.fields[name].place] = part
        return words

    def secrets(self, players: int) -> Iterator[Secret]:
        """Those of one group follow one another. Unseen cards may be anywhere in their group."""
        groups = {name: group for name, part in self.parts.items() if (group := _group_of(part))}
        numbered = sorted(set(groups.values()))
        for name in sorted(groups, key=groups.__getitem__):
            _, dice, lowest = group = groups[name]
            to_marks = FIRST_CARD + (self.fields[name].size - words_for(0)) // 2
            for place, viewers in self._piles(name, players):
                marks = (place + to_marks) * self.is_tracked
                yield Secret(place, viewers, marks, numbered.index(group), dice, lowest)
