"""The ways in which a player falls short. Each has one number, its flaw, and at 0 is `learned`."""

from typing import Annotated

import numpy as np

from tripot.bots.seat import Player
from tripot.river_rats.engine.moves import Move
from tripot.river_rats.engine.state import Rules, View
from tripot.river_rats.mistakes import lesser_move
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import Array, Struct, address_of, struct_at
from tripot_evaluators.rng import uniform
from tripot_strategies.river_rats.graded.instinct import by_instinct
from tripot_strategies.river_rats.graded.scale import STYLES
from tripot_strategies.river_rats.learned import judging
from tripot_strategies.river_rats.learned.judging import Judge

ROUGH, CARELESS, INSTINCTIVE = range(len(STYLES))
_MIXED = len(STYLES)


class Grade(Struct):
    network: int
    rate: int  # the address of the network's kernel
    style: int
    flaws: Annotated[Array, float, len(STYLES)]


class Memory(judging.Memory):
    standing: int  # as the round began
    goes_by_instinct: bool


@inlined
def _best_move(view: View, rules: Rules, player: Player, judge: Judge, grade: Grade) -> Move:
    player.knowledge = grade.network
    move = call(grade.rate, view, rules, player, judge)
    player.knowledge = address_of(grade)
    return move


@inlined
def _roughly_best(player: Player, judge: Judge, flaw: float) -> Move:
    """Each move is misjudged by up to `flaw`, in log-odds."""
    chance = judge.ratings[judge.best]
    reach, picked, highest = flaw * chance * (1 - chance), 0, -np.inf
    for place in range(judge.moves.length):
        rating = judge.ratings[place] + reach * (uniform(player) - uniform(player))
        if rating > highest:
            picked, highest = place, rating
    return judge.moves.items[picked]


@inlined
def _goes_by_instinct(view: View, player: Player, flaw: float) -> bool:
    """In a share `flaw` of the rounds, from start to end."""
    memory = struct_at(address_of(player.memory), Memory)
    standing = view.fight + 64 * view.crew_debt + view.rat_debt
    if memory.standing != standing:
        memory.standing, memory.goes_by_instinct = standing, uniform(player) < flaw
    return memory.goes_by_instinct


@inlined
def flawed_move(view: View, rules: Rules, player: Player, judge: Judge, grade: Grade) -> Move:
    style = player.shared_luck % _MIXED if grade.style == _MIXED else grade.style
    flaw = grade.flaws[style]
    if style == INSTINCTIVE and _goes_by_instinct(view, player, flaw):
        return by_instinct(view, rules, judge.moves)
    best = _best_move(view, rules, player, judge, grade)
    if style == ROUGH:
        return _roughly_best(player, judge, flaw)
    if style == CARELESS and uniform(player) < flaw:
        return lesser_move(view, rules, best)
    return best
