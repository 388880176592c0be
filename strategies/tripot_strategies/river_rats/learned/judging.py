"""Rating each legal move by the network's value of the position that it leads to."""

from typing import Annotated

import numpy as np

from tripot.bots.seat import Player
from tripot.game.engine import Moves
from tripot.river_rats.engine.moves import MAX_MOVES, REMOVE, REMOVE_HIDDEN, Move, card_in, kind_of
from tripot.river_rats.engine.state import Rules, View
from tripot.river_rats.engine.threat import Threat, possible_hidden, weigh_rat
from tripot_evaluators.cards import Cards
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.structs import Array, Struct, address_of, struct_at
from tripot_evaluators.masks import only
from tripot_strategies.river_rats.learned.after import After, foresee, survey
from tripot_strategies.river_rats.learned.context import note_context
from tripot_strategies.river_rats.learned.inputs import Inputs
from tripot_strategies.river_rats.learned.network import (
    GAME,
    Activity,
    Network,
    log_odds,
    propagate,
    share,
)
from tripot_strategies.river_rats.learned.position import note_position


class Memory(Struct):
    """The Rat is weighed again in each turn, and when its cards change."""

    threat: Threat
    turn: int
    rat_cards: Cards
    hidden_count: int


class Judge(Struct):
    """Room to work in. It keeps the inputs and the activity of the last move rated."""

    activity: Activity
    inputs: Inputs
    shared_inputs: int  # how many; 0 if they are still to be noted
    after: After
    moves: Moves
    ratings: Annotated[Array, np.float64, MAX_MOVES]
    best: int  # a place in `moves`


@inlined
def _weigh(judge: Judge, view: View, rules: Rules, player: Player, move: Move) -> Threat:
    """The Rat's strength once the move is made."""
    memory = struct_at(address_of(player.memory), Memory)
    shown, hidden = view.rat_cards, view.hidden_count
    if kind_of(move) == REMOVE:
        shown, hidden = shown ^ only(card_in(move)), hidden + rules.removal_cards
    elif kind_of(move) == REMOVE_HIDDEN:
        hidden += rules.removal_cards - 1
    if (memory.turn, memory.rat_cards, memory.hidden_count) != (view.turns, shown, hidden):
        memory.turn, memory.rat_cards, memory.hidden_count = view.turns, shown, hidden
        weigh_rat(memory.threat, rules, shown, hidden, possible_hidden(view), player)
        judge.shared_inputs = 0
    return memory.threat


@compiled
def rate(judge: Judge, view: View, rules: Rules, player: Player, move: Move) -> float:
    """The log-odds of winning the game after this move."""
    network = struct_at(player.knowledge, Network)
    threat = _weigh(judge, view, rules, player, move)
    if judge.shared_inputs == 0:
        survey(judge.after, view)
        note_context(judge.inputs, view, rules, threat)
        share(network, judge.inputs, judge.activity)
        judge.shared_inputs = judge.inputs.length
    judge.inputs.length = judge.shared_inputs
    foresee(judge.after, view, rules, move)
    note_position(judge.inputs, judge.after, view, rules, threat, move)
    propagate(network, judge.inputs, judge.shared_inputs, judge.activity)
    return log_odds(network, judge.activity, GAME)


@kernel
def rate_moves(view: View, rules: Rules, player: Player, judge: Judge) -> Move:
    """Rate the moves that the judge lists, and give the best."""
    judge.shared_inputs = judge.best = 0
    for place in range(judge.moves.length):
        judge.ratings[place] = rate(judge, view, rules, player, judge.moves.items[place])
        if judge.ratings[place] > judge.ratings[judge.best]:
            judge.best = place
    return judge.moves.items[judge.best]
