"""For writing a game of your own, as one Python file. See docs/your-own-game.md."""

from tripot.own_game.language.built_in import built_in
from tripot.own_game.language.declarations import (
    face_down,
    face_up,
    hands,
    hidden_dice,
    per_seat,
    setting,
    strategy,
    tally,
)
from tripot.own_game.language.moves import DRAW, LOST, WON, Move, move_kinds, won_by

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
