"""Searching for rules that meet a goal, with games spent only where the answer is in doubt."""

import itertools
import math
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

from tripot.core.errors import InputError
from tripot.core.game import Case
from tripot.core.intervals import Estimate, estimate
from tripot.core.measures import Measure, Moments
from tripot.running.jobs import CaseTally, Job
from tripot.running.runner import Runner
from tripot.studies.evenness import spread
from tripot.studies.study import Series, copies, extend, grouped

_DOUBT = 0.02
"""A candidate is dropped or accepted once an interval with this chance of error says so."""
_BATCH = 16
_UNKNOWN = Estimate(math.inf, 0, math.inf)
_POLISH_SHARE = 0.25
_COST_OF_A_CHANGE, _COST_OF_A_STEP = 1.0, 0.25


@dataclass(frozen=True)
class Goal:
    measure: Measure
    target: float
    tolerance: float
    even: tuple[str, ...]
    """The labels whose rows should be alike."""
    spread: float

    def _parts(self, series: Series) -> list[Moments]:
        pairs = zip(series.jobs, series.tallies, strict=True)
        groups = grouped(pairs, lambda pair: tuple(pair[0].case.labels[n] for n in self.even))
        return [
            reduce(add, (CaseTally(job.case.game, t).moments(self.measure) for job, t in group))
            for group in groups.values()
        ]

    def level(self, series: Series, alpha: float) -> Estimate:
        return estimate(
            reduce(add, self._parts(series)), alpha, copies([j.case for j in series.jobs])
        )

    def unevenness(self, series: Series, alpha: float) -> Estimate:
        return spread(self._parts(series), alpha)

    def miss(self, series: Series) -> Estimate:
        """How far off the rules are, in tolerances: 1 or less is near enough."""
        value, low, high = (x - self.target for x in self.level(series, _DOUBT))
        if math.isnan(value + low):
            return Estimate(math.inf, math.inf, math.inf)
        off = [x / self.tolerance for x in (abs(value), max(0, low, -high), max(-low, high))]
        uneven = [x / self.spread for x in self.unevenness(series, _DOUBT)]
        return Estimate(*map(max, off, uneven))


@dataclass
class Candidate:
    changes: dict[str, Any]
    steps: float
    """The size of the changes: the sum of how far each number moves, and 1 for any other."""
    series: Series
    miss: Estimate = _UNKNOWN

    @property
    def size(self) -> tuple[int, float]:
        return len(self.changes), self.steps

    @property
    def within(self) -> bool:
        return self.miss.value <= 1

    @property
    def rank(self) -> tuple[float, ...]:
        """Those near enough by fewest and smallest changes, then the others by nearness."""
        return (0, *self.size, self.miss.value) if self.within else (1, self.miss.value, *self.size)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


class Search:
    def __init__(
        self,
        runner: Runner,
        seed: int,
        goal: Goal,
        start: Mapping[str, Any],
        axes: Mapping[str, list[Any]],
        cases: Callable[[Mapping[str, Any]], list[Case]],
        cap: int,
        top: int,
    ) -> None:
        self.runner, self.seed, self.goal, self.cap, self.top = runner, seed, goal, cap, top
        self.start, self.cases = start, cases
        self.axes = {n: sorted(v) if _is_number(v[0]) else v for n, v in axes.items()}
        self.home = tuple(self._nearest(name) for name in axes)
        self.size = math.prod(map(len, axes.values()))
        self.tried: dict[tuple[Any, ...], Candidate | None] = {}
        self._started = time.monotonic()

    def _steps(self, name: str, value: Any) -> float:
        return abs(value - self.start[name]) if _is_number(value) else value != self.start[name]

    def _nearest(self, name: str) -> Any:
        return min(self.axes[name], key=lambda value: self._steps(name, value))

    def _size(self, point: tuple[Any, ...]) -> tuple[int, float]:
        steps = list(map(self._steps, self.axes, point))
        return sum(map(bool, steps)), sum(steps)

    def _candidate(self, point: tuple[Any, ...]) -> Candidate | None:
        """None if the rules are refused."""
        changes = {n: v for n, v in zip(self.axes, point, strict=True) if v != self.start[n]}
        try:
            jobs = [Job(case, self.seed, range(0)) for case in self.cases(changes)]
        except InputError:
            return None
        return Candidate(changes, self._size(point)[1], Series(jobs))

    def ranked(self) -> list[Candidate]:
        return sorted(filter(None, self.tried.values()), key=lambda candidate: candidate.rank)

    def _play(self, goals: Mapping[int, tuple[Candidate, int]]) -> None:
        extend(self.runner, {c.series: min(games, self.cap) for c, games in goals.values()})
        for candidate, _ in goals.values():
            candidate.miss = self.goal.miss(candidate.series)

    def _settled(self, candidate: Candidate) -> bool:
        return (
            candidate.series.games >= self.cap or not candidate.miss.low <= 1 < candidate.miss.high
        )

    def _try(self, points: Iterable[tuple[Any, ...]], budget: int) -> None:
        """Give each a first look. Then double the games of those in doubt that could be listed."""
        new = [point for point in dict.fromkeys(points) if point not in self.tried]
        for start in range(0, len(new), _BATCH):
            self._report(budget)
            fits = [c.size for c in self.ranked() if c.within and self._settled(c)]
            bar = fits[self.top - 1] if len(fits) >= self.top else (math.inf, 0)
            batch = {point: self._candidate(point) for point in new[start : start + _BATCH]}
            self.tried |= batch
            racing = list(filter(None, batch.values()))
            while racing:
                self._play({id(c): (c, 2 * c.series.games or c.series.first_look) for c in racing})
                racing = [c for c in racing if c.size < bar and not self._settled(c)]

    def _report(self, budget: int) -> None:
        share = min(1, len(self.tried) / budget)
        left = (time.monotonic() - self._started) * (1 - share) / max(share, 1 / budget)
        self.runner.stage = (f"{len(self.tried)} of {budget} candidates", share, left)

    def _neighbours(self, point: tuple[Any, ...], reach: int) -> Iterable[tuple[Any, ...]]:
        for place, values in enumerate(self.axes.values()):
            here = values.index(point[place])
            for index, value in enumerate(values):
                if abs(index - here) <= reach or value == self.home[place]:
                    yield (*point[:place], value, *point[place + 1 :])

    def _loss(self, candidate: Candidate | None) -> float:
        if candidate is None:
            return math.inf
        cost = _COST_OF_A_CHANGE * len(candidate.changes) + _COST_OF_A_STEP * candidate.steps
        return 3 * math.log(max(1, candidate.miss.value)) + cost

    def _explore(self, trials: int, budget: int) -> None:
        """Optuna's TPE sampler, told of all tried so far. Batches keep it reproducible."""
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=self.seed % 2**32, constant_liar=True)
        study = optuna.create_study(sampler=sampler)
        space: dict[str, Any] = {
            name: optuna.distributions.IntDistribution(0, len(values) - 1)
            if _is_number(values[0])
            else optuna.distributions.CategoricalDistribution(range(len(values)))
            for name, values in self.axes.items()
        }
        for point, candidate in self.tried.items():
            places = {n: v.index(x) for (n, v), x in zip(self.axes.items(), point, strict=True)}
            loss = self._loss(candidate)
            study.add_trial(optuna.create_trial(params=places, distributions=space, value=loss))
        for done in range(len(self.tried), trials, _BATCH):
            asked = [study.ask(space) for _ in range(min(_BATCH, trials - done))]
            points = [tuple(v[trial.params[n]] for n, v in self.axes.items()) for trial in asked]
            self._try(points, budget)
            for trial, point in zip(asked, points, strict=True):
                study.tell(trial, self._loss(self.tried[point]))

    def _polish(self, budget: int) -> None:
        """Spend what is left on neighbours of the best, and on undoing each of their changes."""
        while room := budget - len(self.tried):
            best = sorted(self.tried, key=lambda point: self._loss(self.tried[point]))
            near = (p for point in best for p in self._neighbours(point, 1) if p not in self.tried)
            batch = list(itertools.islice(near, min(room, _BATCH)))
            if not batch:
                return
            self._try(batch, budget)

    def run(self, trials: int) -> list[Candidate]:
        if self.size <= trials:
            self._try(sorted(itertools.product(*self.axes.values()), key=self._size), self.size)
        else:
            singles = sorted(
                set(self._neighbours(self.home, trials)), key=lambda p: (self._size(p), str(p))
            )
            self._try(singles[: max(1, trials // 2)], trials)
            self._explore(int(trials * (1 - _POLISH_SHARE)), trials)
            self._polish(trials)
        # The leaders may owe their place to a lucky first look.
        while hasty := [c for c in self.ranked()[: self.top] if self._is_hasty(c)]:
            self._play({id(c): (c, 2 * c.series.games) for c in hasty})
        self.runner.stage = None
        return self.ranked()

    def _is_hasty(self, candidate: Candidate) -> bool:
        return not self._settled(candidate) or candidate.series.games < self.cap // 8
