"""The hands that a crew can aim for."""

import numpy as np

from tripot_evaluators.cards import ALL_RANKS, RANKS, Cards
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.masks import top
from tripot_evaluators.ranking import repeats, suits_of

STRAIGHTS = 10
TYPICAL_FLUSH = 0b1000
"""A Jack, which stands for the cards of a flush that are still to come."""


@inlined
def run_from(high: int) -> int:
    """The ranks of the straight with this top rank. The lowest wraps round to the Ace."""
    run = 0b11111 << high
    return run & ALL_RANKS | run >> RANKS


_GAPS = np.array(
    [np.bitwise_count(run_from(high) & ~np.arange(1 << RANKS)) for high in range(STRAIGHTS)]
)
RUNS_WITHIN = np.array(
    [(1 << np.arange(STRAIGHTS)) @ (gaps >= _GAPS) for gaps in range(6)], np.uint16
)
"""By a number of cards and a set of ranks: the top ranks of the straights that lack no more."""


@inlined
def _likeliest(ranks: int, preferences: tuple[int, ...]) -> int:
    for preferred in preferences:
        ranks = where(ranks & preferred != 0, ranks & preferred, ranks)
    return top(ranks)


@inlined
def likeliest_ranks(collective: Cards, at_hand: Cards) -> tuple[int, int]:
    """The two ranks that the collective hand has most of, and then with most cards at hand."""
    preferences = repeats(suits_of(collective)) + repeats(suits_of(at_hand))
    major = _likeliest(ALL_RANKS, preferences)
    return major, _likeliest(ALL_RANKS ^ major, preferences)
