"""Shut the Box: throw two dice, and shut tiles that add up to them until none is left."""

from tripot.kit import LOST, WON, Move, face_up, move_kinds, setting, strategy, tally

PLAYERS = 1
SHUT = move_kinds("shut {}")  # Its number is a set of tiles, with a bit for each.


class Rules:
    tiles = setting(9, "Tiles in the box, numbered from 1", 2, 12)


class State:
    open_tiles = face_up()
    dice = 0
    tiles_shut = tally("Tiles that are shut at the end")


def tiles_in(bits):
    return [tile for tile in range(1, 13) if bits >> tile & 1]


SETS = [(bits, sum(tiles_in(bits))) for bits in range(2, 2**13, 2) if sum(tiles_in(bits)) <= 12]
"""Every set of tiles that two dice can shut, with its sum."""


def throw(game):
    game.dice = game.roll(6) + game.roll(6)


def start(game):
    for tile in range(1, game.rules.tiles + 1):
        game.open_tiles.add(tile)
    throw(game)


def moves(game):
    still_open = 0
    for tile in game.open_tiles:
        still_open += 1 << tile
    return [
        Move(SHUT, bits) for bits, total in SETS if total == game.dice and bits & still_open == bits
    ]


def play(game, move):
    for tile in tiles_in(move.value):
        game.open_tiles.remove(tile)
        game.tiles_shut += 1
    throw(game)


def outcome(game):
    if not game.open_tiles:
        return WON
    if not moves(game):
        return LOST


def move_name(move):
    return "shut " + "+".join(map(str, tiles_in(move.value)))


@strategy
def highest(view):
    """Shuts the set with the highest tile."""
    return max(view.moves, key=lambda move: move.value)
