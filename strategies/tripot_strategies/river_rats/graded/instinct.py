"""Rules of thumb: match what is on the table. They count no cards, and never weigh the Rat."""

from tripot.game.kernel.engine import Moves
from tripot.river_rats.engine import moves as kinds
from tripot.river_rats.engine.moves import Move, card_in, incoming, kind_of
from tripot.river_rats.engine.state import Rules, View
from tripot_evaluators.cards import JOKER, Card, Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.masks import of_rank, of_suit, only, rank_of, suit_of
from tripot_evaluators.ranking import STRAIGHT, category_of, value_of

_NEVER, _AS_WELL_NOT, _GLADLY = -1, 0, 99
_WORTH_TAKING = 4


@inlined
def _fit(card: Card, table: Cards, at_hand: Cards) -> int:
    """Follow the suit for as long as a flush is on, and pair the table once it is off."""
    suit, rank = of_suit(suit_of(card)), of_rank(rank_of(card))
    table, at_hand = table & ~JOKER & ~only(card), at_hand & ~only(card)
    if not table & ~suit:
        return 4 * count(table) + count(at_hand & suit)
    return 3 * count(table & rank) + count(at_hand & rank)


@inlined
def _looks_strong(view: View) -> bool:
    is_complete = view.collective_count == view.collective_size
    return is_complete and category_of(value_of(view.collective & ~JOKER)) >= STRAIGHT


@inlined
def _appeal(view: View, rules: Rules, move: Move) -> int:
    kind, card = kind_of(move), card_in(move)
    table, at_hand = view.collective | view.known_face_down, view.hand | view.market
    if kind == kinds.PLAY:
        return _fit(card, table, at_hand)
    if kind == kinds.TAKE:
        return _fit(card, table, at_hand) - _WORTH_TAKING + 1
    if kind == kinds.SWAP:
        return _fit(incoming(move), table ^ only(card), 0) - _fit(card, table, 0)
    if kind == kinds.DISCARD:
        return _WORTH_TAKING - _fit(card, table, 0)
    if kind == kinds.RAISE:
        return _GLADLY if _looks_strong(view) else _NEVER
    if kind == kinds.WILD:
        return _GLADLY if view.collective_count + 1 == view.collective_size else _NEVER
    if kind in (kinds.PEEK, kinds.STOCK):
        return _GLADLY
    return _AS_WELL_NOT if kind in (kinds.DRAW, kinds.PASS) else _NEVER


@compiled
def by_instinct(view: View, rules: Rules, moves: Moves) -> Move:
    best, highest = 0, -_GLADLY
    for move in moves.items[: moves.length]:
        appeal = _appeal(view, rules, move)
        if appeal > highest:
            best, highest = move, appeal
    return best
