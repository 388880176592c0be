"""What a search leans on: a strategy to play on with, and a value for where it stops."""

from statistics import fmean
from typing import Annotated, Any, NamedTuple

import numpy as np

from tripot.bots.seat import Player
from tripot.config.settings import Attachment
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.state import Rules, View
from tripot.river_rats.fights import PLACES, fights_of
from tripot.river_rats.rules import RiverRatsSettings
from tripot_evaluators.jit.calls import entry_address
from tripot_evaluators.jit.structs import Array, Struct, address_of, new
from tripot_strategies.river_rats import heuristic, learned
from tripot_strategies.river_rats.learned.shipped import shipped_for
from tripot_strategies.river_rats.learned.weights import gap_in_training, weights_in

GUIDES = ("learned", "heuristic")
ROOMS = 31


class Temper(NamedTuple):
    """How a search weighs its guide's opinion against the rollouts."""

    doubt: float  # how far that opinion of a move is taken to be off, in log-odds
    noise: float  # prior variances, added to the squares lest a few like results look certain
    patience: float  # a move is dropped this many standard deviations behind the leader
    full_suspense: float  # a game with a smaller p(1 - p) gets less than the whole budget
    heat: int  # the fewest worlds between two looks


_TRAINED = Temper(doubt=0.12, noise=12, patience=1.0, full_suspense=0.15, heat=4)
_UNTRAINED = Temper(doubt=0.15, noise=100, patience=1.2, full_suspense=0.15, heat=8)
_HEURISTIC = Temper(doubt=0.3, noise=400, patience=1.5, full_suspense=0.01, heat=16)
_TYPICAL_ROUND = ((1, 0.34), (2, 0.19), (3, 0.09), (-1, 0.3), (-2, 0.08))
"""Debt given to the Rat (or taken), with its chance. Only the order of its values matters much."""


class Guide(Struct):
    step: int  # the addresses of kernels
    decide: int
    rate: int  # 0 without a network
    knowledge: int
    worlds: int
    temper: Temper
    showdowns: int  # how many are played out before a position is valued
    chances: Annotated[Array, float, len(PLACES), ROOMS, ROOMS]
    """Without a network: by Rats to come, and the Debt that the crew and the Rat can still take."""


def _race(rules: RiverRatsSettings) -> Array:
    """The chance of winning the game if every round were typical."""
    chances = np.zeros((len(PLACES), ROOMS, ROOMS))
    chances[0, 1:, 0] = 1
    for to_come in range(rules.rats_to_beat):
        if to_come:
            fights = fights_of(rules).by_order.values()
            following = [f for f in fights if len(f.rats) == rules.rats_to_beat - to_come + 1]
            limit = round(fmean(fight.values["rat_debt_limit"] for fight in following))
            chances[to_come, :, 0] = chances[to_come - 1, :, min(limit, ROOMS - 1)]
        for crew in range(1, ROOMS):
            for rat in range(1, ROOMS):
                chances[to_come, crew, rat] = sum(
                    chance
                    * chances[to_come, max(0, crew + min(0, debt)), max(0, rat - max(0, debt))]
                    for debt, chance in _TYPICAL_ROUND
                )
    return chances


def build_guide(
    name: str, rules: RiverRatsSettings, players: int, weights: Attachment | None
) -> tuple[Guide, Any]:
    """The guide, and the knowledge that it points at."""
    guide = new(Guide)
    guide.step = LOOP.step_address
    knowledge: Any
    if name == "heuristic":
        (knowledge,), choose = heuristic.prepare(rules, players, None), heuristic.choose
        guide.temper, guide.showdowns = _HEURISTIC, 1
        guide.chances[:] = _race(rules)
    else:
        weights = weights or shipped_for(rules)
        knowledge, choose = weights_in(weights).network, learned.choose
        trained = gap_in_training(weights, rules, players) is None
        guide.temper = _TRAINED if trained else _UNTRAINED
        guide.showdowns = 0 if trained else 1
        guide.rate = learned.rate_address()
    guide.decide = entry_address(choose, View, Rules, Player)
    guide.knowledge = address_of(knowledge)
    return guide, knowledge
