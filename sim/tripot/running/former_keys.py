"""The keys under which format 1 stored a case and a job, so that its folders carry on.

They were digests of every setting and count that there was. `former_keys.json` lists those.
"""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from tripot.bots.strategy import Bot
from tripot.game.cases.case import Case
from tripot.running.columns import Columns
from tripot.running.jobs import Job
from tripot.user_code.source import Source


@cache
def _release(game: str) -> Any:
    return json.loads(Path(__file__).with_suffix(".json").read_text("utf-8")).get(game)


def _script_settings(source: Source) -> set[str]:
    """Format 1 knew a constant only where it had a line to itself."""
    lines = (line for line in source.parse().body if hasattr(line, "value"))
    targets = (getattr(line, "targets", [getattr(line, "target", None)])[0] for line in lines)
    return {"mistakes", "compiled", *(getattr(target, "id", "").lower() for target in targets)}


def _bot_identity(bot: Bot) -> dict[str, Any] | None:
    """None if format 1 had no such bot, or kept no digest of all that it depends on."""
    release, strategy, settings = _release(bot.game.name), bot.strategy, bot.settings.flat()
    if isinstance(strategy.source, Source) and strategy.source.stands_alone:
        names = _script_settings(strategy.source)
    elif strategy.source is None and bot.name in release["strategies"]:
        names = set(release["strategies"][bot.name])
    else:
        return None
    has_same_parts = strategy.leans_on(bot.settings).items() <= release["parts"].items()
    if not (has_same_parts and set(dict(bot.changes)) <= names):
        return None
    known = {name: value for name, value in settings.items() if name in names}
    return {"name": bot.name, "version": strategy.version, **known}


def former_case_key(case: Case) -> str | None:
    if case.lineup.audience or not (release := _release(case.game.name)):
        return None
    bots = [_bot_identity(bot) for bot in case.bots]
    if None in bots or any(n.partition(".")[0] not in release["settings"] for n in case.changes):
        return None
    identity = {
        "game": case.game.name,
        "engine": case.game.version,
        "rules": case.rules.model_dump(mode="json", include=set(release["settings"])),
        "strategies": bots,
        "setup": dict(case.setup),
    }
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:24]


def former_columns(game: str) -> Columns:
    return Columns(tuple(_release(game)["counts"]), tuple(map(tuple, _release(game)["products"])))


def former_job_key(job: Job) -> str | None:
    keys = [former_case_key(case) for case in job.cases]
    if None in keys:
        return None
    counts, products = former_columns(job.case.game.name)
    identity = [keys[0], job.seed, *counts, [list(map(counts.index, pair)) for pair in products]]
    if job.measure:
        identity += [keys[1], job.measure.numerator, job.measure.denominator]
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:32]


def former_marks(jobs: list[Job]) -> dict[str, str]:
    """The present mark of each case and job, by the one that format 1 gave it."""
    pairs = [(former_job_key(job), job.key) for job in jobs]
    pairs += [(former_case_key(case), case.key) for job in jobs for case in job.cases]
    return {former[:12]: present[:12] for former, present in pairs if former}
