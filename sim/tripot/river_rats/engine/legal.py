"""Which moves a player may make. It takes no more than the view to tell."""

from tripot.game.kernel.engine import Moves
from tripot.river_rats.engine.moves import (
    DISCARD,
    DRAW,
    OFFER,
    PASS,
    PEEK,
    PLAY,
    PUSH,
    RAISE,
    REMOVE,
    REMOVE_HIDDEN,
    STOCK,
    SWAP,
    TAKE,
    WILD,
    Move,
    move_of,
)
from tripot.river_rats.engine.state import (
    ACTING,
    FILLING,
    PLAYING,
    PUSHING,
    REMOVING_JOKER,
    WILD_JOKER,
    Rules,
    View,
)
from tripot.river_rats.engine.view import can_deal, has_power, plays_face_down
from tripot_evaluators.cards import CLUBS, DIAMONDS, HEARTS, JOKER, Cards
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.masks import only, rest, suit_of


@inlined
def _may_take_joker_turn(view: View, rules: Rules, kind: int) -> bool:
    if view.jokers == 0 or view.filled or rules.joker_kind != kind:
        return False
    return rules.joker_before_face_down or not plays_face_down(view, rules)


@inlined
def may_go_wild(view: View, rules: Rules) -> bool:
    return _may_take_joker_turn(view, rules, WILD_JOKER) and not view.collective & JOKER


@inlined
def may_remove(view: View, rules: Rules) -> bool:
    allowed = rules.remove_again or view.removals == 0
    return allowed and _may_take_joker_turn(view, rules, REMOVING_JOKER)


@inlined
def removable(view: View, rules: Rules) -> Cards:
    return view.rat_cards & ~rules.kings


@inlined
def may_act(view: View, rules: Rules) -> bool:
    return rules.action[suit_of(view.played)] != 0 or has_power(view, rules)


@inlined
def stocks(view: View, rules: Rules) -> bool:
    return view.players == 1 and rules.solo_stocks


@inlined
def market_has_room(view: View, rules: Rules) -> bool:
    return count(view.market) < rules.market_cap


@inlined
def swappable_out(view: View, rules: Rules) -> Cards:
    return view.collective & ~JOKER & ~(0 if rules.swap_played_card else only(view.played))


@inlined
def swappable_in(view: View, rules: Rules) -> Cards:
    from_hand = view.hand if rules.action[DIAMONDS] else 0
    return from_hand | (view.market if has_power(view, rules) else 0)


@inlined
def may_peek(view: View, rules: Rules) -> bool:
    return has_power(view, rules) and view.steps == 0 and view.hidden_count > 0


@inlined
def may_raise(view: View, rules: Rules) -> bool:
    """The power's raise comes after its peek."""
    return rules.action[HEARTS] != 0 or not may_peek(view, rules)


@inlined
def _add(moves: Moves, move: Move) -> None:
    moves.items[at(moves.length)] = move
    moves.length += 1


@compiled
def _add_each(moves: Moves, kind: int, cards: Cards, other: int) -> None:
    while cards:
        _add(moves, move_of(kind, first(cards), other))
        cards = rest(cards)


@inlined
def _add_actions(view: View, rules: Rules, moves: Moves) -> None:
    suit = suit_of(view.played)
    if suit == CLUBS:
        if market_has_room(view, rules) and stocks(view, rules):
            _add(moves, STOCK)
        elif market_has_room(view, rules):
            _add_each(moves, OFFER, view.hand, 0)
    elif suit == DIAMONDS:
        cards = swappable_in(view, rules)
        while cards:
            _add_each(moves, SWAP, swappable_out(view, rules), first(cards))
            cards = rest(cards)
    elif suit == HEARTS:
        if may_peek(view, rules):
            _add(moves, PEEK)
        if may_raise(view, rules):
            _add(moves, RAISE)
    else:
        _add_each(moves, DISCARD, view.discardable, 0)


@inlined
def _add_joker_turns(view: View, rules: Rules, moves: Moves) -> None:
    if may_go_wild(view, rules):
        _add(moves, WILD)
    if may_remove(view, rules):
        _add_each(moves, REMOVE, removable(view, rules), 0)
        if rules.remove_hidden and view.hidden_count > 0:
            _add(moves, REMOVE_HIDDEN)


@compiled
def list_moves(view: View, rules: Rules, moves: Moves) -> None:
    moves.length = 0
    if view.phase == FILLING:
        if can_deal(view):
            _add(moves, DRAW)
        _add_each(moves, TAKE, view.market, 0)
    elif view.phase == PLAYING:
        _add_each(moves, PLAY, view.hand, 0)
    elif view.phase == ACTING:
        _add(moves, PASS)
        if may_act(view, rules):
            _add_actions(view, rules, moves)
    elif view.phase == PUSHING:
        _add(moves, PASS)
        _add(moves, PUSH)
    if view.phase <= PLAYING:
        _add_joker_turns(view, rules, moves)
