"""A against B on the same deals."""

import itertools
import math
from dataclasses import replace
from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.values import changes_text, counted, shown
from tripot.game.interface import Row
from tripot.game.selection import check_size
from tripot.running.jobs import Job, PairTally
from tripot.running.runner import Runner
from tripot.stats.differences import paired, unpaired
from tripot.stats.intervals import ALPHA, Estimate, estimate
from tripot.stats.measures import Measure
from tripot.studies.axes import varied_name
from tripot.studies.options import CompareOptions
from tripot.studies.pooling import or_none
from tripot.studies.study import (
    Series,
    Study,
    copies,
    extend,
    fresh_seed,
    grouped,
    play_until,
)

_EARLY_CAP = 200_000


def difference(series: Series, measure: Measure, alpha: float) -> Estimate:
    """B minus A. Rows that are pooled may repeat their deals on one side more than on the other."""
    pair, shared = _pair(series, measure), _copies(series)
    if shared[0] != shared[1]:
        return unpaired(pair.a, pair.b, alpha, shared)
    return paired(pair.a, pair.b, pair.products, alpha, shared[0])


def _pair(series: Series, measure: Measure) -> PairTally:
    return PairTally(measure.kind, np.sum(series.sums, axis=0))


def _copies(series: Series) -> tuple[int, int]:
    jobs = series.jobs
    return copies([j.case for j in jobs]), copies([j.against for j in jobs if j.against])


class Comparison(Study):
    kind = "compare"
    options: CompareOptions

    def __init__(self, game: str, options: CompareOptions) -> None:
        super().__init__(game, options, every_mode=False)
        if bool(options.vs) == options.ablate:
            raise InputError("say what to compare: either --vs NAME=VALUE or --ablate")
        if options.margin < 0 or (options.stop_early and self.precision):
            raise InputError("margin cannot be negative, and stop_early cannot go with precision")
        if options.stop_early:
            self.games = options.games or _EARLY_CAP
        base = self.selection.cases()
        self.check_seat(base)
        labels = list(base[0].labels)
        self.by = self.labels_by([n for n in labels if n not in self.main_table.down], labels)
        self.rows = grouped(
            self._pairs(), lambda p: (p[0], *(p[1].case.labels[n] for n in self.by))
        )
        if not self.rows:
            raise InputError("every part of these rules is switched off already")
        self.check_seat(self.cases())

    def _changes(self) -> list[tuple[str, dict[str, Any]]]:
        if self.options.ablate:
            parts = self.game.ablations(self.selection.cases()[0].rules)
            return [(name, dict(changes)) for name, changes in parts.items()]
        axes = {varied_name(self.selection, name): v for name, v in self.options.vs.items()}
        for name, values in axes.items():
            whole_list = name == "seats" or isinstance(self.game.rulebook.defaults.get(name), list)
            axes[name] = [shown(values)] if whole_list else list(dict.fromkeys(map(shown, values)))
        check_size(math.prod(map(len, axes.values())) * len(self.selection.cases()))
        points = [dict(zip(axes, v, strict=True)) for v in itertools.product(*axes.values())]
        return [(changes_text(point), point) for point in points]

    def _pairs(self) -> list[tuple[str, Job]]:
        """Each mode goes by itself, so that a change of mode still meets every case of A."""
        modes = dict.fromkeys(case.labels.get("mode") for case in self.selection.cases())
        pairs = []
        for mode in modes:
            side = self.selection.changed({"mode": mode} if mode else {})
            for name, changes in self._changes():
                with located(name):
                    others = side.changed(changes, self.seat).cases()
                for a, b in zip(side.cases(), others, strict=True):
                    if not (self.options.ablate and a.rules == b.rules):
                        pairs.append((name, Job(a, 0, range(0), b, self.measure)))
                check_size(len(pairs))
        return pairs

    def _series(self, seed: int) -> list[Series]:
        return [
            Series([job for _, job in pairs], lambda _, tally: tally).reseeded(seed)
            for pairs in self.rows.values()
        ]

    def jobs(self, seed: int) -> list[Job]:
        return [
            replace(job, games=range(self.expected_games(max(1, len(series.jobs) // 2))))
            for series in self._series(seed)
            for job in series.jobs
        ]

    def marks(self) -> list[str]:
        return sorted({job.key[:12] for job in self.jobs(0)})

    def _difference(self, series: Series) -> Estimate:
        """The chance of an error is shared among the rows, and the looks that may stop one."""
        looks = 1
        if self.options.stop_early:
            looks += max(0, math.ceil(math.log2(self.games / series.first_look)))
        return difference(series, self.measure, ALPHA / len(self.rows) / looks)

    def _verdict(self, found: Estimate) -> str:
        margin = self.options.margin
        size = f"{margin:g}" if self.measure.kind == "mean" else counted(100 * margin, "point")
        small = -margin < found.low and found.high < margin
        if found.low > 0 or found.high < 0:
            direction = "higher" if found.low > 0 else "lower"
            return f"B is {direction}" + (f", by less than {size}" if small else "")
        return f"no difference bigger than {size}" if small else "unclear"

    def _wanted(self, series: Series) -> int:
        found = self._difference(series)
        if self.precision:
            return series.games_within([found], self.precision)
        return series.games * (2 if self._verdict(found) == "unclear" else 1)

    def _row(self, key: tuple[Any, ...], series: Series) -> Row:
        pair, found, shared = _pair(series, self.measure), self._difference(series), _copies(series)
        a, b = estimate(pair.a, copies=shared[0]), estimate(pair.b, copies=shared[1])
        names = ("a", "a_low", "a_high", "b", "b_low", "b_high", "difference", "ci_low", "ci_high")
        return {
            **dict(zip(("change", *self.by), key, strict=True)),
            "games": pair.games,
            **dict(zip(names, map(or_none, (*a, *b, *found)), strict=True)),
            "verdict": self._verdict(found),
        }

    def _measure_again(
        self, runner: Runner, seed: int, played: list[Series], rows: list[Row]
    ) -> None:
        """A difference that stopped its own run looks bigger than it is."""
        again = {series.reseeded(fresh_seed(seed)): series.games for series in played}
        extend(runner, again)
        for row, series in zip(rows, again, strict=True):
            found = map(or_none, difference(series, self.measure, ALPHA))
            row |= zip(("fresh_difference", "fresh_low", "fresh_high"), found, strict=True)

    def play(self, runner: Runner, seed: int) -> tuple[list[Row], dict[str, Any]]:
        all_series = self._series(seed)
        if self.precision or self.options.stop_early:
            play_until(runner, all_series, self.games, self._wanted)
            if any(self._wanted(series) > series.games for series in all_series):
                self.notes.append(f"Some rows reached the cap of {self.games:,} games first.")
        else:
            extend(runner, dict.fromkeys(all_series, self.games))
        rows = [self._row(*pair) for pair in zip(self.rows, all_series, strict=True)]
        if self.options.stop_early:
            self._measure_again(runner, seed, all_series, rows)
        if self.options.ablate:
            self.notes.append("B is the game with the named rule switched off.")
            groups = grouped(rows, lambda row: tuple(row[name] for name in self.by)).values()
            rows = [r for g in groups for r in sorted(g, key=lambda r: -abs(r["difference"] or 0))]
        if len(rows) > 1:
            self.notes.append(f"The {len(rows)} differences' intervals hold all at once, at 95%.")
        numbers = [name for name, value in rows[0].items() if isinstance(value, float)]
        return rows, {
            "labels": ["change", *self.by],
            "value": "difference",
            "percent": [] if self.measure.kind == "mean" else numbers,
        }
