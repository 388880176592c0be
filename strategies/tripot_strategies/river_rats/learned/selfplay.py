"""Games of the network with itself, turned into samples by TD(lambda)."""

from typing import Annotated, Any

import numpy as np

from tripot.river_rats.engine.entries import LOOP, view_of
from tripot.river_rats.engine.legal import list_moves
from tripot.river_rats.engine.state import OVER
from tripot.river_rats.engine.view import rules_of
from tripot.river_rats.rules import MAX_PLAYERS
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import Array, Struct, copy_into, scratch, struct_at
from tripot_evaluators.rng import uniform
from tripot_strategies.river_rats.learned.inputs import Inputs
from tripot_strategies.river_rats.learned.judging import Judge, rate, rate_moves
from tripot_strategies.river_rats.learned.network import (
    GAME,
    OUTPUTS,
    ROUND,
    Network,
    chance_of,
    log_odds,
)

_clear_table = LOOP.clear_table
_RARE_TRIALS = 0.01
"""The share of choices with ten times the usual noise, so that poor moves are tried too."""


class Sample(Struct):
    """A position that a player chose, and what the network should have made of it."""

    inputs: Inputs
    targets: Annotated[Array, np.float32, OUTPUTS]
    values: Annotated[Array, np.float32, OUTPUTS]
    regret: float  # how much more the best move was worth than the one tried
    seat: int
    round_number: int


class SelfPlay(Struct):
    deal: int  # the addresses of the engine's kernels
    step: int
    noise: float  # on the log-odds, to try other moves than the best
    decay: float  # lambda
    samples: int  # so far
    games: int
    wins: int


class _Ahead(Struct):
    """For each seat, what its next choice says that this one was worth."""

    game_won: Annotated[Array, np.float64, MAX_PLAYERS]
    round_won: Annotated[Array, np.float64, MAX_PLAYERS]
    round_number: Annotated[Array, int, MAX_PLAYERS]


@compiled
def _try_move(table: Any, judge: Judge, noise: float, sample: Sample) -> int:
    view, player = view_of(table.game), table.seats[table.game.seat]
    rate_moves(view, rules_of(view), player, judge)
    noise *= 10 if uniform(player) < _RARE_TRIALS else 1
    move, highest = 0, -np.inf
    for place in range(judge.moves.length):
        rating = judge.ratings[place] + noise * uniform(player)
        if rating > highest:
            move, highest = judge.moves.items[place], rating
    sample.values[GAME] = chance_of(rate(judge, view, rules_of(view), player, move))
    network = struct_at(player.knowledge, Network)
    sample.values[ROUND] = chance_of(log_odds(network, judge.activity, ROUND))
    sample.regret = chance_of(judge.ratings[judge.best]) - sample.values[GAME]
    sample.seat, sample.round_number = view.seat, table.game.counts.rounds
    copy_into(judge.inputs, sample.inputs)
    return move


@inlined
def _look_back(samples: Array, start: int, end: int, won: int, decay: float) -> None:
    """Each player learns from their own next choice, since a partner does not know their hand."""
    ahead = scratch(_Ahead)
    for seat in range(MAX_PLAYERS):
        ahead.game_won[seat], ahead.round_number[seat] = won, -1
    for place in range(end - 1, start - 1, -1):
        sample = samples[place]
        seat = sample.seat
        sample.targets[GAME] = max(0.0, min(1.0, ahead.game_won[seat]))
        if ahead.round_number[seat] == sample.round_number:
            sample.targets[ROUND] = ahead.round_won[seat]
        game, round_ = sample.values[GAME], sample.values[ROUND]
        ahead.game_won[seat] = game + sample.regret + decay * (ahead.game_won[seat] - game)
        ahead.round_won[seat] = round_ + decay * (sample.targets[ROUND] - round_)
        ahead.round_number[seat] = sample.round_number


@kernel
def play_itself(table: Any, first: int, games: int, self_play: SelfPlay, samples: Array) -> None:
    """Play some games, and add a sample for each real choice for as long as there is room."""
    game, judge = table.game, scratch(Judge)
    for number in range(first, first + games):
        _clear_table(table, number)
        call(self_play.deal, game, table.rules)
        start = end = round_start = self_play.samples
        while game.phase != OVER:
            if end == len(samples):
                return
            list_moves(view_of(game), rules_of(game), judge.moves)
            move, rounds, won = judge.moves.items[0], game.counts.rounds, game.counts.rounds_won
            if judge.moves.length > 1:
                move = _try_move(table, judge, self_play.noise, samples[end])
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
