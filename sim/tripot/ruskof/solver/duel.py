"""The exact solution for two players.

All that matters between rounds is how many tokens the leader holds. Given the chance of paying for
each count, one round is solved backwards. Given that play, the chances solve a linear system.
Doing both in turn (policy iteration) reaches the fixed point in a few steps.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tripot.config.errors import RunError
from tripot.ruskof.engine.state import FREELY, Rules, compile_rules
from tripot.ruskof.rules import RuskofSettings
from tripot.ruskof.solver.turn import best_endings, follower_endings
from tripot_evaluators.jit.structs import Array

_SOLVED = 2e-12
_MAX_STEPS = 200
_FULL_STEPS = 20


class Duel(NamedTuple):
    leader_loses: Array
    """By the leader's tokens, from none to the whole pot."""
    after_leading: Array
    """The same once the leader's turn is over: by throws less one, tokens and combination."""


def sequels(rules: Rules) -> tuple[Array, Array]:
    """By the leader's tokens and both results: the next leader's tokens, and if it is the same."""
    tokens = np.arange(rules.pot + 1)[:, None, None]
    ahead = np.sign(rules.rank[:, None] - rules.rank[None, :])
    moved = np.where(ahead > 0, -rules.value[:, None], rules.value[None, :]) * (ahead != 0)
    left = np.clip(tokens + moved, 0, rules.pot)
    same = np.broadcast_to((ahead == 0) | ((ahead > 0) == rules.giver_leads), left.shape)
    return np.where(same, left, rules.pot - left), same


def with_fair_play(rules: Rules, replies: list[Array]) -> list[Array]:
    """From a follower's endings by the throws allowed, to those by the leader's throws."""
    return [*replies[:-1], np.where(rules.fair_play[:, None], replies[0], replies[-1])]


def best_replies(rules: Rules, loses: Array) -> list[Array]:
    """By the leader's throws less one, tokens and result: the chance of each of the follower's."""
    allowances = range(1, rules.max_throws + 1)
    replies = [follower_endings(-loses, throws, rules.follower_stop) for throws in allowances]
    return with_fair_play(rules, replies)


def pairs_of(leads: Array, replies: list[Array]) -> Array:
    """By the leader's tokens: the chance of each pair of results."""
    both = [lead[..., None] * reply for lead, reply in zip(leads, replies, strict=True)]
    return np.asarray(np.sum(both, axis=0))


def _best_round(rules: Rules, loses: Array) -> tuple[Array, Array]:
    """Given the leader's chance of paying after each pair of results: the chance of each pair."""
    replies = best_replies(rules, loses)
    costs = np.array([(reply * loses).sum(axis=2) for reply in replies])
    return pairs_of(best_endings(list(costs), FREELY), replies), costs


def steps_of(weights: Array, sequel: Array) -> Array:
    """Add up the weights of all pairs of results, by the leader's tokens and the next leader's."""
    size = len(weights)
    places = sequel + size * np.arange(size)[:, None, None]
    return np.bincount(places.ravel(), weights.ravel(), size * size).reshape(size, size)


def _chances_under(pairs: Array, sequel: Array, same: Array) -> Array:
    """Solve loses[t] = sum of pairs * (loses[sequel] if same else 1 - loses[sequel])."""
    size, steps = len(pairs), steps_of(np.where(same, pairs, -pairs), sequel)
    system, constant = np.eye(size) - steps, (pairs * ~same).sum(axis=(1, 2))
    system[[0, -1]], constant[[0, -1]] = np.eye(size)[[0, -1]], (0, 1)
    return np.linalg.solve(system, constant)


@lru_cache(maxsize=32)
def solve_duel(settings: RuskofSettings) -> Duel:
    rules = compile_rules(settings)
    sequel, same = sequels(rules)
    chances = np.linspace(0, 1, rules.pot + 1)
    for step in range(_MAX_STEPS):
        loses = np.where(same, chances[sequel], 1 - chances[sequel])
        pairs, costs = _best_round(rules, loses)
        if np.abs((pairs * loses).sum(axis=(1, 2)) - chances)[1:-1].max(initial=0) < _SOLVED:
            return Duel(chances, costs)
        # With two sides, full steps can go round in a circle; half steps break it.
        chances += (_chances_under(pairs, sequel, same) - chances) / (1 + (step >= _FULL_STEPS))
    raise RunError("the two-player solution did not settle under these rules")
