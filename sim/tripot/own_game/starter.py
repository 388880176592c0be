"""Mostly makes the first legal move. Put your own judgement in `score`."""

WHIM = 2.0  # A number in capitals is a setting: FILE.py@whim=5


def score(view, place):
    """`view` has the fields of the game's State, with the piles that you cannot see hidden."""
    return WHIM * view.random() - place


def choose(view):
    """Return one of view.moves."""
    moves = view.moves
    return moves[max(range(len(moves)), key=lambda place: score(view, place))]
