"""Intervals for B minus A."""

import math
from collections.abc import Sequence

from tripot.stats.intervals import (
    FEW_EVENTS,
    Estimate,
    estimate,
    event_size,
    t_for,
    value_of,
    z_for,
)
from tripot.stats.measures import AMOUNTS, Moments

_ENDLESS = 1e7
"""Among so many pairs a few events are Poisson counts, and Tango's interval is their score one."""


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


def _rare(a: Moments, b: Moments, variance: float, z: float, copies: int) -> Estimate | None:
    """The Poisson score interval, if only a few events make up the difference."""
    size = event_size(a + b) or 1
    unit = size * copies / min(a.y, b.y)
    gap = value_of(b) - value_of(a)
    events = max(variance / unit**2, abs(gap / unit))
    if events >= FEW_EVENTS:
        return None
    found = tango((events + gap / unit) / 2, (events - gap / unit) / 2, _ENDLESS, z)
    most = math.inf if a.kind in AMOUNTS else 1
    return Estimate(
        gap, max(-most, found.low * _ENDLESS * unit), min(most, found.high * _ENDLESS * unit)
    )


def paired_variance(a: Moments, b: Moments, products: Sequence[Sequence[int]]) -> float:
    """Of B minus A, by the delta method."""
    if not (a.y and b.y):
        return math.nan
    slopes = (0, -1 / a.y, a.x / a.y**2, 1 / b.y, -b.x / b.y**2)
    terms = (slopes[i] * slopes[j] * products[i][j] for i in range(5) for j in range(5))
    return max(0.0, math.fsum(terms))


def paired(
    a: Moments, b: Moments, products: Sequence[Sequence[int]], alpha: float, copies: int
) -> Estimate:
    """Tango's interval for rates, and the delta method for other measures.

    `products` are the sums of all products of 1, A's numerator and denominator, and B's.
    """
    if a.kind == "rate":
        both = products[1][3]
        found = tango((b.x - both) / copies, (a.x - both) / copies, a.games / copies, z_for(alpha))
        return found._replace(value=(b.x - a.x) / a.games)
    gap = value_of(b) - value_of(a)
    if math.isnan(gap) or a.games < 2:
        return Estimate(gap, math.nan, math.nan)
    variance = paired_variance(a, b, products) * copies * a.games / (a.games - 1)
    half = t_for(alpha, a.games) * math.sqrt(variance)
    floor = _rare(a, b, variance, z_for(alpha), copies) or Estimate(gap, gap, gap)
    return Estimate(gap, min(gap - half, floor.low), max(gap + half, floor.high))


def unpaired(a: Moments, b: Moments, alpha: float, copies: tuple[int, int]) -> Estimate:
    """For sides that play other deals."""
    return newcombe(estimate(a, alpha, copies[0]), estimate(b, alpha, copies[1]))


def newcombe(first: Estimate, second: Estimate) -> Estimate:
    """The second minus the first, from each one's own interval (Newcombe, 1998)."""
    gap = second.value - first.value
    return Estimate(
        gap,
        gap - math.hypot(second.value - second.low, first.high - first.value),
        gap + math.hypot(second.high - second.value, first.value - first.low),
    )
