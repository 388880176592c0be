"""The network's inputs. Few are active at once, so they are kept as a list.

Inputs come in blocks. A block has one input for each combination of a few small numbers, and a
number past its block's edge counts as the edge, so any rules can be read. Stored weights have a
row for each input, so no block's size may follow the engine.
"""

import math
from typing import Annotated, Any

import numpy as np

from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.jit.structs import Array, Struct

MAX_ACTIVE, MAX_SCALED = 256, 80
"""Room for every input that one position can mark. `mark` does not check; a test does.

A place in either list is an unsigned byte, which spares numba its test for a negative index.
"""
MOST_LEVEL = 4
_KNOWN_KINDS = 14
"""The kinds of move that the weights know."""

Block = tuple[int, int, int, int, int, int]
"""Where the block starts, and its five sizes."""

_blocks: list[Block] = []


def _size() -> int:
    return sum(math.prod(block[1:]) for block in _blocks)


def _block(a: int, b: int = 1, c: int = 1, d: int = 1, e: int = 1) -> Block:
    _blocks.append((_size(), a, b, c, d, e))
    return _blocks[-1]


# The context of a choice.
CREW = _block(4, 3)
RATS = _block(5, 6)
ROOMS = _block(8, 8, 2)
RAT_SIZE = _block(8, 2, 3)
SECOND_LIMIT = _block(8)
RULE_OFF = _block(24)
ACES = _block(5, 5)
POWERS = _block(16)
DECK = _block(14, 2)
HIDDEN = _block(8, 3)
PREDICTION = _block(9, 3)
PARTNER = _block(4, 3)
THREAT = _block(10)

# The position that a move leads to.
STAGE = _block(_KNOWN_KINDS, 7, 2)
ACTION = _block(4, 2, 2, 4)
STAKES = _block(7, 7, 2)
JOKERS = _block(3, 3, 3, 2)
TURNS = _block(7, 4, 4)
HOLDINGS = _block(5, 3, 7)
REFILLS = _block(3, 3)
SUIT = _block(4, 4, 5, 2)
SUIT_SUPPLY = _block(7, 8)
RANK_SUPPLY = _block(3, 3, 4, 2)
SHAPE = _block(4, 3, 7)
MADE = _block(9, 3)
MADE_WINS = _block(17, 2)
MADE_STAKES = _block(5, 5, 2)
FACE_DOWN = _block(3, 4, 6, 3)
PUSH = _block(4, 3)
FLUSH_SUIT = _block(4, 6, 2)

# Each hand that the crew may aim for.
TARGETS = 7
LACKING = _block(TARGETS, 3, 6, 6)
SUPPLY = _block(TARGETS, 5, 3, 4, 2)
OUTS = _block(TARGETS, 4, 9, 4)
WINS = _block(TARGETS, 2, 4, 5)
ACTIONS = _block(TARGETS, 2, 16)
STUCK = _block(TARGETS, 3, 4, 2)
PREDICTED = _block(TARGETS, 4)
SWAPS = _block(TARGETS, 2, 3, 3)
LATER_OUTS = _block(TARGETS, 3)

FIRST_RELEASE_INPUTS = _size()

# The settings, each by how far it is from its usual value.
SETTINGS, MOST_STEPS = 48, 4
IN_FORCE = _block(SETTINGS, 2, MOST_STEPS)
ONCE_BEATEN = _block(SETTINGS, 2, MOST_STEPS)
NEXT_ABILITY = _block(SETTINGS)
FIGHTS = _block(4, 4)
RACE = _block(12, 20)
LATE_REFILLS = _block(_KNOWN_KINDS, 4, 3)
DENSITY = _block(TARGETS, 3, 12, 4)

INPUTS = _size()


class Inputs(Struct):
    """Those that are fully on, and those that have a level from -1 to 1."""

    length: int
    scaled_length: int
    rows: Annotated[Array, np.uint16, MAX_ACTIVE]
    scaled_rows: Annotated[Array, np.uint16, MAX_SCALED]
    levels: Annotated[Array, np.float32, MAX_SCALED]


@inlined
def empty(inputs: Inputs) -> None:
    inputs.length = inputs.scaled_length = 0


@inlined
def _clip(number: Any, size: int) -> Any:
    number = where(number < 0, 0, number)
    return where(number > size - 1, size - 1, number)


@inlined
def row_in(block: Block, a: Any, b: Any = 0, c: Any = 0, d: Any = 0, e: Any = 0) -> Any:
    """The input for these numbers, or for each lane of them."""
    ab = _clip(a, block[1]) * block[2] + _clip(b, block[2])
    abcd = (ab * block[3] + _clip(c, block[3])) * block[4] + _clip(d, block[4])
    return abcd * block[5] + _clip(e, block[5]) + block[0]


@inlined
def mark_row(inputs: Inputs, row: int, holds: bool = True) -> None:
    """Switch an input on, if something holds. That takes no branch, which is hard to foresee."""
    inputs.rows[np.uint8(inputs.length)] = row
    inputs.length += holds


@inlined
def mark_row_at(inputs: Inputs, level: float, row: int) -> None:
    """Give an input a level from -1 to 1."""
    place = np.uint8(inputs.scaled_length)
    inputs.scaled_rows[place], inputs.levels[place] = row, level
    inputs.scaled_length += 1


@inlined
def mark(
    inputs: Inputs, block: Block, a: int, b: int = 0, c: int = 0, d: int = 0, e: int = 0
) -> None:
    mark_row(inputs, row_in(block, a, b, c, d, e))


@inlined
def mark_at(
    inputs: Inputs, level: float, block: Block, a: int, b: int = 0, c: int = 0, d: int = 0
) -> None:
    mark_row_at(inputs, level, row_in(block, a, b, c, d))


@compiled
def mark_up_to(inputs: Inputs, level: float, block: Block, a: int, b: int) -> None:
    """Give one input a level that may be as high as MOST_LEVEL."""
    for _ in range(MOST_LEVEL - 1):
        if level > 1:
            mark(inputs, block, a, b)
            level -= 1
    mark_at(inputs, max(-1.0, min(1.0, level)), block, a, b)
