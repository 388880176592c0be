"""Piles of cards. The same methods run as plain Python and compiled."""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.extending import register_jitable

from tripot_evaluators.indexing import at
from tripot_evaluators.jit import Emitter, primitive
from tripot_evaluators.jit.pipelines import HELPER

LENGTH, IS_HIDDEN, FIRST_CARD = range(3)
"""The words of a pile."""
for_rules = register_jitable(pipeline_class=HELPER)
"""Marks a function that a designer's code may call, plain or compiled. It may make lists."""


def _emit_whole(kind: Any) -> tuple[Any, Emitter] | None:
    if not isinstance(kind, types.Integer | types.Boolean):
        return None
    return types.int64, lambda context, builder, value: context.cast(
        builder, value, kind, types.int64
    )


@primitive(_emit_whole)
def whole(number: Any) -> int:
    if not hasattr(number, "__index__"):
        raise TypeError(f"the state holds whole numbers only, not {number!r}; divide with //")
    return int(number)


@for_rules
def sort_in_place(cards: Any) -> None:
    for end in range(1, len(cards)):
        for place in range(end, 0, -1):
            if cards[place - 1] > cards[place]:
                cards[place - 1], cards[place] = cards[place], cards[place - 1]


class Pile:
    """A row of cards, each a whole number. The last is the top."""

    __slots__ = ("_words",)

    def __init__(self, words: Any) -> None:
        self._words = words

    def _known_length(self) -> int:
        if self._words[IS_HIDDEN]:
            raise LookupError("this pile is hidden from the player; only its len() is known")
        return self._words[LENGTH]

    def _cards(self) -> Any:
        return self._words[FIRST_CARD : FIRST_CARD + self._known_length()]

    def _counted_up(self, index: int) -> int:
        length = self._words[LENGTH]
        if not -length <= index < length:
            raise IndexError("there is no such place in this pile")
        return index + (length if index < 0 else 0)

    def _place(self, index: int) -> int:
        self._known_length()
        return FIRST_CARD + self._counted_up(index)

    def _is_known(self, place: int) -> bool:
        return self._words[IS_HIDDEN] == 0

    def _mark_at(self, place: int) -> int:
        """Who knows the card there, in a pile that keeps track of that."""
        return 0

    def _marks(self) -> Any:
        raise TypeError("every player sees these numbers already; use secret_number()")

    def _put(self, card: int, mark: int) -> None:
        self.add(card)

    def _held(self) -> list[tuple[int, int]]:
        return [(self._card_at(place), self._mark_at(place)) for place in range(len(self))]

    def _to_shuffle(self) -> Any:
        return self._cards()

    def __len__(self) -> int:
        return self._words[LENGTH]

    def __bool__(self) -> bool:
        return self._words[LENGTH] > 0

    def __iter__(self) -> Iterator[int]:
        return iter(self._cards())

    def __contains__(self, card: int) -> bool:
        return self.count(card) > 0

    def __getitem__(self, index: Any) -> Any:
        return self._slice(index) if isinstance(index, slice) else self._card_at(index)

    def _card_at(self, index: int) -> int:
        return self._words[at(self._place(index))]

    def _slice(self, index: slice) -> list[int]:
        return list(self)[index]

    def __setitem__(self, index: int, card: int) -> None:
        self._words[at(self._place(index))] = whole(card)

    def __eq__(self, other: object) -> bool:
        raise TypeError("a pile is not compared as a whole; use len(pile) or list(pile)")

    def __getattr__(self, name: str) -> Any:
        known = ", ".join(method for method in vars(Pile) if method[0] != "_")
        raise AttributeError(f"a pile has no {name}, only {known}; list(pile) gives a copy")

    def __repr__(self) -> str:
        return f"[{len(self)} hidden]" if self._words[IS_HIDDEN] else repr(list(self))

    def count(self, card: int) -> int:
        found = 0
        for each in self._cards():
            found += each == card
        return found

    def index(self, card: int) -> int:
        for place, each in enumerate(self._cards()):
            if each == card:
                return place
        raise ValueError("that card is not in this pile")

    def add(self, card: int) -> None:
        """Put a card on top."""
        place = FIRST_CARD + self._words[LENGTH]
        if place == len(self._words):
            raise OverflowError("this pile is full; give it more room, as in face_up(size=200)")
        self._words[at(place)] = whole(card)
        self._words[LENGTH] += 1

    def draw(self) -> int:
        """Take the top card."""
        if self._words[LENGTH] == 0:
            raise IndexError("a card is drawn from an empty pile")
        card = self[-1]
        self._words[LENGTH] -= 1
        return card

    def pop(self, index: int = -1) -> int:
        """Take the card at a place."""
        card, cards = self._card_at(index), self._cards()
        for place in range(self._counted_up(index), len(cards) - 1):
            cards[place] = cards[place + 1]
        self._words[LENGTH] -= 1
        return card

    def remove(self, card: int) -> None:
        cards = self._cards()
        for place in range(self.index(card), len(cards) - 1):
            cards[place] = cards[place + 1]
        self._words[LENGTH] -= 1

    def sort(self) -> None:
        """The highest card comes on top."""
        sort_in_place(self._cards())

    def clear(self) -> None:
        self._words[LENGTH] = 0

    def take_all(self, other: "Pile") -> None:
        """Move all the cards of another pile on top of this one."""
        for card in other:
            self.add(card)
        other.clear()

    def swap(self, other: "Pile") -> None:
        """Exchange all the cards of two piles."""
        mine, theirs = self._held(), other._held()
        self._refill(theirs)
        other._refill(mine)

    def _refill(self, held: list[tuple[int, int]]) -> None:
        self._words[LENGTH] = 0
        for card, mark in held:
            self._put(card, mark)

    def fill(self, sheet: Any) -> None:
        """Add every copy of every card of a sheet."""
        for card in range(len(sheet)):
            for _ in range(sheet[card].copies):
                self.add(card)

    def known(self) -> list[int]:
        """Those of its cards that the player knows."""
        return [self._card_at(place) for place in range(len(self)) if self._is_known(place)]

    def could_be(self, index: int, card: int) -> bool:
        """Whether the card at a place may be this one, for all that the player was told."""
        return not self._is_known(self._counted_up(index)) or self._card_at(index) == card


def cards_of(pile: Pile | list[Any]) -> Any:
    """Those of a pile or a list, to be shuffled where they lie."""
    if not isinstance(pile, Pile | list):
        raise TypeError("only one pile or a list can be shuffled, as in game.shuffle(game.deck)")
    return pile._to_shuffle() if isinstance(pile, Pile) else pile


class Piles:
    """A pile for each seat."""

    __slots__ = ("_stride", "_words")

    def __init__(self, words: Any, stride: int) -> None:
        self._words, self._stride = words, stride

    def __len__(self) -> int:
        return len(self._words) // self._stride

    def __getitem__(self, seat: int) -> Pile:
        start = seat * self._stride + (len(self._words) if seat < 0 else 0)
        if not 0 <= start < len(self._words):
            raise IndexError("there is no such seat; seats count from 0")
        return self._pile_at(start)

    def _pile_at(self, start: int) -> Pile:
        return Pile(self._words[start : start + self._stride])

    def pass_on(self) -> None:
        """Each seat's pile goes to the next seat."""
        held = self[-1]._held()
        for seat in range(len(self)):
            passed, held = held, self[seat]._held()
            self[seat]._refill(passed)

    def __setitem__(self, seat: int, pile: Any) -> None:
        raise TypeError(
            "a seat's pile cannot be replaced. Move its cards with take_all(), or exchange two "
            "with game.hands[0].swap(game.hands[1])"
        )

    def _piles(self) -> list[Pile]:
        return [self[seat] for seat in range(len(self))]

    def __iter__(self) -> Iterator[Pile]:
        return iter(self._piles())

    def __repr__(self) -> str:
        return repr(list(self))
