"""A result as plain text: what stands above its tables, the tables aligned, and its notes."""

import itertools
import textwrap

from tripot.game.findings import Findings
from tripot.reporting.phrases import changed_rules
from tripot.reporting.players import who_played
from tripot.reporting.recommendation import kept_in_order, summary
from tripot.reporting.sheets import Sheet, sheets_of
from tripot.studies.balance.result import Candidates
from tripot.studies.results import Rates, StudyResult

WIDTH = 100
_GAP = "  "
_LISTINGS = ("games", "rules", "strategies")


def title_of(findings: StudyResult) -> str:
    subject = findings.meaning
    if isinstance(findings, Rates) and findings.table not in ("wins", "seats"):
        subject = findings.table.title()
    rules = " with ".join(filter(None, [findings.edition, changed_rules(findings)]))
    return f"{subject}, with 95% intervals ({findings.game}, {rules}, seed {findings.seed})"


def head_of(findings: Findings) -> str:
    """The lines above the tables."""
    if not isinstance(findings, StudyResult):
        return findings.title
    return "\n".join(
        filter(
            None,
            [
                findings.options.title,
                title_of(findings),
                textwrap.fill(who_played(findings), WIDTH),
            ],
        )
    )


def notes_of(findings: Findings) -> list[str]:
    own = [summary(findings), *kept_in_order(findings)] if isinstance(findings, Candidates) else []
    return [*own, *findings.notes]


def _wrapped(sheet: Sheet) -> Sheet:
    """The widest columns give way, and their cells run on over more lines, until it fits."""
    widths = [max(map(len, column)) for column in zip(sheet.header, *sheet.lines, strict=True)]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > WIDTH:
        widths[widths.index(max(widths[1:]), 1)] -= 1
    lines: list[list[str]] = []
    for line in sheet.lines:
        cells = (
            textwrap.wrap(cell, width, break_on_hyphens=False)
            for cell, width in zip(line, widths, strict=True)
        )
        lines += map(list, itertools.zip_longest(*cells, fillvalue=""))
    return sheet._replace(lines=lines)


def aligned(sheet: Sheet) -> list[str]:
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
    if findings.story is not None:
        return "\n".join(findings.story) + "\n"
    blocks = [head_of(findings)]
    sheets = sheets_of(findings)
    if findings.kind in _LISTINGS:
        sheets = list(map(_wrapped, sheets))
    blocks += ["\n".join(filter(None, [s.title, *aligned(s)])) for s in sheets]
    notes = notes_of(findings)
    blocks.append(
        "\n".join(
            textwrap.fill(n, WIDTH, break_on_hyphens=False, break_long_words=False) for n in notes
        )
    )
    return "\n\n".join(filter(None, blocks)) + "\n"
