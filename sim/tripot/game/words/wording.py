"""How a game's results are put into words and figures. It is plain data, kept with each result."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from tripot.config.values import capital
from tripot.game.installed import BUILT_IN, built_in

T = TypeVar("T")
ABSENT = "none"
"""A label's value in a case whose rules leave that out."""


Clause = str | dict[str, str]
"""How a setting is stated, or how each of its values is, with `*` for any other value.

`{}` stands for the value, and `{card}` for so many cards. A `*` in the setting's name stands for
any one of its dotted parts, which is then `{key}`.
"""


def either(on: str, off: str) -> Clause:
    return {"true": on, "false": off}


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Lot(Frozen):
    """What the main table's `down` labels are called together."""

    title: str
    name: str
    """As `--by` takes it."""
    member: str = ""
    """What is drawn for each of those labels."""


class Headline(Frozen):
    text: str
    """`{}` stands for the figure."""
    percent: bool = False


class Shares(Frozen):
    """A figure of the tallies whose names start alike."""

    title: str
    axis: str
    sets: dict[str, str]
    """The name of each set of dots, by the start of its tallies' names."""


class Curves(Frozen):
    """A figure with one label along the bottom, and a line for each value of some others."""

    title: str
    across: str
    lines: list[str] = []


class ExactCurve(Frozen):
    """A figure of chances that have no interval."""

    title: str
    across: tuple[str, str]
    up: tuple[str, str]
    """Each is a column, and the name of its axis."""


class Terms(Frozen):
    """What any game calls its players, labels and measures."""

    title: str
    length: str = "rounds"
    """The unit of a game's length, which is a label of its table of lengths."""
    size: str = "number of players"
    rivals: bool = False
    """A seat's rate follows from the number of players, so it is compared within each number."""
    lot: Lot | None = None
    names: dict[str, str] = {}
    """Labels as people write them, where that takes more than spaces for underscores."""
    switches: dict[str, tuple[str, str]] = {}
    """For a label that is false or true, the words for each."""
    hidden: list[str] = []
    """Columns of the main table that are left to CSV and JSON."""
    headlines: dict[str, Headline] = {}
    """The tallies that a report quotes."""
    headings: dict[str, str] = {}
    """Of printed tables, by column."""
    directions: dict[str, tuple[str, str]] = {}
    """By a measure in words: what the game is when that falls, and when it rises."""
    meanings: dict[str, str] = {}
    """Of the settings that have no clause."""
    bots: dict[str, str] = {}
    """How well some strategies play. `{}` stands for a skill."""
    doubts: list[str] = []
    """What is not known of the rules themselves."""

    def words(self, label: str) -> str:
        return self.names.get(label, label.replace("_", " "))


class RuleWording(Terms):
    """For a game that states its settings as its rulebook would."""

    rules: dict[str, Clause] = {}
    """By setting."""
    stepwise: list[str] = []
    """Settings that others add to. A change is given as a step, since the total is not theirs."""
    effects: dict[str, str] = {}
    """Tables of changes to other settings, each with when it holds."""
    steps: dict[str, str] = {}
    """By setting: how a step up or down is stated there, if its clause in `rules` will not do."""
    parts: dict[str, str] = {}
    """What `--ablate` switches off."""
    keys: dict[str, str] = {}
    values: dict[str, str] = {}
    """The words for a clause's `{key}` and `{}`, where they are not as typed."""

    def entry(self, table: Mapping[str, T], name: str) -> tuple[T | None, str]:
        """What a table has for a dotted name, and the words for the part that is its `*`."""
        parts = name.split(".")
        for place, part in enumerate(parts):
            if (pattern := ".".join([*parts[:place], "*", *parts[place + 1 :]])) in table:
                return table[pattern], self.keys.get(part, capital(part.replace("_", " ")))
        return table.get(name), ""

    def words(self, label: str) -> str:
        name, key = self.entry(self.names, label)
        return name.replace("{key}", key) if name else super().words(label)


class FigureWording(Terms):
    """For a game that has figures of its own."""

    shares: Shares | None = None
    across: list[str] = []
    """The game's own labels that go along the bottom of a figure, in order of preference."""
    captions: dict[str, str] = {}
    """The title of a figure of rates, by what goes along its bottom."""
    curves: dict[str, Curves] = {}
    """By the name of one of the game's own tables."""
    exact: dict[str, ExactCurve] = {}
    """By the name of one of the game's own commands."""


class Wording(RuleWording, FigureWording):
    """All three parts, in the one table that is stored. A game gives only those that it has."""


def lot_name(labels: Mapping[str, Any], down: Sequence[str]) -> str:
    return "-".join(labels[name] for name in down if labels[name] != ABSENT)


def title_for(game: str) -> str:
    return re.sub(r"[-_]", " ", game.removesuffix(".py")).title()


def wording_for(game: str) -> Wording:
    """By name alone: no engine is loaded, and no file is run."""
    if game not in BUILT_IN:
        return Wording(title=title_for(game))
    wording: Wording = built_in(game, "wording").WORDING
    return wording


def with_own_choices(meaning: str, option: str) -> str:
    """An option's help, followed by what each built-in game adds to its choices."""
    modules = (built_in(game, "wording") for game in BUILT_IN)
    own = (f"{m.WORDING.title}: also {m.CHOICES[option]}" for m in modules if option in m.CHOICES)
    return ". ".join([meaning, *own])
