"""What several tests share."""

import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tripot.game.cases.driver import Driver
from tripot.game.options import CaseOptions
from tripot.game.selection import Selection

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "tests" / "samples"
TRIPOT = [sys.executable, "-P", "-m", "tripot"]


def reference(name):
    """A file of outside data, which is kept beside the project and may be absent."""
    path = ROOT.parent / "shared" / "reference" / name
    if not path.exists():
        pytest.skip(f"{name} is not here")
    return path


def cases(game, **options):
    return Selection.of(game, CaseOptions.of(options), every_mode=False).cases()


def counts_of(case, games, seed=0):
    """A row of counts for each game."""
    game = case.game
    counts = np.zeros((games, len(game.counts)), np.int64)
    assert Driver(case, seed, 0)(0, counts) == games
    return counts


def near(rate, truth, games, sigmas=4):
    return abs(rate - truth) <= sigmas * math.sqrt(truth * (1 - truth) / games)


def process(*arguments, **options):
    command = [*TRIPOT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def write_records(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
