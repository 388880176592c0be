"""A pocket card: a few short lists that come close to perfect play for two.

The card does not look at the tokens. Each of its lines stands for many positions, and is fitted to
their costs, each weighted by how often a session comes to it.

It never taps, and loses nothing by that: to keep the same dice for each throw that is left gives
the same chances as to tap and throw once.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from tripot.ruskof.engine.moves import THROW_ALL
from tripot.ruskof.engine.state import FREELY, NEVER, Rules
from tripot.ruskof.solver.challenge import Challenge
from tripot.ruskof.solver.duel import with_fair_play
from tripot.ruskof.solver.keep_lists import OPEN, KeepList, best_list, choices_of, costs_of
from tripot.ruskof.solver.turn import CHANCES, SETS, STOPS, Plan, best_plan, endings_of
from tripot_evaluators.combinations import COMBINATIONS
from tripot_evaluators.jit.structs import Array

_STRAYS = 0.1
"""The weight of positions that perfect play may never reach, since people do."""
_WORTH_A_BAND = 5e-4
_WORTH_A_STOP = 1e-6
_MOST_BANDS = 6
_ONE_THROW = CHANCES[THROW_ALL]


class Lead(NamedTuple):
    """What the leader does after one throw."""

    stops: Array
    """By combination: whether to stop on it."""
    keeps: KeepList


class Reply(NamedTuple):
    """What a follower does, against a band of the leader's results."""

    ranks: range
    early: KeepList
    """With two throws or more left."""
    last: KeepList


class Card(NamedTuple):
    leads: list[Lead]
    replies: list[Reply]


def _held(plan: Plan, used: int) -> Array:
    """By table: the chance of coming to each combination after so many throws, still playing."""
    going_on = np.ones((len(plan.choices[0]), COMBINATIONS)) / COMBINATIONS
    for choices in plan.choices[:used]:
        kept = np.zeros((len(choices), STOPS + 1))
        np.add.at(kept, (np.arange(len(choices))[:, None], choices), going_on)
        going_on = kept[:, :SETS] @ CHANCES
    return going_on + _STRAYS * _ONE_THROW


def _best_lead(keeping: Array, stopping: Array) -> Lead:
    """Given the costs by dice and set, and those of stopping by dice."""
    stopping = stopping + _WORTH_A_STOP
    keeps = best_list(np.minimum(keeping, stopping[:, None]))
    return Lead(stopping < costs_of(keeps, keeping), keeps)


def _leads(challenge: Challenge, visits: Array) -> list[Lead]:
    endings, leads = challenge.duel.after_leading, []
    plan = best_plan(list(endings), FREELY)
    for used in range(1, len(endings)):
        weights = visits[:, None] * _held(plan, used)
        stopping = (weights * endings[used - 1]).sum(axis=0)
        leads.append(_best_lead(weights.T @ plan.costs[used], stopping))
    return leads


def _targets(challenge: Challenge, visits: Array) -> Array:
    """How often a follower meets each result: by throws allowed less one, tokens and result."""
    met = visits[:, None] * (challenge.leads + _STRAYS * _ONE_THROW / len(challenge.leads))
    met[-1] *= challenge.rules.fair_play == 0
    return np.asarray(met)


def _follower_stops(rules: Rules) -> Array:
    """By the leader's result and the dice: one who may stop does so once ahead."""
    return np.asarray((rules.rank > rules.rank[:, None]) & (rules.follower_stop == FREELY))


def _reply_costs(challenge: Challenge, visits: Array) -> Array:
    """By the rank of the leader's result, the list (early or last), the dice and the set."""
    rules, targets = challenge.rules, _targets(challenge, visits)
    tables = (1 - challenge.loses).reshape(-1, COMBINATIONS)
    costs = np.zeros((COMBINATIONS, 2, COMBINATIONS, SETS))
    for allowed in range(2, rules.max_throws + 1):
        plan = best_plan([tables] * allowed, FREELY if rules.follower_stop == FREELY else NEVER)
        met = targets[allowed - 1]
        for used in range(1, allowed):
            held, keeping = (
                a.reshape(*met.shape, -1) for a in (_held(plan, used), plan.costs[used])
            )
            weights = met[..., None] * held * ~_follower_stops(rules)
            costs[:, int(used + 1 == allowed)] += np.einsum("trd,trs->rds", weights, keeping)
    return np.asarray(costs[rules.rank.argsort()])


def _replies(challenge: Challenge, visits: Array) -> list[Reply]:
    """Cut the ranking into the bands that would cost least, if their lists could be long."""
    costs = _reply_costs(challenge, visits)

    @cache
    def least(start: int, stop: int) -> float:
        best = np.where(OPEN, costs[start:stop].sum(axis=0), np.inf).min(axis=2)
        return float(best.sum()) + _WORTH_A_BAND

    @cache
    def cuts(start: int, bands: int) -> tuple[float, tuple[range, ...]]:
        if start == COMBINATIONS or not bands:
            return (0.0 if start == COMBINATIONS else np.inf), ()
        ways = ((stop, *cuts(stop, bands - 1)) for stop in range(start + 1, COMBINATIONS + 1))
        found = ((least(start, s) + cost, (range(start, s), *rest)) for s, cost, rest in ways)
        return min(found, key=lambda way: round(way[0], 12))

    bands = cuts(0, _MOST_BANDS)[1]
    return [Reply(ranks, *map(best_list, costs[ranks].sum(axis=0))) for ranks in bands]


def best_card(challenge: Challenge) -> Card:
    visits = challenge.visits()
    return Card(_leads(challenge, visits), _replies(challenge, visits))


def _lead_endings(card: Card) -> Array:
    later = [np.where(stops, STOPS, choices_of(keeps)) for stops, keeps in card.leads]
    return endings_of([choices[None] for choices in (np.full(COMBINATIONS, THROW_ALL), *later)])


def _reply_endings(card: Card, rules: Rules, allowed: int) -> Array:
    """By the leader's result."""
    lines = [next(line for line in card.replies if rank in line.ranks) for rank in rules.rank]
    plan = [np.full((COMBINATIONS, COMBINATIONS), THROW_ALL)]
    for left in range(allowed - 1, 0, -1):
        choices = [choices_of(line.early if left > 1 else line.last) for line in lines]
        plan.append(np.where(_follower_stops(rules), STOPS, choices))
    return np.asarray(endings_of(plan).sum(axis=0))


def chance_of_paying(card: Card, challenge: Challenge) -> float:
    """For a player who follows the card, against a perfect one."""
    rules = challenge.rules
    replies = [_reply_endings(card, rules, throws + 1) for throws in range(rules.max_throws)]
    return challenge.chance_of_paying(_lead_endings(card), with_fair_play(rules, replies))
