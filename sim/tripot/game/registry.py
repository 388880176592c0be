"""Finding a game: a built-in one, one that a package adds, or a designer's file."""

from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING

from tripot.config.errors import InputError
from tripot.config.values import split_settings
from tripot.game.installed import BUILT_IN, built_in, game_name, installed, is_file, load_entry

if TYPE_CHECKING:  # It loads numba, which `--help` does without.
    from tripot.game.interface import Game


def _read(*file: object) -> "Game":
    reader: Callable[..., Game] = built_in("own", "reader")
    return reader(*file)


def find_game(text: object) -> "Game":
    """From `NAME` or `FILE.py`. A game that is written as a file takes `@compiled=no`."""
    name, *settings = split_settings(str(text).strip())
    if is_file(name):
        return _read(name, settings)
    if (name := game_name(name)) in BUILT_IN:
        if settings:
            raise InputError(f"{name} takes no @{settings[0]}; change a rule with --set")
        game: Game = built_in(name, "game")
        return game
    module = load_entry(installed("games")[name])
    if not isinstance(module, ModuleType):
        raise InputError(f'the entry point of the game "{name}" must name a module')
    return _read(module.__file__, settings, name, module.__package__)
