"""The habits of a game's players, as tables for people."""

import textwrap
from collections.abc import Iterator

from tripot.config.values import Row, counted
from tripot.game.results.common_tables import CONDITIONS, SCORE
from tripot.game.results.findings import Findings
from tripot.reporting.prose.phrases import Style, describe, figure, split
from tripot.reporting.tables.fitting import WIDTH, aligned
from tripot.reporting.tables.sheets import Sheet

_HEADER = ["kind", "a game", "when it can", "cost of never", "cost of always", "verdict"]
_KEY = (
    '"a game" is how many times {who} chose the move in a game, and "when it can" is the share of '
    "the chances to do so. A cost is the points of {what} that are lost on the same deals by "
    "never making the move, or by making it at every chance; a negative cost is a gain. The "
    "verdicts take a cost of under {margin} not to matter."
)


def _hundredths(row: Row, name: str, unit: str = "") -> str:
    if row[name] is None:
        return "-"
    stem = "ci" if name == "take_rate" else name
    value, low, high = (round(100 * row[n], 1) + 0.0 for n in (name, f"{stem}_low", f"{stem}_high"))
    return f"{value:.1f}{unit} [{low:.1f}, {high:.1f}]"


def _cost(row: Row, bound: str) -> str:
    name = f"{bound}_cost"
    cost = figure(row, name, Style()) if SCORE in row else _hundredths(row, name)
    return "* " * bool(row[f"{bound}_random_games"]) + cost


def _outcome(row: Row) -> str:
    if SCORE in row:
        return f"the mean score is {figure(row, SCORE, Style())} in"
    who = f"seat {row['seat']} wins" if "seat" in row else "they win"
    return f"{who} {_hundredths(row, 'win_rate', '%')} of"


def _sheet(findings: Findings, rows: list[Row]) -> Sheet:
    first = rows[0]
    title = (
        f"{describe(first, CONDITIONS, findings.wording)}: "
        f"{_outcome(first)} {first['games']:,} games"
    )
    lines = [
        [
            row["kind"],
            f"{row['taken_a_game']:.1f}",
            _hundredths(row, "take_rate", "%"),
            _cost(row, "never"),
            _cost(row, "always"),
            row["verdict"],
        ]
        for row in rows
    ]
    return Sheet(title, _HEADER, lines, [False, True, True, True, True, False])


def _meanings(rows: list[Row]) -> Iterator[str]:
    """Of the kinds whose names do not say it all."""
    meanings = {row["kind"]: row["meaning"] for row in rows if row["meaning"] != row["kind"]}
    width = max(map(len, meanings), default=0) + 2
    for kind, meaning in meanings.items():
        yield textwrap.fill(kind.ljust(width) + meaning, WIDTH, subsequent_indent=" " * width)


def habit_lines(findings: Findings) -> list[str]:
    rows, meta = findings.rows, findings.meta
    blocks = [[f"Habits, with 95% intervals ({findings.game}, seed {meta['seed']})"]]
    notes = findings.notes
    if rows:
        for own in split(rows, [name for name in CONDITIONS if name in rows[0]]).values():
            sheet = _sheet(findings, own)
            blocks.append([sheet.title, *aligned(sheet)])
        who = "the seat" if "seat" in rows[0] else "the players, between them,"
        what, factor = ("score", 1) if SCORE in rows[0] else ("win rate", 100)
        key = _KEY.format(who=who, what=what, margin=counted(factor * meta["margin"], "point"))
        is_marked = any(row["never_random_games"] or row["always_random_games"] for row in rows)
        notes = [key + " A * marks a cost that includes random moves." * is_marked, *notes]
    blocks += [list(_meanings(rows)), [textwrap.fill(note, WIDTH) for note in notes]]
    return "\n\n".join("\n".join(block) for block in blocks if block).splitlines()
