"""Figures and labels as people read them."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from tripot.config.values import Row, capital, changes_text, counted
from tripot.game.results.common_tables import LONGEST, SCORE
from tripot.game.results.findings import Findings
from tripot.game.words.wording import Terms
from tripot.reporting.prose.changes import given_changes
from tripot.stats.grouping import grouped
from tripot.studies.common.results import Rates, StudyResult

SIGNED = ("difference", "fresh_difference")
_ROUNDING = 1e-6
"""So much width may be left in the interval of a difference that is the same in every game."""
_PLAIN_LABELS = ("mode", "strategy", "change", "changes")


class Finding(NamedTuple):
    """A sentence or two. One with no weight never opens a report."""

    text: str
    topic: str = ""
    weight: float = 0
    row: Row | None = None
    """The figure that shows this row goes beside it."""


class Style(NamedTuple):
    """How the numbers of a table are written."""

    value: str = ""
    percent: Sequence[str] = ()
    exact: bool = False
    length: str = ""
    """The column whose greatest value stands for that or more."""

    @classmethod
    def of(cls, findings: Findings) -> "Style":
        of_lengths = isinstance(findings, Rates) and findings.table == "lengths"
        length = findings.wording.length if of_lengths else ""
        return cls(findings.value, findings.percent, findings.exact, length)

    @property
    def of_spread(self) -> "Style":
        return Style(percent=["spread"] if self.value in self.percent else [])

    def bounds(self, row: Row, name: str) -> tuple[str, str] | None:
        """The columns that hold a column's interval."""
        stem = "score" if name == SCORE else name.removesuffix("_difference")
        stem = "ci" if name == self.value else stem
        ends = f"{stem}_low", f"{stem}_high"
        return (
            ends if all(isinstance(row.get(end, ""), int | float | None) for end in ends) else None
        )


def _places(half_width: float) -> int:
    return (
        1 if half_width >= 0.25 else min(6, 1 - math.floor(math.log10(max(4 * half_width, 1e-5))))
    )


def _number(row: Row, name: str, style: Style) -> str:
    value, percent = row[name], name in style.percent
    factor, unit = (100, "%" if name not in SIGNED else "") if percent else (1, "")
    sign, bounds = "+" if name in SIGNED else "", style.bounds(row, name)
    if bounds is None and name.startswith("mean_"):
        return f"{value:,.{1 if abs(value) >= 5 else 2}f}"
    if bounds is None or any(row[end] is None for end in bounds) or style.exact:
        if abs(value) >= 1000 and not (percent or style.exact):
            return f"{value:.0f}"
        return (
            f"{value * factor:{sign}.{4 if style.exact else 1}f}{unit}"
            if percent
            else f"{value:.{6 if style.exact else 4}g}"
        )
    low, high = (row[end] * factor for end in bounds)
    is_point = high <= low or (not percent and math.isclose(low, high, rel_tol=_ROUNDING))
    form = f"{sign}.{1 if is_point else _places((high - low) / 2)}f"
    return f"{value * factor:{form}}{unit} [{low:{form}}, {high:{form}}]"


def figure(row: Row, name: str, style: Style) -> str:
    """A value with its interval, and as many places as that supports."""
    value = row.get(name)
    if name == "luck_low" and value is not None:
        luck = row | {"ci_low": value, "ci_high": row["luck_high"]}
        return "[" + figure(luck, style.value, style).partition("[")[2]
    if isinstance(value, list):
        return textwrap.shorten(" ".join(value), 24, placeholder=" ...")
    if isinstance(value, bool):
        return str(value).lower()
    if (name, value) == (style.length, LONGEST):
        return f"{value:,} or more"
    if isinstance(value, int):
        return str(value) if name == "value" else f"{value:,}"
    if isinstance(value, float):
        return _number(row, name, style)
    return "-" if value is None else str(value)


def split(rows: list[Row], names: Sequence[str]) -> dict[tuple[Any, ...], list[Row]]:
    return grouped(rows, lambda row: tuple(row[name] for name in names))


def varying(rows: list[Row], names: Sequence[str]) -> list[str]:
    return [name for name in names if len({row[name] for row in rows}) > 1]


def without(names: Sequence[str], *others: str) -> list[str]:
    return [name for name in names if name not in others]


def describe(row: Row, names: Sequence[str], wording: Terms) -> str:
    """A row's labels in words, such as "normal, 2 players, heuristic"."""

    def words(name: str) -> str:
        if name == "players" and isinstance(row[name], int):
            return counted(row[name], "player")
        if name in wording.switches:
            return wording.switches[name][bool(row[name])]
        text = figure(row, name, Style())
        return text if name in _PLAIN_LABELS else f"{wording.words(name)} {text}"

    return ", ".join(words(name) for name in names if name in row)


def about(row: Row, names: Sequence[str], text: str, wording: Terms) -> str:
    """A sentence that starts with a row's labels."""
    who = describe(row, without(names, "mode"), wording)
    parts = [f"in {row['mode']}" if "mode" in names else "", who and f"with {who}"]
    return capital(": ".join(filter(None, [", ".join(filter(None, parts)), text]))) + "."


def renamed(result: Rates, names: dict[str, str]) -> Rates:
    """With other words for some of its columns."""
    wording = result.wording.model_copy(update={"names": result.wording.names | names})
    return result.model_copy(update={"wording": wording})


def with_endings_named(result: Rates) -> Rates:
    """A table of endings, in the designer's own words for them."""
    own = result.wording.headings
    rows = [row | {"measure": own.get(row["measure"], row["measure"])} for row in result.rows]
    named = renamed(result, {"measure": "ending", result.value: "share of games"})
    return named.model_copy(update={"rows": rows})


def changed_rules(result: StudyResult) -> str:
    """The rules file and the settings that a whole study was given, as they were typed."""
    file = result.options.rules if isinstance(result.options.rules, str) else ""
    return f"{PurePath(file).name} {changes_text(given_changes(result))}".strip()
