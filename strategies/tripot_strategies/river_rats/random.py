"""Any legal move."""

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.river_rats.engine.legal import Moves, list_moves
from tripot.river_rats.engine.moves import Move
from tripot.river_rats.engine.state import Rules, View
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import scratch
from tripot_evaluators.rng import below


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    moves = scratch(Moves)
    list_moves(view, rules, moves)
    return moves.items[below(player, moves.length)]


STRATEGY = Strategy("Any legal move", 1, choose)
