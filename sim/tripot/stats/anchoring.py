"""Forecasts that start from what people did: an offset in log-odds, and how far to trust it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

PLAYED_ALLOWANCE = 0.15
"""How far people may stand from the bots under the rules that they played: a standard deviation,
in a rate's log-odds."""
OF_A_CHANGE, _MOST_CHANGES, OF_A_MOVE = 0.3, 3, 0.3
"""Other rules add, as squares: so much for each setting that differs, up to so many, and this share
of how far they move the bots. These were set on people: see docs/playtests.md."""
_LIKELY_OFFSET, _LIKELY_STRETCH = 3.0, 0.4
"""Standard deviations before any game: of an offset, and of the logarithm of a stretch."""
_STRETCHES = np.geomspace(2 / 3, 4, 60)
_OFFSETS = np.linspace(-10, 10, 2001)
_EDGE = 1e-4


def log_odds(chance: Any) -> Any:
    chance = np.clip(chance, _EDGE, 1 - _EDGE)
    return np.log(chance / (1 - chance))


def moved(chance: Any, offset: Any) -> Any:
    return 1 / (1 + np.exp(-log_odds(chance) - offset))


class Played(NamedTuple):
    """Some rules that the people played, and their win rate there."""

    rate: float
    rules: tuple[str, ...]
    """The number of players and each setting that is not at its default, as `NAME=VALUE`."""

    def allowance(self, rate: float, rules: Sequence[str]) -> float:
        changes = len({text.partition("=")[0] for text in set(rules) ^ set(self.rules)})
        move = OF_A_MOVE * (log_odds(rate) - log_odds(self.rate)) if changes else 0
        return math.hypot(PLAYED_ALLOWANCE, OF_A_CHANGE * min(changes, _MOST_CHANGES) ** 0.5, move)


class Anchor(NamedTuple):
    """What an audience knows of its people beyond their skill."""

    offset: float = 0.0
    """How much more often than its bots they win, in log-odds."""
    offset_doubt: float = 0.0
    played: tuple[Played, ...] = ()
    stretch: float = 1.0
    """Of the allowance, by how well their own log was forecast."""
    rules: tuple[str, ...] = ()
    """Those that are being forecast."""

    def allowance(self, rate: float) -> float:
        """For a forecast of this rate: a standard deviation, in log-odds."""
        own = min(
            (each.allowance(rate, self.rules) for each in self.played), default=PLAYED_ALLOWANCE
        )
        return math.hypot(self.stretch * own, self.offset_doubt)


def offset_for(chances: Any, wins: Any, games: Any) -> tuple[float, float]:
    """The offset that makes these chances fit some results, and its standard deviation."""
    rates = moved(chances, _OFFSETS[:, None])
    support = np.log(rates) @ wins + np.log1p(-rates) @ (games - wins)
    support -= (_OFFSETS / _LIKELY_OFFSET) ** 2 / 2
    weights = np.exp(support - support.max())
    mean = np.average(_OFFSETS, weights=weights)
    return float(mean), math.sqrt(np.average((_OFFSETS - mean) ** 2, weights=weights))


class Miss(NamedTuple):
    """Of one forecast, in log-odds."""

    size: float
    allowance: float
    noise: float
    """The standard deviation of all else: the luck of the people's games, and doubt of the fit."""


def stretch_for(misses: Sequence[Miss]) -> float:
    """What the allowance should be multiplied by. Few forecasts leave it near 1."""
    sizes, allowances, noises = np.array(misses).reshape(-1, 3).T
    variances = (_STRETCHES[:, None] * allowances) ** 2 + noises**2
    support = -(np.log(variances) + sizes**2 / variances).sum(axis=1) / 2
    support -= (np.log(_STRETCHES) / _LIKELY_STRETCH) ** 2 / 2
    weights = np.exp(support - support.max())
    return math.sqrt(np.average(_STRETCHES**2, weights=weights)) if misses else 1.0
