"""The poker evaluator's core: no tables, and one code for a single mask and for a vector of them.

A hand is read as sets of ranks, 13 bits each. Its value holds, from the top down, its category,
the ranks that make the category and the kickers, so that values compare as hands do.
"""

from typing import Any

from tripot_evaluators.cards import (
    CLUBS,
    DECK,
    DIAMONDS,
    HAND_CARDS,
    HEARTS,
    JOKER,
    RANKS,
    SPADES,
    Cards,
)
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, first, last, mirror
from tripot_evaluators.jit.halves import join, quarter
from tripot_evaluators.jit.lanes import how_many, where
from tripot_evaluators.masks import only, rest, top

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
CATEGORIES = 9
CATEGORY_SHIFT = 28
WIDTH = 32
"""Hands in a vector. Where that takes several registers, their work overlaps."""

Value = int


@inlined
def suits_of(cards: Any) -> tuple[Any, Any, Any, Any]:
    return (
        quarter(cards, CLUBS),
        quarter(cards, DIAMONDS),
        quarter(cards, HEARTS),
        quarter(cards, SPADES),
    )


@inlined
def repeats(suits: tuple[Any, Any, Any, Any]) -> tuple[Any, Any, Any, Any]:
    """The ranks held at least once, twice, three times and four times."""
    either_low, both_low = suits[0] | suits[1], suits[0] & suits[1]
    either_high, both_high = suits[2] | suits[3], suits[2] & suits[3]
    return (
        either_low | either_high,
        both_low | both_high | either_low & either_high,
        both_low & either_high | both_high & either_low,
        both_low & both_high,
    )


@inlined
def straights(ranks: Any) -> Any:
    """The top ranks of all runs of five. The Ace is copied below the Two first."""
    ranks = ranks | (ranks & 1) << RANKS
    twos = ranks & ranks >> 1
    return twos & twos >> 2 & ranks >> 4


@inlined
def pack(category: Any, made: Any, kickers: Any) -> Any:
    """Mirrored, a higher rank is a higher bit, so sets of ranks compare as numbers."""
    made, kickers = mirror(made), mirror(kickers)
    return join(category << 12 | made >> 4, made << 12 | kickers >> 1)


@inlined
def _rate(held: tuple[Any, Any, Any, Any], flush: Any) -> Any:
    """The value of a hand with these repeats, and these ranks (or none) in its flush suit."""
    once, twice, thrice, four = held
    has_pair, has_trips, has_quads, has_flush = twice != 0, thrice != 0, four != 0, flush != 0
    group = top(where(has_quads, four, where(has_trips, thrice, twice)))
    second = top(twice ^ group)
    has_second = second != 0

    # Each rank that is dropped from `others` is a kicker: 1 with quads or two pair, up to 5.
    made = where(has_trips, group, group | second)
    others = where(has_flush, flush, once ^ made)
    after_one = rest(others)
    after_two = rest(after_one)
    after_three = rest(after_two)
    after_five = rest(rest(after_three))
    left = where(has_second, after_one, where(has_pair, after_three, after_five))
    kickers = where(has_flush, 0, others ^ where(has_trips, after_two, left))
    category = where(has_second, TWO_PAIR, where(has_pair, PAIR, HIGH_CARD))
    category = where(has_flush, FLUSH, where(has_trips, TRIPS, category))
    made = where(has_flush, flush ^ after_five, made)

    run = top(straights(where(has_flush, flush, once)))
    has_run = run != 0
    category = where(has_run, where(has_flush, STRAIGHT_FLUSH, STRAIGHT), category)
    made, kickers = where(has_run, run, made), where(has_run, 0, kickers)

    house = where(has_quads, QUADS, where(has_trips & has_second, FULL_HOUSE, HIGH_CARD))
    housed = house > category
    return pack(
        where(housed, house, category),
        where(housed, group, made),
        where(housed, where(has_quads, top(once ^ group), second), kickers),
    )


@inlined
def _larger(left: Any, right: Any) -> Any:
    return where(left > right, left, right)


@inlined
def _flush_in(suit: Any) -> Any:
    return where(count(suit) >= HAND_CARDS, suit, 0)


@compiled
def _rate_many_flushes(cards: Any) -> Any:
    """Try each suit as the flush."""
    suits = suits_of(cards)
    held = repeats(suits)
    best = _rate(held, _flush_in(suits[0]))
    for suit in suits[1:]:
        best = _larger(best, _rate(held, _flush_in(suit)))
    return best


@inlined
def evaluate(cards: Any) -> Any:
    """The value of a mask with no Joker, or of each mask in a vector."""
    suits = suits_of(cards)
    held = repeats(suits)
    flushes = _flush_in(suits[0]), _flush_in(suits[1]), _flush_in(suits[2]), _flush_in(suits[3])
    # With one flush at most, the sum of the flushes is the largest of them.
    larger = _larger(_larger(flushes[0], flushes[1]), _larger(flushes[2], flushes[3]))
    if how_many(flushes[0] + flushes[1] + flushes[2] + flushes[3] != larger):
        return _rate_many_flushes(cards)
    return _rate(held, larger)


@compiled
def value_of(cards: Cards) -> Value:
    """The value of one mask with no Joker."""
    return evaluate(cards)


@compiled
def best_wild(cards: Cards) -> Cards:
    """The cards, with their Joker as the card that makes the highest hand."""
    cards &= ~JOKER
    best, best_value = cards, 0
    choices = DECK & ~cards
    while choices:
        hand = cards | only(first(choices))
        value = value_of(hand)
        if value > best_value:
            best, best_value = hand, value
        choices = rest(choices)
    return best


@inlined
def category_of(value: Any) -> Any:
    return value >> CATEGORY_SHIFT


@inlined
def top_card_only(flush: Value) -> Value:
    """A flush's value, as if it had its top card alone."""
    ranks = flush & (1 << CATEGORY_SHIFT) - 1
    return flush ^ ranks | 1 << last(ranks)


@compiled
def makes(cards: Cards, category: int) -> bool:
    """Whether some five of the cards are exactly this category.

    A straight flush also counts as a straight and as a flush.
    """
    suits = suits_of(cards)
    once, twice, thrice, four = repeats(suits)
    flushes = runs = 0
    for suit in suits:
        flushes |= _flush_in(suit)
        runs |= straights(suit)
    made = (
        ((twice != 0) & (count(once) >= 4)) << PAIR
        | ((rest(twice) != 0) & (count(once) >= 3)) << TWO_PAIR
        | ((thrice != 0) & (count(once) >= 3)) << TRIPS
        | (straights(once) != 0) << STRAIGHT
        | (flushes != 0) << FLUSH
        | ((thrice != 0) & (rest(twice) != 0)) << FULL_HOUSE
        | (four != 0) << QUADS
        | (runs != 0) << STRAIGHT_FLUSH
    )
    return made >> category & 1 != 0
