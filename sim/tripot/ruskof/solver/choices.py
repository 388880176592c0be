"""The cost of each move in a position, from the cost of each way to end the turn."""

from typing import Annotated

import numpy as np

from tripot.game.kernel.engine import Moves
from tripot.ruskof.engine.moves import KEPT, KEPT_DICE, MOVES, STOP, TAP, THROWS, WAYS, Move
from tripot.ruskof.engine.state import BY_TAP, FREELY, Rules, View
from tripot.ruskof.engine.turns import leads, legal_moves
from tripot.ruskof.rules import MAX_THROWS
from tripot.ruskof.solver.turn import TIE
from tripot_evaluators.combinations import COMBINATIONS
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.structs import Array, Struct
from tripot_evaluators.masks import holds, only

_SETS = len(KEPT_DICE)
# What each kept set can lead to, as one list: most combinations cannot follow most sets.
_SET, _OUTCOME = (np.ascontiguousarray(part) for part in np.nonzero(WAYS))
_CHANCE = WAYS[_SET, _OUTCOME] / THROWS
_STARTS = np.searchsorted(_SET, np.arange(_SETS + 1))
_PREFERENCE = (STOP, *range(STOP), *range(TAP, TAP + STOP))


class Choices(Struct):
    endings: Annotated[Array, float, MAX_THROWS, COMBINATIONS]
    """The cost of ending on each combination, by throws less one. The caller fills it in."""
    costs: Annotated[Array, float, MOVES]
    ahead: Annotated[Array, float, COMBINATIONS]
    going_on: Annotated[Array, float, _SETS]
    tapping: Annotated[Array, float, _SETS]


@inlined
def count_tokens_only(choices: Choices, rules: Rules) -> None:
    """Make the endings cost less the more tokens they are worth."""
    for throws in range(MAX_THROWS):
        for dice in range(COMBINATIONS):
            choices.endings[throws, dice] = -rules.value[dice]


@compiled
def _expect(costs: Array, by_set: Array) -> None:
    for kept in range(_SETS):
        total = 0.0
        for place in range(_STARTS[kept], _STARTS[kept + 1]):
            total += _CHANCE[place] * costs[_OUTCOME[place]]
        by_set[kept] = total


@inlined
def _step_back(choices: Choices, used: int, stopping: int) -> None:
    """The cost of holding each combination after `used` throws, with the turn still open."""
    for dice in range(COMBINATIONS):
        least = choices.endings[used - 1, dice] if stopping == FREELY else np.inf
        for keep in range(STOP):
            least = min(least, choices.going_on[KEPT[dice, keep]])
            if stopping == BY_TAP:
                least = min(least, choices.tapping[KEPT[dice, keep]])
        choices.ahead[dice] = least


@inlined
def _cheapest_of(choices: Choices, moves: int) -> Move:
    """`moves` has a bit for each."""
    best, least = 0, np.inf
    for move in _PREFERENCE:
        if holds(moves, move) and choices.costs[move] < least - TIE:
            best, least = move, choices.costs[move]
    return best


@inlined
def cheapest_among(choices: Choices, moves: Moves) -> Move:
    """Once the costs are filled in."""
    listed = 0
    for place in range(moves.length):
        listed |= only(moves.items[place])
    return _cheapest_of(choices, listed)


@kernel
def cheapest(view: View, rules: Rules, choices: Choices) -> Move:
    """Fill in the cost of every legal move, and give the best."""
    stopping = FREELY if leads(view) else rules.follower_stop
    for used in range(view.allowed - 1, view.throws - 1, -1):
        last = used + 1 == view.allowed
        _expect(choices.endings[used] if last else choices.ahead[:], choices.going_on[:])
        _expect(choices.endings[used], choices.tapping[:])
        if used > view.throws:
            _step_back(choices, used, stopping)
    for keep in range(STOP):
        choices.costs[keep] = choices.going_on[KEPT[view.dice, keep]]
        choices.costs[keep | TAP] = choices.tapping[KEPT[view.dice, keep]]
    choices.costs[STOP] = choices.endings[max(0, view.throws - 1), view.dice]
    return _cheapest_of(choices, legal_moves(view, rules))
