"""An audience: the skills and styles that some real players may have, each with a weight."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tripot.bots.strategy import Bot
from tripot.config.errors import InputError
from tripot.config.files import located, read_toml, take, take_header, toml_line, toml_value
from tripot.config.settings import Number, Settings, Switch, Whole, setting
from tripot.config.values import fold
from tripot.stats.blends import Mix
from tripot.stats.forecasts import STYLE_ALLOWANCE

if TYPE_CHECKING:
    from tripot.game.interface import Game

AUDIENCE_VERSION = 1
MAX_MEMBERS = 60
GRADED = "graded"
MIXED = "mixed"
_OWN = ("skill", "style")


class Member(NamedTuple):
    skill: float
    style: str
    weight: float


class _MemberTable(Settings):
    skill: Any
    style: Any = MIXED
    weight: Number = setting(1.0, "Its share of the audience, on any scale", 0, 10**9)


class _Heading(Settings):
    playtests: Whole | None = setting(None, "The games that it was fitted to", 0, 10**9)
    explained: Switch = setting(True, "Whether any skill explains those games")
    groups_differ: Switch = setting(False, "Whether the groups that played them differ in skill")
    based_on: str = setting("", "What `graded` was made from then, if that can change")
    members: Any = None


def scale_of(game: "Game") -> tuple[list[float], list[str]]:
    """The two ends of `graded`'s skill, and the styles that `mixed` draws from, or that alone."""
    model = Bot(game, GRADED).strategy.settings
    return model.allowed("skill"), [s for s in model.allowed("style") if s != MIXED] or [MIXED]


def wins_together(game: "Game") -> bool:
    """Whether the game's main rate is the whole table's, and not one seat's."""
    measure = next(iter(game.measures.values()))
    return measure.at(1) == measure


def _member(game: "Game", table: Mapping[str, Any]) -> Member:
    given = _MemberTable.read(table, "key")
    model = Bot(game, GRADED).strategy.settings
    skill, style = (model.read_field(name, getattr(given, name)) for name in _OWN)
    return Member(skill, style, given.weight)


def _members(game: "Game", tables: Any) -> tuple[Member, ...]:
    """In one order, with those of one skill and style as one, and weights that add up to 1."""
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise InputError('list the members, as in members = [{ skill = 60, style = "mixed" }]')
    if len(tables) > MAX_MEMBERS:
        raise InputError(f"there are {len(tables)} members; the limit is {MAX_MEMBERS}")
    weights: dict[tuple[str, float], float] = {}
    for number, table in enumerate(tables, 1):
        with located(f"member {number}"):
            skill, style, weight = _member(game, table)
        weights[style, skill] = weights.get((style, skill), 0) + weight
    if not (total := math.fsum(weights.values())):
        raise InputError("every weight is 0; give at least one member more")
    found = (Member(k[1], k[0], round(w / total, 12)) for k, w in sorted(weights.items()))
    return tuple(member for member in found if member.weight)


@dataclass(frozen=True)
class Audience:
    name: str
    members: tuple[Member, ...]
    playtests: int | None = None
    explained: bool = True
    groups_differ: bool = False
    is_stale: bool = False
    """It was fitted when `graded` was made from something else, or that cannot be ruled out."""

    @classmethod
    def read(cls, game: "Game", path: str | Path) -> "Audience":
        table = read_toml(path)
        with located(path):
            take_header(table, AUDIENCE_VERSION, game.name, game.rulebook.game_aliases)
            if "members" not in map(fold, table):
                table["members"] = take(table, "member")
            heading = _Heading.read(table, "key")
            members = _members(game, heading.members)
        fit = heading.model_dump(include={"playtests", "explained", "groups_differ"})
        is_stale = bool(heading.based_on) and not game.basis_of_skill.startswith(heading.based_on)
        return cls(Path(path).name, members, is_stale=is_stale, **fit)

    def to_toml(self, game: "Game") -> str:
        heading = {"version": AUDIENCE_VERSION, "game": game.name, "playtests": self.playtests}
        heading |= {} if self.explained else {"explained": False}
        heading |= {"groups_differ": True} if self.groups_differ else {}
        heading["based_on"] = game.basis_of_skill or None
        lines = [toml_line(key, value) for key, value in heading.items() if value is not None]
        members = (f"  {toml_value(member._asdict())}," for member in self.members)
        return "\n".join([*lines, "", "members = [", *members, "]", ""])

    @property
    def cautions(self) -> Iterator[str]:
        fitted = f"playtests that {self.name} was fitted to"
        if self.is_stale:
            yield (
                f"the game's first strategy, or something that it uses, may have changed since "
                f"{self.name} was fitted, and its skills would then play otherwise; calibrate again"
            )
        if not self.explained:
            yield f"no skill explains the {fitted}, so its figures may be far from those people's"
        if self.groups_differ:
            yield f"the groups in the {fitted} differ in skill, and it is only their average"

    @property
    def skill(self) -> float:
        return math.fsum(member.skill * member.weight for member in self.members)

    def shares(self, games: int) -> list[int]:
        """How many of some games each member plays: at least one, and no fewer as they grow.

        This is Adams's method of apportionment, in exact fractions.
        """
        if not games:
            return [0] * len(self.members)
        weights = [Fraction(member.weight) for member in self.members]
        scale = (games - len(weights)) / sum(weights)
        shares = [max(1, math.ceil(weight * scale)) for weight in weights]
        for _ in range(games - sum(shares)):
            shares[max(range(len(shares)), key=lambda n: weights[n] / shares[n])] += 1
        return shares


@dataclass(frozen=True, kw_only=True)
class StandIn(Bot):
    """Holds a seat for an audience. It never plays: each member takes the seat in turn."""

    audience: Audience

    def changed(self, changes: Mapping[str, Any]) -> Bot:
        if own := [name for name in changes if fold(name) in _OWN]:
            raise InputError(
                f"the audience sets {own[0]}; to choose it, give --strategy {GRADED} in its place"
            )
        return super().changed(changes)

    @cached_property
    def _plain(self) -> Bot:
        """With the settings that all the members share."""
        shared = tuple(change for change in self.changes if change[0] not in _OWN)
        return Bot(self.game, self.name, None, shared, self.neighbours)

    @cached_property
    def members(self) -> list[Bot]:
        members = self.audience.members
        return [self._plain.changed({"skill": m.skill, "style": m.style}) for m in members]

    @cached_property
    def mix(self) -> Mix:
        """Where seats are rivals, a style that all of them share hardly moves a seat's rate."""
        _, styles, weights = zip(*self.audience.members, strict=True)
        game: Any = self.game
        return Mix(weights, styles, STYLE_ALLOWANCE * wins_together(game))

    @cached_property
    def label(self) -> str:
        return self.audience.name + self._plain.label.removeprefix(GRADED)

    @cached_property
    def identity(self) -> dict[str, Any]:
        return {name: value for name, value in self._plain.identity.items() if name not in _OWN}

    @cached_property
    def key(self) -> dict[str, Any]:
        members = zip(self.members, self.mix.weights, strict=True)
        return {"audience": [[bot.key, weight] for bot, weight in members]}


def stand_in_for(game: "Game", path: str, neighbours: frozenset[str]) -> Bot:
    return StandIn(game, GRADED, neighbours=neighbours, audience=Audience.read(game, path))
