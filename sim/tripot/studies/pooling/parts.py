"""Tables that part a whole, such as games by their length, or losses by their cause.

A case has a cell for each part that it met, and one with no labels for the whole.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tripot.game.results.common_tables import LENGTH_PERCENTILES
from tripot.game.results.table_specs import Cell, Column, TableSpec, with_interval
from tripot.stats.blends import Blend
from tripot.stats.measures import Moments
from tripot.stats.percentiles import Percentile

Parts = dict[tuple[Any, ...], Moments]


def _parts_of(cells: Iterable[Cell], measure: str) -> Parts:
    return {tuple(cell.labels.values()): cell.moments[measure] for cell in cells}


def _out_of(part: Moments | None, whole: Moments) -> Moments:
    if not isinstance(whole, Blend):
        hits = part.x if part else 0
        return replace(whole, x=hits, xx=hits, xy=hits)
    members = part.parts if isinstance(part, Blend) else [None] * len(whole.parts)
    return Blend.of(list(map(_out_of, members, whole.parts)), whole.mix)


def every_part(cases: Sequence[Iterable[Cell]], spec: TableSpec) -> list[list[Cell]]:
    """Give each case a cell, out of its whole, for each part that any of them met."""
    measure = spec.columns[0].measure
    found = [_parts_of(cells, measure) for cells in cases]
    keys = list(dict.fromkeys(key for parts in found for key in parts if key))
    groups = list(dict.fromkeys(key[:-1] for key in keys))
    keys.sort(key=lambda key: (groups.index(key[:-1]), key[-1]))
    labels = [dict(zip(spec.kept, key, strict=True)) for key in keys]
    return [
        [Cell(own, {measure: _out_of(parts.get((*own.values(),)), parts[()])}) for own in labels]
        for parts in found
    ]


def _percentile(lengths: Mapping[int, Any], whole: Moments, share: float) -> Moments:
    if not isinstance(whole, Blend):
        return Percentile.among(whole, share, {n: own.x for n, own in lengths.items()})
    members = (
        _percentile({n: own.parts[member] for n, own in lengths.items()}, part, share)
        for member, part in enumerate(whole.parts)
    )
    return Blend.of(list(members), whole.mix)


def length_percentiles(cells: Iterable[Cell], unit: str) -> dict[str, Moments]:
    """Of one case, by the columns of PERCENTILE_TABLE."""
    parts = _parts_of(cells, unit)
    lengths = {key[0]: own for key, own in parts.items() if key}
    return {n: _percentile(lengths, parts[()], share) for n, share in LENGTH_PERCENTILES.items()}


_COLUMNS: list[Column] = [c for n in LENGTH_PERCENTILES for c in with_interval(n, n, n)]
PERCENTILE_TABLE = TableSpec((), tuple(_COLUMNS), lambda *_: ())
