"""Games of the network with itself, turned into lessons by TD(lambda)."""

from typing import Annotated

import numpy as np

from tripot.river_rats.engine.entries import Table, set_table, view_of
from tripot.river_rats.engine.legal import list_moves
from tripot.river_rats.engine.state import OVER
from tripot.river_rats.rules import MAX_PLAYERS
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import Array, Struct, copy_into, scratch, struct_at
from tripot_evaluators.luck import uniform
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

_RARE_TRIALS = 0.01
"""The share of choices with ten times the usual noise, so that poor moves are tried too."""


class Lesson(Struct):
    """A position that a player chose, and what the network should have made of it."""

    inputs: Inputs
    targets: Annotated[Array, np.float32, OUTPUTS]
    values: Annotated[Array, np.float32, OUTPUTS]
    regret: float  # how much more the best move was worth than the one tried
    seat: int
    round_number: int


class Practice(Struct):
    deal: int  # the addresses of the engine's kernels
    step: int
    noise: float  # on the log-odds, to try other moves than the best
    decay: float  # lambda
    lessons: int  # so far
    games: int
    wins: int


class _Ahead(Struct):
    """For each seat, what its next choice says that this one was worth."""

    game_won: Annotated[Array, np.float64, MAX_PLAYERS]
    round_won: Annotated[Array, np.float64, MAX_PLAYERS]
    round_number: Annotated[Array, int, MAX_PLAYERS]


@compiled
def _try_move(table: Table, judge: Judge, noise: float, lesson: Lesson) -> int:
    view, player = view_of(table.game), table.seats[table.game.seat]
    rate_moves(view, table.rules, player, judge)
    noise *= 10 if uniform(player) < _RARE_TRIALS else 1
    move, highest = 0, -np.inf
    for place in range(judge.moves.length):
        rating = judge.ratings[place] + noise * uniform(player)
        if rating > highest:
            move, highest = judge.moves.items[place], rating
    lesson.values[GAME] = chance_of(rate(judge, view, table.rules, player, move))
    network = struct_at(player.knowledge, Network)
    lesson.values[ROUND] = chance_of(log_odds(network, judge.activity, ROUND))
    lesson.regret = chance_of(judge.ratings[judge.best]) - lesson.values[GAME]
    lesson.seat, lesson.round_number = view.seat, table.game.counts.rounds
    copy_into(judge.inputs, lesson.inputs)
    return move


@inlined
def _look_back(lessons: Array, start: int, end: int, won: int, decay: float) -> None:
    """Each player learns from their own next choice, since a partner does not know their hand."""
    ahead = scratch(_Ahead)
    for seat in range(MAX_PLAYERS):
        ahead.game_won[seat], ahead.round_number[seat] = won, -1
    for place in range(end - 1, start - 1, -1):
        lesson = lessons[place]
        seat = lesson.seat
        lesson.targets[GAME] = max(0.0, min(1.0, ahead.game_won[seat]))
        if ahead.round_number[seat] == lesson.round_number:
            lesson.targets[ROUND] = ahead.round_won[seat]
        game, round_ = lesson.values[GAME], lesson.values[ROUND]
        ahead.game_won[seat] = game + lesson.regret + decay * (ahead.game_won[seat] - game)
        ahead.round_won[seat] = round_ + decay * (lesson.targets[ROUND] - round_)
        ahead.round_number[seat] = lesson.round_number


@kernel
def practise(table: Table, first: int, games: int, practice: Practice, lessons: Array) -> None:
    """Play some games, and add a lesson for each real choice for as long as there is room."""
    game, judge = table.game, scratch(Judge)
    for number in range(first, first + games):
        set_table(table, number)
        call(practice.deal, game, table.rules)
        start = end = round_start = practice.lessons
        while game.phase != OVER:
            if end == len(lessons):
                return
            list_moves(view_of(game), table.rules, judge.moves)
            move, rounds, won = judge.moves.items[0], game.counts.rounds, game.counts.rounds_won
            if judge.moves.length > 1:
                move = _try_move(table, judge, practice.noise, lessons[end])
                end += 1
            call(practice.step, game, table.rules, move)
            if game.counts.rounds > rounds or game.phase == OVER:
                for place in range(round_start, end):
                    lessons[place].targets[ROUND] = game.counts.rounds_won - won
                round_start = end
        _look_back(lessons, start, end, game.counts.wins, practice.decay)
        practice.lessons = end
        practice.games += 1
        practice.wins += game.counts.wins
