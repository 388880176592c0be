"""Learning from samples: proximal policy optimisation (Schulman and others, 2017), or copying."""

from typing import Annotated

import numpy as np

from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.lanes import Lanes, load, multiply_add, store, total, where
from tripot_evaluators.jit.structs import Array, Struct, scratch, struct_at
from tripot_strategies.generic.learned.inputs import Inputs, Reading, note_move
from tripot_strategies.generic.learned.network import (
    FIRST_WIDTH,
    MOVES,
    ROWS,
    SECOND,
    SECOND_BIAS,
    VALUE,
    WIDTH,
    Network,
    Thought,
    move_vector,
    row_of,
    think,
)
from tripot_strategies.generic.learned.selfplay import MAX_SAMPLES, Sample, Stint
from tripot_strategies.learning.adam import descend

_BATCH = 512
_CLIP = 0.2
_DOUBT_OF_A_TEACHER = 0.1
"""A perfect copy would never try the moves that its teacher passes over."""


class Learner(Struct):
    """A network, with all that Adam keeps."""

    network: Network
    gradient: Network
    average: Network
    square: Network
    rate: float
    curiosity: float  # the worth of keeping its options open: a bonus for entropy
    value_weight: float
    advantage_size: float
    touched_count: int
    touched: Annotated[Array, np.int32, ROWS + 1]  # the rows that have a gradient
    is_touched: Annotated[Array, np.uint8, ROWS]
    was_learnt: Annotated[Array, np.uint8, ROWS]
    is_news: Annotated[Array, np.uint8, ROWS]  # since the last hand-over


class _Errors(Struct):
    first: Annotated[Array, np.float32, FIRST_WIDTH]


@inlined
def _add(learner: Learner, row: int, size: float, lanes: Lanes) -> None:
    added = multiply_add(size, lanes, row_of(learner.gradient, row))
    store(learner.gradient.weights, row * WIDTH, added)
    learner.touched[at(learner.touched_count)] = row
    learner.touched_count += not learner.is_touched[at(row)]
    learner.is_touched[at(row)] = True


@inlined
def _pull(learner: Learner, sample: Sample, thought: Thought) -> float:
    """Towards the move that was made. There is none once its chance has moved far enough."""
    ratio, advantage = thought.chances[sample.chosen] / sample.chance, sample.advantage
    is_spent = ratio > 1 + _CLIP if advantage > 0 else ratio < 1 - _CLIP
    return 0.0 if is_spent else min(ratio, 3.0) * advantage / learner.advantage_size


@inlined
def _back_from_moves(learner: Learner, stint: Stint, sample: Sample, thought: Thought) -> Lanes:
    network, reading = learner.network, struct_at(stint.reading, Reading)
    second, entropy = load(thought.second, 0, WIDTH), 0.0
    for place in range(sample.move_count):
        entropy -= thought.chances[place] * thought.logs[place]
    pull = 1.0 if stint.is_taught else _pull(learner, sample, thought)
    doubt = _DOUBT_OF_A_TEACHER * stint.is_taught
    miss = (thought.value - sample.value - sample.advantage) * learner.value_weight
    _add(learner, VALUE, miss, second)
    errors = row_of(network, VALUE) * miss
    for place in range(sample.move_count):
        chance, move = thought.chances[place], stint.moves[sample.first_move + place]
        wanted = (1 - doubt) * (place == sample.chosen) + doubt / sample.move_count
        error = pull * (chance - wanted)
        error += learner.curiosity * chance * (thought.logs[place] + entropy)
        if abs(error) > 1e-5:
            rows = thought.rows[
                : note_move(thought.rows, reading, move, sample.seat, stint.players)
            ]
            errors = multiply_add(error, move_vector(network, rows), errors)
            for row in rows:
                _add(learner, MOVES + row, error, second)
    return where(second > 0, errors, 0)


@inlined
def _back_to_inputs(learner: Learner, thought: Thought, inputs: Inputs, errors: Lanes) -> None:
    back = scratch(_Errors)
    for unit in range(FIRST_WIDTH):
        back.first[unit] = 0
    _add(learner, SECOND_BIAS, 1.0, errors)
    for unit in thought.firing[: thought.firing_count]:
        _add(learner, SECOND + unit, thought.first[at(unit)], errors)
        back.first[at(unit)] = total(errors * row_of(learner.network, SECOND + unit))
    low, high = load(back.first, 0, WIDTH), load(back.first, WIDTH, WIDTH)
    for place in range(inputs.length):
        row, level = 2 * inputs.rows[at(place)], inputs.levels[at(place)]
        _add(learner, row, level, low)
        _add(learner, row + 1, level, high)


@compiled
def _study(learner: Learner, stint: Stint, sample: Sample) -> None:
    thought, reading = scratch(Thought), struct_at(stint.reading, Reading)
    moves = stint.moves[sample.first_move : sample.first_move + sample.move_count]
    think(learner.network, reading, thought, sample.inputs, moves, sample.seat, stint.players)
    errors = _back_from_moves(learner, stint, sample, thought)
    _back_to_inputs(learner, thought, sample.inputs, errors)


@compiled
def _descend(learner: Learner) -> None:
    for row in learner.touched[: learner.touched_count]:
        start, end = row * WIDTH, row * WIDTH + WIDTH
        descend(
            learner.network.weights[start:end],
            learner.gradient.weights[start:end],
            learner.average.weights[start:end],
            learner.square.weights[start:end],
            learner.rate,
        )
        learner.is_touched[row], learner.was_learnt[row], learner.is_news[row] = False, True, True
    learner.touched_count = 0


@kernel
def hand_over(learner: Learner, network: Network) -> None:
    """Bring a copy of its network up to date."""
    for row in range(ROWS):
        if learner.is_news[row]:
            store(network.weights, row * WIDTH, row_of(learner.network, row))
            learner.is_news[row] = False


@kernel
def learn(learner: Learner, stints: Array, order: Array) -> None:
    """One pass over some samples. Each is given as its stint's number and its own, in one."""
    squares = 1e-6
    for each in order:
        squares += stints[each // MAX_SAMPLES].samples[each % MAX_SAMPLES].advantage ** 2
    learner.advantage_size = (squares / len(order)) ** 0.5
    batches = max(1, len(order) // _BATCH)
    for batch in range(batches):
        for each in order[batch::batches]:
            stint = stints[each // MAX_SAMPLES]
            _study(learner, stint, stint.samples[each % MAX_SAMPLES])
        _descend(learner)
