"""Draws worlds that agree with its view, plays each candidate move on, and drops bad ones early."""

from typing import Annotated, Any

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.config.settings import Whole, named, setting
from tripot.river_rats.engine.moves import Move
from tripot.river_rats.engine.state import Rules, View
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import scratch, struct_at
from tripot_strategies.river_rats import heuristic, learned
from tripot_strategies.river_rats.learned import LearnedSettings
from tripot_strategies.river_rats.search.contest import Contest, hold_contest
from tripot_strategies.river_rats.search.guide import GUIDES, Guide, build_guide
from tripot_strategies.river_rats.search.rollouts import RolloutScratch


class SearchSettings(LearnedSettings):
    worlds: Whole = setting(64, "The budget: the most worlds drawn for one choice", 1, 1_000_000)
    guide: Annotated[str, named("guide", GUIDES)] = setting(
        "learned", "The strategy that plays each move on", *GUIDES
    )


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    guide = struct_at(player.knowledge, Guide)
    return hold_contest(scratch(Contest), scratch(RolloutScratch), view, rules, player, guide)


def prepare(rules: Any, players: int, settings: SearchSettings) -> tuple[Guide, Any]:
    guide, knowledge = build_guide(settings.guide, rules, players, settings.weights)
    guide.worlds = settings.worlds
    return guide, knowledge


def leans_on(settings: SearchSettings) -> dict[str, Any]:
    guide = (heuristic if settings.guide == "heuristic" else learned).STRATEGY
    return {settings.guide: guide.version} | guide.leans_on(settings)


STRATEGY = Strategy(
    "Plays each move on in many possible worlds",
    2,
    choose,
    SearchSettings,
    prepare,
    leans_on=leans_on,
)
