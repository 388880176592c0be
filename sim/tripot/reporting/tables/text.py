"""A result as plain text: what stands above its tables, the tables aligned, and its notes."""

import textwrap

from tripot.game.results.findings import Findings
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
from tripot.studies.common.results import Rates, StudyResult


def title_of(findings: StudyResult) -> str:
    subject = findings.meaning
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
    if not isinstance(findings, Candidates):
        return findings.notes
    told = (*sizes_that_miss(findings), *lengths_told(findings), *kept_in_order(findings))
    return [summary(findings), *demands_told(findings), *told, *findings.notes]


def to_text(findings: Findings) -> str:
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
