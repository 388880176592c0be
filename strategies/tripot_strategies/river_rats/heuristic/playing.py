"""How the heuristic fills its hand and picks its card."""

from tripot.bots.seat import Player
from tripot.river_rats.engine.moves import DRAW, PLAY, TAKE, Move, move_of
from tripot.river_rats.engine.state import NONE, Rules, View
from tripot.river_rats.engine.threat import Threat, possible_hidden, weigh_rat
from tripot.river_rats.engine.view import can_deal
from tripot_evaluators.cards import HEARTS, SPADES, Card, Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.jit.structs import Struct, address_of, struct_at
from tripot_evaluators.masks import holds, only, rest, suit_of
from tripot_strategies.river_rats.heuristic.knowledge import Knowledge, Weights
from tripot_strategies.river_rats.heuristic.prospects import Outlook, prospects, survey


class Memory(Struct):
    rat_cards: Cards  # the Rat is weighed again only when these change
    hidden_count: int
    weighed: Cards  # in this turn, with the best of them
    card: Card
    worth: float


@inlined
def weights_of(outlook: Outlook) -> Weights:
    return struct_at(outlook.knowledge, Knowledge).weights


@inlined
def memory_of(player: Player) -> Memory:
    return struct_at(address_of(player.memory), Memory)


@inlined
def collective_of(view: View) -> Cards:
    return view.collective | view.known_face_down


@compiled
def look(outlook: Outlook, view: View, rules: Rules, player: Player, slots: int) -> None:
    memory, threat = memory_of(player), struct_at(address_of(player.workspace), Threat)
    if memory.rat_cards != view.rat_cards or memory.hidden_count != view.hidden_count:
        memory.rat_cards, memory.hidden_count = view.rat_cards, view.hidden_count
        pool = possible_hidden(view)
        weigh_rat(threat, rules, view.rat_cards, view.hidden_count, pool, player)
    outlook.knowledge, outlook.threat = player.knowledge, address_of(threat)
    survey(outlook, view, rules, slots)


@inlined
def _worth(outlook: Outlook, view: View, rules: Rules, card: Card) -> float:
    """The prospects once this card is played, with a little more for a useful action."""
    played = only(card)
    chance = prospects(
        outlook, collective_of(view) | played, view.hand & ~played, view.market & ~played
    )
    weights, suit = weights_of(outlook), suit_of(card)
    raises = (suit == HEARTS) * weights.heart_bonus * max(0.0, chance - weights.raise_above)
    digs = (suit == SPADES) * weights.spade_bonus * chance * (1 - chance)
    return chance + rules.action[suit] * (raises + digs)


@compiled
def best_card(outlook: Outlook, view: View, rules: Rules, cards: Cards) -> tuple[Card, float]:
    best, best_worth = NONE, -1.0
    while cards:
        worth = _worth(outlook, view, rules, first(cards))
        if worth >= best_worth:
            best, best_worth = first(cards), worth
        cards = rest(cards)
    return best, best_worth


@inlined
def fill(outlook: Outlook, view: View, rules: Rules, memory: Memory) -> Move:
    """Draw, and as the last card take one from the Market if it is the one to play."""
    if view.market == 0 or (count(view.hand) + 1 < rules.hand_size and can_deal(view)):
        return DRAW
    card, offered = best_card(outlook, view, rules, view.market)
    memory.card, memory.worth = best_card(outlook, view, rules, view.hand)
    memory.weighed = view.hand
    if offered > memory.worth + weights_of(outlook).take_margin or not can_deal(view):
        memory.card, memory.worth, memory.weighed = card, offered, view.hand | only(card)
        return move_of(TAKE, card)
    return DRAW


@inlined
def play(outlook: Outlook, view: View, rules: Rules, memory: Memory) -> Move:
    """Play the best card. Those weighed while filling the hand are not weighed again."""
    weighed, memory.weighed = memory.weighed, 0
    if not (weighed & view.hand and holds(view.hand, memory.card)):
        return move_of(PLAY, best_card(outlook, view, rules, view.hand)[0])
    card, worth = best_card(outlook, view, rules, view.hand & ~weighed)
    return move_of(PLAY, card if worth > memory.worth else memory.card)
