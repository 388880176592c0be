"""The position just after a move, before any card that it deals is seen."""

from tripot.river_rats.engine import moves
from tripot.river_rats.engine.moves import Move, card_in, incoming, kind_of
from tripot.river_rats.engine.state import NONE, PUSHING, Rules, View
from tripot.river_rats.engine.view import (
    has_power,
    likely_deck,
    owns_power,
    partners_cards,
    plays_face_down,
    unknown_face_down,
    unseen,
)
from tripot_evaluators.cards import DIAMONDS, JOKER, Cards
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.structs import Struct
from tripot_evaluators.masks import only, suit_of
from tripot_evaluators.ranking import Value, value_of


class After(Struct):
    deck: Cards  # where the next cards come from
    share_a_card: int  # of it, in 24ths, times 2**16
    later_deck: Cards  # and after a shuffle that is near
    partners: Cards
    unknown_face_down: int
    prediction: int  # if a Joker can still be earned

    collective: Cards
    hand: Cards
    market: Cards
    face_down: Cards  # my own
    slots: int  # left in the collective hand
    my_slots: int
    room: int  # the cards that a target may lack: the slots, and a wild card
    reach: int  # and with a swap, or a face-down card that fits
    filling: bool  # I am still to play in this turn
    action: int  # the suit of an action that I may still use, or NONE
    played: Cards
    incoming: Cards  # what a swap could then bring in
    stake: int
    jokers: int
    valued: Cards  # the last collective hand that was valued, which most moves leave alone
    value: Value


_NEAR_SHUFFLE = 10


@inlined
def survey(after: After, view: View) -> None:
    """Fill in what no move changes."""
    after.deck = likely_deck(view, unseen(view)) if view.deck_size else view.discards
    after.share_a_card = (24 << 16) // max(1, count(after.deck))
    after.later_deck = view.discards if view.deck_size < _NEAR_SHUFFLE else 0
    after.valued = NONE
    after.partners = partners_cards(view)
    after.unknown_face_down = unknown_face_down(view)
    after.prediction = view.prediction if view.locked_jokers else NONE


@inlined
def value_made(after: After) -> Value:
    """Of the collective hand, without its Joker."""
    if after.valued != after.collective:
        after.valued, after.value = after.collective, value_of(after.collective & ~JOKER)
    return after.value


@inlined
def _move_cards(after: After, view: View, rules: Rules, move: Move) -> None:
    kind, card = kind_of(move), only(card_in(move))
    if kind in (moves.TAKE, moves.OFFER):
        after.hand ^= card
        after.market ^= card
    elif kind == moves.PLAY:
        after.hand ^= card
        after.collective |= card
        after.face_down |= card if plays_face_down(view, rules) else 0
    elif kind == moves.SWAP:
        both = card | only(incoming(move))
        after.collective ^= both
        after.hand ^= both if after.hand & both else 0
        after.market ^= both if after.market & both else 0
    elif kind == moves.DISCARD:
        after.hand &= ~card
        after.market &= ~card
    elif kind == moves.WILD:
        after.collective |= JOKER


@inlined
def _open_action(view: View, rules: Rules, move: Move) -> int:
    kind = kind_of(move)
    if kind == moves.PLAY:
        return NONE if plays_face_down(view, rules) else suit_of(card_in(move))
    adds_to_market = kind in (moves.OFFER, moves.STOCK) and view.steps + 1 < rules.club_power_cards
    goes_on = adds_to_market or kind in (moves.PEEK, moves.DISCARD)
    return suit_of(view.played) if goes_on and has_power(view, rules) else NONE


@inlined
def foresee(after: After, view: View, rules: Rules, move: Move) -> None:
    kind = kind_of(move)
    after.collective, after.face_down = view.collective | view.known_face_down, view.known_face_down
    after.hand, after.market = view.hand, view.market
    _move_cards(after, view, rules, move)
    after.slots = view.collective_size - view.collective_count - (kind in (moves.PLAY, moves.WILD))
    after.filling = kind in (moves.DRAW, moves.TAKE)
    after.my_slots = (after.slots + after.filling * (view.players - 1)) // view.players
    after.action = _open_action(view, rules, move)
    can_swap = after.slots > 0 or after.action != NONE
    after.room = after.slots + count(after.collective & JOKER)
    after.reach = after.room + min(2, can_swap + after.unknown_face_down)
    after.played, after.incoming = only(card_in(move)), after.hand
    after.incoming |= after.market if owns_power(view, rules, DIAMONDS) else 0
    after.stake = view.stake + (kind == moves.RAISE) * rules.raise_size
    first_push = view.phase == PUSHING and kind == moves.PUSH and count(view.pushed) == 0
    spends = first_push or kind in (moves.WILD, moves.REMOVE, moves.REMOVE_HIDDEN)
    after.jokers = view.jokers - spends
