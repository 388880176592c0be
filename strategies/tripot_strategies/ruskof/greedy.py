"""Plays for the most tokens expected from its own throw, whatever the others have."""

from typing import Annotated, Any

import numpy as np

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.ruskof.engine.moves import Move
from tripot.ruskof.engine.state import Rules, View, compile_rules
from tripot.ruskof.engine.turns import leads
from tripot.ruskof.rules import MAX_THROWS, RuskofSettings
from tripot.ruskof.solver.choices import Choices, cheapest, count_tokens_only
from tripot_evaluators.combinations import COMBINATIONS
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import Array, Struct, clear, new, scratch, struct_at


class MoveTable(Struct):
    moves: Annotated[Array, np.uint8, 2, MAX_THROWS + 1, MAX_THROWS, COMBINATIONS]
    """By whether it leads, the throws allowed, those used, and its dice."""


@kernel
def _work_out(table: MoveTable, rules: Rules) -> None:
    view, choices = scratch(View), scratch(Choices)
    clear(view)
    count_tokens_only(choices, rules)
    for leading in range(2):
        for allowed in range(1, rules.max_throws + 1):
            for throws in range(allowed):
                for dice in range(COMBINATIONS):
                    view.seat, view.allowed = 1 - leading, allowed
                    view.throws, view.dice = throws, dice
                    table.moves[leading, allowed, throws, dice] = cheapest(view, rules, choices)


def prepare(rules: RuskofSettings, players: int, settings: Any) -> tuple[MoveTable]:
    table = new(MoveTable)
    _work_out(table, compile_rules(rules))
    return (table,)


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    table = struct_at(player.knowledge, MoveTable)
    return table.moves[int(leads(view)), at(view.allowed), at(view.throws), at(view.dice)]


STRATEGY = Strategy("The most tokens expected from its own throw", 1, choose, prepare=prepare)
