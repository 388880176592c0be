"""Gradient descent on samples: cross-entropy and backpropagation."""

from typing import Annotated

import numpy as np

from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.lanes import Lanes, load, multiply_add, spread, store, total, where
from tripot_evaluators.jit.structs import Array, Struct, clear, scratch
from tripot_strategies.river_rats.learned.inputs import INPUTS, Inputs
from tripot_strategies.river_rats.learned.layers import (
    IF_WON,
    MAX_PARTS,
    OUTPUTS,
    PART,
    ROUND,
    SECOND,
    Layers,
    chance_of,
)
from tripot_strategies.river_rats.learned.selfplay import Sample

_WIDEST = MAX_PARTS * PART
_RUN = 64
"""Units of the first layer that are summed at once: few enough to stay in registers."""


class _Work(Struct):
    """The second layer is turned on its side, so that its gradient is made of whole vectors."""

    first: Annotated[Array, np.float32, _WIDEST]
    second: Annotated[Array, np.float32, SECOND, _WIDEST]
    second_gradient: Annotated[Array, np.float32, SECOND, _WIDEST]
    errors: Annotated[Array, np.float32, SECOND]
    output_errors: Annotated[Array, np.float32, OUTPUTS]
    firing: Annotated[Array, int, _WIDEST]


@inlined
def _start_of(unit: int) -> int:
    """The place of a unit's weight for the first input."""
    return unit // PART * INPUTS * PART + unit % PART


@inlined
def _forward(layers: Layers, work: _Work, inputs: Inputs, width: int) -> Lanes:
    for unit in range(0, width, _RUN):
        start, sums = _start_of(unit), spread(0, np.float32, _RUN)
        for place in range(inputs.length):
            sums += load(layers.first, start + inputs.rows[place] * PART, _RUN)
        for place in range(inputs.scaled_length):
            row = load(layers.first, start + inputs.scaled_rows[place] * PART, _RUN)
            sums = multiply_add(inputs.levels[place], row, sums)
        store(work.first, unit, where(sums > 0, sums, 0))
    firing, second = 0, load(layers.second_bias, 0, SECOND)
    for unit in range(width):
        work.firing[firing] = unit
        firing += work.first[unit] > 0
    for unit in work.firing[:firing]:
        second = multiply_add(work.first[unit], load(layers.second, unit * SECOND, SECOND), second)
    return where(second > 0, second, 0)


@inlined
def _error(sample: Sample, output: int, chance: float) -> float:
    """Each chance of the game is taught only as far as its result of the round came true."""
    if output == ROUND:
        return chance - sample.targets[ROUND]
    share = sample.targets[ROUND] if output == IF_WON else 1 - sample.targets[ROUND]
    return share * chance - sample.targets[output]


@inlined
def _find_errors(layers: Layers, work: _Work, sample: Sample, second: Lanes) -> None:
    for output in range(OUTPUTS):
        weights = load(layers.output, output * SECOND, SECOND)
        chance = chance_of(total(weights * second) + layers.output_bias[output])
        work.output_errors[output] = _error(sample, output, chance)


@inlined
def _back_from_outputs(
    layers: Layers, gradient: Layers, work: _Work, second: Lanes, weight: float
) -> Lanes:
    errors = spread(0, np.float32, SECOND)
    for output in range(OUTPUTS):
        start, error = output * SECOND, weight * work.output_errors[output]
        weights = load(layers.output, start, SECOND)
        gradient.output_bias[output] += error
        store(
            gradient.output,
            start,
            multiply_add(error, second, load(gradient.output, start, SECOND)),
        )
        errors = multiply_add(error, weights, errors)
    errors = where(second > 0, errors, 0)
    store(gradient.second_bias, 0, load(gradient.second_bias, 0, SECOND) + errors)
    return errors


@inlined
def _add_to(weights: Array, start: int, level: float, lanes: Lanes) -> None:
    store(weights, start, multiply_add(level, lanes, load(weights, start, _RUN)))


@inlined
def _backward(layers: Layers, gradient: Layers, work: _Work, inputs: Inputs, width: int) -> None:
    firing = 0
    for unit in range(SECOND):
        work.firing[firing] = unit
        firing += work.errors[unit] != 0
    for source in range(0, width, _RUN):
        first, errors = load(work.first, source, _RUN), spread(0, np.float32, _RUN)
        for unit in work.firing[:firing]:
            start = unit * _WIDEST + source
            _add_to(work.second_gradient, start, work.errors[unit], first)
            errors = multiply_add(work.errors[unit], load(work.second, start, _RUN), errors)
        start, errors = _start_of(source), where(first > 0, errors, 0)
        for place in range(inputs.length):
            _add_to(gradient.first, start + inputs.rows[place] * PART, 1.0, errors)
        for place in range(inputs.scaled_length):
            row = inputs.scaled_rows[place]
            _add_to(gradient.first, start + row * PART, inputs.levels[place], errors)


@compiled
def _study(
    layers: Layers, gradient: Layers, work: _Work, sample: Sample, width: int, contrast: float
) -> None:
    """An error counts `contrast` times more for what sets the move apart from its rival."""
    inputs, weight = sample.inputs, 1 + contrast * sample.has_rival
    for turn in range(1 + sample.has_rival):
        second = _forward(layers, work, inputs, width)
        if turn == 0:
            _find_errors(layers, work, sample, second)
        store(work.errors, 0, _back_from_outputs(layers, gradient, work, second, weight))
        _backward(layers, gradient, work, inputs, width)
        inputs, weight = sample.rival, -contrast


@kernel
def add_gradient(
    layers: Layers, gradient: Layers, width: int, samples: Array, batch: Array, contrast: float
) -> None:
    """Add up the gradient of the samples whose places are in `batch`."""
    work = scratch(_Work)
    clear(work)
    for source in range(width):
        for unit in range(SECOND):
            work.second[unit, source] = layers.second[source, unit]
    for place in batch:
        _study(layers, gradient, work, samples[place], width, contrast)
    for source in range(width):
        for unit in range(SECOND):
            gradient.second[source, unit] += work.second_gradient[unit, source]
