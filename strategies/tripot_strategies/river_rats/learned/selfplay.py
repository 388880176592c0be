"""Games of the network with itself, turned into samples by TD(lambda)."""

from typing import Annotated, Any

import numpy as np

from tripot.bots.seat import Player
from tripot.river_rats.engine.entries import LOOP, view_of
from tripot.river_rats.engine.legal import list_moves
from tripot.river_rats.engine.state import OVER, View
from tripot.river_rats.engine.view import rules_of
from tripot.river_rats.rules import MAX_PLAYERS
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import Array, Struct, scratch
from tripot_evaluators.rng import below, uniform
from tripot_strategies.river_rats.learned.context import note_fight, note_turn
from tripot_strategies.river_rats.learned.inputs import Inputs, empty
from tripot_strategies.river_rats.learned.judging import Judge, catch_up, note_move, workspace_of
from tripot_strategies.river_rats.learned.layers import IF_LOST, IF_WON, OUTPUTS, ROUND
from tripot_strategies.river_rats.learned.network import Forecast

_clear_table = LOOP.clear_table

Chances = Annotated[Array, np.float32, OUTPUTS]
"""Of winning the round, of winning both it and the game, and of losing it and winning the game."""


class Sample(Struct):
    """A position that a player chose, and what the network should have made of it."""

    targets: Chances
    chosen: Chances
    best: Chances  # after the best move, which need not be the one tried
    seat: int
    round_number: int
    has_rival: int
    inputs: Inputs
    rival: Inputs  # of another move that was as likely to be tried


class SelfPlay(Struct):
    start: int  # the addresses of kernels
    step: int
    rate_moves: int
    noise: float  # on the chance of winning the round, to try other moves than the best
    whims: float  # the share of choices left to chance
    decay: float  # lambda
    samples: int  # so far
    games: int
    wins: int


class _Ahead(Struct):
    """For each seat, what its next choice says that this one was worth."""

    chances: Annotated[Array, np.float32, MAX_PLAYERS, OUTPUTS]
    round_number: Annotated[Array, int, MAX_PLAYERS]


@inlined
def _write(chances: Array, round_won: float, if_won: float, if_lost: float) -> None:
    chances[ROUND], chances[IF_WON] = round_won, round_won * if_won
    chances[IF_LOST] = (1 - round_won) * if_lost


@inlined
def _note(chances: Array, forecast: Forecast) -> None:
    _write(chances, forecast.round_won, forecast.if_won, forecast.if_lost)


@inlined
def _pick(judge: Judge, player: Any, self_play: SelfPlay) -> int:
    if uniform(player) < self_play.whims:
        return below(player, judge.moves.length)
    best = judge.forecasts[judge.best]
    noise, picked, highest = self_play.noise * abs(best.if_won - best.if_lost), 0, -np.inf
    for place in range(judge.moves.length):
        rating = judge.ratings[place] + noise * uniform(player)
        if rating > highest:
            picked, highest = place, rating
    return picked


@compiled
def _describe(inputs: Inputs, judge: Judge, view: View, player: Player, move: int) -> None:
    rules, threat = rules_of(view), workspace_of(player).threat
    catch_up(judge, view, rules, player, move)
    empty(inputs)
    note_fight(inputs, view, rules)
    note_turn(inputs, view, rules, threat)
    note_move(inputs, judge.after, view, rules, threat, move)


@compiled
def _try_move(table: Any, judge: Judge, self_play: SelfPlay, sample: Sample) -> int:
    view, player = view_of(table.game), table.seats[table.game.seat]
    call(self_play.rate_moves, view, rules_of(view), player, judge)
    place, rival = _pick(judge, player, self_play), _pick(judge, player, self_play)
    _note(sample.chosen, judge.forecasts[place])
    _note(sample.best, judge.forecasts[judge.best])
    sample.seat, sample.round_number = view.seat, table.game.counts.rounds
    sample.has_rival = rival != place
    if sample.has_rival:
        _describe(sample.rival, judge, view, player, judge.moves.items[rival])
    _describe(sample.inputs, judge, view, player, judge.moves.items[place])
    return judge.moves.items[place]


@inlined
def _look_back(samples: Array, start: int, end: int, won: int, decay: float) -> None:
    """Each player learns from their own next choice, since a partner does not know their hand."""
    ahead = scratch(_Ahead)
    for seat in range(MAX_PLAYERS):
        _write(ahead.chances[seat], won, won, won)
        ahead.round_number[seat] = -1
    for place in range(end - 1, start - 1, -1):
        sample = samples[place]
        chances = ahead.chances[sample.seat]
        if ahead.round_number[sample.seat] != sample.round_number:
            game_won = chances[IF_WON] + chances[IF_LOST]
            _write(chances, sample.targets[ROUND], game_won, game_won)
        ahead.round_number[sample.seat] = sample.round_number
        for output in range(OUTPUTS):
            sample.targets[output] = chances[output]
            chances[output] = sample.best[output] + decay * (
                chances[output] - sample.chosen[output]
            )


@kernel
def play_itself(table: Any, first: int, games: int, self_play: SelfPlay, samples: Array) -> None:
    """Play some games, and add a sample for each real choice for as long as there is room."""
    game, judge = table.game, scratch(Judge)
    for number in range(first, first + games):
        _clear_table(table, number)
        call(self_play.start, game, table.rules)
        start = end = round_start = self_play.samples
        while game.phase != OVER:
            if end == len(samples):
                return
            list_moves(view_of(game), rules_of(game), judge.moves)
            move, rounds, won = judge.moves.items[0], game.counts.rounds, game.counts.rounds_won
            if judge.moves.length > 1:
                move = _try_move(table, judge, self_play, samples[end])
                end += 1
            call(self_play.step, game, table.rules, move)
            if game.counts.rounds > rounds or game.phase == OVER:
                for place in range(round_start, end):
                    samples[place].targets[ROUND] = game.counts.rounds_won - won
                round_start = end
        _look_back(samples, start, end, game.counts.wins, self_play.decay)
        self_play.samples = end
        self_play.games += 1
        self_play.wins += game.counts.wins
