"""The inputs about each hand the crew may aim for: what it lacks, and where those cards are."""

from tripot.river_rats.engine.threat import Threat, chance_against
from tripot_evaluators.cards import DIAMONDS, JOKER, SUITS, Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.masks import of_ranks, of_suit, ranks_in, suit_of
from tripot_evaluators.ranking import (
    FLUSH,
    FULL_HOUSE,
    HAND_CARDS,
    QUADS,
    STRAIGHT,
    TRIPS,
    TWO_PAIR,
    pack,
)
from tripot_strategies.river_rats.learned import inputs as block
from tripot_strategies.river_rats.learned.after import After
from tripot_strategies.river_rats.learned.inputs import Inputs, mark, mark_at, mark_up_to
from tripot_strategies.river_rats.targets import (
    RUNS_WITHIN,
    STRAIGHTS,
    TYPICAL_FLUSH,
    likeliest_ranks,
    run_from,
)

_SECOND_FLUSH = 0  # the other targets are numbered by their category

Gaps = tuple[int, int, int, int]
"""What a target lacks: as it is, then with my hand, the Market and partners' known cards too."""


@inlined
def _layers(after: After) -> tuple[Cards, Cards, Cards, Cards]:
    with_hand = after.collective | after.hand
    with_market = with_hand | after.market
    return after.collective, with_hand, with_market, with_market | after.partners


@inlined
def _suits_among(cards: Cards) -> int:
    suits = 0
    for suit in range(SUITS):
        suits |= (cards & of_suit(suit) != 0) << suit
    return suits


@inlined
def _misfits(after: After, lacking: int) -> int:
    """How many cards would have to be swapped out, or turn out to fit."""
    return max(0, lacking - after.room)


@compiled
def _note_target(
    inputs: Inputs,
    after: After,
    threat: Threat,
    target: tuple[int, int, int],
    gaps: Gaps,
    cards: tuple[Cards, Cards, Cards],
) -> None:
    """`target` is its place, category and ranks; `cards` those wanted, its outs and those in."""
    place, category, ranks = target
    wild, misfits = count(after.collective & JOKER), _misfits(after, gaps[0])
    lacking, mine = max(0, gaps[0] - wild), gaps[0] - gaps[1]
    stuck = max(0, mine - after.my_slots)
    missing = max(0, gaps[3] - wild)
    mark(inputs, block.LACKING, place, misfits, lacking, after.slots)
    wins = chance_against(threat, pack(category, ranks, 0))
    mark_at(inputs, wins, block.WINS, place, misfits, missing + stuck, after.slots)
    if category == after.prediction and misfits == 0:
        mark(inputs, block.PREDICTED, place, missing + stuck)
    if lacking:
        mark(inputs, block.SUPPLY, place, lacking - 1, mine, gaps[1] - gaps[2], gaps[2] - gaps[3])
        outs = count(cards[1] & after.deck)
        mark(inputs, block.OUTS, place, missing, outs, after.slots - 1)
        if missing and misfits == 0:
            share = outs * after.share_a_card >> 16
            mark(inputs, block.DENSITY, place, missing - 1, share, after.slots - 1)
        suits = _suits_among(cards[0] & (after.hand | after.market))
        mark(inputs, block.ACTIONS, place, misfits, suits)
        mark(inputs, block.STUCK, place, stuck, missing, after.filling)
    if after.action == DIAMONDS:
        fits = after.played & cards[2] != 0
        mark(inputs, block.SWAPS, place, fits, misfits, count(after.incoming & cards[0]))
    if lacking and after.later_deck:
        mark_up_to(inputs, count(cards[1] & after.later_deck) / 4, block.LATER_OUTS, place, missing)


@inlined
def _note_flush(inputs: Inputs, after: After, threat: Threat, place: int, suit: int) -> None:
    cards = of_suit(suit)
    held, with_hand, with_market, with_all = _layers(after)
    gaps = (
        max(0, HAND_CARDS - count(held & cards)),
        max(0, HAND_CARDS - count(with_hand & cards)),
        max(0, HAND_CARDS - count(with_market & cards)),
        max(0, HAND_CARDS - count(with_all & cards)),
    )
    if gaps[0] <= after.reach:
        ranks = ranks_in((with_all if gaps[0] else held) & cards) | (gaps[3] > 0) * TYPICAL_FLUSH
        _note_target(inputs, after, threat, (place, FLUSH, ranks), gaps, (cards, cards, cards))
        mark(inputs, block.FLUSH_SUIT, suit, gaps[0], place == _SECOND_FLUSH)


@inlined
def _note_flushes(inputs: Inputs, after: After, threat: Threat) -> None:
    """The two suits that the collective hand has most of, and then with most cards at hand."""
    best = second = 0
    for suit in range(SUITS):
        cards = of_suit(suit)
        merit = 16 * count(after.collective & cards) + count(_layers(after)[3] & cards)
        merit = (16 * merit + count(after.deck & cards)) * SUITS + suit
        best, second = max(best, merit), max(second, min(best, merit))
    _note_flush(inputs, after, threat, _place_of(FLUSH), best % SUITS)
    _note_flush(inputs, after, threat, _SECOND_FLUSH, second % SUITS)
    if after.face_down or after.unknown_face_down:
        suit = best % SUITS
        mine = 1 + (suit_of(first(after.face_down)) == suit) if after.face_down else 0
        shown = count(after.collective & of_suit(suit))
        mark(inputs, block.FACE_DOWN, mine, suit, after.slots, shown - 1)


@inlined
def _place_of(category: int) -> int:
    return category - TWO_PAIR + 1


@inlined
def _note_straight(inputs: Inputs, after: After, threat: Threat) -> None:
    """The straight that lacks least. Its outs are those of all straights that lack as little."""
    held, with_hand, with_market, with_all = _layers(after)
    held, with_all = ranks_in(held), ranks_in(with_all)
    if not RUNS_WITHIN[min(after.reach, HAND_CARDS), held]:
        return
    best, least, outs = 0, 1 << 20, 0
    for high in range(STRAIGHTS):
        lacking = count(run_from(high) & ~held)
        missing = run_from(high) & ~with_all
        cost = 64 * _misfits(after, lacking) + 8 * count(missing) + lacking
        outs = where(cost < least, missing, where(cost == least, outs | missing, outs))
        best, least = where(cost < least, high, best), min(cost, least)
    run = run_from(best)
    gaps = (
        count(run & ~held),
        count(run & ~ranks_in(with_hand)),
        count(run & ~ranks_in(with_market)),
        count(run & ~with_all),
    )
    target = (_place_of(STRAIGHT), STRAIGHT, 1 << best)
    placed = of_ranks(run & ~ranks_in(after.collective & ~after.played))
    cards = of_ranks(run & ~held), of_ranks(outs), placed
    _note_target(inputs, after, threat, target, gaps, cards)


@inlined
def _set_gap(cards: Cards, major: Cards, minor: Cards, size: int, most: int) -> int:
    return max(0, size - min(most, count(cards & major)) - min(most, count(cards & minor)))


@inlined
def _note_set(
    inputs: Inputs,
    after: After,
    threat: Threat,
    category: int,
    ranks: tuple[int, int],
    size: int,
    most: int,
) -> None:
    """A hand of `size` cards of one or two ranks, with at `most` so many of each."""
    major, minor = of_ranks(ranks[0]), of_ranks(ranks[1])
    held, with_hand, with_market, with_all = _layers(after)
    lacking = _set_gap(held, major, minor, size, most)
    if lacking <= after.reach:
        gaps = (
            lacking,
            _set_gap(with_hand, major, minor, size, most),
            _set_gap(with_market, major, minor, size, most),
            _set_gap(with_all, major, minor, size, most),
        )
        outs = major * (count(with_all & major) < most) | minor * (count(with_all & minor) < most)
        made = ranks[0] | ranks[1] if category == TWO_PAIR else ranks[0]
        target = (_place_of(category), category, made)
        wanted = major * (count(held & major) < most) | minor * (count(held & minor) < most)
        _note_target(inputs, after, threat, target, gaps, (wanted, outs, major | minor))


@inlined
def note_aims(inputs: Inputs, after: After, threat: Threat) -> None:
    _note_flushes(inputs, after, threat)
    _note_straight(inputs, after, threat)
    at_hand = after.hand | after.market | after.partners
    major, minor = likeliest_ranks(after.collective & ~JOKER, at_hand)
    sizes = count(after.collective & of_ranks(major)), count(after.collective & of_ranks(minor))
    mark(inputs, block.SHAPE, sizes[0] - 1, sizes[1], after.slots)
    _note_set(inputs, after, threat, QUADS, (major, 0), 4, 4)
    _note_set(inputs, after, threat, FULL_HOUSE, (major, minor), 5, 3)
    _note_set(inputs, after, threat, TRIPS, (major, 0), 3, 3)
    _note_set(inputs, after, threat, TWO_PAIR, (major, minor), 4, 2)
