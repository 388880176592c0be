"""River Rats' weights, and the rules that they were trained on."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot.config.files import located, take_header
from tripot.config.settings import Attachment, Settings
from tripot.river_rats.rules import NAME
from tripot_evaluators.jit.structs import new
from tripot_strategies.learning.archive import Arrays, pack, unpack
from tripot_strategies.river_rats.learned.design_space import extent_of
from tripot_strategies.river_rats.learned.inputs import FIRST_RELEASE_INPUTS, INPUTS
from tripot_strategies.river_rats.learned.layers import MAX_PARTS, OUTPUTS, PART, SECOND, Layers
from tripot_strategies.river_rats.learned.network import Network, round_off

WEIGHTS_VERSION = 2
_NOT_TRAINED = "was not trained on these rules"
_NAMES = ("first", "second", "second_bias", "output", "output_bias")
_AVERAGES = ("mean", "square")
_STORED_UNIT = 512
"""The first layer is stored in whole 512ths, which play as well and take a quarter less room."""
_FIRST_RELEASE_SHAPES = ((FIRST_RELEASE_INPUTS, 192), (192, SECOND), (SECOND,), (2, SECOND), (2,))
_FIRST_RELEASE_OUTPUTS = [1, 0, 0]
"""It forecast the game and the round, so its chance of the game serves for either result."""


def rules_mark(rules: Settings, players: int) -> str:
    """A short name for some rules and a crew size. A setting at its default does not count."""
    defaults = type(rules)().flat()
    changes = sorted((k, v) for k, v in rules.flat().items() if v != defaults.get(k))
    return hashlib.sha256(json.dumps([players, changes]).encode()).hexdigest()[:12]


def _arrays_of(layers: Layers, parts: int) -> Arrays:
    return {
        "first": np.hstack(list(layers.first[:parts])),
        "second": layers.second[: parts * PART],
        "second_bias": layers.second_bias,
        "output": layers.output,
        "output_bias": layers.output_bias[:OUTPUTS],
    }


@dataclass
class Weights:
    layers: Layers
    parts: int
    about: dict[str, Any]
    """`trained_on` lists `rules_mark`s, `extent` the values of each setting in varied training,
    and `commands` the training that made these weights."""
    averages: list[Layers] = field(default_factory=list)
    """Adam's, which a stopped training needs to go on."""

    @cached_property
    def network(self) -> Network:
        return round_off(self.layers, self.parts)

    def to_bytes(self, *, exact: bool = False) -> bytes:
        """In half precision and compressed, unless `exact`."""
        precision = np.float32 if exact else np.float16
        about = {"version": WEIGHTS_VERSION, "game": NAME, **self.about}
        sets = zip(
            ("", *(f"{name}_" for name in _AVERAGES)), [self.layers, *self.averages], strict=False
        )
        arrays: dict[str, Any] = {
            prefix + name: array.astype(precision)
            for prefix, layers in sets
            for name, array in _arrays_of(layers, self.parts).items()
        }
        if not exact:
            arrays["first"] = np.rint(arrays["first"] * _STORED_UNIT) / _STORED_UNIT
        return pack(about, arrays, compressed=not exact)


def _from_first_release(arrays: Arrays) -> Arrays:
    """The inputs that it lacked get no weight, and so do the units that fill its last part."""
    upgraded: Arrays = {}
    ends = np.cumsum([np.prod(shape) for shape in _FIRST_RELEASE_SHAPES])
    sets = {"": [arrays.get(name, np.empty(0)) for name in _NAMES]}
    sets |= {f"{name}_": np.split(arrays[name], ends[:-1]) for name in _AVERAGES if name in arrays}
    for prefix, found in sets.items():
        try:
            first, second, bias, output, output_bias = map(np.reshape, found, _FIRST_RELEASE_SHAPES)
        except ValueError:
            raise InputError("a layer is missing or damaged") from None
        missing = -len(second) % PART
        first = np.pad(first, ((0, INPUTS - len(first)), (0, missing)))
        layers = [first, np.pad(second, ((0, missing), (0, 0))), bias]
        layers += [output[_FIRST_RELEASE_OUTPUTS], output_bias[_FIRST_RELEASE_OUTPUTS]]
        upgraded |= {prefix + name: layer for name, layer in zip(_NAMES, layers, strict=True)}
    return upgraded


def _layers_of(arrays: Arrays, prefix: str, parts: int) -> Layers:
    layers = new(Layers)
    for name, layer in _arrays_of(layers, parts).items():
        found = arrays.get(prefix + name, np.empty(0))
        if found.shape != layer.shape or found.dtype.kind != "f" or not np.isfinite(found).all():
            raise InputError(f'the layer "{prefix}{name}" is missing or damaged')
        layer[...] = found
    layers.first[:parts] = np.hsplit(arrays[f"{prefix}first"], parts)
    return layers


def read_weights(file: Attachment) -> Weights:
    with located(file.path):
        about, arrays = unpack(file.data)
        if about.get("version", 1) == 1:
            arrays = _from_first_release(arrays)
        take_header(about, WEIGHTS_VERSION, NAME)
        parts = MAX_PARTS if np.size(arrays.get("second", 0)) > PART * SECOND else 1
        averages = [_layers_of(arrays, f"{n}_", parts) for n in _AVERAGES if f"{n}_first" in arrays]
        return Weights(_layers_of(arrays, "", parts), parts, about, averages)


@lru_cache(maxsize=8)
def weights_in(file: Attachment) -> Weights:
    """They are shared, so leave them unchanged."""
    return read_weights(file)


def _lies_within(values: set[Any], trained: list[Any]) -> bool:
    if trained and all(type(value) is int for value in (*values, *trained)):
        return bool(min(trained) <= min(values) and max(values) <= max(trained))
    return values <= set(trained)


def gap_in_training(file: Attachment, rules: Any, players: int) -> str | None:
    """What to say of a bot with these weights, unless they were trained on such rules."""
    about = weights_in(file).about
    if rules_mark(rules, players) in about.get("trained_on", ()):
        return None
    if not (extent := about.get("extent")):
        return _NOT_TRAINED
    usual = extent_of(type(rules)(), players)  # of a setting that is newer than the weights
    for name, values in extent_of(rules, players).items():
        if not _lies_within(values, extent.get(name, list(usual[name]))):
            return f"{_NOT_TRAINED} (on such a value of {name})"
    return None
