"""Any legal move."""

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.game.kernel.engine import Moves, Opaque
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import scratch
from tripot_evaluators.rng import below


@kernel
def choose(view: Opaque, rules: Opaque, player: Player) -> int:
    moves = scratch(Moves)
    return moves.items[below(player, call(player.list_moves, view, rules, moves))]


STRATEGY = Strategy("Any legal move", 1, choose, generic=True, at_random=True)
