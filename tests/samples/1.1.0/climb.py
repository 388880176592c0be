"""Climb: a race for three, in Python that is not compiled. It has one kind of move and no start."""

import json
from pathlib import Path

from tripot.kit import Move, move_kinds, per_seat, won_by

PLAYERS = 3
TAKE = move_kinds("take path {}")
PATHS = json.loads(Path(__file__).with_name("paths.json").read_text())


class State:
    height = per_seat()


def moves(game):
    return [Move(TAKE, int(number)) for number in PATHS]


def play(game, move):
    path = PATHS[str(move.value)]
    game.height[game.seat] += path["gain"] if game.roll(6) >= path["needs"] else 0
    game.next_player()


def outcome(game):
    for seat, height in enumerate(game.height):
        if height >= 6:
            return won_by(seat) if height == 6 else won_by(seat, (seat + 1) % 3)
