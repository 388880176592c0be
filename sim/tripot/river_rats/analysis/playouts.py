"""Playing River Rats on to the end, where each fight has its own rules."""

from tripot.bots.seat import Player
from tripot.bots.strategy import Bot
from tripot.game.playouts import Playouts
from tripot.river_rats.engine.state import View
from tripot.river_rats.engine.view import rules_of
from tripot.river_rats.rules import RiverRatsSettings
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import call, entry_address
from tripot_evaluators.jit.structs import Struct, new


class _Guide(Struct):
    decide: int


@kernel
def _ask_guide(view: View, guide: _Guide, player: Player) -> int:
    """Rollouts hand on one record throughout. It leads to the guide, who gets each fight's."""
    return call(guide.decide, view, rules_of(view), player)


def playouts_for(guide: Bot, settings: RiverRatsSettings, players: int) -> Playouts:
    playouts = Playouts(guide, settings, players, relay := new(_Guide))
    relay.decide = playouts.plan.guide.decide
    playouts.plan.guide.decide = entry_address(_ask_guide, View, _Guide, Player)
    return playouts
