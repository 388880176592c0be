"""What `balance` aims for, and how a candidate stands to it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

from tripot.game.cases.case import Case
from tripot.stats.evenness import spread
from tripot.stats.forecasts import Forecast, forecast
from tripot.stats.grouping import grouped
from tripot.stats.intervals import ALPHA, Estimate, estimate
from tripot.stats.measures import Measure
from tripot.studies.balance.result import OPEN, OUTSIDE, WITHIN
from tripot.studies.pooling.labels import keys_of, main_table, spelt_out
from tripot.studies.pooling.series import Series, copies, sharing, widest

CLEAR_FIT = 0.8
"""In tolerances. A candidate that is further off may well fail when it is measured again."""


@dataclass(frozen=True)
class Goal:
    measure: Measure
    target: float
    tolerance: float
    even: tuple[str, ...]
    """The labels whose rows should be alike, as `--by` takes them."""
    spread: float

    def rows(self, cases: Sequence[Case]) -> list[list[int]]:
        """Those that should be alike, each as the places of its cases."""
        spec, by = main_table(cases), spelt_out(self.even, cases)
        places = ((key, n) for n, c in enumerate(cases) for key in keys_of(c.labels, spec, by))
        return [[n for _, n in row] for row in grouped(places, lambda place: place[0]).values()]

    def forecast(self, series: Series) -> Forecast:
        return forecast(reduce(add, series.sums), ALPHA, copies(series.cases))

    def level(self, series: Series, alpha: float) -> Estimate:
        """With the interval of luck alone, which is all that the tolerance looks at."""
        return estimate(reduce(add, series.sums), alpha, copies(series.cases))

    def unevenness(self, series: Series, alpha: float) -> Estimate:
        cases = series.cases
        rows = self.rows(cases)
        parts = [reduce(add, (series.sums[place] for place in row)) for row in rows]
        return spread(parts, alpha, sharing([[cases[place] for place in row] for row in rows]))

    def miss(self, series: Series, alpha: float = ALPHA) -> Estimate:
        """How far off the rules are, in tolerances: 1 or less is near enough."""
        value, low, high = (x - self.target for x in self.level(series, alpha))
        if math.isnan(value + low):
            return Estimate(math.inf, math.inf, math.inf)
        off = [x / self.tolerance for x in (abs(value), max(0, low, -high), max(-low, high))]
        uneven = [x / self.spread for x in self.unevenness(series, alpha)]
        return Estimate(*map(max, off, uneven))

    def verdict(self, series: Series) -> str:
        """Only what the whole of the 95% intervals shows."""
        miss = self.miss(series)
        return WITHIN if miss.high <= 1 else OUTSIDE if 1 < miss.low < math.inf else OPEN

    def coarseness(self, series: Series) -> float:
        """The half-width of the intervals, in tolerances. NaN if there are none yet."""
        level, uneven = self.level(series, ALPHA), self.unevenness(series, ALPHA)
        return widest([level.half_width / self.tolerance, uneven.half_width / self.spread])
