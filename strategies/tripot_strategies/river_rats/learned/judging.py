"""Rating each legal move by the network's chance of winning from the position that it leads to."""

from typing import Annotated

import numpy as np

from tripot.bots.seat import Player
from tripot.game.kernel.engine import Moves
from tripot.river_rats.engine.moves import (
    MAX_LEGAL_MOVES,
    REMOVE,
    REMOVE_HIDDEN,
    Move,
    card_in,
    kind_of,
)
from tripot.river_rats.engine.state import Rules, View
from tripot.river_rats.engine.threat import Threat, possible_hidden, weigh_rat
from tripot_evaluators.cards import Cards
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.jit.structs import Array, Struct, address_of, clear, struct_at
from tripot_evaluators.masks import only
from tripot_strategies.river_rats.learned.after import After, foresee, survey
from tripot_strategies.river_rats.learned.context import note_deck, note_fight, note_turn
from tripot_strategies.river_rats.learned.inputs import Inputs, empty
from tripot_strategies.river_rats.learned.network import (
    Forecast,
    Network,
    Sums,
    add_inputs,
    chance_of_game,
    predict,
    to_chances,
)
from tripot_strategies.river_rats.learned.position import note_position


class Memory(Struct):
    """What the workspace was worked out for."""

    fight: int
    turn: int
    rat_cards: Cards
    hidden_count: int
    keeps_weighing: bool  # from one turn to the next, as a search does within a world


class Workspace(Struct):
    fight: Sums
    turn: Sums  # with those of the fight
    threat: Threat


class Judge(Struct):
    """Room to work in."""

    after: After  # It lies first, so the compiler knows that no mark can overwrite it.
    inputs: Inputs
    moves: Moves
    forecasts: Annotated[Array, Forecast, MAX_LEGAL_MOVES]
    ratings: Annotated[Array, np.float64, MAX_LEGAL_MOVES]
    best: int  # a place in `moves`


@inlined
def memory_of(player: Player) -> Memory:
    return struct_at(address_of(player.memory), Memory)


@inlined
def workspace_of(player: Player) -> Workspace:
    return struct_at(address_of(player.workspace), Workspace)


@compiled
def _sum_context(judge: Judge, view: View, rules: Rules, player: Player) -> None:
    network, work = struct_at(player.knowledge, Network), workspace_of(player)
    if memory_of(player).fight != view.fight:
        memory_of(player).fight = view.fight
        empty(judge.inputs)
        note_fight(judge.inputs, view, rules)
        clear(work.fight)
        add_inputs(network, judge.inputs, work.fight, work.fight)
    empty(judge.inputs)
    note_turn(judge.inputs, view, rules, work.threat)
    add_inputs(network, judge.inputs, work.fight, work.turn)


@inlined
def catch_up(judge: Judge, view: View, rules: Rules, player: Player, move: Move) -> None:
    """Weigh the Rat as it will be after the move: in each turn, and when its cards change."""
    memory, shown, hidden = memory_of(player), view.rat_cards, view.hidden_count
    if kind_of(move) == REMOVE:
        shown, hidden = shown ^ only(card_in(move)), hidden + rules.removal_cards
    elif kind_of(move) == REMOVE_HIDDEN:
        hidden += rules.removal_cards - 1
    has_changed = (memory.rat_cards, memory.hidden_count) != (shown, hidden)
    if has_changed or memory.turn != view.turns:
        if has_changed or not memory.keeps_weighing:
            threat = workspace_of(player).threat
            weigh_rat(threat, rules, shown, hidden, possible_hidden(view), player)
        memory.turn, memory.rat_cards, memory.hidden_count = view.turns, shown, hidden
        _sum_context(judge, view, rules, player)


@inlined
def note_move(
    inputs: Inputs, after: After, view: View, rules: Rules, threat: Threat, move: Move
) -> None:
    note_deck(inputs, view)
    foresee(after, view, rules, move)
    note_position(inputs, after, view, rules, threat, move)


@inlined
def _place_of_best(judge: Judge) -> int:
    best, highest = 0, judge.ratings[0]
    for place in range(1, judge.moves.length):
        best = where(judge.ratings[place] > highest, place, best)
        highest = max(highest, judge.ratings[place])
    return best


@kernel
def rate_moves(view: View, rules: Rules, player: Player, judge: Judge) -> Move:
    """Rate the moves that the judge lists, and give the best."""
    network, work = struct_at(player.knowledge, Network), workspace_of(player)
    survey(judge.after, view)
    for place in range(judge.moves.length):
        move, forecast = judge.moves.items[place], judge.forecasts[place]
        catch_up(judge, view, rules, player, move)
        empty(judge.inputs)
        note_move(judge.inputs, judge.after, view, rules, work.threat, move)
        predict(network, judge.inputs, work.turn, forecast)
    for place in range(judge.moves.length):
        to_chances(judge.forecasts[place])
        judge.ratings[place] = chance_of_game(judge.forecasts[place])
    judge.best = _place_of_best(judge)
    return judge.moves.items[judge.best]
