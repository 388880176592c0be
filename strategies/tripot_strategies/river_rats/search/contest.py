"""Candidate moves in a contest: the guide's opinion is a prior, and rollouts are the evidence.

Every candidate is measured against the guide's favourite in the same worlds.
"""

import math
from typing import Annotated

from tripot.bots.seat import Player
from tripot.river_rats.engine.legal import list_moves
from tripot.river_rats.engine.moves import MAX_LEGAL_MOVES, Move
from tripot.river_rats.engine.state import Rules, View
from tripot.river_rats.engine.worlds import imagine
from tripot.river_rats.kinds import narrow
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.calls import call, is_raised
from tripot_evaluators.jit.structs import Array, Struct
from tripot_evaluators.rng import below, split
from tripot_strategies.river_rats.search.guide import Guide, Temper
from tripot_strategies.river_rats.search.rollouts import (
    RolloutScratch,
    bind_guides,
    chance_by_debts,
    enter_world,
    play_on,
    seat_guides,
)

_MOST_HEATS = 16
_TOO_CLOSE_TO_MATTER = 0.1  # of the prior's doubt
_FAVOURITE_LEAD = 0.1  # of the same, where the guide only names a move


class Candidate(Struct):
    move: Move
    prior: float  # like all that follows, as a gain on the favourite
    gains: float
    squares: float
    belief: float
    uncertainty: float  # the belief's variance


class Contest(Struct):
    candidates: Annotated[Array, Candidate, MAX_LEGAL_MOVES]
    length: int
    favourite: Move
    doubt: float  # the variance of each prior
    budget: int
    worlds: int


@inlined
def _enter(contest: Contest, move: Move, prior: float) -> None:
    candidate = contest.candidates[contest.length]
    candidate.move, candidate.prior, candidate.belief = move, prior, prior
    candidate.gains = candidate.squares = 0.0
    candidate.uncertainty = 0.0 if move == contest.favourite else contest.doubt
    contest.length += 1


@inlined
def _open(contest: Contest, work: RolloutScratch, view: View, rules: Rules, guide: Guide) -> None:
    judge, player = work.judge, work.seats[view.seat]
    if guide.rate:
        contest.favourite = call(guide.rate, view, rules, player, judge)
        chance = judge.ratings[judge.best]
    else:
        contest.favourite = call(guide.decide, view, rules, player)
        chance = min(0.95, chance_by_debts(view, rules, guide))
    suspense = chance * (1 - chance)
    doubt = guide.temper.doubt * suspense
    contest.budget = round(guide.worlds * min(1, suspense / guide.temper.full_suspense))
    contest.length, contest.worlds, contest.doubt = 0, 0, doubt * doubt
    for place in range(judge.moves.length):
        move = judge.moves.items[place]
        if guide.rate:
            _enter(contest, move, judge.ratings[place] - chance)
        else:
            _enter(contest, move, -_FAVOURITE_LEAD * doubt * (move != contest.favourite))


@inlined
def _play_world(contest: Contest, work: RolloutScratch, rules: Rules, guide: Guide) -> None:
    enter_world(work, guide)
    usual = play_on(work, rules, guide, contest.favourite)
    contest.worlds += 1
    for candidate in contest.candidates[: contest.length]:
        if candidate.move != contest.favourite:
            gain = play_on(work, rules, guide, candidate.move) - usual
            candidate.gains += gain
            candidate.squares += gain * gain


@inlined
def _update_beliefs(contest: Contest, temper: Temper) -> None:
    for candidate in contest.candidates[: contest.length]:
        if candidate.uncertainty:
            mean = candidate.gains / contest.worlds
            squares = candidate.squares - mean * candidate.gains + temper.noise * contest.doubt
            trust = contest.doubt / (contest.doubt + squares / contest.worlds**2)
            candidate.belief = candidate.prior + trust * (mean - candidate.prior)
            candidate.uncertainty = contest.doubt * (1 - trust)


@inlined
def _drop_laggards(contest: Contest, temper: Temper) -> None:
    """Put the leader first, and keep those who could still prove better by enough to matter."""
    candidates = contest.candidates
    leader = 0
    for place in range(contest.length):
        if candidates[place].belief > candidates[leader].belief:
            leader = place
    candidates[MAX_LEGAL_MOVES - 1] = candidates[leader]
    candidates[leader] = candidates[0]
    candidates[0] = candidates[MAX_LEGAL_MOVES - 1]
    bar, kept = candidates[0].belief + _TOO_CLOSE_TO_MATTER * math.sqrt(contest.doubt), 1
    for place in range(1, contest.length):
        unsure = math.sqrt(candidates[place].uncertainty + candidates[0].uncertainty)
        if candidates[place].belief + temper.patience * unsure > bar:
            candidates[kept] = candidates[place]
            kept += 1
    contest.length = kept


@compiled
def hold_contest(
    contest: Contest, work: RolloutScratch, view: View, rules: Rules, player: Player, guide: Guide
) -> Move:
    list_moves(view, rules, work.judge.moves)
    if narrow(view, rules, player, work.judge.moves) == 1:
        return work.judge.moves.items[0]
    stream = split(player.luck, below(player, 1))
    seat_guides(work, guide, view.players, stream)
    bind_guides(work, view, player)
    _open(contest, work, view, rules, guide)
    _drop_laggards(contest, guide.temper)
    heat = max(guide.temper.heat, guide.worlds // _MOST_HEATS)
    while contest.length > 1 and contest.worlds < contest.budget and not is_raised(player.stop):
        for _ in range(min(heat, contest.budget - contest.worlds)):
            imagine(view, split(~stream, contest.worlds), work.world)
            _play_world(contest, work, rules, guide)
        _update_beliefs(contest, guide.temper)
        _drop_laggards(contest, guide.temper)
    return contest.candidates[0].move
