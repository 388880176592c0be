"""Series whose jobs each play A and B, and the figures that they give."""

from collections.abc import Sequence

import numpy as np

from tripot.config.values import counted
from tripot.game.case import Case, Row
from tripot.running.jobs import Job, PairTally
from tripot.stats.differences import paired, unpaired
from tripot.stats.intervals import Estimate, estimate
from tripot.stats.measures import Measure
from tripot.studies.pooling import or_none
from tripot.studies.study import Series, copies
from tripot_evaluators.jit.structs import Array

Pair = tuple[Case, Case]
FIGURES = ("a", "a_low", "a_high", "b", "b_low", "b_high", "difference", "ci_low", "ci_high")


def _whole(_: Job, tally: Array) -> Array:
    return tally


class Contrast(Series):
    """One row of a comparison: one measure of some pairs of cases, pooled."""

    def __init__(self, pairs: Sequence[Pair], measure: Measure, seed: int) -> None:
        super().__init__([Job(a, seed, range(0), b, measure) for a, b in pairs], _whole)
        self.pairs, self.measure = pairs, measure
        self.copies = copies([a for a, _ in pairs]), copies([b for _, b in pairs])

    def _tally(self) -> PairTally:
        return PairTally(self.measure.kind, np.sum(self.sums, axis=0))

    def difference(self, alpha: float) -> Estimate:
        """B minus A. If one side repeats its deals more than the other, they are other deals."""
        tally = self._tally()
        if self.copies[0] != self.copies[1]:
            return unpaired(tally.a, tally.b, alpha, self.copies)
        return paired(tally.a, tally.b, tally.products, alpha, self.copies[0])

    def verdict(self, alpha: float, margin: float) -> str:
        found = self.difference(alpha)
        size = f"{margin:g}" if self.measure.kind == "mean" else counted(100 * margin, "point")
        small = -margin < found.low and found.high < margin
        if found.low > 0 or found.high < 0:
            direction = "higher" if found.low > 0 else "lower"
            return f"B is {direction}" + (f", by less than {size}" if small else "")
        return f"no difference bigger than {size}" if small else "unclear"

    def figures(self, alpha: float, margin: float) -> Row:
        tally = self._tally()
        a, b = estimate(tally.a, copies=self.copies[0]), estimate(tally.b, copies=self.copies[1])
        return {
            "games": tally.games,
            **dict(zip(FIGURES, map(or_none, (*a, *b, *self.difference(alpha))), strict=True)),
            "verdict": self.verdict(alpha, margin),
        }
