"""What wins and losses say of skill, given each style's chances at each skill."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tripot.stats.anchoring import offset_for
from tripot.stats.intervals import ALPHA, Estimate, z_for

_CURVE_DEGREES = 6
"""The chances at one skill are about as sure as if one simulated game in so many had gone there."""
_MOST_GROWTH = 30
_POINTS = 3
_ONE_POINT = 0.2


def three_points(values: np.ndarray, weights: np.ndarray) -> list[tuple[float, float]]:
    """Three values and weights with the first five moments of all these (Gauss's quadrature)."""
    weights = weights / weights.sum()
    mean = weights @ values
    size = math.sqrt(weights @ (values - mean) ** 2)
    if size < _ONE_POINT:
        return [(float(mean), 1.0)]
    moments = weights @ np.vander((values - mean) / size, 2 * _POINTS, increasing=True)
    lower = np.linalg.solve([moments[n : n + _POINTS] for n in range(_POINTS)], -moments[_POINTS:])
    points = np.sort(np.roots([1, *lower[::-1]]).real)
    shares = np.linalg.solve(np.vander(points, increasing=True).T, moments[:_POINTS])
    return list(zip((mean + size * points).tolist(), shares.tolist(), strict=True))


class Scores(NamedTuple):
    """In each condition: the games that have a score, their wins, and their scores' sum."""

    games: np.ndarray
    wins: np.ndarray
    sums: np.ndarray


class Results(NamedTuple):
    """In each condition."""

    wins: np.ndarray
    games: np.ndarray
    scores: Scores | None = None


@dataclass(frozen=True)
class Curves:
    skills: np.ndarray
    chances: np.ndarray
    """Of a win: by style, skill and condition."""
    games: int
    """How many were simulated to find them."""
    scores: tuple[np.ndarray, np.ndarray] | None = None
    """Their means and variances, by skill and condition."""

    @cached_property
    def _logs(self) -> tuple[np.ndarray, np.ndarray]:
        chances = np.clip(self.chances, 1e-9, 1 - 1e-9)
        return np.log(chances), np.log1p(-chances)

    def support(self, wins: np.ndarray, games: np.ndarray) -> np.ndarray:
        """The log-likelihood of some results in each condition, by style and skill."""
        return np.asarray(self._logs[0] @ wins + self._logs[1] @ (games - wins))

    def are_flat(self, games: np.ndarray) -> bool:
        """Whether skill moves the win rate of these games by no more than luck might seem to."""
        rates = self.chances.mean(axis=0) @ games / max(1, games.sum())
        noise = math.sqrt(rates.mean() * (1 - rates.mean()) * _CURVE_DEGREES / self.games)
        return bool(np.ptp(rates) <= max(4 * noise, 0.01))

    def _support_of_scores(self, seen: Scores) -> np.ndarray:
        """By skill. Only their mean in each condition counts."""
        assert self.scores
        (means, variances), games = self.scores, np.maximum(1, seen.games)
        misses = games * (seen.sums / games - means) ** 2 / variances + np.log(variances)
        return np.asarray(-(misses @ (seen.games > 0)) / 2)

    def fit(self, wins: np.ndarray, games: np.ndarray, scores: Scores | None = None) -> "Fit":
        """The evidence is discounted for the luck of the simulated games.

        A game's score takes the place of its result.
        """
        trust = 1 / (1 + _CURVE_DEGREES * games.sum() / self.games)
        if scores:
            support = self.support(wins - scores.wins, games - scores.games)
            return Fit(self, games, trust, trust * (support + self._support_of_scores(scores)))
        trust = 0 if self.are_flat(games) else trust
        return Fit(self, games, trust, trust * self.support(wins, games))

    def explain(self, wins: np.ndarray, games: np.ndarray, sets: np.ndarray) -> bool:
        """Whether some skill and style makes the wins in every set of conditions plausible.

        Each set has a row of `sets`, and an exact binomial test with its share of the 5%.
        """
        from scipy.special import bdtr, bdtrc

        won, played = sets @ wins, sets @ games
        rates = np.clip((self.chances * games) @ sets.T / played, 0, 1)
        tails = np.minimum(bdtr(won, played, rates), bdtrc(won - 1, played, rates))
        return bool(2 * len(sets) * tails.min(axis=-1).max() >= ALPHA)


@dataclass(frozen=True)
class Fit:
    """Before the games, every skill and style was as likely as any other."""

    curves: Curves
    games: np.ndarray
    trust: float
    support: np.ndarray

    @cached_property
    def weights(self) -> np.ndarray:
        """By style and skill."""
        weights = np.exp(self.support - self.support.max())
        return np.asarray(weights / weights.sum())

    @cached_property
    def skill(self) -> Estimate:
        """The mean, and the skills that a likelihood-ratio test would keep."""
        skills, weights = self.curves.skills, self.weights.sum(axis=0)
        kept = skills[weights >= weights.max() * math.exp(-(z_for(ALPHA) ** 2) / 2)]
        return Estimate(float(weights @ skills), float(kept[0]), float(kept[-1]))

    @cached_property
    def chances(self) -> np.ndarray:
        """Of a win in each condition, at the skill and style that fit best."""
        best = np.unravel_index(self.support.argmax(), self.support.shape)
        return np.asarray(
            self.curves.chances[best if self.trust else (0, len(self.support.T) // 2)]
        )

    @cached_property
    def mean_chances(self) -> np.ndarray:
        """Of a win in each condition, over all that is likely."""
        return np.tensordot(self.weights, self.curves.chances, 2)

    def misses(self, seen: Results) -> bool:
        """Whether even the skill that fits best wins clearly more or less often."""
        noise = math.sqrt(self.chances * (1 - self.chances) @ seen.games + 1)
        return bool(abs(seen.wins.sum() - self.chances @ seen.games) > noise)

    def offset(self, chances: np.ndarray, seen: Results) -> tuple[float, float]:
        """From these chances to what was seen, with its doubt. There is none unless it `misses`."""
        return offset_for(chances, seen.wins, seen.games) if self.misses(seen) else (0.0, 0.0)

    def games_to_halve(self) -> int | None:
        """How many more such games should halve the interval. None if no fair number would."""
        chances, played = self.mean_chances, int(self.games.sum())
        each = self.trust * self.curves.support(chances * self.games, self.games) / max(1, played)

        def halves(more: int) -> bool:
            later = Fit(self.curves, self.games, self.trust, self.support + more * each)
            return later.skill.half_width <= self.skill.half_width / 2

        most = _MOST_GROWTH * max(played, 100)
        more = bisect_left(range(most), True, lo=1, key=halves)
        return None if more == most else round(more, min(0, 1 - int(math.log10(more))))


def differ(fits: Sequence[Fit]) -> bool:
    """Whether some groups' skills differ by more than luck: a likelihood-ratio test."""
    from scipy.special import chdtrc

    own = [fit.support.max(axis=0) for fit in fits]
    gain = sum(each.max() for each in own) - np.sum(own, axis=0).max()
    return len(fits) > 1 and bool(chdtrc(len(fits) - 1, 2 * gain) < ALPHA)
