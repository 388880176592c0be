"""Jobs that are pooled into a row, and playing them on until the row has games enough."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from typing import Any, TypeVar

from tripot.game.cases.case import Case
from tripot.running.jobs import CaseTotals, Job
from tripot.running.runner import Keep, Runner
from tripot.stats.evenness import Sharing
from tripot.stats.grouping import grouped
from tripot.stats.intervals import Estimate
from tripot.stats.measures import Measure
from tripot.studies.pooling.blending import blended, member_jobs

S = TypeVar("S", bound="Series")
Work = list[tuple[dict[int, Any], int, Job]]
FIRST_LOOK = 400
"""The fewest games in a pooled row before its interval is trusted to stop or steer a run."""
_EVENTS_TO_STOP = 10
"""A row plays until a rate as small as the precision would have been seen this many times."""
_MOST_GROWTH, _LEAST_GROWTH = 8, 1.02


def copies(cases: Sequence[Case]) -> int:
    """The most cases that play the same deals."""
    return max(map(len, grouped(cases, lambda case: case.deals).values()))


def sharing(rows: Sequence[Sequence[Case]]) -> Sharing:
    """How far some rows, each given as its cases, play the same deals."""
    met = Counter(deals for cases in rows for deals in {case.deals for case in cases})
    return Sharing(max(map(copies, rows)), max(met.values()))


def widest(widths: Iterable[float]) -> float:
    """NaN if one is not known yet."""
    return max(widths, key=lambda width: (math.isnan(width), width), default=0)


def fresh_seed(seed: int) -> int:
    """A seed for measuring again what another seed helped to pick."""
    return (seed + 1_000_000_007) % 2**63


class Series:
    """Jobs that are pooled, and so always have the same number of games.

    Totals may be megabytes, so `sums` holds only what `keep` makes of each job's. That must add.
    An audience shares each job's games among its members, and its `sums` are then `blended`.
    """

    def __init__(self, jobs: Sequence[Job], keep: Keep) -> None:
        self.jobs, self.keep, self.games = jobs, keep, 0
        self.sums: list[Any] = []
        self._parts: list[dict[int, Any]] = [{} for _ in jobs]

    def _more_jobs(self, games: int) -> Work:
        """Those that bring it to so many games, each after the sums and member it adds to."""
        return [
            (parts, member, each)
            for job, parts in zip(self.jobs, self._parts, strict=True)
            for member, each in enumerate(member_jobs(replace(job, games=range(self.games, games))))
            if each.games
        ]

    def _add(self, work: Work, kept: Sequence[Any], games: int) -> None:
        """Unless one of those jobs has not ended."""
        if len(kept) < len(work) or any(more is None for more in kept):
            return
        for (parts, member, _), more in zip(work, kept, strict=True):
            parts[member] = parts[member] + more if member in parts else more
        self.games, self.sums = games, []
        for job, parts in zip(self.jobs, self._parts, strict=True):
            mix, first = job.case.mix, parts[0]
            self.sums.append(blended(first, [*parts.values()], mix) if mix else first)

    @property
    def first_look(self) -> int:
        return math.ceil(FIRST_LOOK / len(self.jobs))

    @cached_property
    def deals(self) -> float:
        """How many independent games it has, at worst, for one game of each job."""
        return len(self.jobs) / copies(self.cases)

    @property
    def cases(self) -> list[Case]:
        return [job.case for job in self.jobs]

    def reseeded(self, seed: int) -> "Series":
        return Series([replace(job, seed=seed) for job in self.jobs], self.keep)

    def games_for(self, half_width: float, precision: float) -> int:
        """How many games should bring an interval down to the precision: no more if it is there."""
        if half_width <= precision:
            return self.games
        growth = _MOST_GROWTH if math.isnan(half_width) else (half_width / precision) ** 2
        return math.ceil(self.games * min(_MOST_GROWTH, max(_LEAST_GROWTH, growth)))

    def games_within(self, found: Sequence[Estimate], precision: float) -> int:
        """How many games should bring each side of each interval within the precision.

        The whole width leads for as long as it can: stored games are found by those looks.
        """
        width = widest(each.half_width for each in found)
        if not width <= precision:
            return self.games_for(width, precision)
        fewest = math.ceil(_EVENTS_TO_STOP / precision / self.deals)
        return max(fewest, self.games_for(widest(each.reach for each in found), precision))


@cache
def moments_of(measure: Measure) -> Keep:
    """Keeps one measure. It is cached, since series with one `keep` are played together."""
    return lambda job, totals: CaseTotals(job.case.game, totals).moments(measure)


def extend(runner: Runner, goals: Mapping[S, int]) -> None:
    """Play each series on to its number of games."""
    growing = [series for series, games in goals.items() if games > series.games]
    for keep, alike in grouped(growing, lambda series: series.keep).items():
        work = {series: series._more_jobs(goals[series]) for series in alike}
        found = None
        try:
            found = runner.run([job for own in work.values() for _, _, job in own], keep)
        finally:  # After a stop, those that got there are still of use.
            kept = iter(found or runner.kept)
            for series, own in work.items():
                series._add(own, list(islice(kept, len(own))), goals[series])


def play_until(
    runner: Runner, all_series: Sequence[S], cap: int, wanted: Callable[[S], int]
) -> None:
    """Look at each series, and play on to the games it then wants. Workers play no part in it."""
    goals = {series: min(cap, series.first_look) for series in all_series}
    while goals:
        extend(runner, goals)
        goals = {series: min(cap, wanted(series)) for series in goals}
        goals = {series: games for series, games in goals.items() if games > series.games}
