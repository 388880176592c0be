"""Quicker indexing for compiled code. Private to Tripot."""

from typing import Any

import numpy as np

from tripot_evaluators.jit import inlined


@inlined
def at(index: int) -> Any:
    """An index that is never negative, as in `hands[at(seat)]`.

    numba tests any other, to count it from the end, and that takes longer than the read.
    """
    return np.uint64(index)
