"""Whether rows differ by more than their noise."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add, sub
from statistics import fmean, harmonic_mean
from typing import Any, NamedTuple

from tripot.stats.blends import Blend
from tripot.stats.differences import newcombe
from tripot.stats.intervals import Estimate, estimate, least_of, value_of, variance, z_for
from tripot.stats.measures import AMOUNTS, SUMS, Moments

_WIDEST_OF_RATES = 0.5


class Sharing(NamedTuple):
    """The most games of one row, and the most rows, that play the same deal."""

    within: int = 1
    between: int = 1


INDEPENDENT = Sharing()


def evenly(parts: Sequence[Moments]) -> Moments:
    """Pool rows with equal weight, as if each had the harmonic mean of their games."""
    if len({part.games for part in parts}) == 1:
        return reduce(add, parts)
    if blends := [part for part in parts if isinstance(part, Blend)]:
        members = zip(*(blend.parts for blend in blends), strict=True)
        return Blend.of(
            [evenly([p for p in own if p.games] or own) for own in members], blends[0].mix
        )
    games = harmonic_mean(part.games for part in parts)
    sums: Any = (games * sum(getattr(p, name) / p.games for p in parts) for name in SUMS)
    return Moments(parts[0].kind, *sums)


def _all_but_each(parts: Sequence[Moments]) -> Iterator[Moments]:
    """For each row, the others pooled `evenly`."""
    totals = {name: math.fsum(getattr(p, name) / p.games for p in parts) for name in SUMS}
    inverse = math.fsum(1 / part.games for part in parts)
    for part in parts:
        games = (len(parts) - 1) / (inverse - 1 / part.games)
        least = least_of(part)
        means = {name: max(least, totals[name] - getattr(part, name) / part.games) for name in SUMS}
        means["x"] = means["x"] if part.kind in AMOUNTS else min(means["x"], means["y"])
        sums: Any = (games * mean for mean in means.values())
        yield Moments(part.kind, *sums)


def ends_of_squares(seen: float, noise: float, degrees: int, z: float) -> tuple[float, float]:
    """The true sizes that a sum of squares is near enough to. `seen` has had its noise taken out.

    With a noise of v in each term, its variance is 2v² for each degree, and 4v times its true size.
    """
    shift = 2 * z * z * noise
    reach = math.sqrt(shift**2 + 2 * shift * max(0, seen) + 2 * degrees * (z * noise) ** 2)
    return seen + shift - reach, seen + shift + reach


def spread(parts: Sequence[Moments], alpha: float, sharing: Sharing = INDEPENDENT) -> Estimate:
    """The standard deviation among the rows' true values: their noise is taken out.

    Games that share a deal may be anything from independent to the same, and each end of the
    interval takes whichever is the worse for it.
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
    least = squares - (size - 1) * noise * sharing.within
    greatest = max(0, excess) if sharing.between == 1 else squares
    # Rows in which nothing was seen may still have the noise of one event each.
    z, noise = z_for(alpha), max(noise, fmean(1 / part.y**2 for part in parts))
    noise *= math.prod(sharing)
    low, _ = ends_of_squares(least, noise, size - 1, z)
    _, high = ends_of_squares(greatest, noise, size - 1, z)
    most = math.inf if parts[0].kind in AMOUNTS else _WIDEST_OF_RATES
    return Estimate(*(min(most, math.sqrt(max(0, end) / size)) for end in (excess, low, high)))


def furthest(
    parts: Sequence[Moments], alpha: float, sharing: Sharing = INDEPENDENT
) -> tuple[Estimate, int]:
    """How far the furthest row truly lies from the mean of all, and which row that seems to be.

    Luck makes the furthest of many look further than it is. So the figure shrinks by the share of
    their scatter that is noise, and the interval holds for all the rows at once.
    """
    found = [estimate(part, alpha / len(parts), sharing.within) for part in parts]
    middle = fmean(each.value for each in found)
    gaps = [abs(each.value - middle) for each in found]
    if math.isnan(middle + sum(each.low for each in found)):
        return Estimate(math.nan, math.nan, math.nan), 0
    # The mean's noise only offsets a row's own, unless they share their deals.
    reaches = [each.reach * (1 if sharing.between == 1 else 2) for each in found]
    low = max(0, *map(sub, gaps, reaches))
    scatter = math.sqrt(fmean(gap**2 for gap in gaps))
    shrunk = max(gaps) * spread(parts, alpha, sharing).value / scatter if scatter else 0
    return Estimate(float(max(low, shrunk)), float(low), max(map(add, gaps, reaches))), gaps.index(
        max(gaps)
    )


def out_of_line(
    parts: Sequence[Moments], alpha: float, sharing: Sharing = INDEPENDENT
) -> list[int]:
    """For each row: 1 if it is above the rest, -1 if below, 0 if that cannot be told.

    The chance of naming any row of a set that is even is at most `alpha` (Bonferroni).
    """
    verdicts = []
    for part, others in zip(parts, _all_but_each(parts), strict=True):
        own = estimate(part, alpha / len(parts), sharing.within)
        rest = estimate(others, alpha / len(parts), math.prod(sharing))
        gap = newcombe(rest, own)
        verdicts.append(int(gap.low > 0) - int(gap.high < 0))
    return verdicts
