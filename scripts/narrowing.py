"""Makes a network of one part from a wider one, to train on: `narrowing.py WIDE OUT`.

It drops the units of the first layer that the others best stand in for, one at a time, and fits
the second layer again by least squares on positions from self-play.
"""

import sys
from pathlib import Path

import numpy as np

from tripot.config.settings import Attachment
from tripot.game.options import CaseOptions
from tripot.game.selection import Selection
from tripot_evaluators.jit.structs import Array, new
from tripot_strategies.river_rats.learned.layers import PART, Layers
from tripot_strategies.river_rats.learned.train_step import Method, Trainer
from tripot_strategies.river_rats.learned.weights import Weights, read_weights

RIDGE = 1e-7


def first_layer_on_positions(wide: Weights, first: Array) -> Array:
    options = CaseOptions.of({"strategy": "naive", "players": "1..4", "mode": "all"})
    cases = Selection.of("river-rats", options).cases()
    trainer, sums = Trainer(wide.layers, wide.parts, cases, 1, 0, Method()), []
    for step in range(4):
        samples = int(trainer.play_stint(step, 10, 0).samples)
        for inputs in trainer.samples[0][:samples:2]["inputs"]:
            scaled = slice(inputs["scaled_length"])
            marked = first[inputs["rows"][: inputs["length"]]].sum(0)
            sums.append(marked + inputs["levels"][scaled] @ first[inputs["scaled_rows"][scaled]])
    return np.maximum(np.array(sums, float), 0)


def narrowed(wide: Weights) -> Layers:
    old, first = wide.layers, np.hstack(list(wide.layers.first))
    units = first_layer_on_positions(wide, first)
    second, covariance = units @ old.second, np.cov(units.T)
    firing = (second + old.second_bias > 0).mean(0)
    importance = np.sqrt((old.output[:2] ** 2).sum(0) * firing)
    kept = np.flatnonzero(np.diag(covariance) > 1e-8).tolist()
    while True:
        inverse = np.linalg.inv(covariance[np.ix_(kept, kept)] + RIDGE * np.eye(len(kept)))
        fit = inverse @ (covariance @ old.second)[kept]
        if len(kept) == PART:
            break
        kept.pop(np.argmin(((fit * importance) ** 2).sum(1) / np.diag(inverse)))
    layers = new(Layers)
    layers.first[0], layers.second[:PART] = first[:, kept], fit
    layers.second_bias[:] = old.second_bias + (second - units[:, kept] @ fit).mean(0)
    layers.output[:], layers.output_bias[:] = old.output, old.output_bias
    return layers


if __name__ == "__main__":
    source, out = sys.argv[1:]
    layers = narrowed(read_weights(Attachment.read(source)))
    Path(out).write_bytes(Weights(layers, 1, {}).to_bytes())
