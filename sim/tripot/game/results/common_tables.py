"""The tables that games share, and the names in them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tripot.game.cases.case import Case
from tripot.game.results.table_specs import Cell, Column, TableSpec, Totals, with_interval
from tripot.stats.measures import Measure, Moments

CONDITIONS = ("mode", "players", "strategy")
"""Labels that a pooled row keeps, after its other columns, if all its cases share them."""
LONGEST = 1000
"""In a table of lengths, this stands for that length or more."""
SCORE, STATISTIC, MEAN = "mean_score", "statistic", "mean"
PERCENTILES = {f"{n}th percentile": n / 100 for n in (10, 25, 50, 75, 90)}
LENGTH_PERCENTILES = {"median": 0.5, "p90": 0.9}
ASPECT, DETAIL = "aspect", "detail"
"""In a table of losses: what they are told apart by, and its value."""
MARGINS = ("mean winning margin", "median winning margin")
WIN_RATE_COLUMNS = (
    Column("games", "win_rate", "games"),
    Column("wins", "win_rate", "numerator"),
    *with_interval("win_rate", "win_rate"),
)


def _table_spec(
    shown: tuple[str, ...], labels: tuple[str, ...], own: str, value: str, cells: Any
) -> TableSpec:
    columns = (
        Column("games", own, "games"),
        Column("count", own, "numerator"),
        Column("out_of", own, "denominator"),
        *with_interval(value, own),
    )
    optional = tuple(label for label in labels if label not in shown)
    return TableSpec((*shown, own), columns, cells, kept=(own,), optional=optional)


def tallies_table(
    shown: tuple[str, ...], labels: tuple[str, ...], measures: Mapping[str, Measure]
) -> TableSpec:
    """A row for each measure that is not about one seat."""

    def cells(case: Case, totals: Totals, _: Sequence[str]) -> Iterator[Cell]:
        for name, measure in measures.items():
            if measure.at(1) == measure:
                yield Cell({**case.labels, "measure": name}, {"measure": totals.moments(measure)})

    return _table_spec(shown, labels, "measure", "value", cells)


def lengths_table(
    shown: tuple[str, ...],
    labels: tuple[str, ...],
    lengths: Callable[[Any], Any],
    unit: str = "rounds",
) -> TableSpec:
    """The share of each length that occurred. `lengths` finds their counts in the histogram."""

    def cells(case: Case, totals: Totals, _: Sequence[str]) -> Iterator[Cell]:
        counts = lengths(totals.histogram).tolist()
        games = sum(counts)
        yield Cell({}, {unit: Moments.of_rate(games, games)})
        for length, hits in enumerate(counts):
            if hits:
                yield Cell({unit: length}, {unit: Moments.of_rate(hits, games)})

    return replace(_table_spec(shown, labels, unit, "share", cells), parts_a_whole=True)


def losses_table(shown: tuple[str, ...], labels: tuple[str, ...], cells: Any) -> TableSpec:
    table, own = _table_spec(shown, labels, "losses", "share", cells), (ASPECT, DETAIL)
    return replace(table, labels=(*shown, *own), kept=own, parts_a_whole=True)


def tallies_of(measures: Mapping[str, Measure], players: int) -> dict[str, str]:
    """The counts that the measures are made of, by the names that a table of games gives them."""
    columns: dict[str, str] = {}
    for name, measure in measures.items():
        head, is_item, _ = measure.numerator.lstrip("_").partition(".")
        if measure.at(1) != measure:
            columns |= {f"{head}_{n}": measure.at(n).numerator for n in range(1, players + 1)}
        else:
            columns[name if is_item else head] = measure.numerator
        if measure.denominator != "games":
            columns[measure.denominator] = measure.denominator
    return columns
