"""Fills from the deck, plays its highest card, and never uses an action or a Joker."""

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.river_rats.engine.moves import DRAW, PASS, PLAY, TAKE, Move, move_of
from tripot.river_rats.engine.state import FILLING, PLAYING, Rules, View
from tripot.river_rats.engine.view import can_deal
from tripot_evaluators.jit import kernel
from tripot_evaluators.masks import highest


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    if view.phase == FILLING:
        return DRAW if can_deal(view) else move_of(TAKE, highest(view.market))
    if view.phase == PLAYING:
        return move_of(PLAY, highest(view.hand))
    return PASS


STRATEGY = Strategy("Draws, plays its highest card, and uses no action or Joker", 1, choose)
