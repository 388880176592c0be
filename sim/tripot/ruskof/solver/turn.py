"""The best way through one turn, for many tables of costs at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tripot.ruskof.engine.moves import KEPT, KEPT_DICE, THROWS, WAYS
from tripot.ruskof.engine.state import BY_TAP, FREELY
from tripot_evaluators.combinations import COMBINATIONS
from tripot_evaluators.jit.structs import Array

CHANCES = WAYS / THROWS
TIE = 1e-12
"""Costs this close are equal, and the first move is taken, so that rounding never picks a move."""

SETS = len(KEPT_DICE)
STOPS = 2 * SETS
"""A choice is a set to keep, that plus `SETS` with a tap, or this to stop."""


class Plan(NamedTuple):
    """Each list goes by the throws used so far."""

    choices: list[Array]
    """By table and by the dice held."""
    costs: list[Array]
    """By table and by choice, with the best play after it. Stopping is left out."""


def best_plan(costs: Sequence[Array], stopping: int) -> Plan:
    """It works back from the last throw.

    `costs[j][table, combination]` is the cost of ending on a combination after j + 1 throws.
    """
    plan, ahead = Plan([], []), costs[-1]
    for used in reversed(range(len(costs))):
        kept = KEPT.astype(int) if used else np.zeros((COMBINATIONS, 1), int)
        choices, by_choice = kept, ahead @ CHANCES.T
        if stopping == BY_TAP:
            choices = np.hstack([kept, kept + SETS])
            by_choice = np.hstack([by_choice, costs[used] @ CHANCES.T])
        options = by_choice[:, choices]
        if stopping == FREELY and used:
            choices = np.insert(choices, 0, STOPS, axis=1)
            options = np.concatenate([costs[used - 1][..., None], options], axis=2)
        ahead = options.min(axis=2)
        best = np.argmax(options <= ahead[..., None] + TIE, axis=2)
        plan.choices.insert(0, choices[np.arange(COMBINATIONS), best])
        plan.costs.insert(0, by_choice)
    return plan


def endings_of(plan: Sequence[Array]) -> Array:
    """The chance of each ending under these choices: by throws less one, table and combination."""
    tables = len(plan[0])
    endings = np.zeros((len(plan), tables, COMBINATIONS))
    holding: Array = np.zeros((tables, COMBINATIONS))
    holding[:, 0] = 1
    for used, choices in enumerate(plan):
        places = choices + np.arange(tables)[:, None] * (STOPS + 1)
        chosen = np.bincount(places.ravel(), holding.ravel(), tables * (STOPS + 1))
        chosen = chosen.reshape(tables, STOPS + 1)
        endings[used - 1] += holding * (choices == STOPS)
        endings[used] += chosen[:, SETS:STOPS] @ CHANCES
        holding = chosen[:, :SETS] @ CHANCES
    endings[-1] += holding
    return endings


def best_endings(costs: Sequence[Array], stopping: int) -> Array:
    """The chance of each ending under the play that costs least, indexed as the costs are."""
    return endings_of(best_plan(costs, stopping).choices)


def follower_endings(costs: Array, throws: int, stopping: int) -> Array:
    """The chance of each combination, for costs of any shape that ends in the combinations."""
    flat = costs.reshape(-1, COMBINATIONS)
    return best_endings([flat] * throws, stopping).sum(axis=0).reshape(costs.shape)
