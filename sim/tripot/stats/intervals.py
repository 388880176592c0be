"""Intervals for a rate and for a ratio."""

import math
from statistics import NormalDist
from typing import NamedTuple

from tripot.stats.measures import Moments

ALPHA = 0.05
FEW_EVENTS = 100
"""With fewer events than this, their own variance is too uncertain to give an interval alone."""
_FEW_GAMES = 500
_SELDOM = 0.25


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def reach(self) -> float:
        """The length of the interval's longer side."""
        return max(self.value - self.low, self.high - self.value)

    def shifted(self, by: float, sign: int = 1) -> "Estimate":
        """With a `sign` of -1, it is then negated."""
        value, *ends = (sign * (end + by) + 0.0 for end in self)
        return Estimate(value, *ends[::sign])

    def columns(self, name: str, stem: str = "ci") -> dict[str, float | None]:
        """As a row has it, such as `win_rate`, `ci_low` and `ci_high`."""
        return dict(zip((name, f"{stem}_low", f"{stem}_high"), map(or_none, self), strict=True))


def or_none(number: float) -> float | None:
    return None if math.isnan(number) else number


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


def least_of(sums: Moments) -> float:
    """The least that its value can be."""
    return -math.inf if sums.kind == "score" else 0.0


def variance(sums: Moments) -> float:
    """Of the ratio x / y, with each game as one cluster (the delta method)."""
    residual = sums.xx * sums.y**2 - 2 * sums.x * sums.y * sums.xy + sums.x**2 * sums.yy
    return max(0, residual) / sums.y**4 * sums.games / max(1, sums.games - 1)


def event_size(sums: Moments) -> float | None:
    """What a count that is 0 in most games comes to when it is not. None for any other count."""
    if sums.kind == "score":  # Its 0 means nothing, and its gains and losses may cancel.
        return None
    if not sums.x:
        return 1
    return sums.xx / sums.x if sums.x**2 / sums.xx < _SELDOM * sums.games else None


def slight_change(sums: Moments) -> float:
    """In a mean score: a twentieth of one game's standard deviation, as a round number."""
    return max(0.01, float(f"{math.sqrt(variance(sums) * sums.games) / 20:.1g}"))


def estimate(sums: Moments, alpha: float = ALPHA, copies: float = 1) -> Estimate:
    """`copies` is how many of the pooled games may share each deal: at worst they count as one."""
    value = value_of(sums)
    if math.isnan(value):
        return Estimate(value, value, value)
    if sums.kind == "rate":
        return wilson(value, sums.games / copies, z_for(alpha))
    spread = variance(sums)
    if sums.kind == "share":
        varies = spread and 0 < value < 1
        trials = min(sums.y, value * (1 - value) / spread if varies else sums.games)
        return wilson(value, trials / copies, z_for(alpha))
    # A count that seldom or never varied may still vary in as many games as Wilson allows.
    unseen = wilson(0, sums.games / copies, z_for(alpha)).high
    half = max(t_for(alpha, sums.games) * math.sqrt(spread * copies), unseen)
    high = value + half
    if (size := event_size(sums)) and sums.x / size / copies < FEW_EVENTS:
        high = max(high, size * wilson(value / size, sums.games / copies, z_for(alpha)).high)
    return Estimate(value, max(value - half, least_of(sums)), high)
