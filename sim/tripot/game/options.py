"""The kinds of option that commands, Python functions and experiment files share."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, create_model

from tripot.config import values
from tripot.config.errors import InputError
from tripot.config.rulebook import Rulebook, Variant
from tripot.config.settings import Settings, Whole, setting
from tripot.game.installed import BUILT_IN, own_options

MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
MAX_PLAYERS = 12
"""As the engine's MAX_SEATS, which cannot be imported without numba."""
WORKERS_HELP = "How many cores to use (default: all). It never changes a result"
REPEATED = "repeated"
"""Marks an option whose repeats on the command line stay apart, rather than join as a list."""


def _named(value: Any) -> Any:
    """A function goes by a text, as other strategies do."""
    if not callable(value):
        return value
    from tripot.user_code.given_function import token_for

    return token_for(value)


def _text(value: Any) -> str:
    value = _named(value)
    if not isinstance(value, str | os.PathLike | int | float) or not str(value).strip():
        raise InputError(f"expected a name or a path, not {str(value)[:40]!r}")
    return str(value).strip()


def _some(value: Any) -> list[Any]:
    items = values.several(value)
    if not items:
        raise InputError("the list is empty")
    return items


def _alternatives(given: Any) -> dict[str, list[Any]]:
    """`NAME=A,B` texts or a table, as lists by name. A repeated name adds to its list."""
    table: dict[str, list[Any]] = {}
    for part in given if isinstance(given, list | tuple) else [given]:
        for name, value in values.assignments(part).items():
            table.setdefault(name, []).extend(_some(value))
    return table


def _plain(value: Any) -> Any:
    """As JSON can hold it: NumPy's numbers and paths become Python's numbers and text."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    value = value.item() if hasattr(value, "item") else _named(value)
    return value if isinstance(value, bool | int | float | str) else str(value)


def _file_or_table(value: Any) -> Any:
    return _plain(dict(value)) if isinstance(value, Mapping) else _text(value)


Text = Annotated[str, BeforeValidator(_text)]
FileOrTable = Annotated[Any, BeforeValidator(_file_or_table)]
Value = Annotated[Any, BeforeValidator(_plain)]
Names = Annotated[list[Text], BeforeValidator(_some)]
Counts = Annotated[list[Whole], BeforeValidator(_some)]
Assignments = Annotated[dict[str, Value], BeforeValidator(values.assignments), REPEATED]
Alternatives = Annotated[dict[str, list[Value]], BeforeValidator(_alternatives), REPEATED]


def required(meaning: str) -> Any:
    return Field(description=meaning)


class Options(Settings):
    @classmethod
    def of(cls, given: dict[str, Any]) -> Any:
        """None stands for an option that is left out."""
        return cls.read({k: v for k, v in given.items() if v is not None}, "option")


class RulesOptions(Options):
    edition: Text | None = setting(None, "Play this edition. `tripot rules GAME` lists them")
    rules: FileOrTable = setting(
        None, "Take changes of rules from this file. `tripot rules GAME --format toml` prints one"
    )
    set: Assignments = setting(
        {},
        "Change one setting, as NAME=VALUE, or in one mode only, as MODE.NAME=VALUE. May be "
        "repeated. `tripot rules GAME` lists the settings",
    )

    def variant(self, book: Rulebook) -> Variant:
        return book.open(self.edition, self.rules).changed(self.set, Path()).checked()


OWN_OPTIONS = {
    name: text for game in (*BUILT_IN, "own") for name, text in own_options(game).items()
}
_fields: Any = {name: (Names | None, setting(None, text)) for name, text in OWN_OPTIONS.items()}
_GamesOwn: Any = create_model("GamesOwn", __base__=RulesOptions, **_fields)


class CaseOptions(_GamesOwn):
    """Who plays, and under which conditions."""

    players: Counts | None = setting(
        None, "The number of players (default 2). A list, such as 2,3,4, gives a row for each"
    )
    strategy: Names | None = setting(
        None,
        "The bot that sits in every seat: a name that `tripot strategies` lists, or your FILE.py. "
        "Its settings follow it, as in graded@skill=40. A list gives a row for each",
    )
    seats: Names | None = setting(
        None,
        "A bot for each seat, such as graded,random,random, in place of --players and --strategy",
    )
    mode: Names | None = setting(
        None,
        "The modes of difficulty to play, such as normal,expert, or all. By default, simulate "
        "plays all of them, and other commands play the usual one",
    )
    seed: Whole | None = setting(
        None,
        "Any whole number. The same seed gives the same games. By default, one is picked and shown",
        0,
        MAX_SEED,
    )
