"""The figures that suit a result."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure

from tripot.config.values import Row, capital
from tripot.game.results.common_tables import ASPECT, DETAIL, LONGEST, PERCENTILES, STATISTIC
from tripot.game.results.findings import Findings
from tripot.game.words.wording import ABSENT, ExactCurve, Shares, Terms, lot_name
from tripot.reporting.figures import drawing
from tripot.reporting.figures.checkup import figures_of
from tripot.reporting.figures.drawing import Point
from tripot.reporting.prose.changes import WITHOUT, label_in_words
from tripot.reporting.prose.effects import change_in_words
from tripot.reporting.prose.phrases import (
    describe,
    renamed,
    split,
    varying,
    with_endings_named,
    without,
)
from tripot.reporting.prose.recommendation import aim_of
from tripot.studies.balance.result import Candidates
from tripot.studies.checkup.result import Checked
from tripot.studies.common.results import Differences, Rates

MAX_CHARTS = 32
_MAX_LINES = 7
_MAX_DOTS = 40
_MAX_SIDE = 5
"""Of a heat map."""
_MAX_LETTERS_ACROSS = 60
"""Names that are longer together go down the side."""
_MAX_LETTERS_DOWN = 200
_BEFORE_AND_AFTER = "Before, after and target"
_ACROSS = ("players", "seat", "mode")
"""What goes along the bottom if none of the game's own labels does, the best first."""


class Chart(NamedTuple):
    name: str
    title: str
    figure: Figure
    rows: Sequence[Row]
    """Those that it shows."""


Drawn = Iterator[tuple[str, Figure, Sequence[Row]]]


def _points(
    rows: Sequence[Row], label: Callable[[Row], object], value: str, stem: str = "ci"
) -> list[Point]:
    known = [row for row in rows if row.get(f"{stem}_low") is not None]
    return [(label(row), row[value], row[f"{stem}_low"], row[f"{stem}_high"]) for row in known]


def _titled(subject: str, row: Row, names: Sequence[str], wording: Terms) -> str:
    return ": ".join(filter(None, [subject, describe(row, names, wording)]))


def _subject(result: Rates) -> str:
    return capital(result.wording.words(result.value))


def _curves(
    rows: list[Row], result: Rates, across: str, labels: Sequence[str], subject: str
) -> Drawn:
    """As many of the other labels as fit become lines, and the rest separate figures."""
    value, others, wording = result.value, without(labels, across), result.wording
    lines, percent, up = varying(rows, others), value in result.percent, wording.words(value)
    names = {row[across] for row in rows if isinstance(row[across], str)}
    while len(split(rows, lines)) > _MAX_LINES:
        lines.pop()
    apart = without(others, *lines)
    for group in split(rows, apart).values():
        title = _titled(subject, group[0], apart, wording)
        sets = {
            describe(line[0], lines, wording): _points(line, lambda row: row[across], value)
            for line in split(group, lines).values()
        }
        if not any(sets.values()):
            continue
        if len(names) <= _MAX_DOTS and sum(map(len, names)) > _MAX_LETTERS_ACROSS:
            yield title, drawing.dots(title, sets, up, percent), group
        else:
            yield title, drawing.curves(title, sets, wording.words(across), up, percent), group


def _dots(rows: list[Row], result: Rates, labels: Sequence[str], title: str) -> Drawn:
    names, value, wording = varying(rows, labels) or labels[-1:], result.value, result.wording
    if points := _points(rows[:_MAX_DOTS], lambda r: describe(r, names, wording) or "all", value):
        yield (
            title,
            drawing.dots(title, {"": points}, wording.words(value), value in result.percent),
            rows,
        )


def _heat_maps(
    rows: list[Row], result: Rates, labels: Sequence[str], pair: Sequence[str], subject: str
) -> Drawn:
    """The label of the `pair` that has more values goes down."""
    values = {name: list(dict.fromkeys(row[name] for row in rows)) for name in pair}
    pair = sorted(pair, key=lambda name: -len(values[name]))
    others, wording = without(labels, *pair), result.wording
    sides = {wording.words(name): values[name] for name in pair}
    for group in split(rows, others).values():
        title = _titled(f"{subject} by {' and '.join(sides)}", group[0], others, wording)
        if len(sides) == len(pair) and (points := _points(group, itemgetter(*pair), result.value)):
            yield (
                title,
                drawing.heat_map(title, points, sides, result.value in result.percent),
                group,
            )


def _rates(rows: list[Row], result: Rates, labels: Sequence[str]) -> Drawn:
    subject, changing, wording = _subject(result), varying(rows, labels), result.wording
    across = next((name for name in (*wording.across, *_ACROSS) if name in changing), None)
    if varied := [name for name in result.varied if name in changing]:
        yield from _curves(
            rows, result, varied[0], labels, f"{subject} by {wording.words(varied[0])}"
        )
        yield from _heat_maps(rows, result, labels, varied, subject) if len(varied) == 2 else ()
    elif {"mode", "players"} <= set(changing):
        for group in split(rows, [name for name in labels if name == "strategy"]).values():
            yield from _curves(group, result, "mode", labels, f"The ladder by {wording.size}")
        if "strategy" in changing:
            for group in split(rows, ["players"]).values():
                yield from _curves(group, result, "mode", labels, "The ladder by skill")
    elif {"seat", "strategy"} <= set(changing) or not across:
        yield from _dots(rows, result, labels, subject)
    else:
        captions = {"mode": "The ladder"} | wording.captions
        caption = captions.get(across, f"{subject} by {wording.words(across)}")
        yield from _curves(rows, result, across, labels, caption)


def _of_lots(result: Rates, rows: list[Row], title: str) -> Drawn:
    """A few pairs make a heat map, and any other lots a list."""
    down, value, wording = result.down, result.value, result.wording
    points = _points(rows, lambda row: tuple(row[n] for n in down if row[n] != ABSENT), value)
    lots, percent = [point[0] for point in points], value in result.percent
    if {len(lot) for lot in lots} == {2} and len(set().union(*lots)) <= _MAX_SIDE:
        sides = {wording.words(name): sorted(set().union(*lots)) for name in down[:2]}
        yield title, drawing.heat_map(title, points, sides, percent), rows
    elif points:
        points = [("-".join(point[0]), *point[1:]) for point in points]
        yield title, drawing.dots(title, {"": points}, wording.words(value), percent), rows


def _of_members(result: Rates, rows: list[Row], title: str) -> Drawn:
    value, words = result.value, result.wording.words
    sets = {
        f"as {words(place)}": _points(own, lambda row: row["member"], value)
        for (place,), own in split(rows, ["place"]).items()
    }
    if any(sets.values()):
        yield title, drawing.dots(title, sets, words(value), value in result.percent), rows


def _lots_by_mode(result: Rates, others: Sequence[str]) -> Drawn:
    lot = result.wording.lot
    if lot and "mode" in varying(result.rows, others) and not result.members:
        rows = [row | {lot.title: lot_name(row, result.down)} for row in result.rows]
        named = renamed(result, {lot.title: lot.title})
        yield from _heat_maps(rows, named, others, [lot.title, "mode"], _subject(result))


def _lots(result: Rates) -> Drawn:
    others, draw = without(result.labels, *result.down), _of_members if result.members else _of_lots
    if len(result.pooled) > 1:
        yield from _rates(result.pooled, result, others)
    yield from _lots_by_mode(result, others)
    for rows in split(result.members or result.rows, others).values():
        yield from draw(result, rows, _titled(_subject(result), rows[0], others, result.wording))


def _starting(rows: list[Row], start: str, value: str) -> list[Point]:
    found = [row for row in rows if row["measure"].startswith(start)]
    return _points(found, lambda row: row["measure"].removeprefix(start).replace("_", " "), value)


def _shares(result: Rates, shares: Shares) -> Drawn:
    others = without(result.labels, "measure")
    for group in split(result.rows, others).values():
        sets = {name: _starting(group, start, result.value) for start, name in shares.sets.items()}
        if sets := {name: points for name, points in sets.items() if points}:
            title = _titled(shares.title, group[0], others, result.wording)
            yield title, drawing.dots(title, sets, shares.axis, percent=True), group


def _spread(result: Rates) -> Drawn:
    """Each percentile stands at its number."""
    own = [row for row in result.rows if row[STATISTIC] in PERCENTILES]
    rows = [row | {STATISTIC: round(100 * PERCENTILES[row[STATISTIC]])} for row in own]
    named = renamed(result, {STATISTIC: "percentile", result.value: "score"})
    yield from _curves(rows, named, STATISTIC, result.labels, "The spread of scores")


def _losses(result: Rates) -> Drawn:
    others = without(result.labels, ASPECT)
    for (aspect,), rows in split(result.rows, [ASPECT]).items():
        words = result.wording.words(aspect)
        named = renamed(result, {DETAIL: words, result.value: "share of losses"})
        yield from _curves(rows, named, DETAIL, others, f"Losses by {words}")


def _tables(result: Rates) -> Drawn:
    rows, labels, wording = result.rows, result.labels, result.wording
    own = wording.curves.get(result.table)
    if result.table == "tallies":
        yield from _shares(result, wording.shares) if wording.shares else ()
    elif result.table == "lengths":
        unit = wording.length
        capped = f" ({LONGEST} means that or more)" * any(row[unit] == LONGEST for row in rows)
        yield from _curves(rows, result, unit, labels, f"The length of games{capped}")
    elif result.table == "losses":
        yield from _losses(result)
    elif result.table == "scores":
        yield from _spread(result)
    elif result.table == "endings":
        named = with_endings_named(result)
        yield from _dots(named.rows, named, labels, "How games end")
    elif own and own.across in labels:
        for group in split(rows, without(labels, own.across, *own.lines)).values():
            yield from _curves(group, result, own.across, labels, own.title)
    elif result.pooled:
        yield from _lots(result)
    else:
        yield from _rates(rows, result, labels)
        if scores := result.scores_beside:
            yield from _tables(scores)


def _told_apart(words: dict[str, str]) -> dict[str, str]:
    """Each label in words, unless those are too long for a figure or also stand for another."""
    texts = list(words.values())
    return {
        label: capital(text) if len(text) <= _MAX_LETTERS_DOWN and texts.count(text) == 1 else label
        for label, text in words.items()
    }


def _differences(result: Differences, rows: list[Row], what: str, percent: bool) -> Drawn:
    others, factor, wording = result.labels[1:], 100 if percent else 1, result.wording
    are_off = all(change_in_words(result, row).startswith(WITHOUT) for row in rows)
    subject = "What switching each rule off does" if are_off else "What each change does"
    value, stem = "difference", "ci"
    if "fresh_difference" in rows[0]:
        value, stem = "fresh_difference", "fresh"
    lines = varying(rows, others) if len(split(rows, others)) <= 4 else []
    apart = without(others, *lines)
    for group in split(rows, apart).values():
        shared = without(others, *lines) if "mode" in lines else others
        names = _told_apart(
            {
                row["change"]: change_in_words(
                    result, {n: row[n] for n in ("change", "set_to", *shared) if n in row}
                )
                for row in group
            }
        )
        sets = {
            describe(line[0], lines, wording): [
                (names[label], gap * factor, low * factor, high * factor)
                for label, gap, low, high in _points(
                    line[:_MAX_DOTS], lambda row: row["change"], value, stem
                )
            ]
            for line in split(group, lines).values()
        }
        if any(sets.values()):
            title = _titled(subject, group[0], apart, wording)
            across = f"change in {what}" + (", in points" if percent else "")
            yield title, drawing.dots(title, sets, across, False, (0, 0)), group


def _band(result: Candidates, before: Row) -> tuple[float, float] | None:
    target, tolerance = before["target"], before["tolerance"]
    if "spread_low" in before:
        return 0, result.spread
    return None if target is None else (target - tolerance, target + tolerance)


def before_and_after(result: Candidates, *, wide: bool = False) -> Figure:
    """Each mode as it stands and with its first candidate, beside its target."""
    (value, what), modes = aim_of(result), [before["mode"] or "all" for before in result.before]
    sides = [
        [row | {"mode": mode} for mode, row in zip(modes, rows, strict=True)]
        for rows in (result.before, result.best)
    ]
    stems = ("spread", "") if value == "spread" else ("ci", "luck")
    whole, cores = ([_points(s, itemgetter("mode"), value, stem) for s in sides] for stem in stems)
    bands = {mode: _band(result, row) for mode, row in zip(modes, result.before, strict=True)}
    title = "" if wide else _BEFORE_AND_AFTER
    return drawing.shifts(
        title, *whole, cores=cores, bands=bands, across=what, percent=bool(result.percent)
    )


def _candidates(result: Candidates) -> Drawn:
    if 1 < len(result.before) <= _MAX_DOTS:
        yield _BEFORE_AND_AFTER, before_and_after(result), result.best
    for before in result.before:
        own = [row for row in result.rows if row.get("mode", "") == before["mode"]]
        words = {
            row["changes"]: label_in_words(result, row["changes"], before["mode"]) for row in own
        }
        names = _told_apart(words)
        group = [before | {"changes": "As the rules stand"}]
        group += [
            row | {"changes": names[row["changes"]]} for row in own if row["changes"] != "none"
        ]
        uneven, label = "spread_low" in before, itemgetter("changes")
        value, stem = ("spread", "spread") if uneven else (result.value, "ci")
        second = "confirm_spread" if uneven else "confirm"
        sets = {next(iter(result.strategies)): _points(group, label, value, stem)}
        if result.options.confirm:
            sets[result.options.confirm] = _points(group, label, second, second)
        title = ": ".join(filter(None, ["Candidates", before["mode"]]))
        band = _band(result, before)
        across = "standard deviation" if uneven else result.subject
        across += " (the aim is shaded)" * bool(band)
        if all(sets.values()):
            yield title, drawing.dots(title, sets, across, bool(result.percent), band), own


def _exact(rows: list[Row], curve: ExactCurve) -> Drawn:
    points = [(row[curve.across[0]], *[row[curve.up[0]]] * 3) for row in rows]
    yield (
        curve.title,
        drawing.curves(curve.title, {"": points}, curve.across[1], curve.up[1], True),
        rows,
    )


def _drawn(findings: Findings) -> Drawn:
    match findings:
        case Rates():
            yield from _tables(findings)
        case Differences():
            if rows := findings.can_move:
                yield from _differences(findings, rows, findings.subject, bool(findings.percent))
            for sheet in findings.sheets:
                yield from _differences(findings, sheet.rows, sheet.subject, bool(sheet.percent))
        case Checked():
            yield from figures_of(findings)
        case Candidates():
            yield from _candidates(findings)
        case _ if curve := findings.wording.exact.get(findings.kind):
            yield from _exact(findings.rows, curve)


def charts_of(findings: Findings) -> list[Chart]:
    """At most MAX_CHARTS. A name is safe for a file."""
    charts: dict[str, Chart] = {}
    with mpl.rc_context(drawing.STYLE):
        for title, figure, rows in itertools.islice(_drawn(findings), MAX_CHARTS):
            stem = re.sub(r"\W+", "-", title.lower()).strip("-")[:80]
            name = stem if stem not in charts else f"{stem}-{len(charts) + 1}"
            charts[name] = Chart(name, title, figure, rows)
    return list(charts.values())
