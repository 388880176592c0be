"""A against B on the same deals."""

import itertools
import math
from dataclasses import replace
from functools import partial
from operator import or_
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.rulebook import Changes
from tripot.config.values import Row, changes_text, shown
from tripot.game.cases.lessons import syllabus_if_needed
from tripot.game.selection import check_seat, check_size
from tripot.running.jobs import Job
from tripot.running.runner import Runner
from tripot.stats.forecasts import COLUMNS
from tripot.stats.grouping import grouped
from tripot.stats.intervals import ALPHA
from tripot.stats.measures import AMOUNTS
from tripot.studies.common.axes import varied_name
from tripot.studies.common.options import CompareOptions
from tripot.studies.common.random_moves import random_moves_note
from tripot.studies.common.results import Differences, Unsigned
from tripot.studies.common.study import Study
from tripot.studies.compare.contrasts import FIGURES, UNCLEAR, Contrast
from tripot.studies.compare.sides import Meeting, rows_of
from tripot.studies.compare.symmetry import are_alike, luck_note, side_sheets, without_luck
from tripot.studies.pooling.blending import doubt_note
from tripot.studies.pooling.labels import main_table
from tripot.studies.pooling.rows import of_seat, shared_labels
from tripot.studies.pooling.series import extend, fresh_seed, play_until

_EARLY_CAP = 200_000
_UNPAIRED = "Where A and B have different {}, each is the average over its own."
_ASIDE = (
    'The other tables show what the change can move. They are "sheets" in the JSON, and '
    "--table length or --table skill gives one as CSV."
)
_FRESH = ("fresh_difference", "fresh_low", "fresh_high")
_ABLATED = 'B is the game with the named rule set to the value in "set to". False switches it off.'


def _set_to(changes: Changes) -> Row:
    """The settings of one part all get the same value."""
    value = next(iter(changes.values()))
    return {"set_to": list(value) if isinstance(value, tuple) else value}


class Comparison(Study):
    kind = "compare"
    options: CompareOptions

    def __init__(self, game: str, options: CompareOptions) -> None:
        super().__init__(game, options, every_mode=False)
        if bool(options.vs) == options.ablate:
            raise InputError("say what to compare: either --vs NAME=VALUE or --ablate")
        if options.margin < 0 or (options.stop_early and self.precision):
            raise InputError("margin cannot be negative, and stop_early cannot go with precision")
        self.check_widths("margin")
        if options.stop_early:
            self.games = options.games or _EARLY_CAP
        check_seat(self.options.seat, self.selection.cases())
        self.set_to: dict[str, Row] = {}
        """By the name of each part that is ablated: the column that says how."""
        if not (meetings := self._meetings()):
            raise InputError("every part of these rules is switched off, or 0, already")
        cases = [case for meeting in meetings for case in (*meeting.a, *meeting.b)]
        spec, labels = main_table(cases), list(cases[0].labels)
        usual = [name for name in labels if name not in spec.down]
        self.by = self.labels_by(usual, [*labels, *spec.down, *spec.members], cases)
        self.rows = rows_of(meetings, self.by)
        check_seat(self.options.seat, self.cases())
        self._warn_of_equal_sides()
        self.notes += random_moves_note(cases)

    def _changes(self, rules: Any) -> list[tuple[str, dict[str, Any]]]:
        if self.options.ablate:
            parts = self.game.ablations(rules)
            if not parts:
                raise InputError(
                    f"{self.game.name} has no setting to switch off: none is a switch, or a "
                    "number that may be 0. Name a change with --vs NAME=VALUE"
                )
            self.set_to |= {name: _set_to(changes) for name, changes in parts.items()}
            return [(name, dict(changes)) for name, changes in parts.items()]
        axes: dict[str, list[str]] = {}
        for given, values in self.options.vs.items():
            name = varied_name(self.selection, given)
            more = [shown(values)] if self.selection.is_list(name) else map(shown, values)
            axes[name] = list(dict.fromkeys([*axes.get(name, ()), *more]))
        check_size(math.prod(map(len, axes.values())) * len(self.selection.cases()))
        points = [dict(zip(axes, v, strict=True)) for v in itertools.product(*axes.values())]
        return [(changes_text(point), point) for point in points]

    def _meetings(self) -> list[Meeting]:
        """Each mode goes by itself, so that a change of mode still meets every case of A."""
        modes = dict.fromkeys(case.labels.get("mode") for case in self.selection.cases())
        meetings, size = [], 0
        for mode in modes:
            side = self.selection.changed({"mode": mode} if mode else {})
            of_a = side.by_lineup()
            for name, changes in self._changes(of_a[0][0].rules):
                with located(name):
                    other = side.changed(changes, self.seat)
                    of_b = other.by_lineup()
                self.warnings += other.variant.doubts
                for a, b in zip(of_a, of_b, strict=True):
                    if not (self.options.ablate and a[0].rules == b[0].rules):
                        meetings.append(Meeting(name, a, b))
                        check_size(size := size + max(len(a), len(b)))
        syllabus = syllabus_if_needed([case for each in meetings for case in (*each.a, *each.b)])
        return [meeting.practising(syllabus) for meeting in meetings]

    def _warn_of_equal_sides(self) -> None:
        for change, keys in grouped(self.rows, lambda key: key[0]).items():
            equal = [k for k in keys if {a.key == b.key for a, b in self.rows[k].pairs} == {True}]
            places = (changes_text(dict(zip(self.by, key[1:], strict=True))) for key in equal)
            where = f" for {'; '.join(places)}" if len(equal) < len(keys) else ""
            if equal:
                self.warnings.append(f"A and B are the same{where}: {change} changes nothing there")

    def _series(self, seed: int) -> list[Contrast]:
        return [sides.contrast(self.measure, seed) for sides in self.rows.values()]

    def jobs(self, seed: int) -> list[Job]:
        return [
            replace(job, games=range(self.expected_games(max(1, len(series.jobs) // 2))))
            for series in self._series(seed)
            for job in series.jobs
        ]

    def marks(self) -> list[str]:
        return sorted({job.key[:12] for job in self.jobs(0)})

    def _alpha(self, series: Contrast) -> float:
        """The chance of an error is shared among the rows, and the looks that may stop one."""
        looks = 1
        if self.options.stop_early:
            looks += max(0, math.ceil(math.log2(self.games / series.first_look)))
        return ALPHA / len(self.rows) / looks

    def _wanted(self, series: Contrast) -> int:
        alpha, margin = self._alpha(series), self.options.margin
        if self.precision:
            return series.games_within([series.main_figure(alpha)], self.precision)
        return series.games * (2 if series.verdict_of_luck(alpha, margin) == UNCLEAR else 1)

    def _measure_again(
        self, runner: Runner, seed: int, played: list[Contrast], rows: list[Row]
    ) -> None:
        """A difference that stopped its own run looks bigger than it is."""
        again = self._series(fresh_seed(seed))
        extend(runner, {new: old.games for new, old in zip(again, played, strict=True)})
        for row, series in zip(rows, again, strict=True):
            row |= series.forecast(ALPHA).wide.columns("fresh_difference", "fresh")

    def _with_values(self, rows: list[Row]) -> list[Row]:
        return [row | self.set_to.get(row["change"], {}) for row in rows]

    def _look_aside(self, runner: Runner, rows: list[tuple[Row, Contrast]]) -> dict[str, Any]:
        """Where the measure cannot move, say so, and measure what can."""
        symmetry, options = self.measure.symmetry, self.options
        if not (symmetry and (alike := [row for row in rows if are_alike(row[1])])):
            return {}
        where = "" if len(alike) == len(rows) else " in the rows that the other tables repeat"
        cases = (case for _, contrast in alike for case in contrast.pairs[0])
        self.notes.append(f"{luck_note(symmetry, self.measure_name, cases, where)} {_ASIDE}")
        played = runner.played
        sheets = side_sheets(
            runner, alike, symmetry, self.measure_name, options.seat, options.margin
        )
        self.played_aside = runner.played - played
        sheets = [s.model_copy(update={"rows": self._with_values(s.rows)}) for s in sheets]
        return {"symmetry": symmetry.claim, "sheets": sheets}

    def play(self, runner: Runner, seed: int) -> Unsigned:
        all_series, names = self._series(seed), ["change", *self.by]
        if self.precision or self.options.stop_early:
            play_until(runner, all_series, self.games, self._wanted)
            if any(self._wanted(series) > series.games for series in all_series):
                self.notes.append(f"Some rows reached the cap of {self.games:,} games first.")
        else:
            extend(runner, dict.fromkeys(all_series, self.games))
        labels = [dict(zip(names, key, strict=True)) for key in self.rows]
        labelled = list(zip(labels, all_series, strict=True))
        rows = [row | s.figures(self._alpha(s), self.options.margin) for row, s in labelled]
        rows = list(map(without_luck, rows, all_series))
        if not all(series.pairs for series in all_series):
            sizes = (dict.fromkeys(("games", "b_games"), row["games"]) for row in rows)
            rows = list(map(or_, map(or_, labels, sizes), rows))
            lot = self.game.wording.lot
            self.notes.append(_UNPAIRED.format(f"{lot.title}s" if lot else "ways to set up"))
        if self.options.stop_early:
            self._measure_again(runner, seed, all_series, rows)
        if self.options.by:
            of_a = (sides.conditions for sides in self.rows.values())
            rows = list(map(or_, rows, shared_labels(of_a, self.by)))
        if self.options.ablate:
            self.notes.append(_ABLATED)
            rows = self._with_values(rows)
            groups = grouped(rows, lambda row: tuple(row[name] for name in self.by)).values()
            rows = [r for g in groups for r in sorted(g, key=lambda r: -abs(r["difference"] or 0))]
        if len(rows) > 1:
            self.notes.append(f"The {len(rows)} differences' intervals hold all at once, at 95%.")
        self.notes += doubt_note(rows, in_points=self.measure.kind not in AMOUNTS)
        numbers = [name for name in (*FIGURES, *COLUMNS, *_FRESH) if name in rows[0]]
        return partial(
            Differences,
            rows=of_seat(rows, self.seat),
            labels=names,
            value="difference",
            percent=[] if self.measure.kind in AMOUNTS else numbers,
            **self._look_aside(runner, labelled),
        )
