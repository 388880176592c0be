"""The chance of winning after each move, from whole games played on in the same worlds."""

import itertools
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from tripot.bots.strategy import Bot
from tripot.config.errors import RunError
from tripot.console.progress import Progress
from tripot.game.cases.driver import DEALT_AGAIN
from tripot.game.kernel.engine import WIN, Opaque
from tripot.game.kernel.rollouts import Rollouts, RolloutScratch, score_world
from tripot.game.kernel.seating import seat_bot
from tripot.user_code.faults import FAILED, take_fault
from tripot_evaluators.jit.structs import Array, address_of, new, struct_at

_FEWEST_WORLDS = 8


def plan_rollouts(game: Any, guide: Bot | None, rules: Any, players: int) -> tuple[Rollouts, Any]:
    """The plan, and what it points at. With no guide, every move is left to chance."""
    plan = new(Rollouts)
    plan.hooks, plan.players = game.loop.hooks, players
    return plan, guide and seat_bot(plan.guide, guide, rules, players)


class MoveOdds:
    """A guide in every seat, to play on from any position of one game."""

    def __init__(self, guide: Bot, settings: Any, players: int, rules: Any) -> None:
        self.guide, self.rules = guide, rules
        self.plan, self._alive = plan_rollouts(guide.game, guide, settings, players)

    def _wins_by_world(self, view: Any, moves: list[int], seed: int) -> Iterator[Array]:
        """For one world after another: whether each move wins there."""
        table = [struct_at(address_of(each), Opaque) for each in (view, self.rules)]
        work, codes, scores = new(RolloutScratch), np.array(moves), np.zeros(len(moves), np.int64)
        for world in itertools.count():
            score_world(self.plan, work, table[0], table[1], seed, world, codes, scores)
            if FAILED in scores.tolist():
                fault = take_fault()
                advice = f"\n{DEALT_AGAIN}" * fault.is_games
                raise RunError(f"a game that was played on {fault.cause}{advice}")
            yield scores == WIN

    def count_wins(self, view: Any, moves: list[int], worlds: int, seed: int) -> list[int]:
        wins, started = np.zeros(len(moves), np.int64), 0.0
        with closing(Progress("To shorten it, ask for fewer --worlds.")) as progress:
            played = itertools.islice(self._wins_by_world(view, moves, seed), worlds)
            for world, won in enumerate(played):
                wins += won
                started = started or time.monotonic()  # The first world may have compiled.
                left = (time.monotonic() - started) / max(1, world) * (worlds - world)
                progress.show(f"{world:,} worlds", world / worlds, left)
        return list(wins.tolist())

    def wins(
        self, view: Any, seat: int, moves: list[int], worlds: int, seed: int, seconds: float
    ) -> Array:
        """Whether the seat wins, by world and move. A slow game gets fewer worlds."""
        self.plan.seat, rows, deadline = seat, list[Array](), 0.0
        for won in self._wins_by_world(view, moves, seed):
            rows.append(won)
            deadline = deadline or time.monotonic() + seconds
            if len(rows) == worlds or (len(rows) >= _FEWEST_WORLDS and time.monotonic() > deadline):
                break
        return np.array(rows)
