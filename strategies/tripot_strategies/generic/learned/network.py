"""The network: sparse inputs, two rectified layers, a value, and a chance for each legal move.

All its weights lie in one table of rows of 64, so that only the rows in use need to be learnt.
"""

from typing import Annotated

import numpy as np

from tripot.game.kernel.engine import MAX_LEGAL_MOVES
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.lanes import Lanes, load, multiply_add, spread, store, total, where
from tripot_evaluators.jit.structs import Array, Struct, new
from tripot_strategies.generic.learned.inputs import (
    INPUT_ROWS,
    MAX_ROWS_A_MOVE,
    MOVE_ROWS,
    Inputs,
    Reading,
    note_move,
)

WIDTH, FIRST_WIDTH = 64, 128
MOVES = 2 * INPUT_ROWS
"""The first row of the moves. Before it, each input has two."""
SECOND = MOVES + MOVE_ROWS
SECOND_BIAS, VALUE, ROWS = range(SECOND + FIRST_WIDTH, SECOND + FIRST_WIDTH + 3)


class Network(Struct):
    weights: Annotated[Array, np.float32, ROWS * WIDTH]


class Thought(Struct):
    """What the network makes of one choice."""

    first: Annotated[Array, np.float32, FIRST_WIDTH]
    second: Annotated[Array, np.float32, WIDTH]
    firing: Annotated[Array, np.int64, FIRST_WIDTH]
    firing_count: int
    value: float
    logs: Annotated[Array, np.float64, MAX_LEGAL_MOVES]
    chances: Annotated[Array, np.float64, MAX_LEGAL_MOVES]
    rows: Annotated[Array, np.int64, MAX_ROWS_A_MOVE]


def new_network(seed: int) -> Network:
    """It starts by finding all moves alike."""
    network, random = new(Network), np.random.default_rng(seed)
    rows = network.weights.reshape(ROWS, WIDTH)
    rows[:MOVES] = 0.05 * random.standard_normal((MOVES, WIDTH), np.float32)
    rows[SECOND:SECOND_BIAS] = random.normal(0, (2 / FIRST_WIDTH) ** 0.5, (FIRST_WIDTH, WIDTH))
    return network


@inlined
def row_of(network: Network, row: int) -> Lanes:
    return load(network.weights, row * WIDTH, WIDTH)


@inlined
def _exp(power: float) -> float:
    """Of a number that is not positive, in plain arithmetic, which every processor rounds alike."""
    step = max(-30.0, power) / 64
    result = 1 + step * (1 + step * (1 / 2 + step * (1 / 6 + step / 24)))
    for _ in range(6):
        result *= result
    return result


@inlined
def _log(number: float) -> float:
    """Likewise, of a number from 1 to about a thousand."""
    for _ in range(4):
        number = np.sqrt(number)
    ratio = (number - 1) / (number + 1)
    return 32 * ratio * (1 + ratio * ratio * (1 / 3 + ratio * ratio / 5))


@inlined
def _weigh_view(network: Network, thought: Thought, inputs: Inputs) -> None:
    sums = spread(0, np.float32, FIRST_WIDTH)
    for place in range(inputs.length):
        row = load(network.weights, inputs.rows[at(place)] * FIRST_WIDTH, FIRST_WIDTH)
        sums = multiply_add(inputs.levels[at(place)], row, sums)
    store(thought.first, 0, where(sums > 0, sums, 0))
    firing, second = 0, row_of(network, SECOND_BIAS)
    for unit in range(FIRST_WIDTH):
        thought.firing[at(firing)] = unit
        firing += thought.first[unit] > 0
    for unit in thought.firing[:firing]:
        second = multiply_add(thought.first[at(unit)], row_of(network, SECOND + unit), second)
    second = where(second > 0, second, 0)
    store(thought.second, 0, second)
    thought.firing_count, thought.value = firing, total(second * row_of(network, VALUE))


@inlined
def move_vector(network: Network, rows: Array) -> Lanes:
    vector = spread(0, np.float32, WIDTH)
    for row in rows:
        vector += row_of(network, MOVES + row)
    return vector


@compiled
def think(
    network: Network, reading: Reading, thought: Thought, inputs: Inputs, moves: Array, seat: int,
    players: int,
) -> None:  # fmt: skip
    _weigh_view(network, thought, inputs)
    second, highest, sum_ = load(thought.second, 0, WIDTH), -np.inf, 0.0
    for place in range(len(moves)):
        rows = thought.rows[: note_move(thought.rows, reading, moves[place], seat, players)]
        thought.logs[place] = total(second * move_vector(network, rows))
        highest = max(highest, thought.logs[place])
    for place in range(len(moves)):
        thought.chances[place] = _exp(thought.logs[place] - highest)
        sum_ += thought.chances[place]
    shift = highest + _log(sum_)
    for place in range(len(moves)):
        thought.chances[place] /= sum_
        thought.logs[place] -= shift


@inlined
def drawn_by_chance(thought: Thought, moves: int, luck: float) -> int:
    for place in range(moves - 1):
        luck -= thought.chances[place]
        if luck < 0:
            return place
    return moves - 1
