"""Sums over the games of several players, each with a weight: the members of an audience."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any, NamedTuple

from tripot.stats.anchoring import Anchor, moved
from tripot.stats.measures import SUMS, Moments, is_of_wins

_LEAST_WINS = 1 / 4
"""No offset moves a rate of 0, so no wins count as so many, and likewise no losses."""


class Mix(NamedTuple):
    """Each member's weight and style, and the `allowance` for styles that none of them has.

    An `anchor` takes the place of that allowance in the win rate.
    """

    weights: tuple[float, ...]
    styles: tuple[str, ...]
    allowance: float
    anchor: Anchor | None = None

    def factors(self, games: Sequence[float]) -> list[float]:
        """What each member's sums are multiplied by, so that they count as the weights say.

        The games then add up to as many as would be just as precise if they were drawn by weight.
        """
        played = [(weight, size) for weight, size in zip(self.weights, games, strict=True) if size]
        total = math.fsum(weight for weight, _ in played)
        scale = total / math.fsum(weight**2 / size for weight, size in played) if played else 0
        return [
            scale * w / size if size else 0 for w, size in zip(self.weights, games, strict=True)
        ]


@dataclass(frozen=True)
class Blend(Moments):
    """As Moments, it gives the weighted mean and the interval of luck alone."""

    parts: tuple[Moments, ...]
    mix: Mix
    slope: float = 1.0
    """How much its rate moves when that of the parts does. An offset changes this."""

    @classmethod
    def of(cls, parts: Sequence[Moments], mix: Mix) -> "Blend":
        weighed = list(zip(mix.factors([part.games for part in parts]), parts, strict=True))
        sums: Any = {name: math.fsum(f * getattr(p, name) for f, p in weighed) for name in SUMS}
        blend = cls(parts[0].kind, **sums, parts=tuple(parts), mix=mix)
        return blend._moved(anchor.offset) if (anchor := blend.anchor) and anchor.offset else blend

    @property
    def anchor(self) -> Anchor | None:
        return self.mix.anchor if is_of_wins(self.kind) and self.games else None

    def _moved(self, offset: float) -> "Blend":
        """Its games become as many as would give the new rate the same luck."""
        least = _LEAST_WINS / max(1, self.games)
        old = min(max(self.x / self.games, least), 1 - least)
        new = float(moved(old, offset))
        slope = new * (1 - new) / (old * (1 - old))
        games: Any = self.games / slope
        sums = dict.fromkeys(("games", "y", "yy"), games) | dict.fromkeys(
            ("x", "xx", "xy"), new * games
        )
        return replace(self, **sums, slope=slope)

    @property
    def played(self) -> Moments:
        return reduce(add, self.parts)

    def __add__(self, other: Moments) -> "Blend":
        if not other.games:
            return self
        if not isinstance(other, Blend):
            raise TypeError("an audience's games cannot be pooled with a bot's")
        return Blend.of(list(map(add, self.parts, other.parts)), self.mix)

    __radd__ = __add__
