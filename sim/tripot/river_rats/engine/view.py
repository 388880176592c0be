"""What follows from a view."""

from tripot.river_rats.engine.state import Rules, View
from tripot_evaluators.cards import DECK, Cards
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.jit.structs import dtype_of, struct_at
from tripot_evaluators.masks import only, suit_of

_RULES_BYTES = dtype_of(Rules).itemsize


@inlined
def rules_at(address: int, place: int = 0) -> Rules:
    """The record at an address, or a later one in the row that starts there."""
    return struct_at(address + place * _RULES_BYTES, Rules)


@inlined
def rules_of(view: View) -> Rules:
    """The rules of the present fight."""
    return rules_at(view.fight)


@inlined
def plays_face_down(view: View, rules: Rules) -> bool:
    cards = rules.face_down_cards
    return cards > 0 and view.collective_count < rules.dealt_in_cards + cards


@inlined
def owns_power(view: View, rules: Rules, suit: int) -> bool:
    return (view.aces[at(view.seat)] == suit) & (rules.power[at(suit)] != 0)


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
    known = view.known[0] | view.known[1] | view.known[2] | view.known[3]
    return known & ~view.known[at(view.seat)]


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
def possible_rats(view: View, cards: Cards) -> Cards:
    """Those unseen `cards` that may be the King of a Rat still to come."""
    rules = rules_of(view)
    return cards & rules.box_kings & ~view.ever_shuffled if rules.rats_to_come else 0
