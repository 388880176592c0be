"""The inputs about the position that a move leads to."""

from typing import Annotated

import numpy as np

from tripot.river_rats.engine.moves import PUSH, Move, kind_of
from tripot.river_rats.engine.state import NONE, PUSHING, Rules, View
from tripot.river_rats.engine.threat import Threat, chance_against
from tripot.river_rats.engine.view import owns_power
from tripot_evaluators.cards import JOKER, SUITS, Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.lanes import Lanes, load, spread, store, view_as
from tripot_evaluators.jit.structs import Array, Struct, scratch
from tripot_evaluators.masks import of_suit, rest, top
from tripot_evaluators.ranking import category_of, repeats, suits_of, value_of
from tripot_strategies.river_rats.learned import inputs as block
from tripot_strategies.river_rats.learned.after import After, value_made
from tripot_strategies.river_rats.learned.aim_inputs import note_aims
from tripot_strategies.river_rats.learned.inputs import (
    Inputs,
    mark,
    mark_at,
    mark_row,
    mark_up_to,
    row_in,
)

_WIN_STEPS = 16
_EACH_SUIT = np.arange(SUITS, dtype=np.int16)


class _SuitRows(Struct):
    held: Annotated[Array, np.int16, SUITS]
    supply: Annotated[Array, np.int16, SUITS]
    at_hand: Annotated[Array, np.int16, SUITS]  # no input, but what says if `supply` is marked


@inlined
def _note_turn(inputs: Inputs, after: After, view: View, rules: Rules, move: Move) -> None:
    mark(inputs, block.STAGE, kind_of(move), after.slots, view.phase == PUSHING)
    mark(inputs, block.TURNS, after.slots, after.my_slots, view.players - 1)
    if after.action != NONE:
        power = owns_power(view, rules, after.action)
        mark(inputs, block.ACTION, after.action, power, view.players == 1, after.slots)
    if not rules.instant_top_up:
        short, stage = (
            rules.market_size - count(after.market),
            2 if after.filling else after.slots > 0,
        )
        mark(inputs, block.LATE_REFILLS, kind_of(move), short, stage)
    wild = count(after.collective & JOKER)
    mark(inputs, block.JOKERS, after.jokers, view.locked_jokers, rules.joker_kind, wild)


@inlined
def _by_suit(cards: Cards) -> Lanes:
    """How many cards there are of each suit, a lane for each."""
    return count(view_as(spread(cards, np.int64, 1), np.int16))


@inlined
def _note_suits(inputs: Inputs, after: After, open_cards: Cards) -> None:
    rows, suits = scratch(_SuitRows), load(_EACH_SUIT, 0, SUITS)
    mine, others = _by_suit(after.hand), _by_suit(open_cards)
    store(rows.held, 0, row_in(block.SUIT, suits, mine, others, after.slots <= 1))
    store(rows.supply, 0, row_in(block.SUIT_SUPPLY, mine + others, _by_suit(after.deck)))
    store(rows.at_hand, 0, mine + others)
    for suit in range(SUITS):
        mark_row(inputs, rows.held[suit])
        mark_row(inputs, rows.supply[suit], rows.at_hand[suit] > 1)


@inlined
def _note_supplies(inputs: Inputs, after: After, view: View, rules: Rules) -> None:
    """The cards at hand, which also serve the next round."""
    stage = 2 if after.filling else after.slots > 0
    mark(inputs, block.HOLDINGS, rules.hand_size - count(after.hand), stage, count(after.market))
    mark(inputs, block.REFILLS, rules.market_size - count(after.market), stage)
    open_cards = after.market | after.partners
    _note_suits(inputs, after, open_cards)
    _, twice, thrice, _ = repeats(suits_of(after.hand | open_cards))
    pairs = count(repeats(suits_of(after.hand))[1])
    mark(inputs, block.RANK_SUPPLY, pairs, count(thrice), count(twice), after.slots <= 1)


@inlined
def _note_stakes(inputs: Inputs, after: After, view: View, rules: Rules, threat: Threat) -> None:
    """Where each result of the round would leave the game, and how the hand stands now."""
    loss = after.stake + rules.lost_round_debt
    crew_room = rules.crew_debt_limit - view.crew_debt - loss
    rat_room = rules.rat_debt_limit - view.rat_debt - after.stake
    last_rat = rules.rats_to_come == 0
    mark(inputs, block.STAKES, crew_room, rat_room, last_rat)
    if after.slots <= 2:
        value = value_made(after)
        wins = chance_against(threat, value)
        mark(inputs, block.MADE, category_of(value), after.slots)
        mark(inputs, block.MADE_WINS, int(wins * _WIN_STEPS), after.slots > 0)
        if after.slots == 0:
            mark_at(inputs, wins, block.MADE_STAKES, crew_room, rat_room, last_rat)


@compiled
def _note_push(inputs: Inputs, after: After, view: View, rules: Rules, threat: Threat) -> None:
    """The chance of a bust, and what one more card would gain or a bust lose."""
    now = chance_against(threat, value_of(after.collective))
    safe, size = after.deck & ~of_suit(view.rat), max(1, count(after.deck))
    busts, gain = 1 - count(safe) / size, 0.0
    while safe:
        gain += chance_against(threat, value_of(after.collective | top(safe))) - now
        safe = rest(safe)
    lost = now - chance_against(threat, value_of(after.collective & ~view.pushed))
    room = rules.crew_debt_limit - view.crew_debt - rules.bust_debt
    for place, level in enumerate(
        (4 * busts, 4 * gain / size, 4 * busts * lost, 1.0 * (view.pushed != 0))
    ):
        mark_up_to(inputs, level, block.PUSH, place, room)


@inlined
def note_position(
    inputs: Inputs, after: After, view: View, rules: Rules, threat: Threat, move: Move
) -> None:
    _note_turn(inputs, after, view, rules, move)
    _note_supplies(inputs, after, view, rules)
    _note_stakes(inputs, after, view, rules, threat)
    note_aims(inputs, after, threat)
    if kind_of(move) == PUSH:
        _note_push(inputs, after, view, rules, threat)
