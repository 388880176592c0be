"""Series that play A and B, and the figures that they give."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from tripot.config.values import Row, counted
from tripot.game.cases.case import Case
from tripot.running.jobs import Job, PairTotals
from tripot.stats.blends import Blend
from tripot.stats.differences import paired, paired_variance, unpaired
from tripot.stats.forecasts import Forecast, forecast, forecast_difference, slope_of
from tripot.stats.intervals import Estimate, estimate, or_none, value_of, variance
from tripot.stats.measures import AMOUNTS, Measure, Moments
from tripot.studies.common.results import ONLY_A, ONLY_B
from tripot.studies.pooling.series import Series, copies, moments_of
from tripot_evaluators.jit.structs import Array

Pair = tuple[Case, Case]
FIGURES = ("a", "a_low", "a_high", "b", "b_low", "b_high", "difference", "ci_low", "ci_high")
UNCLEAR = "unclear"


def _whole(_: Job, totals: Array) -> Array:
    return totals


class Contrast(Series, ABC):
    """One row of a comparison: one measure of A's cases and of B's, each side pooled."""

    pairs: Sequence[Pair] = ()
    measure: Measure
    copies: tuple[int, int]

    @abstractmethod
    def sides(self) -> tuple[Moments, Moments]: ...

    @abstractmethod
    def difference(self, alpha: float) -> Estimate:
        """B minus A, with the interval of luck alone."""

    def noise(self) -> float:
        """The variance of that difference."""
        return sum(variance(side) for side in self.sides() if side.y)

    def forecast(self, alpha: float) -> Forecast:
        return forecast_difference(*self.sides(), self.difference(alpha), self.noise(), alpha)

    @abstractmethod
    def sizes(self) -> Row:
        """The columns that count its games."""

    def main_figure(self, alpha: float) -> Estimate:
        """What a precision is asked of."""
        return self.difference(alpha)

    def _verdict(self, found: Estimate, margin: float) -> str:
        size = f"{margin:g}" if self.measure.kind in AMOUNTS else counted(100 * margin, "point")
        small = -margin < found.low and found.high < margin
        if found.low > 0 or found.high < 0:
            direction = "higher" if found.low > 0 else "lower"
            return f"B is {direction}" + (f", by less than {size}" if small else "")
        return f"no difference bigger than {size}" if small else UNCLEAR

    def verdict_of_luck(self, alpha: float, margin: float) -> str:
        return self._verdict(self.difference(alpha), margin)

    def verdict(self, alpha: float, margin: float) -> str:
        """What holds for an audience's mean need not hold for the players that it stands for."""
        wide = self._verdict(self.forecast(alpha).wide, margin)
        luck = self.verdict_of_luck(alpha, margin)
        return f"{luck}, on average only" if wide == UNCLEAR != luck else wide

    def figures(self, alpha: float, margin: float) -> Row:
        sides = zip(self.sides(), self.copies, strict=True)
        a, b = (forecast(sums, copies=shared).wide for sums, shared in sides)
        found = self.forecast(alpha)
        return {
            **self.sizes(),
            **dict(zip(FIGURES, map(or_none, (*a, *b, *found.wide)), strict=True)),
            "verdict": self.verdict(alpha, margin),
            **(found.columns if self.jobs[0].case.mix else {}),
        }


class Paired(Contrast):
    """Each job plays a case of A and its match in B."""

    def __init__(self, pairs: Sequence[Pair], measure: Measure, seed: int) -> None:
        super().__init__([Job(a, seed, range(0), b, measure) for a, b in pairs], _whole)
        self.pairs, self.measure = pairs, measure
        self.copies = copies([a for a, _ in pairs]), copies([b for _, b in pairs])

    def _members(self) -> list[PairTotals]:
        return [PairTotals(self.measure.kind, n) for n in np.atleast_2d(np.sum(self.sums, axis=0))]

    def _totals(self) -> PairTotals:
        """With an audience, weighted."""
        numbers = np.sum(self.sums, axis=0)
        if mix := self.pairs[0][0].mix:
            factors = mix.factors([member.games for member in self._members()])
            numbers = sum(factor * own for factor, own in zip(factors, numbers, strict=True))
        return PairTotals(self.measure.kind, numbers)

    def sizes(self) -> Row:
        return {"games": sum(member.games for member in self._members())}

    def sides(self) -> tuple[Moments, Moments]:
        members, totals = self._members(), self._totals()
        of_a, of_b = (case.mix for case in self.pairs[0])
        return (
            Blend.of([member.a for member in members], of_a) if of_a else totals.a,
            Blend.of([member.b for member in members], of_b) if of_b else totals.b,
        )

    def noise(self) -> float:
        totals = self._totals()
        slope = fmean(map(slope_of, self.sides()))
        return paired_variance(totals.a, totals.b, totals.products) * slope**2

    def difference(self, alpha: float) -> Estimate:
        """If one side repeats its deals more than the other, they are other deals."""
        totals, (a, b) = self._totals(), self.sides()
        if self.copies[0] != self.copies[1]:
            return unpaired(a, b, alpha, self.copies)
        found = paired(totals.a, totals.b, totals.products, alpha, self.copies[0])
        if slope_of(a) == slope_of(b) == 1:
            return found
        gap, slope = value_of(b) - value_of(a), max(slope_of(a), slope_of(b))
        return Estimate(*(min(1, max(-1, gap + slope * (end - found.value))) for end in found))


class Unpaired(Contrast):
    """The sides have different cases, and one may have none. Each is the mean over its own."""

    def __init__(self, a: Sequence[Case], b: Sequence[Case], measure: Measure, seed: int) -> None:
        super().__init__([Job(case, seed, range(0)) for case in (*a, *b)], moments_of(measure))
        self.measure, self._of_a = measure, len(a)
        self.copies = copies(a) if a else 1, copies(b) if b else 1
        self._only = "" if a and b else ONLY_A if a else ONLY_B

    def sides(self) -> tuple[Moments, Moments]:
        none = Moments.none(self.measure.kind)
        return sum(self.sums[: self._of_a], none), sum(self.sums[self._of_a :], none)

    def sizes(self) -> Row:
        a, b = self.sides()
        return {"games": a.played.games, "b_games": b.played.games}

    def difference(self, alpha: float) -> Estimate:
        return unpaired(*self.sides(), alpha, self.copies)

    def main_figure(self, alpha: float) -> Estimate:
        if not self._only:
            return self.difference(alpha)
        side = self._only == ONLY_B
        return estimate(self.sides()[side], copies=self.copies[side])

    def _verdict(self, found: Estimate, margin: float) -> str:
        return self._only or super()._verdict(found, margin)
