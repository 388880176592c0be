"""One thing that is asked of the rules, and how forecasts and games stand to it."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.words.wording import lot_name
from tripot.stats.differences import newcombe
from tripot.stats.evenness import furthest, spread
from tripot.stats.intervals import Estimate, estimate, or_none, z_for
from tripot.stats.measures import Moments
from tripot.studies.balance.result import EVEN, OPEN, OUTSIDE, STEP, WITHIN, WORST
from tripot.studies.pooling.labels import main_table, rows_by
from tripot.studies.pooling.series import Series, copies, sharing

Floats = NDArray[np.float64]
_LOOKS_ACROSS = {STEP: 2 * math.sqrt(2), WORST: 1.6, EVEN: 2}
"""A full measurement has intervals so many times narrower than the reach. For a level, 2."""


class Demand(NamedTuple):
    """Its figure must be within `reach` of `aim`."""

    kind: str
    mode: str
    aim: float
    reach: float
    players: int | None = None
    """Or else all the numbers of players are pooled."""
    above: str = ""
    """Of a step: the mode that it starts from."""
    rows: str = ""
    by: tuple[str, ...] = ()
    """What should be alike, as its option names it, and as labels."""

    @property
    def name(self) -> str:
        return f"{self.kind} {self.rows}" if self.kind == EVEN else self.kind

    @property
    def modes(self) -> list[str]:
        return [self.above, self.mode] if self.kind == STEP else [self.mode]

    def places(self, cases: Sequence[Case]) -> list[int]:
        return [n for n, case in enumerate(cases) if self.players in (None, len(case.bots))]

    def groups(self, cases: Sequence[Case]) -> list[list[int]]:
        """Those that should be alike, each as places among a mode's cases."""
        own = self.places(cases)
        return [[own[n] for n in row] for row in rows_by([cases[n] for n in own], self.by)]

    def games(self, cases: Sequence[Case], deviation: float, alpha: float) -> float:
        """For each case, in a full measurement. `deviation` is that of one game."""
        groups = self.groups(cases) if self.kind == WORST else [self.places(cases)]
        deals = min(len(group) / copies([cases[n] for n in group]) for group in groups)
        width = self.reach / _LOOKS_ACROSS.get(self.kind, 2)
        return (z_for(alpha / len(groups)) * deviation / width) ** 2 / deals

    def forecast(self, levels: Floats, groups: Sequence[Sequence[int]]) -> Floats:
        """For each row of levels by case: its figure, or for a step the level at one end."""
        means = np.stack([levels[:, group].mean(axis=1) for group in groups], axis=1)
        if self.kind == WORST:
            return np.abs(means - means.mean(axis=1, keepdims=True)).max(axis=1)
        return means.std(axis=1) if self.kind == EVEN else means[:, 0]

    def _level(self, series: Series, alpha: float) -> Estimate:
        own = self.places(series.cases)
        return estimate(_pooled(series, own), alpha, copies([series.cases[n] for n in own]))

    def _measured(self, played: Mapping[str, Series], alpha: float) -> tuple[Estimate, str]:
        """With the name of the order that lies furthest."""
        series = played[self.mode]
        if self.kind == STEP:
            return newcombe(self._level(series, alpha), self._level(played[self.above], alpha)), ""
        if not self.by:
            return self._level(series, alpha), ""
        cases, groups = series.cases, self.groups(series.cases)
        parts = [_pooled(series, group) for group in groups]
        shared = sharing([[cases[n] for n in group] for group in groups])
        if self.kind == EVEN:
            return spread(parts, alpha, shared), ""
        found, place = furthest(parts, alpha, shared)
        return found, lot_name(cases[groups[place][0]].labels, main_table(cases).down)

    def row(self, played: Mapping[str, Series], alpha: float) -> Row:
        """The interval is that of luck alone, which is all that a verdict looks at."""
        found, order = self._measured(played, alpha)
        low, high = self.aim - self.reach, self.aim + self.reach
        is_outside = found.high < low or found.low > high
        is_within = low <= found.low and found.high <= high
        sides = [played[mode] for mode in self.modes]
        return {
            **{"demand": self.name, "mode": self.mode, "from_mode": self.above or None},
            **{"players": self.players, "order": order or None},
            "games": sum(_pooled(side, self.places(side.cases)).played.games for side in sides),
            **found.columns("value"),
            **{"at_least": None if self.by else low, "at_most": high},
            "miss": or_none(float(np.maximum(abs(found.value - self.aim) - self.reach, 0))),
            "verdict": WITHIN if is_within else OUTSIDE if is_outside else OPEN,
        }


def _pooled(series: Series, places: Sequence[int]) -> Moments:
    pooled: Moments = reduce(add, (series.sums[place] for place in places))
    return pooled
