"""Results as tables for people."""

import itertools
import math
import textwrap
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from tripot.config.values import changes_text, counted, flatten
from tripot.game.findings import Findings
from tripot.game.tables import CONDITIONS, LONGEST
from tripot.reporting.formats import columns_of

Row = dict[str, Any]

_WIDTH = 100
_GAP = "  "
_HEADER = ("version", "game", "edition")
_LISTINGS = ("games", "rules", "strategies")
_SIGNED = ("difference", "fresh_difference")
_NOT_COUNTS = ("value", "dice", "combination", "keep", "tokens")


class Sheet(NamedTuple):
    title: str
    header: list[str]
    lines: list[list[str]]
    numeric: list[bool]


def _bounds(row: Row, name: str, meta: Row) -> tuple[str, str] | None:
    """The columns that hold a column's interval."""
    stem = "ci" if name == meta.get("value") else name.removesuffix("_difference")
    return (f"{stem}_low", f"{stem}_high") if f"{stem}_low" in row else None


def _places(half_width: float) -> int:
    return (
        1 if half_width >= 0.25 else min(6, 1 - math.floor(math.log10(max(4 * half_width, 1e-5))))
    )


def figure(row: Row, name: str, meta: Row, *, interval: bool = True) -> str:
    """A value as people read it, with its interval and as many places as that supports."""
    value = row.get(name)
    if isinstance(value, list):
        return textwrap.shorten(" ".join(value), 24, placeholder=" ...")
    if isinstance(value, bool):
        return str(value).lower()
    if (meta.get("table"), name, value) == ("lengths", "rounds", LONGEST):
        return f"{value:,} or more"
    if isinstance(value, int):
        return str(value) if name in _NOT_COUNTS else f"{value:,}"
    if not isinstance(value, float):
        return "-" if value is None else str(value)
    percent = name in meta.get("percent", ())
    factor, unit = (100, "%" if name not in _SIGNED else "") if percent else (1, "")
    sign, bounds = "+" if name in _SIGNED else "", _bounds(row, name, meta)
    exact = meta.get("exact")
    if bounds is None or row[bounds[0]] is None or exact:
        return (
            f"{value * factor:{sign}.{4 if exact else 1}f}{unit}"
            if percent
            else f"{value:.{6 if exact else 4}g}"
        )
    low, high = (row[end] * factor for end in bounds)
    style = f"{sign}.{_places((high - low) / 2) if high > low else 1}f"
    text = f"{value * factor:{style}}{unit}"
    return f"{text} [{low:{style}}, {high:{style}}]" if interval else text


def _flat(rows: list[Row], meta: Row, title: str = "") -> Sheet:
    names = columns_of(rows)
    hidden = {end for name in names for end in _bounds(rows[0], name, meta) or ()}
    hidden |= set(meta.get("varied", ())) if meta["kind"] == "balance" else set()
    hidden |= {"within_tolerance"} if "verdict" in names else set()
    hidden |= (
        {name for name in names if name.startswith("first_rat_")} if "wins" in names else set()
    )
    names = [name for name in names if name not in hidden]
    if "by" in meta.get("options", ()):
        names.sort(key=lambda name: name not in (*meta["labels"], *CONDITIONS))
    numeric = [not any(isinstance(row.get(name), str | bool) for row in rows) for name in names]
    return Sheet(title, names, [[figure(row, n, meta) for n in names] for row in rows], numeric)


def split(rows: list[Row], names: Sequence[str]) -> dict[tuple[Any, ...], list[Row]]:
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[name] for name in names), []).append(row)
    return groups


def varying(rows: list[Row], names: Sequence[str]) -> list[str]:
    return [name for name in names if len({row[name] for row in rows}) > 1]


def describe(row: Row, names: Sequence[str]) -> str:
    """A row's labels in words, such as "normal, 2 players, heuristic"."""

    def words(name: str) -> str:
        if name == "players":
            return counted(row[name], "player")
        if name == "starts":
            return "starting" if row[name] else "not starting"
        plain = name in ("mode", "strategy", "change", "changes")
        return str(row[name]) if plain else f"{name.replace('_', ' ')} {figure(row, name, {})}"

    return ", ".join(words(name) for name in names if name in row)


def _evenness(pooled: list[Row], meta: Row) -> list[list[str]]:
    scale = {"percent": ["spread"] if meta["value"] in meta["percent"] else []}
    return [
        ["spread (s.d.)", *(figure(row, "spread", scale) for row in pooled)],
        ["uneven", *("yes" if row["above"] or row["below"] else "not shown" for row in pooled)],
    ]


def _grids(findings: Findings) -> list[Sheet]:
    """Rat orders down and modes across, with a pooled line: one sheet a crew."""
    meta, sheets = findings.meta, []
    down, value = meta["down"], meta["value"]
    others = [name for name in meta["labels"] if name not in (*down, "mode")]
    pooled = split(meta["pooled"], others)
    for key, rows in split(findings.rows, others).items():
        lines = [
            ["-".join(order), *(figure(row, value, meta) for row in group)]
            for order, group in split(rows, down).items()
        ]
        lines.append(["pooled", *(figure(row, value, meta) for row in pooled[key])])
        sizes = sorted({row["games"] for row in rows})
        games = f"{sizes[0]:,}" + (f" to {sizes[-1]:,}" if len(sizes) > 1 else "")
        if all("spread" in row for row in pooled[key]):
            lines += _evenness(pooled[key], meta)
        header = ["Rat order", *(row.get("mode", value) for row in pooled[key])]
        title = ", ".join(filter(None, [describe(rows[0], others), f"{games} games a cell"]))
        sheets.append(Sheet(title, header, lines, [False] + [True] * len(pooled[key])))
    return sheets


def sheets_of(findings: Findings) -> list[Sheet]:
    rows, meta = findings
    if not rows:
        return []
    if "pooled" in meta:
        return _grids(findings)
    before = [{k: v for k, v in row.items() if v != ""} for row in meta.get("before", ())]
    if before:
        meta = meta | {"percent": [*meta["percent"], "tolerance"] if meta["percent"] else []}
        return [
            _flat(before, meta, "As the rules stand"),
            _flat(rows, meta, "Candidates, on fresh seeds"),
        ]
    more = [_flat(side["rows"], meta | side, side["title"]) for side in meta.get("sheets", ())]
    return [_flat(rows, meta), *more]


def changed_rules(meta: Row) -> str:
    """The rules file or table, and the settings, that a whole study was given, if any."""
    options = meta.get("options", {})
    rules = options.get("rules", "")
    if isinstance(rules, dict):
        first = changes_text({k: v for k, v in flatten(rules).items() if k not in _HEADER})
    else:
        first = PurePath(rules).name
    return f"{first} {changes_text(options.get('set', {}))}".strip()


def title_of(meta: Row) -> str:
    if "title" in meta:
        return str(meta["title"])
    if "seed" not in meta:
        return ""
    subject = (
        meta["meaning"] if meta.get("table") in (None, "wins", "seats") else meta["table"].title()
    )
    unit = "; differences in points, B minus A" * (
        meta["kind"] == "compare" and bool(meta["percent"])
    )
    rules = " with ".join(filter(None, [meta["edition"], changed_rules(meta)]))
    source = f"{meta['game']}, {rules}, seed {meta['seed']}"
    return f"{subject}, with 95% intervals ({source}{unit})"


def _wrapped(sheet: Sheet) -> Sheet:
    """The widest columns give way, and their cells run on over more lines, until it fits."""
    widths = [max(map(len, column)) for column in zip(sheet.header, *sheet.lines, strict=True)]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > _WIDTH:
        widths[widths.index(max(widths[1:]), 1)] -= 1
    lines: list[list[str]] = []
    for line in sheet.lines:
        cells = (
            textwrap.wrap(cell, width, break_on_hyphens=False)
            for cell, width in zip(line, widths, strict=True)
        )
        lines += map(list, itertools.zip_longest(*cells, fillvalue=""))
    return sheet._replace(lines=lines)


def _aligned(sheet: Sheet) -> list[str]:
    table = [sheet.header, *sheet.lines]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    return [
        _GAP.join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(line, widths, sheet.numeric, strict=True)
        ).rstrip()
        for line in table
    ]


def to_text(findings: Findings) -> str:
    if "story" in findings.meta:
        return "\n".join(findings.meta["story"]) + "\n"
    blocks = [title_of(findings.meta)]
    sheets = sheets_of(findings)
    if findings.meta["kind"] in _LISTINGS:
        sheets = list(map(_wrapped, sheets))
    blocks += ["\n".join(filter(None, [s.title, *_aligned(s)])) for s in sheets]
    notes = findings.meta.get("notes", [])
    blocks.append(
        "\n".join(
            textwrap.fill(n, _WIDTH, break_on_hyphens=False, break_long_words=False) for n in notes
        )
    )
    return "\n\n".join(filter(None, blocks)) + "\n"
