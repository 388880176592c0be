"""The steps of training: some self-play, and one pass over its samples."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from tripot.bots.seat import Player
from tripot.game.cases.case import Case
from tripot.game.cases.driver import Driver
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.fight_rules import schedule
from tripot.river_rats.engine.state import Rules, State, View
from tripot.river_rats.fights import fights_of
from tripot_evaluators.jit.calls import entry_address
from tripot_evaluators.jit.structs import address_of, new, new_array
from tripot_strategies.learning.adam import descend
from tripot_strategies.river_rats.learned.backprop import add_gradient
from tripot_strategies.river_rats.learned.design_space import extent_of, varied
from tripot_strategies.river_rats.learned.judging import Judge, rate_moves
from tripot_strategies.river_rats.learned.layers import PART, Layers, flat
from tripot_strategies.river_rats.learned.network import round_off
from tripot_strategies.river_rats.learned.selfplay import Sample, SelfPlay, play_itself

STINTS = 4
"""The parts of a step that can be played side by side."""
_TABLES_A_STINT = 32
_GAMES_A_TABLE = 4
_MOST_TABLES_IN_A_ROW = 4
GAMES_A_STEP = STINTS * _TABLES_A_STINT * _GAMES_A_TABLE
_SAMPLES_A_STINT = 32_768
_WARM_UP_STEPS = 20
_MOST_VARIATIONS, _FEWEST_RULESETS = 4000, 5


@dataclass(frozen=True)
class Method:
    rate: float = 1e-3
    batch: int = 4096
    decay: float = 0.55
    noise: float = 0.08
    whims: float = 0.02
    contrast: float = 6.0


class Ruleset(NamedTuple):
    """Some rules and a crew size, with the fights of each order."""

    rules: Any
    players: int
    schedules: list[list[int]]

    @classmethod
    def of(cls, rules: Any, players: int) -> "Ruleset":
        return cls(rules, players, [schedule(rules, order) for order in fights_of(rules).orders])


class Trainer:
    """Each step depends on the seed and its number alone, whatever the number of workers."""

    def __init__(
        self,
        layers: Layers,
        parts: int,
        cases: Sequence[Case],
        seed: int,
        variety: float,
        method: Method,
    ) -> None:
        self.layers, self.parts, self.seed, self.variety = layers, parts, seed, variety
        self.method = method
        self.gradient, self.mean, self.square = new(Layers), new(Layers), new(Layers)
        self.network = round_off(layers, parts)
        self.samples = new_array(Sample, STINTS * _SAMPLES_A_STINT).reshape(STINTS, -1)
        tables = {(id(case.rules), len(case.bots)): case.rules for case in cases}
        self.given = [Ruleset.of(rules, players) for (_, players), rules in tables.items()]
        self.variation = cache(self._variation)
        # Training has streams of its own, which no seed of a study reaches.
        self.drivers = [Driver(replace(cases[0], deals="training"), seed) for _ in range(STINTS)]

    def _variation(self, number: int) -> Ruleset:
        rules, players, _ = self.given[number % len(self.given)]
        return Ruleset.of(
            varied(rules, players, np.random.default_rng([self.seed, number])), players
        )

    def variations(self, steps: int) -> int:
        return min(_MOST_VARIATIONS, round(steps * self.variety) + 1)

    def extent(self, steps: int) -> dict[str, list[Any]]:
        """The values of each setting that several of the varied rules have."""
        seen: Counter[tuple[str, Any]] = Counter()
        for rules, players, _ in map(self.variation, range(self.variations(steps))):
            seen.update((n, v) for n, values in extent_of(rules, players).items() for v in values)
        extent: dict[str, list[Any]] = {}
        for (name, value), rulesets in sorted(seen.items()):
            if rulesets >= _FEWEST_RULESETS:
                extent.setdefault(name, []).append(value)
        return extent

    def _draw_rules(self, random: np.random.Generator, steps: int) -> Ruleset:
        if random.random() < self.variety:
            return self.variation(int(random.integers(self.variations(steps))))
        return self.given[random.integers(len(self.given))]

    def play_stint(self, step: int, steps: int, stint: int) -> SelfPlay:
        """Rules are kept while their games go both ways: there, better play gains most."""
        random, method = np.random.default_rng([self.seed, step, stint]), self.method
        self_play, table = new(SelfPlay), self.drivers[stint].table
        self_play.start, self_play.step = entry_address(LOOP.start, State, Rules), LOOP.step_address
        self_play.rate_moves = entry_address(rate_moves, View, Rules, Player, Judge)
        daring = 1 - 0.5 * step / steps
        self_play.noise, self_play.whims = method.noise * daring, method.whims * daring
        self_play.decay = method.decay
        table.seats["knowledge"] = address_of(self.network)
        tables_left = 0
        for first, order in random.integers(1 << 60, size=(_TABLES_A_STINT, 2)).tolist():
            if not tables_left:
                ruleset, tables_left = self._draw_rules(random, steps), _MOST_TABLES_IN_A_ROW
            table.players, wins = ruleset.players, int(self_play.wins)
            table.setup.fights[:] = ruleset.schedules[order % len(ruleset.schedules)]
            play_itself(table, first, _GAMES_A_TABLE, self_play, self.samples[stint])
            tables_left = tables_left - 1 if 0 < self_play.wins - wins < _GAMES_A_TABLE else 0
        return self_play

    def _learn(self, stint: int, samples: int, rate: float) -> None:
        """Each batch takes every so many samples, and so sees all the stint's games."""
        weights, gradient, mean, square = (
            flat(each, self.parts) for each in (self.layers, self.gradient, self.mean, self.square)
        )
        batches = max(1, samples // self.method.batch)
        for first in range(batches):
            batch = np.arange(first, samples, batches)
            add_gradient(
                self.layers,
                self.gradient,
                self.parts * PART,
                self.samples[stint],
                batch,
                self.method.contrast,
            )
            descend(weights, gradient, mean, square, rate)

    def step(self, step: int, steps: int, pool: Executor) -> tuple[int, int]:
        """Give the games won and played. Each stint is learnt from while later ones are played."""
        rate = self.method.rate * (1 - step / steps) * min(1, (step + 1) / _WARM_UP_STEPS)
        wins = games = 0
        for stint, played in enumerate(
            pool.map(lambda n: self.play_stint(step, steps, n), range(STINTS))
        ):
            self._learn(stint, int(played.samples), rate)
            wins, games = wins + int(played.wins), games + int(played.games)
        round_off(self.layers, self.parts, self.network)
        return wins, games
