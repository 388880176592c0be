"""Random streams: SplitMix64 (Steele, Lea and Flood, 2014). Private to Tripot.

A stream is one 64-bit counter, kept in the `luck` field of a struct.
"""

from typing import Any, Protocol

import numpy as np

from tripot_evaluators.jit import inlined

GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)
_HALF = np.uint64(32)


class Lucky(Protocol):
    luck: int


@inlined
def mix(counter: Any) -> Any:
    """The generator's output for an unsigned counter, or for each lane of them."""
    counter = (counter ^ counter >> np.uint64(30)) * _FIRST_MULTIPLIER
    counter = (counter ^ counter >> np.uint64(27)) * _SECOND_MULTIPLIER
    return counter ^ counter >> np.uint64(31)


@inlined
def split(stream: int, index: int) -> Any:
    """The start of a stream's child number `index`, independent of its other children."""
    return np.int64(mix(np.uint64(stream) + np.uint64(index + 1) * GAMMA))


@inlined
def next_word(owner: Lucky) -> Any:
    counter: Any = np.uint64(owner.luck) + GAMMA
    owner.luck = counter
    return mix(counter)


@inlined
def below(owner: Lucky, limit: int) -> Any:
    """A number from 0 to limit - 1. Each one's chance is off by at most limit in 2**32."""
    return np.int64((next_word(owner) >> _HALF) * np.uint64(limit) >> _HALF)


@inlined
def uniform(owner: Lucky) -> Any:
    """A number from 0 up to, but never, 1."""
    return np.int64(next_word(owner) >> np.uint64(11)) * 2.0**-53
