"""The hands that the crew may aim for: what each lacks, and where those cards are."""

from typing import Annotated

import numpy as np

from tripot_evaluators.cards import JOKER, SUITS, Cards
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.jit.lanes import load, store, where
from tripot_evaluators.jit.structs import Array, Struct
from tripot_evaluators.masks import of_ranks, of_suit, ranks_in, suits_in, top
from tripot_evaluators.ranking import (
    FLUSH,
    FULL_HOUSE,
    HAND_CARDS,
    QUADS,
    STRAIGHT,
    TRIPS,
    TWO_PAIR,
)
from tripot_strategies.river_rats.learned.after import After
from tripot_strategies.river_rats.targets import (
    ALL_RUNS,
    TYPICAL_FLUSH,
    likeliest_ranks,
    nearest_runs,
    ranks_of_runs,
    run_from,
    runs_within,
)

SECOND_FLUSH = 0  # the other targets have the place of their category
PLACES = 8  # a whole vector
_SETS = ((QUADS, 4, 4), (FULL_HOUSE, 5, 3), (TRIPS, 3, 3), (TWO_PAIR, 4, 2))
"""Each is so many cards of one or two ranks, with at most so many of each."""

PerTarget = Annotated[Array, np.int16, PLACES]
Gaps = tuple[int, int, int, int]
"""What a target lacks: as it is, then with my hand, the Market and partners' known cards too."""


class Aims(Struct):
    """Each target has a place in each row."""

    gaps: Annotated[Array, np.int16, 4, PLACES]
    outs_in_deck: PerTarget
    share_of_deck: PerTarget  # those outs, in 24ths
    suits_at_hand: PerTarget  # of the wanted cards in my hand and the Market
    ranks: Annotated[Array, np.uint16, PLACES]  # that would make the hand
    wanted: Annotated[Array, int, PLACES]  # the cards that it lacks
    outs: Annotated[Array, int, PLACES]  # and those that it lacks with all at hand
    fitting: Annotated[Array, int, PLACES]  # those that would belong to it, if just played

    first_suit: int
    second_suit: int
    major: int  # the two ranks of the sets
    minor: int


@inlined
def place_of(category: int) -> int:
    return category - TWO_PAIR + 1


@inlined
def _layers(after: After) -> tuple[Cards, Cards, Cards, Cards]:
    with_hand = after.collective | after.hand
    with_market = with_hand | after.market
    return after.collective, with_hand, with_market, with_market | after.partners


@inlined
def _write_gaps(aims: Aims, place: int, gaps: Gaps) -> None:
    aims.gaps[0, place], aims.gaps[1, place], aims.gaps[2, place], aims.gaps[3, place] = gaps


@inlined
def _aim(
    aims: Aims, after: After, place: int, ranks: int, cards: tuple[Cards, Cards, Cards]
) -> None:
    aims.wanted[place], aims.outs[place], aims.fitting[place] = cards
    outs = count(aims.outs[place] & after.deck)
    aims.outs_in_deck[place], aims.share_of_deck[place] = outs, outs * after.share_a_card >> 16
    aims.suits_at_hand[place] = suits_in(aims.wanted[place] & (after.hand | after.market))
    aims.ranks[place] = ranks


@inlined
def _aim_for_flush(aims: Aims, after: After, place: int, suit: int) -> None:
    cards = of_suit(suit)
    held, with_hand, with_market, with_all = _layers(after)
    gaps = (
        max(0, HAND_CARDS - count(held & cards)),
        max(0, HAND_CARDS - count(with_hand & cards)),
        max(0, HAND_CARDS - count(with_market & cards)),
        max(0, HAND_CARDS - count(with_all & cards)),
    )
    ranks = ranks_in(where(gaps[0], with_all, held) & cards) | (gaps[3] > 0) * TYPICAL_FLUSH
    _write_gaps(aims, place, gaps)
    _aim(aims, after, place, ranks, (cards, cards, cards))


@inlined
def _aim_for_flushes(aims: Aims, after: After) -> None:
    """The two suits that the collective hand has most of, and then with most cards at hand."""
    best = second = 0
    for suit in range(SUITS):
        cards = of_suit(suit)
        merit = 16 * count(after.collective & cards) + count(_layers(after)[3] & cards)
        merit = (16 * merit + count(after.deck & cards)) * SUITS + suit
        best, second = max(best, merit), max(second, min(best, merit))
    aims.first_suit, aims.second_suit = best % SUITS, second % SUITS
    _aim_for_flush(aims, after, place_of(FLUSH), aims.first_suit)
    _aim_for_flush(aims, after, SECOND_FLUSH, aims.second_suit)


@inlined
def _aim_for_straight(aims: Aims, after: After) -> None:
    """The straight that lacks least. Its outs are those of all straights that lack as little."""
    held, with_hand, with_market, with_all = _layers(after)
    held, with_all = ranks_in(held), ranks_in(with_all)
    runs = runs_within(held, after.room) or nearest_runs(ALL_RUNS, held)
    runs = nearest_runs(nearest_runs(runs, with_all), held)
    run = run_from(first(runs))
    gaps = (
        count(run & ~held),
        count(run & ~ranks_in(with_hand)),
        count(run & ~ranks_in(with_market)),
        count(run & ~with_all),
    )
    _write_gaps(aims, place_of(STRAIGHT), gaps)
    placed = of_ranks(run & ~ranks_in(after.collective & ~after.played))
    cards = of_ranks(run & ~held), of_ranks(ranks_of_runs(runs) & ~with_all), placed
    _aim(aims, after, place_of(STRAIGHT), top(runs), cards)


def _gaps_of_sets() -> Array:
    """By the cards held of the major rank and of the minor one: what each set lacks."""
    gaps = np.zeros((SUITS + 1, SUITS + 1, PLACES), np.int16)
    majors, minors = np.indices(gaps.shape[:2])
    for category, size, most in _SETS:
        held = np.minimum(most, majors) + np.minimum(most, minors) * (size > most)
        gaps[:, :, place_of(category)] = np.maximum(0, size - held)
    return gaps


_GAPS_OF_SETS = _gaps_of_sets()


@inlined
def _aim_for_set(aims: Aims, after: After, category: int, size: int, most: int) -> None:
    major, minor = of_ranks(aims.major), of_ranks(aims.minor) if size > most else 0
    held, _, _, with_all = _layers(after)
    wanted = major * (count(held & major) < most) | minor * (count(held & minor) < most)
    outs = major * (count(with_all & major) < most) | minor * (count(with_all & minor) < most)
    ranks = aims.major | aims.minor if category == TWO_PAIR else aims.major
    _aim(aims, after, place_of(category), ranks, (wanted, outs, major | minor))


@inlined
def _aim_for_sets(aims: Aims, after: After) -> None:
    """It writes the gaps of every place, so it comes before the other targets."""
    at_hand = after.hand | after.market | after.partners
    aims.major, aims.minor = likeliest_ranks(after.collective & ~JOKER, at_hand)
    for layer, cards in enumerate(_layers(after)):
        majors, minors = count(cards & of_ranks(aims.major)), count(cards & of_ranks(aims.minor))
        store(aims.gaps[layer], 0, load(_GAPS_OF_SETS[majors, minors], 0, PLACES))
    for category, size, most in _SETS:
        _aim_for_set(aims, after, category, size, most)


@inlined
def find_aims(aims: Aims, after: After) -> None:
    _aim_for_sets(aims, after)
    _aim_for_flushes(aims, after)
    _aim_for_straight(aims, after)
