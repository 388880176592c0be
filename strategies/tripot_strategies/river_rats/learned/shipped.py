"""The two sets of weights that ship. One small network cannot play all sizes of Rat well."""

from functools import cache
from pathlib import Path

from tripot.config.settings import Attachment
from tripot.river_rats.rules import RiverRatsSettings
from tripot_strategies.river_rats.learned.design_space import has_large_rats

USUAL = Path(__file__).with_name("weights.npz")
LARGE_RATS = Path(__file__).with_name("large_rats.npz")

_read = cache(Attachment.read)


def shipped_for(*rulesets: RiverRatsSettings) -> Attachment:
    return _read(LARGE_RATS if all(map(has_large_rats, rulesets)) else USUAL)


@cache
def _digest(path: Path) -> str:
    return _read(path).digest()


def shipped_digest() -> str:
    return "+".join(map(_digest, (USUAL, LARGE_RATS)))
