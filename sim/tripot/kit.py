"""For writing a game of your own, as one Python file. See docs/your-own-game.md."""

from tripot.own_game.declarations import (
    count,
    face_down,
    face_up,
    hands,
    per_seat,
    setting,
    strategy,
)
from tripot.own_game.moves import DRAW, LOST, WON, Move, kinds, won_by

__all__ = [
    "DRAW",
    "LOST",
    "WON",
    "Move",
    "count",
    "face_down",
    "face_up",
    "hands",
    "kinds",
    "per_seat",
    "setting",
    "strategy",
    "won_by",
]
