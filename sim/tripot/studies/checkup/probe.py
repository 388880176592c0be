"""One figure that a checkup looks at, and what a topic gives."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tripot.config.values import Row
from tripot.stats.intervals import ALPHA, Estimate, z_for
from tripot.studies.checkup.result import Table


class NotJudged(Exception):
    """It holds the reason."""


class Probe(NamedTuple):
    """It is a problem if its figure lies beyond the `bar`: above, or with `is_floor` below."""

    subject: str
    where: str
    verdict: str
    figure: str
    """What `found` is."""
    found: Estimate
    games: int
    bar: float
    weight: float
    """How much it would matter, as a share of games."""
    finding: str
    command: str
    is_floor: bool = False

    @property
    def key(self) -> tuple[str, ...]:
        return self.subject, self.where, self.verdict

    def excess(self, among: int = 1) -> Estimate:
        """How far beyond the bar. The interval holds for so many probes at once."""
        value, low, high = self.found.shifted(-self.bar, -1 if self.is_floor else 1)
        widening = z_for(ALPHA / among) / z_for(ALPHA)
        return Estimate(value, value - widening * (value - low), value + widening * (high - value))


class Look(NamedTuple):
    """What one topic finds in one set of games."""

    probes: Sequence[Probe]
    healthy: str
    """What to say if none is a problem."""
    tables: Mapping[str, Table]
    left_out: Sequence[str] = ()
    """A sentence for each thing that could not be judged."""


def estimate_in(row: Row, name: str, stem: str = "ci") -> Estimate:
    ends = (row[name], row[f"{stem}_low"], row[f"{stem}_high"])
    return Estimate(*(math.nan if end is None else end for end in ends))
