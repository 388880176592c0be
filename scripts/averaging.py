"""Averages the weights of stages of one training: `averaging.py EARLIER... LAST OUT`.

Each stage ends with noise of its own, so the mean often plays better than the last.
"""

import sys
from pathlib import Path

import numpy as np

from tripot.config.settings import Attachment
from tripot_strategies.river_rats.learned.layers import flat
from tripot_strategies.river_rats.learned.weights import read_weights

if __name__ == "__main__":
    *files, out = map(Path, sys.argv[1:])
    stages = [read_weights(Attachment.read(file)) for file in files]
    arrays, last = [flat(stage.layers, stage.parts) for stage in stages], stages[-1]
    arrays[-1][:] = np.mean(arrays, axis=0)
    last.about["commands"].append(f"scripts/averaging.py, on the last {len(stages)} stages")
    out.write_bytes(last.to_bytes())
