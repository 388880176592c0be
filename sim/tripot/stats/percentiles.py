"""Percentiles of whole numbers, from a histogram, with intervals from order statistics."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tripot.stats.blends import Blend
from tripot.stats.intervals import ALPHA, Estimate
from tripot.stats.measures import SUMS, Moments

EXACT_BELOW = 1024
_BINS_AN_OCTAVE, _OCTAVES = 128, 11
_STARTS = np.concatenate(
    [
        np.arange(EXACT_BELOW),
        *(
            np.arange(EXACT_BELOW, 2 * EXACT_BELOW, EXACT_BELOW // _BINS_AN_OCTAVE) << octave
            for octave in range(_OCTAVES)
        ),
        [EXACT_BELOW << _OCTAVES],
    ]
)
_EDGES = np.concatenate([1 - _STARTS[:1:-1], _STARTS])
"""The least number of each bin, and one past the last. The bins below 0 mirror those above."""
BINS = len(_EDGES) - 1
_ROUNDING = 1e-12


def binned(numbers: Any, times: Any = None) -> Any:
    """How many lie in each bin. They are within two million of 0."""
    return np.bincount(np.searchsorted(_EDGES, numbers, side="right") - 1, times, BINS)


@dataclass(frozen=True)
class Percentile(Moments):
    """Stands for the least number that this `share` of the games do not exceed."""

    share: float
    counts: Counter[int]
    """The games in each bin that has any."""

    @classmethod
    def of(cls, sums: Moments, share: float, histogram: Any) -> "Percentile":
        counts = Counter({int(place): int(histogram[place]) for place in histogram.nonzero()[0]})
        return cls(sums.kind, **{n: getattr(sums, n) for n in SUMS}, share=share, counts=counts)

    @classmethod
    def among(cls, sums: Moments, share: float, games: Mapping[int, int]) -> "Percentile":
        """From the games that had each number."""
        return cls.of(sums, share, binned(list(games), list(games.values())))

    def __add__(self, other: Moments) -> "Percentile":
        assert isinstance(other, Percentile)
        sums = vars(super().__add__(other))
        return Percentile(**sums, share=self.share, counts=self.counts + other.counts)


def _ranks(share: float, games: int, alpha: float) -> tuple[int, int]:
    """Of the two order statistics, counted from 1, that hold the true percentile between them."""
    from scipy.stats import binom

    low, high = binom.ppf([alpha / 2, 1 - alpha / 2], games, share)
    return int(low), int(high) + 1


def _bins_at(sums: Moments, shares: list[float]) -> list[tuple[int, int]]:
    """The two ends of the bin in which each share of the games is reached."""
    parts: Any = sums.parts if isinstance(sums, Blend) else [sums]
    factors = sums.mix.factors([part.games for part in parts]) if isinstance(sums, Blend) else [1]
    weights = np.zeros(BINS)
    for factor, part in zip(factors, parts, strict=True):
        for place, games in part.counts.items() if factor else ():
            weights[place] += factor * games
    reached = np.cumsum(weights)
    places = np.searchsorted(reached, np.array(shares) * reached[-1] * (1 - _ROUNDING))
    return [(int(_EDGES[place]), int(_EDGES[place + 1]) - 1) for place in places]


def percentile(sums: Moments, alpha: float = ALPHA, copies: float = 1) -> Estimate:
    """Of a `Percentile`, or a blend of them. With too few games, its interval is NaN."""
    played = sums.played
    if not (isinstance(played, Percentile) and played.games):
        return Estimate(math.nan, math.nan, math.nan)
    games = max(1, int(sums.games / copies))
    first, last = _ranks(played.share, games, alpha)
    if first < 1 or last > games:
        return Estimate(sum(_bins_at(sums, [played.share])[0]) / 2, math.nan, math.nan)
    own, low, high = _bins_at(sums, [played.share, first / games, last / games])
    return Estimate(sum(own) / 2, float(low[0]), float(high[1]))
