"""Pig: roll as often as you dare, but a 1 loses the turn's points."""

from tripot.kit import Move, move_kinds, per_seat, setting, strategy, tally, won_by

PLAYERS = 2, 6
ROLL, HOLD = move_kinds("roll", "hold")


class Rules:
    goal = setting(100, "Points that win the game", 1, 500)


class State:
    scores = per_seat(0)
    at_risk = 0
    busts = tally("Turns lost to a 1")


def moves(game):
    return Move(ROLL), Move(HOLD)


def play(game, move):
    if move.kind == HOLD:
        game.scores[game.seat] += game.at_risk
    elif (die := game.roll(6)) > 1:
        game.at_risk += die
        return
    else:
        game.busts += 1
    game.at_risk = 0
    game.next_player()


def outcome(game):
    for seat in range(game.players):
        if game.scores[seat] >= game.rules.goal:
            return won_by(seat)


@strategy
def hold(view, at=20):
    """Holds at so many points, or as soon as that wins."""
    wins = view.scores[view.seat] + view.at_risk >= view.rules.goal
    return Move(HOLD if wins or view.at_risk >= at else ROLL)
