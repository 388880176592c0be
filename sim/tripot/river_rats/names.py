"""Suits and cards, as people name them in options and files."""

from collections.abc import Mapping

from tripot.config.errors import InputError
from tripot.config.values import fold, one_of
from tripot_evaluators.cards import (
    JOKER,
    SUIT_LETTERS,
    SUIT_NAMES,
    SYMBOLS,
    Cards,
    format_cards,
    parse_cards,
)


def suit_named(text: str, rank: str) -> str:
    """From `hearts`, `heart`, `h`, `♥` or the card, such as `Ah`."""
    word = fold(text).translate(SYMBOLS)
    for letter, name in zip(SUIT_LETTERS, SUIT_NAMES, strict=True):
        if word in (letter, rank + letter, name[:-1]):
            return name
    return one_of("suit", text, SUIT_NAMES)


def distinct_cards(texts: Mapping[str, str], joker_in: str = "") -> dict[str, Cards]:
    """The cards in each named place. No card may lie in two."""
    places: dict[str, Cards] = {}
    for name, text in texts.items():
        try:
            cards = parse_cards(text)
        except ValueError as error:
            raise InputError(f"{name}: {error}") from None
        if cards & JOKER and name != joker_in:
            raise InputError(f"{name} cannot hold a Joker")
        for other, held in places.items():
            if cards & held:
                raise InputError(
                    f"{format_cards(cards & held)} cannot be in both {other} and {name}"
                )
        places[name] = cards
    return places
