"""Playing a move on to the end of any game, in a world drawn from a player's view."""

from typing import Annotated

import numpy as np

from tripot.bots.seat import Player, Role, take_seat
from tripot.game.kernel.engine import MAX_SEATS, MAX_STATE_WORDS, OVER, Hooks, Moves, Opaque
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import Array, Struct, copy_into, struct_at
from tripot_evaluators.rng import below, split


class Rollouts(Struct):
    """Every player there is the guide, and still sees only their own view."""

    hooks: Hooks
    guide: Role  # with no kernel to `decide`, it makes any legal move
    seat: int
    players: int


class RolloutScratch(Struct):
    world: Annotated[Array, np.int64, MAX_STATE_WORDS]
    seats: Annotated[Array, Player, MAX_SEATS]
    moves: Moves


@inlined
def _seat_guides(plan: Rollouts, work: RolloutScratch, luck: int) -> None:
    for seat in range(plan.players):
        copy_into(plan.guide, work.seats[seat])
        take_seat(work.seats[seat], luck, seat)
        work.seats[seat].seat = seat


@inlined
def _guided_move(plan: Rollouts, work: RolloutScratch, rules: Opaque, player: Player) -> int:
    view = struct_at(call(plan.hooks.look, work, rules), Opaque)
    if player.decide:
        if plan.hooks.rules_in_force:
            rules = struct_at(call(plan.hooks.rules_in_force, view, rules), Opaque)
        return call(player.decide, view, rules, player)
    return work.moves.items[below(player, call(plan.hooks.list_moves, view, rules, work.moves))]


@inlined
def begin_world(
    plan: Rollouts, work: RolloutScratch, view: Opaque, rules: Opaque, luck: int, move: int
) -> int:
    """Draw a world, make the move, and say whose turn it is. One luck draws one world."""
    _seat_guides(plan, work, call(plan.hooks.imagine, view, rules, luck, work))
    return call(plan.hooks.step, work, rules, move)


@inlined
def finish_world(plan: Rollouts, work: RolloutScratch, rules: Opaque, seat: int) -> int:
    """What the game is then worth to the plan's seat, or FAILED."""
    while seat >= 0:
        move = _guided_move(plan, work, rules, work.seats[seat])
        if move == FAILED:
            return FAILED
        seat = call(plan.hooks.step, work, rules, move)
    return call(plan.hooks.score, work, plan.seat) if seat == OVER else FAILED


@kernel
def play_on(
    plan: Rollouts, work: RolloutScratch, view: Opaque, rules: Opaque, luck: int, move: int
) -> int:
    return finish_world(plan, work, rules, begin_world(plan, work, view, rules, luck, move))


@kernel
def score_world(
    plan: Rollouts, work: RolloutScratch, view: Opaque, rules: Opaque, seed: int, world: int,
    moves: Array, scores: Array,
) -> None:  # fmt: skip
    for place in range(len(moves)):
        scores[place] = play_on(plan, work, view, rules, split(seed, world), moves[place])
