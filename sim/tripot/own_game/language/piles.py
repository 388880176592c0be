"""Piles of cards. The same methods run as plain Python and compiled."""

from collections.abc import Iterator
from typing import Any

from numba import types

from tripot_evaluators.jit import Emitter, primitive

LENGTH, IS_HIDDEN, FIRST_CARD = range(3)
"""The words of a pile."""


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

    def _place(self, index: int) -> int:
        length = self._known_length()
        if not -length <= index < length:
            raise IndexError("there is no such place in this pile")
        return FIRST_CARD + index + (length if index < 0 else 0)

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
        return self._words[self._place(index)]

    def _slice(self, index: slice) -> list[int]:
        return list(self)[index]

    def __setitem__(self, index: int, card: int) -> None:
        self._words[self._place(index)] = whole(card)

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
        self._words[place] = whole(card)
        self._words[LENGTH] += 1

    def draw(self) -> int:
        """Take the top card."""
        if self._words[LENGTH] == 0:
            raise IndexError("a card is drawn from an empty pile")
        card = self[-1]
        self._words[LENGTH] -= 1
        return card

    def remove(self, card: int) -> None:
        cards = self._cards()
        for place in range(self.index(card), len(cards) - 1):
            cards[place] = cards[place + 1]
        self._words[LENGTH] -= 1

    def sort(self) -> None:
        """The highest card comes on top."""
        cards = self._cards()
        for end in range(1, len(cards)):
            for place in range(end, 0, -1):
                if cards[place - 1] > cards[place]:
                    cards[place - 1], cards[place] = cards[place], cards[place - 1]

    def clear(self) -> None:
        self._words[LENGTH] = 0

    def take_all(self, other: "Pile") -> None:
        """Move all the cards of another pile on top of this one."""
        for card in other:
            self.add(card)
        other.clear()


def cards_of(pile: Pile | list[Any]) -> Any:
    """Those of a pile or a list, to be changed where they lie."""
    if not isinstance(pile, Pile | list):
        raise TypeError("only one pile or a list can be shuffled, as in game.shuffle(game.deck)")
    return pile._cards() if isinstance(pile, Pile) else pile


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
        return Pile(self._words[start : start + self._stride])

    def __setitem__(self, seat: int, pile: Any) -> None:
        raise TypeError(
            "a seat's pile cannot be replaced. Move its cards with take_all(), by way of a spare "
            "pile if two are swapped"
        )

    def _piles(self) -> list[Pile]:
        return [self[seat] for seat in range(len(self))]

    def __iter__(self) -> Iterator[Pile]:
        return iter(self._piles())

    def __repr__(self) -> str:
        return repr(list(self))
