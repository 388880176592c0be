"""Reading and writing the file of an audience."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tripot.bots.strategy import Bot
from tripot.config.errors import InputError
from tripot.config.files import located, read_toml, take, take_header, toml_line, toml_value
from tripot.config.settings import Fraction, Number, Settings, Switch, Whole, setting
from tripot.config.values import fold, several
from tripot.game.cases.audience import GRADED, MEMBERS_OWN, MIXED, Audience, Member
from tripot.game.interface import StudiedGame
from tripot.stats.anchoring import Anchor, Played

AUDIENCE_VERSION = 2
"""Version 1 had no anchor and no source."""
MAX_MEMBERS = 60
_OF_ANCHOR = ("offset", "offset_doubt", "stretch")


class _MemberTable(Settings):
    skill: Any
    style: Any = MIXED
    weight: Number = setting(1.0, "Its share of the audience, on any scale", 0, 10**9)


class _PlayedTable(Settings):
    rate: Fraction = setting(0.5, "The people's win rate")
    rules: Any = None


def _played(table: Any) -> Played:
    if not isinstance(table, dict):
        raise InputError('write each as { rate = 0.6, rules = ["players=2"] }')
    given = _PlayedTable.read(table, "key")
    return Played(given.rate, tuple(map(str, several(given.rules or []))))


class _Heading(Settings):
    playtests: Whole | None = setting(None, "The games that it was fitted to", 0, 10**9)
    explained: Switch = setting(True, "Whether any skill explains those games")
    groups_differ: Switch = setting(False, "Whether the groups that played them differ in skill")
    based_on: str = setting("", "What `graded` was made from then, if that can change")
    source: str = setting("", "Where its figures come from")
    offset: Number = setting(0.0, "How much more often its people win, in log-odds", -10, 10)
    offset_doubt: Number = setting(0.0, "The standard deviation of that", 0, 10)
    stretch: Number = setting(1.0, "What the allowance for people is multiplied by", 0.1, 10)
    played: Any = None
    members: Any = None

    @property
    def anchor(self) -> Anchor | None:
        with located("played"):
            played = tuple(map(_played, several([] if self.played is None else self.played)))
        anchor = Anchor(self.offset, self.offset_doubt, played, self.stretch)
        return None if anchor == Anchor() else anchor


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
    """From a file, or by the name of one that comes with the game."""
    ready = {} if Path(path).expanduser().is_file() else game.audiences
    name = next((n for n in ready if n == "-".join(fold(path).replace("_", " ").split())), "")
    table = read_toml(ready.get(name, path))
    with located(path):
        take_header(table, AUDIENCE_VERSION, game.name, game.rulebook.game_aliases)
        if "members" not in map(fold, table):
            table["members"] = take(table, "member")
        heading = _Heading.read(table, "key")
        members, anchor = _members(game, heading.members), heading.anchor
    fit = heading.model_dump(include={"playtests", "explained", "groups_differ", "source"})
    is_stale = bool(heading.based_on) and not _basis(game, members).startswith(heading.based_on)
    return Audience(name or Path(path).name, members, is_stale=is_stale, anchor=anchor, **fit)


def format_audience(game: StudiedGame, audience: Audience) -> str:
    heading = {"version": AUDIENCE_VERSION, "game": game.name, "playtests": audience.playtests}
    heading |= {} if audience.explained else {"explained": False}
    heading |= {"groups_differ": True} if audience.groups_differ else {}
    heading["based_on"] = _basis(game, audience.members) or None
    heading["source"] = audience.source or None
    anchor = audience.anchor or Anchor()
    heading |= {
        n: getattr(anchor, n) for n in _OF_ANCHOR if getattr(anchor, n) != getattr(Anchor(), n)
    }
    lines = [toml_line(key, value) for key, value in heading.items() if value is not None]
    played = [{"rate": rate, "rules": list(rules)} for rate, rules in anchor.played]
    for name, tables in ("played", played), ("members", [m._asdict() for m in audience.members]):
        lines += ["", f"{name} = [", *(f"  {toml_value(t)}," for t in tables), "]"] * bool(tables)
    return "\n".join([*lines, ""])
