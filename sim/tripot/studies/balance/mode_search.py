"""Balancing one mode: search for changes, pick the best, and measure them, each on its own seed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from tripot.config.values import changes_text
from tripot.game.case import Row
from tripot.game.selection import Selection
from tripot.running.jobs import CaseTally, Job
from tripot.running.runner import Runner
from tripot.stats.intervals import ALPHA, Estimate
from tripot.stats.measures import Moments
from tripot.studies.balance.goals import Candidate, Goal
from tripot.studies.balance.result import OPEN, OUTSIDE, WITHIN
from tripot.studies.balance.search import Search
from tripot.studies.balance.spaces import Space
from tripot.studies.balance.stages import Stages
from tripot.studies.options import DEFAULT_CAP, BalanceOptions
from tripot.studies.pooling import or_none
from tripot.studies.study import Series, extend, fresh_seed, play_until
from tripot_evaluators.jit.structs import Array

_DRIFT = 0.05
"""With no target, evening out may move the overall rate by this much."""
_SPARE_FINALISTS = 2
_CLOSER_LOOK = 9
"""So many times the games make an interval a third as wide."""
_SURVEY, _SEARCH = "measuring the rules as they stand", "candidates"
_PICK, _REPORT = "picking the best", "measuring the best"
_TYPICAL_DOUBT = 0.1
"""To guess the work: the share of candidates that are played to the cap."""


def report_seed(seed: int) -> int:
    return fresh_seed(fresh_seed(seed))


def _named(prefix: str, found: Estimate, value: str = "") -> Row:
    names = (value or prefix, f"{prefix}_low", f"{prefix}_high")
    return dict(zip(names, map(or_none, found), strict=True))


def _agreement(after: Row, before: Row, own: str, name: str) -> str:
    """Whether the second strategy's figure moves the same way as the first's own."""
    if after["changes"] == "none":
        return "unchanged"
    if None in (after[own], before[own], after[f"{name}_low"], before[f"{name}_low"]):
        return "unclear"
    shift, gap = after[own] - before[own], after[name] - before[name]
    noise = math.hypot(*((row[f"{name}_high"] - row[f"{name}_low"]) / 2 for row in (after, before)))
    return "unclear" if abs(gap) <= noise else "yes" if gap * shift > 0 else "no"


def _leaders(ranked: list[Candidate], top: int) -> list[Candidate]:
    """The smallest changes may have fitted by luck, so the surest of the others go on too."""
    smallest, others = ranked[: top + _SPARE_FINALISTS], ranked[top + _SPARE_FINALISTS :]
    surest = sorted((other for other in others if other.seems_within), key=lambda c: c.miss.high)
    return smallest + surest[:_SPARE_FINALISTS]


class Outcome(NamedTuple):
    before: Row
    """The present rules."""
    rows: list[Row]
    listed: list[Candidate]
    shortfall: str | None
    """Why the first row does not pass, if it does not."""


@dataclass
class ModeSearch:
    """`selection` holds this mode alone. A goal with no target keeps the present rate."""

    selection: Selection
    options: BalanceOptions
    mode: str
    measure_name: str
    goal: Goal
    axes: dict[str, list[Any]]
    """Each starts with its present value."""
    second: Selection | None

    def series(self, changes: Mapping[str, Any], seed: int, second: bool = False) -> Series:
        selection = self.second if second and self.second else self.selection
        cases = selection.changed(changes).cases()
        return Series([Job(case, seed, range(0)) for case in cases], self._keep)

    def _keep(self, job: Job, tally: Array) -> Moments:
        return CaseTally(job.case.game, tally).moments(self.goal.measure)

    def _as_fine_as(self, like: Series, series: Series) -> int:
        """Games for each job. Changed rules may have fewer jobs to pool, or more."""
        return self.options.games or math.ceil(like.games * (like.deals / series.deals))

    @property
    def _budget(self) -> int:
        return min(self.options.trials, math.prod(map(len, self.axes.values())))

    def jobs(self, seed: int) -> list[Job]:
        options, series = self.options, self.series({}, seed)
        cap = options.games or 4 / options.tolerance**2 / series.deals
        games = self._budget * (series.first_look + _TYPICAL_DOUBT * cap) + options.top * cap
        return [replace(job, games=range(int(games))) for job in series.jobs]

    def work(self) -> dict[str, float]:
        """A guess at each stage, in full measurements of one candidate."""
        listed = min(self.options.top, self._budget)
        return {
            _SURVEY: 1,
            _SEARCH: 1 + _TYPICAL_DOUBT * self._budget,
            _PICK: listed + _SPARE_FINALISTS,
            _REPORT: (listed + 1) * (2 if self.second else 1),
        }

    def _survey(self, runner: Runner, seed: int) -> Series:
        """Measure the present rules to half the tolerance. No candidate gets more games."""
        goal, games, present = self.goal, self.options.games, self.series({}, seed)
        fine = min(goal.tolerance, goal.spread / 2 if goal.even else math.inf) / 2

        def wanted(series: Series) -> int:
            return series.games_for(goal.level(series, ALPHA).half_width, fine)

        if games or goal.measure.kind == "rate":
            extend(runner, {present: games or math.ceil(1 / fine**2 / present.deals)})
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
        verdict = self.goal.verdict(candidate.series)
        return {
            **({"mode": self.mode} if self.mode else {}),
            "rank": rank,
            "changes": changes_text(candidate.changes) or "none",
            **self._measured(candidate.series),
            "within_tolerance": verdict == WITHIN,
            "verdict": verdict,
        }

    def _confirm(self, runner: Runner, like: Series, listed: list[Candidate]) -> list[Row]:
        """The present rules and then the listed ones, as the second strategy plays them."""
        goal, games = self.goal, self.options.confirm_games
        changes = [{}, *(candidate.changes for candidate in listed)]
        all_series = [self.series(each, like.jobs[0].seed, second=True) for each in changes]
        extend(runner, {each: games or self._as_fine_as(like, each) for each in all_series})
        return [
            {"confirm_games": series.games * len(series.jobs)}
            | _named("confirm", goal.level(series, ALPHA))
            | (_named("confirm_spread", goal.unevenness(series, ALPHA)) if goal.even else {})
            for series in all_series
        ]

    def _settle(self, runner: Runner, series: Series) -> str:
        """The verdict, after one closer look if it is open though the games were enough."""
        if self.goal.verdict(series) == OPEN and self.goal.coarseness(series) <= 1:
            extend(runner, {series: _CLOSER_LOOK * series.games})
        return self.goal.verdict(series)

    def _replayed(
        self, runner: Runner, candidates: list[Candidate], like: Series
    ) -> list[Candidate]:
        """With the seed and the precision of another series."""
        again = [replace(c, series=c.series.reseeded(like.jobs[0].seed)) for c in candidates]
        extend(runner, {c.series: self._as_fine_as(like, c.series) for c in again})
        return again

    def _pick(self, runner: Runner, finalists: list[Candidate]) -> list[Candidate]:
        """Those that are surely within the tolerance come first, and of those the clear fits."""

        def ranked() -> list[Candidate]:
            for finalist in finalists:
                finalist.miss = self.goal.miss(finalist.series)
            return sorted(finalists, key=lambda finalist: finalist.rank)

        def doubt(finalist: Candidate) -> int:
            is_within = self.goal.verdict(finalist.series) == WITHIN
            return 2 if not is_within else 0 if finalist.fits_clearly else 1

        for finalist in ranked():
            self._settle(runner, finalist.series)
            finalist.miss = self.goal.miss(finalist.series)
            if not doubt(finalist):
                break
        return sorted(ranked(), key=doubt)

    def _shortfall(self, series: Series, games: int) -> str | None:
        """`games` are those that the series had before any closer look."""
        verdict, where = self.goal.verdict(series), f" for {self.mode}" if self.mode else ""
        if verdict == WITHIN:
            return None
        if verdict == OUTSIDE:
            return f"No candidate{where} is within the tolerance; see the nearest."
        doubt = f"Too few games to tell whether the first candidate{where} is within the tolerance"
        if series.games > games:
            return f"{doubt}: it lies at the edge. Widen the tolerance, or vary other settings."
        if math.isnan(coarseness := self.goal.coarseness(series)):
            return f"{doubt}: they give no interval. Ask for more --games."
        enough = math.ceil(float(f"{games * (2 * coarseness) ** 2:.2g}"))
        return f"{doubt}. About --games {enough} would do."

    def run(self, runner: Runner, seed: int, stages: Stages) -> Outcome:
        """The listed figures come from games that had no part in the picking, or in the ranking."""
        top, show = self.options.top, partial(stages.show, self.mode)
        show(_SURVEY)
        survey = self._survey(runner, fresh_seed(seed))
        space = Space({name: values[0] for name, values in self.axes.items()}, self.axes)
        series, cap = partial(self.series, seed=seed), partial(self._as_fine_as, survey)
        search = Search(runner, self.goal, space, series, cap, partial(show, _SEARCH))
        leaders = _leaders(search.run(self.options.trials, top, seed), top)
        show(_PICK)
        picked = self._pick(runner, self._replayed(runner, leaders, survey))[:top]
        show(_REPORT)
        present = survey.reseeded(report_seed(seed))
        extend(runner, {present: survey.games})
        listed = self._replayed(runner, picked, present)
        self._settle(runner, listed[0].series)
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
                row["confirmed"] = _agreement(row, before, own, seen)
        best = listed[0].series
        return Outcome(before, rows, listed, self._shortfall(best, self._as_fine_as(present, best)))
