"""For writing a River Rats strategy: a function `choose(view)` that returns one of `view.moves`.

Everything here works alike in plain Python and compiled.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from tripot.bots.delegation import BuiltIn
from tripot.bots.seat import next_random
from tripot.river_rats.engine.hands import judge, order_hands
from tripot.river_rats.engine.moves import (
    CARDS_NAMED,
    DISCARD,
    DRAW,
    OFFER,
    PASS,
    PEEK,
    PLAY,
    PUSH,
    RAISE,
    REMOVE,
    REMOVE_HIDDEN,
    STOCK,
    SWAP,
    TAKE,
    WILD,
    card_in,
    format_move,
    incoming,
    kind_of,
    move_of,
)
from tripot.river_rats.engine.state import NO_PATTERN, Rules
from tripot.river_rats.engine.threat import Threat, chance_against, weigh_rat
from tripot_evaluators.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    JOKER_CARD,
    SPADES,
    SUIT_BITS,
    Cards,
    card_name,
)
from tripot_evaluators.cards import JOKER as _JOKER_MASK
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.methods import compile_methods
from tripot_evaluators.jit.structs import Struct, clear, scratch
from tripot_evaluators.ranking import (
    FLUSH,
    FULL_HOUSE,
    HIGH_CARD,
    PAIR,
    QUADS,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIPS,
    TWO_PAIR,
    best_wild,
    category_of,
    value_of,
)

__all__ = [
    "CLUBS",
    "DIAMONDS",
    "DISCARD",
    "DRAW",
    "FLUSH",
    "FULL_HOUSE",
    "HEARTS",
    "HIGH_CARD",
    "JOKER",
    "NO_CARD",
    "OFFER",
    "PAIR",
    "PASS",
    "PEEK",
    "PLAY",
    "PUSH",
    "QUADS",
    "RAISE",
    "REMOVE",
    "REMOVE_HIDDEN",
    "SPADES",
    "STOCK",
    "STRAIGHT",
    "STRAIGHT_FLUSH",
    "SWAP",
    "TAKE",
    "TRIPS",
    "TWO_PAIR",
    "WILD",
    "Card",
    "Move",
    "View",
    "built_in",
    "category",
    "count_rank",
    "count_suit",
]

_ACE = 14


class Card(NamedTuple):
    rank: int
    """2 to 14, the Ace."""
    suit: int

    def __repr__(self) -> str:
        return card_name(_place(self)) if _place(self) >= 0 else "no card"


NO_CARD = Card(0, -1)
JOKER = Card(15, -1)


class Move(NamedTuple):
    kind: int
    card: Card = NO_CARD
    """In a swap, the card that leaves the collective hand."""
    other: Card = NO_CARD
    """In a swap, the card that comes in."""

    def __repr__(self) -> str:
        try:
            return format_move(
                move_of(self.kind, max(0, _place(self.card)), max(0, _place(self.other)))
            )
        except (TypeError, IndexError, AttributeError):
            return tuple.__repr__(self)


@register_jitable
def _place(card: Card) -> int:
    """The card's bit in a mask, or -1."""
    if card.rank == JOKER.rank:
        return JOKER_CARD
    is_card = 2 <= card.rank <= _ACE and CLUBS <= card.suit <= SPADES
    return card.suit * SUIT_BITS + _ACE - card.rank if is_card else -1


@register_jitable
def _card_at(place: int) -> Card:
    return JOKER if place == JOKER_CARD else Card(_ACE - place % SUIT_BITS, place // SUIT_BITS)


@register_jitable
def _readable(view: Any, code: int) -> Move:
    named = CARDS_NAMED[kind_of(code)]
    card = _card_at(card_in(code)) if named > 0 else NO_CARD
    return Move(kind_of(code), card, _card_at(incoming(code)) if named > 1 else NO_CARD)


@register_jitable
def _mask(cards: list[Card]) -> Cards:
    mask = 0
    for card in cards:
        if _place(card) >= 0:
            mask |= 1 << _place(card)
    return mask


@register_jitable
def _listed(mask: Cards) -> list[Card]:
    return [_card_at(place) for place in range(4 * SUIT_BITS) if mask >> place & 1]


@kernel
def _value(cards: Cards) -> int:
    return value_of(best_wild(cards) if cards & _JOKER_MASK else cards)


class _Sample(Struct):
    threat: Threat
    rules: Rules
    luck: int


@kernel
def _win_chance(
    cards: Cards, shown: Cards, hidden: int, pool: Cards, showdown: tuple[Cards, bool, int, bool]
) -> float:
    sample = scratch(_Sample)
    rules, sample.luck = sample.rules, shown
    clear(rules)
    rules.deck, rules.rat_has_wild, rules.least_winning_hand, rules.flush_beats_full_house = (
        showdown
    )
    order_hands(rules)
    weigh_rat(sample.threat, rules, shown, hidden, pool & ~cards, sample)
    return chance_against(sample.threat, judge(cards, 0, NO_PATTERN, rules)[0])


@register_jitable
def category(cards: list[Card]) -> int:
    """The kind of hand that any number of cards make: HIGH_CARD up to STRAIGHT_FLUSH."""
    return category_of(_value(_mask(cards)))


@register_jitable
def count_suit(cards: list[Card], suit: int) -> int:
    return len([card for card in cards if card.suit == suit])


@register_jitable
def count_rank(cards: list[Card], rank: int) -> int:
    return len([card for card in cards if card.rank == rank])


class View(NamedTuple):
    """What the player to move sees. Read its fields by name: their order is not public."""

    moves: list[Move]
    hand: list[Card]
    market: list[Card]
    collective: list[Card]
    """The cards of the collective hand that you know, a wild JOKER included."""
    face_down: int
    """How many more it holds, that you do not know."""
    slots: int
    """How many cards it still needs."""
    rat: int
    """The suit of the Rat being fought."""
    beaten_rat: int
    """The suit of the last Rat beaten, or -1."""
    rat_cards: list[Card]
    hidden_cards: int
    prediction: int
    """A category; HIGH_CARD if nothing is asked for."""
    stake: int
    crew_debt: int
    crew_debt_limit: int
    rat_debt: int
    rat_debt_limit: int
    jokers: int
    locked_jokers: int
    players: int
    seat: int
    """Counted from 0."""
    aces: list[int]
    partner_cards: list[Card]
    """Those that the others are known to hold."""
    deck_size: int
    memory: np.ndarray[Any, Any]
    """64 whole numbers for your own use: this seat's alone, and zero at the start of each game."""
    rats_to_come: int
    """How many must be beaten after this one."""
    lost_round_debt: int
    """What a lost round costs on top of the stake."""
    rat_has_wild: bool
    """The Rat holds a wild card besides `rat_cards` and its hidden ones."""
    least_winning_hand: int
    """A category."""
    flush_beats_full_house: bool
    private: tuple[Any, ...]

    def unseen(self) -> list[Card]:
        """The cards whose place you do not know."""
        return _listed(self.private[0])

    def discards(self) -> list[Card]:
        return _listed(self.private[1])

    def collective_after(self, move: Move) -> list[Card]:
        """The collective hand after a move. For TAKE: if that card were then played."""
        cards = [card for card in self.collective if move.kind != SWAP or card != move.card]
        if move.kind in (PLAY, TAKE, SWAP, WILD):
            cards.append(
                JOKER if move.kind == WILD else move.other if move.kind == SWAP else move.card
            )
        return cards

    def win_chance(self, cards: list[Card]) -> float:
        """The share of 256 possible Rat hands that these cards beat now, kickers aside."""
        shown, pool, deck = _mask(self.rat_cards), self.private[2], self.private[4]
        showdown = deck, self.rat_has_wild, self.least_winning_hand, self.flush_beats_full_house
        return _win_chance(_mask(cards), shown, self.hidden_cards, pool, showdown)

    def random(self) -> float:
        """From 0 up to 1, out of this seat's own stream, so that a seed repeats."""
        return next_random(self.private[3])


compile_methods(View)


def built_in(name: str) -> Callable[[View], Move]:
    """A function that gives the move of a built-in strategy, such as `built_in("learned")(view)`.

    Make it once, outside `choose`. The name takes settings, as on the command line.
    """
    return BuiltIn(name, _readable)
