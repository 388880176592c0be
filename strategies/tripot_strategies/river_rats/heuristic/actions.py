"""How the heuristic uses the suits' actions and the Ace powers."""

from tripot.river_rats.engine.legal import (
    market_has_room,
    may_act,
    may_peek,
    stocks,
    swappable_in,
    swappable_out,
)
from tripot.river_rats.engine.moves import (
    DISCARD,
    OFFER,
    PASS,
    PEEK,
    RAISE,
    STOCK,
    SWAP,
    Move,
    move_of,
)
from tripot.river_rats.engine.state import Rules, View
from tripot_evaluators.cards import CLUBS, DIAMONDS, HEARTS, SUITS, Cards
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.masks import lowest, of_suit, only, rest, suit_of
from tripot_strategies.river_rats.heuristic.playing import collective_of, weights_of
from tripot_strategies.river_rats.heuristic.prospects import Outlook, prospects


@inlined
def _longest_suit(cards: Cards) -> Cards:
    longest = 0
    for suit in range(SUITS):
        if count(cards & of_suit(suit)) > count(cards & longest):
            longest = of_suit(suit)
    return longest


@inlined
def _chance(outlook: Outlook, view: View) -> float:
    return prospects(outlook, collective_of(view), view.hand, view.market)


@inlined
def _wanted(outlook: Outlook, view: View) -> Cards:
    """The cards of the best target, or once the hand is complete, of a flush in the next round."""
    if outlook.slots == 0:
        return _longest_suit(view.hand | view.market)
    _chance(outlook, view)
    return outlook.wanted


@inlined
def _clubs(outlook: Outlook, view: View, rules: Rules) -> Move:
    """Pass on a wanted card that I have no turn left for, or else make room for a new one."""
    if not market_has_room(view, rules):
        return PASS
    if stocks(view, rules):
        return STOCK
    wanted = _wanted(outlook, view)
    spare = count(view.hand & wanted) > outlook.my_turns
    cards = view.hand & (wanted if spare else ~wanted)
    return move_of(OFFER, lowest(cards)) if cards else PASS


@inlined
def _diamonds(outlook: Outlook, view: View, rules: Rules) -> Move:
    best, outs = PASS, swappable_out(view, rules)
    chance = _chance(outlook, view) if outs else 0.0
    while outs:
        ins = swappable_in(view, rules)
        while ins:
            both = only(first(outs)) | only(first(ins))
            hand = view.hand ^ both if view.hand & both else view.hand
            market = view.market ^ both if view.market & both else view.market
            swapped = prospects(outlook, collective_of(view) ^ both, hand, market)
            if swapped > chance:
                best, chance = move_of(SWAP, first(outs), first(ins)), swapped
            ins = rest(ins)
        outs = rest(outs)
    return best


@inlined
def _hearts(outlook: Outlook, view: View, rules: Rules) -> Move:
    """Raise when ahead, or when a lost round is the last one anyway."""
    if may_peek(view, rules):
        return PEEK
    if view.rat_debt + view.stake >= rules.rat_debt_limit:
        return PASS
    room = rules.crew_debt_limit - view.crew_debt - view.stake - rules.lost_round_debt
    weights = weights_of(outlook)
    needed = weights.raise_above if room > rules.raise_size else weights.risky_raise_above
    return RAISE if room <= 0 or _chance(outlook, view) > needed else PASS


@inlined
def _spades(view: View, rules: Rules, wanted: Cards) -> Move:
    """Clear a card that is not wanted, where that turns up a new one soonest."""
    junk = view.discardable & ~wanted
    refills = count(view.market) <= rules.market_size
    junk = junk & (view.market if refills else view.hand) or junk
    return move_of(DISCARD, lowest(junk)) if junk else PASS


@inlined
def act(outlook: Outlook, view: View, rules: Rules) -> Move:
    if not may_act(view, rules):
        return PASS
    suit = suit_of(view.played)
    if suit == CLUBS:
        return _clubs(outlook, view, rules)
    if suit == DIAMONDS:
        return _diamonds(outlook, view, rules)
    if suit == HEARTS:
        return _hearts(outlook, view, rules)
    return _spades(view, rules, _wanted(outlook, view))
