"""Sharing a job among the members of an audience, and blending what they give."""

from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch
from statistics import median
from typing import Any

import numpy as np

from tripot.config.values import Row
from tripot.game.cases.audience import Audience
from tripot.game.cases.case import Case
from tripot.game.kernel.seating import stream_of
from tripot.running.jobs import Job
from tripot.stats.anchoring import moved
from tripot.stats.blends import Blend, Mix
from tripot.stats.measures import Moments

_SEEDS = 2**63
_ENOUGH_GAMES = 2000
"""In a row with fewer, luck hides much of how the members differ."""


def _for_member(case: Case, number: int) -> Case:
    return replace(case, lineup=case.lineup.members[number]) if case.lineup.audience else case


def member_jobs(job: Job) -> list[Job]:
    """A job for each member, of which some may be empty. A bot's job stays as it is.

    Each member has a seed of its own, so that no two meet the same deals.
    """
    if not (audience := job.case.lineup.audience):
        return [job]
    shares = map(range, audience.shares(job.games.start), audience.shares(job.games.stop))
    return [
        replace(
            job,
            case=_for_member(job.case, number),
            against=job.against and _for_member(job.against, number),
            seed=stream_of(job.seed, float(member.skill), member.style) % _SEEDS,
            games=games,
        )
        for number, (member, games) in enumerate(zip(audience.members, shares, strict=True))
    ]


@singledispatch
def blended(first: Any, parts: Sequence[Any], mix: Mix) -> Any:
    """What was kept of each member's totals, as one. It goes by the type of the first."""
    return np.stack(parts)


@blended.register
def _(first: Moments, parts: Sequence[Any], mix: Mix) -> Any:
    return Blend.of(parts, mix)


def audience_note(audience: Audience) -> str:
    told = [f"Each figure is the weighted mean over the bots of {audience.name}.", audience.source]
    if audience.anchor and (offset := audience.anchor.offset):
        told.append(
            f"Its people won {'more' if offset > 0 else 'less'} often than those bots, so each win "
            f"rate starts from theirs: 50% for the bots is shown as {moved(0.5, offset):.0%}. "
            "Counts and other measures are the bots' own."
        )
    return " ".join(filter(None, told))


def are_few(rows: Sequence[Row]) -> bool:
    return bool(median(row["games"] for row in rows) < _ENOUGH_GAMES)


def doubt_note(rows: Sequence[Row], *, in_points: bool) -> list[str]:
    """What makes up a typical row's interval, if any row has one."""
    parts = [
        ((row["luck_high"] - row["luck_low"]) / 2, row["skill_doubt"], row["style_doubt"])
        for row in rows
        if row.get("luck_low") is not None
    ]
    if not parts:
        return []
    sizes = map(median, zip(*parts, strict=True))
    luck, skill, style = (f"{100 * x:.1f} points" if in_points else f"{x:.2g}" for x in sizes)
    doubts = [
        (skill, f"Doubt about skill gives up to ±{skill}, and more playtests would shrink that."),
        (
            style,
            f"Doubt about style gives up to ±{style}, which more playtests would hardly change.",
        ),
        (luck, f"Luck alone gives ±{luck}; more --games would shrink that, and trim the doubts."),
    ]
    opening = f"What makes up {'a typical' if len(parts) > 1 else 'the'} interval?"
    told = (text for size, text in doubts if float(size.split()[0]))
    return [" ".join([opening, *told])]
