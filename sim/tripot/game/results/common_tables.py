"""Two tables that every game has, and the names in those of a game with a score."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
        for length, hits in enumerate(counts):
            if hits:
                yield Cell({unit: length}, {unit: Moments.of_rate(hits, games)})

    return _table_spec(shown, labels, unit, "share", cells)
