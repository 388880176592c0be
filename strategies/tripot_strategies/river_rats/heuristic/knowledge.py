"""The heuristic's weights, and its table of the chances that wanted cards turn up."""

from typing import Annotated, NamedTuple

import numpy as np

from tripot_evaluators.jit.structs import Array, Struct, new

MAX_SLOTS = 12
SHARES = 64


class Weights(NamedTuple):
    """Found by `scripts/tune`."""

    looks_a_turn: float = 4.28  # tries that the crew gets at a wanted card, in each turn
    looks_a_partner: float = 3.14  # and in each partner's hand
    in_time: float = 0.581  # a card that turns up does so for the right player
    open_card: float = 0.969  # a card in the Market, or known to be a partner's, gets played
    stuck_card: float = 0.308  # so does one of mine, beyond my turns left
    other_targets: float = 0.212  # what the targets besides the best are worth
    face_down_flush: float = 0.649  # a partner's face-down card fits a flush
    face_down_other: float = 0.419
    spare_joker: float = 0.792  # a Joker not yet played will be
    prediction: float = 0.156  # earning a Joker, against winning the round
    heart_bonus: float = 0.192
    spade_bonus: float = 0.0492
    take_margin: float = 0.0406
    wild_margin: float = 0.621
    removal_margin: float = 0.112
    push_margin: float = 0.141
    bust_cost: float = 1.21
    raise_above: float = 0.664
    risky_raise_above: float = 0.652  # when the raise makes a lost round the last


class Knowledge(Struct):
    weights: Weights
    open_cards: Annotated[Array, float, 8]
    stuck_cards: Annotated[Array, float, 8]
    turn_up: Annotated[Array, np.float32, MAX_SLOTS, SHARES + 1, 8]
    """By turns left, the share of the deck that is wanted, and the number of cards needed."""


def _at_least(looks: float) -> Array:
    """The chance of 0 to 7 hits or more, for each share. Plain arithmetic, so it is portable."""
    share = np.arange(SHARES + 1)[:, None] / SHARES
    tail = np.zeros((SHARES + 1, 8))
    tail[:, 0] = 1
    while looks > 0:
        tail[:, 1:] += min(looks, 1) * share * (tail[:, :-1] - tail[:, 1:])
        looks -= 1
    return tail


def _powers(factor: float) -> Array:
    return np.cumprod([1.0] + [factor] * 7)


def build_knowledge(players: int, weights: Weights) -> Knowledge:
    knowledge = new(Knowledge)
    knowledge.weights = weights
    knowledge.open_cards[:] = _powers(weights.open_card)
    knowledge.stuck_cards[:] = _powers(weights.stuck_card)
    for slots in range(MAX_SLOTS):
        looks = slots * weights.looks_a_turn + min(slots, players - 1) * weights.looks_a_partner
        knowledge.turn_up[slots] = _at_least(looks) * _powers(weights.in_time)
    return knowledge
