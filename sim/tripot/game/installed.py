"""The installed games, by name. Entry points lead up to them, and load only what is asked."""

import os
from functools import cache
from importlib import metadata
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import one_of, split_settings

BUILT_IN = ("river-rats", "ruskof")
GAME_ALIASES = {"421": "ruskof"}


@cache
def installed(group: str) -> dict[str, metadata.EntryPoint]:
    return {point.name: point for point in metadata.entry_points(group=f"tripot.{group}")}


def load_entry(point: metadata.EntryPoint) -> Any:
    try:
        return point.load()
    except Exception as error:
        raise InputError(f"{point.value} cannot be loaded: {error!r}") from None


@cache
def built_in(game: str, part: str) -> Any:
    """Its `game`, `wording`, `commands`, `options`, or a command's answer. None if it has none."""
    points = metadata.distribution("tripot").entry_points.select(group="tripot.built_in")
    return next((point.load() for point in points if point.name == f"{game}.{part}"), None)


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


def own_options(game: str) -> dict[str, str]:
    """The options that pick its setups, with their help."""
    return built_in(game, "options") or {}


def own_commands(game: str) -> dict[str, Any]:
    """The options of each of a game's own commands."""
    return built_in(game, "commands") or {}
