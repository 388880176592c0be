"""Never throws again unless it must, and then moves only its lowest die."""

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.ruskof.engine.moves import STOP, TAP, THROW_ALL, Move
from tripot.ruskof.engine.state import Rules, View
from tripot.ruskof.engine.turns import may_stop, may_tap
from tripot_evaluators.jit import kernel

_KEEP_TWO_HIGHEST = 0b011


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    if may_stop(view, rules):
        return STOP
    return (_KEEP_TWO_HIGHEST if view.throws else THROW_ALL) | (TAP if may_tap(view, rules) else 0)


STRATEGY = Strategy("Never throws again unless it must", 1, choose)
