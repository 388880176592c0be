"""Dive: spend your secret dice of air to reach the wreck, against an unseen current."""

from tripot.kit import LOST, WON, Move, hidden_dice, move_kinds, setting, strategy, tally

PLAYERS = 1, 3
COOPERATIVE = True
MODES = {"lagoon": {"wreck": 8}, "reef": {}, "trench": {"wreck": 13, "rests": 1}}
MAX_MOVES = 200
SWIM, REST = move_kinds("swim {}", "rest")


class Rules:
    wreck = setting(11, "How deep the wreck lies", 5, 20)
    rests = setting(2, "Times that the divers may rest", 0, 4)


class State:
    air = hidden_dice(sides=6, size=8)
    current = hidden_dice(sides=3, owned=False)
    depth = 0
    rested = tally("Rests taken")


def move_name(move):
    return f"swim {move.value} fathoms" if move.kind == SWIM else "catch breath"


def start(game):
    for die in range(6):
        game.air[die % game.players].add(game.roll())
        game.current.add(game.roll(3))


def moves(game):
    for face in range(1, 7):
        if face in game.air[game.seat]:
            yield Move(SWIM, face)
    if game.rested < game.rules.rests:
        yield Move(REST)


def play(game, move):
    air = game.air[game.seat]
    if move.kind == SWIM:
        air.remove(move.value)
        game.depth += move.value - game.current.draw()
    else:
        air[air.index(min(air))] = game.roll(6)
        game.rested += 1
    game.next_player()


def outcome(game):
    if game.depth >= game.rules.wreck:
        return WON
    if not game.air[game.seat]:
        return LOST


@strategy
def steady(view, low=2):
    """Rests on a low die, and otherwise swims with its highest."""
    air = view.air[view.seat]
    if min(air) <= low and Move(REST) in view.moves:
        return Move(REST)
    return Move(SWIM, max(air))
