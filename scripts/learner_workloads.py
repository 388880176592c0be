"""What the benchmark measures of `learned` in a designer's game, and of its peer."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from tripot.game.registry import find_game
from tripot_evaluators.jit.structs import copy_into
from tripot_strategies.generic.learned.network import new_network
from tripot_strategies.generic.learned.practice import usual_syllabus
from tripot_strategies.generic.learned.trainer import Method, Trainer
from workloads import Work, own_game

EXAMPLES = {"pig": 8, "shut-the-box": 300, "lighthouse": 8, "yacht": 1, "draft": 8, "courtiers": 60}
"""With the games that `search` plays of each."""
_STEPS, _MORE_GAMES = 200, 3000
_SIMULATIONS, _MCTS_GAMES = 200, 200
_ROLL, _STOP, _HOLD_AT, _GOAL = 0, 1, 20, 100


@cache
def _trainer() -> Trainer:
    trainer = Trainer(usual_syllabus(find_game("lighthouse")).cases, 1, Method())
    copy_into(new_network(1), trainer.learner.network)
    trainer.begin()
    return trainer


def training() -> float:
    """The choices that are played and learnt from."""
    trainer, choices = _trainer(), 0
    with ThreadPoolExecutor(1) as pool:
        for step in range(_STEPS):
            trainer.step(step, 1 / 2, pool)
            choices += int(trainer.stints["length"].sum())
    return choices


def playing(game: str, bot: str) -> Work:
    games = EXAMPLES[game] * (_MORE_GAMES if bot == "learned" else 1)
    return own_game(game, min(games, 50_000), strategy=bot, by="all")


class PigMcts:
    """OpenSpiel's C++ search, with one random rollout a simulation, against `hold` in each seat."""

    def __init__(self, spiel: Any) -> None:
        self._game, self._dice, self.games, self.wins = (
            spiel.load_game("pig"),
            random.Random(1),
            0,
            0,
        )
        self._rollouts = spiel.RandomRolloutEvaluator(1, 1)
        self._bot = spiel.MCTSBot(self._game, self._rollouts, 2, _SIMULATIONS, 1000, True, 1, False)

    def _move(self, state: Any, own: int) -> int:
        if state.is_chance_node():
            return self._dice.randrange(6)
        if state.current_player() == own:
            return int(self._bot.step(state))
        *scores, at_risk, seat = map(int, re.findall(r"\d+", str(state)))
        return _STOP if at_risk >= _HOLD_AT or scores[seat] + at_risk >= _GOAL else _ROLL

    def work(self) -> float:
        for number in range(_MCTS_GAMES):
            state, own = self._game.new_initial_state(), number % 2
            while not state.is_terminal():
                state.apply_action(self._move(state, own))
            self.games, self.wins = self.games + 1, self.wins + (state.returns()[own] > 0)
        return _MCTS_GAMES
