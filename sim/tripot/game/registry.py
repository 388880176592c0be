"""Finding games, and the strategies and other parts that are installed for them."""

from functools import cache
from importlib import import_module, metadata
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import one_of

GAMES = {"river-rats": "tripot.river_rats.game", "ruskof": "tripot.ruskof.game"}
"""The module that holds each game's `GAME`."""
GAME_ALIASES = {"421": "ruskof"}


def game_name(name: str) -> str:
    return one_of("game", name, GAMES, GAME_ALIASES)


def find_game(name: str) -> Any:
    return import_module(GAMES[game_name(name)]).GAME


@cache
def installed(group: str, game: str) -> dict[str, metadata.EntryPoint]:
    """The entry points of `tripot.GROUP` that are called `GAME.NAME`, by name."""
    points = metadata.entry_points(group=f"tripot.{group}")
    return {p.name.removeprefix(f"{game}."): p for p in points if p.name.startswith(f"{game}.")}


def find_part(game: str, part: str) -> Any:
    """A game's `mistakes`, `adviser` or `trainer`."""
    if part not in installed("parts", game):
        raise InputError(f"{game} has no {part}")
    return installed("parts", game)[part].load()
