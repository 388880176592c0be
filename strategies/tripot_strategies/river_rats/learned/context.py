"""The inputs that all the moves of a choice share."""

import numpy as np

from tripot.river_rats.engine.state import NONE, Rules, View
from tripot.river_rats.engine.threat import Threat, chance_against
from tripot.river_rats.engine.view import next_seat, rules_at
from tripot_evaluators.cards import SUITS
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.ranking import FLUSH, FULL_HOUSE, QUADS, STRAIGHT, TRIPS, TWO_PAIR, pack
from tripot_strategies.river_rats.learned import inputs as block
from tripot_strategies.river_rats.learned.inputs import Inputs, mark, mark_at
from tripot_strategies.river_rats.learned.rule_inputs import note_settings

_NO_SUIT = SUITS
_ACE, _JACK, _EIGHT = 1, 1 << 3, 1 << 6
_HANDS = (
    *((TWO_PAIR, _EIGHT), (TRIPS, 0), (STRAIGHT, 0), (STRAIGHT, _JACK), (FLUSH, 0)),
    *((FLUSH, _ACE), (FULL_HOUSE, 0), (FULL_HOUSE, _JACK), (QUADS, 0)),
)
_YARDSTICKS = np.array([pack(category, ranks, 0) for category, ranks in _HANDS])
_USUAL_FEWEST_CARDS = 5


@inlined
def _power_of(view: View, rules: Rules, seat: int) -> int:
    return view.aces[seat] if rules.power[view.aces[seat]] else _NO_SUIT


@inlined
def _note_rules(inputs: Inputs, view: View, rules: Rules) -> None:
    first_rat = rules.rats_to_come > 0
    mark(inputs, block.CREW, view.players - 1, rules.joker_kind)
    abilities = rules.box_abilities[0] + rules.box_abilities[1]
    mark(inputs, block.RAT_SIZE, rules.usual_rat_cards - _USUAL_FEWEST_CARDS, first_rat, abilities)
    if first_rat:
        mark(inputs, block.SECOND_LIMIT, rules_at(rules.rewarded).rat_debt_limit - 1)
    for suit in range(SUITS):
        if not rules.action[suit]:
            mark(inputs, block.RULE_OFF, suit)
    if first_rat and not rules.box_rewards[view.rat]:
        mark(inputs, block.RULE_OFF, SUITS + view.rat)
    oddities = (rules.debt_is_cards, rules.flush_top_card_only, rules.open_hands)
    for place, oddity in enumerate(oddities):
        if oddity:
            mark(inputs, block.RULE_OFF, 2 * SUITS + place)


@inlined
def _note_crew(inputs: Inputs, view: View, rules: Rules) -> None:
    partner = next_seat(view, view.seat)
    mark(inputs, block.ACES, _power_of(view, rules, view.seat), _power_of(view, rules, partner))
    powers = 0
    for seat in range(view.players):
        powers |= 1 << _power_of(view, rules, seat)
    mark(inputs, block.POWERS, powers % (1 << _NO_SUIT))


@compiled
def note_fight(inputs: Inputs, view: View, rules: Rules) -> None:
    """What stays the same for as long as this Rat is fought."""
    _note_rules(inputs, view, rules)
    _note_crew(inputs, view, rules)
    second_rat = view.beaten_rat != NONE
    rewarded = view.beaten_rat if second_rat and rules.box_rewards[view.beaten_rat] else _NO_SUIT
    fought = view.rat if rules.box_abilities[view.rat] else _NO_SUIT
    mark(inputs, block.RATS, fought, rewarded + 1 if second_rat else 0)
    note_settings(inputs, rules)


@compiled
def note_turn(inputs: Inputs, view: View, rules: Rules, threat: Threat) -> None:
    """What stays the same in a turn, until the Rat's cards change."""
    crew_room, rat_room = (
        rules.crew_debt_limit - view.crew_debt,
        rules.rat_debt_limit - view.rat_debt,
    )
    mark(inputs, block.ROOMS, crew_room - 1, rat_room - 1, rules.rats_to_come == 0)
    if rules.rats_to_come:
        rat_room += rules.rats_to_come * rules_at(rules.rewarded).rat_debt_limit
    mark(inputs, block.RACE, crew_room - 1, rat_room - 1)
    mark(inputs, block.HIDDEN, view.hidden_count, view.hidden_before_shuffle)
    mark(inputs, block.PREDICTION, view.prediction, view.locked_jokers)
    if view.players > 1:
        partner = next_seat(view, view.seat)
        mark(inputs, block.PARTNER, view.hand_sizes[partner], count(view.known[partner]))
    for place in range(len(_YARDSTICKS)):
        mark_at(inputs, chance_against(threat, _YARDSTICKS[place]) - 0.5, block.THREAT, place)


@inlined
def note_deck(inputs: Inputs, view: View) -> None:
    mark(inputs, block.DECK, min(view.deck_size, 4 + view.deck_size // 3), view.shuffled != 0)
