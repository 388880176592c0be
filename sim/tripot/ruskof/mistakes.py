"""A mistake in Ruskof: the move that expects the next fewest tokens."""

import numpy as np

from tripot.bots.seat import Player
from tripot.ruskof.engine.moves import MOVES, Move
from tripot.ruskof.engine.state import Rules, View
from tripot.ruskof.engine.turns import legal_moves
from tripot.ruskof.solver.choices import Choices, cheapest, count_tokens_only
from tripot.ruskof.solver.turn import TIE
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import scratch
from tripot_evaluators.masks import holds
from tripot_evaluators.rng import uniform


@kernel
def slip(view: View, rules: Rules, player: Player) -> Move:
    intended = call(player.intend, view, rules, player)
    if intended == FAILED or uniform(player) >= player.mistakes:
        return intended
    choices = scratch(Choices)
    count_tokens_only(choices, rules)
    cheapest(view, rules, choices)
    lesser, least = intended, np.inf
    for move in range(MOVES):
        cost = choices.costs[move]
        if holds(legal_moves(view, rules), move) and choices.costs[intended] + TIE < cost < least:
            lesser, least = move, cost
    return lesser
