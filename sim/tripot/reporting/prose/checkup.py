"""What a checkup found, in words."""

from collections.abc import Iterator

from tripot.config.values import Row
from tripot.reporting.prose.phrases import Finding
from tripot.studies.checkup.result import HEALTHY, NOT_JUDGED, PROBLEM, Checked

_WEIGHT = 200
_HEADINGS = {
    PROBLEM: "What looks wrong, worst first",
    HEALTHY: "What looks healthy",
    NOT_JUDGED: "What could not be judged",
}


def _told(row: Row) -> str:
    is_counted = row["games"] and row["status"] == PROBLEM
    return str(row["finding"]) + (f" ({row['games']:,} games)" if is_counted else "")


def sections_of(result: Checked) -> dict[str, list[tuple[str, str]]]:
    """Under each heading, its findings. Each comes with its command, if it has one."""
    found = {
        heading: [(_told(row), row["command"]) for row in result.with_status(status)]
        for status, heading in _HEADINGS.items()
    }
    found[_HEADINGS[PROBLEM]] = found[_HEADINGS[PROBLEM]] or [("Nothing was found.", "")]
    return {heading: own for heading, own in found.items() if own}


def findings_of_checkup(result: Checked) -> Iterator[Finding]:
    for place, row in enumerate(result.with_status(PROBLEM)):
        yield Finding(_told(row), f"{row['topic']} {row['figure']}", _WEIGHT / (1 + place), row)
    for row in result.with_status(HEALTHY):
        yield Finding(_told(row), row["topic"], 0 if result.with_status(PROBLEM) else 1, row)
