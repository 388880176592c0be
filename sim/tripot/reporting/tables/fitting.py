"""A table in plain text, fitted to the width of a terminal."""

import itertools
import textwrap
from collections.abc import Sequence

from tripot.reporting.tables.sheets import Sheet

WIDTH = 100
_GAP = "  "
_NARROWEST_TEXT = 20


def _parts(text: str, width: int) -> list[str]:
    """The lines of one cell. No word is broken, nor what is in square brackets."""
    if "\n" in text or len(text) <= width:
        return text.split("\n")
    head, bracket, tail = text.partition("[")
    glued = head + bracket + tail.replace(" ", "\0")
    parts = textwrap.wrap(glued, width, break_on_hyphens=False, break_long_words=False)
    return [part.replace("\0", " ") for part in parts]


def _width(texts: Sequence[str], most: int = WIDTH) -> int:
    return max((len(part) for text in texts for part in _parts(text, most)), default=0)


def _fits(widths: list[int]) -> bool:
    return sum(widths) + len(_GAP) * (len(widths) - 1) <= WIDTH


def _narrowed(columns: Sequence[Sequence[str]], widths: list[int], least: list[int]) -> list[int]:
    """Until the table fits or none can, the column that cuts the fewest cells gives way."""
    widths = list(widths)

    def cost(place: int) -> tuple[int, int]:
        return sum(len(text) >= widths[place] for text in columns[place]), -widths[place]

    while not _fits(widths) and (free := [n for n, w in enumerate(widths) if w > least[n]]):
        widths[min(free, key=cost)] -= 1
    return widths


def _widths(sheet: Sheet) -> list[int]:
    """Headings run on over more lines first, and then long texts."""
    columns = list(zip(sheet.header, *sheet.lines, strict=True))
    cells = [max(_width(column[:1], 1), _width(column[1:])) for column in columns]
    words = [
        width if is_figure else min(width, _width(column, _NARROWEST_TEXT))
        for column, width, is_figure in zip(columns, cells, sheet.numeric, strict=True)
    ]
    widths = _narrowed(columns, _narrowed(columns, list(map(_width, columns)), cells), words)
    return list(map(_width, columns, widths))


def _with_intervals_below(sheet: Sheet) -> Sheet:
    lines = [
        [
            cell.replace(" [", "\n[") if is_figure else cell
            for cell, is_figure in zip(line, sheet.numeric, strict=True)
        ]
        for line in sheet.lines
    ]
    return sheet._replace(lines=lines)


def aligned(sheet: Sheet) -> list[str]:
    if not _fits(widths := _widths(sheet)):
        sheet = _with_intervals_below(sheet)
        widths = _widths(sheet)
    upwards = (parts[::-1] for parts in map(_parts, sheet.header, widths))
    table = [*itertools.zip_longest(*upwards, fillvalue="")][::-1]
    table.append(tuple("-" * width for width in widths))
    for line in sheet.lines:
        table += itertools.zip_longest(*map(_parts, line, widths), fillvalue="")
    return [
        _GAP.join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(line, widths, sheet.numeric, strict=True)
        ).rstrip()
        for line in table
    ]
