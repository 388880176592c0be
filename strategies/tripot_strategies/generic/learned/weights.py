"""What was learnt of a designer's game: the rows in use, and which rules they are for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot.config.files import located, take_header
from tripot.config.settings import Attachment
from tripot_evaluators.jit.structs import new
from tripot_strategies.generic.learned.network import ROWS, WIDTH, Network
from tripot_strategies.learning.archive import Arrays, pack, unpack

WEIGHTS_VERSION = 1
_ABOUT = {"name", "code", "plan", "met", "step", "done", "games", "trials", "tried"}
_GAME = "own"
"""In place of a game's name, since a file may be renamed."""


def rows_of(network: Network) -> Any:
    return network.weights.reshape(ROWS, WIDTH)


@dataclass
class Weights:
    about: dict[str, Any]
    """`code` is the digest of the game's file, and `met` has the values that it practised."""
    arrays: Arrays
    """`rows` numbers those that were learnt. A stopped training has Adam's beside `weights`."""

    def put(self, name: str, network: Network) -> Network:
        rows_of(network)[self.arrays["rows"]] = self.arrays[name]
        return network

    @cached_property
    def network(self) -> Network:
        return self.put("weights", new(Network))

    def to_bytes(self, *, exact: bool = False) -> bytes:
        about = {"version": WEIGHTS_VERSION, "game": _GAME, **self.about}
        return pack(about, self.arrays, compressed=not exact)


def read_weights(file: Attachment) -> Weights:
    with located(file.path):
        about, arrays = unpack(file.data)
        if about.get("game") != _GAME:
            raise InputError("these weights are not for a designer's game")
        take_header(about, WEIGHTS_VERSION, _GAME)
        rows = arrays.get("rows", np.empty((0, 0)))
        are_rows = rows.ndim == 1 and rows.dtype.kind == "i" and ((rows >= 0) & (rows < ROWS)).all()
        for name in {"weights", *arrays} - {"rows"}:
            found = arrays.get(name, np.empty(0))
            is_whole = are_rows and found.shape == (len(rows), WIDTH) and found.dtype.kind == "f"
            if not (is_whole and np.isfinite(found).all()):
                raise InputError(f'the layer "{name}" is missing or damaged')
        if not about.keys() >= _ABOUT:
            raise InputError("these weights do not say what they were trained on")
    return Weights(about, arrays)
