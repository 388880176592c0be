"""Reading and writing the file of an audience."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tripot.bots.strategy import Bot
from tripot.config.errors import InputError
from tripot.config.files import located, read_toml, take, take_header, toml_line, toml_value
from tripot.config.settings import Number, Settings, Switch, Whole, setting
from tripot.config.values import fold
from tripot.game.cases.audience import GRADED, MEMBERS_OWN, MIXED, Audience, Member
from tripot.game.interface import StudiedGame

AUDIENCE_VERSION = 1
MAX_MEMBERS = 60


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


def _member(game: StudiedGame, table: Mapping[str, Any]) -> Member:
    given = _MemberTable.read(table, "key")
    model = Bot(game, GRADED).strategy.settings
    skill, style = (model.read_field(name, getattr(given, name)) for name in MEMBERS_OWN)
    return Member(skill, style, given.weight)


def _members(game: StudiedGame, tables: Any) -> tuple[Member, ...]:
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


def _basis(game: StudiedGame, members: tuple[Member, ...]) -> str:
    return game.basis_of_skill(max(member.skill for member in members))


def read_audience(game: StudiedGame, path: str | Path) -> Audience:
    table = read_toml(path)
    with located(path):
        take_header(table, AUDIENCE_VERSION, game.name, game.rulebook.game_aliases)
        if "members" not in map(fold, table):
            table["members"] = take(table, "member")
        heading = _Heading.read(table, "key")
        members = _members(game, heading.members)
    fit = heading.model_dump(include={"playtests", "explained", "groups_differ"})
    is_stale = bool(heading.based_on) and not _basis(game, members).startswith(heading.based_on)
    return Audience(Path(path).name, members, is_stale=is_stale, **fit)


def format_audience(game: StudiedGame, audience: Audience) -> str:
    heading = {"version": AUDIENCE_VERSION, "game": game.name, "playtests": audience.playtests}
    heading |= {} if audience.explained else {"explained": False}
    heading |= {"groups_differ": True} if audience.groups_differ else {}
    heading["based_on"] = _basis(game, audience.members) or None
    lines = [toml_line(key, value) for key, value in heading.items() if value is not None]
    members = (f"  {toml_value(member._asdict())}," for member in audience.members)
    return "\n".join([*lines, "", "members = [", *members, "]", ""])
