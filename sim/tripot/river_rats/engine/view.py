"""What follows from a view."""

from tripot.river_rats.engine.state import NONE, Rules, View
from tripot_evaluators.cards import DECK, KING, KINGS, SPADES, Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.masks import card_of, only, suit_of


@inlined
def ability(view: View, rules: Rules, suit: int) -> int:
    """The size of this Rat's ability if it is being fought, or else 0."""
    return where(view.rat == suit, rules.ability[suit], 0)


@inlined
def reward(view: View, rules: Rules, suit: int) -> int:
    """The size of this Rat's reward if it is beaten, or else 0."""
    return where(view.beaten_rat == suit, rules.reward[suit], 0)


@inlined
def rat_limit(view: View, rules: Rules) -> int:
    return where(view.beaten_rat == NONE, rules.rat_debt_limit, rules.second_rat_debt_limit)


@inlined
def rat_kings(view: View) -> Cards:
    beaten = where(view.beaten_rat == NONE, view.rat, view.beaten_rat)
    return only(card_of(KING, view.rat)) | only(card_of(KING, beaten))


@inlined
def plays_face_down(view: View, rules: Rules) -> bool:
    return view.collective_count < ability(view, rules, SPADES)


@inlined
def owns_power(view: View, rules: Rules, suit: int) -> bool:
    return (view.aces[view.seat] == suit) & (rules.power[suit] != 0)


@inlined
def has_power(view: View, rules: Rules) -> bool:
    """Whether the card just played lets this player use the Ace power."""
    return owns_power(view, rules, suit_of(view.played))


@inlined
def can_deal(view: View) -> bool:
    return view.deck_size > 0 or view.discards != 0 or view.unseen_discard_count > 0


@inlined
def next_seat(view: View, seat: int) -> int:
    return where(seat + 1 == view.players, 0, seat + 1)


@inlined
def partners_cards(view: View) -> Cards:
    """The cards that the other players are known to hold."""
    return (view.known[0] | view.known[1] | view.known[2] | view.known[3]) & ~view.known[view.seat]


@inlined
def unknown_face_down(view: View) -> int:
    return view.collective_count - count(view.collective & ~view.pushed | view.known_face_down)


@compiled
def unseen(view: View) -> Cards:
    """The cards whose place this player does not know."""
    held = view.hand | partners_cards(view) | view.set_aside
    table = view.market | view.collective | view.known_face_down | view.rat_cards
    gone = view.discards | view.debt_seen | only(view.prediction_card)
    return DECK & ~(held | table | gone)


@inlined
def likely_deck(view: View, cards: Cards) -> Cards:
    """Those unseen `cards` that the present deck was made of."""
    return cards & view.shuffled if cards & view.shuffled else cards


@inlined
def possible_second_rats(view: View, cards: Cards) -> Cards:
    """Those unseen `cards` that may be the second Rat."""
    return cards & KINGS & ~view.ever_shuffled if view.beaten_rat == NONE else 0
