"""The inputs that tell the settings: now, once this Rat is beaten, and what may come next."""

from typing import Any

import numpy as np

from tripot.river_rats.engine.state import Rules
from tripot.river_rats.engine.view import rules_at
from tripot_evaluators.cards import SUITS
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.structs import dtype_of, words_of
from tripot_strategies.river_rats.learned import inputs as block
from tripot_strategies.river_rats.learned.inputs import MOST_STEPS, Block, Inputs, mark, mark_at

ROOM = 96
"""For the marks of all settings together. Rules that need more are far from any trained on."""
_USUAL = {
    **{"face_up_cards": 5, "hidden_cards": 2, "hand_size": 3, "market_size": 3, "market_cap": 6},
    **{"collective_size": 5, "crew_debt_limit": 5, "rat_debt_limit": 5, "opening_stake": 1},
    **{"raise_size": 1, "dealt_in_cards": 0, "face_down_cards": 0, "lost_round_debt": 0},
    **{"debt_cleared": 0, "least_winning_hand": 0, "jokers": 2, "joker_kind": 0},
    **{"removal_cards": 2, "bust_debt": 1, "club_power_cards": 2},
    **dict.fromkeys(("remove_hidden", "remove_again", "rat_wins_ties", "solo_stocks"), 1),
    **dict.fromkeys(("instant_top_up", "crew_keeps_debt"), 1),
    **dict.fromkeys(("rat_has_wild", "prediction_or_better", "open_hands", "aces_in_deck"), 0),
    **dict.fromkeys(("first_seat_leads", "swap_played_card", "joker_before_face_down"), 0),
    **dict.fromkeys(("rat_debt_carries", "debt_is_cards", "flush_top_card_only"), 0),
    **dict.fromkeys(("wild_chosen_twice", "flush_beats_full_house"), 0),
}
"""Stored weights know the settings in this order, after the deck's ranks, actions and powers."""
_FIELDS: Any = dtype_of(Rules).fields
_BY_SUIT = [_FIELDS[name][1] + 8 * suit for name in ("action", "power") for suit in range(SUITS)]
_BYTES = np.array([0, *_BY_SUIT, *(_FIELDS[name][1] for name in _USUAL)])
_USUAL_VALUES = np.array([13, *[1] * len(_BY_SUIT), *_USUAL.values()])
_RANKS = 0


@inlined
def _setting(rules: Rules, place: int) -> int:
    """No setting outgrows its lowest byte."""
    if place == _RANKS:
        return count(rules.deck) // SUITS
    return words_of(rules)[_BYTES[place] // 8] >> _BYTES[place] % 8 * 8 & 0xFF


@compiled
def _mark_steps(inputs: Inputs, steps: Block, place: int, change: int) -> None:
    """An input for each step, so that a rare value starts from its neighbour."""
    for step in range(MOST_STEPS):
        if step < abs(change) and inputs.length < ROOM:
            mark(inputs, steps, place, change > 0, step)


@inlined
def _mean_next_ability(rules: Rules, place: int) -> float:
    total = 0
    for rat in range(rules.next_count):
        total += _setting(rules_at(rules.next_fights, rat), place)
    return total / rules.next_count - _setting(rules_at(rules.rewarded), place)


@inlined
def note_settings(inputs: Inputs, rules: Rules) -> None:
    mark(inputs, block.FIGHTS, rules.rats_to_come, rules.rats_beaten)
    for place in range(len(_BYTES)):
        now = _setting(rules, place)
        _mark_steps(inputs, block.IN_FORCE, place, now - _USUAL_VALUES[place])
        if rules.rats_to_come:
            _mark_steps(
                inputs, block.ONCE_BEATEN, place, _setting(rules_at(rules.rewarded), place) - now
            )
            change = _mean_next_ability(rules, place)
            if change:
                mark_at(inputs, max(-1.0, min(1.0, change / 2)), block.NEXT_ABILITY, place)
