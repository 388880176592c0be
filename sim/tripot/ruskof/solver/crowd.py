"""One round of three or more players, or of the charge, solved backwards from the last to throw.

This is not exact. Those still to throw are taken to mind only the tokens that they expect to give
or take in this round, and to have enough to give.
"""

from typing import NamedTuple

import numpy as np

from tripot.ruskof.engine.state import Rules
from tripot.ruskof.solver.turn import follower_endings
from tripot_evaluators.combinations import COMBINATIONS
from tripot_evaluators.jit.structs import Array

STAYS_BEST, STAYS_WORST, TAKES = range(3)
FATES = 3


class _Throws(NamedTuple):
    """By the best so far, the worst so far and a new result: what that result changes."""

    best: Array
    worst: Array
    takes_best: Array
    """1 if it is the new best, a half if it ties."""
    takes_worst: Array


def _throws(rules: Rules) -> _Throws:
    best, worst, new = np.indices((COMBINATIONS,) * 3)
    above = np.sign(rules.rank[new] - rules.rank[best])
    below = np.sign(rules.rank[worst] - rules.rank[new])
    return _Throws(
        np.where(above > 0, new, best),
        np.where(below > 0, new, worst),
        (above + 1) / 2,
        (below + 1) / 2,
    )


def fates(rules: Rules, followers: int) -> Array:
    """What becomes of the best and the worst result so far.

    By throws allowed less one, players still to throw, the best and the worst: the chance that
    the best stays best, that the worst stays worst, and the tokens that the worst expects to take.
    """
    table = np.zeros((rules.max_throws, followers + 1, COMBINATIONS, COMBINATIONS, FATES))
    decided = 1 - np.eye(COMBINATIONS)
    table[:, 0] = np.stack([decided, decided, decided * rules.value[:, None]], axis=2)
    throws = _throws(rules)
    for allowed in range(rules.max_throws):
        for waiting in range(followers):
            later = table[allowed, waiting][throws.best, throws.worst]
            gives = throws.takes_best * later[..., STAYS_BEST] * rules.value
            costs = throws.takes_worst * later[..., TAKES] - gives
            endings = follower_endings(costs, allowed + 1, rules.follower_stop)
            kept = 1 - np.stack([throws.takes_best, throws.takes_worst, throws.takes_worst], axis=3)
            table[allowed, waiting + 1] = (endings[..., None] * kept * later).sum(axis=2)
    return table
