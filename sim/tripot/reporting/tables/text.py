"""A result as plain text: what stands above its tables, the tables aligned, and its notes."""

import textwrap

from tripot.game.results.findings import Findings
from tripot.reporting.prose.checkup import sections_of
from tripot.reporting.prose.demands import demands_told
from tripot.reporting.prose.phrases import changed_rules
from tripot.reporting.prose.players import who_played
from tripot.reporting.prose.recommendation import (
    kept_in_order,
    lengths_told,
    sizes_that_miss,
    summary,
)
from tripot.reporting.tables.fitting import WIDTH, aligned
from tripot.reporting.tables.sheets import sheets_of
from tripot.studies.balance.result import Candidates
from tripot.studies.checkup.result import Checked
from tripot.studies.common.results import Rates, StudyResult


def title_of(findings: StudyResult) -> str:
    subject = "A checkup" if isinstance(findings, Checked) else findings.meaning
    if isinstance(findings, Rates) and findings.table not in ("wins", "seats"):
        subject = findings.table.title()
    rules = " with ".join(filter(None, [findings.edition, changed_rules(findings)]))
    return f"{subject}, with 95% intervals ({findings.game}, {rules}, seed {findings.seed})"


def head_of(findings: Findings, width: int | None = WIDTH) -> str:
    """The lines above the tables."""
    if not isinstance(findings, StudyResult):
        return findings.title
    players = textwrap.fill(who_played(findings), width) if width else who_played(findings)
    return "\n".join(filter(None, [findings.options.title, title_of(findings), players]))


def notes_of(findings: Findings) -> list[str]:
    if isinstance(findings, Checked):
        sections = sections_of(findings).items()
        lines = (f"{heading}: {text} {line}" for heading, own in sections for text, line in own)
        return [*map(str.strip, lines), *findings.notes]
    if not isinstance(findings, Candidates):
        return findings.notes
    told = (*sizes_that_miss(findings), *lengths_told(findings), *kept_in_order(findings))
    return [summary(findings), *demands_told(findings), *told, *findings.notes]


def _checkup_text(result: Checked) -> str:
    blocks = [head_of(result)]
    for heading, own in sections_of(result).items():
        lines = [heading]
        for finding, command in own:
            lines += textwrap.wrap(finding, WIDTH, initial_indent="- ", subsequent_indent="  ")
            lines += [f"    {command}"] * bool(command)
        blocks.append("\n".join(lines))
    tables = f"--table gives the figures behind these: {', '.join(result.tables)}."
    return "\n\n".join([*blocks, textwrap.fill(" ".join([*result.notes, tables]), WIDTH)]) + "\n"


def to_text(findings: Findings) -> str:
    if isinstance(findings, Checked):
        return _checkup_text(findings)
    if findings.story is not None:
        return "\n".join(findings.story) + "\n"
    blocks = [head_of(findings)]
    blocks += ["\n".join(filter(None, [s.title, *aligned(s)])) for s in sheets_of(findings)]
    notes = notes_of(findings)
    blocks.append(
        "\n".join(
            textwrap.fill(n, WIDTH, break_on_hyphens=False, break_long_words=False) for n in notes
        )
    )
    return "\n\n".join(filter(None, blocks)) + "\n"
