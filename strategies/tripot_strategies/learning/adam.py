"""The optimiser."""

import numpy as np

from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import Array

_MOMENTUM = np.float32(0.9)
_SPREAD_MEMORY = np.float32(0.998)
_EPSILON = np.float32(1e-2)  # against gradients that are summed over a batch
_TINY = np.float32(1e-12)  # keeps the averages of unused weights from going subnormal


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
