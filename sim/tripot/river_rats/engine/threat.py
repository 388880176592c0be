"""How strong the Rat may be: a sample of its possible hands, scored by the SIMD evaluator."""

from typing import Annotated

import numpy as np

from tripot.river_rats.engine.state import MAX_CARDS, View
from tripot.river_rats.engine.view import likely_deck, possible_second_rats, unseen
from tripot_evaluators.cards import Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.halves import upper_half
from tripot_evaluators.jit.lanes import how_many, load, spread, store
from tripot_evaluators.jit.structs import Array, Struct, scratch
from tripot_evaluators.masks import rest, top
from tripot_evaluators.ranking import WIDTH, Value, evaluate
from tripot_evaluators.rng import Lucky, below

SAMPLES = 256
_BATCH = 32  # the same on every processor, whatever its vectors' width


class Threat(Struct):
    """The upper half of a value holds its category and the ranks that make it."""

    strengths: Annotated[Array, np.uint16, SAMPLES]


class _Ring(Struct):
    cards: Annotated[Array, np.uint64, MAX_CARDS + _BATCH]
    starts: Annotated[Array, np.int64, MAX_CARDS]


@compiled
def possible_hidden(view: View) -> Cards:
    """The unseen cards that the Rat is most likely to hide."""
    cards = unseen(view)
    kings = possible_second_rats(view, cards)
    if count(kings) == 1:
        cards ^= kings
    mostly_old = 2 * view.hidden_before_shuffle > view.hidden_count
    likely = cards & ~view.shuffled if mostly_old else likely_deck(view, cards)
    return likely if count(likely) >= view.hidden_count else cards


@inlined
def _shuffle_into(ring: _Ring, cards: Cards, luck: Lucky) -> None:
    size = count(cards)
    for place in range(size):
        other = below(luck, place + 1)
        ring.cards[place] = ring.cards[other]
        ring.cards[other] = top(cards)
        ring.starts[place] = place
        cards = rest(cards)
    for place in range(_BATCH):
        ring.cards[size + place] = ring.cards[place]


@compiled
def weigh_rat(threat: Threat, shown: Cards, hidden: int, pool: Cards, luck: Lucky) -> None:
    """Sample the Rat's hands: those `shown`, and `hidden` more cards from the pool.

    The pool is shuffled into a ring. Reading it from several different starts gives a whole
    vector of hands, each with different cards, for one load a hidden card.
    """
    ring, size = scratch(_Ring), count(pool)
    hidden = min(hidden, size)
    _shuffle_into(ring, pool, luck)
    for batch in range(0, SAMPLES, _BATCH):
        for card in range(hidden):
            other = card + below(luck, size - card)
            ring.starts[card], ring.starts[other] = ring.starts[other], ring.starts[card]
        for lane in range(0, _BATCH, WIDTH):
            hands = spread(shown, np.uint64, WIDTH)
            for card in range(hidden):
                hands |= load(ring.cards, ring.starts[card] + lane, WIDTH)
            store(threat.strengths, batch + lane, upper_half(evaluate(hands)))


@compiled
def chance_against(threat: Threat, value: Value) -> float:
    """The share of the Rat's sampled hands that this value beats."""
    beaten = 0
    for start in range(0, SAMPLES, WIDTH):
        beaten += how_many(load(threat.strengths, start, WIDTH) < upper_half(value))
    return beaten / SAMPLES
