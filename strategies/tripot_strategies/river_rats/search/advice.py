"""The chance of winning after each move, from whole games played on in the same worlds."""

import time
from contextlib import closing

import numpy as np

from tripot.config.progress import Progress
from tripot.config.values import one_of
from tripot.river_rats.engine.state import Rules, View, compile_rules
from tripot.river_rats.engine.worlds import imagine
from tripot.river_rats.rules import RiverRatsSettings
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import Array, scratch
from tripot_evaluators.rng import split
from tripot_strategies.river_rats.search.guide import GUIDES, WHOLE_GAME, Guide, build_guide
from tripot_strategies.river_rats.search.rollouts import RolloutScratch, play_on


@kernel
def _play_world(
    view: View, rules: Rules, guide: Guide, seed: int, world: int, moves: Array, wins: Array
) -> None:
    work = scratch(RolloutScratch)
    imagine(view, split(seed, world), work.world)
    for place in range(len(moves)):
        wins[place] += int(play_on(work, rules, guide, moves[place]))


def count_wins(
    view: View, settings: RiverRatsSettings, moves: list[int], guide: str, worlds: int, seed: int
) -> list[int]:
    leader, _knowledge = build_guide(
        one_of("guide", guide, GUIDES), settings, int(view.players), None
    )
    leader.showdowns = WHOLE_GAME
    rules, codes, wins = compile_rules(settings), np.array(moves), np.zeros(len(moves), np.int64)
    _play_world(view, rules, leader, seed, 0, codes, wins)
    started = time.monotonic()
    with closing(Progress("To shorten it, ask for fewer --worlds.")) as progress:
        for world in range(1, worlds):
            _play_world(view, rules, leader, seed, world, codes, wins)
            left = (time.monotonic() - started) / world * (worlds - world)
            progress.show(f"{world:,} worlds", world / worlds, left)
    return wins.tolist()
