"""The headings of printed tables. CSV and JSON keep the columns' own names."""

from tripot.config.values import Row
from tripot.game.results.findings import Findings
from tripot.reporting.prose.phrases import SIGNED, Style
from tripot.studies.common.results import StudyResult

_HEADINGS = {
    "a": "before (A)",
    "b": "after (B)",
    "b_games": "games of B",
    "fresh_difference": "on fresh games",
    "luck_low": "luck alone",
    "mean_rounds": "rounds a game",
    "mean_moves": "moves a game",
    "share": "share of games",
    "count": "times",
    "worth": "worth (lost without it)",
    "p90": "90th percentile",
    "spread": "spread (standard deviation)",
    "space": "possible candidates",
    "confirm": "with {}",
    "confirm_games": "games with {}",
    "confirm_spread": "spread with {}",
    "confirmed": "same direction?",
    "expected_wins": "wins expected at the overall skill",
    "more_games": "playtests to halve the interval",
    "seconds": "time (seconds)",
    "to_play": "games to play",
}


def heading(name: str, row: Row, findings: Findings, style: Style) -> str:
    """A setting keeps its name, since that is what its reader will type."""
    if name in getattr(findings, "varied", ()) or "." in name:
        return name
    wording = findings.wording
    text = wording.headings.get(name) or _HEADINGS.get(name) or wording.words(name)
    if isinstance(findings, StudyResult):
        text = text.replace("{}", findings.options.confirm)
    if name in SIGNED and name in style.percent:
        return f"{text} (points)"
    has_interval = name == style.value and style.bounds(row, name) and not style.exact
    return f"{text} [95% interval]" if has_interval and name not in SIGNED else text
