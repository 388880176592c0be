"""Intervals for a rate, a ratio and a paired difference."""

import math
from statistics import NormalDist
from typing import NamedTuple

from tripot.stats.measures import Moments

ALPHA = 0.05
_FEW_GAMES = 500


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2


def z_for(alpha: float) -> float:
    return -NormalDist().inv_cdf(alpha / 2)


def t_for(alpha: float, games: int) -> float:
    if games > _FEW_GAMES:
        z = z_for(alpha)
        return z + (z**3 + z) / (4 * (games - 1))
    from scipy.special import stdtrit

    return float(-stdtrit(games - 1, alpha / 2)) if games > 1 else math.nan


def wilson(rate: float, trials: float, z: float) -> Estimate:
    middle = (rate + z * z / (2 * trials)) / (1 + z * z / trials)
    half = (
        z * math.sqrt(rate * (1 - rate) / trials + (z / (2 * trials)) ** 2) / (1 + z * z / trials)
    )
    return Estimate(rate, middle - half if rate > 0 else 0.0, middle + half if rate < 1 else 1.0)


def value_of(sums: Moments) -> float:
    return sums.x / sums.y if sums.y else math.nan


def variance(sums: Moments) -> float:
    """Of the ratio x / y, with each game as one cluster (the delta method)."""
    residual = sums.xx * sums.y**2 - 2 * sums.x * sums.y * sums.xy + sums.x**2 * sums.yy
    return residual / sums.y**4 * sums.games / max(1, sums.games - 1)


def estimate(sums: Moments, alpha: float = ALPHA, copies: float = 1) -> Estimate:
    """`copies` is how many of the pooled games may share each deal: at worst they count as one."""
    value = value_of(sums)
    if math.isnan(value):
        return Estimate(value, value, value)
    if sums.kind == "rate":
        return wilson(value, sums.games / copies, z_for(alpha))
    spread = variance(sums)
    if sums.kind == "share":
        trials = min(sums.y, value * (1 - value) / spread) if spread else min(sums.y, sums.games)
        return wilson(value, trials / copies, z_for(alpha))
    # A count that seldom or never varied may still vary in as many games as Wilson allows.
    unseen = wilson(0, sums.games / copies, z_for(alpha)).high
    half = max(t_for(alpha, sums.games) * math.sqrt(spread * copies), unseen)
    return Estimate(value, max(value - half, 0.0), value + half)


def tango(gained: float, lost: float, pairs: float, z: float) -> Estimate:
    """The score interval for a difference of paired rates (Tango, 1998).

    `gained` pairs are a yes for B alone, and `lost` pairs for A alone.
    """

    def rejects(difference: float) -> bool:
        linear = -gained - lost + (2 * pairs - gained + lost) * difference
        root = math.sqrt(max(0, linear**2 + 8 * pairs * lost * difference * (1 - difference)))
        spread = pairs * ((root - linear) / (2 * pairs) + difference * (1 - difference))
        return (gained - lost - pairs * difference) ** 2 > z * z * spread

    def edge(inside: float, outside: float) -> float:
        for _ in range(50):
            middle = (inside + outside) / 2
            inside, outside = (inside, middle) if rejects(middle) else (middle, outside)
        return inside

    seen = (gained - lost) / pairs
    return Estimate(seen, edge(seen, -1), edge(seen, 1))
