"""A mistake in a game that has none of its own: any other legal move."""

from tripot.bots.seat import Player
from tripot.game.kernel.engine import Moves, Opaque
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import scratch
from tripot_evaluators.rng import below, uniform


@kernel
def slip(view: Opaque, rules: Opaque, player: Player) -> int:
    intended = call(player.intend, view, rules, player)
    if intended == FAILED or uniform(player) >= player.mistakes:
        return intended
    moves = scratch(Moves)
    last = call(player.list_moves, view, rules, moves) - 1
    other = moves.items[below(player, last)]
    return moves.items[last] if other == intended else other
