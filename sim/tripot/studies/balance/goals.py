"""What `balance` aims for, and how a candidate stands to it."""

import math
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from tripot.stats.evenness import spread
from tripot.stats.forecasts import Forecast, forecast
from tripot.stats.intervals import ALPHA, Estimate, estimate
from tripot.stats.measures import AMOUNTS, Measure
from tripot.studies.balance.result import OPEN, OUTSIDE, WITHIN
from tripot.studies.pooling.labels import rows_by
from tripot.studies.pooling.series import Series, copies, sharing, widest

CLEAR_FIT = 0.8
"""In tolerances. A candidate that is further off may well fail when it is measured again."""
NEARLY = 1.25
"""In tolerances. Present rules that are no further off are at the edge."""
_DRIFT = 0.05


@dataclass(frozen=True)
class Goal:
    measure: Measure
    target: float
    tolerance: float
    even: tuple[str, ...]
    """The labels whose rows should be alike, as `--by` takes them."""
    spread: float

    def keeping(self, level: float) -> "Goal":
        """With no target, it is to stay near the present level."""
        drift = _DRIFT * (abs(level) if self.measure.kind in AMOUNTS else 1)
        return replace(self, target=level, tolerance=max(self.tolerance, drift))

    def forecast(self, series: Series) -> Forecast:
        return forecast(reduce(add, series.sums), ALPHA, copies(series.cases))

    def level(self, series: Series, alpha: float) -> Estimate:
        """With the interval of luck alone, which is all that the tolerance looks at."""
        return estimate(reduce(add, series.sums), alpha, copies(series.cases))

    def unevenness(self, series: Series, alpha: float) -> Estimate:
        cases = series.cases
        rows = rows_by(cases, self.even)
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
