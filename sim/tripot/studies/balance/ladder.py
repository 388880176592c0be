"""Whether the modes stay in order of difficulty for weak players and for strong ones."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import reduce
from operator import add
from typing import NamedTuple

from tripot.config.errors import InputError
from tripot.config.values import Row
from tripot.game.selection import Selection
from tripot.running.runner import Runner
from tripot.stats.differences import unpaired
from tripot.stats.intervals import ALPHA
from tripot.stats.measures import AMOUNTS
from tripot.studies.balance.goals import Goal
from tripot.studies.balance.mode import series_of
from tripot.studies.balance.plans import Changes, Option, Plan
from tripot.studies.balance.result import IN_ORDER, LEVEL, REVERSED, Step
from tripot.studies.pooling.series import Series, copies, extend

_SEARCH_LOOKS, _REPORT_LOOKS = (600, 1200, 2400, 4800), (1200, 2400, 4800, 9600)
"""The games of a mode at each look, for as long as it is level with its neighbour."""
_FINE_ENOUGH = 0.005
"""Two rates that are nearly 0, or nearly 1, are known to be level after few games."""
_PATIENCE = 8
"""Once so many plans have been checked, one that has not is taken to be no better."""
_FAULTS = {IN_ORDER: 0, LEVEL: 1, REVERSED: 2}
_UNCHANGED: Changes = frozenset()

Rung = tuple[str, Changes]
"""A mode, with its changes."""


def _rungs_of(changes: Mapping[str, Changes]) -> Callable[[str], Rung]:
    return lambda mode: (mode, changes.get(mode, _UNCHANGED))


class Games(NamedTuple):
    """How the games of the ladder are played."""

    runner: Runner
    goal: Goal
    seed: int
    most: int | None
    """For each job, if the user has said."""

    def play(self, all_series: Iterable[Series], games: int) -> None:
        wanted = {series: math.ceil(games / series.deals) for series in all_series}
        extend(self.runner, {series: min(n, self.most or n) for series, n in wanted.items()})


def aims_of_others(selection: Selection, aimed: Iterable[str], games: Games) -> dict[str, float]:
    """A mode that has no target takes its place on the ladder by how it plays now."""
    found = {}
    for mode in (mode for mode in selection.variant.modes if mode not in aimed):
        with suppress(InputError):  # It may have no room for so many players.
            found[mode] = series_of(
                selection.changed({"mode": mode}), games.goal.measure, games.seed
            )
    games.play(found.values(), _REPORT_LOOKS[0])
    return {mode: games.goal.level(series, ALPHA).value for mode, series in found.items()}


def steps_of(aims: Mapping[str, float], aimed: Iterable[str], gap: float) -> list[tuple[str, str]]:
    """Each mode with the next that is meant to be lower by more than `gap`, if one is aimed at."""
    down = sorted((m for m in aims if not math.isnan(aims[m])), key=lambda mode: -aims[mode])
    apart = {(a, b) for a, b in itertools.combinations(down, 2) if aims[a] - aims[b] > gap}
    return [
        (a, b)
        for a, b in itertools.combinations(down, 2)
        if (a, b) in apart and {a, b} & set(aimed)
        if not any((a, between) in apart and (between, b) in apart for between in down)
    ]


def caveats_of(now: Mapping[str, float], aimed: Mapping[str, float], gap: float) -> list[str]:
    """Of the modes that the targets themselves bring level, or turn round."""
    aims, caveats = {**now, **aimed}, []
    for a, b in itertools.combinations(sorted(aims, key=lambda mode: -now[mode]), 2):
        if {a, b} & set(aimed) and abs(aims[a] - aims[b]) <= gap:
            caveats.append(f"The modes {a} and {b} would be about level, so were not compared.")
        elif aims[a] < aims[b] and now[a] - now[b] > gap:
            caveats.append(f"The targets themselves make {a} and {b} change places.")
    return caveats


class Ladder:
    """`players` has the weak, the strong, both or neither. `aimed` has the modes' targets."""

    def __init__(
        self,
        players: Mapping[str, Selection],
        aimed: Mapping[str, float],
        others: Mapping[str, float],
        games: Games,
    ) -> None:
        self.players, self.aimed, self.others, self.games = players, aimed, others, games
        self.steps = steps_of({**aimed, **others}, aimed, games.goal.tolerance) if players else []
        shown = {*aimed, *itertools.chain(*self.steps)}
        self.modes = sorted(
            (mode for mode in (*aimed, *others) if mode in shown),
            key=lambda mode: -{**aimed, **others}[mode],
        )
        self.checked = 0
        """How many plans."""
        self._series: dict[tuple[str, Rung], Series] = {}
        self._faults: dict[tuple[Rung, Rung], int] = {}

    def _games_of(self, who: str, rung: Rung) -> Series:
        if (who, rung) not in self._series:
            mode, changes = rung
            selection = self.players[who].changed({"mode": mode} if mode else {})
            changed = selection.changed(dict(sorted(changes)))
            self._series[who, rung] = series_of(changed, self.games.goal.measure, self.games.seed)
        return self._series[who, rung]

    def _verdict(self, who: str, upper: Rung, lower: Rung, looks: tuple[int, ...]) -> str:
        """The chance of an error is shared among the looks."""
        sides = [self._games_of(who, rung) for rung in (lower, upper)]
        low, high = (copies(side.cases) for side in sides)
        for games in looks:
            self.games.play(sides, games)
            below, above = (reduce(add, side.sums) for side in sides)
            gap = unpaired(below, above, ALPHA / len(looks), (low, high))
            if gap.low > 0 or gap.high < 0:
                return IN_ORDER if gap.low > 0 else REVERSED
            if below.kind not in AMOUNTS and gap.half_width < _FINE_ENOUGH:
                break
        return LEVEL

    def _rungs(self, plan: Iterable[Option]) -> Callable[[str], Rung]:
        return _rungs_of({option.mode: option.changes for option in plan})

    def check(self, plan: Mapping[str, Option]) -> bool:
        """Play the steps of a plan. False if they were all known, or patience is at an end."""
        rung = self._rungs(plan.values())
        steps = [(rung(a), rung(b)) for a, b in self.steps]
        new = [step for step in steps if step not in self._faults and (step[0][1] or step[1][1])]
        if not new or self.checked >= _PATIENCE:
            return False
        self.checked += 1
        for step in new:
            verdicts = (self._verdict(who, *step, _SEARCH_LOOKS) for who in self.players)
            self._faults[step] = sum(map(_FAULTS.__getitem__, verdicts))
        return True

    def caveats(self, now: Mapping[str, float]) -> list[str]:
        """`now` has the figure of each mode that is aimed at, as its rules stand."""
        return caveats_of({**self.others, **now}, self.aimed, self.games.goal.tolerance)

    def has_passed(self, plan: Mapping[str, Option]) -> bool:
        rung = self._rungs(plan.values())
        return all(self._faults.get((rung(a), rung(b))) == 0 for a, b in self.steps)

    def _guess(self, upper: str, lower: str) -> int:
        """The faults of a step that was not played: none, until patience is at an end."""
        if self.checked < _PATIENCE:
            return 0
        known = (n for (a, b), n in self._faults.items() if (a[0], b[0]) == (upper, lower))
        return max(1, min(known, default=0))

    def faults(self, plan: Plan) -> int:
        """Of the steps that the last option of a plan completes."""
        if not self._faults:
            return 0
        rung, last = self._rungs(plan), plan[-1].mode
        settled = {option.mode for option in plan} | set(self.others)
        own = [step for step in self.steps if last in step and settled.issuperset(step)]
        return sum(self._faults.get((rung(a), rung(b)), self._guess(a, b)) for a, b in own)

    def report(self, changes: Mapping[str, Changes]) -> tuple[list[Row], list[Step]]:
        """How the players fare in each mode before and after, and the verdict on each step."""
        rung, goal = _rungs_of(changes), self.games.goal
        steps = [
            Step(
                who=who,
                upper=a,
                lower=b,
                verdict=self._verdict(who, rung(a), rung(b), _REPORT_LOOKS),
            )
            for who in self.players
            for a, b in self.steps
        ]
        rows = []
        for (who, selection), mode in itertools.product(self.players.items(), self.modes):
            before, after = (self._games_of(who, each) for each in ((mode, _UNCHANGED), rung(mode)))
            self.games.play([before, after], _REPORT_LOOKS[0])
            row: Row = {"who": who, "strategy": selection.lineups[0].label, "mode": mode}
            for name, series in (("before", before), ("after", after)):
                row |= goal.forecast(series).wide.columns(name, name)
                row[f"{name}_games"] = series.games * len(series.jobs)
            rows.append(row)
        return rows, steps
