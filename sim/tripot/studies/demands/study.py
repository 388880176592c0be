"""`balance`, for a designer's demands on all the modes together."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import Row, one_of, several
from tripot.game.cases.case import Case
from tripot.running.jobs import Job
from tripot.running.runner import Runner
from tripot.stats.intervals import ALPHA, value_of, variance
from tripot.stats.measures import AMOUNTS
from tripot.studies.balance.ladder import Games, Ladder, aims_of_others
from tripot.studies.balance.listing import Listing, report_seed
from tripot.studies.balance.result import (
    EACH,
    EVEN,
    FEW_CHANGES,
    LEVEL_KEPT,
    OPEN,
    STEP,
    TARGET,
    WITHIN,
    WORST,
    disorder_of,
    verdict_of,
)
from tripot.studies.balance.study import Balance, labels_to_even
from tripot.studies.demands.demand import Demand
from tripot.studies.demands.planning import Plan
from tripot.studies.demands.search import Search
from tripot.studies.pooling.series import Series, extend, fresh_seed

_CLOSER_LOOK = 4
_FULL_MEASUREMENTS = 6
"""To guess the work."""
_SURVEY = 1 / 8
"""Of a full measurement."""
_DEVIATION_OF_A_RATE = 0.5


def _rows_about(rows: Sequence[Row], mode: str) -> list[Row]:
    return [row for row in rows if mode in (row["mode"], row["from_mode"])]


class JointBalance(Balance):
    def _read_aims(self) -> None:
        options, lot = self.options, self.game.wording.lot
        self.check_widths("steps", "worst_order")
        if options.each:
            one_of("thing to hold for each of", options.each, ["players"])
        if options.worst_order is not None and not lot:
            raise InputError(f"{self.game.name} has no orders, so worst_order means nothing")
        if 0 in (options.steps, options.worst_order):
            raise InputError("steps and worst_order must be above 0")
        self.evens = list(dict.fromkeys(map(self._aim_named, several(options.even or []))))
        self.aims = ["target"] * self._is_aimed + self.evens
        self.aims += [f"{lot.name}s"] if lot and options.worst_order else []
        self.aims += ["players"] * bool(options.each and self.aims and "players" in self.game.knobs)
        self.even, self.apart = (), [n for aim in self.evens for n in labels_to_even(aim)]
        self.every_size = bool(options.each or "players" in self.evens)
        self.every_mode = bool(options.steps)

    @property
    def _most_changes(self) -> float:
        return math.inf if self.options.max_changes is None else self.options.max_changes

    @property
    def _top(self) -> int:
        return self.options.top if "top" in self.options.model_fields_set else 1

    def _read_targets(self, picked: list[str]) -> dict[str, float | None]:
        """With steps, one mode's target serves for all. A bare one is that of the usual mode."""
        if not self.options.steps:
            return super()._read_targets(picked)
        usual = self.game.rulebook.plain_mode
        given = self._given_targets([usual if usual in picked else picked[0]])
        if given.keys() - set(picked):
            raise InputError(f"name only these modes: {', '.join(picked)}")
        return {mode: given.get(mode) for mode in picked}

    def _check_aims(self) -> None:
        if self.options.steps and len(self.modes) < 2:
            raise InputError("steps need at least two modes")
        cases = {mode.name: mode.selection.cases() for mode in self.modes}
        asked = {demand.name for demand in self._demands(cases, {}, each=bool(self.options.each))}
        wanted = [f"{EVEN} {aim}" for aim in self.evens] + [WORST] * bool(self.options.worst_order)
        if lacking := [name for name in wanted if name not in asked]:
            raise InputError(f'"{lacking[0]}" needs at least two of them')

    def _of_mode(self, name: str, now: Mapping[str, float]) -> Iterator[Demand]:
        options, lot = self.options, self.game.wording.lot
        goal = next(mode.goal for mode in self.modes if mode.name == name)
        if not math.isnan(goal.target):
            yield Demand(TARGET, name, goal.target, goal.tolerance)
        elif not options.steps and now:
            kept = goal.keeping(now[name])
            yield Demand(LEVEL_KEPT, name, kept.target, kept.tolerance)
        if lot and options.worst_order:
            yield Demand(WORST, name, 0, options.worst_order, by=(lot.name,))
        for aim in self.evens:
            yield Demand(EVEN, name, 0, goal.spread, rows=aim, by=labels_to_even(aim))

    def _steps(self, now: Mapping[str, float]) -> Iterator[Demand]:
        """They go down the modes as these are listed, or up if the last is now the highest."""
        names = [mode.name for mode in self.modes]
        names = names[::-1] if now and now[names[0]] < now[names[-1]] else names
        for above, name in itertools.pairwise(names if self.options.steps else ()):
            size = self.options.steps or 0
            yield Demand(STEP, name, size, self.modes[0].goal.tolerance, above=above)

    def _demands(
        self, cases: Mapping[str, Sequence[Case]], now: Mapping[str, float], *, each: bool
    ) -> list[Demand]:
        """`now` has each mode's figure as it stands, once that is known."""
        sizes = sorted({len(case.bots) for own in cases.values() for case in own})
        pooled = [*self._steps(now), *(d for name in cases for d in self._of_mode(name, now))]
        demands = [
            demand._replace(players=size)
            for demand in pooled
            for is_pooled in [demand.kind == LEVEL_KEPT or demand.rows == "players" or not each]
            for size in ([None] if is_pooled else sizes)
        ]
        return [d for d in demands if not d.by or len(d.groups(cases[d.mode])) > 1]

    def _full_games(self, cases: Mapping[str, Sequence[Case]], deviation: float) -> float:
        """For each case, so that every demand can be judged."""
        demands = self._demands(cases, dict.fromkeys(cases, 0), each=bool(self.options.each))
        return max(d.games(cases[d.mode], deviation, ALPHA / len(demands)) for d in demands)

    def jobs(self, seed: int) -> list[Job]:
        present = {mode.name: mode.series({}, seed) for mode in self.modes}
        cases = {name: series.cases for name, series in present.items()}
        full = self.options.games or self._full_games(cases, _DEVIATION_OF_A_RATE)
        games = range(math.ceil(_FULL_MEASUREMENTS * full))
        return [replace(job, games=games) for series in present.values() for job in series.jobs]

    def marks(self) -> list[str]:
        asked = self.options.model_dump(include={"steps", "each", "worst_order", "max_changes"})
        return [*super().marks(), repr(asked)]

    def _survey(self, runner: Runner, seed: int) -> tuple[dict[str, Series], float | None]:
        """Some games of each mode as it stands, and for an amount, one game's deviation."""
        present = {mode.name: mode.series({}, seed) for mode in self.modes}
        extend(runner, {s: min(s.first_look, self.games) for s in present.values()})
        deviation = None
        if self.measure.kind in AMOUNTS:
            wholes = [reduce(add, series.sums) for series in present.values()]
            seen = max(math.sqrt(variance(whole) * whole.games) for whole in wholes)
            deviation = max(seen, self.modes[0].goal.tolerance)
        cases = {name: series.cases for name, series in present.items()}
        games = self._full_games(cases, deviation or _DEVIATION_OF_A_RATE)
        for mode in self.modes:
            mode.deals = games * present[mode.name].deals
        looks = {present[m.name]: _SURVEY * m.full(present[m.name]) for m in self.modes}
        extend(runner, {series: math.ceil(games) for series, games in looks.items()})
        return present, deviation

    def _measure(
        self, runner: Runner, seed: int, plan: Plan, demands: Sequence[Demand]
    ) -> tuple[dict[str, Series], list[Row]]:
        """On fresh games, and on more of them if only doubt keeps the plan from passing."""
        played = {m.name: m.series(m.space.changes(plan.points[m.name]), seed) for m in self.modes}
        extend(runner, {played[m.name]: m.full(played[m.name]) for m in self.modes})
        rows = [demand.row(played, ALPHA / len(demands)) for demand in demands]
        if verdict_of(rows) == OPEN:
            doubted = (own for m, own in played.items() if verdict_of(_rows_about(rows, m)) == OPEN)
            extend(runner, {series: _CLOSER_LOOK * series.games for series in doubted})
            rows = [demand.row(played, ALPHA / len(demands)) for demand in demands]
        return played, rows

    def _giving_way(
        self, search: Search, demands: Sequence[Demand], pooled: Sequence[Demand], rows: list[Row]
    ) -> dict[str, Any]:
        """The demand without which the rest seem easiest to meet, and whether that would do."""
        missed = {row["demand"] for row in rows if row["verdict"] != WITHIN}
        if len(missed) == 1 < len({row["demand"] for row in rows}):
            return {"gives_way": missed.pop(), "is_enough": True}
        most = self._most_changes
        plans = {
            name: search.best_for(rest, most)
            for name in dict.fromkeys(demand.name for demand in demands)
            if (rest := [demand for demand in demands if demand.name != name])
        }
        if self.options.each:
            plans[EACH] = search.best_for(pooled, most)
        if most < math.inf:
            plans[FEW_CHANGES] = search.best_for(demands, math.inf)
        found = {name: plan for name, plan in plans.items() if plan}
        if not (name := min(found, key=lambda name: found[name].cost, default=None)):
            return {}
        return {"gives_way": name, "is_enough": not found[name].misses}

    def _ladder(
        self, runner: Runner, seed: int, plan: Plan, aimed: Mapping[str, float]
    ) -> dict[str, Any]:
        players = self.others | self._self_taught_strong()
        games = Games(runner, self.modes[0].goal, report_seed(seed), self.options.games)
        others = aims_of_others(self.selection, aimed, games._replace(seed=seed)) if players else {}
        changes = {
            m.name: frozenset(m.space.changes(plan.points[m.name]).items()) for m in self.modes
        }
        rows, steps = Ladder(players, aimed, others, games).report(changes)
        if disorder := disorder_of(rows, steps):
            self.notes.append(" ".join(["Warning:", *disorder]))
        return {"ladder": rows, "steps": steps}

    def _sizes(self, listings: list[Listing], rows: Sequence[Row]) -> dict[str, list[Row]]:
        """`rows` has the demands at each number of players."""
        found = self._by_players(listings).get("by_players", [])
        for row in found:
            own = _rows_about(rows, row["mode"])
            row["verdict"] = verdict_of([each for each in own if each["players"] == row["players"]])
        return {"by_players": found} if found else {}

    def _find(self, runner: Runner, seed: int) -> tuple[list[Listing], dict[str, Any]]:
        options, stages = self.options, self._begin(runner, seed)
        present, deviation = self._survey(runner, fresh_seed(seed))
        now = {name: value_of(reduce(add, own.sums)) for name, own in present.items()}
        cases = {name: series.cases for name, series in present.items()}
        pooled, by_size = (self._demands(cases, now, each=each) for each in (False, True))
        demands = by_size if options.each else pooled
        search = Search(self.modes, present, demands, self._most_changes, deviation)
        plan = search.run(stages, options.trials)
        self._note_time(stages)
        stages.show("measuring the best")
        played, rows = self._measure(runner, report_seed(seed), plan, demands)
        listings = []
        for mode in self.modes:
            points = search.runners_up(plan, mode.name, self._top)
            judged = played[mode.name], verdict_of(_rows_about(rows, mode.name))
            listings.append(self._listing(mode, points, runner, seed, judged))
            listings[-1].before["tried"] = search.tried(mode.name)
        stages.show("measuring weak and strong players")
        aimed = {name: search.level(name, point) for name, point in plan.points.items()}
        details = {"demands": rows, "effects": [e.effect() for e in listings if e.changes[0]]}
        details |= self._ladder(runner, seed, plan, aimed)
        sized = rows if options.each else [demand.row(played, ALPHA) for demand in by_size]
        details |= self._sizes(listings, sized)
        if verdict_of(rows) != WITHIN and any(row["miss"] for row in rows):
            details |= self._giving_way(search, demands, pooled, rows)
        return listings, details

    def _remarks(self, listings: list[Listing]) -> list[str]:
        """The demands' own rows tell what is missed."""
        return []
