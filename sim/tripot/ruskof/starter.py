"""Throws for tokens when it leads, and to escape the worst result when it follows."""

from tripot.ruskof.kit import Move, View

SAFETY = 3.0  # A number in capitals is a setting: FILE.py@safety=5


def score(view: View, move: Move) -> float:
    tokens = view.expected_value(move)
    if view.leading:
        return tokens
    return tokens + SAFETY * view.chance_to_beat(move, view.worst) - 0.01 * move.tap


def choose(view: View) -> Move:
    """Return one of view.moves."""
    scores = [score(view, move) for move in view.moves]
    return view.moves[scores.index(max(scores))]
