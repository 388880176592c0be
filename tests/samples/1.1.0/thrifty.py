"""A Ruskof strategy that asks a built-in one, except while the pot is full."""

from tripot.ruskof.kit import built_in

coach = built_in("greedy")


def choose(view):
    return view.moves[0] if view.pot > 10 else coach(view)
