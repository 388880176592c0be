"""Suits and cards, as people name them in options and files."""

import re
from collections.abc import Mapping
from contextlib import suppress

from tripot.config.errors import InputError, unknown
from tripot.config.values import fold
from tripot_evaluators.cards import (
    JOKER,
    SUIT_NAMES,
    Cards,
    card_name,
    format_cards,
    parse_cards,
    read_cards,
    read_suit,
)

_BETWEEN_SUITS = re.compile(r"(?<!-de)(?<!-of)-(?!de-|of-)")


def suit_named(text: str, rank: str) -> str:
    """From `hearts`, `heart`, `cœur`, `h`, `♥` or the card, such as `Ah` or `as de cœur`."""
    suit = read_suit(fold(text))
    with suppress(ValueError):
        (card,) = map(card_name, read_cards(fold(text)))
        suit = read_suit(card.lower().removeprefix(rank))
    if suit is None:
        raise unknown("suit", text, SUIT_NAMES)
    return SUIT_NAMES[suit]


def suits_named(text: str, rank: str) -> list[str]:
    """Several, with hyphens or spaces between them."""
    return [suit_named(word, rank) for word in _BETWEEN_SUITS.split(fold(text))]


def split_names(text: str) -> list[str]:
    """The Rats of an order. An underscore is part of a name, unless all of them are suits."""
    with suppress(InputError):
        return suits_named(text, "k")
    return _BETWEEN_SUITS.split("_".join(map(fold, text.split("_"))))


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
