"""Makes a network of two parts from one of one, to train on: `widening.py NARROW OUT`.

Each unit of the first layer is split into twins, which share its effect. They are nudged apart,
most in how they read the rules, so that training can give each its own kind of game.
"""

import sys
from pathlib import Path

import numpy as np

from tripot.config.settings import Attachment
from tripot_strategies.river_rats.learned.inputs import IN_FORCE, INPUTS, LATE_REFILLS, STAGE
from tripot_strategies.river_rats.learned.layers import PART, SECOND
from tripot_strategies.river_rats.learned.weights import Weights, read_weights

SEED = 1
CONTEXT_NUDGE, POSITION_NUDGE, EFFECT_NUDGE = 0.06, 0.02, 0.02


def widened(weights: Weights) -> Weights:
    layers, random = weights.layers, np.random.default_rng(SEED)
    sizes = np.full((INPUTS, 1), POSITION_NUDGE)
    sizes[: STAGE[0]] = sizes[IN_FORCE[0] : LATE_REFILLS[0]] = CONTEXT_NUDGE
    nudge = random.normal(0, sizes, (INPUTS, PART))
    layers.first[:] = layers.first[0] + nudge, layers.first[0] - nudge
    half, nudge = layers.second[:PART] / 2, random.normal(0, EFFECT_NUDGE, (PART, SECOND))
    layers.second[:] = np.vstack([half + nudge, half - nudge])
    commands = [*weights.about["commands"], "scripts/widening.py"]
    return Weights(layers, 2, {"commands": commands})


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(widened(read_weights(Attachment.read(sys.argv[1]))).to_bytes())
