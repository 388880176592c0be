"""Score poker hands of five cards or more, with at most one wild Joker."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripot_evaluators.cards import DECK, HAND_CARDS, JOKER, SUIT_BITS, Card, Cards, cards_in
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.lanes import how_many, load, store
from tripot_evaluators.jit.structs import Array, Struct, clear, scratch
from tripot_evaluators.ranking import (
    CATEGORY_SHIFT,
    STRAIGHT,
    STRAIGHT_FLUSH,
    WIDTH,
    best_wild,
    evaluate,
    value_of,
)

__all__ = ["category", "evaluate_many"]


class _Tail(Struct):
    masks: Annotated[Array, np.uint64, WIDTH]
    values: Annotated[Array, np.uint32, WIDTH]


@kernel
def _evaluate_plain(masks: Array, values: Array) -> bool:
    """Score every mask as if it had no Joker. Say whether any holds more than plain cards."""
    tail = scratch(_Tail)
    clear(tail)
    whole = len(masks) - len(masks) % WIDTH
    for place in range(whole, len(masks)):
        tail.masks[place - whole] = masks[place]
    seen = load(tail.masks, 0, WIDTH)
    store(tail.values, 0, evaluate(seen))
    for place in range(whole, len(masks)):
        values[place] = tail.values[place - whole]
    for start in range(0, whole, WIDTH):
        cards = load(masks, start, WIDTH)
        seen |= cards
        store(values, start, evaluate(cards))
    return how_many(seen & ~DECK != 0) > 0


@kernel
def _evaluate_wild(masks: Array, values: Array) -> None:
    for place in range(len(masks)):
        if masks[place] & JOKER:
            values[place] = value_of(best_wild(masks[place]))


def evaluate_many(masks: ArrayLike) -> NDArray[np.uint32]:
    """The value of the best five cards of each mask from `parse_cards`. Higher wins."""
    given = np.asarray(masks)
    if given.size and given.dtype.kind not in "iu":
        raise ValueError(f"masks are whole numbers from parse_cards, not {given.dtype}")
    flat = np.ascontiguousarray(given, np.uint64).reshape(-1)
    values = np.empty(flat.size, np.uint32)
    if _evaluate_plain(flat, values):
        if np.any(flat & ~np.uint64(DECK | JOKER)):
            raise ValueError("a mask holds something that is no card; make masks with parse_cards")
        _evaluate_wild(flat.view(np.int64), values)
    return values.reshape(given.shape)


def category(values: ArrayLike) -> NDArray[Any]:
    """The kind of hand of each value: 0 (high card) to 8 (straight flush)."""
    return np.asarray(values).astype(np.int64) >> CATEGORY_SHIFT


def best_five(cards: Cards) -> list[Card]:
    """The five cards that make the hand, in the order said aloud. A Joker is the card it became."""
    if cards & JOKER:
        cards = best_wild(cards)
    value = value_of(cards)
    for card in reversed(cards_in(cards)):
        if cards.bit_count() > HAND_CARDS and value_of(cards ^ 1 << card) == value:
            cards ^= 1 << card
    five = cards_in(cards)
    ranks = [card % SUIT_BITS for card in five]
    if category(value) in (STRAIGHT, STRAIGHT_FLUSH) and ranks[1] - ranks[0] > 1:
        return five[1:] + five[:1]
    return sorted(five, key=lambda card: -ranks.count(card % SUIT_BITS))
