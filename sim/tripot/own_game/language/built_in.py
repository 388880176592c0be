"""Asking a built-in strategy, in a designer's game."""

from collections.abc import Callable
from typing import Any

from tripot.bots.delegation import BuiltIn
from tripot.own_game.language.moves import Move, move_of
from tripot_evaluators.jit import compiled


@compiled
def _readable(view: Any, code: int) -> Move:
    return move_of(code)


def built_in(name: str) -> Callable[[Any], Move]:
    """A function that gives the move of a built-in strategy, such as `built_in("search")(view)`.

    Make it once, outside any function. The name takes settings, as on the command line.
    """
    return BuiltIn(name, _readable)
