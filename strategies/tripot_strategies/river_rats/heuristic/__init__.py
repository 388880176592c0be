"""A fast, sensible player: it builds towards hands that beat the Rat, and raises when ahead."""

from typing import Any

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.river_rats.engine.moves import PASS, Move
from tripot.river_rats.engine.state import ACTING, FILLING, PLAYING, PUSHING, Rules, View
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import scratch
from tripot_strategies.river_rats.heuristic.actions import act
from tripot_strategies.river_rats.heuristic.jokers import joker_turn, push
from tripot_strategies.river_rats.heuristic.knowledge import Knowledge, Weights, build_knowledge
from tripot_strategies.river_rats.heuristic.playing import fill, look, memory_of, play
from tripot_strategies.river_rats.heuristic.prospects import Outlook


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    outlook = scratch(Outlook)
    slots = view.collective_size - view.collective_count - (view.phase <= PLAYING)
    look(outlook, view, rules, player, slots)
    if view.phase == ACTING:
        return act(outlook, view, rules)
    if view.phase == PUSHING:
        return push(outlook, view, rules)
    joker = joker_turn(outlook, view, rules, player)
    if joker != PASS:
        return joker
    if view.phase == FILLING:
        return fill(outlook, view, rules, memory_of(player))
    return play(outlook, view, rules, memory_of(player))


def prepare(rules: Any, players: int, settings: Any) -> tuple[Knowledge]:
    return (build_knowledge(players, Weights()),)


STRATEGY = Strategy(
    "Builds towards hands that beat the Rat, and raises when ahead", 1, choose, prepare=prepare
)
