"""How strong the Rat may be: a sample of its possible hands, scored by the SIMD evaluator."""

from typing import Annotated, Any

import numpy as np

from tripot.river_rats.engine.hands import floor_of
from tripot.river_rats.engine.state import MAX_CARDS, Rules, View
from tripot.river_rats.engine.view import likely_deck, possible_rats, rules_of, unseen
from tripot_evaluators.cards import SUITS, Cards
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.halves import upper_half
from tripot_evaluators.jit.lanes import how_many, load, spread, store, where
from tripot_evaluators.jit.structs import Array, Struct, scratch
from tripot_evaluators.masks import of_suit, rest, top
from tripot_evaluators.ranking import FLUSH, FULL_HOUSE, WIDTH, Value, evaluate
from tripot_evaluators.rng import Lucky, below

SAMPLES = 256
_BATCH = 32  # the same on every processor, whatever its vectors' width
_COMPARED = 64  # at once
_MIDDLE = 1 << 15
_CATEGORY_SHIFT = 12  # in the upper half of a value


class Threat(Struct):
    """The upper half of a value holds its category and the ranks that make it."""

    strengths: Annotated[Array, np.int16, SAMPLES]  # less `_MIDDLE`: signed numbers compare faster
    flush_beats_full_house: int


class _Ring(Struct):
    cards: Annotated[Array, np.uint64, MAX_CARDS + _BATCH]
    starts: Annotated[Array, np.int64, MAX_CARDS]


@compiled
def possible_hidden(view: View) -> Cards:
    """The unseen cards that the Rat is most likely to hide."""
    cards = unseen(view)
    kings = possible_rats(view, cards)
    if count(kings) == rules_of(view).rats_to_come:
        cards ^= kings
    mostly_old = 2 * view.hidden_before_shuffle > view.hidden_count
    likely = cards & ~view.shuffled if mostly_old else likely_deck(view, cards)
    return likely if count(likely) >= view.hidden_count else cards


@inlined
def _shuffle_into(ring: _Ring, cards: Cards, luck: Lucky) -> None:
    size = count(cards)
    for place in range(size):
        other = below(luck, place + 1)
        ring.cards[place] = ring.cards[at(other)]
        ring.cards[at(other)] = top(cards)
        ring.starts[place] = place
        cards = rest(cards)
    for place in range(_BATCH):
        ring.cards[size + place] = ring.cards[place]


@inlined
def _flush_first(strength: Any) -> Any:
    category = strength >> _CATEGORY_SHIFT
    swapped = strength ^ (FLUSH ^ FULL_HOUSE) << _CATEGORY_SHIFT
    return where((category == FLUSH) | (category == FULL_HOUSE), swapped, strength)


@compiled
def _weigh_with_care(hands: Any, rules: Rules) -> Any:
    """The best over each card that a wild one can be, and over each suit's flush by itself.

    No hand weighs less than what the crew must beat to have the least winning hand.
    """
    least = upper_half(floor_of(rules.least_winning_hand, rules))
    best = spread(max(0, least - 1), np.uint16, WIDTH)
    wilds = rules.deck if rules.rat_has_wild else 0
    for _ in range(max(1, count(wilds))):
        for suit in range(0 if rules.flush_beats_full_house else SUITS, SUITS + 1):
            cards = (hands | top(wilds)) & (of_suit(suit) if suit < SUITS else rules.deck)
            strength = upper_half(evaluate(cards))
            strength = _flush_first(strength) if rules.flush_beats_full_house else strength
            best = where(strength > best, strength, best)
        wilds = rest(wilds)
    return best


@compiled
def weigh_rat(
    threat: Threat, rules: Rules, shown: Cards, hidden: int, pool: Cards, luck: Lucky
) -> None:
    """Sample the Rat's hands: those `shown`, and `hidden` more cards from the pool.

    The pool is shuffled into a ring. Reading it from several different starts gives a whole
    vector of hands, each with different cards, for one load a hidden card.
    """
    ring, size = scratch(_Ring), count(pool)
    hidden = min(hidden, size)
    threat.flush_beats_full_house = rules.flush_beats_full_house
    plain = not (rules.rat_has_wild or rules.flush_beats_full_house or rules.least_winning_hand)
    _shuffle_into(ring, pool, luck)
    for batch in range(0, SAMPLES, _BATCH):
        for card in range(hidden):
            other = card + below(luck, size - card)
            ring.starts[card], ring.starts[at(other)] = ring.starts[at(other)], ring.starts[card]
        for lane in range(0, _BATCH, WIDTH):
            hands = spread(shown, np.uint64, WIDTH)
            for card in range(hidden):
                hands |= load(ring.cards, ring.starts[card] + lane, WIDTH)
            strengths = upper_half(evaluate(hands)) if plain else _weigh_with_care(hands, rules)
            store(threat.strengths, batch + lane, strengths ^ _MIDDLE)


@inlined
def strength_for(threat: Threat, value: Any) -> Any:
    """A value, or each lane of them, in the form that the Rat's hands are kept in."""
    strength = upper_half(value)
    return (_flush_first(strength) if threat.flush_beats_full_house else strength) - _MIDDLE


@inlined
def share_below(threat: Threat, strength: int) -> float:
    beaten = 0
    for start in range(0, SAMPLES, _COMPARED):
        beaten += how_many(load(threat.strengths, start, _COMPARED) < strength)
    return beaten / SAMPLES


@inlined
def chance_against(threat: Threat, value: Value) -> float:
    """The share of the Rat's sampled hands that this value beats."""
    return share_below(threat, strength_for(threat, value))
