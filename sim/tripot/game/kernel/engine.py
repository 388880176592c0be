"""What compiled code knows of any game: a small state machine, and who sees what."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.structs import Array, Struct

OVER, FAULT = -1, -2
"""In place of the seat to move. A fault is an error in a designer's own code."""
LOSS, DRAW, WIN = range(3)
"""What a finished game is worth to a seat."""
MAX_SEATS = 12
MAX_LEGAL_MOVES = 1024
MAX_STATE_WORDS = 26_000


class Moves(Struct):
    """A move is a number that is never negative."""

    length: int
    items: Annotated[Array, np.int64, MAX_LEGAL_MOVES]


class Opaque(Struct):
    """Some game's view, rules or state, in code that serves every game."""

    word: int


@inlined
def fixed_rules(view: Any, rules: Any) -> Any:
    return rules


class Engine(NamedTuple):
    """A game's structs, and the compiled functions that play it."""

    State: Any
    """Its field `counts` starts with the whole numbers that are tallied for each game."""
    View: Any
    Rules: Any
    Setup: Any
    """What is fixed for a row of games besides the rules, such as who meets whom."""
    set_table: Callable[..., None]
    """`(game, setup, players, stream)`: clear the game. All its luck comes from the stream."""
    start: Callable[..., None]
    """`(game, rules)`: run on to the first choice."""
    turn: Callable[..., int]
    """`(game)`: the seat to move, OVER or FAULT."""
    look: Callable[..., Any]
    """`(game, rules)`: the view of that seat."""
    list_moves: Callable[..., None]
    """`(view, rules, moves)`"""
    apply: Callable[..., None]
    """`(game, rules, move)`: make a legal move, and run on to the next choice."""
    imagine: Callable[..., int]
    """`(view, rules, luck, world)`: draw a game that agrees with the view. Gives its new luck."""
    score: Callable[..., int]
    """`(game, seat)`: LOSS, DRAW or WIN."""
    rules_in_force: Callable[..., Any] = fixed_rules
    """`(view, rules)`: the rules that a strategy is handed, where they change during a game."""
    points: Callable[..., int] | None = None
    """`(game, seat)`: by how much a finished game's score favours the seat, if it can have one."""
    was_shown: Callable[..., int] | None = None
    """`(game, seat)`: 1 if the last move showed that seat a hidden card."""
    any_move: Callable[..., int] | None = None
    """`(game, player)`: the move of `random`, if the engine can find it with no view."""


class Hooks(Struct):
    """The addresses of a game's kernels, by which a bot that is compiled once plays any game."""

    imagine: int
    step: int
    look: int
    rules_in_force: int  # 0 where the rules never change during a game
    list_moves: int
    score: int
