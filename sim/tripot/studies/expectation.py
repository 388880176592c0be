"""`simulate --expect`: a check that each row's figure lies in a range."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from operator import add
from typing import Any, NamedTuple

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.rulebook import EVERY_MODE
from tripot.config.values import Row, assignments, fraction, number, tidy
from tripot.game.selection import check_seat
from tripot.running.jobs import Job
from tripot.running.runner import Runner
from tripot.stats.forecasts import Forecast, forecast
from tripot.stats.grouping import grouped
from tripot.stats.intervals import ALPHA
from tripot.stats.measures import AMOUNTS
from tripot.studies.common.options import SimulateOptions
from tripot.studies.common.results import AS_EXPECTED, NOT_AS_EXPECTED, UNCLEAR, Rates, Unsigned
from tripot.studies.common.study import Study
from tripot.studies.pooling.labels import aligned, main_table
from tripot.studies.pooling.rows import of_seat
from tripot.studies.pooling.series import Series, copies, moments_of, play_until

USUAL_CAP = 200_000
_SPAN = re.compile(r"(.*?)(?:\.\.|\bto\b)(.*)")
_HOLDS = "Each row played on until its check was clear. Its interval holds wherever it stopped."


class Span(NamedTuple):
    low: float | None
    high: float | None

    @classmethod
    def read(cls, text: Any, *, is_amount: bool) -> "Span":
        """From `55..65%`. Either end may be left out."""
        found = _SPAN.fullmatch(tidy(text))
        ends = [end.strip() for end in found.groups()] if found else []
        if not any(ends):
            raise InputError(f'"{text}" is no range; write one as 55..65%, or 55%.. for at least')
        if ends[0] and ends[1].endswith("%"):
            ends[0] = ends[0].removesuffix("%") + "%"
        span = cls(*((number if is_amount else fraction)(end) if end else None for end in ends))
        if span.low is not None and span.high is not None and span.low >= span.high:
            raise InputError(f'"{text}" must run upwards')
        return span

    def verdict(self, low: float, high: float) -> str:
        least = -math.inf if self.low is None else self.low
        most = math.inf if self.high is None else self.high
        if least <= low and high <= most:
            return AS_EXPECTED
        return NOT_AS_EXPECTED if high < least or low > most else UNCLEAR


def _lines(given: Any) -> Iterator[tuple[str | None, Any]]:
    """Each range, after its mode if it names one."""
    for part in given if isinstance(given, list) else [given]:
        if isinstance(part, dict):
            yield from part.items()
            continue
        for text in filter(str.strip, str(part).split(",")):
            yield from assignments(text).items() if "=" in text else [(None, text)]


class Expectation(Study):
    kind = "simulate"
    options: SimulateOptions

    def __init__(self, game: str, options: SimulateOptions) -> None:
        super().__init__(game, options, every_mode=True)
        if options.table or options.precision:
            raise InputError(
                "expect has its own table and stops by itself; leave those options out"
            )
        self.games = options.games or USUAL_CAP
        with located("expect"):
            self.spans = self._read_spans()
        cases = (
            c for c in self.selection.cases() if c.labels.get("mode", EVERY_MODE) in self.spans
        )
        self.all_cases = aligned(list(cases))
        check_seat(options.seat, self.all_cases)
        labels, lots = list(self.all_cases[0].labels), main_table(self.all_cases).down
        self.by = self.labels_by([n for n in labels if n not in lots], labels, self.all_cases)
        self.by = list(dict.fromkeys([*["mode"] * ("mode" in labels), *self.by]))

    def _read_spans(self) -> dict[str, Span]:
        """A range with no mode is for all that are picked and have none of their own."""
        picked = [case.labels.get("mode", EVERY_MODE) for case in self.selection.cases()]
        spans: dict[str | None, Span] = {}
        for name, text in _lines(self.options.expect):
            mode = None if name is None else self.selection.variant.mode_named(name)
            span = Span.read(text, is_amount=self.measure.kind in AMOUNTS)
            if mode is not None and mode not in picked:
                raise InputError(f"{mode} is not among the modes that are played")
            if spans.setdefault(mode, span) != span:
                raise InputError(f"two ranges are given for {mode or 'every mode'}")
        if not spans:
            raise InputError("give a range, such as 55..65%")
        return {mode: own for mode in picked if (own := spans.get(mode) or spans.get(None))}

    def _series(self, seed: int) -> list[Series]:
        groups = grouped(self.all_cases, lambda case: tuple(case.labels[n] for n in self.by))
        keep = moments_of(self.measure)
        return [Series([Job(c, seed, range(0)) for c in own], keep) for own in groups.values()]

    def jobs(self, seed: int) -> list[Job]:
        games = range(self.games // 16 + 1)
        return [replace(job, games=games) for series in self._series(seed) for job in series.jobs]

    def _found(self, series: Series) -> Forecast:
        """Each look doubles the games, and the chance of an error is shared among all the looks."""
        looks = 1 + max(0, math.ceil(math.log2(self.games / series.first_look)))
        return forecast(reduce(add, series.sums), ALPHA / looks, copies(series.cases))

    def _row(self, series: Series) -> Row:
        labels, found = series.cases[0].labels, self._found(series)
        span = self.spans[labels.get("mode", EVERY_MODE)]
        return {
            **{name: labels[name] for name in self.by},
            "games": series.games * len(series.jobs),
            **found.wide.columns(self.measure_name),
            **(found.columns if self.audience else {}),
            **{"at_least": span.low, "at_most": span.high},
            "verdict": span.verdict(found.wide.low, found.wide.high),
        }

    def _wanted(self, series: Series) -> int:
        return series.games * (2 if self._row(series)["verdict"] == UNCLEAR else 1)

    def _failure(self, row: Row) -> str:
        form = "g" if self.measure.kind in AMOUNTS else ".1%"
        names = (self.measure_name, "ci_low", "ci_high", "at_least", "at_most")
        value, low, high, *ends = ("" if row[n] is None else format(row[n], form) for n in names)
        where = " ".join(f"{name}={row[name]}" for name in self.by) or "all games"
        is_open = row["verdict"] == UNCLEAR
        return (
            f"Failed: {where}: {value} [{low}, {high}] is {'not shown to be ' * is_open}"
            f"{'within' if is_open else 'outside'} {'..'.join(ends)}, after {row['games']:,} games."
        )

    def play(self, runner: Runner, seed: int) -> Unsigned:
        play_until(runner, all_series := self._series(seed), self.games, self._wanted)
        rows = list(map(self._row, all_series))
        failures = [self._failure(row) for row in rows if row["verdict"] != AS_EXPECTED]
        self.notes += [_HOLDS, *failures]
        numbers = [name for name in rows[0] if name not in (*self.by, "games", "verdict")]
        return partial(
            Rates,
            rows=of_seat(rows, self.seat),
            table="wins",
            labels=self.by,
            value=self.measure_name,
            percent=[] if self.measure.kind in AMOUNTS else numbers,
            passed=not failures,
        )
