"""The candidates of one mode: found on one seed, and ranked on a second.

Games are spent only where the answer is in doubt.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tripot.config.errors import InputError
from tripot.running.runner import Runner
from tripot.stats.intervals import ALPHA, Estimate
from tripot.studies.balance.goals import CLEAR_FIT, NEARLY
from tripot.studies.balance.mode import Mode
from tripot.studies.balance.plans import Fit, Option
from tripot.studies.balance.result import WITHIN
from tripot.studies.balance.spaces import Point
from tripot.studies.balance.surrogate import hoped_misses
from tripot.studies.pooling.series import Series, extend, fresh_seed

_LEADS = 24
"""To even things out: how many neighbours of the best so far are worth a look."""
_OPTIONS, _BATCH = 60, 16
_SPARE_FINALISTS = 10
"""So many more than are listed may be played on the second seed."""
_LIKELY = 0.2
"""A ranking goes by intervals with this chance of error. It claims nothing."""
_MOST_TO_RANK, _MOST_TO_KEEP = 4, 8
"""In full measurements: of a candidate, and of the present rules."""


@dataclass
class Candidate:
    series: Series
    """On the first seed, until it `is_ranked`."""
    level: Estimate
    miss: float = math.inf
    fit: Fit = Fit.FAR
    is_raced: bool = False
    is_ranked: bool = False


class ModeSearch:
    """Making one measures the present rules. If they are near enough, `keeps` says so."""

    def __init__(self, mode: Mode, runner: Runner, seed: int, trials: int, top: int) -> None:
        self.mode, self.space, self.runner, self.seed = mode, mode.space, runner, seed
        self.trials, self.top = trials, top
        self.tried: dict[Point, Candidate | None] = {self.space.home: None}
        self._options: list[Option] | None = None
        present = mode.survey(runner, fresh_seed(seed))
        self.present = Candidate(present, mode.goal.level(present, ALPHA))
        if mode.allows(self.space.home):
            self.tried[self.space.home] = self.present
            self._rank(self.present, _MOST_TO_KEEP)
        self.keeps = self.present.fit <= Fit.EDGE

    def _rank(self, candidate: Candidate, most: int) -> None:
        """Play on the second seed: up to `most` full measurements, while they may tell more."""
        goal, series = self.mode.goal, candidate.series
        extend(self.runner, {series: (full := self.mode.full(series))})
        while series.games < most * full and goal.coarseness(series) <= 1:
            miss = goal.miss(series, _LIKELY)
            if candidate is self.present:
                if goal.verdict(series) == WITHIN or miss.low > 1:
                    break
            elif not miss.low <= CLEAR_FIT < miss.high:
                break
            extend(self.runner, {series: 2 * series.games})
        miss = goal.miss(series, _LIKELY)
        candidate.level, candidate.miss = goal.level(series, ALPHA), miss.value
        candidate.is_raced = candidate.is_ranked = True
        if most == 1 and miss.value <= CLEAR_FIT:  # A runner-up need not pass.
            candidate.fit = Fit.CLEAR
        elif goal.verdict(series) == WITHIN:
            candidate.fit = Fit.CLEAR if miss.high <= CLEAR_FIT else Fit.EDGE
        else:
            candidate.fit = Fit.UNPROVEN if miss.value <= 1 else Fit.FAR

    def _race(self, candidates: list[Candidate]) -> None:
        """Double their games on the first seed, up to half a full measurement."""
        goal, most = self.mode.goal, {c.series: self.mode.full(c.series) for c in candidates}
        extend(
            self.runner,
            {s: min(2 * s.games or s.first_look, math.ceil(n / 2)) for s, n in most.items()},
        )
        for candidate in candidates:
            series, miss = candidate.series, goal.miss(candidate.series)
            share = series.games / most[series]
            candidate.level, candidate.miss = goal.level(series, ALPHA), miss.value
            is_hopeful = miss.value <= 1 or (miss.low <= CLEAR_FIT and share < 1 / 2)
            is_plain = miss.high <= 1 or not is_hopeful
            candidate.fit = Fit.CLEAR if is_hopeful else Fit.FAR
            candidate.is_raced = share >= 1 / 2 or (is_plain and share >= 1 / 8)

    def _try(self, points: Iterable[Point]) -> None:
        """Give each a first look."""
        new = {p: self.mode.playable(p, self.seed) for p in points if p not in self.tried}
        found = {p: Candidate(s, self.present.level) if s else None for p, s in new.items()}
        self.tried |= found
        self._race(list(filter(None, found.values())))

    def start(self, is_out_of_time: Callable[[], bool]) -> None:
        """Try a small space whole, and in a larger one the single changes."""
        singles = [point for point in self.mode.pool if self.space.distance(point)[0] == 1]
        is_small = self.space.size <= self.trials
        points = self.mode.pool if is_small else singles[: self.trials // 2]
        for first in range(0, len(points), _BATCH):
            if not is_out_of_time():
                self._try(points[first : first + _BATCH])
        for point in self.mode.pool:
            if not any(self.tried.values()):
                self._try([point])
        if not any(self.tried.values()):
            where = f" of {self.mode.name}" if self.mode.name else ""
            raise InputError(f"the game refuses all the rules{where} that meet the requirements")

    def advance(self, point: Point, *, closely: bool) -> None:
        """Take a candidate one step on: from a forecast, through the race, to its ranking."""
        self._options = None
        if not (candidate := self.tried.get(point)):
            self._try([point])
        elif not candidate.is_raced:
            self._race([candidate])
        else:
            candidate.series = candidate.series.reseeded(fresh_seed(self.seed))
            self._rank(candidate, _MOST_TO_RANK if closely else 1)

    def effort(self, point: Point) -> float:
        """How far a candidate has come, from 0 if it is untried to infinity if it is ranked."""
        if not (candidate := self.tried.get(point)):
            return 0
        if candidate.is_ranked:
            return math.inf
        return candidate.is_raced + candidate.series.games / self.mode.full(candidate.series)

    def _neighbours(self, known: Mapping[Point, Candidate]) -> dict[Point, float]:
        """No curve forecasts unevenness, so the search goes on from the most even so far."""
        best = sorted(known, key=lambda point: known[point].miss)
        near = (other for point in best for other in self.space.neighbours(point))
        untried = (point for point in near if point not in self.tried and self.mode.allows(point))
        return dict.fromkeys(itertools.islice(untried, _LEADS), CLEAR_FIT)

    def _leads(self) -> dict[Point, float]:
        """The untried points that are worth a look, each with the miss that is hoped of it."""
        known = {p: c for p, c in self.tried.items() if c and math.isfinite(c.miss)}
        if self.mode.goal.even:
            return self._neighbours(known)
        points = [point for point in self.mode.pool if point not in self.tried]
        if not (points and known):
            return {}
        levels = {point: candidate.level for point, candidate in known.items()}
        misses = hoped_misses(self.space, self.mode.goal, levels, points)
        fits = sum(candidate.fit == Fit.CLEAR for candidate in known.values())
        bar = CLEAR_FIT if fits >= self.top else max(CLEAR_FIT, min(misses))
        return {point: miss for point, miss in zip(points, misses, strict=True) if miss <= bar}

    def _pulls(self) -> dict[tuple[str, Any], bool]:
        """Whether each change raises the measure, where games of it alone have shown that."""
        now, pulls = self.present.level, {}
        for point, candidate in self.tried.items():
            level, changes = candidate.level if candidate else now, self.space.changes(point)
            if len(changes) == 1 and (level.low > now.high or level.high < now.low):
                pulls[changes.popitem()] = level.value > now.value
        return pulls

    def as_options(self, standings: Mapping[Point, tuple[Fit, float]]) -> list[Option]:
        """From each point's fit and miss. To even things out, opposite pulls are wanted."""
        pulls, options = {} if self.mode.goal.even else self._pulls(), []
        for point, (fit, miss) in standings.items():
            changes, size = frozenset(self.space.changes(point).items()), self.space.distance(point)
            far, ways = miss if fit == Fit.FAR else 0, {pulls[c] for c in changes if c in pulls}
            options.append(
                Option(fit, far, size, miss, self.mode.name, point, changes, len(ways) > 1)
            )
        return sorted(filter(self._is_sensible, options), key=lambda option: option.rank)

    def _is_sensible(self, option: Option) -> bool:
        """Rules that are nearly right get no pair of changes that nearly undo each other."""
        return not (option.is_opposed and self.present.miss <= NEARLY)

    def tried_options(self) -> list[Option]:
        """As their games so far show them."""
        known = {point: each for point, each in self.tried.items() if each}
        return self.as_options({point: (c.fit, c.miss) for point, c in known.items()})[:_OPTIONS]

    def options(self) -> list[Option]:
        """The best that a plan may use. An untried one counts as a fit until games say not."""
        if self._options is None:
            known = {point: candidate for point, candidate in self.tried.items() if candidate}
            ranked = {point: c for point, c in known.items() if c.is_ranked}
            is_open = len(ranked) < self.top + _SPARE_FINALISTS
            leads = self._leads() if is_open and len(self.tried) < self.trials else {}
            leads = dict(itertools.islice(leads.items(), 2 * _OPTIONS))  # The smallest come first.
            standings = {p: (c.fit, c.miss) for p, c in (known if is_open else ranked).items()}
            found = self.as_options(standings | {p: (Fit.CLEAR, miss) for p, miss in leads.items()})
            self._options = [o for n, o in enumerate(found) if n < _OPTIONS or o.point in ranked]
        return self._options
