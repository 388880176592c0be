"""The inputs about each hand that the crew may aim for.

They are worked out for all targets at once, one in each lane of a vector, and then marked target
by target. The network's sums can saturate, so the order of the marks is part of how it plays.
"""

import numpy as np

from tripot.river_rats.engine.threat import Threat, share_below, strength_for
from tripot_evaluators.cards import DIAMONDS, JOKER
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.jit.fixed_point import rectified
from tripot_evaluators.jit.lanes import load, store
from tripot_evaluators.jit.structs import Struct, scratch
from tripot_evaluators.masks import of_ranks, of_suit, suit_of
from tripot_evaluators.ranking import FLUSH, FULL_HOUSE, QUADS, STRAIGHT, TRIPS, TWO_PAIR, pack
from tripot_strategies.river_rats.learned import inputs as block
from tripot_strategies.river_rats.learned.after import After
from tripot_strategies.river_rats.learned.aims import (
    PLACES,
    SECOND_FLUSH,
    Aims,
    PerTarget,
    find_aims,
    place_of,
)
from tripot_strategies.river_rats.learned.inputs import (
    Inputs,
    mark,
    mark_row,
    mark_row_at,
    mark_up_to,
    row_in,
)

_EACH_PLACE = np.arange(PLACES, dtype=np.int16)
_CATEGORIES = np.array([FLUSH, *range(TWO_PAIR, TWO_PAIR + PLACES - 1)], np.uint16)


class _Rows(Struct):
    """Each target's input in each block."""

    lacking: PerTarget
    wins: PerTarget
    predicted: PerTarget
    supply: PerTarget
    outs: PerTarget
    density: PerTarget
    actions: PerTarget
    stuck: PerTarget
    strength: PerTarget  # no input, but what gives `wins` its level


@inlined
def _find_rows(rows: _Rows, aims: Aims, after: After) -> None:
    """`misfits` would have to be swapped out, or turn out to fit."""
    gap, with_hand = load(aims.gaps[0], 0, PLACES), load(aims.gaps[1], 0, PLACES)
    with_market, with_all = load(aims.gaps[2], 0, PLACES), load(aims.gaps[3], 0, PLACES)
    mine, offered, partners = gap - with_hand, with_hand - with_market, with_market - with_all
    place, wild, slots = load(_EACH_PLACE, 0, PLACES), count(after.collective & JOKER), after.slots
    lacking, missing = rectified(gap - wild), rectified(with_all - wild)
    misfits, stuck = rectified(gap - after.room), rectified(mine - after.my_slots)
    outs, share = load(aims.outs_in_deck, 0, PLACES), load(aims.share_of_deck, 0, PLACES)
    suits = load(aims.suits_at_hand, 0, PLACES)
    store(rows.lacking, 0, row_in(block.LACKING, place, misfits, lacking, slots))
    store(rows.wins, 0, row_in(block.WINS, place, misfits, missing + stuck, slots))
    store(rows.predicted, 0, row_in(block.PREDICTED, place, missing + stuck))
    store(rows.supply, 0, row_in(block.SUPPLY, place, lacking - 1, mine, offered, partners))
    store(rows.outs, 0, row_in(block.OUTS, place, missing, outs, slots - 1))
    store(rows.density, 0, row_in(block.DENSITY, place, missing - 1, share, slots - 1))
    store(rows.actions, 0, row_in(block.ACTIONS, place, misfits, suits))
    store(rows.stuck, 0, row_in(block.STUCK, place, stuck, missing, after.filling))


@inlined
def _note_target(
    inputs: Inputs, after: After, threat: Threat, aims: Aims, rows: _Rows, place: int
) -> bool:
    """Tell whether it is within reach."""
    gap, wild = aims.gaps[0, place], count(after.collective & JOKER)
    if gap > after.reach:
        return False
    has_room, missing = gap <= after.room, aims.gaps[3, place] - wild
    mark_row(inputs, rows.lacking[place])
    mark_row_at(inputs, share_below(threat, rows.strength[place]), rows.wins[place])
    mark_row(inputs, rows.predicted[place], has_room & (_CATEGORIES[place] == after.prediction))
    if gap > wild:
        mark_row(inputs, rows.supply[place])
        mark_row(inputs, rows.outs[place])
        mark_row(inputs, rows.density[place], has_room & (missing > 0))
        mark_row(inputs, rows.actions[place])
        mark_row(inputs, rows.stuck[place])
    if after.action == DIAMONDS:
        fits, swaps = after.played & aims.fitting[place] != 0, after.incoming & aims.wanted[place]
        mark(inputs, block.SWAPS, place, fits, gap - after.room, count(swaps))
    if after.later_deck and gap > wild:
        later_outs = count(aims.outs[place] & after.later_deck)
        mark_up_to(inputs, later_outs / 4, block.LATER_OUTS, place, missing)
    return True


@inlined
def _note_flushes(inputs: Inputs, after: After, threat: Threat, aims: Aims, rows: _Rows) -> None:
    suit = aims.first_suit
    if _note_target(inputs, after, threat, aims, rows, place_of(FLUSH)):
        mark(inputs, block.FLUSH_SUIT, suit, aims.gaps[0, place_of(FLUSH)], False)
    if _note_target(inputs, after, threat, aims, rows, SECOND_FLUSH):
        mark(inputs, block.FLUSH_SUIT, aims.second_suit, aims.gaps[0, SECOND_FLUSH], True)
    if after.face_down or after.unknown_face_down:
        mine = 1 + (suit_of(first(after.face_down)) == suit) if after.face_down else 0
        shown = count(after.collective & of_suit(suit))
        mark(inputs, block.FACE_DOWN, mine, suit, after.slots, shown - 1)


@inlined
def note_aims(inputs: Inputs, after: After, threat: Threat) -> None:
    aims, rows = scratch(Aims), scratch(_Rows)
    find_aims(aims, after)
    _find_rows(rows, aims, after)
    hands = pack(load(_CATEGORIES, 0, PLACES), load(aims.ranks, 0, PLACES), 0)
    store(rows.strength, 0, strength_for(threat, hands))
    _note_flushes(inputs, after, threat, aims, rows)
    _note_target(inputs, after, threat, aims, rows, place_of(STRAIGHT))
    majors = count(after.collective & of_ranks(aims.major))
    minors = count(after.collective & of_ranks(aims.minor))
    mark(inputs, block.SHAPE, majors - 1, minors, after.slots)
    _note_target(inputs, after, threat, aims, rows, place_of(QUADS))
    _note_target(inputs, after, threat, aims, rows, place_of(FULL_HOUSE))
    _note_target(inputs, after, threat, aims, rows, place_of(TRIPS))
    _note_target(inputs, after, threat, aims, rows, place_of(TWO_PAIR))
