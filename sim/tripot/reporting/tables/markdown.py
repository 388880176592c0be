"""A result as Markdown, to paste into notes, an issue or a forum."""

import re
from collections.abc import Iterator, Sequence

from tripot.game.results.findings import Findings
from tripot.reporting.tables.sheets import Sheet, sheets_of
from tripot.reporting.tables.text import head_of, notes_of

_MARKUP = re.compile(r"[\\`*|<&~$]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])")
_BLOCK_START = re.compile(r"^(\d*)([#>]|[-+.)](?=\s)|[-=](?=[-=]*$))")


def _text(text: str) -> str:
    """On one line, with nothing in it that would be taken for markup."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _paragraph(text: str) -> str:
    return _BLOCK_START.sub(r"\1\\\2", _text(text))


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _blocks(sheet: Sheet) -> Iterator[str]:
    yield sheet.title and f"**{_text(sheet.title)}**"
    lines = [_line(list(map(_text, cells))) for cells in (sheet.header, *sheet.lines)]
    lines.insert(1, _line(["--:" if is_number else ":--" for is_number in sheet.numeric]))
    yield "\n".join(lines)


def to_markdown(findings: Findings) -> str:
    if findings.story is not None:
        return "".join(f"    {line}\n" for line in "\n".join(findings.story).splitlines())
    blocks = list(map(_paragraph, head_of(findings, width=None).splitlines()))
    blocks += [block for sheet in sheets_of(findings) for block in _blocks(sheet)]
    blocks += map(_paragraph, notes_of(findings))
    return "\n\n".join(filter(None, blocks)) + "\n"
