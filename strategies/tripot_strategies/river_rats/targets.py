"""The hands that a crew can aim for."""

import numpy as np

from tripot_evaluators.cards import ALL_RANKS, HAND_CARDS, RANKS, Cards
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.masks import top
from tripot_evaluators.ranking import repeats, suits_of

STRAIGHTS = 10
ALL_RUNS = (1 << STRAIGHTS) - 1
TYPICAL_FLUSH = 0b1000
"""A Jack, which stands for the cards of a flush that are still to come."""


@inlined
def run_from(high: int) -> int:
    """The ranks of the straight with this top rank. The lowest wraps round to the Ace."""
    run = 0b11111 << high
    return run & ALL_RANKS | run >> RANKS


@inlined
def ranks_of_runs(runs: int) -> int:
    """The ranks of all the straights with these top ranks."""
    ranks = runs | runs << 1 | runs << 2 | runs << 3 | runs << 4
    return ranks & ALL_RANKS | ranks >> RANKS


_GAPS = np.array(
    [np.bitwise_count(run_from(high) & ~np.arange(1 << RANKS)) for high in range(STRAIGHTS)]
)
_RUNS_WITHIN = np.stack(
    [(1 << np.arange(STRAIGHTS)) @ (gaps >= _GAPS) for gaps in range(HAND_CARDS + 1)], axis=1
).astype(np.uint16)


@inlined
def runs_within(ranks: int, gaps: int) -> int:
    """The top ranks of the straights that lack no more than so many cards."""
    return _RUNS_WITHIN[at(ranks), at(min(gaps, HAND_CARDS))]


@inlined
def _prefer(ranks: int, preferred: int) -> int:
    return where(ranks & preferred != 0, ranks & preferred, ranks)


@inlined
def nearest_runs(runs: int, ranks: int) -> int:
    """Those of the straights that lack least."""
    for gaps in range(HAND_CARDS):
        runs = _prefer(runs, runs_within(ranks, gaps))
    return runs


@inlined
def _likeliest(ranks: int, preferences: tuple[int, ...]) -> int:
    for preferred in preferences:
        ranks = _prefer(ranks, preferred)
    return top(ranks)


@inlined
def likeliest_ranks(collective: Cards, at_hand: Cards) -> tuple[int, int]:
    """The two ranks that the collective hand has most of, and then with most cards at hand."""
    preferences = repeats(suits_of(collective)) + repeats(suits_of(at_hand))
    major = _likeliest(ALL_RANKS, preferences)
    return major, _likeliest(ALL_RANKS ^ major, preferences)
