"""From totals to the rows of a table."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import add
from typing import Any

from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.results.common_tables import CONDITIONS
from tripot.game.results.table_specs import Cell, Column, TableSpec, Totals, with_interval
from tripot.stats.blends import Blend, Mix
from tripot.stats.evenness import evenly
from tripot.stats.forecasts import forecast
from tripot.stats.grouping import grouped
from tripot.stats.intervals import Estimate, or_none, value_of
from tripot.stats.measures import Measure, Moments
from tripot.studies.pooling.blending import blended
from tripot.studies.pooling.series import copies


class CellSums:
    """The cells of one case, by their labels. Those of further games can be added."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self.cells: dict[tuple[Any, ...], Cell] = {}
        for labels, moments in cells:
            old = self.cells.get(key := tuple(labels.values()))
            sums = {name: old.moments[name] + m for name, m in moments.items()} if old else moments
            self.cells[key] = Cell(labels, sums)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells.values())

    def __add__(self, other: "CellSums") -> "CellSums":
        return CellSums([*self, *other])


@blended.register
def _(first: CellSums, parts: Sequence[Any], mix: Mix) -> Any:
    """A member that never met a cell has no say in it."""

    def blend(key: tuple[Any, ...], name: str, like: Moments) -> Blend:
        own = (part.cells.get(key) for part in parts)
        return Blend.of([c.moments[name] if c else Moments.none(like.kind) for c in own], mix)

    cells = {key: cell for part in parts for key, cell in part.cells.items()}
    return CellSums(
        Cell(cell.labels, {name: blend(key, name, like) for name, like in cell.moments.items()})
        for key, cell in cells.items()
    )


def measure_table(main: TableSpec, labels: Sequence[str], name: str, measure: Measure) -> TableSpec:
    """One measure alone, with its interval."""

    def cells(case: Case, totals: Totals, _: Sequence[str]) -> Iterator[Cell]:
        yield Cell(dict(case.labels), {name: totals.moments(measure)})

    columns = Column("games", name, "games"), *with_interval(name, name)
    return TableSpec(tuple(labels), columns, cells, down=main.down, members=main.members)


def _entry(column: Column, sums: Moments, weighted: Moments, wide: Estimate | None) -> float | None:
    if wide and column.part in wide._fields:
        return or_none(getattr(wide, column.part))
    counts = {"games": sums.games, "numerator": sums.x, "denominator": sums.y}
    return counts[column.part] if column.part in counts else or_none(value_of(weighted))


def pool(
    spec: TableSpec, cells: Sequence[tuple[Case, Cell]], by: Sequence[str], *, equally: bool = False
) -> list[Row]:
    """A row for each combination of the labels in `by` that occurs.

    With `equally`, cells weigh the same in each estimate, however many games they have.
    """
    rows, main = [], next(column.measure for column in spec.columns if column.part == "low")
    for key, group in grouped(cells, lambda part: tuple(part[1].labels[n] for n in by)).items():
        parts = {name: [cell.moments[name] for _, cell in group] for name in group[0][1].moments}
        sums = {name: reduce(add, each) for name, each in parts.items()}
        weighted = {name: evenly(each) for name, each in parts.items()} if equally else sums
        cases = [case for case, _ in group]
        shared = copies(cases if spec.teams else list({id(c): c for c in cases}.values()))
        found = forecast(weighted[main], copies=shared)
        others = {c.measure for c in spec.columns if c.part == "low"} - {main}
        wide = {name: forecast(weighted[name], copies=shared).wide for name in others}
        wide[main] = found.wide
        entries = {
            c.name: _entry(c, sums[c.measure].played, weighted[c.measure], wide.get(c.measure))
            for c in spec.columns
        }
        entries |= found.columns if cases[0].mix else {}
        rows.append(dict(zip(by, key, strict=True)) | entries)
    return rows


def shared_labels(groups: Iterable[Sequence[Mapping[str, Any]]], by: Sequence[str]) -> list[Row]:
    """For each row, given the labels of its parts: those left out of `by` that no row mixes."""
    groups = list(groups)
    names = [name for name in CONDITIONS if name not in by and name in groups[0][0]]
    names = [name for name in names if all(len({p[name] for p in parts}) == 1 for parts in groups)]
    return [{name: parts[0][name] for name in names} for parts in groups]


def of_seat(rows: list[Row], seat: int | None) -> list[Row]:
    """With the seat that was measured, if the measure is about one."""
    return [row | {"seat": seat} for row in rows] if seat else rows


def intervals_of(rows: Sequence[Row], value: str) -> list[Estimate]:
    """Of luck alone. NaN where a row has none yet. A share of nothing is left out."""
    stem = "luck" if rows and "luck_low" in rows[0] else "ci"
    names = (value, f"{stem}_low", f"{stem}_high")
    ends = ([row[name] for name in names] for row in rows if row.get("out_of") != 0)
    return [Estimate(*(math.nan if end is None else end for end in each)) for each in ends]
