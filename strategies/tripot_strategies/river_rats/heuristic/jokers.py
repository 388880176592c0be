"""How the heuristic uses the three kinds of Joker."""

from tripot.bots.seat import Player
from tripot.river_rats.engine.legal import may_go_wild, may_remove, removable
from tripot.river_rats.engine.moves import PASS, PUSH, REMOVE, WILD, Move, move_of
from tripot.river_rats.engine.state import Rules, View
from tripot.river_rats.engine.threat import Threat, chance_against, possible_hidden, weigh_rat
from tripot_evaluators.cards import JOKER
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.jit.structs import address_of, scratch, struct_at
from tripot_evaluators.masks import of_suit, rest, top
from tripot_evaluators.ranking import value_of
from tripot_strategies.river_rats.heuristic.playing import best_card, collective_of, weights_of
from tripot_strategies.river_rats.heuristic.prospects import Outlook, prospects


@inlined
def _loss_is_final(view: View, rules: Rules) -> bool:
    return view.crew_debt + view.stake + rules.lost_round_debt >= rules.crew_debt_limit


@inlined
def _best_removal(outlook: Outlook, view: View, rules: Rules, player: Player, bar: float) -> Move:
    """Weigh the Rat again without each face-up card."""
    best, threat, real = PASS, scratch(Threat), outlook.threat
    outlook.threat = address_of(threat)
    cards, hidden = removable(view, rules), view.hidden_count + rules.removal_cards
    while cards:
        shown = view.rat_cards ^ top(cards)
        weigh_rat(threat, rules, shown, hidden, possible_hidden(view), player)
        _, chance = best_card(outlook, view, rules, view.hand | view.market)
        if chance > bar:
            best, bar = move_of(REMOVE, first(cards)), chance
        cards = rest(cards)
    outlook.threat = real
    return best


@inlined
def _wild_is_best(outlook: Outlook, view: View, rules: Rules, margin: float) -> bool:
    with_joker = prospects(outlook, collective_of(view) | JOKER, view.hand, view.market)
    cards, chance = view.hand | view.market, 0.0
    while cards and with_joker > chance + margin:
        _, chance = best_card(outlook, view, rules, top(cards))
        cards = rest(cards)
    return with_joker > chance + margin


@inlined
def joker_turn(outlook: Outlook, view: View, rules: Rules, player: Player) -> Move:
    """A Joker, if it improves the prospects by enough for what is at stake. Otherwise PASS."""
    weights, urgency = weights_of(outlook), view.stake + _loss_is_final(view, rules)
    if may_go_wild(view, rules):
        return WILD if _wild_is_best(outlook, view, rules, weights.wild_margin / urgency) else PASS
    if may_remove(view, rules) and outlook.slots == 1:
        _, chance = best_card(outlook, view, rules, view.hand | view.market)
        return _best_removal(
            outlook, view, rules, player, chance + weights.removal_margin / urgency
        )
    return PASS


@inlined
def push(outlook: Outlook, view: View, rules: Rules) -> Move:
    """Push if one more card is expected to win more Debt than a bust costs."""
    threat, collective = struct_at(outlook.threat, Threat), collective_of(view)
    now = chance_against(threat, value_of(collective))
    after_bust = chance_against(threat, value_of(collective & ~view.pushed))
    busts = count(outlook.deck & of_suit(view.rat))
    total = busts * after_bust
    cards = outlook.deck & ~of_suit(view.rat)
    while cards:
        total += chance_against(threat, value_of(collective | top(cards)))
        cards = rest(cards)
    size, weights = max(1, count(outlook.deck)), weights_of(outlook)
    if _loss_is_final(view, rules):
        fatal = view.crew_debt + rules.bust_debt >= rules.crew_debt_limit
        return PUSH if (total - fatal * busts * after_bust) / size > now else PASS
    swing = 2 * view.stake + rules.lost_round_debt
    cost = weights.bust_cost * rules.bust_debt * busts / size
    cost += 0.0 if view.pushed else weights.push_margin
    return PUSH if (total / size - now) * swing > cost else PASS
