"""A log's rows, and what only a whole column shows: its errors, and whether it counts games."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from tripot.config.errors import InputError
from tripot.config.values import listed
from tripot.config.workbook_survey import NO_VALUE, is_error

_MOST_PLACES = 10
_SHORTEST_NUMBERING = 3


class Entry(NamedTuple):
    place: str
    cells: dict[str, str]
    headings: dict[str, str]
    """Each column's heading in the sheet. A record has none."""
    settings: dict[str, Any] | None = None
    """A record's changes to its edition."""


def check_errors(entries: Sequence[Entry]) -> None:
    """A failed formula is not an empty cell: the row had something to say there."""
    found = [
        f'{entry.place} ({"a formula with no value" if text == NO_VALUE else text} under "{name}")'
        for entry in entries
        for column, name in entry.headings.items()
        if is_error(text := entry.cells.get(column, ""))
    ]
    if found:
        rest = [f"{len(found) - _MOST_PLACES:,} more"] * (len(found) > _MOST_PLACES)
        raise InputError(
            f"cells hold an error in {listed(found[:_MOST_PLACES] + rest)}; "
            "mend them in a spreadsheet program, and save the file from there"
        )


def counts_games(cells: Sequence[str]) -> bool:
    """Whether a column says how many games each row stands for. It may number or name them."""
    if not any(text.lstrip("x× ")[:1].isdecimal() or is_error(text) for text in cells):
        return False
    numbers = [int(text) for text in cells if text.isdecimal() and len(text) < 10]
    if len(numbers) < _SHORTEST_NUMBERING:
        return True
    steps = [later - earlier == 1 for earlier, later in pairwise(numbers)]
    return 2 * sum(steps) <= len(steps) and sorted(numbers) != [*range(1, len(numbers) + 1)]
