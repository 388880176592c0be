"""The network: sparse inputs, two rectified layers, and the log-odds of the game and the round."""

from typing import Annotated

import numpy as np

from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.lanes import Lanes, load, multiply_add, spread, store, total, where
from tripot_evaluators.jit.structs import Array, Struct
from tripot_strategies.river_rats.learned.inputs import INPUTS, Inputs

FIRST, SECOND = 192, 32
PART = 64
"""Units of the first layer that are summed at once: few enough to stay in registers."""
GAME, ROUND = range(2)
OUTPUTS = 2


class Network(Struct):
    first: Annotated[Array, np.float32, INPUTS, FIRST]
    second: Annotated[Array, np.float32, FIRST, SECOND]
    second_bias: Annotated[Array, np.float32, SECOND]
    output: Annotated[Array, np.float32, OUTPUTS, SECOND]
    output_bias: Annotated[Array, np.float32, OUTPUTS]


class Activity(Struct):
    shared: Annotated[Array, np.float32, FIRST]
    """The first layer's sum over the inputs that all the moves of a choice share."""
    first: Annotated[Array, np.float32, FIRST]
    second: Annotated[Array, np.float32, SECOND]


@inlined
def _add_inputs(network: Network, inputs: Inputs, start: int, part: int, sums: Lanes) -> Lanes:
    for place in range(start, inputs.length):
        row = load(network.first, inputs.rows[place] * FIRST + part, PART)
        sums = multiply_add(inputs.levels[place], row, sums)
    return sums


@compiled
def share(network: Network, inputs: Inputs, activity: Activity) -> None:
    for part in range(0, FIRST, PART):
        sums = _add_inputs(network, inputs, 0, part, spread(0, np.float32, PART))
        store(activity.shared, part, sums)


@inlined
def _add_unit(network: Network, activity: Activity, unit: int, sums: Lanes) -> Lanes:
    return multiply_add(activity.first[unit], load(network.second, unit * SECOND, SECOND), sums)


@compiled
def propagate(network: Network, inputs: Inputs, start: int, activity: Activity) -> None:
    """Add the inputs from `start` on to the shared ones, and run both layers."""
    for part in range(0, FIRST, PART):
        sums = _add_inputs(network, inputs, start, part, load(activity.shared, part, PART))
        store(activity.first, part, where(sums > 0, sums, 0))
    # Four running sums, so that no addition waits for the one before it.
    a = load(network.second_bias, 0, SECOND)
    b = c = d = spread(0, np.float32, SECOND)
    for unit in range(0, FIRST, 4):
        a = _add_unit(network, activity, unit, a)
        b = _add_unit(network, activity, unit + 1, b)
        c = _add_unit(network, activity, unit + 2, c)
        d = _add_unit(network, activity, unit + 3, d)
    second = (a + b) + (c + d)
    store(activity.second, 0, where(second > 0, second, 0))


@inlined
def log_odds(network: Network, activity: Activity, output: int) -> float:
    weights = load(network.output, output * SECOND, SECOND)
    return total(weights * load(activity.second, 0, SECOND)) + network.output_bias[output]


@inlined
def chance_of(log_odds: float) -> float:
    """The logistic function in plain arithmetic, which every processor rounds alike."""
    step = -max(-30.0, min(30.0, log_odds)) / 256
    odds_against = 1 + step * (1 + step / 2 * (1 + step / 3))
    for _ in range(8):
        odds_against *= odds_against
    return 1 / (1 + odds_against)
