"""Who played the games of a study, and how many sat at the table."""

import re
from collections.abc import Mapping
from typing import Any

from tripot.config.values import capital, counted, listed, shown
from tripot.game.options import OWN_OPTIONS
from tripot.game.words.wording import Terms
from tripot.studies.checkup.result import Checked
from tripot.studies.common.results import StudyResult

_USUAL_SIZE = 2
_MOST_NAMED = 6


def _given(result: StudyResult, option: str) -> list[Any]:
    value = (result.options.model_extra or {}).get(option)
    return value if isinstance(value, list) else []


def sizes_of(result: StudyResult) -> list[int]:
    """Older results tell them only by their rows and options, and some not at all."""
    given = result.players or [row["players"] for row in result.rows if "players" in row]
    given = given or _given(result, "players") or [len(_given(result, "seats"))]
    if sizes := sorted({size for size in given if type(size) is int and size}):
        return sizes
    return [] if any(_given(result, option) for option in OWN_OPTIONS) else [_USUAL_SIZE]


def _size_text(result: StudyResult) -> str:
    sizes = sizes_of(result)
    if len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1:
        return f"{sizes[0]} to {sizes[-1]}"
    return listed(list(map(str, sizes))) or "not recorded"


def stands_for(result: StudyResult, label: str) -> str | None:
    """The bot that a user gave this label."""
    identity = result.strategies.get(label)
    return (
        str(identity["stands_for"])
        if isinstance(identity, dict) and "stands_for" in identity
        else None
    )


def _how_it_plays(label: str, wording: Terms) -> str:
    """If the game says. Any setting but its skill and style may change that."""
    name, _, settings = label.partition("@")
    values: Mapping[str, str] = dict(
        part.partition("=")[::2] for part in settings.split("@") if part
    )
    meaning = wording.bots.get(name)
    if set(values) == {"mistakes"} and re.fullmatch(r"\d\.\d+", values["mistakes"]):
        return f"which makes a mistake in {100 * float(values['mistakes']):g}% of its choices"
    if not meaning or set(values) - {"skill", "style"} or ("{}" in meaning) != ("skill" in values):
        return ""
    return meaning.replace("{}", values.get("skill", ""))


def bot_in_words(result: StudyResult, label: str) -> str:
    """For a reader who knows no bot by its name."""
    bot = stands_for(result, label)
    how = _how_it_plays(bot or label, result.wording)
    return ", ".join(filter(None, [f"a bot that stands for {label}" if bot else "a bot", how]))


def players_of(result: StudyResult, *, explained: bool = False) -> str:
    """Such as "the bot greedy"."""
    if result.audiences:
        return f"the audiences {listed([each.name for each in result.audiences])}"
    if audience := result.audience:
        fitted = f", fitted to {counted(n, 'playtest')}" if (n := audience.playtests) else ""
        fitted += ", and moved to the people's own win rate" * bool(audience.offset)
        scale = result.wording.bots.get("graded", "").replace("{}", f"{audience.skill:.0f}")
        scale = f". That is the skill of a bot {scale}" if explained and scale else ""
        return (
            f"the audience {audience.name}: bots with a skill of {audience.skill:.0f} on average"
            f"{fitted}{scale}"
        )
    labels = list(result.strategies)
    if explained:
        return listed(list(dict.fromkeys(bot_in_words(result, label) for label in labels)))
    labels = [f"{n} ({bot})" if (bot := stands_for(result, n)) else n for n in labels]
    if len(labels) == 1:
        return f"the bot {labels[0]}"
    more = [f"{len(labels) - _MOST_NAMED} more"] if labels[_MOST_NAMED:] else []
    together = " at one table" * (len(set(map(shown, _given(result, "seats")))) == len(labels))
    return f"the bots {listed([*labels[:_MOST_NAMED], *more])}{together}"


def _pools_sizes(result: StudyResult) -> bool:
    return len(sizes_of(result)) > 1 and "players" not in result.rows[0]


def who_played(result: StudyResult, *, explained: bool = False) -> str:
    if isinstance(result, Checked):
        return result.bot
    players = players_of(result, explained=explained)
    modes = list(result.rules) if "mode" not in result.labels else []
    pooled = f" The modes {listed(modes)} are added together." if modes[1:] else ""
    sizes = _size_text(result) + ", added together" * _pools_sizes(result)
    seat = f" The {result.subject} is that of {result.measured_seat}." * bool(result.measured_seat)
    return f"Played by {players}. {capital(result.wording.size)}: {sizes}.{pooled}{seat}"
