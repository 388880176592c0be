"""The steps of training: some self-play, then one pass over its samples."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot.game.case import Case
from tripot.game.driver import Driver
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.state import Rules, State
from tripot.river_rats.rules import ABLATIONS, RULEBOOK
from tripot_evaluators.jit.calls import entry_address
from tripot_evaluators.jit.structs import Array, address_of, new, new_array
from tripot_strategies.river_rats.learned.backprop import add_gradient, descend
from tripot_strategies.river_rats.learned.network import FIRST, SECOND, Network
from tripot_strategies.river_rats.learned.selfplay import Sample, SelfPlay, play_itself

STINTS = 8
"""The parts of a step that can be played side by side."""
_CASES_A_STINT = 8
_GAMES_A_CASE = 8
GAMES_A_STEP = STINTS * _CASES_A_STINT * _GAMES_A_CASE
_SAMPLES_A_STINT = 16_384
_WARM_UP_STEPS = 20
_NUDGED = (
    *("face_up_cards", "hidden_cards", "hidden_cards", "market_size", "starting_jokers"),
    *("crew_debt_limit", "rat_debt_limit", "hand_size", "jokers"),
)


@dataclass(frozen=True)
class Method:
    rate: float = 1e-3
    batch: int = 4096
    decay: float = 0.35
    noise: float = 0.06


def flat(network: Any) -> Array:
    """All the weights as one array, in the network's own memory."""
    return np.asarray(network).reshape(1).view(np.float32)


def new_network(seed: int) -> Network:
    network, random = new(Network), np.random.default_rng(seed)
    network.first[:] = random.normal(0, 0.03, network.first.shape)
    network.second[:] = random.normal(0, FIRST**-0.5, network.second.shape)
    network.second_bias[:] = 0.1
    network.output[:] = random.normal(0, SECOND**-0.5, network.output.shape)
    return network


def _nudged(case: Case, random: np.random.Generator) -> Case:
    """The case with a few rules changed a little, if the deck can serve them."""
    rules = case.rules.flat()
    for name in random.choice(_NUDGED, 2):
        rules[name] += int(random.choice((-1, 1)))
    others = [*ABLATIONS.values(), *[RULEBOOK.editions["plain-deck"]] * 4, {"open_hands": True}]
    if random.random() < 0.5:
        rules |= others[random.integers(len(others))]
    try:
        changed = RULEBOOK.build(rules)
        changed.check_deck(len(case.bots))
    except InputError:
        return case
    return replace(case, rules=changed)


class Trainer:
    """Each step depends on the seed and its number alone, whatever the number of workers."""

    def __init__(
        self, network: Network, cases: Sequence[Case], seed: int, variety: float, method: Method
    ) -> None:
        self.network, self.cases, self.seed, self.variety = network, cases, seed, variety
        self.method = method
        self.gradient = new(Network)
        self.mean, self.square = np.zeros((2, flat(network).size), np.float32)
        self.samples = new_array(Sample, STINTS * _SAMPLES_A_STINT)

    def _stint(self, step: int, stint: int, noise: float) -> SelfPlay:
        random = np.random.default_rng([self.seed, step, stint])
        self_play = new(SelfPlay)
        self_play.deal = entry_address(LOOP.start, State, Rules)
        self_play.step = LOOP.step_address
        self_play.noise, self_play.decay = noise, self.method.decay
        samples = self.samples[stint * _SAMPLES_A_STINT :][:_SAMPLES_A_STINT]
        for _ in range(_CASES_A_STINT):
            case = self.cases[int(random.integers(len(self.cases)))]
            case = _nudged(case, random) if random.random() < self.variety else case
            # Training has streams of its own, which no seed of a study reaches.
            table = Driver(replace(case, deals="training"), self.seed).table
            table.seats["knowledge"] = address_of(self.network)
            play_itself(table, int(random.integers(1 << 60)), _GAMES_A_CASE, self_play, samples)
        return self_play

    def step(self, step: int, steps: int, pool: Executor) -> tuple[int, int]:
        """Play and learn. Give the games won and played. Rate and noise fall as the run goes on."""
        left = 1 - step / steps
        noise = self.method.noise * (0.3 + 0.7 * left)
        stints = list(pool.map(lambda stint: self._stint(step, stint, noise), range(STINTS)))
        places = np.concatenate(
            [np.arange(stint.samples) + i * _SAMPLES_A_STINT for i, stint in enumerate(stints)]
        )
        np.random.default_rng([self.seed, step, STINTS]).shuffle(places)
        rate = self.method.rate * left * min(1, (step + 1) / _WARM_UP_STEPS)
        for batch in np.array_split(places, max(1, len(places) // self.method.batch)):
            add_gradient(self.network, self.gradient, self.samples, np.sort(batch))
            descend(flat(self.network), flat(self.gradient), self.mean, self.square, rate)
        return sum(int(s.wins) for s in stints), sum(int(s.games) for s in stints)
