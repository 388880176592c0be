"""Making a syllabus of the cases that a study plays."""

import hashlib
import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tripot.bots.strategy import Bot
from tripot.bots.syllabus import Syllabus
from tripot.game.cases.case import Case

MAX_LESSONS = 256
"""Of more sets of rules, so many are drawn."""


def syllabus_of(cases: Iterable[Case]) -> Syllabus:
    """It depends on their rules and numbers of players alone, and not on their order."""
    found = {json.dumps([len(c.bots), c.changes], sort_keys=True): c for c in cases}
    luck = random.Random(0)
    names = sorted(sorted(found), key=lambda _: luck.random())[:MAX_LESSONS]
    lessons = tuple(_lesson(found[name]) for name in names)
    return Syllabus(hashlib.sha256(repr(names).encode()).hexdigest()[:16], lessons)


def _lesson(case: Case) -> Case:
    labels = {name: case.labels[name] for name in ("mode", "players") if name in case.labels}
    seated = case.played_by([Bot(case.game, "random")] * len(case.bots))
    return replace(seated, labels=labels, setup={})


def syllabus_for(cases: Sequence[Case]) -> Syllabus | None:
    """None if they play the game's own modes, for which the usual practice serves."""
    return syllabus_of(cases) if any(case.departures()[1] for case in cases) else None


def syllabus_if_needed(cases: Sequence[Case]) -> Syllabus | None:
    bots = {bot for case in cases for bot in case.bots}
    return syllabus_for(cases) if any(bot.may_practise for bot in bots) else None
