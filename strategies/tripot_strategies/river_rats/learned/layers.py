"""The network as it is trained and stored: sparse inputs, two rectified layers, three outputs.

The outputs are log-odds: of winning the round, and of winning the game if the round is won and if
it is lost. So what is learnt about cards serves at any Debt, and under any rules.
"""

from typing import Annotated, Any

import numpy as np

from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.structs import Array, Struct, new
from tripot_strategies.river_rats.learned.inputs import INPUTS

PART, MAX_PARTS, SECOND = 128, 2, 32
"""The first layer has one or two parts of 128 units."""
ROUND, IF_WON, IF_LOST = range(3)
OUTPUTS = 3


class Layers(Struct):
    second: Annotated[Array, np.float32, MAX_PARTS * PART, SECOND]
    second_bias: Annotated[Array, np.float32, SECOND]
    output: Annotated[Array, np.float32, OUTPUTS, SECOND]
    output_bias: Annotated[Array, np.float32, SECOND]  # It is padded, so that `first` is aligned.
    first: Annotated[Array, np.float32, MAX_PARTS, INPUTS, PART]


def flat(layers: Any, parts: int) -> Array:
    """All the weights that are used, as one array in the layers' own memory."""
    weights = np.asarray(layers).reshape(1).view(np.float32)
    return weights[: len(weights) - (MAX_PARTS - parts) * INPUTS * PART]


def new_layers(parts: int, seed: int) -> Layers:
    layers, random = new(Layers), np.random.default_rng(seed)
    layers.first[:parts] = random.normal(0, 0.03, (parts, INPUTS, PART))
    layers.second[: parts * PART] = random.normal(0, (parts * PART) ** -0.5, (parts * PART, SECOND))
    layers.second_bias[:] = 0.1
    layers.output[:] = random.normal(0, SECOND**-0.5, layers.output.shape)
    return layers


@inlined
def chance_of(log_odds: float) -> float:
    """The logistic function in plain arithmetic, which every processor rounds alike."""
    step = -max(-30.0, min(30.0, log_odds)) / 64
    odds_against = 1 + step * (1 + step * (1 / 2 + step * (1 / 6)))
    for _ in range(6):
        odds_against *= odds_against
    return 1 / (1 + odds_against)
