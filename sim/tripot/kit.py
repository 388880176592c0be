"""For writing a game of your own, as one Python file. See docs/your-own-game.md.

`import *` gives only the names in `__all__`, lest a later one hide something of a file's own.
"""
# ruff: noqa: F401

from tripot.own_game.language.built_in import built_in
from tripot.own_game.language.declarations import (
    face_down,
    face_up,
    hands,
    hidden_dice,
    per_seat,
    roles,
    rounds,
    score,
    secret_number,
    setting,
    sheet,
    strategy,
    tally,
)
from tripot.own_game.language.moves import Move, handfuls, move_kinds, move_with, secret_move
from tripot.own_game.language.outcomes import BY_SCORE, DRAW, LOST, WON, won_by
from tripot.own_game.language.together import choose_together
from tripot.own_game.language.tracking import hint, show

__all__ = [
    "DRAW",
    "LOST",
    "WON",
    "Move",
    "built_in",
    "face_down",
    "face_up",
    "hands",
    "hidden_dice",
    "move_kinds",
    "per_seat",
    "setting",
    "strategy",
    "tally",
    "won_by",
]
