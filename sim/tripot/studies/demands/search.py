"""Searching for the plan that best meets some demands.

Each round plays on the plan that looks best, and any that would be clearly better in a truth drawn
from what the games so far allow (Thompson sampling). So games go where the answer is in doubt.
"""

import itertools
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot.config.values import changes_text
from tripot.game.kernel.seating import stream_of
from tripot.studies.balance.mode import Mode
from tripot.studies.balance.spaces import Point
from tripot.studies.balance.stages import Stages
from tripot.studies.demands.demand import Demand, Floats
from tripot.studies.demands.model import Candidate, Model
from tripot.studies.demands.planning import Plan, Planner
from tripot.studies.pooling.series import Series, extend

_POINTS, _WHOLE_SPACE = 1500, 40
"""Of a mode: the most that are forecast, and the most that all get a first look."""
_FIRST_LOOK, _GROWTH = 1 / 40, 3
"""A share of a full measurement, and what each further look multiplies it by."""
_TRUTHS, _PATIENCE, _BATCH = 3, 3, 8
_MOST_EASE = 2
_BUDGET = 3.5
"""After the first looks, in full measurements of every mode."""
_FEW_GAMES = 200_000
"""However small a measurement, so many may be played."""


class Search:
    """`present` has some games of each mode as it stands. `most` limits a plan's changes."""

    def __init__(
        self,
        modes: Sequence[Mode],
        present: Mapping[str, Series],
        demands: Collection[Demand],
        most: float,
        unit: float | None,
    ) -> None:
        self._modes, self._present = {mode.name: mode for mode in modes}, present
        self._demands, self._most = demands, most
        spaces = {mode.name: mode.space for mode in modes}
        self._points = {
            mode.name: list(dict.fromkeys([mode.space.home, *mode.pool[:_POINTS]]))
            for mode in modes
        }
        self._model = Model(self._points, spaces, present, unit)
        cases = {name: series.cases for name, series in present.items()}
        self._planner = Planner(self._points, spaces, cases, modes[0].goal.tolerance)
        self._played = {(name, spaces[name].home): series for name, series in present.items()}
        self._refused = {(m.name, m.space.home) for m in modes if not m.allows(m.space.home)}
        self._seed = next(iter(present.values())).jobs[0].seed
        self.levels: dict[str, Floats] = {}

    def tried(self, mode: str) -> int:
        return sum(name == mode for name, _ in self._played)

    def level(self, mode: str, point: Point) -> float:
        """As the model forecasts it."""
        return float(self.levels[mode][self._points[mode].index(point)].mean())

    def _series(self, name: str, point: Point) -> Series | None:
        """Each candidate has deals of its own, so that their luck averages out in the model."""
        if known := self._played.get((name, point)):
            return known
        mode = self._modes[name]
        changes = changes_text(mode.space.changes(point))
        series = mode.playable(point, stream_of(self._seed, changes) % 2**63)
        if not series:
            self._refused.add((name, point))
        elif [c.labels for c in series.cases] != [c.labels for c in self._present[name].cases]:
            raise InputError(f"{changes} changes how the table can be set; give it with --set")
        return series

    def _play(self, candidates: Iterable[Candidate], stages: Stages) -> int:
        """Give each its next look, and say how many games that took."""
        goals = {}
        for name, point in candidates:
            if series := self._series(name, point):
                full, self._played[name, point] = self._modes[name].full(series), series
                first = max(series.first_look, math.ceil(full * _FIRST_LOOK))
                goals[series] = max(series.games, min(full, _GROWTH * series.games or first))
        games = sum((goal - series.games) * len(series.jobs) for series, goal in goals.items())
        stages.show(f"{len(self._played):,} candidates tried")
        extend(stages.runner, goals)
        return games

    def _first_looks(self, trials: int) -> list[Candidate]:
        """At a small space whole, and in a larger one at the single changes. Modes take turns."""
        lists = []
        for name, points in self._points.items():
            is_small, space = len(points) <= min(trials, _WHOLE_SPACE), self._modes[name].space
            own = [point for point in points[1:] if is_small or space.distance(point)[0] == 1]
            lists.append([(name, point) for point in own[: trials if is_small else trials // 2]])
        return [each for turn in itertools.zip_longest(*lists) for each in turn if each]

    def _allowed(self, fixed: Mapping[str, Collection[Point]], trials: float) -> dict[str, Any]:
        def allows(name: str, point: Point) -> bool:
            is_open = (name, point) in self._played or has_room[name]
            return is_open and (name, point) not in self._refused

        has_room = {name: self.tried(name) < trials for name in self._points}
        return {
            name: [n for n, p in enumerate(points) if p in fixed.get(name, [p]) and allows(name, p)]
            for name, points in self._points.items()
        }

    def _playable_best(
        self, fixed: Mapping[str, Collection[Point]], trials: float = math.inf
    ) -> Plan | None:
        while True:
            allowed = self._allowed(fixed, trials)
            plan = self._planner.best(self._demands, self.levels, allowed, self._most)
            if not plan or all([self._series(*each) for each in plan.points.items()]):
                return plan

    def _rivals(self, best: Plan, trials: int, luck: np.random.Generator) -> Iterable[Candidate]:
        """Doubt makes rows look uneven in any drawn truth, so one rival is given leeway."""
        own = self._allowed({name: [point] for name, point in best.points.items()}, math.inf)
        ease = luck.uniform(1, _MOST_EASE)
        eased = [d._replace(reach=ease * d.reach) if d.by else d for d in self._demands]
        drawn = [(self._demands, self._model.forecast(luck)) for _ in range(_TRUTHS)]
        for demands, truth in [*drawn, (eased, self.levels)]:
            rival = self._planner.best(demands, truth, self._allowed({}, trials), self._most)
            held = self._planner.best(demands, truth, own, math.inf)
            if rival and held and rival.is_worth_trying(held):
                yield from rival.points.items()

    def run(self, stages: Stages, trials: int) -> Plan:
        looks, luck, idle = self._first_looks(trials), np.random.default_rng(self._seed), 0
        for first in range(0, len(looks), _BATCH):
            if not stages.is_out_of_time():
                self._play(looks[first : first + _BATCH], stages)
        full = (self._modes[m].full(own) * len(own.jobs) for m, own in self._present.items())
        games_left = max(_FEW_GAMES, _BUDGET * sum(full))
        while True:
            self._model.fit(self._played)
            self.levels = self._model.forecast()
            if not (best := self._playable_best({}, trials) or self._playable_best({})):
                raise InputError("no rules meet the requirements with so few changes")
            stages.note_best({m: self._modes[m].space.changes(p) for m, p in best.points.items()})
            if idle >= _PATIENCE or games_left <= 0 or stages.is_out_of_time():
                return best
            wanted = dict.fromkeys([*best.points.items(), *self._rivals(best, trials, luck)])
            games = self._play(wanted, stages)
            idle, games_left = 0 if games else idle + 1, games_left - games

    def runners_up(self, plan: Plan, mode: str, top: int) -> list[Point]:
        """A mode's candidate in the plan, and then those that could best take its place."""
        listed, fixed = [plan.points[mode]], {name: [p] for name, p in plan.points.items()}
        while len(listed) < top:
            others = set(self._points[mode]) - set(listed)
            if not (other := self._playable_best({**fixed, mode: others})):
                break
            listed.append(other.points[mode])
        return listed

    def best_for(self, demands: Collection[Demand], most: float) -> Plan | None:
        """As the model forecasts it, if these were asked instead."""
        return self._planner.best(demands, self.levels, self._allowed({}, math.inf), most)
