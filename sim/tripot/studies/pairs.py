"""Series that play A and B, and the figures that they give."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache

import numpy as np

from tripot.config.values import counted
from tripot.game.case import Case, Row
from tripot.running.jobs import CaseTally, Job, PairTally
from tripot.running.runner import Keep
from tripot.stats.differences import paired, unpaired
from tripot.stats.intervals import Estimate, estimate
from tripot.stats.measures import Measure, Moments
from tripot.studies.pooling import or_none
from tripot.studies.results import ONLY_A, ONLY_B
from tripot.studies.study import Series, copies
from tripot_evaluators.jit.structs import Array

Pair = tuple[Case, Case]
FIGURES = ("a", "a_low", "a_high", "b", "b_low", "b_high", "difference", "ci_low", "ci_high")


def _whole(_: Job, tally: Array) -> Array:
    return tally


@cache
def _moments_of(measure: Measure) -> Keep:
    return lambda job, tally: CaseTally(job.case.game, tally).moments(measure)


class Contrast(Series, ABC):
    """One row of a comparison: one measure of A's cases and of B's, each side pooled."""

    pairs: Sequence[Pair] = ()
    measure: Measure

    @abstractmethod
    def sides(self) -> tuple[Estimate, Estimate]: ...

    @abstractmethod
    def difference(self, alpha: float) -> Estimate:
        """B minus A."""

    @abstractmethod
    def sizes(self) -> Row:
        """The columns that count its games."""

    def main_figure(self, alpha: float) -> Estimate:
        """What a precision is asked of."""
        return self.difference(alpha)

    def verdict(self, alpha: float, margin: float) -> str:
        found = self.difference(alpha)
        size = f"{margin:g}" if self.measure.kind == "mean" else counted(100 * margin, "point")
        small = -margin < found.low and found.high < margin
        if found.low > 0 or found.high < 0:
            direction = "higher" if found.low > 0 else "lower"
            return f"B is {direction}" + (f", by less than {size}" if small else "")
        return f"no difference bigger than {size}" if small else "unclear"

    def figures(self, alpha: float, margin: float) -> Row:
        a, b = self.sides()
        return {
            **self.sizes(),
            **dict(zip(FIGURES, map(or_none, (*a, *b, *self.difference(alpha))), strict=True)),
            "verdict": self.verdict(alpha, margin),
        }


class Paired(Contrast):
    """Each job plays a case of A and its match in B."""

    def __init__(self, pairs: Sequence[Pair], measure: Measure, seed: int) -> None:
        super().__init__([Job(a, seed, range(0), b, measure) for a, b in pairs], _whole)
        self.pairs, self.measure = pairs, measure
        self.copies = copies([a for a, _ in pairs]), copies([b for _, b in pairs])

    def _tally(self) -> PairTally:
        return PairTally(self.measure.kind, np.sum(self.sums, axis=0))

    def sizes(self) -> Row:
        return {"games": self._tally().games}

    def sides(self) -> tuple[Estimate, Estimate]:
        tally = self._tally()
        return estimate(tally.a, copies=self.copies[0]), estimate(tally.b, copies=self.copies[1])

    def difference(self, alpha: float) -> Estimate:
        """If one side repeats its deals more than the other, they are other deals."""
        tally = self._tally()
        if self.copies[0] != self.copies[1]:
            return unpaired(tally.a, tally.b, alpha, self.copies)
        return paired(tally.a, tally.b, tally.products, alpha, self.copies[0])


class Unpaired(Contrast):
    """The sides have different cases, and one may have none. Each is the mean over its own."""

    def __init__(self, a: Sequence[Case], b: Sequence[Case], measure: Measure, seed: int) -> None:
        super().__init__([Job(case, seed, range(0)) for case in (*a, *b)], _moments_of(measure))
        self.measure, self._of_a = measure, len(a)
        self.copies = copies(a) if a else 1, copies(b) if b else 1
        self._only = "" if a and b else ONLY_A if a else ONLY_B

    def _sums(self) -> tuple[Moments, Moments]:
        none = Moments(self.measure.kind, 0, 0, 0, 0, 0, 0)
        return sum(self.sums[: self._of_a], none), sum(self.sums[self._of_a :], none)

    def sizes(self) -> Row:
        a, b = self._sums()
        return {"games": a.games, "b_games": b.games}

    def sides(self) -> tuple[Estimate, Estimate]:
        a, b = self._sums()
        return estimate(a, copies=self.copies[0]), estimate(b, copies=self.copies[1])

    def difference(self, alpha: float) -> Estimate:
        return unpaired(*self._sums(), alpha, self.copies)

    def main_figure(self, alpha: float) -> Estimate:
        return self.sides()[self._only == ONLY_B] if self._only else self.difference(alpha)

    def verdict(self, alpha: float, margin: float) -> str:
        return self._only or super().verdict(alpha, margin)
