"""The chance of winning after each move, from whole games played on in the same worlds."""

import time
from contextlib import closing
from typing import Any

import numpy as np

from tripot.bots.faults import take_fault
from tripot.bots.seat import FAILED
from tripot.bots.strategy import Bot
from tripot.config.errors import RunError
from tripot.config.progress import Progress
from tripot.game.engine import WIN, Opaque
from tripot.game.rollouts import Rollouts, RolloutScratch, score_world
from tripot.game.seating import seat_bot
from tripot_evaluators.jit.structs import address_of, new, struct_at


def plan_rollouts(game: Any, guide: Bot | None, rules: Any, players: int) -> tuple[Rollouts, Any]:
    """The plan, and what it points at. With no guide, every move is left to chance."""
    plan = new(Rollouts)
    plan.hooks, plan.players = game.loop.hooks, players
    return plan, guide and seat_bot(plan.guide, guide, rules, players)


def count_wins(
    plan: Rollouts, view: Any, rules: Any, moves: list[int], worlds: int, seed: int
) -> list[int]:
    table = [struct_at(address_of(each), Opaque) for each in (view, rules)]
    work, codes = new(RolloutScratch), np.array(moves)
    scores, wins = np.zeros((2, len(moves)), np.int64)
    started = 0.0
    with closing(Progress("To shorten it, ask for fewer --worlds.")) as progress:
        for world in range(worlds):
            score_world(plan, work, table[0], table[1], seed, world, codes, scores)
            if FAILED in scores:
                raise RunError(f"a game that was played on {take_fault().cause}")
            wins += scores == WIN
            started = started or time.monotonic()  # The first world may have compiled.
            left = (time.monotonic() - started) / max(1, world) * (worlds - world)
            progress.show(f"{world:,} worlds", world / worlds, left)
    return list(wins.tolist())
