"""Playing a move on in an imagined world. Each player there still sees only their own view."""

from typing import Annotated

from tripot.bots.seat import Player, take_seat
from tripot.river_rats.engine.entries import view_of
from tripot.river_rats.engine.legal import list_moves
from tripot.river_rats.engine.moves import PASS, Move
from tripot.river_rats.engine.state import ACTING, OVER, PLAYING, PUSHING, Rules, State, View
from tripot.river_rats.engine.turns import begin_turn
from tripot.river_rats.engine.view import rules_of
from tripot.river_rats.rules import MAX_PLAYERS
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import Array, Struct, copy_into
from tripot_evaluators.rng import split
from tripot_strategies.river_rats.learned.judging import Judge, memory_of
from tripot_strategies.river_rats.search.guide import ROOMS, Guide

_JOKER_IN_LOG_ODDS = 0.3


class RolloutScratch(Struct):
    judge: Judge
    seats: Annotated[Array, Player, MAX_PLAYERS]
    world: State
    trial: State


@inlined
def seat_guides(work: RolloutScratch, guide: Guide, players: int, luck: int) -> None:
    for seat in range(players):
        take_seat(work.seats[seat], luck, seat)
        work.seats[seat].knowledge = guide.knowledge
        if guide.rate:
            memory_of(work.seats[seat]).keeps_weighing = True


@inlined
def bind_guides(work: RolloutScratch, view: View, player: Player) -> None:
    """The searcher's own seat keeps to its `never` and `always`. The others are free."""
    for seat in range(view.players):
        work.seats[seat].never = player.never * (seat == view.seat)
        work.seats[seat].always = player.always * (seat == view.seat)


@inlined
def enter_world(work: RolloutScratch, guide: Guide) -> None:
    """A network's seats weigh the Rat once for all the moves that are tried in a world."""
    if guide.rate:
        for seat in range(work.world.players):
            memory_of(work.seats[seat]).rat_cards = 0


@inlined
def _start_rollout(work: RolloutScratch, guide: Guide) -> None:
    copy_into(work.world, work.trial)
    if guide.rate:
        for seat in range(work.world.players):
            work.seats[seat].luck = split(work.world.luck, seat)
            memory_of(work.seats[seat]).turn = -1
    else:
        seat_guides(work, guide, work.world.players, work.world.luck)


@inlined
def chance_by_debts(view: View, rules: Rules, guide: Guide) -> float:
    crew_room = min(rules.crew_debt_limit - view.crew_debt, ROOMS - 1)
    rat_room = min(rules.rat_debt_limit - view.rat_debt, ROOMS - 1)
    chance = guide.chances[rules.rats_to_come, crew_room, rat_room]
    return chance + _JOKER_IN_LOG_ODDS * view.jokers * chance * (1 - chance)


@inlined
def _best_rating(work: RolloutScratch, rules: Rules, guide: Guide) -> float:
    call(guide.rate, view_of(work.trial), rules, work.seats[work.trial.seat], work.judge)
    return work.judge.ratings[work.judge.best]


@inlined
def _guided_move(work: RolloutScratch, rules: Rules, guide: Guide) -> Move:
    return call(guide.decide, view_of(work.trial), rules, work.seats[work.trial.seat])


@inlined
def _up_to_showdown(work: RolloutScratch, rules: Rules, guide: Guide, move: Move) -> float:
    """Value the complete hand unplayed, which spares the luck of the hidden cards and next deal.

    While the collective hand seems to need one more card, the engine holds no showdown.
    """
    game = work.trial
    seat, phase = game.seat, PUSHING if game.phase == PUSHING else ACTING
    while True:
        game.collective_size += 1
        call(guide.step, game, rules, move)
        game.collective_size -= 1
        if game.phase == OVER:
            return 0.0
        if game.phase <= PLAYING and game.collective_count == game.collective_size:
            break
        move = _guided_move(work, rules, guide)
    begin_turn(game, rules, seat)
    game.phase = phase
    work.judge.moves.length, work.judge.moves.items[0] = 1, PASS
    return _best_rating(work, rules, guide)


@compiled
def play_on(work: RolloutScratch, rules: Rules, guide: Guide, move: Move) -> float:
    """The chance of winning after this move in the scratch's world."""
    game, seat = work.trial, work.world.seat
    _start_rollout(work, guide)
    if guide.showdowns == 0:
        return _up_to_showdown(work, rules, guide, move)
    while call(guide.step, game, rules, move) >= 0:
        rules = rules_of(game)
        if game.showdowns >= guide.showdowns and not guide.rate:
            return chance_by_debts(view_of(game), rules, guide)
        if game.showdowns >= guide.showdowns and game.seat == seat:
            list_moves(view_of(game), rules, work.judge.moves)
            return _best_rating(work, rules, guide)
        move = _guided_move(work, rules, guide)
    return float(game.counts.wins)
