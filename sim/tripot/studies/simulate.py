"""Tables of rates."""

from dataclasses import replace
from functools import partial
from operator import or_
from typing import Any, cast

from tripot.config.errors import InputError
from tripot.config.values import Row, one_of
from tripot.game.cases.case import Case
from tripot.game.results.common_tables import DETAIL, LONGEST, MEAN, STATISTIC
from tripot.game.results.table_specs import Cell, TableSpec
from tripot.game.selection import Selection, check_seat
from tripot.running.jobs import CaseTotals, Job
from tripot.running.runner import Runner
from tripot.stats.forecasts import COLUMNS
from tripot.stats.grouping import grouped
from tripot.stats.intervals import Estimate
from tripot.stats.measures import AMOUNTS
from tripot.stats.percentiles import EXACT_BELOW, Percentile
from tripot.studies.common.options import GAMES_TABLE, TableOptions
from tripot.studies.common.random_moves import random_moves_note
from tripot.studies.common.results import Rates, Unsigned
from tripot.studies.common.study import Study
from tripot.studies.pooling.blending import doubt_note
from tripot.studies.pooling.labels import aligned, with_members
from tripot.studies.pooling.overall_rates import over_lots
from tripot.studies.pooling.parts import PERCENTILE_TABLE, every_part, length_percentiles
from tripot.studies.pooling.rows import (
    CellSums,
    intervals_of,
    measure_table,
    of_seat,
    pool,
    shared_labels,
)
from tripot.studies.pooling.series import Series, extend, play_until
from tripot_evaluators.jit.structs import Array

_MANY_LOTS = "So many {lot.title}s are shown by {lot.member}. CSV and JSON have a row for each."
_POOLED_SEATS = "Seats are pooled. A game is counted once for each seat, but once in an interval."
_BINNED = f"A percentile beyond ±{EXACT_BELOW - 1:,} is rounded, by less than 0.4%."
_OF_ALL_GAMES = "A percentile is that of all those bots' games together, by their weights."
_OF_MEANS = "The precision is that of the means. A percentile's interval may be wider."


class Simulation(Study):
    kind = "simulate"

    def __init__(
        self, game: str, options: TableOptions, selection: Selection | None = None
    ) -> None:
        """A `selection` takes the place of the options that would pick one."""
        super().__init__(game, options, every_mode=self.kind == "simulate", selection=selection)
        self.grid: list[str] = []
        self.all_series: list[Series] = []
        self.all_cases = aligned(self.pick_cases())
        check_seat(self.options.seat, self.all_cases)
        self.notes += random_moves_note(self.all_cases)
        tables = self.game.tables_for(self.all_cases)
        self.table_name = one_of(
            "table", options.table or next(iter(tables)), [*tables, GAMES_TABLE]
        )
        if self.table_name == GAMES_TABLE:
            raise InputError(f"the table {GAMES_TABLE} needs a run of tripot simulate to itself")
        self.of_lengths = self.table_name == "lengths"
        self.spec: TableSpec = tables[self.table_name]
        self.has_own_measure = self.measure_name != next(iter(self.game.measures))
        if self.has_own_measure:
            if options.table:
                raise InputError("give either a measure or a table, not both")
            labels = [name for name in self.all_cases[0].labels if name not in self.grid]
            self.spec = measure_table(self.spec, labels, self.measure_name, self.measure)
        self.main = next(column for column in self.spec.columns if column.part == "value")
        allowed = [*self.grid, *self.spec.labels, *self.spec.optional, *self.spec.members]
        by = self.labels_by(self.default_labels(), allowed, self.all_cases)
        self.by = list(dict.fromkeys([*self.grid, *by, *self.spec.kept]))

    def pick_cases(self) -> list[Case]:
        return self.selection.cases()

    def default_labels(self) -> list[str]:
        return list(self.spec.labels)

    def meaning(self) -> str:
        return self.measure.meaning.format(seat="a seat")

    def _series(self, seed: int) -> list[Series]:
        """Cases that meet in a row play the same number of games."""
        names = [name for name in self.by if name in self.all_cases[0].labels]
        groups = grouped(self.all_cases, lambda case: tuple(case.labels[n] for n in names))
        return [
            Series([Job(case, seed, range(0)) for case in cases], self._keep)
            for cases in groups.values()
        ]

    def _keep(self, job: Job, totals: Array) -> CellSums:
        return CellSums(self.spec.cells(job.case, CaseTotals(self.game, totals), self.by))

    def jobs(self, seed: int) -> list[Job]:
        return [
            replace(job, games=range(self.expected_games(len(series.jobs))))
            for series in self._series(seed)
            for job in series.jobs
        ]

    def cells(self, series: Series) -> list[tuple[Case, Cell]]:
        sums = every_part(series.sums, self.spec) if self.spec.parts_a_whole else series.sums
        return [
            (job.case, Cell(labels, cell.moments))
            for job, cells in zip(series.jobs, sums, strict=True)
            for cell in cells
            for labels in with_members({**job.case.labels, **cell.labels}, self.spec, self.by)
        ]

    def _intervals(self, series: Series) -> list[Estimate]:
        """Not of percentiles: one that lies between two scores never gets narrow."""
        cells, name = self.cells(series), self.main.measure
        cells = [c for c in cells if not isinstance(c[1].moments[name].played, Percentile)]
        return intervals_of(pool(self.spec, cells, self.by), self.main.name)

    def _notes_on_scores(self, rows: list[Row]) -> list[str]:
        ranked = (row["value"] for row in rows if not row[STATISTIC].startswith(MEAN))
        is_binned = any(abs(value) >= EXACT_BELOW for value in ranked)
        told = {_BINNED: is_binned, _OF_MEANS: self.precision, _OF_ALL_GAMES: self.audience}
        return [note for note, is_due in told.items() if is_due]

    def _with_percentiles(self, rows: list[Row], all_series: list[Series]) -> list[Row]:
        unit, by = self.main.measure, [name for name in self.by if name != self.main.measure]
        cells = [
            (job.case, Cell(labels, moments))
            for series in all_series
            for job, own in zip(series.jobs, series.sums, strict=True)
            for moments in [length_percentiles(own, unit)]
            for labels in with_members(job.case.labels, self.spec, by)
        ]
        found = {tuple(row[n] for n in by): row for row in pool(PERCENTILE_TABLE, cells, by)}
        names = [column.name for column in PERCENTILE_TABLE.columns]
        return [row | {n: found[tuple(map(row.get, by))][n] for n in names} for row in rows]

    def play(self, runner: Runner, seed: int) -> Unsigned:
        self.all_series = all_series = self._series(seed)
        precision = self.precision
        if precision:
            play_until(
                runner,
                all_series,
                self.games,
                lambda series: series.games_within(self._intervals(series), precision),
            )
            if not all(e.reach <= precision for s in all_series for e in self._intervals(s)):
                self.notes.append(f"Some rows reached the cap of {self.games:,} games first.")
        else:
            extend(runner, dict.fromkeys(all_series, self.games))
        return self.table_of(all_series)

    def rates(self, runner: Runner, seed: int) -> dict[str, Any]:
        """For another study: the fields of its result that hold its table."""
        return cast(partial[Any], self.play(runner, seed)).keywords

    def table_of(self, all_series: list[Series]) -> Unsigned:
        cells = [cell for series in all_series for cell in self.cells(series)]
        main, unit = self.main, self.main.measure
        if self.of_lengths and any(cell.labels[unit] == LONGEST for _, cell in cells):
            self.notes.append(f"A length of {LONGEST} stands for {LONGEST:,} {unit} or more.")
        if self.spec.teams and "seat" in set(self.spec.labels) - set(self.by):
            self.notes.append(_POOLED_SEATS)
        rows = pool(self.spec, cells, self.by)
        rows = self._with_percentiles(rows, all_series) if self.of_lengths else rows
        self.notes += self._notes_on_scores(rows) if self.table_name == "scores" else []
        keeps_lots = self.spec.down and set(self.spec.down) <= set(self.by)
        lots = over_lots(self.spec, cells, self.by, main.measure) if keeps_lots else {}
        if "members" in lots and (lot := self.game.wording.lot):
            self.notes.append(_MANY_LOTS.format(lot=lot))
        percent = self._chances(cells[0][1])
        self.notes += doubt_note(lots.get("pooled", rows), in_points="ci_low" in percent)
        rows = self._regrouped(rows, cells) if self.options.by else rows
        return partial(
            Rates,
            rows=of_seat(rows, self.seat) if self.has_own_measure else rows,
            table=self.table_name,
            labels=self.by,
            value=main.name,
            percent=percent,
            **lots,
        )

    def _chances(self, cell: Cell) -> list[str]:
        """The columns that are shown as percentages. Tallies mix chances with means."""
        columns = [c for c in self.spec.columns if cell.moments[c.measure].kind not in AMOUNTS]
        chances = [column.name for column in columns if column.name.endswith("_rate")]
        is_chance = self.table_name != "tallies" and self.main in columns
        figures = [self.main.name, "ci_low", "ci_high", *(COLUMNS if self.audience else ())]
        return [*chances, *(figures if is_chance else [])]

    def _regrouped(self, rows: list[Row], cells: list[tuple[Case, Cell]]) -> list[Row]:
        """Sorted by their labels, and with what their cells or else their cases share."""
        groups = grouped(cells, lambda part: tuple(part[1].labels[n] for n in self.by)).values()
        for side in (0, 1):
            labels = ([part[side].labels for part in group] for group in groups)
            rows = list(map(or_, rows, shared_labels(labels, self.by)))
        places = {n: list(dict.fromkeys(row[n] for row in rows)) for n in self.by if n != DETAIL}
        for name, values in places.items():
            if name not in self.grid and all(isinstance(value, int) for value in values):
                values.sort()
            values.sort(key=lambda value: value is None)
        return sorted(rows, key=lambda row: [places[name].index(row[name]) for name in places])
