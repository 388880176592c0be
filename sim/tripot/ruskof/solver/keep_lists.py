"""Lists that read "keep the first of these that you hold", and finding a short, good one."""

import numpy as np

from tripot.ruskof.engine.moves import KEPT, THROW_ALL
from tripot.ruskof.solver.turn import SETS
from tripot_evaluators.jit.structs import Array

KeepList = tuple[int, ...]
"""Sets of dice to keep. The last is the empty one, which is always open."""

OPEN = (KEPT[..., None] == np.arange(SETS)).any(axis=1)
"""By the dice held and the set."""
WORTH_AN_ENTRY = 2e-4
"""What an entry must take off the cost, to be worth remembering."""
_LONGEST = 9


def _places(keeps: KeepList) -> Array:
    return np.asarray(OPEN[:, keeps].argmax(axis=1))


def choices_of(keeps: KeepList) -> Array:
    """By the dice held."""
    return np.array(keeps)[_places(keeps)]


def costs_of(keeps: KeepList, costs: Array) -> Array:
    """By the dice held, from the costs by dice and set."""
    return costs[np.arange(len(costs)), choices_of(keeps)]


def _with_best_entry(keeps: KeepList, costs: Array) -> KeepList:
    gains = OPEN * (costs_of(keeps, costs)[:, None] - costs)
    by_place = (np.arange(len(keeps))[:, None] <= _places(keeps)) @ gains
    place, kept = map(int, np.unravel_index(by_place.round(12).argmax(), by_place.shape))
    grown = (*keeps[:place], kept, *keeps[place:])
    return tuple(grown[place] for place in np.unique(_places(grown)))


def best_list(costs: Array) -> KeepList:
    """Add, drop or replace one entry at a time, for as long as that pays."""

    def price(keeps: KeepList) -> float:
        total = costs_of(keeps, costs).sum() + WORTH_AN_ENTRY * len(keeps)
        return round(float(total), 12) if len(keeps) <= _LONGEST else np.inf

    def improved(keeps: KeepList) -> KeepList:
        shorter = [keeps[:place] + keeps[place + 1 :] for place in range(len(keeps) - 1)]
        longer = [_with_best_entry(each, costs) for each in (keeps, *shorter)]
        best = min([keeps, *shorter, *longer], key=price)
        return keeps if best == keeps else improved(best)

    return improved((THROW_ALL,))
