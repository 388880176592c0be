"""Collects one suit or equal ranks, and raises when it is ahead."""

from tripot.river_rats.kit import (
    DRAW,
    PASS,
    PLAY,
    RAISE,
    TAKE,
    WILD,
    Card,
    Move,
    View,
    count_rank,
    count_suit,
)

RAISE_ABOVE = 0.7  # A number in capitals is a setting: FILE.py@raise_above=0.8
TAKE_ABOVE = 5


def fit(view: View, card: Card) -> float:
    """How well a card goes with the collective hand, and with the cards in reach."""
    near = view.hand + view.market + view.partner_cards
    suited = 5 * count_suit(view.collective, card.suit) + count_suit(near, card.suit)
    paired = 3 * count_rank(view.collective, card.rank) + count_rank(near, card.rank)
    return max(suited, paired) + card.rank / 100


def score(view: View, move: Move) -> float:
    if move.kind == PLAY:
        return fit(view, move.card)
    if move.kind == TAKE:
        return fit(view, move.card) - TAKE_ABOVE
    if move.kind == RAISE:
        return view.win_chance(view.collective) - RAISE_ABOVE
    if move.kind == WILD and view.slots == 1:
        return 20 * view.win_chance(view.collective_after(move)) - 10
    return 0.0 if move.kind in (DRAW, PASS) else -1.0


def choose(view: View) -> Move:
    """Return one of view.moves."""
    scores = [score(view, move) for move in view.moves]
    return view.moves[scores.index(max(scores))]
