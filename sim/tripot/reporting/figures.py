"""The figures that suit a result."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure

from tripot.game.findings import Findings
from tripot.game.tables import LONGEST
from tripot.reporting import drawing
from tripot.reporting.drawing import Point
from tripot.reporting.text import Row, describe, split, varying

MAX_CHARTS = 32
_MAX_LINES = 7
_MAX_DOTS = 40
_MAX_LETTERS_ACROSS = 60
"""Names that are longer together go down the side."""
_HAND_TALLIES = {"won_with_": "won with", "lost_with_": "lost with", "lost_to_": "lost to"}
_ACROSS = ("tokens", "position", "starts", "players", "seat", "mode")
"""What goes along the bottom, in order of preference."""


class Chart(NamedTuple):
    name: str
    title: str
    figure: Figure


Drawn = Iterator[tuple[str, Figure]]


def _words(name: str) -> str:
    return name.replace("_", " ")


def _points(
    rows: Sequence[Row], label: Callable[[Row], object], value: str, stem: str = "ci"
) -> list[Point]:
    known = [row for row in rows if row[f"{stem}_low"] is not None]
    return [(label(row), row[value], row[f"{stem}_low"], row[f"{stem}_high"]) for row in known]


def _titled(subject: str, row: Row, names: Sequence[str]) -> str:
    return ": ".join(filter(None, [subject, describe(row, names)]))


def _curves(rows: list[Row], meta: Row, across: str, labels: Sequence[str], subject: str) -> Drawn:
    """As many of the other labels as fit become lines, and the rest separate figures."""
    value, others = meta["value"], [name for name in labels if name != across]
    lines, percent = varying(rows, others), value in meta["percent"]
    names = {row[across] for row in rows if isinstance(row[across], str)}
    while len(split(rows, lines)) > _MAX_LINES:
        lines.pop()
    apart = [name for name in others if name not in lines]
    for group in split(rows, apart).values():
        title = _titled(subject, group[0], apart)
        sets = {
            describe(line[0], lines): _points(line, lambda row: row[across], value)
            for line in split(group, lines).values()
        }
        if not any(sets.values()):
            continue
        if len(names) <= _MAX_DOTS and sum(map(len, names)) > _MAX_LETTERS_ACROSS:
            yield title, drawing.dots(title, sets, _words(value), percent)
        else:
            yield title, drawing.curves(title, sets, _words(across), _words(value), percent)


def _dots(rows: list[Row], meta: Row, labels: Sequence[str], subject: str) -> Drawn:
    names, value = varying(rows, labels) or labels[-1:], meta["value"]
    if points := _points(rows[:_MAX_DOTS], lambda row: describe(row, names) or "all", value):
        yield subject, drawing.dots(subject, {"": points}, _words(value), value in meta["percent"])


def _rates(rows: list[Row], meta: Row, labels: Sequence[str]) -> Drawn:
    subject, changing = _words(meta["value"]).capitalize(), varying(rows, labels)
    if meta["kind"] == "sweep" and (
        varied := [name for name in meta["varied"] if name in changing]
    ):
        yield from _curves(rows, meta, varied[0], labels, f"{subject} by {varied[0]}")
    elif {"mode", "players"} <= set(changing):
        for group in split(rows, [name for name in labels if name == "strategy"]).values():
            yield from _curves(group, meta, "mode", labels, "The ladder by crew size")
        if "strategy" in changing:
            for group in split(rows, ["players"]).values():
                yield from _curves(group, meta, "mode", labels, "The ladder by skill")
    elif {"seat", "strategy"} <= set(changing) or not set(changing) & set(_ACROSS):
        yield from _dots(rows, meta, labels, subject)
    else:
        across = next(name for name in _ACROSS if name in changing)
        subject = {"mode": "The ladder", "tokens": "Paying, by tokens held after the charge"}.get(
            across, f"{subject} by {across}"
        )
        yield from _curves(rows, meta, across, labels, subject)


def _orders(rows: list[Row], meta: Row) -> Drawn:
    down, value = meta["down"], meta["value"]
    others = [name for name in meta["labels"] if name not in down]
    if len(meta["pooled"]) > 1:
        yield from _rates(meta["pooled"], meta, others)
    for group in split(rows, others).values():
        if points := _points(group, lambda row: tuple(row[name] for name in down), value):
            title = _titled(_words(value).capitalize(), group[0], others)
            names = _words(down[0]).replace("rat", "Rat"), _words(down[1]).replace("rat", "Rat")
            yield title, drawing.heat_map(title, points, names, value in meta["percent"])


def _tallies(rows: list[Row], meta: Row) -> Drawn:
    others = [name for name in meta["labels"] if name != "measure"]
    for group in split(rows, others).values():
        sets = {
            words: _points(
                [row for row in group if row["measure"].startswith(prefix)],
                lambda row: _words(row["measure"].split("_", 2)[2]),
                "value",
            )
            for prefix, words in _HAND_TALLIES.items()
        }
        if sets := {words: points for words, points in sets.items() if points}:
            title = _titled("What wins and loses rounds", group[0], others)
            yield title, drawing.dots(title, sets, "share of those rounds", percent=True)


def _differences(rows: list[Row], meta: Row) -> Drawn:
    others, percent = meta["labels"][1:], bool(meta["percent"])
    factor = 100 if percent else 1
    subject = "What switching each rule off does" if meta["options"].get("ablate") else "B minus A"
    value, stem = "difference", "ci"
    if "fresh_difference" in rows[0]:
        value, stem = "fresh_difference", "fresh"
    lines = varying(rows, others) if len(split(rows, others)) <= 4 else []
    apart = [name for name in others if name not in lines]
    for group in split(rows, apart).values():
        sets = {
            describe(line[0], lines): [
                (label, gap * factor, low * factor, high * factor)
                for label, gap, low, high in _points(
                    line[:_MAX_DOTS], lambda row: row["change"], value, stem
                )
            ]
            for line in split(group, lines).values()
        }
        if any(sets.values()):
            title = _titled(subject, group[0], apart)
            across = f"change in {_words(meta['measure'])}" + (", in points" if percent else "")
            yield title, drawing.dots(title, sets, across, False, (0, 0))


def _candidates(rows: list[Row], meta: Row) -> Drawn:
    for before in meta["before"]:
        group = [before | {"changes": "(as it stands)"}]
        group += [row for row in rows if row.get("mode", "") == before["mode"]]
        uneven = "spread" in before
        value, stem = ("spread", "spread") if uneven else (meta["value"], "ci")
        second = "confirm_spread" if uneven else "confirm"
        sets = {
            next(iter(meta["strategies"])): _points(group, lambda row: row["changes"], value, stem)
        }
        if second in before:
            sets[meta["options"]["confirm"]] = _points(
                group, lambda row: row["changes"], second, second
            )
        band = before["target"] - before["tolerance"], before["target"] + before["tolerance"]
        band = (0, meta["spread"]) if uneven else band
        title = ": ".join(filter(None, ["Candidates", before["mode"]]))
        across = f"{'standard deviation' if uneven else _words(value)} (the aim is shaded)"
        if all(sets.values()):
            yield title, drawing.dots(title, sets, across, bool(meta["percent"]), band)


def _drawn(rows: list[Row], meta: Row) -> Drawn:
    kind, table = meta["kind"], meta.get("table")
    if kind == "compare":
        yield from _differences(rows, meta)
        for sheet in meta.get("sheets", ()):
            yield from _differences(sheet["rows"], meta | sheet | {"measure": sheet["subject"]})
    elif kind == "balance":
        yield from _candidates(rows, meta)
    elif kind == "solve":
        points = [(row["tokens"], *[row["leader_loses"]] * 3) for row in rows]
        title = "The leader's exact chance of paying"
        yield title, drawing.curves(title, {"": points}, "tokens held", "chance", True)
    elif table == "tallies":
        yield from _tallies(rows, meta)
    elif table == "lengths":
        capped = f" ({LONGEST} means that or more)" * any(r["rounds"] == LONGEST for r in rows)
        yield from _curves(rows, meta, "rounds", meta["labels"], f"The length of games{capped}")
    elif table == "rounds" and "rat" in meta["labels"]:
        for group in split(
            rows, [name for name in meta["labels"] if name not in ("rat", "fought")]
        ).values():
            yield from _curves(group, meta, "rat", meta["labels"], "Rounds won against each Rat")
    elif "pooled" in meta:
        yield from _orders(rows, meta)
    elif table:
        yield from _rates(rows, meta, meta["labels"])


def charts_of(findings: Findings) -> list[Chart]:
    """At most MAX_CHARTS. A name is safe for a file."""
    charts: dict[str, Chart] = {}
    with mpl.rc_context(drawing.STYLE):
        for title, figure in itertools.islice(_drawn(*findings), MAX_CHARTS):
            stem = re.sub(r"\W+", "-", title.lower()).strip("-")[:80]
            name = stem if stem not in charts else f"{stem}-{len(charts) + 1}"
            charts[name] = Chart(name, title, figure)
    return list(charts.values())
