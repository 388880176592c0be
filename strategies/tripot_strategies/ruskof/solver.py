"""Exactly optimal with two players left in the décharge. Otherwise it plays against an estimate."""

from typing import Any

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.game.kernel.engine import Moves
from tripot.ruskof.engine.entries import list_moves
from tripot.ruskof.engine.moves import Move
from tripot.ruskof.engine.state import Rules, View
from tripot.ruskof.kinds import narrow
from tripot.ruskof.rules import RuskofSettings
from tripot.ruskof.solver.choices import Choices, cheapest_among
from tripot.ruskof.solver.outlook import Solution, solution_for, weigh_moves
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import scratch, struct_at


def prepare(rules: RuskofSettings, players: int, settings: Any) -> tuple[Solution]:
    return (solution_for(rules, players),)


def caution(rules: RuskofSettings, players: int, settings: Any) -> str | None:
    if rules.charge_throws == 1:
        return None
    return "solver is not exact in a charge with rethrows (charge_throws); it plays by an estimate"


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    choices, moves = scratch(Choices), scratch(Moves)
    best = weigh_moves(view, rules, struct_at(player.knowledge, Solution), choices)
    if not player.never | player.always:
        return best
    list_moves(view, rules, moves)
    narrow(view, rules, player, moves)
    return cheapest_among(choices, moves)


STRATEGY = Strategy(
    "Optimal with two left; solves each round with more",
    1,
    choose,
    prepare=prepare,
    caution=caution,
)
