"""Searching for rules that meet a goal, with games spent only where the answer is in doubt."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from tripot.config.errors import InputError
from tripot.running.runner import Runner
from tripot.stats.intervals import ALPHA
from tripot.studies.balance.forecast import forecast_misses
from tripot.studies.balance.goals import CLEAR_FIT, Candidate, Goal
from tripot.studies.balance.spaces import Point, Space, is_number
from tripot.studies.study import Series, extend

_BATCH = 16
_SAMPLER: dict[str, Any] = {
    "n_startup_trials": 10,
    "n_ei_candidates": 24,
    "multivariate": True,
    "group": False,
    "constant_liar": True,
}
"""All are given, since Optuna's defaults change between its versions."""
_POLISH_SHARE = 0.4
_COST_OF_A_CHANGE, _COST_OF_A_STEP, _COST_OF_MISSING = 1.0, 0.25, 12.0
"""What steers the search. Coming a tenth nearer to the goal is worth one more change."""
_FORECAST_ERROR = 2
"""In tolerances."""
_REACH = 8
"""How many values along a setting the forecasts look, from one of the best."""


def _loss(miss: float, changes: int, steps: float) -> float:
    cost = _COST_OF_A_CHANGE * changes + _COST_OF_A_STEP * steps
    return _COST_OF_MISSING * math.log(max(CLEAR_FIT, miss)) + cost


class Search:
    """`series` sets up the games of some changes, and `cap` says the most that they get.

    `show` is told how many candidates have been tried, and out of how many.
    """

    def __init__(
        self,
        runner: Runner,
        goal: Goal,
        space: Space,
        series: Callable[[Mapping[str, Any]], Series],
        cap: Callable[[Series], int],
        show: Callable[[int, int], None],
    ) -> None:
        self.runner, self.goal, self.space, self.series, self.cap = runner, goal, space, series, cap
        self.tried: dict[Point, Candidate | None] = {}
        self.top = self.budget = 1
        self.show = show

    def _candidate(self, point: Point) -> Candidate | None:
        """None if the rules are refused."""
        changes = self.space.changes(point)
        try:
            return Candidate(changes, self.space.distance(point)[1], self.series(changes))
        except InputError:
            return None

    def ranked(self) -> list[Candidate]:
        return sorted(filter(None, self.tried.values()), key=lambda candidate: candidate.rank)

    def _double(self, candidates: list[Candidate]) -> None:
        games = {c.series: 2 * c.series.games or c.series.first_look for c in candidates}
        extend(self.runner, {series: min(n, self.cap(series)) for series, n in games.items()})
        for candidate in candidates:
            candidate.level = self.goal.level(candidate.series, ALPHA)
            candidate.miss = self.goal.miss(candidate.series)

    def _settled(self, candidate: Candidate) -> bool:
        series, miss = candidate.series, candidate.miss
        return series.games >= self.cap(series) or not miss.low <= 1 < miss.high

    def _bar(self) -> tuple[float, float]:
        """Only a change that is smaller than this could still be listed.

        A fit at the edge of the tolerance may never pass, so it does not end the search.
        """
        fits = [c.size for c in self.ranked() if c.fits_clearly and self._settled(c)]
        return fits[self.top - 1] if len(fits) >= self.top else (math.inf, 0)

    def _try(self, points: Iterable[Point]) -> None:
        """Give each a first look. Then double the games of those in doubt that could be listed."""
        new = [point for point in dict.fromkeys(points) if point not in self.tried]
        for start in range(0, len(new), _BATCH):
            self.show(len(self.tried), self.budget)
            bar = self._bar()
            batch = {point: self._candidate(point) for point in new[start : start + _BATCH]}
            self.tried |= batch
            racing = list(filter(None, batch.values()))
            while racing:
                self._double(racing)
                racing = [c for c in racing if c.size < bar and not self._settled(c)]

    def _loss_of(self, candidate: Candidate | None) -> float:
        return _loss(candidate.miss.value, *candidate.size) if candidate else math.inf

    def _explore(self, trials: int, seed: int) -> None:
        """Optuna's TPE sampler, told of all tried so far. Batches keep it reproducible."""
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, **_SAMPLER)
        study = optuna.create_study(sampler=sampler)
        ranges: dict[str, Any] = {
            name: optuna.distributions.IntDistribution(0, len(values) - 1)
            if is_number(values[0])
            else optuna.distributions.CategoricalDistribution(range(len(values)))
            for name, values in self.space.axes.items()
        }
        for point, candidate in self.tried.items():
            places = {
                n: v.index(x) for (n, v), x in zip(self.space.axes.items(), point, strict=True)
            }
            loss = self._loss_of(candidate)
            study.add_trial(optuna.create_trial(params=places, distributions=ranges, value=loss))
        for done in range(len(self.tried), trials, _BATCH):
            asked = [study.ask(ranges) for _ in range(min(_BATCH, trials - done))]
            points = [
                tuple(v[trial.params[n]] for n, v in self.space.axes.items()) for trial in asked
            ]
            self._try(points)
            for trial, point in zip(asked, points, strict=True):
                study.tell(trial, self._loss_of(self.tried[point]))

    def _best_points(self) -> list[Point]:
        return sorted(self.tried, key=lambda point: self._loss_of(self.tried[point]))

    def _neighbours(self) -> Iterator[Point]:
        """Of the best so far: each with one setting moved a little, or put back."""
        for point in self._best_points():
            yield from (near for near in self.space.neighbours(point) if near not in self.tried)

    def _promising(self) -> list[Point]:
        """Double changes and changes to the best, by how well they should meet the target."""
        if self.goal.even:
            return []
        space, bar = self.space, self._bar()
        near = (p for best in self._best_points()[:_BATCH] for p in space.neighbours(best, _REACH))
        fresh = dict.fromkeys([*space.double_changes, *near])
        points = [p for p in fresh if p not in self.tried and space.distance(p) < bar]
        levels = {p: c.level for p, c in self.tried.items() if c and math.isfinite(c.miss.value)}
        if not (points and levels):
            return []
        misses = forecast_misses(space, self.goal, levels, points)
        losses = {
            point: _loss(math.hypot(miss, _FORECAST_ERROR), *space.distance(point))
            for point, miss in zip(points, misses, strict=True)
        }
        return sorted(points, key=losses.__getitem__)

    def _polish(self) -> None:
        while room := min(self.budget - len(self.tried), _BATCH // 2):
            batch = list(itertools.islice(self._promising() or self._neighbours(), room))
            if not batch:
                return
            self._try(batch)

    def run(self, trials: int, top: int, seed: int) -> list[Candidate]:
        self.top, self.budget = top, min(trials, self.space.size)
        if self.space.size <= trials:
            self._try(self.space.points())
        else:
            self._try(self.space.single_changes()[: max(1, trials // 2)])
            self._explore(int(trials * (1 - _POLISH_SHARE)), seed)
            self._polish()
        # The leaders may owe their place to a lucky first look.
        while hasty := [c for c in self.ranked()[: self.top] if self._is_hasty(c)]:
            self._double(hasty)
        return self.ranked()

    def _is_hasty(self, candidate: Candidate) -> bool:
        series = candidate.series
        return not self._settled(candidate) or series.games < self.cap(series) // 8
