"""Balancing one mode: measure it, search for changes, and measure the best again."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tripot.config.values import changes_text
from tripot.game.interface import Row
from tripot.game.selection import Selection
from tripot.running.jobs import CaseTally, Job
from tripot.running.runner import Runner
from tripot.stats.intervals import ALPHA, Estimate
from tripot.stats.measures import Moments
from tripot.studies.balance.goals import Candidate, Goal
from tripot.studies.balance.search import Search
from tripot.studies.balance.spaces import Space
from tripot.studies.options import DEFAULT_CAP, BalanceOptions
from tripot.studies.pooling import or_none
from tripot.studies.study import Series, extend, fresh_seed, play_until
from tripot_evaluators.jit.structs import Array

_DRIFT = 0.05
"""With no target, evening out may move the overall rate by this much."""
_SPARE_FINALISTS = 2
_TYPICAL_DOUBT = 0.1
"""For a dry run: the share of candidates that are played to the cap."""


def _named(prefix: str, found: Estimate, value: str = "") -> Row:
    names = (value or prefix, f"{prefix}_low", f"{prefix}_high")
    return dict(zip(names, map(or_none, found), strict=True))


def _agreement(shift: float, after: Row, before: Row, name: str) -> str:
    """Whether the second strategy's figure moves the same way as the first's."""
    if after["changes"] == "none":
        return "unchanged"
    if None in (after[f"{name}_low"], before[f"{name}_low"]):
        return "unclear"
    gap = after[name] - before[name]
    noise = math.hypot(*((row[f"{name}_high"] - row[f"{name}_low"]) / 2 for row in (after, before)))
    return "unclear" if abs(gap) <= noise else "yes" if gap * shift > 0 else "no"


def _leaders(ranked: list[Candidate], top: int) -> list[Candidate]:
    """The smallest changes may have fitted by luck, so the surest of the others go on too."""
    smallest, others = ranked[: top + _SPARE_FINALISTS], ranked[top + _SPARE_FINALISTS :]
    surest = sorted((other for other in others if other.within), key=lambda c: c.miss.high)
    return smallest + surest[:_SPARE_FINALISTS]


@dataclass
class ModeSearch:
    """`selection` holds this mode alone. A goal with no target keeps the present rate."""

    selection: Selection
    options: BalanceOptions
    mode: str
    measure_name: str
    goal: Goal
    axes: dict[str, list[Any]]
    second: Selection | None

    def series(self, changes: Mapping[str, Any], seed: int, second: bool = False) -> Series:
        selection = self.second if second and self.second else self.selection
        cases = selection.changed(changes).cases()
        return Series([Job(case, seed, range(0)) for case in cases], self._keep)

    def _keep(self, job: Job, tally: Array) -> Moments:
        return CaseTally(job.case.game, tally).moments(self.goal.measure)

    def jobs(self, seed: int) -> list[Job]:
        options, series = self.options, self.series({}, seed)
        tried = min(options.trials, math.prod(map(len, self.axes.values())))
        cap = options.games or 4 / options.tolerance**2 / len(series.jobs)
        games = tried * (series.first_look + _TYPICAL_DOUBT * cap) + options.top * cap
        return [replace(job, games=range(int(games))) for job in series.jobs]

    def _survey(self, runner: Runner, seed: int) -> Series:
        """Measure the present rules to half the tolerance. No candidate gets more games."""
        goal, games, present = self.goal, self.options.games, self.series({}, seed)
        fine = min(goal.tolerance, goal.spread / 2 if goal.even else math.inf) / 2

        def wanted(series: Series) -> int:
            return series.games_for(goal.level(series, ALPHA).half_width, fine)

        if games or goal.measure.kind == "rate":
            extend(runner, {present: games or math.ceil(1 / fine**2 / len(present.jobs))})
        else:
            play_until(runner, [present], DEFAULT_CAP, wanted)
        if math.isnan(goal.target):
            level = goal.level(present, ALPHA).value
            drift = _DRIFT * (level if goal.measure.kind == "mean" else 1)
            self.goal = replace(goal, target=level, tolerance=max(goal.tolerance, drift))
        return present

    def _measured(self, series: Series) -> Row:
        goal = self.goal
        return {
            "games": series.games * len(series.jobs),
            **_named("ci", goal.level(series, ALPHA), self.measure_name),
            **(_named("spread", goal.unevenness(series, ALPHA)) if goal.even else {}),
            "target": or_none(goal.target),
        }

    def _row(self, rank: int, candidate: Candidate) -> Row:
        return {
            **({"mode": self.mode} if self.mode else {}),
            "rank": rank,
            "changes": changes_text(candidate.changes) or "none",
            **self._measured(candidate.series),
            "within_tolerance": candidate.within,
        }

    def _confirm(self, runner: Runner, like: Series, listed: list[Candidate]) -> list[Row]:
        """The present rules and then the listed ones, as the second strategy plays them."""
        goal, games = self.goal, self.options.confirm_games or like.games
        changes = [{}, *(candidate.changes for candidate in listed)]
        all_series = [self.series(each, like.jobs[0].seed, second=True) for each in changes]
        extend(runner, dict.fromkeys(all_series, games))
        return [
            {"confirm_games": games * len(series.jobs)}
            | _named("confirm", goal.level(series, ALPHA))
            | (_named("confirm_spread", goal.unevenness(series, ALPHA)) if goal.even else {})
            for series in all_series
        ]

    def run(self, runner: Runner, seed: int) -> tuple[Row, list[Row], list[Candidate]]:
        """A row for the present rules, and the best candidates with their rows."""
        top, fresh = self.options.top, fresh_seed(seed)
        present = self._survey(runner, fresh)
        space = Space(self.selection.variant.rules(self.mode).flat(), self.axes)
        search = Search(runner, self.goal, space, lambda c: self.series(c, seed), present.games)
        leaders = _leaders(search.run(self.options.trials, top, seed), top)
        finalists = [replace(leader, series=leader.series.reseeded(fresh)) for leader in leaders]
        extend(runner, {finalist.series: present.games for finalist in finalists})
        for finalist in finalists:
            finalist.miss = self.goal.miss(finalist.series)
        listed = sorted(finalists, key=lambda finalist: finalist.rank)[:top]
        rows = [self._row(*ranked) for ranked in enumerate(listed, 1)]
        before = {"mode": self.mode, **self._measured(present), "tolerance": self.goal.tolerance}
        before |= {"space": space.size, "tried": len(search.tried)}
        if self.second:
            for row, more in zip(
                [before, *rows], self._confirm(runner, present, listed), strict=True
            ):
                row |= more
            own = "spread" if self.goal.even else self.measure_name
            seen = "confirm_spread" if self.goal.even else "confirm"
            for row in rows:
                row["confirmed"] = _agreement(row[own] - before[own], row, before, seen)
        return before, rows, listed
