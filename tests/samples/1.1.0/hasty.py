"""A strategy for Dive in a file of its own."""

import dive

REST_BELOW = 3


def choose(view):
    if max(view.air[view.seat]) < REST_BELOW and view.moves[-1].kind == dive.REST:
        return view.moves[-1]
    return view.moves[0]
