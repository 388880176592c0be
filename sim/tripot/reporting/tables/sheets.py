"""A result's tables, cell by cell, for the terminal, the report and the brief."""

import itertools
from collections.abc import Collection
from typing import NamedTuple

from tripot.config.values import Row
from tripot.game.results.common_tables import ASPECT, CONDITIONS, LENGTH_PERCENTILES
from tripot.game.results.findings import Findings
from tripot.game.words.wording import lot_name
from tripot.reporting.prose.demands import amount_of, asked_of, miss_of, subject_of
from tripot.reporting.prose.effects import verdict_in_words
from tripot.reporting.prose.phrases import (
    Style,
    describe,
    figure,
    split,
    with_endings_named,
    without,
)
from tripot.reporting.prose.players import sizes_of
from tripot.reporting.storage.formats import columns_of
from tripot.reporting.tables.headings import heading
from tripot.stats.grouping import grouped
from tripot.studies.balance.result import IN_LINE, OPEN, OUTSIDE, WITHIN, Candidates
from tripot.studies.checkup.result import Checked
from tripot.studies.common.results import ONLY_LUCK, Differences, Rates, StudyResult

_DOUBTS = ("luck_high", "skill_doubt", "style_doubt")
"""Of an audience. A note tells of the last two."""


class Sheet(NamedTuple):
    title: str
    header: list[str]
    lines: list[list[str]]
    numeric: list[bool]


def _told_above(findings: Findings) -> list[str]:
    """The columns that only repeat who played."""
    if not isinstance(findings, StudyResult) or isinstance(findings, Checked):
        return []
    alike = {
        "players": len(sizes_of(findings)) == 1,
        "seat": bool(findings.measured_seat),
        "strategy": len(findings.strategies) == 1 or bool(findings.audience),
    }
    rows = findings.rows
    return [name for name in alike if alike[name] and len({row.get(name) for row in rows}) == 1]


def _flat(
    findings: Findings, rows: list[Row], style: Style, title: str = "", hidden: Collection[str] = ()
) -> Sheet:
    names = columns_of(rows)
    ends = (end for name in names for end in style.bounds(rows[0], name) or ())
    names = without(names, *ends, *hidden, *_DOUBTS, *_told_above(findings))
    for name, after in ("luck_low", style.value), ("set_to", "change"):
        if name in names and after in names:
            names.insert(names.index(after) + 1, names.pop(names.index(name)))
    if isinstance(findings, StudyResult) and findings.options.by:
        labels = (*findings.labels, *CONDITIONS, "set_to")
        names.sort(key=lambda name: name not in labels)
    numeric = [not any(isinstance(row.get(name), str | bool) for row in rows) for name in names]
    header = [heading(name, rows[0], findings, style) for name in names]
    return Sheet(title, header, [[figure(row, n, style) for n in names] for row in rows], numeric)


def _evenness(pooled: list[Row], style: Style, lot: str) -> list[list[str]]:
    return [
        ["standard deviation", *(figure(row, "spread", style.of_spread) for row in pooled)],
        [
            f"Do the {lot}s differ?",
            *("yes" if row["above"] or row["below"] else "no evidence" for row in pooled),
        ],
    ]


def _line_name(row: Row, result: Rates) -> str:
    if result.members:
        return f"{row['member']} as {result.wording.words(row['place'])}"
    return lot_name(row, result.down)


def _grid(result: Rates, rows: list[Row], pooled: list[Row], about: str) -> Sheet:
    """What is drawn by lot goes down and the modes across, with a pooled line."""
    value, style, lot = result.value, Style.of(result), result.wording.lot

    def column(row: Row) -> str:
        return str(row["mode"]) if "mode" in result.labels else result.wording.words(value)

    modes, cells = list(map(column, pooled)), dict[str, dict[str, str]]()
    for row in rows:
        cells.setdefault(_line_name(row, result), {})[column(row)] = figure(row, value, style)
    lines = [[name, *(line.get(mode, "") for mode in modes)] for name, line in cells.items()]
    lines.append(["average", *(figure(row, value, style) for row in pooled)])
    if all("spread" in row for row in pooled):
        lines += _evenness(pooled, style, lot.name if lot else "row")
    sizes = sorted({row["games"] for row in rows})
    games = f"{sizes[0]:,}" + (f" to {sizes[-1]:,}" if len(sizes) > 1 else "")
    header = [(lot.member if result.members else lot.title) if lot else "", *modes]
    title = ", ".join(filter(None, [about, f"{games} games for each figure"]))
    return Sheet(title, header, lines, [False] + [True] * len(modes))


def _grids(result: Rates) -> list[Sheet]:
    others = without(result.labels, *result.down, "mode")
    pooled = split(result.pooled, others)
    return [
        _grid(result, rows, pooled[key], describe(rows[0], others, result.wording))
        for key, rows in split(result.members or result.rows, others).items()
    ]


def ladder_sheet(result: Candidates) -> Sheet:
    """A line for each mode, with the weak and the strong side by side."""
    style = Style(percent=["before", "after"] if result.percent else [])
    columns = list(itertools.product(split(result.ladder, ["who"]), ("before", "after")))
    cells = {(row["mode"], (row["who"],)): row for row in result.ladder}
    lines = [
        [mode or "all", *(figure(cells.get((mode, who), {}), side, style) for who, side in columns)]
        for (mode,) in split(result.ladder, ["mode"])
    ]
    header = ["mode", *(f"{who}, {side}" for (who,), side in columns)]
    title = f"The {result.subject} of weak and strong players, with each first candidate"
    return Sheet(title, header, lines, [False] + [True] * len(columns))


def sizes_sheet(result: Candidates) -> Sheet:
    """For the brief: a line for each number of players, with the modes side by side."""
    style = Style(percent=["after"] if result.percent else [])
    modes = [before["mode"] for before in result.before]
    cells = {(row["players"], row["mode"]): row for row in result.by_players}
    lines = [
        [str(size), *(figure(cells.get((size, mode), {}), "after", style) for mode in modes)]
        for (size,) in split(result.by_players, ["players"])
    ]
    header = [result.wording.size, *(f"{mode}, after" if mode else "after" for mode in modes)]
    return Sheet("", header, lines, [False] + [True] * len(modes))


def _by_players(result: Candidates) -> Sheet:
    rows = [{k: v for k, v in row.items() if v != ""} for row in result.by_players]
    style = Style(percent=["before", "after"] if result.percent else [])
    return _flat(result, rows, style, f"Each {result.wording.size}, with each first candidate")


def _is_mending(result: Candidates) -> bool:
    return any(row["demand"].startswith(IN_LINE) for row in result.demands)


def _demands(result: Candidates) -> Sheet:
    def line(row: Row) -> dict[str, str]:
        miss = f"misses by {miss_of(row, result)}"
        verdicts = {WITHIN: "met", OUTSIDE: miss, OPEN: f"probably {miss}" if row["miss"] else OPEN}
        return {
            "demand": subject_of(row, result),
            **({"players": str(row["players"] or "all")} if result.holds_each_size else {}),
            **{"games": f"{row['games']:,}", "measured": amount_of(row, result)},
            **{"asked": asked_of(row, result), "verdict": verdicts.get(row["verdict"], "")},
        }

    lines = list(map(line, result.demands))
    is_joint = not _is_mending(result)
    title = "The demands, on fresh games" + ". Their intervals hold all at once" * is_joint
    numeric = [name not in ("demand", "verdict") for name in lines[0]]
    return Sheet(title, list(lines[0]), [list(each.values()) for each in lines], numeric)


def _compared(result: Differences, rows: list[Row], style: Style, what: str, title: str) -> Sheet:
    told = [row | {"verdict": verdict_in_words(result, row, style, what)} for row in rows]
    return _flat(result, told, style, title)


def _differences(result: Differences, style: Style) -> list[Sheet]:
    can_move = set(map(id, result.can_move))
    rows = [row if id(row) in can_move else row | {"verdict": ONLY_LUCK} for row in result.rows]
    sides = (
        _compared(result, side.rows, style._replace(percent=side.percent), side.subject, side.title)
        for side in result.sheets
    )
    return [_compared(result, rows, style, result.subject, ""), *sides]


def _candidates(result: Candidates) -> list[Sheet]:
    before = [{k: v for k, v in row.items() if v != ""} for row in result.before]
    style = Style(result.value, [*result.percent, "tolerance"] if result.percent else [])
    rows, has_verdicts = result.rows, "verdict" in result.rows[0]
    hidden = [*result.varied, "pooled_players", *["within_tolerance"] * has_verdicts]
    aimless = ["target"] * all(row["target"] is None for row in before)
    if has_verdicts and sizes_of(result)[1:] and not result.holds_each_size:
        rows = [row | {"verdict": f"{row.get('verdict')}, on average"} for row in rows]
    if _is_mending(result):
        judged = [*hidden, *aimless, "verdict"]
        return [
            _demands(result),
            _flat(
                result, before, style, "Beside that, as the rules stand", [*aimless, "tolerance"]
            ),
            _flat(result, rows, style, "And with the change, on fresh games", judged),
        ]
    return [
        _flat(result, before, style, "As the rules stand", aimless),
        _flat(result, rows, style, "Candidates, measured on fresh games", [*hidden, *aimless]),
        *([_demands(result)] if result.demands else []),
        *([_by_players(result)] if result.by_players else []),
        *([ladder_sheet(result)] if result.ladder else []),
    ]


def _losses(result: Rates, style: Style) -> Sheet:
    rows = [row | {ASPECT: result.wording.words(row[ASPECT])} for row in result.rows]
    own = {ASPECT: "by", "count": "losses", result.value: "share of losses"}
    wording = result.wording.model_copy(update={"headings": own})
    return _flat(result.model_copy(update={"wording": wording}), rows, style)


def _lengths(result: Rates, style: Style) -> list[Sheet]:
    """Every row of a group repeats its percentiles, so they are shown once."""
    others = without(result.labels, result.wording.length)
    own = [n for n in result.rows[0] if n.startswith(tuple(LENGTH_PERCENTILES))]
    firsts = (rows[0] for rows in split(result.rows, others).values())
    rows = [{name: row[name] for name in (*others, "games", *own)} for row in firsts]
    title = f"How many {result.wording.length} a game lasts"
    shares = _flat(result, result.rows, style, "", own)
    return [shares, _flat(result, rows, Style(), title)] if own else [shares]


def _without_repeats(rows: list[Row], *names: str) -> list[Row]:
    """Where a row has all these columns as the one above has, they are not written out again."""
    ditto = dict.fromkeys(names, "as above")
    return [
        row | ditto if all(row[name] == above.get(name) for name in names) else row
        for above, row in itertools.pairwise([{}, *rows])
    ]


def _settings(findings: Findings, style: Style) -> list[Sheet]:
    """Those that lie deep in a table have long names, and would leave the others no room."""
    parts = grouped(findings.rows, lambda row: row["setting"].count(".") > 1).values()
    return [_flat(findings, _without_repeats(rows, "range", "meaning"), style) for rows in parts]


def sheets_of(findings: Findings) -> list[Sheet]:
    rows, style = findings.rows, Style.of(findings)
    match findings:
        case Rates() if findings.pooled:
            return _grids(findings)
        case Rates(table="endings"):
            named = with_endings_named(findings)
            return [_flat(named, named.rows, style, "", ["out_of"])]
        case Rates(table="lengths"):
            return _lengths(findings, style)
        case Rates(table="losses"):
            return [_losses(findings, style)]
        case Rates():
            return [_flat(findings, rows, style, "", without(findings.wording.hidden, style.value))]
        case Candidates():
            return _candidates(findings)
        case Checked():
            own = findings.tables.values()
            return [_flat(findings, t.rows, Style(t.value, t.percent), t.title) for t in own]
        case Differences():
            return _differences(findings, style)
    if findings.kind == "rules":
        return _settings(findings, style)
    return [_flat(findings, rows, style)] if rows else []
