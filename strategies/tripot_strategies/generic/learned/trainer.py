"""The steps of training: some self-play, and one pass over its samples."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from operator import call

import numpy as np

from tripot.game.cases.case import Case
from tripot.game.cases.driver import Driver
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot_evaluators.jit.structs import Array, copy_into, new, new_array
from tripot_strategies.generic.learned.backprop import Learner, hand_over, learn
from tripot_strategies.generic.learned.inputs import Reading, reading_of
from tripot_strategies.generic.learned.network import Network
from tripot_strategies.generic.learned.player import needs_bluffing
from tripot_strategies.generic.learned.selfplay import (
    CHOICES_A_STINT,
    MAX_SAMPLES,
    Stint,
    play_stint,
)

STINTS = 4
"""The parts of a step that can be played side by side."""
_WARM_UP = 0.005


@dataclass(frozen=True)
class Method:
    """The same for every game."""

    rate: float = 1e-3
    curiosity: float = 0.15
    curiosity_in_bluffing: float = 0.06
    """This much more stays to the end. With none, rivals who have secrets go round in circles."""
    trust: float = 0.7
    value_weight: float = 2.0
    taught: float = 0.05
    """The share of its practice in which it copies the file's first strategy."""
    score_beside_a_win: float = 0.3


class Trainer:
    """Each step depends on the seed and its number alone, whatever the number of workers.

    The cases' bots are its teachers, unless they play at random.
    """

    def __init__(self, cases: Sequence[Case], seed: int, method: Method) -> None:
        self.seed, self.method, self.learner = seed, method, new(Learner)
        self._definition = RefereedGame.of(cases[0]).definition
        # Training has streams of its own, which no seed of a study reaches.
        self._cases = [replace(case, deals=f"training {n}") for n, case in enumerate(cases)]
        self._readings = [reading_of(self._definition, c.rules, len(c.bots)) for c in cases]
        self._drivers: dict[tuple[int, int], Driver] = {}
        self._actor = new(Network)
        """It plays a step's games while the learner studies those of the step before."""
        self.stints, self._unstudied = new_array(Stint, STINTS), new_array(Stint, STINTS)
        self._bluffs = any(needs_bluffing(self._definition, len(case.bots)) for case in cases)
        self.has_teacher = not cases[0].bots[0].strategy.at_random
        self.score_size = 0.0
        """How far from 0 the scores of its first games were."""

    def begin(self) -> None:
        """Once the learner has its first weights."""
        copy_into(self.learner.network, self._actor)

    def _stint(self, step: int, number: int) -> Callable[[], None]:
        place = (step * STINTS + number) % len(self._cases)
        if (number, place) not in self._drivers:
            self._drivers[number, place] = Driver(self._cases[place], self.seed)
        driver, first = self._drivers[number, place], (step * STINTS + number) * CHOICES_A_STINT
        return partial(self._play, driver, self._readings[place], self.stints[number], first)

    def _play(self, driver: Driver, reading: Reading, stint: Stint, first: int) -> None:
        while not play_stint(driver.table, self._actor, reading, stint, first):
            if not driver.case.game.look_closer(driver.table):
                raise driver.failure()

    def _aim(self, done: float) -> None:
        """Beside a win, a score only shows the way, and counts for nothing in the end."""
        method, is_alone = self.method, self._definition.ends_by_score
        self.stints["is_taught"] = self.has_teacher and done < method.taught
        self.stints["trust"], self.stints["win_worth"] = method.trust, not is_alone
        share = 1.0 if is_alone else method.score_beside_a_win * max(0, 1 - 2 * done)
        self.stints["point_worth"] = share / self.score_size if self.score_size else 0
        self.learner.rate = method.rate * (1 - done) * min(1, done / _WARM_UP + 0.05)
        self.learner.curiosity = method.curiosity * (1 - done)
        self.learner.curiosity += method.curiosity_in_bluffing * self._bluffs
        self.learner.value_weight = method.value_weight

    def step(self, step: int, done: float, pool: Executor) -> None:
        """`done` is the share of its practice that is behind it."""
        self._unstudied, self.stints = self.stints, self._unstudied
        self._aim(done)
        work = [
            partial(self._study, self._unstudied),
            *(self._stint(step, n) for n in range(STINTS)),
        ]
        list(pool.map(call, work))
        hand_over(self.learner, self._actor)
        stints = self.stints
        if not self.score_size:
            self.score_size = math.sqrt(stints["squared_points"].sum() / stints["games"].sum()) / 2

    def catch_up(self) -> None:
        """Study the last step's games too, so that the learner holds all that was played."""
        self._study(self.stints)
        hand_over(self.learner, self._actor)

    def _study(self, stints: Array) -> None:
        samples = [n * MAX_SAMPLES + np.arange(size) for n, size in enumerate(stints["length"])]
        if len(order := np.concatenate(samples)):
            learn(self.learner, stints, order)
        stints["length"] = 0
