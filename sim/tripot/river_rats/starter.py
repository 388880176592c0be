"""Collects one suit, and raises when it is ahead.

To change one habit of a built-in bot instead, see `built_in` in the manual's habits.md.
"""

from tripot.river_rats.kit import (
    DISCARD,
    DRAW,
    PASS,
    PLAY,
    RAISE,
    SWAP,
    TAKE,
    WILD,
    Move,
    View,
    count_suit,
)

RAISE_AT = 4  # A number in capitals is a setting: FILE.py@raise_at=5


def in_reach(view: View, suit: int) -> int:
    return count_suit(view.collective + view.hand + view.market + view.partner_cards, suit)


def best_suit(view: View) -> int:
    worth = [2 * count_suit(view.collective, suit) + in_reach(view, suit) for suit in range(4)]
    return worth.index(max(worth))


def score(view: View, move: Move, suit: int) -> float:
    fits = move.card.suit == suit
    if move.kind in (PLAY, TAKE):
        return 2 if fits else -1
    if move.kind == SWAP:
        return 1 if move.other.suit == suit and not fits else -1
    if move.kind == DISCARD:
        return -1 if fits else 1
    if move.kind == RAISE:
        return in_reach(view, suit) - RAISE_AT + 0.5
    if move.kind == WILD:
        return 3 if view.slots == 1 and view.win_chance(view.collective_after(move)) > 0.5 else -2
    return 0 if move.kind in (DRAW, PASS) else -2


def choose(view: View) -> Move:
    """Return one of view.moves."""
    suit = best_suit(view)
    scores = [score(view, move, suit) for move in view.moves]
    return view.moves[scores.index(max(scores))]
