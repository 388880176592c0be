"""Any legal move."""

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.ruskof.engine.moves import Move
from tripot.ruskof.engine.state import Rules, View
from tripot.ruskof.engine.turns import legal_moves
from tripot_evaluators.jit import kernel
from tripot_evaluators.masks import pick


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    return pick(player, legal_moves(view, rules))


STRATEGY = Strategy("Any legal move", 1, choose)
