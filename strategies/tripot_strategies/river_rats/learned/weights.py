"""The weights file: a NumPy `.npz` archive of plain arrays, which runs no code when read."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot.config.files import located, take_header
from tripot.config.settings import Attachment, Settings
from tripot.river_rats.rules import NAME
from tripot_evaluators.jit.structs import Array, dtype_of, new
from tripot_strategies.river_rats.learned.network import Network

WEIGHTS_VERSION = 1
SHIPPED = Path(__file__).with_name("weights.npz")
MAX_UNPACKED_BYTES = 64 << 20
_LAYERS = dtype_of(Network).names or ()


def rules_mark(rules: Settings, players: int) -> str:
    """A short name for some rules and a crew size. A setting at its default does not count."""
    defaults = type(rules)().flat()
    changes = sorted((k, v) for k, v in rules.flat().items() if v != defaults.get(k))
    return hashlib.sha256(json.dumps([players, changes]).encode()).hexdigest()[:12]


@dataclass
class Weights:
    network: Network
    about: dict[str, Any]
    """`trained_on` lists `rules_mark`s, and `commands` the training that made these weights."""
    extra: dict[str, Array] = field(default_factory=dict)
    """What a stopped training needs to go on."""

    def to_bytes(self, *, exact: bool = False) -> bytes:
        """In half precision and compressed, unless `exact`."""
        precision, save = (np.float32, np.savez) if exact else (np.float16, np.savez_compressed)
        about = json.dumps({"version": WEIGHTS_VERSION, "game": NAME, **self.about})
        arrays: dict[str, Any] = {n: getattr(self.network, n).astype(precision) for n in _LAYERS}
        arrays |= self.extra
        file = io.BytesIO()
        save(file, about=np.frombuffer(about.encode(), np.uint8), **arrays)
        return file.getvalue()


def _unpack(data: bytes) -> tuple[dict[str, Any], dict[str, Array]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("too large")
        arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
        return dict(json.loads(arrays.pop("about").tobytes())), arrays
    except Exception:
        raise InputError("not a weights file from tripot train") from None


def read_weights(file: Attachment) -> Weights:
    with located(file.path):
        about, arrays = _unpack(file.data)
        take_header(about, WEIGHTS_VERSION, NAME)
        network = new(Network)
        for name in _LAYERS:
            layer, found = getattr(network, name), arrays.pop(name, np.empty(0))
            if (
                found.shape != layer.shape
                or found.dtype.kind != "f"
                or not np.isfinite(found).all()
            ):
                raise InputError(f'the layer "{name}" is missing or damaged')
            layer[...] = found
    return Weights(network, about, arrays)


@cache
def shipped() -> Attachment:
    return Attachment.read(SHIPPED)


@lru_cache(maxsize=8)
def weights_in(file: Attachment | None) -> Weights:
    """A user's weights, or those that ship. They are shared, so leave them unchanged."""
    return read_weights(file or shipped())


def is_trained_on(file: Attachment | None, rules: Settings, players: int) -> bool:
    return rules_mark(rules, players) in weights_in(file).about.get("trained_on", ())
