"""Gradient descent on samples: cross-entropy, backpropagation and Adam."""

from typing import Annotated

import numpy as np

from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.lanes import Lanes, load, multiply_add, spread, store, where
from tripot_evaluators.jit.structs import Array, Struct, clear, scratch
from tripot_strategies.river_rats.learned.network import (
    FIRST,
    OUTPUTS,
    PART,
    SECOND,
    Activity,
    Network,
    chance_of,
    log_odds,
    propagate,
)
from tripot_strategies.river_rats.learned.selfplay import Sample

_OUTPUT_WEIGHTS = (1.0, 0.15)  # the round's result only helps to shape the layers
_MOMENTUM = np.float32(0.9)
_SPREAD_MEMORY = np.float32(0.998)
_EPSILON = np.float32(1e-2)  # against gradients that are summed over a batch
_TINY = np.float32(1e-12)  # keeps the averages of unused weights from going subnormal


class _Work(Struct):
    """The second layer is turned on its side, so that its gradient is made of whole vectors."""

    activity: Activity
    second: Annotated[Array, np.float32, SECOND, FIRST]
    second_gradient: Annotated[Array, np.float32, SECOND, FIRST]
    errors: Annotated[Array, np.float32, SECOND]
    firing: Annotated[Array, int, SECOND]


@inlined
def _back_from_outputs(network: Network, gradient: Network, work: _Work, sample: Sample) -> None:
    second = load(work.activity.second, 0, SECOND)
    errors = spread(0, np.float32, SECOND)
    for output in range(OUTPUTS):
        chance = chance_of(log_odds(network, work.activity, output))
        error = _OUTPUT_WEIGHTS[output] * (chance - sample.targets[output])
        gradient.output_bias[output] += error
        start = output * SECOND
        store(
            gradient.output,
            start,
            multiply_add(error, second, load(gradient.output, start, SECOND)),
        )
        errors = multiply_add(error, load(network.output, start, SECOND), errors)
    errors = where(second > 0, errors, 0)
    store(work.errors, 0, errors)
    store(gradient.second_bias, 0, load(gradient.second_bias, 0, SECOND) + errors)


@inlined
def _add_to(weights: Array, start: int, level: float, lanes: Lanes) -> None:
    store(weights, start, multiply_add(level, lanes, load(weights, start, PART)))


@compiled
def _study(network: Network, gradient: Network, work: _Work, sample: Sample) -> None:
    propagate(network, sample.inputs, 0, work.activity)
    _back_from_outputs(network, gradient, work, sample)
    firing, inputs = 0, sample.inputs
    for unit in range(SECOND):
        work.firing[firing] = unit
        firing += work.errors[unit] != 0
    for part in range(0, FIRST, PART):
        first, errors = load(work.activity.first, part, PART), spread(0, np.float32, PART)
        for unit in work.firing[:firing]:
            start = unit * FIRST + part
            _add_to(work.second_gradient, start, work.errors[unit], first)
            errors = multiply_add(work.errors[unit], load(work.second, start, PART), errors)
        errors = where(first > 0, errors, 0)
        for place in range(inputs.length):
            _add_to(gradient.first, inputs.rows[place] * FIRST + part, inputs.levels[place], errors)


@kernel
def add_gradient(network: Network, gradient: Network, samples: Array, batch: Array) -> None:
    """Add up the gradient of the samples whose places are in `batch`."""
    work = scratch(_Work)
    clear(work)
    for source in range(FIRST):
        for unit in range(SECOND):
            work.second[unit, source] = network.second[source, unit]
    for place in batch:
        _study(network, gradient, work, samples[place])
    for source in range(FIRST):
        for unit in range(SECOND):
            gradient.second[source, unit] += work.second_gradient[unit, source]


@kernel
def descend(weights: Array, gradient: Array, mean: Array, square: Array, rate: float) -> None:
    """One step of Adam (Kingma and Ba, 2015) on flat arrays. It clears the gradient."""
    size, one = np.float32(rate), np.float32(1)
    for place in range(len(weights)):
        slope = gradient[place] + _TINY
        gradient[place] = 0
        average = _MOMENTUM * mean[place] + (one - _MOMENTUM) * slope
        spread = _SPREAD_MEMORY * square[place] + (one - _SPREAD_MEMORY) * slope * slope
        mean[place], square[place] = average, spread
        weights[place] -= size * average / (np.sqrt(spread) + _EPSILON)
