"""What is drawn by lot in real play: the rate over all lots, and whether they are even."""

from collections.abc import Sequence

from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.results.table_specs import Cell, TableSpec
from tripot.game.words.wording import ABSENT, lot_name
from tripot.stats.evenness import out_of_line, spread
from tripot.stats.grouping import grouped
from tripot.stats.intervals import ALPHA
from tripot.studies.pooling.rows import pool
from tripot.studies.pooling.series import sharing

MANY_LOTS = 30
"""More than these are shown by member."""

Cells = Sequence[tuple[Case, Cell]]


def _evenness(cells: Cells, down: Sequence[str], measure: str, alpha: float) -> Row:
    names = [lot_name(cell.labels, down) for _, cell in cells]
    if not 1 < len(names) == len(set(names)):
        return {}
    parts, shared = [c.moments[measure] for _, c in cells], sharing([[case] for case, _ in cells])
    verdicts = list(zip(names, out_of_line(parts, alpha, shared), strict=True))
    return {
        **spread(parts, ALPHA, shared).columns("spread", "spread"),
        "above": [name for name, verdict in verdicts if verdict > 0],
        "below": [name for name, verdict in verdicts if verdict < 0],
    }


def _by_member(spec: TableSpec, cells: Cells, by: Sequence[str]) -> list[Row]:
    placed = [
        (case, Cell({**cell.labels, "member": cell.labels[place], "place": place}, cell.moments))
        for place in spec.down
        for case, cell in cells
        if cell.labels[place] != ABSENT
    ]
    rows = pool(spec, placed, [*by, "member", "place"], equally=True)
    return [row for own in grouped(rows, lambda row: row["member"]).values() for row in own]


def over_lots(spec: TableSpec, cells: Cells, labels: Sequence[str], measure: str) -> Row:
    """The fields of a result whose rows keep every lot apart."""
    down = spec.down
    by = [name for name in labels if name not in down]
    groups = grouped(cells, lambda part: tuple(part[1].labels[n] for n in by)).values()
    pooled = [
        row | _evenness(group, down, measure, ALPHA / len(groups))
        for row, group in zip(pool(spec, cells, by, equally=True), groups, strict=True)
    ]
    most = max(len({lot_name(cell.labels, down) for _, cell in group}) for group in groups)
    members = {"members": _by_member(spec, cells, by)} if most > MANY_LOTS else {}
    return {"down": list(down), "pooled": pooled, **members}
