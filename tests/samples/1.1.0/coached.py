"""A strategy for Dive in a file of its own: it asks a search, but never rests at the surface."""

import dive
from tripot.kit import built_in

coach = built_in("search@worlds=4")


def choose(view):
    move = coach(view)
    return view.moves[0] if move.kind == dive.REST and view.depth <= 0 else move
