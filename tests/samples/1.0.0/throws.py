"""Reads every name of the Ruskof kit, so that a change in any of them changes its games."""

from tripot.ruskof.kit import NO_DICE, Move, View

SAFETY = 3.0


def table(view: View) -> int:
    total = view.throws + view.allowed + view.leading + view.to_follow + view.tokens[view.seat]
    for dice in (view.dice, view.best, view.worst):
        if dice != NO_DICE:
            total += view.rank(dice) + view.value(dice)
    return total


def score(view: View, move: Move, pull: int) -> float:
    safety = 0.0 if view.leading else view.chance_to_beat(move, view.worst)
    return view.expected_value(move) + SAFETY * safety + (pull + sum(move.keep) + move.tap) % 3


def choose(view: View) -> Move:
    view.memory[63] += 1
    pull = table(view) + view.memory[63] + int(3 * view.random())
    scores = [score(view, move, pull) for move in view.moves]
    return view.moves[scores.index(max(scores))]
