"""Shut the Box: throw two dice, and shut tiles that add up to them until none is left."""

from tripot.kit import LOST, WON, Move, count, face_up, kinds, setting, strategy

PLAYERS = 1
SHUT = kinds(
    "shut {}"
)  # Its number is a set of tiles: tile 1 counts 1, tile 2 counts 2, then 4, 8...


class Rules:
    tiles = setting(9, "Tiles in the box, numbered from 1", 2, 12)


class State:
    open_tiles = face_up()
    dice = 0
    tiles_shut = count("Tiles that are shut at the end")


def throw(game):
    game.dice = game.roll(6) + game.roll(6)


def start(game):
    for tile in range(1, game.rules.tiles + 1):
        game.open_tiles.add(tile)
    throw(game)


def moves(game):
    sets = [(0, 0)]  # Each set of open tiles, with its sum.
    for tile in game.open_tiles:
        sets += [
            (tiles + 2 ** (tile - 1), sum_ + tile)
            for tiles, sum_ in sets
            if sum_ + tile <= game.dice
        ]
    return [Move(SHUT, tiles) for tiles, sum_ in sets if sum_ == game.dice]


def tiles_of(move):
    return [tile for tile in range(1, 13) if move.value >> (tile - 1) & 1]


def play(game, move):
    for tile in tiles_of(move):
        game.open_tiles.remove(tile)
        game.tiles_shut += 1
    throw(game)


def outcome(game):
    if not game.open_tiles:
        return WON
    if not moves(game):
        return LOST


def move_name(move):
    return "shut " + "+".join(map(str, tiles_of(move)))


@strategy
def highest(view):
    """Shuts the set with the highest tile."""
    return max(view.moves, key=lambda move: move.value)
