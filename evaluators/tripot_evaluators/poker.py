"""Score poker hands of five cards or more, with at most one wild Joker."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripot_evaluators.cards import DECK, HAND_CARDS, JOKER, RANKS, SUIT_BITS, Card, Cards, cards_in
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.lanes import Lanes, how_many, load, store
from tripot_evaluators.jit.structs import Array, Struct, scratch
from tripot_evaluators.ranking import (
    CATEGORY_SHIFT,
    STRAIGHT,
    STRAIGHT_FLUSH,
    WIDTH,
    best_wild,
    evaluate,
    evaluate_wild,
    line_of,
    pack,
    rate,
    repeats,
    suits_of,
    value_of,
)

__all__ = ["category", "evaluate_many"]


class _Spare(Struct):
    """Room for a whole vector, where an array may end within one."""

    masks: Annotated[Array, np.uint64, WIDTH]
    values: Annotated[Array, np.uint32, WIDTH]


@inlined
def _load_some(masks: Array, start: int, spare: _Spare) -> Lanes:
    if start + WIDTH <= len(masks):
        return load(masks, start, WIDTH)
    for lane in range(WIDTH):
        spare.masks[lane] = masks[min(start + lane, len(masks) - 1)]
    return load(spare.masks, 0, WIDTH)


@inlined
def _store_some(values: Array, start: int, spare: _Spare, lanes: Lanes) -> None:
    if start + WIDTH <= len(values):
        store(values, start, lanes)
        return
    store(spare.values, 0, lanes)
    for place in range(start, len(values)):
        values[place] = spare.values[place - start]


@inlined
def _score_usual(masks: Array, values: Array, first: int) -> int:
    """Score hands of plain cards with one flush at most. Say where it stopped.

    Each vector is read while the one before it is rated, so the processor has two jobs at hand.
    """
    last = (len(masks) // WIDTH - 1) * WIDTH
    if first >= last:
        return first
    suits = suits_of(load(masks, first, WIDTH))
    held = repeats(suits)
    line, flushes = line_of(suits, held[0])
    for start in range(first, last, WIDTH):
        jokers = held[0] >> RANKS - 1  # above 1 if a bit is set beyond the ranks
        if how_many(flushes | jokers > 1):
            return start
        suits = suits_of(load(masks, start + WIDTH, WIDTH))
        category, made, kickers = rate(held, line, flushes)
        held = repeats(suits)
        line, flushes = line_of(suits, held[0])
        store(values, start, pack(category, made, kickers))
    return last


@kernel
def _evaluate_plain(masks: Array, values: Array) -> bool:
    """Whether all were plain cards. If not, it gives up."""
    spare, start = scratch(_Spare), 0
    while start < len(masks):
        start = _score_usual(masks, values, start)
        cards = _load_some(masks, start, spare)
        if how_many(cards & ~DECK != 0):
            return False
        _store_some(values, start, spare, evaluate(cards))
        start += WIDTH
    return True


@kernel
def _evaluate_wild(masks: Array, values: Array) -> None:
    spare = scratch(_Spare)
    for start in range(0, len(masks), WIDTH):
        _store_some(values, start, spare, evaluate_wild(_load_some(masks, start, spare)))


def evaluate_many(masks: ArrayLike) -> NDArray[np.uint32]:
    """The value of the best five cards of each mask from `parse_cards`. Higher wins."""
    given = np.asarray(masks)
    if given.size and given.dtype.kind not in "iu":
        raise ValueError(f"masks are whole numbers from parse_cards, not {given.dtype}")
    flat = np.ascontiguousarray(given, np.uint64).reshape(-1)
    values = np.empty(flat.size, np.uint32)
    if not _evaluate_plain(flat, values):
        if np.bitwise_or.reduce(flat) & ~np.uint64(DECK | JOKER):
            raise ValueError("a mask holds something that is no card; make masks with parse_cards")
        _evaluate_wild(flat, values)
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
