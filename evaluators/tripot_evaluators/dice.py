"""Throws of three dice, rolled with SIMD, and what they are worth in Ruskof."""

import operator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripot_evaluators.combinations import OF_THROW, TOKENS
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.lanes import Lanes, load, store, view_as
from tripot_evaluators.jit.structs import Array
from tripot_evaluators.rng import GAMMA, mix, split

__all__ = ["rank", "roll", "token_value"]

_WORDS = 8
BLOCK = 8 * _WORDS
"""Dice in a vector: eight from each random word."""
_STEPS = np.arange(1, _WORDS + 1, dtype=np.uint64) * GAMMA
_STRIDE = _STEPS[-1]


@inlined
def _dice_from(words: Lanes) -> Lanes:
    """Each 32 bits are scaled to a number below 6**4, whose four digits are four dice.

    2**32 is no multiple of 1,296, so the chance of any four dice is off by at most 1,296 parts in
    2**32: three in ten million of itself. The products divide by 36 and by 6 exactly at this size.
    """
    fours = view_as((words & 0xFFFFFFFF) * 1296 >> 32 | (words >> 32) * 1296 >> 32 << 32, np.uint32)
    upper = fours * 1821 >> 16
    twos = view_as(upper | fours - upper * 36 << 16, np.uint16)
    upper = twos * 43 >> 8
    return (upper | twos - upper * 6 << 8) + 0x0101


@compiled
def fill(dice: Array, stream: int) -> int:
    """Roll a whole number of blocks into a flat array of bytes. Give the stream that follows."""
    counter = np.uint64(stream)
    for start in range(0, len(dice), BLOCK):
        store(dice, start, _dice_from(mix(load(_STEPS, 0, _WORDS) + counter)))
        counter += _STRIDE
    return np.int64(counter)  # type: ignore[return-value]


@kernel
def _roll(dice: Array, seed: int) -> None:
    fill(dice, split(seed, 0))


def roll(count: int, seed: int) -> NDArray[np.uint8]:
    """`count` throws, as an array of `count` rows of three dice. A seed always gives the same."""
    count, seed = operator.index(count), operator.index(seed)
    if count < 0 or not 0 <= seed < 2**64:
        raise ValueError("count cannot be negative, and seed must be from 0 to 2**64 - 1")
    dice = np.empty(-(-3 * count // BLOCK) * BLOCK, np.uint8)
    _roll(dice, np.uint64(seed).view(np.int64))  # type: ignore[arg-type]
    return dice[: 3 * count].reshape(count, 3)


def rank(throws: ArrayLike) -> NDArray[np.uint8]:
    """The rank of each row of three dice: from 0 (322) up to 55 (421)."""
    dice = np.asarray(throws)
    well_formed = dice.shape[-1:] == (3,) and dice.dtype.kind in "iu"
    if not well_formed or (dice.size and not 1 <= dice.min() <= dice.max() <= 6):
        raise ValueError("throws are rows of three whole numbers from 1 to 6")
    faces = dice.astype(np.uint8) - 1
    return OF_THROW.ravel()[faces[..., 0] * 36 + faces[..., 1] * 6 + faces[..., 2]]


def token_value(throws: ArrayLike) -> NDArray[np.uint8]:
    """The tokens that each row of three dice is worth."""
    return TOKENS[rank(throws)]
