"""Finding a game: a built-in one, one that a package adds, or a designer's file."""

import os
from functools import cache
from importlib import import_module, metadata
from types import ModuleType
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import one_of, split_settings

BUILT_IN = {"river-rats": "tripot.river_rats", "ruskof": "tripot.ruskof"}
"""Each package has a module `game` with its `GAME`, and `commands` with its own `COMMANDS`."""
GAME_ALIASES = {"421": "ruskof"}
_READER = "tripot.own_game.game"


@cache
def installed(group: str) -> dict[str, metadata.EntryPoint]:
    return {point.name: point for point in metadata.entry_points(group=f"tripot.{group}")}


def load_entry(point: metadata.EntryPoint) -> Any:
    try:
        return point.load()
    except Exception as error:
        raise InputError(f"{point.value} cannot be loaded: {error!r}") from None


def game_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *sorted(installed("games"))]))


def is_file(text: object) -> bool:
    return split_settings(str(text).strip())[0].lower().endswith(".py")


def game_name(name: object) -> str:
    """Of an installed game."""
    if name in BUILT_IN:
        return str(name)
    try:
        return one_of("game", name, game_names(), GAME_ALIASES)
    except InputError:
        if os.path.isfile(f"{name}.py"):  # noqa: PTH113 (it takes any text without an error)
            raise InputError(f'unknown game "{name}"; did you mean {name}.py?') from None
        raise


def find_game(text: object) -> Any:
    """From `NAME` or `FILE.py`. A game that is written as a file takes `@compiled=no`."""
    name, *settings = split_settings(str(text).strip())
    if is_file(name):
        return import_module(_READER).read_game(name, settings)
    if (name := game_name(name)) in BUILT_IN:
        if settings:
            raise InputError(f"{name} takes no @{settings[0]}; change a rule with --set")
        return import_module(f"{BUILT_IN[name]}.game").GAME
    module = load_entry(installed("games")[name])
    if not isinstance(module, ModuleType):
        raise InputError(f'the entry point of the game "{name}" must name a module')
    return import_module(_READER).read_game(module.__file__, settings, name, module.__package__)


def own_options() -> dict[str, dict[str, str]]:
    """By built-in game: the options that pick its setups, with their help."""
    return {game: getattr(import_module(home), "_OPTIONS", {}) for game, home in BUILT_IN.items()}


def own_commands(game: str) -> Any:
    """For each of a game's own commands, its options and what answers it."""
    return import_module(f"{BUILT_IN[game]}.commands").COMMANDS if game in BUILT_IN else {}
