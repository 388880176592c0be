"""Whether independent rows differ by more than their noise."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import add
from statistics import fmean, harmonic_mean
from typing import Any

from tripot.stats.intervals import Estimate, estimate, value_of, variance, z_for
from tripot.stats.measures import Moments

_WIDEST_OF_RATES = 0.5


def evenly(parts: Sequence[Moments]) -> Moments:
    """Pool rows with equal weight, as if each had the harmonic mean of their games."""
    if len({part.games for part in parts}) == 1:
        return reduce(add, parts)
    games = harmonic_mean(part.games for part in parts)
    names = ("games", "x", "y", "xx", "yy", "xy")
    sums: Any = (games * sum(getattr(p, name) / p.games for p in parts) for name in names)
    return Moments(parts[0].kind, *sums)


def spread(parts: Sequence[Moments], alpha: float) -> Estimate:
    """The standard deviation among the rows' true values: their noise is taken out.

    With k rows of noise v, the sum of squares has a variance of 2(k - 1)v² + 4v times its
    true size, and the interval holds every true size that the one seen is near enough to.
    """
    parts = [part for part in parts if part.y]
    size = len(parts)
    if size < 2:
        return Estimate(0.0, 0.0, 0.0)
    values = [value_of(part) for part in parts]
    middle = fmean(values)
    squares = sum((value - middle) ** 2 for value in values)
    # One game shows nothing of its own noise, so all the scatter may be noise.
    lone = any(part.games < 2 for part in parts)
    noise = squares / (size - 1) if lone else fmean(map(variance, parts))
    excess = squares - (size - 1) * noise
    # Rows in which nothing was seen may still have the noise of one event each.
    z, noise = z_for(alpha), max(noise, fmean(1 / part.y**2 for part in parts))
    shift = 2 * z * z * noise
    reach = math.sqrt(shift**2 + 2 * shift * max(0, excess) + 2 * (size - 1) * (z * noise) ** 2)
    ends = (excess, excess + shift - reach, max(0, excess) + shift + reach)
    most = math.inf if parts[0].kind == "mean" else _WIDEST_OF_RATES
    return Estimate(*(min(most, math.sqrt(max(0, end) / size)) for end in ends))


def out_of_line(parts: Sequence[Moments], alpha: float) -> list[int]:
    """For each row: 1 if it is above the rest, -1 if below, 0 if that cannot be told.

    The chance of naming any row of a set that is even is at most `alpha` (Bonferroni).
    """
    verdicts = []
    for place, part in enumerate(parts):
        own = estimate(part, alpha / len(parts))
        rest = estimate(evenly([*parts[:place], *parts[place + 1 :]]), alpha / len(parts))
        gap = own.value - rest.value
        above = gap > math.hypot(own.value - own.low, rest.high - rest.value)
        below = -gap > math.hypot(own.high - own.value, rest.value - rest.low)
        verdicts.append(int(above) - int(below))
    return verdicts
