"""The rows of one mode. Their games had no part in finding the candidates, or in ranking them."""

import math
from dataclasses import replace
from functools import reduce
from operator import add
from typing import NamedTuple

from tripot.config.values import Row, changes_text
from tripot.game.selection import Selection
from tripot.running.runner import Runner
from tripot.stats.differences import unpaired
from tripot.stats.forecasts import forecast_difference
from tripot.stats.intervals import ALPHA, or_none, variance
from tripot.studies.balance.goals import NEARLY
from tripot.studies.balance.mode import Mode, series_of
from tripot.studies.balance.result import NOT_JUDGED, OPEN, OUTSIDE, WITHIN
from tripot.studies.balance.spaces import Point
from tripot.studies.pooling.series import Series, copies, extend, fresh_seed, moments_of

_CLOSER_LOOK = 9
"""So many times the games make an interval a third as wide."""
_TIMED_GAMES = 1200
_BEFORE_IN_OUTLINE = 1 / 4


def report_seed(seed: int) -> int:
    return fresh_seed(fresh_seed(seed))


def _agreement(after: Row, before: Row, own: str, name: str) -> str:
    """Whether the second strategy's figure moves the same way as the first's own."""
    if after["changes"] == "none":
        return "unchanged"
    if None in (after[own], before[own], after[f"{name}_low"], before[f"{name}_low"]):
        return "unclear"
    shift, gap = after[own] - before[own], after[name] - before[name]
    noise = math.hypot(*((row[f"{name}_high"] - row[f"{name}_low"]) / 2 for row in (after, before)))
    return "unclear" if abs(gap) <= noise else "yes" if gap * shift > 0 else "no"


def _of_size(series: Series, players: int) -> Series:
    places = [n for n, case in enumerate(series.cases) if len(case.bots) == players]
    part = Series([series.jobs[n] for n in places], series.keep)
    part.sums = [series.sums[n] for n in places]
    return part


class Second(NamedTuple):
    """The players of `--confirm`."""

    selection: Selection
    games: int | None


class Listing:
    """Making one plays the games. `before` is the row of the present rules.

    If the first candidate was judged with other modes, `judged` has its games and that verdict.
    """

    def __init__(
        self,
        mode: Mode,
        points: list[Point],
        name: str,
        runner: Runner,
        seed: int,
        judged: tuple[Series, str] | None = None,
    ) -> None:
        self.mode, self.goal, self.name = mode, mode.goal, name
        self.runner, self.seed = runner, seed
        self.changes = list(map(mode.space.changes, points))
        present, listed = self._play(judged and judged[0])
        self.present, self.best, self._verdict = present, listed[0], judged and judged[1]
        is_allowed = mode.allows(mode.space.home)
        self._is_nearly_right = is_allowed and self.goal.miss(present).value <= NEARLY
        self.before = {"mode": mode.name, **self._measured(present)}
        self.before |= {"tolerance": self.goal.tolerance, "space": mode.space.size}
        self.rules = [series.jobs[0].case.rules for series in listed]
        self.rows = [self._row(place, series) for place, series in enumerate(listed)]

    def _play(self, first: Series | None) -> tuple[Series, list[Series]]:
        """The present rules, and each candidate."""
        mode, goal = self.mode, self.goal
        present = first if first and not self.changes[0] else mode.series({}, self.seed)
        listed = [mode.series(each, self.seed) if each else present for each in self.changes]
        best = listed[0] = first or listed[0]
        share = _BEFORE_IN_OUTLINE if first else 1
        extend(self.runner, {s: math.ceil(share * mode.full(s)) for s in (present, *listed)})
        if not first and goal.verdict(best) == OPEN and goal.coarseness(best) <= 1:
            extend(self.runner, {best: _CLOSER_LOOK * best.games})
        return present, listed

    def _measured(self, series: Series) -> Row:
        goal, found = self.goal, self.goal.forecast(series)
        return {
            "games": sum(sums.played.games for sums in series.sums),
            **found.wide.columns(self.name),
            **(found.columns if series.jobs[0].case.mix else {}),
            **(goal.unevenness(series, ALPHA).columns("spread", "spread") if goal.even else {}),
            "target": or_none(goal.target),
        }

    def _row(self, place: int, series: Series) -> Row:
        verdict = self.goal.verdict(series)
        if self._verdict:
            verdict = NOT_JUDGED if place else self._verdict
        return {
            **({"mode": self.mode.name} if self.mode.name else {}),
            "rank": place + 1,
            "changes": changes_text(self.changes[place]) or "none",
            **self._measured(series),
            "within_tolerance": verdict == WITHIN,
            "verdict": verdict,
        }

    def confirm(self, second: Second) -> None:
        """Add to each row how the second strategy fares."""
        goal, rows = self.goal, [self.before, *self.rows]
        alone = second.selection.changed({"mode": self.mode.name} if self.mode.name else {})
        played = [series_of(alone.changed(c), goal.measure, self.seed) for c in ({}, *self.changes)]
        extend(self.runner, {series: second.games or self.mode.full(series) for series in played})
        own, seen = ("spread", "confirm_spread") if goal.even else (self.name, "confirm")
        for row, series in zip(rows, played, strict=True):
            row["confirm_games"] = series.games * len(series.jobs)
            row |= goal.level(series, ALPHA).columns("confirm", "confirm")
            row |= goal.unevenness(series, ALPHA).columns(seen, seen) if goal.even else {}
        for row in self.rows:
            row["confirmed"] = _agreement(row, self.before, own, seen)

    def effect(self) -> Row:
        """What the first candidate does: to the measure, and to the length of a game."""
        sides = self.present, self.best
        old, new = (reduce(add, side.sums) for side in sides)
        luck = unpaired(old, new, ALPHA, (copies(self.present.cases), copies(self.best.cases)))
        noise = sum(variance(sums) for sums in (old, new) if sums.y)
        row: Row = {"mode": self.mode.name}
        row |= forecast_difference(old, new, luck, noise, ALPHA).wide.columns("difference")
        game = self.mode.selection.game
        keep = moments_of(game.measures[f"mean_{game.wording.length}"])
        timed = [Series(side.jobs, keep) for side in sides]
        games = {s: min(self.present.games, math.ceil(_TIMED_GAMES / s.deals)) for s in timed}
        extend(self.runner, games)
        for name, series in zip(("before", "after"), timed, strict=True):
            row |= self.goal.forecast(series).wide.columns(name, name)
        return row | {"games": min(series.games * len(series.jobs) for series in timed)}

    def _row_of_size(self, players: int) -> Row:
        row: Row = {"mode": self.mode.name, "players": players}
        before, after = (_of_size(side, players) for side in (self.present, self.best))
        for name, part in ("before", before), ("after", after):
            row |= self.goal.forecast(part).wide.columns(name, name)
            row[f"{name}_games"] = sum(sums.played.games for sums in part.sums)
        return row | {"verdict": replace(self.goal, even=()).verdict(after)}

    def by_players(self) -> list[Row]:
        """If several numbers of players are pooled: each one alone, with the first candidate."""
        sizes = sorted({len(case.bots) for case in self.present.cases})
        return list(map(self._row_of_size, sizes)) if sizes[1:] else []

    def near_miss(self) -> str | None:
        """If the mode is changed, though a slightly wider tolerance would have left it alone."""
        if not self.changes[0] or not self._is_nearly_right:
            return None
        return (
            f"The rules{f' of {self.mode.name}' * bool(self.mode.name)} are nearly right as they "
            "stand, but not shown to be within the tolerance. A wider one may leave them alone."
        )

    def shortfall(self) -> str | None:
        """Why the first row does not pass, if it does not."""
        verdict, games = self.goal.verdict(self.best), self.mode.full(self.best)
        where = f" for {self.mode.name}" if self.mode.name else ""
        if verdict == WITHIN:
            return None
        if verdict == OUTSIDE:
            return f"No candidate{where} is within the tolerance; see the nearest."
        if self.best.games > games:
            return (
                f"The first candidate{where} lies at the edge of the tolerance. Widen that, or "
                "vary other settings or values."
            )
        doubt = f"Too few games to tell whether the first candidate{where} is within the tolerance"
        if math.isnan(coarseness := self.goal.coarseness(self.best)):
            return f"{doubt}: they give no interval. Ask for more --games."
        enough = math.ceil(float(f"{games * (2 * coarseness) ** 2:.2g}"))
        return f"{doubt}. About --games {enough} would do."
