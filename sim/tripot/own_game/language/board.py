"""The `game` that a designer's functions are handed, and the `view` that a strategy is."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from tripot.bots.seat import USERS_WORDS
from tripot.own_game.language.declarations import MOST_SIDES
from tripot.own_game.language.layout import (
    HEADER,
    NUMBER,
    PILE,
    PILES,
    ROLES,
    SWITCH,
    TRACKED_PILE,
    TRACKED_PILES,
    Field,
    Header,
    Layout,
)
from tripot.own_game.language.moves import Move, code_of, move_of
from tripot.own_game.language.piles import LENGTH, Pile, Piles, cards_of, whole
from tripot.own_game.language.tracking import TrackedPile, TrackedPiles
from tripot.user_code.compiling.constants import word_of
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import struct_at, words_at
from tripot_evaluators.rng import below, uniform

READ_ONLY = ("players", "moves_made")
_PUBLIC = ("seat", *READ_ONLY)
HEADER_FIELDS = tuple(
    Field(name if name in _PUBLIC else f"_{name}", NUMBER, place)
    for place, name in enumerate(HEADER)
    if name != "legal"
)


@kernel
def _below(address: int, limit: int) -> int:
    return below(struct_at(address, Header), limit)


@kernel
def _uniform(address: int) -> float:
    return uniform(struct_at(address, Header))


class Board:
    """Each game has a subclass with its own fields. The methods run plain and compiled."""

    __slots__ = ("_address", "_words")
    seat: int
    players: int
    _address: int
    _words: Any
    _memory: int
    _legal: Pile
    _ledger: Pile

    @property
    def moves(self) -> list[Move]:
        """The legal moves."""
        return [move_of(code) for code in self._legal]

    @property
    def memory(self) -> Any:
        """A strategy's 64 whole numbers: this seat's alone, and zero as each game starts."""
        if not self._memory:
            raise AttributeError("only a strategy's view has a memory")
        return words_at(self._memory, USERS_WORDS)

    def roll(self, sides: int = 6) -> int:
        """A die: from 1 to `sides`."""
        if not 1 <= sides <= MOST_SIDES:
            raise ValueError("a die has from one to a million sides")
        return 1 + _below(self._address, whole(sides))

    def random(self) -> float:
        """From 0 up to, but never, 1."""
        return _uniform(self._address)

    def shuffle(self, pile: Pile | list[Any]) -> None:
        cards = cards_of(pile)
        self._ledger._words[LENGTH] = 0  # Cards that were taken may be among them.
        for place in range(1, len(cards)):
            other = _below(self._address, place + 1)
            cards[place], cards[other] = cards[other], cards[place]

    def next_player(self) -> None:
        """The next seat is to move."""
        self.seat = 0 if self.seat + 1 == self.players else self.seat + 1  # type: ignore[misc]

    def _offer(self, move: Move) -> None:
        self._legal.add(code_of(move))


RESERVED = (*(name for name in vars(Board) if name[0] != "_"), *_PUBLIC, "rules")


def _property(field: Field, roles: Mapping[int, str]) -> property:
    name, kind, place, size = field

    def write(board: Board, value: Any) -> None:
        if name in READ_ONLY or kind == ROLES:
            raise AttributeError(f"{name} cannot be changed")
        if kind not in (NUMBER, SWITCH):
            raise AttributeError(f"{name} cannot be replaced; change it with add, remove or clear")
        if kind == SWITCH and value not in (False, True):
            raise TypeError(f"{name} is True or False, not {value}")
        board._words[place] = whole(value)

    def words(board: Board, times: int = 1) -> Any:
        return board._words[place : place + times * size]

    readers = {
        NUMBER: lambda board: board._words[place],
        SWITCH: lambda board: board._words[place] != 0,
        PILE: lambda board: Pile(board._words[place : place + size]),
        PILES: lambda board: Piles(words(board, board.players), size),
        TRACKED_PILE: lambda board: TrackedPile(words(board), board._words, place),
        TRACKED_PILES: lambda b: TrackedPiles(words(b, b.players), size, b._words, place),
        ROLES: lambda board: tuple(roles[word] for word in words(board)[: board.players]),
    }
    return property(readers[kind], write)


def fields_of(layout: Layout) -> tuple[Field, ...]:
    return (*HEADER_FIELDS, *layout.fields.values(), layout.legal, layout.ledger)


def plain_boards(layout: Layout, rules_at: Any) -> Any:
    """A function from the address of a position to its Board. `rules_at` reads the settings."""
    roles = {word_of(name): name for name in getattr(layout.parts.get(layout.roles), "names", ())}
    members: dict[str, Any] = {field.name: _property(field, roles) for field in fields_of(layout)}
    members |= {"__slots__": (), "rules": property(lambda board: rules_at(board._settings))}
    kind = type("State", (Board,), members)

    @lru_cache(maxsize=256)
    def board_at(address: int) -> Board:
        board: Board = kind()
        board._address = address
        board._words = words_at(address, layout.ledger.place + layout.ledger.size)
        return board

    return board_at
