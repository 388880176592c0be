"""The figures of a checkup: one for each of its tables."""

from collections.abc import Iterator
from operator import itemgetter

from matplotlib.figure import Figure

from tripot.config.values import Row
from tripot.game.results.common_tables import PERCENTILES, STATISTIC
from tripot.game.words.wording import Terms
from tripot.reporting.figures import drawing
from tripot.reporting.prose.phrases import describe, split
from tripot.studies.checkup.result import Checked, Table

_MOST_DOTS = 40


def _figure(name: str, table: Table, wording: Terms) -> Figure:
    rows = [row for row in table.rows if row["ci_low"] is not None]
    *others, last = table.labels or [""]
    title, what, percent = table.title, wording.words(table.value), table.value in table.percent

    def points(own: list[Row], *labels: str) -> list[drawing.Point]:
        label = itemgetter(*labels)
        return [(label(row), row[table.value], row["ci_low"], row["ci_high"]) for row in own]

    if name == "cards" and rows and all(type(row.get("cost")) in (int, float) for row in rows):
        return drawing.scatter(
            "Cards by cost and worth", points(rows, last, "cost"), "cost", what, percent
        )
    if name == "matchups" and rows and len(table.labels) == 2:
        names = list(dict.fromkeys(row[name] for name in table.labels for row in rows))
        sides = dict.fromkeys(table.labels, names)
        return drawing.heat_map(title, points(rows, *table.labels), sides, percent)
    if last == STATISTIC:
        rows, what = [row for row in rows if row[last] in PERCENTILES], "score"
    groups = split(rows, others).values()
    if name in ("lead", "lengths", "scores"):
        lines = {describe(own[0], others, wording): points(own, last) for own in groups}
        return drawing.curves(title, lines, wording.words(last), what, percent)
    if name == "skill":
        named = [row | {last: describe(row, table.labels, wording)} for row in rows]
        return drawing.dots(title, {"": points(named, last)} if named else {"": []}, what, percent)
    sets = {describe(own[0], others, wording): points(own[:_MOST_DOTS], last) for own in groups}
    return drawing.dots(title, sets, what, percent)


def figures_of(result: Checked) -> Iterator[tuple[str, Figure, list[Row]]]:
    """Each with the findings that it shows."""
    for name, table in result.tables.items():
        if table.labels and sum(row["ci_low"] is not None for row in table.rows) > 1:
            words = result.wording.words(name)
            own = [r for r in result.rows if r["topic"] == name or r["subject"].startswith(words)]
            yield table.title, _figure(name, table, result.wording), own
