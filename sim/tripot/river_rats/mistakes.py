"""A mistake in River Rats: the kind of slip that people make, never a senseless move."""

from tripot.bots.seat import Player
from tripot.river_rats.engine.legal import may_act, may_raise
from tripot.river_rats.engine.moves import (
    DRAW,
    PASS,
    PLAY,
    PUSH,
    RAISE,
    TAKE,
    Move,
    card_in,
    kind_of,
    move_of,
)
from tripot.river_rats.engine.state import FILLING, PLAYING, PUSHING, Rules, View
from tripot.river_rats.engine.view import can_deal
from tripot.user_code.faults import FAILED
from tripot_evaluators.cards import HEARTS, SUITS, Cards
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.masks import highest, of_ranks, of_suit, only, ranks_in, suit_of
from tripot_evaluators.rng import uniform


@inlined
def _lookalikes(view: View) -> Cards:
    """Cards that share a rank or a suit with the collective hand."""
    cards = of_ranks(ranks_in(view.collective))
    for suit in range(SUITS):
        if view.collective & of_suit(suit):
            cards |= of_suit(suit)
    return cards


@inlined
def _other_fill(view: View, intended: Move) -> Move:
    """Overlook the Market or a Joker, or take a card that only looks useful."""
    if intended != DRAW:
        return DRAW if can_deal(view) else intended
    tempting = view.market & _lookalikes(view)
    return move_of(TAKE, highest(tempting)) if tempting else intended


@inlined
def _other_card(view: View, intended: Move) -> Move:
    others = view.hand & ~(only(card_in(intended)) if kind_of(intended) == PLAY else 0)
    return move_of(PLAY, highest(others & _lookalikes(view) or others)) if others else intended


@inlined
def _other_action(view: View, rules: Rules, intended: Move) -> Move:
    """Forget the action, or raise rashly."""
    raises = suit_of(view.played) == HEARTS and may_act(view, rules) and may_raise(view, rules)
    return RAISE if intended == PASS and raises else PASS


@inlined
def lesser_move(view: View, rules: Rules, intended: Move) -> Move:
    if view.phase == FILLING:
        return _other_fill(view, intended)
    if view.phase == PLAYING:
        return _other_card(view, intended)
    if view.phase == PUSHING:
        return PUSH if intended == PASS else PASS
    return _other_action(view, rules, intended)


@kernel
def slip(view: View, rules: Rules, player: Player) -> Move:
    intended = call(player.intend, view, rules, player)
    if intended == FAILED or uniform(player) >= player.mistakes:
        return intended
    return lesser_move(view, rules, intended)
