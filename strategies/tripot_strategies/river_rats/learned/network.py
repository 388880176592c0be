"""The network as it plays: in 16-bit whole numbers, which is faster and the same everywhere."""

from typing import Annotated

import numpy as np

from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.fixed_point import (
    floats,
    high_product,
    pair_products,
    rectified,
    saturating_add,
)
from tripot_evaluators.jit.lanes import Lanes, load, spread, store, total, view_as
from tripot_evaluators.jit.structs import Array, Struct, new, scratch
from tripot_strategies.river_rats.learned.inputs import INPUTS, Inputs
from tripot_strategies.river_rats.learned.layers import (
    IF_LOST,
    IF_WON,
    MAX_PARTS,
    OUTPUTS,
    PART,
    ROUND,
    SECOND,
    Layers,
    chance_of,
)

_FIRST_UNIT, _SECOND_UNIT = 2048, 4096
"""What 1 is in each layer."""
_LARGEST = 32767
_PAIRS, _PAIR_LANES = PART // 2, 2 * SECOND


class Network(Struct):
    first: Annotated[Array, np.int16, MAX_PARTS, INPUTS, PART]
    second: Annotated[Array, np.int16, MAX_PARTS * _PAIRS, SECOND, 2]  # two sources side by side
    second_bias: Annotated[Array, np.int32, SECOND]
    output: Annotated[Array, np.float32, OUTPUTS, SECOND]
    output_bias: Annotated[Array, np.float32, OUTPUTS]
    parts: int


class Sums(Struct):
    """The first layer, summed over some inputs."""

    units: Annotated[Array, np.int16, MAX_PARTS * PART]


class _Firing(Struct):
    pairs: Annotated[Array, np.int32, _PAIRS]


class Forecast(Struct):
    """`predict` writes log-odds here, and `to_chances` then makes chances of them."""

    round_won: float
    if_won: float  # the chance of winning the game
    if_lost: float


@kernel
def _round_off(weights: Array, whole: Array, unit: float) -> None:
    for place in range(len(weights)):
        whole[place] = np.rint(max(-_LARGEST, min(_LARGEST, weights[place] * unit)))


def round_off(layers: Layers, parts: int, network: Network | None = None) -> Network:
    network = new(Network) if network is None else network
    paired = layers.second.reshape(-1, 2, SECOND).swapaxes(1, 2)
    _round_off(layers.first[:parts].ravel(), network.first[:parts].ravel(), _FIRST_UNIT)
    _round_off(paired.ravel(), network.second.ravel(), _SECOND_UNIT)
    network.second_bias[:] = np.rint(layers.second_bias * _FIRST_UNIT * _SECOND_UNIT)
    network.output[:] = layers.output / (_FIRST_UNIT * _SECOND_UNIT)
    network.output_bias[:], network.parts = layers.output_bias[:OUTPUTS], parts
    return network


@inlined
def _add_inputs(network: Network, inputs: Inputs, part: int, sums: Lanes) -> Lanes:
    start = part * INPUTS * PART
    for place in range(inputs.length):
        sums = saturating_add(sums, load(network.first, start + inputs.rows[place] * PART, PART))
    for place in range(inputs.scaled_length):
        row = load(network.first, start + inputs.scaled_rows[place] * PART, PART)
        half = high_product(row, spread(int(inputs.levels[place] * _LARGEST), np.int16, PART))
        sums = saturating_add(saturating_add(sums, half), half)
    return sums


@compiled
def add_inputs(network: Network, inputs: Inputs, before: Sums, after: Sums) -> None:
    for part in range(network.parts):
        sums = _add_inputs(network, inputs, part, load(before.units, part * PART, PART))
        store(after.units, part * PART, sums)


@inlined
def _output(network: Network, second: Lanes, output: int) -> float:
    weights = load(network.output, output * SECOND, SECOND)
    return total(weights * second) + network.output_bias[output]


@inlined
def _passed_on(network: Network, firing: _Firing, part: int, pair: int) -> Lanes:
    sources = view_as(spread(firing.pairs[pair], np.int32, SECOND), np.int16)
    weights = load(network.second, (part * _PAIRS + pair) * _PAIR_LANES, _PAIR_LANES)
    return pair_products(sources, weights)


@inlined
def predict(network: Network, inputs: Inputs, shared: Sums, forecast: Forecast) -> None:
    """The log-odds from these inputs, and others that are summed already.

    The second layer has four running sums, so that an addition need not wait for the last one.
    """
    firing, a = scratch(_Firing), load(network.second_bias, 0, SECOND)
    b = c = d = spread(0, np.int32, SECOND)
    for part in range(network.parts):
        sums = _add_inputs(network, inputs, part, load(shared.units, part * PART, PART))
        store(firing.pairs, 0, rectified(sums))
        for pair in range(0, _PAIRS, 4):
            a += _passed_on(network, firing, part, pair)
            b += _passed_on(network, firing, part, pair + 1)
            c += _passed_on(network, firing, part, pair + 2)
            d += _passed_on(network, firing, part, pair + 3)
    active = floats(rectified(a + b + c + d))
    forecast.round_won = _output(network, active, ROUND)
    forecast.if_won = _output(network, active, IF_WON)
    forecast.if_lost = _output(network, active, IF_LOST)


@inlined
def to_chances(forecast: Forecast) -> None:
    """Each step waits for the last, so this is quicker for many forecasts in a row."""
    forecast.round_won = chance_of(forecast.round_won)
    forecast.if_won, forecast.if_lost = chance_of(forecast.if_won), chance_of(forecast.if_lost)


@inlined
def chance_of_game(forecast: Forecast) -> float:
    return forecast.if_lost + forecast.round_won * (forecast.if_won - forecast.if_lost)
