"""The best way through one turn, for many tables of costs at once."""

from collections.abc import Sequence

import numpy as np

from tripot.ruskof.engine.moves import KEPT, KEPT_DICE, THROWS, WAYS
from tripot.ruskof.engine.state import BY_TAP, FREELY
from tripot_evaluators.combinations import COMBINATIONS
from tripot_evaluators.jit.structs import Array

CHANCES = WAYS / THROWS
TIE = 1e-12
"""Costs this close are equal, and the first move is taken, so that rounding never picks a move."""

_SETS = len(KEPT_DICE)
_STOPS = 2 * _SETS
"""A choice is a set to keep, that plus `_SETS` with a tap, or this to stop."""


def _plan(costs: Sequence[Array], stopping: int) -> list[Array]:
    """The choice before each throw, by table and by the dice held. It works back from the last."""
    plan, ahead = [], costs[-1]
    for used in reversed(range(len(costs))):
        kept = KEPT.astype(int) if used else np.zeros((COMBINATIONS, 1), int)
        choices, values = [kept], [(ahead @ CHANCES.T)[:, kept]]
        if stopping == BY_TAP:
            choices.append(kept + _SETS)
            values.append((costs[used] @ CHANCES.T)[:, kept])
        if stopping == FREELY and used:
            choices.insert(0, np.full((COMBINATIONS, 1), _STOPS))
            values.insert(0, costs[used - 1][..., None])
        options = np.concatenate(values, axis=2)
        ahead = options.min(axis=2)
        best = np.argmax(options <= ahead[..., None] + TIE, axis=2)
        plan.append(np.hstack(choices)[np.arange(COMBINATIONS), best])
    return plan[::-1]


def best_endings(costs: Sequence[Array], stopping: int) -> Array:
    """The chance of each ending under the play that costs least.

    `costs[j][table, combination]` is the cost of ending on a combination after j + 1 throws. The
    result is indexed in the same way.
    """
    tables = len(costs[0])
    endings = np.zeros((len(costs), tables, COMBINATIONS))
    holding: Array = np.zeros((tables, COMBINATIONS))
    holding[:, 0] = 1
    for used, choices in enumerate(_plan(costs, stopping)):
        places = choices + np.arange(tables)[:, None] * (_STOPS + 1)
        chosen = np.bincount(places.ravel(), holding.ravel(), tables * (_STOPS + 1))
        chosen = chosen.reshape(tables, _STOPS + 1)
        endings[used - 1] += holding * (choices == _STOPS)
        endings[used] += chosen[:, _SETS:_STOPS] @ CHANCES
        holding = chosen[:, :_SETS] @ CHANCES
    endings[-1] += holding
    return endings


def follower_endings(costs: Array, throws: int, stopping: int) -> Array:
    """The chance of each combination, for costs of any shape that ends in the combinations."""
    flat = costs.reshape(-1, COMBINATIONS)
    return best_endings([flat] * throws, stopping).sum(axis=0).reshape(costs.shape)
